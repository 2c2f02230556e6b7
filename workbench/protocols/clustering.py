"""The protocol of unsupervised selection: select without the labels, run k-means, and compare with the classes."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler, minmax_scale

from ...common.arrays import Floats, Ints
from ..data.dataset import Dataset
from ..jobs import Row
from .controls import RandomSubset
from .kmeans import Start, agreement, kmeans
from .selection import configured

SIZES = (50, 100, 150, 200, 250, 300)


def clustering(
    dataset: Dataset,
    method: Any,
    sizes: Sequence[int] | None = SIZES,
    n_runs: int = 20,
    start: Start = "random",
    unit_range: bool = False,
) -> list[Row]:
    """`cluster_scores` of the `selected` columns, for each size (`n_features`) and each k-means `seed`.

    The method is fitted once, with seed 0 and as many `n_clusters` as there are classes, and each prefix of its
    ranking is scored. A class that declares `depends_on_size = True` is fitted anew for each size, and a
    `RandomSubset` for each seed. `method=None` keeps every feature, and `sizes=None` scores the method's own selection.
    `unit_range` scales each column to [0, 1] for k-means alone, as WEKA's distance does.
    """
    if method is None:
        return on_columns(dataset, None, range(n_runs), start, unit_range)
    batches = [[seed] for seed in range(n_runs)] if isinstance(method, RandomSubset) else [range(n_runs)]
    return [
        row | {"selected": columns}
        for seeds in batches
        for columns in _selections(dataset, method, sizes, seeds[0])
        for row in on_columns(dataset, columns, seeds, start, unit_range)
    ]


def on_columns(
    dataset: Dataset, columns: Ints | None, seeds: Sequence[int], start: Start = "random", unit_range: bool = False
) -> list[Row]:
    """`cluster_scores` of some columns, or of all."""
    X = dataset.X if columns is None else dataset.X[:, columns]
    X = minmax_scale(X) if unit_range else X
    return [{"n_features": X.shape[1]} | row for row in cluster_scores(X, dataset.y, seeds, start)]


def cluster_scores(X: Floats, y: Any, seeds: Sequence[int], start: Start = "random") -> list[Row]:
    """For each seed, the `agreement` of k-means with the classes, and with permuted classes (`shuffled_ACC`, ...)."""
    classes = np.unique(y, return_inverse=True)[1]
    permuted = np.random.default_rng(0).permutation(classes)
    return [
        {"seed": seed}
        | agreement(classes, clusters)
        | {f"shuffled_{name}": value for name, value in agreement(permuted, clusters).items()}
        for seed, clusters in zip(seeds, kmeans(X, classes.max() + 1, seeds, start), strict=True)
    ]


def fitted(dataset: Dataset, method: Any, size: int | None = None, seed: int = 0) -> Any:
    """The method as the protocol fits it. A fit that uses all its rounds counts, as in the papers."""
    selector = configured(method, seed, size)
    if "n_clusters" in selector.get_params():
        selector.set_params(n_clusters=len(np.unique(dataset.y)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return selector.fit(dataset.X)


def descent(dataset: Dataset, method: Any) -> list[Row]:
    """The `objective` after each `round`."""
    return [{"round": i + 1, "objective": value} for i, value in enumerate(fitted(dataset, method).objective_)]


def standardised(dataset: Dataset) -> Dataset:
    return replace(dataset, X=StandardScaler().fit_transform(dataset.X))


def _selections(dataset: Dataset, method: Any, sizes: Sequence[int] | None, seed: int) -> list[Ints]:
    if sizes is None or getattr(method, "depends_on_size", False):
        return [fitted(dataset, method, size, seed).selected_ for size in sizes or [None]]
    ranked = fitted(dataset, method, max(sizes), seed).selected_
    return [ranked[:size] for size in sizes]
