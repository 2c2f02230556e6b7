"""The criteria that a search takes by name: class distances and inconsistency (Yao et al. 2012, section 4.1).

Each is bound to the data once, and then scores column subsets from the statistics that it kept. Larger is better.
With more than two classes, a distance is the mean over the pairs of classes, weighted by the product of their sizes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist

from .arrays import Floats, Ints, dense
from .checks import check_choice, check_number, check_square
from .consistency import inconsistency_rate
from .discretizers import Discretizer
from .encoding import encode
from .inputs import Data, Target
from .moments import class_moments

Objective = Callable[[Ints], float]  # J of some columns of the data that it was bound to
MAX_KEPT_CELLS = 25_000_000  # larger covariance matrices are computed subset by subset


class Measure(ABC):
    """A criterion that prepares its statistics once. It is `monotone` if no subset can beat its superset."""

    monotone: ClassVar[bool] = True
    target: ClassVar[Target] = "classes"

    @abstractmethod
    def bind(self, data: Data) -> Objective: ...


@dataclass(frozen=True)
class Minkowski(Measure):
    """(Σ_f |μ_if − μ_jf|^s)^(1/s) between class means: Euclidean at s = 2, and Chebyshev's maximum at infinity.

    It depends on the features' units and ignores their correlations.
    """

    s: float = 3

    def bind(self, data: Data) -> Objective:
        if self.s == np.inf:
            return _MeanDistance(data, metric="chebyshev")
        return _MeanDistance(data, metric="minkowski", p=check_number("s", self.s, 1))


@dataclass(frozen=True)
class Squared(Measure):
    """Σ_f (μ_if − μ_jf)² between class means."""

    def bind(self, data: Data) -> Objective:
        return _MeanDistance(data, metric="sqeuclidean")


@dataclass(frozen=True)
class Mahalanobis(Measure):
    """(μ_i − μ_j)ᵀ Σ⁻¹ (μ_i − μ_j), with Σ the pooled covariance within the classes.

    Σ's diagonal gains `ridge` times each feature's total variance, so that it always has an inverse.
    """

    ridge: float = 1e-6

    def bind(self, data: Data) -> Objective:
        return _Mahalanobis(data, self.ridge)


@dataclass(frozen=True)
class Bhattacharyya(Measure):
    """⅛ (μ_i − μ_j)ᵀ Σ⁻¹ (μ_i − μ_j) + ½ ln(|Σ| / √(|Σ_i| |Σ_j|)), with Σ = (Σ_i + Σ_j)/2.

    `ridge` is as in `Mahalanobis`. It dominates the score of a subset with as many features as a class has rows.
    """

    ridge: float = 1e-6

    def bind(self, data: Data) -> Objective:
        return _Bhattacharyya(data, self.ridge)


@dataclass(frozen=True)
class Inconsistency(Measure):
    """Minus the inconsistency rate, so 0 is best. `discretizer` cuts the continuous columns."""

    discretizer: str | Discretizer | None = "sigma"

    def bind(self, data: Data) -> Objective:
        codes = encode(data, self.discretizer)
        return lambda subset: 0 - inconsistency_rate(codes, data.y, subset)


MEASURES: dict[str, Measure] = {
    "euclidean": Minkowski(2),
    "minkowski": Minkowski(),
    "chebyshev": Minkowski(np.inf),
    "squared": Squared(),
    "mahalanobis": Mahalanobis(),
    "bhattacharyya": Bhattacharyya(),
    "inconsistency": Inconsistency(),
}


def named(criterion: Any) -> Any:
    """The measure that a name stands for. A measure, a function or None is returned as it is."""
    if criterion is None or callable(criterion) or isinstance(criterion, Measure):
        return criterion
    check_choice("criterion, unless it is a function of (X_subset, y),", criterion, MEASURES)
    return MEASURES[criterion]


def _pair_weights(sizes: Ints) -> Floats:
    """n_i n_j for the classes i < j, as shares."""
    products = np.outer(sizes, sizes)[np.triu_indices(len(sizes), 1)]
    return products / products.sum()


class _MeanDistance:
    def __init__(self, data: Data, **metric: Any) -> None:
        moments = class_moments(data.X, data.y)
        self.means, self.weights, self.metric = moments.means, _pair_weights(moments.sizes), metric

    def __call__(self, subset: Ints) -> float:
        return float(self.weights @ pdist(self.means[:, subset], **self.metric))


class _Gaussians:
    """Class means and covariances, in units of each feature's total deviation. `pooled` classes share a covariance."""

    def __init__(self, data: Data, ridge: float, *, pooled: bool) -> None:
        moments = class_moments(data.X, data.y)
        self.sizes, self.ridge = moments.sizes, check_number("ridge", ridge, above=True)
        self.deviations = np.sqrt(np.where(data.constant, 1, (moments.between + moments.within) / data.n_rows))
        self.means = (moments.means - self.sizes @ moments.means / data.n_rows) / self.deviations
        self._X, self._y, self._pooled = data.X, data.y, pooled
        cells = data.n_features**2 * (1 if pooled else len(self.sizes))
        small = cells <= MAX_KEPT_CELLS and not sparse.issparse(data.X)
        self._kept = self._compute(np.arange(data.n_features)) if small else None

    def covariances(self, subset: Ints) -> Floats:
        """As [class, feature, feature]."""
        return self._compute(subset) if self._kept is None else self._kept[:, subset[:, None], subset]

    def _compute(self, subset: Ints) -> Floats:
        check_square(len(subset), "features in one subset", "Filter the features first, or search forward.")
        X = dense(self._X[:, subset])
        parts = [X[self._y == c] for c in range(len(self.sizes))]
        parts = [(part - part.mean(axis=0)) / self.deviations[subset] for part in parts]
        parts, freedom = ([np.vstack(parts)], [len(X) - len(parts)]) if self._pooled else (parts, self.sizes - 1)
        covariances = np.array([part.T @ part / max(count, 1) for part, count in zip(parts, freedom, strict=True)])
        return covariances + self.ridge * np.eye(len(subset))


class _Mahalanobis(_Gaussians):
    def __init__(self, data: Data, ridge: float) -> None:
        super().__init__(data, ridge, pooled=True)
        # The mean over pairs equals a sum over the classes' distances from the overall mean.
        priors = self.sizes / data.n_rows
        self.gaps = self.means.T * np.sqrt(2 * priors / (1 - priors @ priors))

    def __call__(self, subset: Ints) -> float:
        gaps = self.gaps[subset]
        return float(np.vdot(gaps, np.linalg.solve(self.covariances(subset)[0], gaps)))

    def without_each(self, subset: Ints, features: Ints) -> Floats:
        """Dropping f takes (Σ⁻¹Δ)_f² / (Σ⁻¹)_ff from the form ΔᵀΣ⁻¹Δ, so one inverse serves every f."""
        gaps, inverse = self.gaps[subset], np.linalg.inv(self.covariances(subset)[0])
        solved = inverse @ gaps
        return (np.vdot(gaps, solved) - (solved**2).sum(axis=1) / inverse.diagonal())[subset.searchsorted(features)]


class _Bhattacharyya(_Gaussians):
    def __init__(self, data: Data, ridge: float) -> None:
        super().__init__(data, ridge, pooled=False)
        self.weights = _pair_weights(self.sizes)

    def __call__(self, subset: Ints) -> float:
        covariances, means = self.covariances(subset), self.means[:, subset, None]
        log_volumes = np.linalg.slogdet(covariances)[1]
        distances = []
        for i in range(len(means) - 1):  # against all later classes at once
            mixed, gaps = (covariances[i] + covariances[i + 1 :]) / 2, means[i] - means[i + 1 :]
            by_means = (gaps * np.linalg.solve(mixed, gaps)).sum(axis=(1, 2))
            by_spreads = np.linalg.slogdet(mixed)[1] - (log_volumes[i] + log_volumes[i + 1 :]) / 2
            distances.append(by_means / 8 + by_spreads / 2)
        return float(self.weights @ np.concatenate(distances))
