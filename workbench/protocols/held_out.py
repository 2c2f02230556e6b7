"""Cross-validation with everything learnt inside the training folds: imputation, scaling, selection, the classifier."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ...common.arrays import Ints, Matrix
from ..data.dataset import Dataset
from ..jobs import Row
from .selection import configured


def held_out(
    dataset: Dataset,
    method: Any,
    classifier: Any,
    seed: int,
    sizes: Sequence[int] | None = None,
    n_splits: int = 5,
    scale: bool = True,
    shuffled: bool = False,
) -> list[Row]:
    """Accuracy and balanced accuracy in %, and the columns `selected`, for each fold of one shuffled, stratified split.

    With `sizes`, each prefix of the method's ranking is scored, under `n_features`. Otherwise its own selection is.
    `method=None` keeps every feature. `scale` z-scores the numeric columns of dense data.
    """
    dataset = dataset.shuffled(seed) if shuffled else dataset
    y = dataset.codes
    rows = []
    for fold, (train, test) in enumerate(stratified_folds(y, n_splits, seed)):
        X = z_scored(dataset, train) if scale and not sparse.issparse(dataset.X) else dataset.X
        chosen = np.arange(X.shape[1])
        if method is not None:
            selector = configured(method, seed * n_splits + fold, max(sizes) if sizes else None)
            chosen = selector.fit(training_table(replace(dataset, X=X[train]), selector), y[train]).selected_
        for size in sizes or [None]:
            columns = chosen if method is None else chosen[:size]
            inputs = classifier_inputs(X[:, columns], np.isin(columns, dataset.nominal), train)
            predicted = configured(classifier, seed).fit(inputs[train], y[train]).predict(inputs[test])
            rows.append(
                {"fold": fold, "test_share": len(test) / len(y), "n_selected": len(columns), "selected": columns}
                | ({"n_features": size} if sizes else {})
                | accuracies(y[test], predicted)
            )
    return rows


def accuracies(truth: Any, predicted: Any) -> Row:
    """In %: the `accuracy`, and the `balanced_accuracy`, which is the mean recall of the classes in `truth`."""
    correct = predicted == truth
    recalls = [correct[truth == label].mean() for label in np.unique(truth)]
    return {"accuracy": 100 * correct.mean(), "balanced_accuracy": 100 * np.mean(recalls)}


def stratified_folds(y: Ints, n_splits: int, seed: int) -> list[tuple[Ints, Ints]]:
    with warnings.catch_warnings():  # several data sets have a class with fewer rows than folds
        warnings.filterwarnings("ignore", "The least populated class")
        return list(StratifiedKFold(n_splits, shuffle=True, random_state=seed).split(y, y))


def classifier_inputs(X: Matrix, nominal: Any, train: Ints) -> Matrix:
    """Nominal columns as indicators, and the training mean for a missing number."""
    if sparse.issparse(X) or not (nominal.any() or np.isnan(X).any()):
        return X
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    parts = ((SimpleImputer(keep_empty_features=True), X[:, ~nominal]), (encoder, X[:, nominal]))
    return np.hstack([step.fit(part[train]).transform(part) for step, part in parts if part.shape[1]])


def z_scored(dataset: Dataset, train: Ints) -> Matrix:
    X = StandardScaler().fit(dataset.X[train]).transform(dataset.X)
    X[:, list(dataset.nominal)] = dataset.X[:, list(dataset.nominal)]
    return X


def training_table(training: Dataset, selector: Any) -> Any:
    """A selector without rules for categories and missing values gets level numbers and training means."""
    if getattr(selector, "takes_categories", False):
        return training.table
    return classifier_inputs(training.X, np.zeros(training.X.shape[1], dtype=bool), np.arange(training.X.shape[0]))
