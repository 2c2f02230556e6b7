"""`compare`, and what it returns."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import is_classifier, is_regressor
from tqdm.auto import tqdm

from ...common.checks import check_count, check_n_features, check_number
from ...common.partly_labelled import takes_unlabelled_rows
from ..catalogue import find_selector
from ..files import write_atomically
from ..jobs import Row
from ..problem import Problem, Task, as_problem
from ..protocols.comparison import SCORES, compared, splits
from ..protocols.controls import RandomSubset
from ..protocols.selection import with_clusters
from ..spreadsheet import csv_text
from .limited import run_limited, run_limited_on
from .suitable import suitable_methods
from .summary import CONTROLS, EVERYTHING, RANDOM, selection_rates, summarise, told_apart

OUTPUTS = ("summary.csv", "report.html")
CURVE_POINTS = 6
Methods = Iterable[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class Comparison:
    """`runs` has a row for each method, fold and size. `failures` and `warnings` are messages, by method."""

    problem: Problem = field(repr=False)
    runs: pd.DataFrame = field(repr=False)
    failures: dict[str, str]
    warnings: dict[str, str]
    notes: list[str]

    @property
    def score(self) -> str:
        """The column by which the methods are ranked."""
        return SCORES[self.problem.task]

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self.runs, self.score, self.problem.dataset.X.shape[1])

    @cached_property
    def features(self) -> pd.DataFrame:
        return selection_rates(self.runs, self.problem.dataset.feature_names)

    @property
    def winner(self) -> str | None:
        """The best of the methods that beat random subsets, if any does."""
        return next(iter(self.summary.index[self.summary["beats_random"]]), None)

    @property
    def verdict(self) -> str:
        scores, winner = self.summary[self.score], self.winner
        others = [name for name in scores.index if name not in (winner, *CONTROLS)]
        if winner is None:
            finding = "No method was shown to beat random subsets of its size" if others else "Every method failed"
            return f"{finding}, so there is no winner."
        sentences = [f"{winner} scores best of the methods that beat random subsets."]
        apart = told_apart(self.runs, self.score, winner, others)
        if level := [name for name in others if name not in apart]:
            sentences.append(f"These data cannot tell it from {', '.join(level)}.")
        if EVERYTHING in scores.index and self.problem.task != "unlabelled":
            side = "better than" if scores[EVERYTHING] > scores[winner] else "worse than"
            differs = told_apart(self.runs, self.score, winner, [EVERYTHING])
            sentences.append(f"All features together score {side if differs else 'about as well as'} its selection.")
        return " ".join(sentences)

    def write(self, folder: str | Path) -> list[Path]:
        """Write `summary.csv` and `report.html`, and return their paths."""
        from .page import page  # it loads matplotlib

        table = self.summary.round(4).reindex([*self.summary.index, *self.failures]).rename_axis("method")
        table["problem"] = pd.Series(self.warnings | self.failures, dtype=object)
        paths = [Path(folder, name) for name in OUTPUTS]
        for path, text in zip(paths, (csv_text(table.reset_index()), page(self)), strict=True):
            write_atomically(path, text)
        return paths


def compare(X: Any, y: Any = None, *, task: Task | None = None, **options: Any) -> Comparison:
    """Compare feature selectors on `X` and `y`, by cross-validation with the selection inside the training folds.

    An unlabelled row has -1, None or NaN for a class, and NaN for a number. `task` is "classification",
    "regression" or "unlabelled", and by default follows from `y`. The options are:

    methods : names, scikit-learn selectors, or a mapping from labels to either. By default, those that suit the data.
    extra : more of them, which join the default ones.
    n_features : how many features a method keeps, unless it has a size of its own. By default 10, and at most half.
    n_clusters : for the unsupervised methods that are named or chosen by default, and need it.
    model : the classifier or regressor that scores a selection. By default k-NN, or ridge regression without labels.
    repeats : of the 5-fold cross-validation (2).
    time_limit : seconds for all folds of one method (120). Past it, the method is stopped and reported.
    n_jobs : worker processes (-1, every core).
    scheduler : the address of a Dask cluster to run on instead. It holds the data until the comparison ends.
    random_state : the first seed (0).
    verbose : whether to show progress.
    """
    return compare_on(as_problem(X, y, task), **options)


def compare_on(
    problem: Problem,
    *,
    methods: Methods | None = None,
    extra: Methods = (),
    n_features: int | None = None,
    n_clusters: int | None = None,
    model: Any = None,
    repeats: int = 2,
    time_limit: float = 120,
    n_jobs: int | None = -1,
    scheduler: str | None = None,
    random_state: int = 0,
    verbose: bool = True,
) -> Comparison:
    dataset = problem.dataset
    n, d = dataset.X.shape
    if d < 2:
        raise ValueError("A comparison needs at least two features.")
    size = min(10, d // 2) if n_features is None else check_n_features(check_count("n_features", n_features), d)
    first_seed = check_count("random_state", random_state, 0)
    seeds = range(first_seed, first_seed + check_count("repeats", repeats))
    check_number("time_limit", time_limit, above=True)
    if model is not None and not (is_classifier if problem.task == "classification" else is_regressor)(model):
        raise ValueError(f"The model {model!r} does not suit the task, which is {problem.task}.")
    n_folds = len(splits(dataset.y, n, problem.task, first_seed))
    named = _named(suitable_methods(problem) if methods is None else methods, {}, n_clusters)
    named = _named(extra, named, None)
    if not named:
        raise ValueError("There are no methods to compare.")
    notes = _notes(problem, named, n_folds, repeats, model)
    sizes = np.unique(np.geomspace(1, size, CURVE_POINTS).round()).astype(int).tolist()
    entrants = named | {RANDOM: RandomSubset(), EVERYTHING: None}
    calls = {name: partial(_run, problem, method, seeds, sizes, model) for name, method in entrants.items()}
    if scheduler:
        finished = run_limited_on(scheduler, calls, time_limit, preload=__name__)
    else:
        finished = run_limited(calls, time_limit, effective_n_jobs(n_jobs), preload=__name__)
    outcomes = dict(tqdm(finished, "Comparing", len(calls), unit="method", disable=None if verbose else True))
    failures = {name: _explained(outcomes[name]) for name in calls if isinstance(outcomes[name], BaseException)}
    if len(failures) == len(calls):
        raise ValueError(f"Nothing could be scored. With a random subset: {failures[RANDOM]}")
    done = {name: outcomes[name] for name in calls if name not in failures}
    runs = pd.DataFrame({"method": name} | row for name, (rows, _) in done.items() for row in rows)
    return Comparison(problem, runs, failures, {name: text for name, (_, text) in done.items() if text}, notes)


def _named(methods: Methods, known: dict[str, Any], n_clusters: int | None) -> dict[str, Any]:
    """`known`, and each of `methods` under a label of its own."""
    methods = [methods] if isinstance(methods, str) or hasattr(methods, "fit") else methods
    named = dict(known)
    for label, method in methods.items() if isinstance(methods, Mapping) else ((None, each) for each in methods):
        method = find_selector(method) if isinstance(method, str) else method
        method = method() if isinstance(method, type) else method
        if not (hasattr(method, "get_support") and hasattr(method, "get_params")):
            raise ValueError(f"{method!r} is no scikit-learn selector: it needs `get_support` and `get_params`.")
        if n_clusters is not None:
            method = with_clusters(method, n_clusters)
        label = type(method).__name__ if label is None else str(label)
        if label in (*named, *CONTROLS):
            raise ValueError(f"Two methods are called {label!r}. In Python, a mapping gives each a label.")
        named[label] = method
    return named


def _run(problem: Problem, method: Any, seeds: range, sizes: list[int], model: Any) -> tuple[list[Row], str]:
    """A method's rows, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        rows = [
            {"seed": seed} | row
            for seed in seeds
            for row in compared(problem.dataset, method, seed, sizes, problem.task, model)
        ]
    return rows, " ".join(dict.fromkeys(str(warning.message) for warning in caught))


def _explained(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return f"It passed the time limit, and was {error}."
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def _notes(problem: Problem, methods: dict[str, Any], n_folds: int, repeats: int, model: Any) -> list[str]:
    """What was done to the data, for the reader of the results."""
    X, n_labelled = problem.dataset.X, int(problem.labelled.sum())
    n, d = X.shape
    default = "ridge regression from the selected features to all" if problem.task == "unlabelled" else "k-NN"
    task = "No labels" if problem.task == "unlabelled" else f"The task is {problem.task}, with {n_labelled:,} labels"
    notes = [
        f"{n:,} rows and {d:,} features. {task}.",
        f"{repeats} x {n_folds} folds. The model is {default if model is None else repr(model)}.",
    ]
    supervised = [name for name, method in methods.items() if not takes_unlabelled_rows(method)]
    if supervised and 0 < n_labelled < n:
        notes.append(f"These saw only the labelled rows: {', '.join(supervised)}.")
    if not isinstance(X, np.ndarray):
        return notes
    notes.append("Numeric columns were standardised on the training rows.")
    numeric = ", ".join(name for name, method in methods.items() if not getattr(method, "takes_categories", False))
    if numeric and problem.dataset.nominal:
        notes.append(f"These take no categories, and saw the levels numbered in sorted order: {numeric}.")
    if np.isnan(X).any():
        notes.append(f"A missing number became the training mean for the model{f' and {numeric}' * bool(numeric)}.")
    return notes
