"""Cache keys. A job's holds its arguments, its data, the libraries' versions and the source that it can reach."""

import ast
import hashlib
import json
import os
import pickle
import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import distributions, version
from importlib.util import find_spec, resolve_name
from io import BytesIO
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from .data.dataset import Dataset
from .files import ROOT

LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "numba", "cvxpy", "imbalanced-learn")


@cache
def versions() -> str:
    return "; ".join(f"{name} {version(name)}" for name in LIBRARIES)


@cache
def installation() -> str:
    """What two machines must share for a job to give one result on both."""
    files = sorted(path for folder in ("common", "papers", "workbench") for path in ROOT.glob(f"{folder}/**/*.py"))
    source = hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in files).encode()).hexdigest()
    return "Python {}.{}; fsrepro source {}; {}".format(*sys.version_info[:2], source[:12], versions())


def notebook_key(notebook: Path, *settings: Any) -> str:
    """Changes with a notebook's cells, any source or table of the project, any library, or the user's data folder."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook.read_bytes())["cells"]]
    folder = os.environ.get("FSREPRO_DATA")
    files = sorted(Path(folder).expanduser().glob("*")) if folder else []
    data = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.exists()]
    return hashlib.sha256(repr((cells, settings, data, installation(), _other_inputs())).encode()).hexdigest()


@cache
def _other_inputs() -> str:
    patterns = "reproductions/published/*", "reproductions/times/*", "workbench/**/*.csv", "workbench/*.mplstyle"
    files = sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
    libraries = sorted(f"{library.name} {library.version}" for library in distributions() if library.name != "fsrepro")
    return hashlib.sha256(repr((libraries, [(path.name, path.read_bytes()) for path in files])).encode()).hexdigest()


def job_key(job: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    stream = BytesIO()
    pickler = _Recorder(stream)
    pickler.dump((job, sorted(arguments.items())))
    sources = sorted({source_digest(module) for module in pickler.modules})
    return hashlib.sha256(stream.getvalue() + repr((sources, versions(), sys.version_info[:2])).encode()).hexdigest()


class _Recorder(pickle.Pickler):
    """Pickles by value alone, and notes the module of every class and function that it meets."""

    def __init__(self, stream: BytesIO) -> None:
        super().__init__(stream, protocol=4)
        self.fast = True  # no memo: whether two equal objects are one object must not matter
        self.modules: set[str] = set()

    def persistent_id(self, obj: Any) -> Any:
        if isinstance(obj, Dataset):
            self.modules.add(Dataset.__module__)
            return obj.digest
        if isinstance(obj, set | frozenset):
            return sorted(map(repr, obj))
        if isinstance(obj, np.ndarray) and obj.dtype != object:
            return (obj.dtype.str, obj.shape, obj.tobytes())
        if isinstance(obj, type | FunctionType):
            if obj.__module__ == "__main__" or "<" in obj.__qualname__:
                raise ValueError(f"Define {obj.__qualname__} in a module: the cache cannot see changes to it here.")
            self.modules.add(obj.__module__)
        return None


@cache
def source_digest(module: str) -> str:
    """A hash of a module's source and, for one of ours, of all our modules that it imports, directly or not."""
    if module.startswith("fsrepro."):
        reached, waiting = set(), {module}
        while waiting:
            reached.add(name := waiting.pop())
            waiting |= _imports(name) - reached
    else:
        reached = {module}
    return hashlib.sha256(b"".join(_source(name) for name in sorted(reached))).hexdigest()


@cache
def _source(module: str) -> bytes:
    spec = find_spec(module)
    return Path(spec.origin).read_bytes() if spec and spec.origin and spec.origin.endswith(".py") else b""


@cache
def _imports(module: str) -> frozenset[str]:
    """The project's modules import each other by relative imports only."""
    spec = find_spec(module)
    found = set()
    for node in ast.walk(ast.parse(_source(module))):
        if spec and isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), spec.parent)
            found |= {_home(base, alias.name) for alias in node.names}
    return frozenset(found)


def _home(base: str, name: str) -> str:
    """The module that `from base import name` reads."""
    spec = find_spec(base)
    if spec and spec.submodule_search_locations is None:
        return base
    return f"{base}.{name}" if find_spec(f"{base}.{name}") else getattr(import_module(base), name).__module__
