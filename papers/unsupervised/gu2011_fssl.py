"""FSSL: graph embedding by a projection that uses few features.

Gu, Li and Han (2011), Proceedings of IJCAI. We could read only the abstract and the introduction: the formulas are
recalled.

Notation: Y holds the leading non-trivial solutions of Sy = λDy for a graph S of the rows, and X is centred. The
objective is ‖W‖₂,₁ + μ‖XW − Y‖² or, in the exact case, ‖W‖₂,₁ subject to XW = Y.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_n_clusters, check_number
from ...common.inputs import Data, Target
from ...common.l21 import check_smaller_side, iterate, smooth_norm, solve_convex
from ...common.paper import Paper
from ...common.row_sparse import RowSparseRanker, SparseRegression
from ...common.spectra import default_graph, eigenmap

PAPER = Paper(
    title="Joint Feature Selection and Subspace Learning",
    authors="Gu, Li and Han",
    year=2011,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d), and O(nd · min(n, d)) a round",
    choices=(
        "The objective and its two cases are recalled, and the update is derived from them.",
        "The default graph is the 5-neighbour heat-kernel graph, with one eigenvector for each cluster. The paper's "
        "experiments, as we recall them, use the classes.",
        "X and Y are centred. The default μ = 1 is ours.",
    ),
)


def class_embedding(y: Ints) -> Floats:
    """Y for the graph with weight 1/n_c within class c: an orthonormal basis of the centred class indicators."""
    indicators = np.eye(y.max() + 1)[y, :-1]
    return np.linalg.qr(indicators - indicators.mean(axis=0))[0]


def convex_exact(X: Floats, Y: Floats) -> Floats:
    """min ‖W‖₂,₁ subject to XW = Y, by cvxpy."""
    import cvxpy as cp

    W = cp.Variable((X.shape[1], Y.shape[1]))
    return solve_convex(W, cp.mixed_norm(W, 2, 1), X @ W == Y)


def rounds(X: Floats, Y: Floats, mu: float | None, solver: str) -> Iterator[tuple[Floats, float]]:
    """W = PX'(XPX' + I/μ)⁻¹Y, and then p_i = 2‖wⁱ‖. The exact case has no I/μ. cvxpy needs one round."""
    regression = SparseRegression(X, 1 / mu if mu else 0, solver)
    if mu is None and np.linalg.norm(X @ np.linalg.lstsq(X, Y)[0] - Y) > 1e-6 * np.linalg.norm(Y):
        raise ValueError("mu=None needs an exact solution of XW = Y, and so about as many features as rows. Give a mu.")
    while True:
        W = convex_exact(X, Y) if mu is None and solver == "cvxpy" else regression.step(Y)
        yield W, mu * regression.cost(W, X @ W - Y) if mu else smooth_norm(W, eps=regression.eps)
        if solver == "cvxpy":
            return


class FSSL(RowSparseRanker):
    """Ranks by the row norms of W. Higher is better. `X @ weights_` is the learnt subspace, up to an offset.

    `graph` is "knn", with `n_neighbors` (5 by default) and `n_clusters` eigenvectors, or "classes", which needs y.
    `mu` weighs the fit against the sparsity, in the inverse of X's unit; None asks for an exact fit. Scale columns
    that have different units first. `solver="cvxpy"` solves the convex problem as it is stated.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        graph: str = "knn",
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        mu: float | None = 1.0,
        max_iter: int = 300,
        tol: float | None = 1e-4,
        solver: str = "iteration",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.graph = graph
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.mu = mu
        self.max_iter = max_iter
        self.tol = tol
        self.solver = solver

    @property
    def _target(self) -> Target:
        return "classes" if self.graph == "classes" else "none"

    def _weights(self, data: Data) -> Floats:
        check_choice("graph", self.graph, ("knn", "classes"))
        mu = None if self.mu is None else check_number("mu", self.mu, above=True)
        check_smaller_side(data.X)
        if self.graph == "classes":
            Y = class_embedding(data.y)
        else:
            Y = eigenmap(default_graph(data.X, self.n_neighbors), check_n_clusters(self.n_clusters, data.n_rows))
        return iterate(self, rounds(data.X - data.X.mean(axis=0), Y - Y.mean(axis=0), mu, self.solver))
