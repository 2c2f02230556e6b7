"""Leave-one-out errors of a classifier on the first m features of a ranking, as in Ding and Peng (2003)."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from ...common.arrays import Floats, Ints
from ..data.dataset import Dataset
from ..jobs import Row
from .selection import configured


class CountingBayes(ClassifierMixin, BaseEstimator):
    """Naive Bayes on discrete states, with add-one smoothing and equal class priors.

    It is scikit-learn's `CategoricalNB(fit_prior=False, min_categories=n_states)`, for all prefixes in one pass.
    """

    def __init__(self, n_states: int = 3) -> None:
        self.n_states = n_states

    def fit(self, X: Floats, y: Ints) -> Self:
        self.X_, self.classes_ = X, np.unique(y)
        self.members_ = (y == self.classes_[:, None]).astype(float)
        return self

    def predict(self, X: Floats) -> Ints:
        return np.array([self.predict_prefixes(row)[-1] for row in X])

    def predict_prefixes(self, row: Floats) -> Ints:
        """The class of one row by its first 1, 2, ... features."""
        counts = self.members_ @ (row == self.X_)
        likelihoods = (counts + 1) / (self.members_.sum(axis=1, keepdims=True) + self.n_states)
        # Rounded, so that equal products tie on every machine and the lowest class wins.
        return self.classes_[np.log(likelihoods).cumsum(axis=1).round(9).argmax(axis=0)]


def leave_one_out(
    dataset: Dataset,
    method: Any,
    classifier: Any,
    sizes: Sequence[int],
    held_out: bool = False,
    shuffled: bool = False,
    seed: int = 0,
) -> list[Row]:
    """The errors at each size. The features are chosen once on all rows or, if `held_out`, anew without each row."""
    dataset = dataset.shuffled(seed) if shuffled else dataset
    X, y = dataset.X, dataset.codes
    selector, classifier = configured(method, seed, max(sizes)), clone(classifier)
    errors = np.zeros(len(sizes), dtype=int)
    for row in range(len(y)):
        train = np.arange(len(y)) != row
        if held_out:
            selector.fit(X[train], y[train])
        elif row == 0:
            selector.fit(X, y)
        chosen = X[:, selector.selected_]
        errors += _predict_prefixes(classifier, chosen[train], y[train], chosen[row], sizes) != y[row]
    return [{"n_features": size, "loocv_errors": int(count)} for size, count in zip(sizes, errors, strict=True)]


def _predict_prefixes(classifier: Any, X: Floats, y: Ints, row: Floats, sizes: Sequence[int]) -> Ints:
    if isinstance(classifier, CountingBayes):
        return classifier.fit(X, y).predict_prefixes(row)[np.subtract(sizes, 1)]
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return np.array([classifier.fit(X[:, :size], y).predict(row[None, :size])[0] for size in sizes])
