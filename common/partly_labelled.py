"""Models and cross-validation for partly labelled data. A plain `Pipeline` would learn -1 as a class, and score it."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier, is_regressor
from sklearn.metrics import check_scoring
from sklearn.model_selection import (
    BaseCrossValidator,
    GroupKFold,
    PredefinedSplit,
    StratifiedGroupKFold,
    TimeSeriesSplit,
    check_cv,
)
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_consistent_length, column_or_1d, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from .arrays import Ints
from .inputs import FEW_LEVELS, UNLABELLED, UNLABELLED_MARKS, check_target


def labelled_rows(y: Any, regression: bool) -> tuple[Ints, Any]:
    """The positions of the labelled rows, and their labels in the type that they would have without the others."""
    labels = pd.Series(column_or_1d(np.array(y, dtype=object)), dtype=object)
    known = labels[labels.notna() & (regression | ~labels.isin(UNLABELLED_MARKS))]
    return known.index.to_numpy(), known.infer_objects().to_numpy()


def _take(X: Any, rows: Ints) -> Any:
    (X,) = indexable(X)
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows] if hasattr(X, "shape") else [X[row] for row in rows]


def takes_unlabelled_rows(selector: Any) -> bool:
    target = getattr(selector, "_target", "")
    if target == "as given" and (members := getattr(selector, "selector", None)) is not None:  # an ensemble
        return all(map(takes_unlabelled_rows, members if isinstance(members, list | tuple) else [members]))
    return target.startswith(("some", "none"))


def _model_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "estimator_", self.estimator), method)


class SelectThenFit(MetaEstimatorMixin, BaseEstimator):
    """Selects features on all rows, then trains and scores a classifier or a regressor on the labelled rows.

    Parameters
    ----------
    selector : a semi-supervised or unsupervised selector of this library, or an ensemble of them, sees every row. Any
        other sees the labelled rows alone, so a grid can hold both kinds.
    estimator : a classifier, for which -1, None and NaN mark an unlabelled row, or a regressor (NaN).

    Attributes after `fit`
    ----------------------
    selector_, estimator_ : the fitted copies.
    """

    def __init__(self, selector: Any, estimator: Any) -> None:
        self.selector = selector
        self.estimator = estimator

    def fit(
        self, X: Any, y: Any, graph: Any = None, must_link: Any = None, cannot_link: Any = None, groups: Any = None
    ) -> Self:
        """The arguments after `y` go to the selector."""
        name, regression = type(self).__name__, is_regressor(self.estimator)
        if not (regression or is_classifier(self.estimator)):
            raise ValueError(f"{name} needs a classifier or a regressor, not {self.estimator!r}.")
        if isinstance(self.selector, Pipeline):
            raise ValueError(f"Put the steps that prepare X outside: make_pipeline(scaler, {name}(selector, model)).")
        given = {"graph": graph, "must_link": must_link, "cannot_link": cannot_link, "groups": groups}
        given = {key: value for key, value in given.items() if value is not None}
        if refused := [key for key in given if not has_fit_parameter(self.selector, key)]:
            raise ValueError(f"{type(self.selector).__name__} takes no {refused[0]}.")
        n_rows = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X, dtype=object))
        check_target(y, n_rows, name, "some numbers" if regression else "some classes")
        rows, labels = labelled_rows(y, regression)
        X_labelled, selector = _take(X, rows), clone(self.selector)
        if isinstance(X, pd.DataFrame):  # so that the model sees the columns' names and types
            selector.set_output(transform="pandas")
        if takes_unlabelled_rows(selector):
            marked = np.full(n_rows, None)
            marked[rows] = labels
            selector.fit(X, marked, **given)
        else:
            selector.fit(X_labelled, labels, **{key: _take(value, rows) for key, value in given.items()})
        self.selector_, self.estimator_ = selector, clone(self.estimator).fit(selector.transform(X_labelled), labels)
        return self

    def _selected(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.selector_.transform(X)

    def predict(self, X: Any) -> Any:
        X = self._selected(X)
        return self.estimator_.predict(X)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        X = self._selected(X)
        return self.estimator_.predict_proba(X)

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Any) -> Any:
        X = self._selected(X)
        return self.estimator_.decision_function(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The model's own score, on the labelled rows."""
        X = self._selected(X)
        return LabelledScorer()(self.estimator_, X, y, sample_weight)

    @property
    def classes_(self) -> Any:
        return self.estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        return self.selector_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        return self.selector_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags, selector, model = super().__sklearn_tags__(), get_tags(self.selector), deepcopy(get_tags(self.estimator))
        tags.estimator_type = model.estimator_type
        tags.classifier_tags, tags.regressor_tags = model.classifier_tags, model.regressor_tags
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = False
        tags.target_tags.required = True
        tags.input_tags.sparse = selector.input_tags.sparse and model.input_tags.sparse
        tags.input_tags.allow_nan = selector.input_tags.allow_nan and model.input_tags.allow_nan
        return tags


class LabelledSplit(BaseCrossValidator):
    """Folds whose test rows are all labelled, so that any scorer is right. The unlabelled rows join every training set.

    Parameters
    ----------
    cv : a number of folds (stratified for classes) or a splitter, which splits the labelled rows. Folds that go by
        position (a list of them, `PredefinedSplit`, `TimeSeriesSplit`) split all rows, and lose their unlabelled test
        rows. With `groups`, a test row's group is kept out of training, its unlabelled rows included.
    regression : whether y is a numeric target, in which -1 is a value. By default it is if y has a fractional value,
        or if most of its numbers differ.
    """

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, cv: Any = 5, *, regression: bool | None = None) -> None:
        self.cv = list(cv) if isinstance(cv, Iterator) else cv  # a search asks for the folds twice
        self.regression = regression

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        if y is None:
            raise ValueError("LabelledSplit needs y, to find the labelled rows.")
        check_consistent_length(X, y, groups)
        regression = self._is_regression(y)
        check_target(y, len(y), "LabelledSplit", "some numbers" if regression else "some classes")
        rows, labels = labelled_rows(y, regression)
        if isinstance(self.cv, PredefinedSplit | TimeSeriesSplit) or np.iterable(self.cv):
            positions = np.arange(len(y))
            for train, test in check_cv(self.cv).split(X):
                yield positions[train], np.intersect1d(positions[test], rows)
            return
        cv = check_cv(self.cv, labels, classifier=not regression)
        if groups is not None:
            groups = pd.factorize(np.asarray(groups), use_na_sentinel=False)[0]
            if isinstance(self.cv, Integral):
                cv = (GroupKFold if regression else StratifiedGroupKFold)(self.cv)
        unlabelled = np.delete(np.arange(len(y)), rows)
        for train, test in cv.split(rows, labels, None if groups is None else groups[rows]):
            free = unlabelled if groups is None else unlabelled[~np.isin(groups[unlabelled], groups[rows[test]])]
            yield np.union1d(rows[train], free), rows[test]

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return check_cv(self.cv).get_n_splits() if y is None else sum(1 for _ in self.split(X, y, groups))

    def _is_regression(self, y: Any) -> bool:
        if self.regression is not None:
            return self.regression
        rows, values = labelled_rows(y, regression=True)
        if values.dtype.kind not in "iuf":
            return False
        if values.dtype.kind == "f" and (values % 1).any():
            return True
        if UNLABELLED not in values:  # then the answer only decides whether the folds are stratified
            return len(np.unique(values)) > max(FEW_LEVELS, len(values) // 2)
        if len(rows) < len(y) or values.min() < UNLABELLED:
            raise ValueError(
                "y holds -1 beside NaN or lower numbers. Say regression=True if -1 is a value, or False if a mark."
            )
        return False


@dataclass(frozen=True)
class LabelledScorer:
    """A `scoring` (the estimator's own by default) on the labelled rows alone, for rows that may lack labels.

    Training scores need it, and so do folds that do not come from `LabelledSplit`.
    """

    scoring: Any = None

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> Any:
        check_consistent_length(X, y, sample_weight)
        rows, labels = labelled_rows(y, is_regressor(estimator))
        if not len(rows):
            raise ValueError(f"None of the {len(y)} rows to score has a label. Cross-validate with LabelledSplit.")
        weights = {} if sample_weight is None else {"sample_weight": np.asarray(sample_weight)[rows]}
        return check_scoring(estimator, self.scoring)(estimator, _take(X, rows), labels, **weights)
