"""Rules that cut a continuous column into states. Each sees a sparse column's zeros, and skips missing values."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .checks import check_count, check_number
from .columns import Columns
from .compiled import compiled


class Discretizer(ABC):
    all_numeric: bool = False  # whether numeric columns with few values are cut too

    @abstractmethod
    def cuts(self, columns: Columns, y: Any) -> Floats:
        """A row of rising cut points for each column, padded with infinity. A value on a cut goes above it."""


@dataclass(frozen=True)
class Sigma(Discretizer):
    """Three states: below μ − tσ, above μ + tσ, and between (Ding and Peng 2003). σ divides by n − 1."""

    t: float = 0.5

    def cuts(self, columns: Columns, y: Any) -> Floats:
        mean, deviation = _means_and_deviations(columns.values, columns.starts, columns.n_rows)
        reach = check_number("t", self.t) * deviation
        return np.column_stack([mean - reach, np.nextafter(mean + reach, np.inf)])


@dataclass(frozen=True)
class Mean(Discretizer):
    """Two states: above the mean, or not."""

    def cuts(self, columns: Columns, y: Any) -> Floats:
        return Sigma(0).cuts(columns, y)[:, 1:]


@dataclass(frozen=True)
class EqualWidth(Discretizer):
    """Equal bins over the column's range or, with `sigmas`, over μ ± sigmas·σ, the end bins taking the tails."""

    n_bins: int = 5
    sigmas: float | None = None

    def cuts(self, columns: Columns, y: Any) -> Floats:
        if self.sigmas is None:
            ends = _quantiles(columns.values, columns.starts, columns.n_rows, np.array([0.0, 1.0]))
        else:
            ends = Sigma(self.sigmas).cuts(columns, y)
        return np.linspace(ends[:, 0], ends[:, 1], check_count("n_bins", self.n_bins, 2) + 1, axis=1)[:, 1:-1]


@dataclass(frozen=True)
class EqualFrequency(Discretizer):
    """Bins with equally many rows, as far as repeated values allow. A value on a quantile goes below it."""

    n_bins: int = 5

    def cuts(self, columns: Columns, y: Any) -> Floats:
        shares = np.linspace(0, 1, check_count("n_bins", self.n_bins, 2) + 1)[1:-1]
        return np.nextafter(_quantiles(columns.values, columns.starts, columns.n_rows, shares), np.inf)


@compiled()
def _means_and_deviations(values: Floats, starts: Ints, n_rows: int) -> tuple[Floats, Floats]:
    means, deviations = np.empty(len(starts) - 1), np.empty(len(starts) - 1)
    for j in range(len(means)):
        column = values[starts[j] : starts[j + 1]]
        zeros = n_rows - len(column)
        count, total = zeros, 0.0
        for value in column:
            if not np.isnan(value):
                count += 1
                total += value
        mean = total / count
        squares = zeros * mean**2
        for value in column:
            if not np.isnan(value):
                squares += (value - mean) ** 2
        means[j], deviations[j] = mean, np.sqrt(squares / max(count - 1, 1))
    return means, deviations


@compiled()
def _quantiles(values: Floats, starts: Ints, n_rows: int, shares: Floats) -> Floats:
    """For each share q, the value at place floor(q (n − 1)) of the sorted column."""
    quantiles = np.zeros((len(starts) - 1, len(shares)))
    for j in range(len(quantiles)):
        column = values[starts[j] : starts[j + 1]]
        zeros = n_rows - len(column)
        column = np.sort(column[~np.isnan(column)])
        negatives = np.searchsorted(column, 0.0)
        for q in range(len(shares)):
            place = int(shares[q] * (len(column) + zeros - 1) + 1e-9)
            if place < negatives:
                quantiles[j, q] = column[place]
            elif place >= negatives + zeros:
                quantiles[j, q] = column[place - zeros]
    return quantiles
