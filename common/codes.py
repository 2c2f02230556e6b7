"""Discrete columns, and the one count that every information measure needs: H(f, z) for all columns f."""

from functools import cached_property, lru_cache

import numpy as np

from .arrays import Floats, Ints
from .columns import Columns
from .compiled import compiled

# A word covers 64 rows, so counting by bit planes beats counting by rows while a joint table has few cells.
MAX_PLANE_CELLS = 128
MAX_PLANE_LEVELS = 32


class Codes:
    """A table whose column j holds the states 0 to `levels[j] - 1`. The states are names: their order means nothing."""

    def __init__(self, states: Columns, levels: Ints) -> None:
        self.states, self.levels = states, levels
        self.n_rows, self.n_features = states.n_rows, len(levels)
        self._mean_levels = levels.mean() if len(levels) else 0.0

    def column(self, j: int) -> Ints:
        return self.states.column(j)

    def take(self, columns: Ints) -> "Codes":
        return Codes(self.states.take(columns), self.levels[columns])

    @cached_property
    def entropies(self) -> Floats:
        """H(f) in bits, for every column f."""
        return self.joint_entropies(np.zeros(self.n_rows, dtype=np.int32))

    def joint_entropies(self, z: Ints) -> Floats:
        """H(f, z) in bits, for every column f and the states 0, 1, ... of one more variable z."""
        z = np.ascontiguousarray(z, dtype=np.int32)
        z_levels = int(z.max()) + 1
        table, unit = count_log_count(self.n_rows)
        if self.states.rows is None and self._mean_levels <= min(MAX_PLANE_LEVELS, MAX_PLANE_CELLS / z_levels):
            sums = _sums_by_planes(*self.planes, z, z_levels, table)
        else:
            sums = _sums_by_rows(*self.states[:3], self.levels, z, z_levels, table)
        return (table[-1] - sums) * unit

    @cached_property
    def planes(self) -> tuple[Ints, Ints]:
        """Bit sets of rows as [word, plane], a plane for each state of each dense column; and each column's first."""
        first = np.concatenate([[0], np.cumsum(self.levels)])
        return _bit_planes(self.states.values, self.n_rows, first), first


@lru_cache(maxsize=8)
def count_log_count(n_rows: int) -> tuple[Ints, float]:
    """c log2 c for c = 0 ... n in fixed point, and the factor that makes H = (table[n] - sum of table[c]) * factor.

    Sums of integers do not depend on their order, so columns with equal counts get exactly equal entropies.
    """
    counts = np.arange(n_rows + 1)
    values = counts * np.log2(np.maximum(counts, 1))
    scale = 2.0 ** (61 - int(np.log2(values[-1] + 1)))
    return np.round(values * scale).astype(np.int64), 1 / (scale * n_rows)


@compiled(inline="always")
def _popcount(word: np.uint64) -> np.uint64:
    # LLVM recognises this idiom, and emits the processor's instruction.
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@compiled()
def _bit_planes(states: Ints, n_rows: int, first: Ints) -> Ints:
    planes = np.zeros(((n_rows + 63) // 64, first[-1]), dtype=np.uint64)
    for j in range(len(first) - 1):
        column = states[j * n_rows : (j + 1) * n_rows]
        for word in range(len(planes)):
            own, block = planes[word, first[j] : first[j + 1]], column[64 * word : 64 * word + 64]
            for bit in range(len(block)):
                own[np.uint32(block[bit])] |= np.uint64(1) << np.uint64(bit)
    return planes


@compiled()
def _sums_by_planes(planes: Ints, first: Ints, z: Ints, z_levels: int, table: Ints) -> Ints:
    n_words, n_planes = planes.shape
    z_planes = _bit_planes(z, len(z), np.array([0, z_levels]))
    counts = np.empty(n_planes, dtype=np.uint64)
    by_plane = np.zeros(n_planes, dtype=np.int64)
    for state in range(z_levels):
        counts[:] = 0
        for word in range(n_words):
            rows, bits = z_planes[word, state], planes[word]
            if rows:
                for plane in range(n_planes):
                    counts[plane] += _popcount(bits[plane] & rows)
        for plane in range(n_planes):
            by_plane[plane] += table[counts[plane]]
    sums = np.empty(len(first) - 1, dtype=np.int64)
    for j in range(len(sums)):
        total = 0
        for plane in range(np.uint64(first[j]), np.uint64(first[j + 1])):
            total += by_plane[plane]
        sums[j] = total
    return sums


@compiled()
def _sums_by_rows(
    states: Ints, starts: Ints, rows: Ints | None, levels: Ints, z: Ints, z_levels: int, table: Ints
) -> Ints:
    z_counts = np.bincount(z)
    counts = np.zeros(4 * len(z), dtype=np.int64)
    cells = np.empty(len(z), dtype=np.int64)
    stored = np.zeros(z_levels, dtype=np.int64)
    sums = np.empty(len(levels), dtype=np.int64)
    for j in range(len(levels)):
        column = states[starts[j] : starts[j + 1]]
        own = cells[: len(column)]
        for i in range(len(column)):
            own[i] = np.int64(column[i]) * z_levels + z[i if rows is None else rows[starts[j] + i]]
        total = 0
        if len(column) < len(z):  # the rows that are not stored hold state 0
            for cell in own:
                if cell >= z_levels:
                    stored[cell % z_levels] += 1
            for state in range(z_levels):
                total += table[z_counts[state] - stored[state]]
                stored[state] = 0
            own = own[own >= z_levels]
        if levels[j] * z_levels > len(counts):  # too many cells for a table: number those that occur
            own = np.searchsorted(np.sort(own), own)
        for cell in own:
            counts[cell] += 1
        for cell in own:
            total += table[counts[cell]]
            counts[cell] = 0
        sums[j] = total
    return sums
