"""Semi-supervised selection: few rows keep their labels, and the model is scored on rows whose labels nobody saw.

A seed is one random split into labelled, unlabelled and test rows, the same for every method. The selector sees the
first two kinds, the model trains on the first, and neither sees the third. That is the resampling which the
Nadeau-Bengio test assumes. A target with fractional values is a regression.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from ...common.arrays import Floats, Ints, Matrix, dense
from ..data.dataset import Dataset
from ..jobs import Row
from .held_out import accuracies, classifier_inputs, training_table, z_scored
from .selection import configured

TEST_SHARE = 0.25
REGRESSION_NEIGHBOURS = 3
TIED = 1e-9  # distances within this relative gap are equal


@dataclass(frozen=True)
class LabelledOnly:
    """Marks a selector that is to see the labelled rows alone. Every supervised selector needs it."""

    selector: Any


class Split(NamedTuple):
    """Sorted row numbers. `seen` holds the labelled and the unlabelled rows."""

    labelled: Ints
    seen: Ints
    test: Ints


def labelled_share(
    dataset: Dataset,
    method: Any,
    labelled: float,
    seed: int,
    sizes: Sequence[int] | None = None,
    refit: bool = False,
    model: Any = None,
    scale: bool = True,
    test_share: float | None = TEST_SHARE,
) -> list[Row]:
    """`accuracy` and `balanced_accuracy` in %, or `rmse`, and the columns `selected`, on one `split_rows`.

    With `sizes`, each prefix of the method's ranking is scored, under `n_features`; `refit` fits the method anew for
    each size. Otherwise its own selection is scored. `method=None` keeps every feature. `model` is a scikit-learn
    estimator, by default `nearest_predictions`. `scale` z-scores the numeric columns of dense data on the seen rows.
    """
    split = split_rows(dataset.y, labelled, seed, test_share)
    y = dataset.y if is_regression(dataset.y) else dataset.codes
    X = z_scored(dataset, split.seen) if scale and not sparse.issparse(dataset.X) else dataset.X
    dataset = replace(dataset, X=X, y=y)
    steps: list[Any] = sorted(sizes) if sizes else [None]
    if method is None:
        subsets = [np.arange(X.shape[1])] * len(steps)
    elif refit:
        subsets = [fitted(method, dataset, split, seed, size).selected_ for size in steps]
    else:
        order = fitted(method, dataset, split, seed, steps[-1]).selected_
        subsets = [order[:size] for size in steps]
    return [
        {"test_share": len(split.test) / len(y), "n_selected": len(columns), "selected": columns}
        | ({"n_features": size} if sizes else {})
        | _measures(y[split.test], predicted)
        for size, columns, predicted in zip(steps, subsets, _predictions(dataset, split, subsets, model), strict=True)
    ]


def at_own_size(
    dataset: Dataset, selector: Any, controls: Mapping[str, Any], labelled: float, seed: int, **options: Any
) -> list[Row]:
    """`labelled_share` of a method that chooses its size, and of the ranking `controls` at that size on that split.

    The column `control` holds a control's name, and is empty for the method.
    """
    (own,) = labelled_share(dataset, selector, labelled, seed, **options)
    rows = [{"control": ""} | own]
    for name, control in controls.items():
        size = own["n_selected"]
        row = labelled_share(dataset, control, labelled, seed, [size], **options)[0] if size else own
        rows.append({"control": name} | {column: row[column] for column in own})
    return rows


def is_regression(y: Any) -> bool:
    return y.dtype.kind == "f" and bool((y % 1).any())


def split_rows(y: Any, labelled: float, seed: int, test_share: float | None = TEST_SHARE, fewest: int = 2) -> Split:
    """A split within each class. For one seed, the test rows stay and a larger labelled set holds a smaller one.

    `labelled` below 1 is a share of all rows, with at least `fewest` in each class that has them. From 1 on it is a
    count for each class, or of rows in a regression. With `test_share=None` the unlabelled rows are the test rows, as
    in many papers; the Nadeau-Bengio test then has almost no power.
    """
    if not labelled > 0 or (labelled < 1 and labelled + (test_share or 0) > 1):
        raise ValueError(f"labelled={labelled} must be a count, or a share that leaves room for the test rows.")
    order = np.random.default_rng(seed).permutation(len(y))
    groups = [order] if is_regression(y) else [order[y[order] == label] for label in np.unique(y)]
    known, test = [], []
    for rows in groups:
        n_test = round((test_share or 0) * len(rows))
        count = int(labelled) if labelled >= 1 else max(fewest, round(labelled * len(rows)))
        known.append(rows[n_test:][:count])
        test.append(rows[count:] if test_share is None else rows[:n_test])
    test = np.sort(np.concatenate(test))
    seen = np.sort(order) if test_share is None else np.setdiff1d(order, test)
    return Split(np.sort(np.concatenate(known)), seen, test)


def fitted(method: Any, dataset: Dataset, split: Split, seed: int, size: int | None = None) -> Any:
    """The selector, fitted on what it may see. `dataset.y` is numeric.

    A hidden label is NaN, not -1, so that a supervised selector refuses it instead of learning it as a class.
    """
    alone = isinstance(method, LabelledOnly)
    selector = configured(method.selector if alone else method, seed, size)
    rows = split.labelled if alone else split.seen
    y = dataset.y[rows] if alone else np.where(np.isin(rows, split.labelled), dataset.y[rows], np.nan)
    return selector.fit(training_table(replace(dataset, X=dataset.X[rows]), selector), y)


def nearest_predictions(distances: Floats, y: Any) -> Any:
    """1-NN for class codes and 3-NN for numbers. Every row that ties with the last neighbour counts too.

    A few discrete features tie most distances, and the order of the rows would otherwise decide.
    """
    if y.dtype.kind == "f":
        k = min(REGRESSION_NEIGHBOURS, len(y))
        near = distances <= np.partition(distances, k - 1, axis=1)[:, [k - 1]] * (1 + TIED)
        return near @ y / near.sum(axis=1)
    near = distances <= distances.min(axis=1, keepdims=True) * (1 + TIED)
    return (near @ np.eye(y.max() + 1)[y]).argmax(axis=1)


def _predictions(dataset: Dataset, split: Split, subsets: list[Ints], model: Any) -> Iterator[Any]:
    """The predictions for the test rows from each subset. Distances grow by the new columns of a longer prefix."""
    y = dataset.y[split.labelled]
    distances, summed = np.zeros((len(split.test), len(y))), subsets[0][:0]
    for columns in subsets:
        if model is not None and len(columns):
            train, test = _inputs(dataset, split, columns)
            yield configured(model, 0).fit(train, y).predict(test)
            continue
        if not np.array_equal(columns[: len(summed)], summed):
            distances[:], summed = 0, columns[:0]
        if len(columns) > len(summed):
            train, test = _inputs(dataset, split, columns[len(summed) :])
            distances += cdist(test, train, "sqeuclidean")
        summed = columns
        yield nearest_predictions(distances, y)


def _inputs(dataset: Dataset, split: Split, columns: Ints) -> tuple[Matrix, Matrix]:
    X = dataset.X[:, columns]
    X = classifier_inputs(dense(X), np.isin(columns, dataset.nominal), split.seen)
    return X[split.labelled], X[split.test]


def _measures(y: Any, predicted: Any) -> Row:
    if y.dtype.kind == "f":
        return {"rmse": np.sqrt(np.mean((predicted - y) ** 2))}
    return accuracies(y, predicted)
