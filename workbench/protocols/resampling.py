"""What a method selects when its rows or the order of its features change. `comparisons.stabilities` reads the rows."""

from math import ceil
from typing import Any

import numpy as np
from sklearn.linear_model import Perceptron

from ...common.arrays import Floats, Ints
from ...common.moments import standardize
from ..data.dataset import Dataset
from ..jobs import Row
from .held_out import classifier_inputs, stratified_folds
from .selection import configured


def fold_selections(
    dataset: Dataset, method: Any, seed: int, share: float | None = None, shuffled: bool = False
) -> list[Row]:
    """The selections on the five z-scored training folds of `held_out`. A ranker keeps `share` of the features."""
    dataset = dataset.shuffled(seed) if shuffled else dataset
    y, size = dataset.codes, ceil(round(share * dataset.X.shape[1], 9)) if share else None
    return [
        _row(fold, configured(method, seed * 5 + fold, size).fit(_prepared(dataset.X[train]), y[train]).selected_)
        for fold, (train, _) in enumerate(stratified_folds(y, 5, seed))
    ]


def order_selections(dataset: Dataset, method: Any, seed: int, n_orders: int = 5) -> list[Row]:
    """The selections on all rows, a `fold` for each random order of the columns. The method's own seed is fixed."""
    X, y, rng = _prepared(dataset.X), dataset.codes, np.random.default_rng(seed)
    orders = [rng.permutation(X.shape[1]) for _ in range(n_orders)]
    return [_row(i, order[configured(method, seed).fit(X[:, order], y).selected_]) for i, order in enumerate(orders)]


def sample_stream(dataset: Dataset, method: Any, seed: int, size: int, batch: int = 10, start: int = 100) -> list[Row]:
    """Test, then train, a perceptron on each batch of the shuffled rows, with the unselected columns set to 0.

    The first `start` rows only train it, and fix the min-max scaling. A method with `partial_fit` selects anew after
    each batch, and any other once. Each batch is a `fold`.
    """
    rows = np.random.default_rng(seed).permutation(len(dataset.y))
    X, y = dataset.X[rows], dataset.codes[rows]
    ranges = np.ptp(X[:start], axis=0)
    X = (X - X[:start].min(axis=0)) / np.where(ranges > 0, ranges, 1)
    selector = configured(method, seed, size).fit(X[:start], y[:start])
    model = Perceptron(random_state=seed).partial_fit(X[:start] * selector.get_support(), y[:start], np.unique(y))
    results = []
    for fold, first in enumerate(range(start, len(y) - batch + 1, batch)):
        new, labels = X[first : first + batch], y[first : first + batch]
        accuracy = 100 * np.mean(model.predict(new * selector.get_support()) == labels)
        if hasattr(selector, "partial_fit"):
            selector.partial_fit(new, labels)
        model.partial_fit(new * selector.get_support(), labels)
        results.append(_row(fold, selector.selected_) | {"accuracy": accuracy})
    return results


def _prepared(X: Floats) -> Floats:
    return standardize(classifier_inputs(X, np.zeros(X.shape[1], dtype=bool), np.arange(len(X))))


def _row(fold: int, selected: Ints) -> Row:
    return {"fold": fold, "n_selected": len(selected), "selected": selected}
