"""SOGFS: a row-sparse orthonormal projection, and a graph of the projected rows that has exactly c parts.

Nie, Zhu and Li (2016), Proceedings of AAAI, doi:10.1609/aaai.v30i1.10168. The steps follow a toolbox's copy of the
authors' code.

Notation: W is d x q with W'W = I, and the rows of the graph S lie on the simplex. L is the Laplacian of (S + S')/2, and
F its c lowest eigenvectors. λ is raised or lowered until S has c parts. The objective is

    Σ_ij (‖W'x_i − W'x_j‖² s_ij + a s_ij²) + 2γ‖W‖₂,₁ + 2λ tr(F'LF).
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any, ClassVar

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.utils import check_random_state

from ...common.arrays import Floats, Ints, Matrix
from ...common.checks import check_count, check_n_clusters, check_n_neighbors, check_number
from ...common.graphs import laplacian
from ...common.inputs import Data
from ...common.l21 import OrthogonalStep, iterate, reweight
from ...common.moments import standardize
from ...common.neighbours import Neighbours, nearest_neighbours
from ...common.paper import Paper
from ...common.row_sparse import RowSparseRanker, orthogonal_rounds
from ...common.simplex import project_simplex
from ...common.spectra import lowest_modes

PAPER = Paper(
    title="Unsupervised Feature Selection with Structured Graph Optimization",
    authors="Nie, Zhu and Li",
    year=2016,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d), and O(d · min(n, d)²) a pass",
    choices=(
        "We did not see the paper's q or grid. The defaults are q = c and γ = 1. γ is the code's, which is half that "
        "of the objective as we recall it.",
        "The code restarts the reweighting of W in every round, for up to 100 passes. We continue it from the round "
        "before, and stop at a relative change of 10⁻⁴.",
        "With at least q more features than rows, the first W is any basis in the null space of X. Ours is drawn from "
        "`random_state`.",
        "We count the graph's parts, where the code compares sums of eigenvalues with thresholds.",
    ),
)

MAX_PASSES, PASS_TOLERANCE = 100, 1e-4
FIXED_ROUNDS = 5  # in which a row's candidates are its original neighbours


def first_graph(X: Floats, k: int) -> tuple[Matrix, Ints, float]:
    """S, the neighbours and a. s_ij ∝ d_i,k+1 − d_ij on the k nearest, and a is half the mean of the rows' sums."""
    indices, squared = nearest_neighbours(X, min(k + 1, len(X) - 1))
    gaps = squared[:, -1:] - squared[:, :k]
    sums = gaps.sum(axis=1, keepdims=True)
    weights = np.divide(gaps, sums, out=np.full_like(gaps, 1 / k), where=sums > 0)
    return Neighbours(indices[:, :k], weights).directed(weights), indices[:, :k], float(sums.mean()) / 2 or 1.0


def graph_step(Y: Floats, F: Floats, candidates: Ints, a: float, lam: float) -> Matrix:
    """On row i's candidates, s_i is −(‖y_i − y_j‖² + λ‖f_i − f_j‖²) / 2a projected onto the simplex. Y = XW."""
    points = np.hstack([Y, np.sqrt(lam) * F])
    squared = np.square(points[:, None] - points[candidates]).sum(axis=2)
    return Neighbours(candidates, squared).directed(project_simplex(-squared / (2 * a)))


def projection_step(X: Floats, L: Matrix, p: Floats, q: int, gamma: float, rng: Any) -> tuple[Floats, float]:
    """W and the minimum of tr(W'X'LXW) + γ‖W‖₂,₁, by reweighting from p."""
    passes = orthogonal_rounds(X, L, q, gamma, rng, p)
    W, value = next(passes)
    for later, lower in islice(passes, MAX_PASSES - 1):
        W, value, gain = later, lower, value - lower
        if gain <= PASS_TOLERANCE * value:
            break
    return W, value


def rounds(X: Floats, k: int, c: int, q: int, gamma: float, rng: Any) -> Iterator[tuple[tuple[Floats, Matrix], float]]:
    """S, W and F in turn, until S has c parts. λ starts at a, doubles while S has too few, and halves if too many."""
    S, candidates, a = first_graph(X, k)
    L, lam = laplacian((S + S.T) / 2), a
    F, (W, _) = lowest_modes(L, c), projection_step(X, L, np.ones(X.shape[1]), q, gamma, rng)
    for done in count():
        Y = X @ W
        S = graph_step(Y, F, candidates if done < FIXED_ROUNDS else nearest_neighbours(Y, k).indices, a, lam)
        L, parts = laplacian((S + S.T) / 2), connected_components(S > 0, directed=False)[0]
        W, value = projection_step(X, L, reweight(W), q, gamma, rng)
        if parts <= c:
            F = lowest_modes(L, c)
        yield (W, S), 2 * value + float(a * S.data @ S.data + 2 * lam * np.vdot(F, L @ F))
        if parts == c and done:
            return
        lam *= 2.0 ** np.sign(c - parts)


class SOGFS(RowSparseRanker):
    """Ranks by the row norms of W, without labels. Higher is better. It centres and scales the columns itself.

    W has `n_components` columns (`n_clusters` by default), and `gamma` weighs its sparsity. `graph_` has at most
    `n_neighbors` (5 by default) entries a row. The fit ends when its `n_parts_` equal `n_clusters`, or silently after
    `max_iter` rounds. `objective_` need not fall, as λ changes. With more features than rows, the ranking depends
    heavily on `random_state`.
    """

    tol: ClassVar[None] = None

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_components: int | None = None,
        n_neighbors: int | None = None,
        gamma: float = 1.0,
        max_iter: int = 50,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.gamma = gamma
        self.max_iter = max_iter
        self.random_state = random_state

    def _weights(self, data: Data) -> Floats:
        c, k = check_n_clusters(self.n_clusters, data.n_rows), check_n_neighbors(self.n_neighbors, 5, data.n_rows)
        q = c if self.n_components is None else check_count("n_components", self.n_components)
        OrthogonalStep.check(data.X)
        X, gamma = standardize(data.X) / np.sqrt(data.n_rows), check_number("gamma", self.gamma, above=True)
        W, self.graph_ = iterate(self, rounds(X, k, c, q, gamma, check_random_state(self.random_state)))
        self.n_parts_ = connected_components(self.graph_ > 0, directed=False)[0]
        return W
