"""Runs calls in processes of their own, so that one that hangs or crashes costs only its own result."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from importlib import import_module
from math import inf
from multiprocessing import current_process
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from ..threads import ONE_THREAD


def run_limited(
    calls: Mapping[str, Callable[[], Any]], seconds: float, n_workers: int, preload: str
) -> Iterator[tuple[str, Any]]:
    """Each call's name with its result or its exception, as they end. A call past `seconds` is killed.

    A new worker imports the module `preload` first, outside any call's time.
    """
    waiting = list(calls)
    running: dict[Future[Any], tuple[str | None, Any, float]] = {}
    try:
        while waiting or any(name is not None for name, _, _ in running.values()):
            starting = sum(name is None for name, _, _ in running.values())
            for _ in range(min(n_workers - len(running), len(waiting) - starting)):
                worker = ProcessPoolExecutor(1, env=ONE_THREAD)
                running[worker.submit(_load, preload)] = None, worker, inf
            first_deadline = min(deadline for _, _, deadline in running.values())
            wait(running, None if first_deadline == inf else first_deadline - time.monotonic(), FIRST_COMPLETED)
            for future, (name, worker, deadline) in list(running.items()):
                if not future.done() and time.monotonic() < deadline:
                    continue
                del running[future]
                error = future.exception() if future.done() else TimeoutError(f"stopped after {seconds:g} s")
                if waiting and not error:
                    following = waiting.pop(0)
                    running[worker.submit(calls[following])] = following, worker, time.monotonic() + seconds
                else:
                    worker.shutdown(kill_workers=not future.done())
                if name is not None:
                    yield name, error or future.result()
                elif error:
                    raise error
    finally:
        for _, worker, _ in running.values():
            worker.shutdown(kill_workers=True)


def run_limited_on(
    scheduler: str, calls: Mapping[str, Callable[[], Any]], seconds: float, preload: str
) -> Iterator[tuple[str, Any]]:
    """The same on a Dask cluster. Dask cannot stop a call, so its worker starts a process for each."""
    from ..cluster import Cluster

    with Cluster(scheduler) as cluster:
        yield from cluster.finished({name: partial(_alone, call, seconds, preload) for name, call in calls.items()})


def _alone(call: Callable[[], Any], seconds: float, preload: str) -> Any:
    current_process().daemon = False  # a Dask worker is one by default, and may then start no process
    return dict(run_limited({"call": call}, seconds, 1, preload))["call"]


def _load(module: str) -> None:
    import_module(module)
