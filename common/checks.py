"""Checks of parameters and limits, so that every selector words them alike."""

import warnings
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from .arrays import Ints

MAX_SQUARE = 20_000  # a dense square matrix of this side takes 3.2 GB


def check_count(name: str, value: Any, minimum: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def check_number(name: str, value: Any, low: float = 0, high: float = np.inf, *, above: bool = False) -> float:
    """A finite number from `low` to `high`; with `above`, `low` itself is excluded."""
    number = float(value) if isinstance(value, Real) else np.nan
    if not (np.isfinite(number) and low <= number <= high) or (above and number == low):
        upper = f" and at most {high:g}" if high < np.inf else ""
        raise ValueError(
            f"{name} must be a number {'above' if above else 'of at least'} {low:g}{upper}, not {value!r}."
        )
    return number


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_n_features(n_features_to_select: Any, n_features: int) -> int:
    """The size of a ranker's or a greedy method's selection: min(10, d) unless it is given."""
    if n_features_to_select is None:
        return min(10, n_features)
    size = check_count("n_features_to_select", n_features_to_select)
    if size > n_features:
        raise ValueError(f"n_features_to_select={size}, but X has only {n_features} feature(s).")
    return size


def check_columns(name: str, columns: Any, n_features: int, names: Iterable[str]) -> Ints:
    """The sorted indices of columns that are given by index or by name. None means none."""
    indices: dict[Any, Any] = {column: j for j, column in enumerate(names)}
    found = set()
    for column in () if columns is None else [columns] if np.isscalar(columns) else columns:
        j = indices.get(column, column)
        if not isinstance(j, Integral) or isinstance(j, bool) or not 0 <= int(j) < n_features:
            raise ValueError(f"{name} holds {column!r}, which is not one of the {n_features} columns of X.")
        found.add(int(j))
    return np.array(sorted(found), dtype=np.intp)


def check_n_neighbors(n_neighbors: Any, paper_value: int, n_rows: int) -> int:
    """None means the paper's value, capped by the data. Only an explicit excess is an error."""
    if n_neighbors is None:
        return min(paper_value, n_rows - 1)
    count = check_count("n_neighbors", n_neighbors)
    if count >= n_rows:
        raise ValueError(f"n_neighbors={count}, but each of the {n_rows} rows has only {n_rows - 1} others.")
    return count


def check_n_clusters(n_clusters: Any, n_rows: int, minimum: int = 1) -> int:
    if (count := check_count("n_clusters", n_clusters, minimum)) > n_rows:
        raise ValueError(f"n_clusters={count}, but X has only {n_rows} rows.")
    return count


def check_square(side: int, of: str, instead: str) -> None:
    """Refuse a dense `side` x `side` matrix past the limit, before any work is done."""
    if side > MAX_SQUARE:
        raise ValueError(
            f"{side:,} {of} need a dense {side:,} x {side:,} matrix; the limit is {MAX_SQUARE:,}. {instead}"
        )


def warn_unconverged(method: str, max_iter: int, tol: float | None) -> None:
    """For a loop that used all its rounds. A method with `tol=None` runs a fixed number, and stays silent."""
    if tol is not None:
        message = f"{method} did not reach tol={tol:g} in max_iter={max_iter} rounds. Raise either."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)


def generator(random_state: Any) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
