"""Every selector at its defaults, on inputs of six shapes."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from fsrepro.workbench.catalogue import entries
from fsrepro.workbench.growth import timing_input
from fsrepro.workbench.protocols.selection import configured
from scipy import sparse

from .capped import Outcome, run_capped
from .harness import Row

ORDINARY = {"small": (200, 50), "tall": (2_000, 50), "wide": (200, 2_000)}
LARGE = {"10x tall": (20_000, 50), "10x wide": (200, 20_000), "sparse": (2_000, 2_000)}
MOST_SECONDS, QUICK_SECONDS, LARGE_SECONDS = 30, 3, 10
TOP_PERCENT = 2.33  # a sparse input keeps the Gaussian values above this


def rows() -> Iterator[Row]:
    """A row fails if an ordinary input takes more than 30 s, or any input ends in an error that is no refusal."""
    slowest = []
    for cls in sorted((cls for entry in entries() for cls in entry.estimators), key=lambda cls: cls.__name__.lower()):
        outcomes = measure(configured(cls(), seed=0))
        slowest.append(max(outcomes[shape].seconds for shape in ORDINARY))
        cells = {shape: str(outcomes.get(shape, "")) for shape in ORDINARY | LARGE}
        yield Row(
            {"selector": cls.__name__} | cells, slowest[-1] >= MOST_SECONDS or any(o.failed for o in outcomes.values())
        )
    quick = sum(seconds < QUICK_SECONDS for seconds in slowest)
    print(f"\n{quick} of {len(slowest)} take under {QUICK_SECONDS} s on each of the first three, or refuse them.")


def measure(selector: Any) -> dict[str, Outcome]:
    _compile(selector)
    outcomes = {}
    for shape, size in (ORDINARY | LARGE).items():
        X, y = timing_input(selector, *size)
        if shape != "sparse" or getattr(selector, "takes_sparse", False):
            X = sparse.csr_array(X * (X > TOP_PERCENT)) if shape == "sparse" else X
            outcomes[shape] = run_capped(
                partial(selector.fit, X, y), MOST_SECONDS if shape in ORDINARY else LARGE_SECONDS
            )
    return outcomes


def _compile(selector: Any) -> None:
    """The second input is large enough for the k-NN screens."""
    for size in ((60, 12), (400, 70)):
        X, y = timing_input(selector, *size)
        with warnings.catch_warnings(action="ignore"), suppress(ValueError):
            for form in [X, sparse.csr_array(X * (X > 0))][: 1 + getattr(selector, "takes_sparse", False)]:
                selector.fit(form, y)
