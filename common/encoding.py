"""From checked input to the discrete `Codes` that the information methods work on."""

import numpy as np

from .arrays import Floats, Ints
from .checks import check_choice
from .codes import Codes
from .columns import Columns
from .compiled import compiled
from .discretizers import Discretizer, EqualFrequency, EqualWidth, Mean, Sigma
from .inputs import FEW_LEVELS, Data
from .mdl import MDL

SMALL = 32
DISCRETIZERS: dict[str, Discretizer] = {
    "sigma": Sigma(),
    "mean": Mean(),
    "width": EqualWidth(),
    "frequency": EqualFrequency(),
    "mdl": MDL(),
}


def encode(data: Data, discretizer: str | Discretizer | None) -> Codes:
    """Cut the continuous columns, and number the values of every column. Missing is a state of its own.

    A column is continuous unless it is categorical or has few levels: at most 10, and in a small sample at most one
    for every two rows (3 always pass). With `discretizer=None` no column is.
    """
    if not isinstance(discretizer, Discretizer | None):
        check_choice("discretizer", discretizer, DISCRETIZERS)
        discretizer = DISCRETIZERS[discretizer]
    columns = Columns.of(data.X)
    limits = np.full(data.n_features, data.n_rows)
    if discretizer is not None:
        limits[~data.categorical] = 0 if discretizer.all_numeric else max(3, min(FEW_LEVELS, data.n_rows // 2))
    states, levels = _number_values(columns.values, columns.starts, data.n_rows, limits)
    continuous = np.flatnonzero(levels == 0)
    if discretizer is not None and len(continuous):
        cuts = discretizer.cuts(columns if len(continuous) == len(levels) else columns.take(continuous), data.y)
        _number_bins(columns.values, columns.starts, continuous, np.ascontiguousarray(cuts), states, levels)
    return Codes(columns._replace(values=states), levels)


@compiled()
def _number_values(values: Floats, starts: Ints, n_rows: int, limits: Ints) -> tuple[Ints, Ints]:
    """States by first appearance, through a hash table. A column with more values than its limit gets 0 levels."""
    bits = int(np.log2(limits.max() + 2)) + 4  # at least 5, so `numbers` has room for the small integers
    shift, last_slot = np.uint64(64 - bits), np.uint64(2**bits - 1)
    owners, keys, numbers = np.full(2**bits, -1), np.zeros(2**bits, np.uint64), np.zeros(2**bits, np.int32)
    states, levels = np.zeros(len(values), np.int32), np.zeros(len(limits), np.int64)
    for j in range(len(limits)):
        column, own = values[starts[j] : starts[j + 1]], states[starts[j] : starts[j + 1]]
        n_small = _number_small_integers(column, own, numbers) if len(column) == n_rows else 0
        if n_small:
            levels[j] = n_small if n_small <= limits[j] else 0
            continue
        count, missing, bits_of = 0, -1, column.view(np.uint64)
        if len(column) < n_rows:  # state 0 stands for the zeros that are not stored, and zero hashes to slot 0
            owners[0], keys[0], numbers[0], count = j, 0, 0, 1
        for i in range(len(column)):
            if np.isnan(column[i]):
                if missing < 0:
                    missing, count = count, count + 1
                own[i] = missing
                continue
            key = bits_of[i] if column[i] else np.uint64(0)  # -0 has other bits than 0
            slot = ((key ^ (key >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)) >> shift
            while owners[slot] == j and keys[slot] != key:
                slot = (slot + np.uint64(1)) & last_slot
            if owners[slot] != j:
                owners[slot], keys[slot], numbers[slot] = j, key, count
                count += 1
                if count - (missing >= 0) > limits[j]:
                    count = 0
                    break
            own[i] = numbers[slot]
        levels[j] = count
    return states, levels


@compiled()
def _number_small_integers(column: Floats, states: Ints, numbers: Ints) -> int:
    """The usual discrete column needs no hash. Returns its number of values, or 0 for any other column."""
    small = column[0] % 1 == 0
    for i in range(len(column) * small):
        states[i] = np.int32(column[i] if 0 <= column[i] < SMALL else 0)
        small &= states[i] == column[i]
    count = 0
    numbers[:SMALL] = -1
    for i in range(len(column) * small):
        value = np.uint32(states[i])
        if numbers[value] < 0:
            numbers[value], count = count, count + 1
        states[i] = numbers[value]
    return count


@compiled()
def _number_bins(values: Floats, starts: Ints, continuous: Ints, cuts: Floats, states: Ints, levels: Ints) -> None:
    """Fill in the states and levels of the continuous columns. The bin that holds zero is state 0."""
    for place, j in enumerate(continuous):
        column, own = values[starts[j] : starts[j + 1]], states[starts[j] : starts[j + 1]]
        own_cuts = cuts[place][cuts[place] < np.inf]
        n_bins, zero_bin = len(own_cuts) + 1, (own_cuts <= 0).sum()
        own[:] = -zero_bin
        for cut in own_cuts:
            for i in range(len(column)):
                own[i] += column[i] >= cut
        levels[j] = n_bins
        for i in range(len(column)):
            own[i] += n_bins * (own[i] < 0)
            if np.isnan(column[i]):
                own[i], levels[j] = n_bins, n_bins + 1
