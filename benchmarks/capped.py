"""Runs one piece of work in a process of its own, under a cap on its time and its memory. Linux only."""

import os
import resource
import time
import warnings
from collections.abc import Callable
from multiprocessing import get_context
from typing import Any, NamedTuple

MEMORY_CAP_GB = 16


class Outcome(NamedTuple):
    """`status` is "done", "refused" (by a `ValueError`), "stopped" (at the time cap) or "failed".

    `megabytes` is the peak beyond what the process held before the work. `note` is the work's result, or its error.
    """

    status: str
    seconds: float
    megabytes: float = float("nan")
    note: str = ""


def run_capped(work: Callable[[], Any], seconds: float) -> Outcome:
    """The process is a fork, so it starts with this one's imports, compiled code and inputs."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(_measured(work)))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(seconds) else Outcome("stopped", seconds)
    except EOFError:
        return Outcome("failed", float("nan"), note="the process died")
    finally:
        process.kill()
        process.join()


def _measured(work: Callable[[], Any]) -> Outcome:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_GB * 10**9,) * 2)
    warnings.simplefilter("ignore")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # progress bars
    held, start = _peak_megabytes(), time.perf_counter()
    try:
        status, note = "done", work()
    except ValueError as error:
        status, note = "refused", str(error)
    except Exception as error:
        status, note = "failed", repr(error)
    return Outcome(status, time.perf_counter() - start, _peak_megabytes() - held, note if isinstance(note, str) else "")


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
