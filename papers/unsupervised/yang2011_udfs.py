"""UDFS: a row-sparse orthonormal projection that scores well in a discriminant analysis of every neighbourhood.

Yang, Shen, Ma, Huang and Zhou (2011), Proceedings of IJCAI, doi:10.5591/978-1-57735-516-8/IJCAI11-267. The steps follow
two copies of the authors' code.

Notation: X_i holds row i and its k neighbours, and C centres them. W is d x c. The objective is

    tr(W'X'LXW) + γ‖W‖₂,₁  subject to  W'W = I.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from ...common.arrays import Floats, Matrix
from ...common.checks import check_n_clusters, check_n_neighbors, check_number
from ...common.inputs import Data
from ...common.l21 import OrthogonalStep, iterate
from ...common.neighbours import nearest_neighbours
from ...common.paper import Paper
from ...common.row_sparse import RowSparseRanker, local_grams, orthogonal_rounds

PAPER = Paper(
    title="l2,1-Norm Regularized Discriminative Feature Selection for Unsupervised Learning",
    authors="Yang, Shen, Ma, Huang and Zhou",
    year=2011,
    evidence="primary",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d), and O(d · min(n, d)²) a round",
    choices=(
        "The code's λ = 1000 and its 20 rounds are the defaults. k = 5 is that of the later comparisons (the code has "
        "15), and γ = 1 is the middle of their grids.",
        "With at least c more features than rows, the first W is any basis in the null space of X. The code takes "
        "whichever its eigensolver returns; ours is drawn from `random_state`.",
        "W has at most d − 1 columns, as all rows of a square W have norm 1.",
    ),
)


def local_discriminants(X: Floats, k: int, lam: float) -> Matrix:
    """L = Σ_i S_i C (C X_i X_i' C + λI)⁻¹ C S_i', where S_i places neighbourhood i among the n rows."""
    neighbours = nearest_neighbours(X, k).indices
    members = np.column_stack([np.arange(len(X)), neighbours])
    C = np.eye(k + 1) - 1 / (k + 1)
    values, vectors = np.linalg.eigh(C[:, 1:] @ local_grams(X, neighbours) @ C[1:])  # row i's own offset is 0
    factors = C @ vectors / np.sqrt(values.clip(0) + lam)[:, None, :]
    places = np.repeat(members, k + 1, axis=1).ravel(), np.tile(members, k + 1).ravel()
    return sparse.csr_array(((factors @ factors.mT).ravel(), places), shape=(len(X), len(X)))


class UDFS(RowSparseRanker):
    """Ranks by the row norms of W, without labels. Higher is better.

    `gamma` weighs the sparsity, and `lam` is the ridge of each neighbourhood of `n_neighbors` (5 by default).

    Standardise the columns first. The objective charges for spread within neighbourhoods and gives no credit for
    spread between clusters, so on raw columns it prefers quiet noise to a feature that separates them. With more
    features than rows, the ranking depends heavily on `random_state`.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        gamma: float = 1.0,
        lam: float = 1000.0,
        max_iter: int = 20,
        tol: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.gamma = gamma
        self.lam = lam
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _weights(self, data: Data) -> Floats:
        c = check_n_clusters(self.n_clusters, data.n_rows)
        gamma, lam = check_number("gamma", self.gamma, above=True), check_number("lam", self.lam, above=True)
        OrthogonalStep.check(data.X)
        X = data.X - data.X.mean(axis=0)  # L ignores an offset, which would only add round-off
        L = local_discriminants(X, check_n_neighbors(self.n_neighbors, 5, data.n_rows), lam)
        return iterate(self, orthogonal_rounds(X, L, c, gamma, check_random_state(self.random_state)))
