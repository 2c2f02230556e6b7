"""How a selector's time grows with the rows and with the features."""

import time
import warnings
from typing import Any

import numpy as np

from ..common.arrays import Floats
from .jobs import Row
from .protocols.selection import configured

START = {"n": 100, "d": 8}  # the side that grows starts here
FIXED = {"n": 100, "d": 16}
LARGEST = 70_000
ENOUGH_SECONDS = (0.1, 1.0)
SIZE = 4


def growth(method: Any) -> Row:
    """The powers of n and of d, each with the size at which it was measured.

    One side doubles until a fit is slow enough to time and its fixed costs fade, or it is refused. The power is the
    slope over the last three sizes.
    """
    _seconds(method, **START)  # compiles
    row = {}
    for side, start in START.items():
        sizes, seconds = [], []
        while len(sizes) < 3 or (seconds[-1] < np.clip(5 * seconds[0], *ENOUGH_SECONDS) and 2 * sizes[-1] <= LARGEST):
            size = start * 2 ** len(sizes)
            try:
                seconds.append(_seconds(method, **FIXED | {side: size}))
            except ValueError:
                break
            sizes.append(size)
        again = [_seconds(method, **FIXED | {side: size}) for size in sizes[-3:]]  # the first touch of memory is slow
        slope = np.polyfit(np.log(sizes[-3:]), np.log(np.minimum(seconds[-3:], again)), 1)[0]
        row |= {f"power_{side}": round(slope, 1) + 0.0, f"up_to_{side}": sizes[-1]}
    return row


def timing_input(method: Any, n: int, d: int) -> tuple[Floats, Floats]:
    """Two classes that differ in four Gaussian features. For a semi-supervised method, a fifth have labels."""
    X, y = np.random.default_rng(0).normal(size=(n, d)), np.arange(n) % 2.0
    X[:, :SIZE] += y[:, None]
    if getattr(method, "_target", "").startswith("some"):
        y[n // 5 :] = np.nan
    return X, y


def _seconds(method: Any, n: int, d: int) -> float:
    X, y = timing_input(method, n, d)
    selector = configured(method, 0, SIZE)
    with warnings.catch_warnings(action="ignore"):
        started = time.process_time()
        selector.fit(X, y)
        return time.process_time() - started
