"""The loop that Relief and ReliefF share: each row's nearest rows in every class, a few rows at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .arrays import Floats, Ints
from .checks import check_choice, check_count
from .compiled import compiled
from .differences import Differences
from .inputs import Data
from .ties import TOLERANCE

BLOCK_ROWS, BLOCK_CELLS = 64, 2**20  # distances held at once
TIED = 1e-9  # the relative gap under which two distances are equal


def sample_rows(n_rows: int, n_samples: int | None, random_state: Any) -> Ints:
    """Every row, or at most `n_samples` different ones."""
    if n_samples is None:
        return np.arange(n_rows)
    return check_random_state(random_state).permutation(n_rows)[: check_count("n_samples", n_samples)]


def neighbour_differences(
    data: Data, rows: Ints, k: int, factor: Callable[[Ints, Ints], Floats], *, squared: bool, ties: str
) -> Floats:
    """For each feature, the mean over `rows` R of Σ_c factor(class of R, c) · mean diff(R, its k nearest in class c).

    With ties="average", the rows at the k-th distance share the places that are left. "weka" keeps those that WEKA's
    scan keeps, which depends on the order of the rows.
    """
    check_choice("ties", ties, ("average", "weka"))
    order = np.argsort(data.y, kind="stable")
    y, rows, class_starts = data.y[order], np.argsort(order)[rows], np.cumsum([0, *np.bincount(data.y)])
    differences = Differences(data, order, squared=squared)
    slack = 2 * differences.error
    total, step = np.zeros(data.n_features), int(np.clip(BLOCK_CELLS // data.n_rows, 1, BLOCK_ROWS))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        approximate = differences.approximate_distances(block)
        second, starts, kth = _shortlists(approximate, block, class_starts, k, slack, ties == "weka")
        lengths = np.diff(starts)
        places = np.arange(len(block)).repeat(len(class_starts) - 1).repeat(lengths)
        first, contested = block[places], (lengths > k).repeat(lengths)
        if ties == "average":  # rows that are surely nearer than the k-th need no exact distance
            contested &= approximate[places, second] >= kth.repeat(lengths) - slack
        distances = np.zeros(len(first))
        distances[contested] = differences.distances(first[contested], second[contested])
        shares = (_weka_shares if ties == "weka" else _average_shares)(distances, starts, k)
        first, second, shares = first[shares > 0], second[shares > 0], shares[shares > 0]
        total += differences.weighted_sums(first, second, shares * factor(y[first], y[second]))
    total /= len(rows)
    return np.where(np.abs(total) < TOLERANCE, 0, total)


@compiled()
def _shortlists(
    distances: Floats, rows: Ints, class_starts: Ints, k: int, slack: float, keep_displaced: bool
) -> tuple[Ints, Ints, Floats]:
    """For each row and class, the rows that may be among the k nearest; each list's start and k-th distance.

    With `keep_displaced`, also the rows that may have been so at some point of the scan.
    """
    n_classes, found, end = len(class_starts) - 1, np.empty(distances.size, np.int64), 0
    starts, kth, nearest = np.zeros(len(rows) * n_classes + 1, np.int64), np.empty(len(rows) * n_classes), np.empty(k)
    for place, row in enumerate(rows):
        own = distances[place]
        for c in range(n_classes):
            nearest[:], bound, i = np.inf, np.inf, place * n_classes + c
            for other in range(np.uint64(class_starts[c]), np.uint64(class_starts[c + 1])):
                if own[other] <= bound and np.int64(other) != row:
                    found[end], end = other, end + 1
                    _insert(nearest, own[other])
                    bound = nearest[-1] + slack
            if not keep_displaced:
                listed, end = found[starts[i] : end], starts[i]
                for kept in listed:
                    found[end] = kept
                    end += own[kept] <= bound
            starts[i + 1], kth[i] = end, nearest[-1]
    return found[:end], starts, kth


@compiled(inline="always")
def _insert(nearest: Floats, distance: float) -> None:
    """Keep the smallest distances so far, in rising order."""
    for place in range(len(nearest)):
        nearest[place], distance = min(nearest[place], distance), max(nearest[place], distance)


@compiled()
def _average_shares(distances: Floats, starts: Ints, k: int) -> Floats:
    shares, nearest = np.empty(len(distances)), np.empty(k)
    for i in range(len(starts) - 1):
        own = distances[starts[i] : starts[i + 1]]
        places = min(k, len(own))
        nearest[:] = np.inf
        for distance in own:
            _insert(nearest, distance)
        low, high = nearest[places - 1] * (1 - TIED), nearest[places - 1] * (1 + TIED)
        nearer, tied = 0, 0
        for distance in own:
            nearer, tied = nearer + (distance < low), tied + (low <= distance <= high)
        for j, distance in enumerate(own):
            shares[starts[i] + j] = (1 if distance < low else (places - nearer) / tied * (distance <= high)) / places
    return shares


@compiled()
def _weka_shares(distances: Floats, starts: Ints, k: int) -> Floats:
    """The first k rows fill k slots. A strictly nearer row then takes the first slot that holds the farthest."""
    shares = np.zeros(len(distances))
    for i in range(len(starts) - 1):
        slots = np.arange(starts[i], min(starts[i] + k, starts[i + 1]))
        for pair in range(starts[i] + k, starts[i + 1]):
            farthest = distances[slots].argmax()
            if distances[pair] < distances[slots[farthest]]:
                slots[farthest] = pair
        for pair in slots:
            shares[pair] = 1 / len(slots)
    return shares
