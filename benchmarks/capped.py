"""Runs one piece of work in a process of its own, under a cap on its time and its memory. Linux only."""

import os
import re
import resource
import signal
import time
import warnings
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

MEMORY_CAP = 16 * 10**9


class Outcome(NamedTuple):
    """`status` is "done", "refused" (by a `ValueError`), "stopped" (at the time cap) or the name of another error.

    `megabytes` is the peak beyond what the process held before the work.
    """

    status: str
    seconds: float
    megabytes: float

    @property
    def failed(self) -> bool:
        return self.status not in ("done", "refused", "stopped")

    def __str__(self) -> str:
        if self.status == "refused" or self.failed:
            return f"{self.status} ({self.seconds:.1f} s)"
        seconds = f"> {self.seconds:g}" if self.status == "stopped" else f"{self.seconds:.2f}"
        return f"{seconds} s, {self.megabytes:,.0f} MB"


def run_capped(work: Callable[[], Any], seconds: float) -> Outcome:
    """The process is a fork, so it starts with this one's imports, compiled code and inputs."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(work, sender))
    process.start()
    sender.close()
    try:
        held = receiver.recv()
        status, spent = receiver.recv() if receiver.poll(seconds) else ("stopped", seconds)
        return Outcome(status, spent, peak_megabytes(process.pid) - held)
    except EOFError:
        return Outcome("crash", 0, 0)
    finally:
        process.kill()
        process.join()


def peak_megabytes(process: Any = "self") -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def _serve(work: Callable[[], Any], sender: Any) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # progress bars
    sender.send(peak_megabytes())
    status, start = "done", time.perf_counter()
    try:
        work()
    except Exception as error:
        status = "refused" if type(error) is ValueError else type(error).__name__
    sender.send((status, time.perf_counter() - start))
    signal.pause()  # until the peak has been read
