"""Giving labels to unlabelled rows. Labels are the class codes 0, 1, ..., and -1 marks a row that has none."""

from collections.abc import Callable
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

from .arrays import Floats, Ints, Matrix
from .checks import check_count, check_number
from .inputs import UNLABELLED

# From the labels so far and some unlabelled rows, to a class and a confidence for each. No confidence is a veto.
Labeller = Callable[[Ints, Ints], tuple[Ints, Floats]]


def check_classifier(name: str, estimator: Any) -> Any:
    if not (hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)):
        raise ValueError(f"{name} must be a scikit-learn classifier, not {estimator!r}.")
    return estimator


def predict_codes(estimator: Any, X: Matrix, y: Ints, classes: Any, X_new: Matrix) -> Ints:
    """A fresh copy's codes for `X_new`. It learns the user's own class names, which class weights may refer to."""
    return pd.Index(classes).get_indexer(clone(estimator).fit(X, classes[y]).predict(X_new))


def rows_by_class(y: Ints) -> list[Ints]:
    return [np.flatnonzero(y == label) for label in range(y.max() + 1)]


def bootstrap(groups: list[Ints], rng: np.random.Generator) -> Ints:
    """A bootstrap sample within each group, so that a bag of few rows still holds every class."""
    return np.concatenate([rows[rng.integers(len(rows), size=len(rows))] for rows in groups])


def class_quotas(y: Ints, count: int) -> Ints:
    """About `count` rows, shared out in the proportions of the labelled classes. Each class gets at least one."""
    sizes = np.bincount(y[y != UNLABELLED])
    return np.maximum(1, np.round(count * sizes / sizes.sum())).astype(np.intp)


def most_confident(labels: Ints, confidence: Floats, quotas: Ints) -> Ints:
    """The places of each class's most confident rows, up to its quota. The earlier place wins a tie."""
    order = np.argsort(-confidence, kind="stable")[: np.count_nonzero(confidence)]
    ranked = labels[order]
    return np.concatenate([order[ranked == label][:quota] for label, quota in enumerate(quotas)])


def majority(votes: Floats) -> tuple[Ints, Floats]:
    """From the votes for each row and class, the winning class and its share. A row without votes has share 0."""
    return votes.argmax(axis=1), votes.max(axis=1) / np.maximum(votes.sum(axis=1), 1)


def enlarge(y: Ints, labeller: Labeller, n_rounds: Any, share: Any, rng: np.random.Generator) -> Ints:
    """y after `n_rounds`, each of which adopts the most confident `share` of the rows that were unlabelled at first."""
    n_rounds, share = check_count("n_rounds", n_rounds, 0), check_number("share", share, 0, 1, above=True)
    pool = rng.permutation(np.flatnonzero(y == UNLABELLED))  # shuffled, as confidences often tie
    y, quotas = y.copy(), class_quotas(y, ceil(share * len(pool)))
    for _ in range(n_rounds):
        if not len(pool):
            break
        labels, confidence = labeller(y, pool)
        adopted = most_confident(labels, confidence, quotas)
        y[pool[adopted]] = labels[adopted]
        pool = np.delete(pool, adopted)
    return y
