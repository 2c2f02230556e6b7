"""Each size limit, tried at the limit and just past it, under a cap of 20 seconds and 16 GB."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from fsrepro import papers
from fsrepro.workbench import read_data
from fsrepro.workbench.growth import timing_input

from .capped import Outcome, run_capped
from .harness import Row

SECONDS = 20
Shape = tuple[int, int]


def shapes() -> Iterator[tuple[Any, Shape, Shape]]:
    """A selector, the largest input of some kind that it takes, and the next larger one."""
    for name in ("SVMRFE", "SPEC", "JGUFS", "AHUFS", "JHLSR", "RSES"):
        yield getattr(papers, name)(), (20_000, 20), (20_001, 20)
    for name in ("KollerSahami", "RNE", "FSFS", "GMDHSSFS"):
        yield getattr(papers, name)(), (100, 20_000), (100, 20_001)
    for name in ("RLSR", "RSR", "UDFS", "AHLFS", "SemiIRelief"):
        yield getattr(papers, name)(), (20_000, 20_000), (20_001, 20_001)
    yield papers.S3VMFS(), (25_000, 20), (25_001, 20)  # four fifths are unlabelled
    yield papers.FSManifold(), (100_000, 20), (100_005, 20)
    yield papers.LaplacianScore(), (1_000_000, 20), (1_000_001, 20)
    yield papers.BAHSIC(), (10_000, 20), (10_001, 20)
    yield papers.MRMR(discretizer="parzen"), (10_000, 20), (10_001, 20)
    yield papers.BranchAndBound(n_features_to_select=4), (200, 64), (200, 65)
    yield papers.BFF(n_features_to_select=15), (200, 30), (200, 31)
    yield papers.SBS(), (100, 7_745), (100, 7_746)
    yield papers.MDLM(), (200, 24), (200, 25)
    yield papers.S2FS2R(solver="cvxpy"), (200, 100), (200, 101)
    yield papers.SRFS(alpha=0), (100, 20_000), (100, 20_001)
    yield papers.HypergraphEmbedding(), (20_000, 4_000), (20_001, 4_001)  # five hyperedges a column


def rows() -> Iterator[Row]:
    """A row fails unless the input at the limit is taken, and the one past it is refused."""
    for selector, *sizes in shapes():
        with suppress(ValueError):
            selector.fit(*timing_input(selector, 60, 20))  # compiles
        outcomes = [run_capped(partial(selector.fit, *timing_input(selector, *size)), SECONDS) for size in sizes]
        yield _row(repr(selector), "{:,} x {:,}".format(*sizes[0]), *outcomes)
    X = np.random.default_rng(0).normal(size=(1_000, 20))
    outcomes = [run_capped(partial(papers.SVMRFE().fit, X, np.arange(len(X)) % c), SECONDS) for c in (200, 201)]
    yield _row("SVMRFE()", "200 classes", *outcomes)
    X = np.random.default_rng(0).normal(size=(100, 20_001))
    outcomes = [run_capped(partial(papers.MCFS(size).fit, X), SECONDS) for size in (20_000, 20_001)]
    yield _row("MCFS(20_000)", "100 x 20,001", *outcomes)
    yield spread()
    yield _row("read_data", "CSV of 20,000 x 10,000", *(_read_digits(count, 10_000) for count in (19_999, 20_001)))


def spread() -> Row:
    """Each column has 1,000 states, one of them missing."""
    X, selector = np.random.default_rng(0).normal(size=(1_000, 51)), papers.CFS(missing="spread", discretizer=None)
    X[0] = np.nan
    outcomes = [run_capped(partial(selector.fit, X[:, :d], np.arange(len(X)) % 2), SECONDS) for d in (50, 51)]
    return _row(repr(selector), "50 million pairs of states", *outcomes)


def _read_digits(n_rows: int, n_columns: int) -> Outcome:
    lines = [",".join(str((i + j) % 10) for j in range(n_columns)) + "\n" for i in range(10)]
    with TemporaryDirectory() as folder:
        path = Path(folder, "digits.csv")
        header = ",".join(f"c{j}" for j in range(n_columns)) + "\n"
        path.write_text(header + "".join(lines[i % 10] for i in range(n_rows)))
        return run_capped(partial(read_data, path, target="c0"), 6 * SECONDS)


def _row(work: str, size: str, at: Outcome, past: Outcome) -> Row:
    cells = {"work": f"`{work}`", "input": size, "at the limit": str(at), "just past it": str(past)}
    return Row(cells, at.status not in ("done", "stopped", "MemoryError") or past.status != "refused")
