"""The one held-out protocol of `compare` and the surveys: for classes, numbers, few labels and none.

Scaling, imputation, selection and the model are all learnt on a fold's training rows.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from ...common.arrays import Floats, Ints, Matrix, dense
from ...common.inputs import is_labelled
from ...common.partly_labelled import takes_unlabelled_rows
from ..data.dataset import Dataset
from ..jobs import Row
from ..problem import Problem, Task
from .controls import RandomSubset
from .held_out import accuracies, classifier_inputs, stratified_folds, training_table, z_scored
from .selection import configured

N_FOLDS = 5
NEIGHBOURS = 5
RANDOM_DRAWS = 10
# The scores are means, so a sample of this many rows or columns settles them. A selector always sees every one.
MOST_ROWS = 5_000
MOST_COLUMNS = 1_000
SCORES: dict[Task, str] = {"classification": "balanced_accuracy", "regression": "r2", "unlabelled": "r2"}


def compared(
    dataset: Dataset,
    method: Any,
    seed: int,
    sizes: Sequence[int],
    task: Task = "classification",
    model: Any = None,
    labelled: float = 1,
) -> list[Row]:
    """A row for each fold of one shuffled split, with the selection and its scores in %, and `final` set.

    A method that takes a size gets the largest of `sizes`, and its ranking adds a row for each smaller one.
    `method=None` keeps every feature. `by_chance` is the score of random subsets as large as the selection.
    `dataset.y` is as in a `Problem`. `labelled` is the share of each class's training labels that stay known.
    """
    rows = []
    for number, fold in enumerate(_folds(dataset, task, seed, labelled)):
        row: Row = {"fold": number, "test_share": fold.test_share}
        if method is None:
            everything = np.arange(dataset.X.shape[1])
            rows.append(row | {"final": True, "n_selected": len(everything)} | fold.scores(everything, model))
            continue
        selector, seconds = fold.fit(method, max(sizes))
        chosen, ranked = _selection(selector)
        # One random draw is a noisy control, so it takes the mean of several.
        is_control = isinstance(method, RandomSubset)
        scores = fold.by_chance if is_control else fold.scores
        for size in (size for size in sizes if ranked and size < len(chosen)):
            rows.append(row | {"final": False, "n_selected": size} | scores(chosen[:size], model))
        row |= {"final": True, "n_selected": len(chosen), "selected": chosen, "seconds": seconds}
        chance = fold.by_chance(chosen, model)
        row |= {"by_chance": chance[SCORES[task]], "redundancy": fold.redundancy(chosen)}
        rows.append(row | (chance if is_control else fold.scores(chosen, model)))
    return rows


def redundancy_rate(X: Floats) -> float:
    """The mean |Pearson correlation| over the pairs of columns. A constant column correlates with none."""
    if X.shape[1] < 2:
        return np.nan
    centred = X - X.mean(axis=0)
    unit = centred / np.where(np.ptp(X, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
    return float(np.abs(unit.T @ unit)[np.triu_indices(X.shape[1], 1)].mean())


@dataclass(frozen=True)
class _Fold:
    """The selector sees `training`. The model learns from the rows `fit_on`, and is scored on the others of `X`."""

    task: Task
    training: Dataset
    X: Matrix
    y: Any
    fit_on: Ints
    test_share: float
    seed: int

    def fit(self, method: Any, size: int) -> tuple[Any, float]:
        """The fitted selector, and its CPU seconds. One that knows of no unlabelled rows is not shown them."""
        open_size = method.get_params().get("n_features_to_select", 0) is None
        selector, training = configured(method, self.seed, size if open_size else None), self.training
        if cause := Problem(training, self.task).mismatch(method):
            raise ValueError(f"{type(method).__name__} {cause}")
        y = training.y
        if y is not None and takes_unlabelled_rows(method):
            y = np.where(is_labelled(y), y, np.nan)  # the one mark that classes and numbers share
        elif y is not None:
            known = is_labelled(y)
            training, y = replace(training, X=training.X[known]), y[known]
        X = training_table(training, selector)
        started = time.process_time()
        with warnings.catch_warnings():  # a search's own folds meet the rare classes too
            warnings.filterwarnings("ignore", "The least populated class")
            return selector.fit(X, y), time.process_time() - started

    def numbers(self, columns: Ints) -> Floats:
        X = classifier_inputs(self.X[:, columns], np.zeros(len(columns), dtype=bool), self.fit_on)
        return dense(X)

    def redundancy(self, columns: Ints) -> float:
        sample = _at_most(columns, MOST_COLUMNS, np.random.default_rng(self.seed))
        return 100 * redundancy_rate(self.numbers(sample)[self.fit_on])

    def by_chance(self, columns: Ints, model: Any) -> Row:
        """The mean scores of random subsets as large as `columns`. Every method meets the same ones."""
        rng = np.random.default_rng(self.seed)
        draws = [self.scores(rng.permutation(self.X.shape[1])[: len(columns)], model) for _ in range(RANDOM_DRAWS)]
        return {name: np.mean([draw[name] for draw in draws]) for name in draws[0]}

    def scores(self, columns: Ints, model: Any) -> Row:
        n_train, columns = len(self.fit_on), np.sort(columns)
        inputs = classifier_inputs(self.X[:, columns], np.isin(columns, self.training.nominal), self.fit_on)
        known, truth = self.y[:n_train], self.y[n_train:]
        if not len(columns):
            model = DummyClassifier() if self.task == "classification" else DummyRegressor()
        model = self._default_model(known) if model is None else configured(model, 0)
        predicted = model.fit(inputs[:n_train], known).predict(inputs[n_train:]).reshape(truth.shape)
        if self.task != "classification":
            error, baseline = np.sum((truth - predicted) ** 2), np.sum((truth - known.mean(axis=0)) ** 2)
            return {"r2": 100 * (1 - error / baseline) if baseline else 0.0}
        return accuracies(truth, predicted)

    def _default_model(self, known: Any) -> Any:
        if self.task == "unlabelled":
            return Ridge()
        if self.task == "regression":
            return KNeighborsRegressor(min(NEIGHBOURS, len(known) // 2), algorithm="brute")
        # More neighbours than a typical class has rows would outvote it everywhere.
        typical = np.median(np.unique(known, return_counts=True)[1])
        return KNeighborsClassifier(NEIGHBOURS if typical >= 2 * NEIGHBOURS else 1, algorithm="brute")


def splits(y: Any, n_rows: int, task: Task, seed: int) -> list[tuple[Ints, Ints]]:
    """The training and test rows of each fold. Only labelled rows are tested, if the task has labels."""
    rows = np.arange(n_rows) if task == "unlabelled" else np.flatnonzero(is_labelled(y))
    if task == "classification":
        second_largest = int(np.sort(np.bincount(y[rows]))[-2])
        if second_largest < 3:
            raise ValueError("A comparison needs two classes with at least 3 labelled rows each.")
        folds = stratified_folds(y[rows], min(N_FOLDS, second_largest), seed)
    elif len(rows) < 2 * N_FOLDS:
        raise ValueError(f"A comparison needs at least {2 * N_FOLDS} rows to score, and there are {len(rows)}.")
    else:
        folds = KFold(N_FOLDS, shuffle=True, random_state=seed).split(rows)
    return [(np.delete(np.arange(n_rows), rows[test]), rows[test]) for _, test in folds]


def _folds(dataset: Dataset, task: Task, seed: int, labelled: float) -> Iterator[_Fold]:
    n_rows, n_features = dataset.X.shape
    for number, (train, test) in enumerate(splits(dataset.y, n_rows, task, seed)):
        rng = np.random.default_rng([seed, number])
        X = dataset.X if sparse.issparse(dataset.X) else z_scored(dataset, train)
        y = None if task == "unlabelled" else _hidden(dataset.y[train], labelled, rng)
        known = train if y is None else train[is_labelled(y)]
        test_share = len(test) / (len(test) + (len(known) if labelled == 1 else len(train)))
        known, test = _at_most(known, MOST_ROWS, rng), _at_most(test, MOST_ROWS, rng)
        rows = np.concatenate([known, test])
        training = replace(dataset, X=X[train], y=y)
        fold = _Fold(task, training, X[rows], None, np.arange(len(known)), test_share, seed * N_FOLDS + number)
        # Without labels, the selected features predict the others.
        others = _at_most(np.arange(n_features), MOST_COLUMNS, rng)
        yield replace(fold, y=fold.numbers(others) if y is None else dataset.y[rows])


def _hidden(y: Any, share: float, rng: np.random.Generator) -> Any:
    """Class codes, of which each class keeps a share, and at least two."""
    if share == 1:
        return y
    kept = np.full_like(y, -1)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        kept[_at_most(rows, max(2, round(share * len(rows))), rng)] = label
    return kept


def _selection(selector: Any) -> tuple[Ints, bool]:
    """The selected columns, and whether each prefix of them is the method's answer for that size."""
    if not hasattr(selector, "selected_"):
        return np.flatnonzero(selector.get_support()), False
    chosen = np.asarray(selector.selected_, dtype=np.intp)
    ranks = getattr(selector, "ranking_", np.ones(chosen.max(initial=0) + 1))[chosen]
    nested = hasattr(selector, "n_features_to_select") and not getattr(selector, "depends_on_size", False)
    return chosen, nested and bool((np.diff(ranks) > 0).all())


def _at_most(indices: Ints, count: int, rng: np.random.Generator) -> Ints:
    return indices if len(indices) <= count else np.sort(rng.choice(indices, count, replace=False))
