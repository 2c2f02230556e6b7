"""How well the states of some columns determine the class. Rows that agree on all those columns form a group."""

from collections.abc import Iterable

import numpy as np

from .arrays import Ints, Mask
from .codes import Codes
from .compiled import compiled

SLACK = 4  # a table of all possible keys may be this many times too large before hashing them pays


def splitting_columns(codes: Codes, constant: Mask) -> Ints:
    """The columns with several states. If there is none, the first that varies, so that no selection is empty."""
    several = np.flatnonzero(codes.entropies > 0)
    return several if len(several) else np.array([constant.argmin()])


def group_rows(codes: Codes, subset: Iterable[int], within: Ints | None = None) -> Ints:
    """Each row's group 0, 1, ... under the columns in `subset`. With `within`, those groups are split further."""
    groups = np.zeros(codes.n_rows, dtype=np.int64) if within is None else within
    return _split(groups, *codes.states[:3], codes.levels, np.fromiter(subset, dtype=np.int64))


def inconsistency_rate(codes: Codes, y: Ints, subset: Iterable[int]) -> float:
    """The share of rows outside their group's largest class. Adding a column never raises it."""
    return inconsistent_rows(group_rows(codes, subset), y) / len(y)


def inconsistent_rows(groups: Ints, y: Ints) -> int:
    """Σ over the groups of (the group's size − the size of its largest class)."""
    return _inconsistent_rows(groups, groups.max() + 1, y)


def inconsistent_rows_with_each(codes: Codes, y: Ints, groups: Ints, candidates: Ints) -> Ints:
    """`inconsistent_rows` after splitting the groups by each candidate column alone."""
    return _with_each(groups, y, *codes.states[:3], codes.levels, candidates)


@compiled()
def _split(groups: Ints, states: Ints, starts: Ints, rows: Ints | None, levels: Ints, subset: Ints) -> Ints:
    groups, size = groups.copy(), 0
    for j in subset:
        if size == len(groups):  # every row stands alone
            break
        _pair(groups, states, starts, rows, levels, j, groups)
        size = _renumber(groups)
    return groups


@compiled()
def _with_each(
    groups: Ints, y: Ints, states: Ints, starts: Ints, rows: Ints | None, levels: Ints, candidates: Ints
) -> Ints:
    counts, finer, size = np.empty(len(candidates), np.int64), np.empty_like(groups), groups.max() + 1
    for place, j in enumerate(candidates):
        _pair(groups, states, starts, rows, levels, j, finer)
        bound = size * levels[j]
        counts[place] = _inconsistent_rows(finer, bound if bound <= SLACK * len(y) else _renumber(finer), y)
    return counts


@compiled()
def _pair(groups: Ints, states: Ints, starts: Ints, rows: Ints | None, levels: Ints, j: int, pairs: Ints) -> None:
    """Write (group, state of column j) as one number."""
    for i in range(len(groups)):
        pairs[i] = groups[i] * levels[j]
    for i, state in enumerate(states[starts[j] : starts[j + 1]]):
        pairs[i if rows is None else rows[starts[j] + i]] += state


@compiled()
def _renumber(keys: Ints) -> int:
    """Replace the keys by 0, 1, ... in order of first appearance, through a hash table. Returns how many there are."""
    bits = int(np.log2(len(keys))) + 3
    numbers, seen, size = np.zeros(1 << bits, np.int32), np.empty_like(keys), 0  # a slot holds its number + 1
    for i, key in enumerate(keys):
        slot = np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - bits))
        while numbers[slot] and seen[numbers[slot] - 1] != key:
            slot = (slot + 1) & (len(numbers) - 1)
        if not numbers[slot]:
            seen[size], size = key, size + 1
            numbers[slot] = size
        keys[i] = numbers[slot] - 1
    return size


@compiled()
def _inconsistent_rows(groups: Ints, n_groups: int, y: Ints) -> int:
    cells = np.empty_like(groups)
    for i in range(len(y)):
        cells[i] = y[i] * n_groups + groups[i]
    n_cells = cells.max() + 1
    counts = np.zeros(n_cells if n_cells <= SLACK**2 * len(y) else _renumber(cells), np.int32)
    largest, left = np.zeros(n_groups, np.int32), len(y)
    for i in range(len(y)):
        counts[cells[i]] += 1
        leads = counts[cells[i]] > largest[groups[i]]
        largest[groups[i]] += leads
        left -= leads
    return int(left)
