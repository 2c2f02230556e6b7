"""Distances between rows that follow a sequential search, at the cost of the features that changed."""

import numpy as np

from .arrays import Floats, Ints
from .compiled import compiled

ROUND_OFF = 1e-12  # of a running distance, as a share of the largest possible one


class RunningDistances:
    """The squared distances between all rows, kept up to date as a subset gains and loses features."""

    def __init__(self, features: Floats) -> None:
        self.rows, self._means = np.ascontiguousarray(features.T), features.mean(axis=1)
        self._features, self._spans = features, np.ptp(features, axis=1) ** 2
        self._exact = bool((features == features.round()).all()) and self._spans.sum() < 2**53
        self._distances, self._held = np.zeros((len(self.rows),) * 2), np.zeros(len(features), dtype=bool)
        self._peak = 0.0  # the largest distance that the sums can have held, and so the scale of their round-off

    def move_to(self, subset: Ints) -> Floats:
        wanted = np.zeros_like(self._held)
        wanted[subset] = True
        if self._spans[wanted].sum() < self._peak / 4 or np.count_nonzero(wanted != self._held) > len(subset):
            self._distances[:], self._held[:], self._peak = 0, False, 0.0
        for changed, sign in ((wanted & ~self._held, 1.0), (self._held & ~wanted, -1.0)):
            _add_squared_differences(self._distances, self._features[changed], sign)
        self._held, self._peak = wanted, max(self._peak, self._spans[wanted | self._held].sum())
        return self._distances

    def columns(self, candidates: Ints) -> tuple[Floats, Floats]:
        """The candidates' values, and a `reach` for each row such that |x_if − x_jf| ≤ reach_i + reach_j."""
        return _columns(self.rows, candidates.astype(np.uint64), self._means[candidates])

    def round_off(self, candidates: Ints) -> Floats:
        """How far a distance can be off after each candidate's move. Sums of whole numbers are exact."""
        return (0 if self._exact else ROUND_OFF) * (self._peak + self._spans[candidates])


@compiled()
def _add_squared_differences(distances: Floats, features: Floats, sign: float) -> None:
    for row in range(len(distances)):
        own = distances[row]
        for feature in features:
            value = feature[row]
            for other in range(len(own)):
                own[other] += sign * (feature[other] - value) ** 2


@compiled(fastmath=True)
def _columns(rows: Floats, candidates: Ints, means: Floats) -> tuple[Floats, Floats]:
    values, reach = np.empty((len(rows), len(candidates))), np.empty(len(rows))
    for row in range(len(rows)):
        largest = 0.0
        for f in range(len(candidates)):
            values[row, f] = rows[row, candidates[f]]
        for f in range(len(candidates)):
            offset = abs(values[row, f] - means[f])
            largest = offset if offset > largest else largest
        reach[row] = largest
    return values, reach
