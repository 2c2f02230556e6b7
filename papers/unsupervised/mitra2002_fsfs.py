"""Feature selection using feature similarity (FSFS): one feature stands in for its k nearest features.

Mitra, Murthy and Pal (2002), IEEE Trans. Pattern Analysis and Machine Intelligence 24(3):301-312,
doi:10.1109/34.990133, as Pal and Mitra retell it in Pattern Recognition Algorithms for Data Mining (2004), chapter 3.

Notation: v is a variance and ρ a correlation. R holds the features that remain, r_i^k is the dissimilarity from
feature i to its k-th nearest in R, and ε is the r^k of the last feature that was kept.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_count, check_square
from ...common.inputs import Data, Target
from ...common.moments import standardize
from ...common.paper import Erratum, Paper
from ...common.selector import Selector

PAPER = Paper(
    title="Unsupervised Feature Selection Using Feature Similarity",
    authors="Mitra, Murthy and Pal",
    year=2002,
    evidence="primary",
    supervision="unsupervised",
    approach="filter",
    data="continuous",
    complexity="O(nd²)",
    choices=(
        "ε is reset in every round, and the search stops at k = 1, as in the book's numbered steps. The first "
        "author's MATLAB routine goes on to k = 0, and replaces λ₂ by the mean residual of a fitted line.",
        "k is by default half the number of features, as in most of the book's experiments.",
        "Constant features are dropped first: their λ₂ with any feature is 0, so they would stand in for all.",
        "In a tie the lowest index is kept.",
    ),
    errata=(
        Erratum(
            where="Pal and Mitra (2004), chapter 3, the algorithm",
            problem="The prose fixes ε in the first round, and the numbered steps reset it in every round.",
            status="unresolved",
        ),
    ),
)

BLOCK_CELLS = 2**17


def compression_index(v1: Floats, v2: Floats, rho: Floats) -> Floats:
    """λ₂ = (v1 + v2 − √((v1 + v2)² − 4 v1 v2 (1 − ρ²))) / 2, as the determinant over λ₁, which cannot cancel."""
    squared_covariance = v1 * v2 * rho**2
    return 2 * (v1 * v2) * (1 - rho**2) / (v1 + v2 + np.sqrt((v1 - v2) ** 2 + 4 * squared_covariance))


MEASURES = {
    "compression": compression_index,
    "correlation": lambda v1, v2, rho: 1 - np.abs(rho),
    "regression": lambda v1, v2, rho: v2 * (1 - rho**2),
}


def dissimilarities(X: Floats, measure: str = "compression") -> Floats:
    """From each feature to each other, and infinity to itself."""
    Z, v = standardize(X), X.var(axis=0)
    D = Z.T @ Z
    for rows in _blocks(np.arange(len(D))):
        rho = np.round(D[rows] / len(X), 12)  # so that copies of a feature are exactly 0 apart
        D[rows] = MEASURES[measure](v[rows, None], v, rho)
    np.fill_diagonal(D, np.inf)
    return D


def radii(D: Floats, R: Ints, k: int) -> Floats:
    """r_i^k for each i in R."""
    return np.concatenate([np.partition(D[rows][:, R], k - 1)[:, k - 1].copy() for rows in _blocks(R)])


def largest_k(D: Floats, R: Ints, epsilon: float) -> int:
    """Where lowering k until some r_i^k ≤ ε ends: the most neighbours that a feature has within ε."""
    return max(int((D[rows] <= epsilon)[:, R].sum(axis=1).max()) for rows in _blocks(R))


def cluster_features(D: Floats, k: int) -> tuple[Ints, Floats]:
    """Keep the feature with the smallest r^k, discard its k neighbours, lower k, and repeat until k = 1.

    Returns R, and every feature's r^k in the first round.
    """
    R = np.arange(len(D))
    r = first = radii(D, R, k)
    while True:
        nearest = np.lexsort((-R, D[R[r.argmin()], R]))[:k]
        R = np.delete(R, nearest)
        k = min(k, largest_k(D, R, epsilon=r.min()))
        if k <= 1:
            return R, first
        r = radii(D, R, k)


def _blocks(R: Ints) -> Iterator[Ints]:
    step = 1 + BLOCK_CELLS // (R[-1] + 1)
    return (R[top : top + step] for top in range(0, len(R), step))


class FSFS(Selector):
    """Discards features that resemble a kept one, without labels. It keeps an unordered subset of at most d − `k`.

    `k` is half the features by default. `measure` is "compression" (λ₂), "correlation" or "regression". The first and
    last depend on the columns' units, and discard features of small variance first: scale columns that have
    different units. `scores_` holds each feature's r^k in the first round; lower is more redundant.
    """

    def __init__(self, k: int | None = None, *, measure: str = "compression") -> None:
        self.k = k
        self.measure = measure

    @property
    def _target(self) -> Target:
        return "none"

    def _select(self, data: Data) -> None:
        check_choice("measure", self.measure, MEASURES)
        check_square(data.n_features, "features", "Filter them first, by Variance or LaplacianScore.")
        k = data.n_features // 2 if self.k is None else check_count("k", self.k)
        if k >= data.n_features:
            raise ValueError(f"k={k}, but each of the {data.n_features} feature(s) has {data.n_features - 1} others.")
        R, scores = data.varying(), np.full(data.n_features, np.nan)
        if k := min(k, len(R) - 1):
            kept, scores[R] = cluster_features(dissimilarities(data.X[:, R], self.measure), k)
            R = R[kept]
        self._keep_subset(data, R, scores)
