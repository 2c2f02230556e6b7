"""BAHSIC and FOHSIC: greedy searches for the features on which the labels depend most, by HSIC.

Song, Smola, Gretton, Bedo and Borgwardt (2012), Feature selection via dependence maximization, JMLR 13:1393-1434.

Notation: K is the Gaussian kernel exp(−σ‖x − x′‖²) on the z-scored features of a subset, and L a kernel on the labels
of the n rows. With both diagonals set to zero, the unbiased estimate of the Hilbert-Schmidt independence criterion is

    HSIC = [tr(KL) + 1ᵀK1 · 1ᵀL1 / ((n − 1)(n − 2)) − 2 · 1ᵀKL1 / (n − 2)] / (n (n − 3)).
"""

from abc import abstractmethod
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import euclidean_distances

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_n_features, check_number
from ...common.compiled import compiled
from ...common.inputs import Data, Target
from ...common.moments import standardize
from ...common.paper import Paper
from ...common.selector import Selector
from ...common.ties import best_first

PAPER = Paper(
    title="Feature selection via dependence maximization",
    authors="Song, Smola, Gretton, Bedo and Borgwardt",
    year=2012,
    evidence="reconstruction",
    supervision="supervised",
    approach="filter",
    data="continuous",
    complexity="O(n²d) for BAHSIC, and O(n²dk) for FOHSIC",
    choices=(
        "The estimator, the kernels and both searches are the paper's. What follows is left open there.",
        "Of the paper's three ways to set σ, this is σ = 1/(2d). d is the size of the subsets that a round compares.",
        "A round of BAHSIC removes a tenth of the features, rounded down, and at least one. FOHSIC adds one.",
        "The Gaussian kernel on a numeric target has the median distance between unequal targets as its width.",
    ),
)

MAX_ROWS = 10_000  # every estimate visits all pairs of rows


def class_kernel(y: Ints) -> Floats:
    """Two classes: L = vvᵀ with v = 1/n₊ or −1/n₋. More: L_ij = 1/n_c if both rows are in class c, and else 0."""
    shares = 1 / np.bincount(y)[y]
    if y.max() == 1:
        v = np.where(y == 1, shares, -shares)
        return np.outer(v, v)
    return (y[:, None] == y) * shares


def gaussian_kernel(y: Floats) -> Floats:
    """L_ij = exp(−(y_i − y_j)² / 2s²), with s the median distance between unequal targets."""
    gaps = pdist(y[:, None], "cityblock")
    return np.exp(-0.5 * ((y[:, None] - y) / np.median(gaps[gaps > 0])) ** 2)


def pair_weights(L: Floats) -> Floats:
    """The estimate is linear in K. This is the A for which HSIC = Σ_{i>j} A_ij K_ij."""
    n = len(L)
    sums = L.sum(axis=0) - L.diagonal()
    A = L - sums / (n - 2)
    A -= sums[:, None] / (n - 2) - sums.sum() / ((n - 1) * (n - 2))
    A *= 2 / (n * (n - 3))
    return A


def hsic_of_changes(Z: Floats, A: Floats, S: Ints, candidates: Ints, sign: int, sigma: float | None) -> Floats:
    """HSIC of S with each candidate added (sign 1) or removed (sign −1). By default σ = 1/(2d)."""
    distances = euclidean_distances(Z[:, S], squared=True) if len(S) else np.zeros_like(A)
    features = np.ascontiguousarray(Z[:, candidates].T)
    return _weighted_kernel_sums(distances, A, features, sign, sigma or 1 / (2 * max(len(S) + sign, 1)))


def backward(Z: Floats, A: Floats, sigma: float | None, step: float) -> tuple[Ints, Floats]:
    """Keep removing the features whose absence leaves the largest HSIC. The last one removed ranks first."""
    S, removed, scores = np.arange(Z.shape[1]), [], np.empty(Z.shape[1])
    while len(S):
        scores[S] = hsic_of_changes(Z, A, S, S, -1, sigma) if len(S) > 1 else 0
        leaving = best_first(-scores[S])[::-1][: max(1, int(step * len(S)))]
        removed.extend(S[leaving])
        S = np.delete(S, leaving)
    return np.array(removed[::-1], dtype=np.intp), scores


def forward(Z: Floats, A: Floats, sigma: float | None, size: int) -> tuple[Ints, Floats]:
    """Keep adding the feature whose inclusion gives the largest HSIC."""
    S, scores = np.arange(0), np.full(Z.shape[1], np.nan)
    for _ in range(min(size, Z.shape[1])):
        candidates = np.delete(np.arange(Z.shape[1]), S)
        values = hsic_of_changes(Z, A, S, candidates, 1, sigma)
        best = best_first(values)[0]
        S, scores[candidates[best]] = np.append(S, candidates[best]), values[best]
    return S, scores


@compiled(fastmath=True)
def _weighted_kernel_sums(distances: Floats, A: Floats, features: Floats, sign: int, sigma: float) -> Floats:
    """Σ_{i>j} A_ij exp(−σ [distances_ij + sign · (f_i − f_j)²]) for each feature f."""
    sums = np.zeros(len(features))
    for i in range(len(A)):
        own_distances, weights = distances[i], A[i]
        for place in range(len(features)):
            f, total = features[place], 0.0
            for j in range(i):
                total += weights[j] * _decay(sigma * (own_distances[j] + sign * (f[i] - f[j]) ** 2))
            sums[place] += total
    return sums


@compiled(fastmath=True)
def _decay(x: float) -> float:
    """exp(−x) for x ≥ 0, to within 1e-13, as exp(−x/256)²⁵⁶. Unlike the library's exp, it compiles to vector code."""
    t = min(x, 64.0) * (-1 / 256)
    value = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * (1 / 720))))))
    for _ in range(8):
        value *= value
    return value


class _HSICSearch(Selector):
    n_features_to_select: int | None
    target: str
    sigma: float | None

    @property
    def _target(self) -> Target:
        return "numbers" if self.target == "numbers" else "classes"

    @abstractmethod
    def _order(self, Z: Floats, A: Floats, sigma: float | None, size: int) -> tuple[Ints, Floats]: ...

    def _check(self, X: Any, y: Any, target: Target | None = None) -> Data:
        check_choice("target", self.target, ("classes", "numbers"))
        return super()._check(X, y, target)

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        sigma = None if self.sigma is None else check_number("sigma", self.sigma, above=True)
        if not 4 <= data.n_rows <= MAX_ROWS:
            advice = " Fit on a sample of the rows." * (data.n_rows > MAX_ROWS)
            raise ValueError(f"{type(self).__name__} takes 4 to {MAX_ROWS:,} rows, not {data.n_rows:,}.{advice}")
        A = pair_weights(gaussian_kernel(data.y) if self.target == "numbers" else class_kernel(data.y))
        varying, scores = np.flatnonzero(~data.constant), np.full(data.n_features, np.nan)
        order, scores[varying] = self._order(standardize(data.X)[:, varying], A, sigma, size)
        constant = np.flatnonzero(data.constant)[: max(0, size - len(order))]
        self._keep_order(data, np.concatenate([varying[order], constant]), scores, size)


class BAHSIC(_HSICSearch):
    """Backward elimination by HSIC. It finds features that only help together. At most 10,000 rows.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    target : "classes", or "numbers" for regression.
    sigma : a fixed σ, in place of 1/(2d).
    step : the share of the remaining features that a round removes. 0 removes one at a time.

    Attributes after `fit`
    ----------------------
    scores_ : the HSIC that was left without a feature, in the round that removed it. Within a round, lower is better.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        target: str = "classes",
        sigma: float | None = None,
        step: float = 0.1,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.target = target
        self.sigma = sigma
        self.step = step

    def _order(self, Z: Floats, A: Floats, sigma: float | None, size: int) -> tuple[Ints, Floats]:
        return backward(Z, A, sigma, check_number("step", self.step, 0, 1))


class FOHSIC(_HSICSearch):
    """Forward selection by HSIC. It can miss features that only help together. At most 10,000 rows.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    target : "classes", or "numbers" for regression.
    sigma : a fixed σ, in place of 1/(2d).

    Attributes after `fit`
    ----------------------
    scores_ : the HSIC of each selected feature together with the earlier ones. Within a round, higher is better.
    """

    def __init__(
        self, n_features_to_select: int | None = None, *, target: str = "classes", sigma: float | None = None
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.target = target
        self.sigma = sigma

    def _order(self, Z: Floats, A: Floats, sigma: float | None, size: int) -> tuple[Ints, Floats]:
        return forward(Z, A, sigma, size)
