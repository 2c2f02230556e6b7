"""J(subset), the number that a search maximises: an estimator's cross-validated score, or any criterion."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from .arrays import Floats, Ints, Matrix, dense
from .criteria import Measure
from .knn import KNNAccuracy, Splits
from .ties import TOLERANCE

Function = Callable[[Matrix, Any], float]  # of the subset's columns and y; larger is better
Criterion = Function | Measure | str
NO_COLUMNS = np.empty(0, dtype=np.intp)


def improves(score: float, best: float) -> bool:
    """Whether a score is strictly better, by more than round-off."""
    return score > best and (best == -np.inf or score - best > TOLERANCE * abs(best))


def first_best(scores: Floats) -> int:
    """The first place whose score the largest does not improve on."""
    best = scores.max()
    return int((scores >= (best - TOLERANCE * abs(best) if np.isfinite(best) else best)).argmax())


def make_splits(cv: Any, estimator: Any, X: Matrix, y: Any, groups: Any) -> Splits:
    """The folds, drawn once so that every subset meets the same ones.

    None means five folds, or as many as the data allow. They are stratified for a classifier, and keep groups whole.
    """
    stratify = is_classifier(estimator)
    if cv is None:
        most = np.unique(y, return_counts=True)[1].max() if stratify else len(y) // 2
        cv = int(max(2, min(5, most, len(y) if groups is None else len(np.unique(groups)))))
    if groups is not None and isinstance(cv, int | np.integer):
        cv = StratifiedGroupKFold(cv) if stratify else GroupKFold(cv)
    rows = np.arange(len(y))
    try:
        splits: Splits = [
            (rows[train], rows[test]) for train, test in check_cv(cv, y, classifier=stratify).split(X, y, groups)
        ]
    except IndexError as error:
        raise ValueError(f"cv names a row that is not among the {len(y)} rows of X: {error}") from error
    if not splits or not all(len(train) and len(test) for train, test in splits):
        raise ValueError("cv must give at least one fold, and each needs training and test rows.")
    if groups is not None:
        groups = np.asarray(groups)
        if any(np.isin(groups[test], groups[train]).any() for train, test in splits):
            raise ValueError(f"cv={cv!r} puts a group on both sides of a fold. Use a group splitter, or a number.")
    return splits


@dataclass(frozen=True)
class CrossValidation:
    """The mean score of any estimator over fixed folds."""

    X: Matrix
    y: Any
    splits: Splits
    estimator: Any
    scorer: Any

    def __call__(self, subset: Ints) -> float:
        X, y = self.X[:, subset], self.y
        scores = [
            self.scorer(clone(self.estimator).fit(X[train], y[train]), X[test], y[test]) for train, test in self.splits
        ]
        if np.isnan(scores).any():
            raise ValueError(
                f"Fold {np.isnan(scores).argmax()} scores NaN. Choose folds on which `scoring` is defined."
            )
        return float(np.mean(scores))


@dataclass(frozen=True)
class CriterionOnColumns:
    """A criterion, given the columns of a subset."""

    X: Matrix
    y: Any
    criterion: Function

    def __call__(self, subset: Ints) -> float:
        score = float(self.criterion(self.X[:, subset], self.y))
        if np.isnan(score):
            raise ValueError(f"The criterion is NaN on a subset of {len(subset)} feature(s).")
        return score


def cross_validation(X: Matrix, y: Any, splits: Splits, estimator: Any, scoring: Any) -> Callable[[Ints], float]:
    """J for an estimator, by the tuned k-NN path wherever that gives the same score."""
    if KNNAccuracy.replaces(estimator, X, scoring):
        X, codes = dense(X), np.unique(y, return_inverse=True)[1]
        return KNNAccuracy(X, codes, splits, estimator.n_neighbors, balanced=scoring == "balanced_accuracy")
    return CrossValidation(X, y, splits, estimator, check_scoring(estimator, scoring))


class SubsetScorer:
    """J as a search sees it: on the features 0 to `n_features - 1`, which stand for the `free` columns of X.

    The `fixed` columns join every subset, and no column at all scores −infinity. A subset is scored once, but
    `history` holds every score asked for, so repeats count as evaluations. `best_by_size` maps a number of columns to
    the first best columns of that size, and their score.

    `evaluate` may have the methods `with_each(columns, candidates)` and `without_each(columns, candidates)`, which
    score all the additions or removals of one step together. `neighbours` calls them.
    """

    def __init__(
        self,
        evaluate: Callable[[Ints], float],
        free: Ints,
        fixed: Ints = NO_COLUMNS,
        n_jobs: int | None = None,
        progress: tqdm | None = None,
    ) -> None:
        self.evaluate, self.free, self.fixed, self.n_features = evaluate, free, fixed, len(free)
        self.history = array("d")
        self.best_by_size: dict[int, tuple[Ints, float]] = {}
        self._progress = progress
        # Workers would take longer to receive a k-NN subset than to score it.
        self._n_jobs = 1 if isinstance(evaluate, KNNAccuracy) else n_jobs
        self._known: dict[bytes, float] = {_key(NO_COLUMNS): -np.inf}

    def columns(self, subset: Ints) -> Ints:
        """The columns of X that a subset stands for, in rising order."""
        return np.sort(np.concatenate([self.fixed, self.free[np.asarray(subset, dtype=np.intp)]]), kind="stable")

    def knows(self, subset: Ints) -> bool:
        return _key(self.columns(subset)) in self._known

    def __call__(self, subset: Ints) -> float:
        columns = self.columns(subset)
        score = self._score(columns)
        self._record(columns, score)
        return score

    def each(self, subsets: Iterable[Ints]) -> Floats:
        """The scores of several subsets, on `n_jobs` workers."""
        return np.array([self(subset) for subset in self._prepared(subsets)])

    def neighbours(self, subset: Ints, features: Ints, *, adding: bool) -> Floats:
        """The scores of `subset` with each one of `features` added to it, or removed from it."""

        def moved(feature: Any) -> Ints:
            return np.append(subset, feature) if adding else subset[subset != feature]

        columns = self.columns(subset)
        together = getattr(self.evaluate, "with_each" if adding else "without_each", None)
        if together is None or (len(columns) == 1 and not adding):
            scores = np.array([self._score(self.columns(own)) for own in self._prepared(map(moved, features))])
        else:
            scores = together(columns, self.free[features])
            self._count(scores)
        best = first_best(scores)
        if self._is_record(len(columns) + (1 if adding else -1), scores[best]):
            self._record(self.columns(moved(features[best])), float(scores[best]))
        return scores

    def final_score(self, subset: Ints) -> float:
        """J of the search's result, without counting an evaluation."""
        columns = self.columns(subset)
        recorded, score = self.best_by_size.get(len(columns), (NO_COLUMNS, -np.inf))
        return score if np.array_equal(recorded, columns) else self.evaluate(columns)

    def _prepared(self, subsets: Iterable[Ints]) -> Iterable[Ints]:
        """The same subsets, after any workers have scored the new ones."""
        if self._n_jobs != 1 and effective_n_jobs(self._n_jobs) > 1:
            subsets = list(subsets)
            new = {key: columns for columns in map(self.columns, subsets) if (key := _key(columns)) not in self._known}
            scores = Parallel(self._n_jobs)(delayed(self.evaluate)(columns) for columns in new.values())
            self._known.update(zip(new, scores, strict=True))
        return subsets

    def _score(self, columns: Ints) -> float:
        key = _key(columns)
        if key not in self._known:
            self._known[key] = self.evaluate(columns)
        self._count([self._known[key]])
        return self._known[key]

    def _count(self, scores: Floats | list[float]) -> None:
        self.history.frombytes(np.asarray(scores, float).tobytes())
        if self._progress is not None:
            self._progress.update(len(scores))

    def _is_record(self, size: int, score: float) -> bool:
        return improves(score, self.best_by_size.get(size, (None, -np.inf))[1])

    def _record(self, columns: Ints, score: float) -> None:
        if self._is_record(len(columns), score):
            self.best_by_size[len(columns)] = columns, score


def _key(subset: Ints) -> bytes:
    """A digest, so that memory does not grow with the size of the subsets."""
    return blake2b(subset.astype(np.uint32).tobytes(), digest_size=16).digest()
