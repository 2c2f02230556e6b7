"""The one comparer: a printed value against ours, by one two-sided rule."""

from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from scipy import stats

VERDICTS = ("matched", "differs", "inconclusive", "not run")
FLAGS = {
    "leaky": "the paper selects, tunes or oversamples on the rows that it scores",
    "calibrated": "a setting that the paper omits was chosen after seeing its numbers",
    "data differs": "our copy's shape or identity is not the printed one",
    "reduced": "fewer repeats or grid points than the paper's",
    "re-run": "the number is from other authors' later run of the method",
    "uninformative": "a random subset of the same size would have matched too",
}
MIN_RUNS = 10
SECOND_LOOK = "doubled, as the verdict was open after"
RATE_MARGINS = {"%": 2.0, "percent": 2.0, "fraction": 0.02}
RELATIVE_MARGIN = 0.1
CONFIDENCE = 0.9
ROUND_OFF = 1e-9


def margin(printed: float, unit: str) -> float:
    """2 points in 100 for a rate, and 10% for anything else."""
    return RATE_MARGINS.get(unit, RELATIVE_MARGIN * abs(printed))


def judge_exact(printed: str, ours: Any) -> str:
    """A deterministic value matches if it is equal to the printed precision.

    A printed list is compared with a list in order, and with a set in any order. A set inside a list stands for tied
    places.
    """
    tokens = printed.split()
    for item in ours if isinstance(ours, list | tuple | np.ndarray) else [ours]:
        width = len(item) if isinstance(item, set | frozenset) else 1
        places, tokens = tokens[:width], tokens[width:]
        if len(places) < width or not _equal(places, item):
            return "differs"
    return "differs" if tokens else "matched"


def _equal(places: list[str], item: Any) -> bool:
    if isinstance(item, set | frozenset):
        return set(places) == set(map(str, item))
    if not isinstance(item, Real):
        return places[0] == str(item)
    last_digit = 10.0 ** int(Decimal(places[0]).as_tuple().exponent)
    return abs(float(item) - float(places[0])) <= last_digit * (0.5 + ROUND_OFF)


def runs_needed(paper_runs: int | None) -> int:
    return max(2, min(MIN_RUNS, paper_runs or MIN_RUNS))


def judge_random(printed: str, runs: Sequence[float], unit: str, paper_runs: int | None = None) -> tuple[str, str]:
    """The verdict on a value from random runs, and the reason for it."""
    if len(runs) < (needed := runs_needed(paper_runs)):
        return "inconclusive", f"{len(runs)} run(s), and a verdict needs {needed}"
    allowed, gap = margin(float(printed), unit), float(np.mean(runs)) - float(printed)
    half_width = stats.t.ppf((1 + CONFIDENCE) / 2, len(runs) - 1) * stats.sem(runs)
    reason = f"ours − printed = {gap:+.3g} ± {half_width:.2g} (90% interval); margin {allowed:.3g}"
    if max(abs(gap), half_width) <= allowed + ROUND_OFF:
        return "matched", reason
    return "differs" if abs(gap) - half_width > allowed + ROUND_OFF else "inconclusive", reason
