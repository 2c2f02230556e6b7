"""Selection on all rows, and the cross-validation that follows it in Yu and Liu (2004)."""

from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..jobs import Row
from .c45 import c45
from .held_out import stratified_folds
from .naive_bayes import naive_bayes
from .selection import configured

CLASSIFIERS = {"naive Bayes": naive_bayes, "C4.5": c45}


def select_on_all_rows(dataset: Dataset, method: Any, seed: int = 0) -> Row:
    """The columns `selected`, their number, and `n_evaluations` if the method counts them."""
    selector = configured(method, seed).fit(dataset.table, dataset.y)
    counted = {"n_evaluations": selector.n_evaluations_} if hasattr(selector, "n_evaluations_") else {}
    return {"selected": selector.selected_, "n_selected": len(selector.selected_)} | counted


def select_then_validate(
    dataset: Dataset, method: Any, seed: int, held_out: bool = False, shuffled: bool = False, n_splits: int = 10
) -> list[Row]:
    """Each classifier's accuracy in % on each fold of dense data. `method=None` keeps every feature.

    The features are chosen once on all rows or, if `held_out`, anew on each training part. With no feature left, a
    classifier predicts the largest class.
    """
    dataset = dataset.shuffled(seed) if shuffled else dataset
    y, columns, rows = dataset.codes, np.arange(dataset.X.shape[1]), []
    table = dataset.table
    for fold, (train, test) in enumerate(stratified_folds(y, n_splits, seed)):
        if method is not None and (held_out or fold == 0):
            seen = train if held_out else np.arange(len(y))
            columns = configured(method, seed).fit(table.take(seen, axis=0), y[seen]).get_support(indices=True)
        X, nominal = dataset.X[:, columns], np.isin(columns, dataset.nominal)
        for name, classify in CLASSIFIERS.items():
            accuracy = 100 * np.mean(classify(X[train], y[train], nominal, X[test]) == y[test])
            rows.append({"classifier": name, "fold": fold, "test_share": len(test) / len(y), "accuracy": accuracy})
    return rows
