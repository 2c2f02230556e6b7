"""The experiments on streams of features: random orders, one fixed split, and features that are generated on demand."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from ...common.arrays import Floats, Ints, dense
from ...common.moments import standardize
from ..data.dataset import Dataset
from ..jobs import Row
from .c45 import c45
from .held_out import stratified_folds
from .selection import configured

N_ROWS, N_TRUE, EARLY, BLOCK = 100, 4, 1000, 10_000


def random_order(
    dataset: Dataset, method: Any, classifiers: Mapping[str, Any], seed: int, scale: bool = True, random: bool = False
) -> list[Row]:
    """Zhou et al. (2022): the seed orders the features and draws five folds, and selection sees the training rows only.

    A fold's row has the columns `selected`, and each classifier's accuracy as a fraction. `scale` z-scores the input of
    the selector, if it is dense; that of the classifiers always is. `random` swaps the selection for a random one of
    its size.
    """
    rng, y = np.random.default_rng(seed), dataset.codes
    order = rng.permutation(dataset.X.shape[1])
    X, rows = dataset.X[:, order], []
    for fold, (train, test) in enumerate(stratified_folds(y, 5, seed)):
        stream = standardize(X[train]) if scale and not sparse.issparse(X) else X[train]
        chosen = configured(method, seed).fit(stream, y[train]).selected_
        if random:
            chosen = rng.choice(len(order), len(chosen), replace=False)
        inputs = _z_scores(dense(X[:, chosen]), train)
        rows.append(
            {"fold": fold, "test_share": len(test) / len(y), "n_selected": len(chosen), "selected": order[chosen]}
            | {name: _accuracy(configured(model, seed), inputs, y, train, test) for name, model in classifiers.items()}
        )
    return rows


def one_split(dataset: Dataset, method: Any, n_train: int, seed: int | None = None) -> Row:
    """Hu et al. (2018): select on the first `n_train` rows, unscaled, and score on the others, if there are any.

    `accuracy` is that of 1-NN, and `tree` that of C4.5. Of several nearest rows the first counts; `worst` and `best`
    are the accuracies that other tie rules could give. A seed shuffles the rows first.
    """
    y = dataset.codes
    rows = np.arange(len(y)) if seed is None else np.random.default_rng(seed).permutation(len(y))
    train, test = rows[:n_train], rows[n_train:]
    chosen = clone(method).fit(dataset.X[train], y[train]).selected_
    if not len(test):
        return {"n_selected": len(chosen)}
    X = dense(dataset.X[:, chosen])
    distances, right = cdist(X[test], X[train], "sqeuclidean"), y[test, None] == y[train]
    nearest = distances == distances.min(axis=1, keepdims=True)
    return {
        "n_selected": len(chosen),
        "accuracy": np.mean(y[train][distances.argmin(axis=1)] == y[test]),
        "worst": right.all(axis=1, where=nearest).mean(),
        "best": right.any(axis=1, where=nearest).mean(),
        "tree": np.mean(c45(X[train], y[train], np.zeros(len(chosen), dtype=bool), X[test]) == y[test]),
    }


def synthetic_regression(method: Any, m: int, seed: int, places: str = "random", variance: float = 0.1) -> Row:
    """Zhou et al. (2006): 100 rows, m features from N(0, 1), and y the sum of four of them plus noise.

    The four stand `"first"`, `"last"` or at `"random"` among the first 1,000. The features are independent, so the root
    mean square error of least squares on new rows follows exactly from its coefficients.
    """
    rng, selector = np.random.default_rng(seed), clone(method)
    block = rng.standard_normal((EARLY, N_ROWS))
    true = {"first": np.arange(N_TRUE), "last": np.arange(EARLY - N_TRUE, EARLY)}.get(
        places, rng.choice(EARLY, N_TRUE, replace=False)
    )
    y = block[true].sum(axis=0) + rng.normal(0, np.sqrt(variance), N_ROWS)
    columns, first = {}, 0
    while len(block):
        chosen = selector.partial_fit_features(block.T, y).selected_.tolist()
        columns = {j: columns[j] if j < first else block[j - first].copy() for j in chosen}
        first += len(block)
        block = rng.standard_normal((min(BLOCK, m - first), N_ROWS))
    is_true = np.isin(list(columns), true)
    fitted = np.linalg.lstsq(np.column_stack([np.ones(N_ROWS), *columns.values()]), y, rcond=None)[0]
    squared_error = variance + ((fitted - np.append(0, is_true)) ** 2).sum() + N_TRUE - is_true.sum()
    return {"n_selected": len(columns), "false_positives": (~is_true).sum(), "out_of_sample_error": squared_error**0.5}


def generated_features(dataset: Dataset, method: Any, seed: int, generate: bool = True) -> list[Row]:
    """Zhou et al. (2006), as we read it: ten folds, and the accuracy in % of logistic regression.

    The stream holds the principal components, the raw features, and then the product of each feature selected so far
    with each raw one. Without `generate` it holds the raw features alone. Rows with missing values are left out.
    """
    complete = ~np.isnan(dataset.X).any(axis=1)
    X, y = dataset.X[complete], np.unique(dataset.y[complete], return_inverse=True)[1]
    rows = []
    for fold, (train, test) in enumerate(stratified_folds(y, 10, seed)):
        raw = _z_scores(X, train)
        components = [PCA(np.linalg.matrix_rank(raw[train])).fit(raw[train]).transform(raw)] if generate else []
        features = np.hstack([*components, raw])
        selector = clone(method).fit(features[train], y[train])
        if generate:
            products = (features[:, selector.selected_, None] * raw[:, None]).reshape(len(y), -1)
            selector.partial_fit_features(products[train])
            features = np.hstack([features, products])
        inputs = _z_scores(features[:, selector.selected_], train)
        accuracy = 100 * _accuracy(LogisticRegression(), inputs, y, train, test)
        rows.append(
            {"fold": fold, "test_share": len(test) / len(y), "n_selected": inputs.shape[1], "accuracy": accuracy}
        )
    return rows


def _accuracy(classifier: Any, X: Floats, y: Ints, train: Ints, test: Ints) -> float:
    """With no feature selected, the commonest class is predicted."""
    model = classifier if X.shape[1] else DummyClassifier()
    return float(np.mean(model.fit(X[train], y[train]).predict(X[test]) == y[test]))


def _z_scores(X: Floats, train: Ints) -> Floats:
    return (X - X[train].mean(axis=0)) / np.where(np.ptp(X[train], axis=0) > 0, X[train].std(axis=0), 1)
