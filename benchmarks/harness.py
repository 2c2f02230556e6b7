"""Times two sides in turn, so that both meet the same load on the machine."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from fsrepro.workbench import load_dataset
from sklearn.preprocessing import KBinsDiscretizer

Side = Callable[[], tuple[float, Any]]  # returns its seconds, and the features that it chose
ROUNDS, CALLS, PATIENCE = 3, 7, 2.0


class Row(NamedTuple):
    cells: dict[str, str]
    failed: bool = False


@dataclass(frozen=True)
class Case:
    """`target` is the speed-up that we aim for. With `oracle`, both sides must choose the same features."""

    work: str
    peer: str
    ours: Side
    theirs: Side
    target: float
    oracle: bool = True


def timed(call: Callable[[], Any]) -> Side:
    """The fastest of several calls, so a warm one. Calls that take seconds are repeated less."""

    def side() -> tuple[float, Any]:
        seconds, chosen = [], None
        while len(seconds) < CALLS and sum(seconds) < PATIENCE:
            start = time.perf_counter()
            chosen = call()
            seconds.append(time.perf_counter() - start)
        return min(seconds), chosen

    return side


def praznik(function: str, X: Any, y: Any, size: int) -> Side:
    """One of praznik's filters, timed inside R on a data frame of factors that is built outside the timer."""
    script = f"""
        table <- as.data.frame(lapply(read.csv("table.csv", header=FALSE), factor))
        y <- table[[1]]; X <- table[-1]
        run <- function() praznik::{function}(X, y, {size}, threads=1)$selection
        seconds <- replicate({CALLS}, {{ start <- Sys.time(); run(); as.numeric(Sys.time() - start, units="secs") }})
        cat(min(seconds), run() - 1)
    """

    def side() -> tuple[float, Any]:
        if not shutil.which("Rscript"):
            raise ImportError("Rscript is not on the PATH")
        with TemporaryDirectory() as folder:
            np.savetxt(Path(folder, "table.csv"), np.column_stack([y, X]), "%d", ",")
            done = subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise ImportError(" ".join(done.stderr.split())[:100])
        seconds, *chosen = done.stdout.split()
        return float(seconds), list(map(int, chosen))

    return side


def chappers_graph(X: Any) -> Any:
    construct = import_module("skfeature.utility.construct_W").construct_W
    return construct(X.copy(), metric="euclidean", neighbor_mode="knn", weight_mode="binary", k=5)


def discrete_sets() -> dict[str, tuple[Any, Any]]:
    """A wide and a tall input for the information methods, as the states 0, 1, ..."""
    colon, madelon = load_dataset("colon_discrete"), load_dataset("madelon")
    binned = KBinsDiscretizer(5, encode="ordinal", strategy="uniform").fit_transform(madelon.X)
    return {
        "colon 62 x 2000": ((colon.X / 2 + 1).astype(int), (colon.y > 0).astype(int)),
        "madelon 2600 x 500": (binned.astype(int), (madelon.y > 0).astype(int)),
    }


def compared(case: Case) -> Row:
    """The row fails if a peer that is an oracle chose other features."""
    cells = {"work": case.work, "peer": case.peer}
    names = "peer (ms)", "ours (ms)", "ratio", "target", "same features"
    try:
        rounds = [(case.theirs(), case.ours()) for _ in range(ROUNDS)]
    except ImportError as error:
        return Row(cells | dict.fromkeys(names, "") | {"peer (ms)": f"not installed: {error}"})
    theirs, ours = (min(seconds for seconds, _ in side) for side in zip(*rounds, strict=True))
    same = np.array_equal(rounds[0][0][1], rounds[0][1][1])
    values = [f"{theirs * 1e3:,.1f}", f"{ours * 1e3:,.1f}", f"{theirs / ours:,.1f}x"]
    values += [f"{case.target:g}x" + " (missed)" * (theirs / ours < case.target), "yes" if same else "no"]
    return Row(cells | dict(zip(names, values, strict=True)), case.oracle and not same)


def print_table(rows: Iterable[Row]) -> int:
    """Print Markdown, each row as it comes. Returns how many rows failed."""
    failures = 0
    for number, row in enumerate(rows):
        if not number:
            print(f"\n| {' | '.join(row.cells)} |\n" + "| --- " * len(row.cells) + "|")
        print(f"| {' | '.join(row.cells.values())} |" + " FAILED" * row.failed, flush=True)
        failures += row.failed
    return failures
