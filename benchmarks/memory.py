"""Peak memory of one piece of work, measured in a process of its own."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

from .capped import peak_megabytes
from .harness import Row


@dataclass(frozen=True)
class Footprint:
    """`function` stands at module level, builds its own input, does the work and returns a note for the table."""

    work: str
    function: Callable[[], str]
    limit_mb: float


def measured(footprint: Footprint) -> Row:
    """The figures include the input, and the peak Python and the libraries too. The row fails above the limit."""
    # A fork of this process would start with this process's peak.
    with ProcessPoolExecutor(1, get_context("forkserver")) as process:
        seconds, peak, note = process.submit(_measure, footprint.function).result()
    cells = {"work": footprint.work, "seconds": f"{seconds:,.1f}", "peak (MB)": f"{peak:,.0f}"}
    return Row(cells | {"limit (MB)": f"{footprint.limit_mb:,.0f}", "note": note}, peak > footprint.limit_mb)


def _measure(function: Callable[[], str]) -> tuple[float, float, str]:
    start = time.perf_counter()
    note = function()
    return time.perf_counter() - start, peak_megabytes(), note
