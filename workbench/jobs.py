"""Runs a grid of pure jobs in parallel. Each result is cached as it arrives, so an interrupted run resumes."""

import os
import pickle
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from .data.dataset import Dataset
from .files import is_cached, job_cache, write_atomically
from .fingerprint import job_key

Row = dict[str, Any]
Job = Callable[..., Row | list[Row]]
Grid = Mapping[str, Mapping[Any, Any] | Iterable[Any]]


def run_grid(job: Job, grid: Grid, /, **fixed: Any) -> pd.DataFrame:
    """Call `job` at every point of `grid`, with the `fixed` arguments too.

    An axis of the grid is a list of values, or a mapping from labels to values. The result has a column of labels for
    each axis, the columns that the job returns, and the `checksum` of the job's data file.
    """
    axes = [axis.items() if isinstance(axis, Mapping) else [(value, value) for value in axis] for axis in grid.values()]
    points = [dict(zip(grid, point, strict=True)) for point in product(*axes)]
    calls = [{name: value for name, (_, value) in point.items()} | fixed for point in points]
    rows = []
    for point, call, result in zip(points, calls, run_cached(job, calls), strict=True):
        labels = {name: label for name, (label, _) in point.items()}
        checksum = " ".join(value.checksum for value in call.values() if isinstance(value, Dataset))
        rows += [labels | row | {"checksum": checksum} for row in (result if isinstance(result, list) else [result])]
    return pd.DataFrame(rows)


def run_cached(job: Job, calls: list[Row]) -> list[Any]:
    """`job(**call)` for every call. The cache is on this machine, wherever the jobs run."""
    folder = job_cache()
    keys = [job_key(job, call) for call in calls]
    paths = [folder / key[:2] / f"{key}.pickle" for key in keys]
    missing = {
        path: partial(_pickled, job, call) for path, call in zip(paths, calls, strict=True) if not is_cached(path)
    }
    if missing:
        address, total = os.environ.get("FSREPRO_SCHEDULER"), len(set(paths))
        finished = _cluster(address).finished(missing) if address else _finished_here(missing)
        with closing(finished):
            for path, result in tqdm(finished, job.__name__, total, initial=total - len(missing), unit="job"):
                if isinstance(result, BaseException):
                    raise result
                write_atomically(path, result)
    return [pickle.loads(path.read_bytes()) for path in paths]


def _finished_here(calls: Mapping[Path, Callable[[], bytes]]) -> Generator[tuple[Path, bytes], None, None]:
    """On `FSREPRO_JOBS` workers (all cores by default) of one thread each."""
    with parallel_config("loky", inner_max_num_threads=1), threadpool_limits(1):
        workers = Parallel(int(os.environ.get("FSREPRO_JOBS") or -1), return_as="generator_unordered")
        yield from workers(delayed(_named)(path, call) for path, call in calls.items())


@cache
def _cluster(address: str) -> Any:
    from .cluster import Cluster

    return Cluster(address, os.environ.get("FSREPRO_RUN"))


def _pickled(job: Job, call: Row) -> bytes:
    return pickle.dumps(job(**call))


def _named(path: Path, call: Callable[[], bytes]) -> tuple[Path, bytes]:
    return path, call()
