"""Cheap tests that settle most k-NN votes. Each leaves `OPEN` what it cannot be sure of, for the exact code."""

from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .compiled import compiled

OPEN = -1
BAND, LANES = 16, 128  # test rows that are multiplied together, and minima that are taken side by side
EPS, TINY, LARGE = 2.0**-23, 2.0**-126, 1e30


def rough_copy(features: Floats) -> Floats:
    """Features x rows: centred, within ±1, in single precision, and padded to whole lanes."""
    centred = features - features.mean(axis=1, keepdims=True)
    centred /= np.abs(centred).max() or 1
    return np.pad(centred.astype(np.float32), ((0, 0), (0, -features.shape[1] % LANES)))


def sure_votes(
    rough: Floats, y: Ints, k: int, trains: Ints, train_starts: Ints, tests: Ints, test_starts: Ints
) -> Ints:
    """The class that each of `tests` gets, by products in single precision, unless round-off could change it."""
    halves = np.einsum("ij,ij->j", rough, rough) / 2
    slack = (len(rough) + 8) * (8 * EPS * float(halves.max()) + TINY)
    winners, rows = np.empty(len(tests), np.int64), rough.T[tests]
    for fold in range(len(train_starts) - 1):
        copies = np.bincount(trains[train_starts[fold] : train_starts[fold + 1]].astype(np.intp), minlength=len(halves))
        offsets, own = np.where(copies, halves, np.inf), slice(*test_starts[fold : fold + 2])
        _screen(rows[own], rough, offsets, copies, y, k, slack, winners[own])
    return winners


@compiled()
def _screen(
    rows: Floats, rough: Floats, offsets: Floats, copies: Ints, y: Ints, k: int, slack: float, winners: Ints
) -> None:
    """‖b‖²/2 − a·b orders the rows b as their distances from a do. `copies` counts each row among the training rows."""
    lowest, nearest, close = np.empty(LANES, np.float32), np.empty(k), np.empty(len(y) + 1, np.uint64)
    sure, contested = np.empty((2, y.max() + 1), np.int64)
    for top in range(0, len(rows), BAND):
        band = np.dot(rows[top : top + BAND], rough)
        for place in range(len(band)):
            products = band[place]
            # Row j is in lane j mod LANES. The lanes' minima take vector code, and few lanes then need a second look.
            lowest[:] = np.inf
            for start in range(np.uint64(0), np.uint64(len(offsets)), np.uint64(LANES)):
                for lane in range(np.uint64(LANES)):
                    lowest[lane] = _least(lowest[lane], offsets[start + lane] - products[start + lane])
            nearest[:] = LARGE
            for lane in range(0, LANES, 4):
                _insert(
                    nearest, _least(_least(lowest[lane], lowest[lane + 1]), _least(lowest[lane + 2], lowest[lane + 3]))
                )
            bar, count = nearest[-1] + slack, 0
            nearest[:] = LARGE
            for lane in range(LANES):
                if lowest[lane] <= bar:
                    for other in range(np.uint64(lane), np.uint64(len(y)), np.uint64(LANES)):
                        close[count] = other
                        count += offsets[other] - products[other] <= bar
            for at in range(count):
                for _ in range(copies[close[at]]):
                    _insert(nearest, offsets[close[at]] - products[close[at]])
            sure[:], contested[:] = 0, 0
            for at in range(count):
                other = close[at]
                gap = offsets[other] - products[other] - nearest[-1]
                sure[y[other]] += copies[other] * (gap < -slack)
                contested[y[other]] += copies[other] * (abs(gap) <= slack)
            winners[top + place] = _winner(sure, contested, k)


@compiled()
def lasting_votes(
    distances: Floats,
    values: Floats,
    reach: Floats,
    margin: float,
    sign: float,
    y: Ints,
    k: int,
    trains: Ints,
    train_starts: Ints,
    tests: Ints,
    test_starts: Ints,
) -> Ints:
    """For each of `tests` and each column of `values`, its class if adding (or removing) that column leaves it be.

    A class keeps its majority of m votes while m of its rows stay nearer than all but k − m of the other rows.
    """
    m, count, widest = k // 2 + 1, values.shape[1], reach.max()
    winners, farthest, nearest_rival = np.full((len(tests), count), OPEN, np.int16), np.empty(count), np.empty(count)
    nearest, rivals = np.empty((y.max() + 1, m)), np.empty(k - m + 1)
    for fold in range(len(train_starts) - 1):
        train = trains[train_starts[fold] : train_starts[fold + 1]]
        for place in range(test_starts[fold], test_starts[fold + 1]):
            row = tests[place]
            nearest[:], rivals[:] = np.inf, np.inf
            for other in train:
                if distances[row, other] < nearest[y[other], m - 1]:
                    _insert(nearest[y[other]], distances[row, other])
            leader = nearest[:, m - 1].argmin()
            for label in range(len(nearest)):
                for at in range(len(rivals) * (label != leader)):
                    _insert(rivals, nearest[label, at])
            held, threat, most = nearest[leader, m - 1], rivals[-1], (reach[row] + widest) ** 2
            if held + most + margin < threat:
                winners[place] = leader
            elif held < threat:
                # Rivals past `limit` count as if they stood on it. Few additions come near the most that one can add.
                limit = threat + most / 5 if sign > 0 else held + 2 * margin
                farthest[:], nearest_rival[:] = -np.inf, limit
                for other in train:
                    before = distances[row, other]
                    if before + min(sign, 0) * (reach[row] + reach[other]) ** 2 > limit:
                        continue
                    if y[other] != leader and before >= threat:
                        for f in range(count):
                            after = before + sign * (values[row, f] - values[other, f]) ** 2
                            nearest_rival[f] = _least(nearest_rival[f], after)
                    elif y[other] == leader and before <= held:
                        for f in range(count):
                            after = before + sign * (values[row, f] - values[other, f]) ** 2
                            farthest[f] = after if after > farthest[f] else farthest[f]
                for f in range(count):
                    winners[place, f] = leader if farthest[f] + margin < nearest_rival[f] else OPEN
    return winners


@compiled(inline="always")
def _least(a: Any, b: Any) -> Any:
    return a if a < b else b  # `min` would check for NaN


@compiled(inline="always")
def _insert(nearest: Floats, value: Any) -> None:
    new = np.float64(value)
    for place in range(len(nearest)):
        old = nearest[place]
        nearest[place], new = _least(old, new), old if old > new else new


@compiled(inline="always")
def _winner(sure: Ints, contested: Ints, k: int) -> int:
    """The class that wins whichever of the contested rows take the places that the sure ones leave."""
    places, rivals = k - sure.sum(), contested.sum()
    winner, fewest = OPEN, -1
    for label in range(len(sure)):
        votes = sure[label] + max(0, places - (rivals - contested[label]))
        if votes > fewest:
            winner, fewest = label, votes
    for label in range(len(sure)):
        if label != winner and sure[label] + min(places, contested[label]) + (label < winner) > fewest:
            return OPEN
    return winner
