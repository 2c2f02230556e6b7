"""MCFS: each smooth eigenvector of the rows' graph is regressed on a few features, and a feature scores its best use.

Cai, Zhang and He (2010), Proceedings of KDD, doi:10.1145/1835804.1835848. The steps follow the authors' code.

Notation: y_1, ..., y_q solve (D − S) y = λDy on the neighbour graph S, and m features are wanted.
"""

import numpy as np

from ...common.arrays import Floats
from ...common.checks import check_choice, check_n_clusters, check_n_features, check_number, check_square
from ...common.inputs import Data
from ...common.l21 import solve_convex
from ...common.paper import Paper
from ...common.row_sparse import SOLVERS, RowSparseRanker
from ...common.spectra import default_graph, eigenmap
from ._lars import lasso_of_size

PAPER = Paper(
    title="Unsupervised Feature Selection for Multi-Cluster Data",
    authors="Cai, Zhang and He",
    year=2010,
    evidence="primary",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d + qm(nd + m²))",
    choices=(
        "As in the authors' code, X is not centred, the lasso has a ridge of 0.001, and each coefficient vector is "
        "scaled to unit length.",
        "There is one eigenvector for each cluster, as we recall the paper. The code takes 5 unless told otherwise.",
        "A path stops where an (m + 1)-th feature would first enter. The code looks five features further, and keeps "
        "the last point with m.",
        "On a graph in several parts the null vectors are not unique. Ours set each part, the heaviest first, against "
        "the lighter ones.",
    ),
)


def convex_lasso(X: Floats, Y: Floats, penalties: Floats, ridge: float) -> Floats:
    """For each column y and its λ: min ‖y − Xa‖²/2 + ridge ‖a‖²/2 + λ‖a‖₁, by cvxpy."""
    import cvxpy as cp

    A = cp.Variable((X.shape[1], Y.shape[1]))
    return solve_convex(A, (cp.sum_squares(Y - X @ A) + ridge * cp.sum_squares(A)) / 2 + cp.sum(cp.abs(A) @ penalties))


def mcfs_score(A: Floats) -> Floats:
    """MCFS(j) = max_k |a_kj|."""
    return np.abs(A).max(axis=1)


class MCFS(RowSparseRanker):
    """Ranks by the largest lasso coefficient on `n_clusters` eigenvectors, without labels. Higher is better.

    Each lasso keeps `n_features_to_select` features, so the ranking depends on that size, and the features that no
    lasso keeps score 0. The graph has `n_neighbors` (5 by default). X is used as it is: centre and scale columns that
    have different units first. `solver="cvxpy"` solves the lassos again, at the `penalties_` that the paths found.
    """

    depends_on_size = True

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        ridge: float = 1e-3,
        solver: str = "iteration",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.ridge = ridge
        self.solver = solver

    def _weights(self, data: Data) -> Floats:
        check_choice("solver", self.solver, SOLVERS)
        q, ridge = check_n_clusters(self.n_clusters, data.n_rows), check_number("ridge", self.ridge, above=True)
        m = check_n_features(self.n_features_to_select, self.n_features_in_)
        check_square(m, "features to select", "Select fewer.")
        Y = eigenmap(default_graph(data.X, self.n_neighbors), q)
        A, self.penalties_ = lasso_of_size(data.X, Y, m, ridge)
        if self.solver == "cvxpy":
            A = convex_lasso(data.X, Y, self.penalties_, ridge)
        lengths = np.linalg.norm(A, axis=0)
        return A / np.where(lengths > 0, lengths, 1)

    def _row_scores(self, W: Floats) -> Floats:
        return mcfs_score(W)
