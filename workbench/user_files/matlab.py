"""MAT files: one matrix of features, and the target as a vector or as one of the matrix's columns."""

import zlib
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatReadError

from ...common.arrays import dense
from .grid import grid_of, table_of
from .messages import check_cells, listed, note
from .options import FileOptions
from .table import Table, matches


def read(path: Path, options: FileOptions) -> Table:
    variables = _variables(path)
    name = _matrix_name(variables, options)
    X = variables.pop(name)
    X = X.T if options.features_in_rows else X
    X = sparse.csc_array(X, dtype=float) if sparse.issparse(X) else X.astype(float)
    table = Table([""] * X.shape[1], X)
    target = _named(str(options.target), variables)
    labels = variables.pop(target) if target else None
    texts = [key for key, value in variables.items() if _is_text(value) and value.size == X.shape[1] != X.shape[0]]
    if len(texts) == 1:
        note(f"Took the features' names from {texts[0]!r}.")
        table.names = _texts(variables.pop(texts[0]))
    if variables:
        note(f"Read the matrix {name!r}, and left out {listed(variables)}. --target can name a vector.")
    return _with_target(table, target, labels, options) if target else table


def _variables(path: Path) -> dict[str, Any]:
    try:
        sizes = [prod(shape) for _, shape, kind in whosmat(path) if kind != "sparse"]
    except (NotImplementedError, MatReadError, ValueError, TypeError, IndexError, OSError, zlib.error) as error:
        raise _unreadable(path, error) from None
    check_cells(sum(sizes))
    try:
        return {name: value for name, value in loadmat(path).items() if not name.startswith("__")}
    except (MatReadError, ValueError, TypeError, OSError, zlib.error) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> ValueError:
    cause = "it has version 7.3" if isinstance(error, NotImplementedError) else error
    return ValueError(
        f"{path.name} cannot be read as a MAT file ({cause}). In MATLAB, save plain matrices with "
        "save(file, 'X', 'Y', '-v7'), or a table with writetable."
    )


def _named(wanted: str, variables: dict[str, Any]) -> str | None:
    names = list(variables)
    return next((names[j] for j in matches(wanted, names)), None)


def _matrix_name(variables: dict[str, Any], options: FileOptions) -> str:
    matrices = {
        name: value
        for name, value in variables.items()
        if value.dtype.kind in "biuf" and value.ndim == 2 and min(value.shape) > 1
    }
    if not matrices:
        raise ValueError(
            f"The file holds no matrix of real numbers, only {listed(variables) or 'its header'}. "
            "Save the fields of a struct with save(file, '-struct', 's'), or a table with writetable."
        )
    if options.variable is None and len(matrices) == 1:
        return next(iter(matrices))
    if name := _named(options.variable or "X", matrices):
        return name
    raise ValueError(f"Name the matrix of features with --variable: one of {listed(matrices, 20)}.")


def _is_text(value: Any) -> bool:
    return value.dtype.kind == "U" or (value.dtype == object and all(np.size(cell) <= 1 for cell in value.flat))


def _texts(value: Any) -> list[str]:
    """Of a character matrix or a cell array."""
    return ["".join(map(str, np.ravel(cell))).strip() for cell in value.flat]


def _with_target(table: Table, name: str, labels: Any, options: FileOptions) -> Table:
    n_rows, n_columns = table.values.shape
    size = prod(labels.shape)
    if size != max(labels.shape) or not (labels.dtype.kind in "biuf" or _is_text(labels)):
        raise ValueError(f"The target {name!r} must be one vector of numbers or texts. Its shape is {labels.shape}.")
    if size != n_rows:
        advice = f" {'Leave out' if options.features_in_rows else 'Give'} --features-in-rows." * (size == n_columns)
        raise ValueError(f"The target {name!r} has {size:,} values, but there are {n_rows:,} samples.{advice}")
    if _is_text(labels):
        target = table_of(grid_of([_texts(labels)], options).turn(), [name])
    else:
        target = Table([name], (dense(labels)).reshape(-1, 1))
    parts = [table.values, target.values]
    values = sparse.hstack(parts, format="csc") if sparse.issparse(table.values) else np.hstack(parts)
    levels = {n_columns: target.levels[0]} if target.levels else {}
    return Table([*table.names, name], values, levels, set(levels))
