"""Relief's diff(f, a, b) between two rows, and its sum over the features, which is their distance."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from .arrays import Floats, Ints, Matrix
from .columns import Columns
from .compiled import compiled
from .inputs import Data

UNROLLED, TILE = 8, 1024  # the features and rows that `_manhattan_distances` keeps in the fastest cache
MAX_STEPS = (2**16 - 1) // UNROLLED  # so that their sum fits 16 bits


class Rule(NamedTuple):
    """What diff needs beside two scaled values. The arrays are None if no value is missing."""

    squared: bool
    origins: Any  # where each column's minimum lies
    mismatches: Any  # 1 − 1/levels for a category, and −1 for a number


class Differences:
    """diff, or with `squared` its square, on the rows of `data` in the given order.

    diff is 0 or 1 for a category, and |a − b| / (max − min) for a number. Against a missing value it is
    1 − 1/levels for a category, and max(v, 1 − v) for a number v on the scale 0 to 1, or 1 if both are missing.
    """

    def __init__(self, data: Data, order: Ints, *, squared: bool) -> None:
        X, origins, mismatches = _scaled_sparse(data, order) if sparse.issparse(data.X) else _scaled_dense(data, order)
        self._rows = Columns.of(X.T)  # transposed: its "rows" are features
        missing = np.isnan(self._rows.values).any()
        self._rule = Rule(squared, origins, mismatches) if missing else Rule(squared, None, None)
        plain = np.zeros(X.shape[1], dtype=bool) if sparse.issparse(X) else X.max(axis=0) <= 1
        self._rest = np.flatnonzero(~plain)
        rest = X[:, self._rest]
        self._rest_rows, self._rest_columns = Columns.of(rest.T), Columns.of(rest)
        self.error = 1e-8 * np.diff(self._rows.starts).max()
        if sparse.issparse(X):
            self._start = partial(_sums_of_pairs, _distances_from_zero(self._rows, *self._rule))
        elif squared:
            numbers = np.compress(plain, X, axis=1)
            self._start = partial(_squared_distances, numbers, row_norms(numbers, squared=True))
        else:
            steps = min(MAX_STEPS, (2**32 - 1) // X.shape[1])
            features, totals, round_off = _fixed_point(X, np.flatnonzero(plain), steps)
            self._start = partial(_manhattan_distances, features, totals, steps)
            self.error += 2 * round_off

    def approximate_distances(self, rows: Ints) -> Floats:
        """From each of `rows` to every row, to within `error`.

        Complete dense columns within 0 to 1 need no case distinction, so vector code sums them first.
        """
        distances = self._start(rows)
        if len(self._rest):
            _add_rest(distances, rows, self._rest, *self._rest_rows[:3], *self._rest_columns[:3], *self._rule)
        return distances

    def distances(self, first: Ints, second: Ints, scales: Floats | None = None) -> Floats:
        """Σ_f diff for each pair of rows, or Σ_f scales[f] · diff."""
        return _sum_diffs(np.zeros(len(first)), first, second, None, scales, *self._rows[:3], *self._rule)

    def weighted_sums(self, first: Ints, second: Ints, weights: Floats) -> Floats:
        """Σ_pairs weight · diff for each feature."""
        return _sum_diffs(np.zeros(self._rows.n_rows), first, second, weights, None, *self._rows[:3], *self._rule)


def _scaled_dense(data: Data, order: Ints) -> tuple[Matrix, Floats, Floats]:
    X = np.ascontiguousarray(data.X[order])
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    X -= low
    X /= np.where((high > low) & ~data.categorical, high - low, 1)
    return X, np.zeros(data.n_features), np.where(data.categorical, 1 - 1 / (np.fmax(high, 0) + 1), -1)


def _scaled_sparse(data: Data, order: Ints) -> tuple[Matrix, Floats, Floats]:
    """A column that has zeros is not shifted, so that they stay zeros."""
    X, has_zeros = sparse.coo_array(sparse.csr_array(data.X)[order]), np.diff(data.X.indptr) < data.n_rows
    low, high = np.where([has_zeros, has_zeros], 0, np.nan)
    np.fmin.at(low, X.col, X.data)
    np.fmax.at(high, X.col, X.data)
    shifts, spans = np.where(has_zeros, 0, low), np.where(high > low, high - low, 1)
    X.data = (X.data - shifts[X.col]) / spans[X.col]
    return sparse.csr_array(X), (low - shifts) / spans, np.full(data.n_features, -1.0)


@compiled()
def _diff(a: Any, b: Any, f: Any, squared: bool, origins: Any, mismatches: Any) -> float:
    diff = min(abs(a - b), 1.0)  # the codes of two categories differ by at least 1
    if origins is not None:
        v = (b if np.isnan(a) else a) - origins[f]
        if_missing = mismatches[f] if mismatches[f] >= 0 else 1.0 if np.isnan(v) else max(v, 1 - v)
        diff = if_missing if np.isnan(a - b) else diff
    return diff * diff if squared else diff


def _sums_of_pairs(totals: Floats, rows: Ints) -> Floats:
    return totals[rows, None] + totals


def _squared_distances(X: Floats, squares: Floats, rows: Ints) -> Floats:
    """By (a − b)² = a² + b² − 2ab."""
    return _sums_of_pairs(squares, rows) - 2 * X[rows] @ X.T


@compiled()
def _fixed_point(X: Floats, columns: Ints, steps: int) -> tuple[Ints, Floats, float]:
    """The columns as rows of whole steps; the sum of each row of X; and the most that rounding moves one."""
    features = np.zeros((len(columns) + -len(columns) % UNROLLED, len(X)), np.uint16)
    totals, round_off = np.zeros(len(X)), np.zeros(len(X))
    for i in range(len(X)):
        for place, f in enumerate(columns):
            value = np.floor(X[i, f] * steps + 0.5)
            features[place, i] = value
            totals[i] += value
            round_off[i] += abs(X[i, f] * steps - value)
    return features, totals, round_off.max() / steps


@compiled()
def _manhattan_distances(features: Ints, totals: Floats, steps: int, rows: Ints) -> Floats:
    """By |a − b| = a + b − 2 min(a, b)."""
    n, step = len(totals), 1 / steps
    minima, distances = np.zeros((len(rows), n), np.uint32), np.empty((len(rows), n))
    for start in range(0, n, TILE):
        for first in range(0, len(features), UNROLLED):
            group = features[first : first + UNROLLED]
            for place, row in enumerate(rows):
                for other in range(np.uint64(start), np.uint64(min(start + TILE, n))):
                    total = np.uint16(0)
                    for f in range(UNROLLED):
                        total = np.uint16(total + min(group[f, row], group[f, other]))
                    minima[place, other] += total
    for place, row in enumerate(rows):
        for other in range(n):
            distances[place, other] = (totals[row] + totals[other] - 2.0 * minima[place, other]) * step
    return distances


@compiled()
def _add_rest(
    distances: Floats,
    rows: Ints,
    rest: Ints,
    by_row: Floats,
    row_starts: Ints,
    features: Any,
    by_column: Floats,
    column_starts: Ints,
    others: Any,
    *rule: Any,
) -> None:
    """Add the diffs of the columns in `rest`, which are given both by row and by column."""
    for place, row in enumerate(rows):
        own = distances[place]
        for entry in range(row_starts[row], row_starts[row + 1]):
            j = entry - row_starts[row] if features is None else features[entry]
            a, f, column = by_row[entry], rest[j], by_column[column_starts[j] : column_starts[j + 1]]
            for i in range(len(column)):
                diff = _diff(a, column[i], f, *rule)
                if others is None:
                    own[i] += diff
                else:  # both rows' distances from zero are already counted
                    own[others[column_starts[j] + i]] += (
                        diff - _diff(a, 0.0, f, *rule) - _diff(0.0, column[i], f, *rule)
                    )


@compiled()
def _distances_from_zero(table: Any, *rule: Any) -> Floats:
    distances = np.zeros(len(table.starts) - 1)
    for row in range(len(distances)):
        for entry in range(table.starts[row], table.starts[row + 1]):
            distances[row] += _diff(table.values[entry], 0.0, table.rows[entry], *rule)
    return distances


@compiled()
def _sum_diffs(
    sums: Floats,
    first: Ints,
    second: Ints,
    weights: Any,
    scales: Any,
    values: Floats,
    starts: Ints,
    features: Any,
    *rule: Any,
) -> Floats:
    """Add the diffs of each pair of rows to that pair's sum or, with `weights`, to each feature's."""
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        p, p_end, q, q_end = starts[i], starts[i + 1], starts[j], starts[j + 1]
        weight, distance = 1.0 if weights is None else weights[pair], 0.0
        if features is None:
            a, b = values[p:p_end], values[q:q_end]
            for f in range(len(a)):
                if weights is None:
                    distance += _diff(a[f], b[f], f, *rule) * (1.0 if scales is None else scales[f])
                else:
                    sums[f] += weight * _diff(a[f], b[f], f, *rule)
        else:  # through the features that either row stores
            while p < p_end or q < q_end:
                in_p = q == q_end or (p < p_end and features[p] <= features[q])
                in_q = p == p_end or (q < q_end and features[q] <= features[p])
                f = features[p if in_p else q]
                diff = _diff(values[p] if in_p else 0.0, values[q] if in_q else 0.0, f, *rule)
                if weights is None:
                    distance += diff * (1.0 if scales is None else scales[f])
                else:
                    sums[f] += weight * diff
                p, q = p + in_p, q + in_q
        if weights is None:
            sums[pair] = distance
    return sums
