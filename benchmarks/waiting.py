"""What a user waits for beside the fit: imports, compilation, the command line's start and a notebook's kernel."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from fsrepro.workbench import load_dataset
from fsrepro.workbench.files import ROOT
from fsrepro.workbench.notebooks import execute

from .harness import Row

FIT = "from sklearn.datasets import load_wine; from fsrepro.papers import {0}; {0}().fit(*load_wine(return_X_y=True))"
COMMAND = str(Path(sys.executable).with_name("fsrepro"))


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for work, seconds in _measured(folder):
            yield Row({"a new process that runs": work, "seconds": f"{seconds:.1f}"})


def _measured(folder: Path) -> Iterator[tuple[str, float]]:
    def run(*command: str, **environment: str) -> Callable[[], object]:
        return partial(
            subprocess.run, command, cwd=folder, env=os.environ | environment, check=True, capture_output=True
        )

    python = partial(run, sys.executable, "-c")
    yield "`import sklearn.feature_selection`, for comparison", _best(python("import sklearn.feature_selection"))
    yield "`from fsrepro.papers import MRMR`", _best(python("from fsrepro.papers import MRMR"))
    yield "`fsrepro --help`", _best(run(COMMAND, "--help"))
    colon = load_dataset("colon")
    header = ",".join([*(f"gene{j}" for j in range(colon.X.shape[1])), "class"])
    table = np.column_stack([colon.X, colon.y == colon.y[0]])
    np.savetxt(folder / "colon.csv", table, "%g", ",", header=header, comments="")
    select = run(COMMAND, "select", "colon.csv", "--target", "class", "--method", "MRMR")
    yield "`fsrepro select colon.csv --method MRMR`", _best(select)
    for name in ("MRMR", "ReliefF", "SFS", "MCFS"):
        fit = python(FIT.format(name), NUMBA_CACHE_DIR=str(folder / name))
        yield f"`{name}` on wine, the first time", _best(fit, 1)
        yield f"`{name}` on wine, later", _best(fit)
    site = str(_read_only_copy(folder / "site"))
    for home, note in ((folder, "a home folder"), (folder / "colon.csv", "no home folder either")):
        fit = python(FIT.format("MRMR"), PYTHONPATH=site, HOME=str(home), XDG_CACHE_HOME=str(home))
        yield f"`MRMR` on wine, later, from a read-only installation with {note}", _best(fit, 2)
    cell = nbformat.v4.new_code_cell("from fsrepro.workbench import Study\nStudy('peng2005_mrmr')")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / "empty.ipynb")
    yield "a notebook that only makes a `Study`", _best(partial(execute, folder / "empty.ipynb", folder, os.environ))


def _read_only_copy(site: Path) -> Path:
    """A file named `__pycache__` stops root too, whom permissions do not."""
    for name in ("common", "papers"):
        shutil.copytree(ROOT / name, site / "fsrepro" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(site.glob("**/__init__.py")):
        package.with_name("__pycache__").touch()
    return site


def _best(call: Callable[[], object], repeats: int = 3) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
