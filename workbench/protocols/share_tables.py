"""The tables of Chen et al. (2020) and Wang et al. (2022): an SVM's accuracy on the unlabelled rows.

A printed cell is a mean over 5 labelled shares, 10 sizes and up to 60 settings. A seed visits every share, and the
settings are dealt out to the seeds in turn.
"""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from ...common.arrays import Floats, Ints
from ..data.dataset import Dataset
from ..jobs import Row
from .labelled_share import Split, fitted

SHARES = (0.1, 0.2, 0.3, 0.4, 0.5)
GAMMAS = (1e-3, 1e-2, 1e-1, 1.0, 1e2, 1e3)  # 10 is absent in print
POWERS = tuple(step / 10 for step in range(1, 11))
FIXED_C, TUNED_C = 10.0, (1.0, 10.0, 100.0)
SCORED_ROWS = 500


class Grid(NamedTuple):
    """A selector, and the values of up to two parameters that its cells average over."""

    selector: Any
    axes: Mapping[str, Sequence[float]]


def accuracies(
    dataset: Dataset,
    method: Grid | Sequence[Mapping[int, Ints]],
    seed: int,
    n_settings: int = 1,
    *,
    tuned: bool = False,
    sampled: bool = False,
) -> list[Row]:
    """The `accuracy`, as a fraction, for each `labelled` share, each of this seed's `n_settings`, and each size.

    `method` may list ready subsets of each size, for each setting. `sampled` scores two sizes on at most 500 rows.
    """
    dataset, rows = unit_scaled(dataset), []
    sizes, settings = table_sizes(dataset), grid_points(method.axes) if isinstance(method, Grid) else method
    for place, share in enumerate(SHARES):
        split = random_split(dataset.y, share, seed, SCORED_ROWS if sampled else None)
        pair, turn = (seed + 2 * place) % (len(sizes) // 2), seed * len(SHARES) + place
        for at in range(turn * n_settings, (turn + 1) * n_settings):
            subsets: Any = settings[at % len(settings)]
            if isinstance(method, Grid):
                subsets = _prefixes(clone(method.selector).set_params(**subsets), dataset, split, seed)
            for size in (sizes[pair], sizes[-1 - pair]) if sampled else sizes:
                accuracy = svm_accuracy(dataset.X[:, subsets[size]], dataset.y, split, tuned=tuned)
                rows.append({"labelled": share, "point": at % len(settings), "n_features": size, "accuracy": accuracy})
    return rows


def grid_points(axes: Mapping[str, Sequence[float]]) -> list[Row]:
    """Diagonal by diagonal, so that a few points in a row differ in every parameter."""
    lengths = [len(values) for values in axes.values()]
    places = sorted(product(*map(range, lengths)), key=lambda place: sum(place) % max(lengths, default=1))
    return [{name: axes[name][i] for name, i in zip(axes, place, strict=True)} for place in places]


def unsupervised(dataset: Dataset, method: Any, refit: bool) -> Row:
    """The `subsets` of each size that a method finds on all rows. They serve every split."""
    dataset, rows = unit_scaled(dataset), np.arange(len(dataset.y))
    split = Split(rows[:0], rows, rows)
    if refit:
        return {"subsets": {size: fitted(method, dataset, split, 0, size).selected_ for size in table_sizes(dataset)}}
    return {"subsets": _prefixes(method, dataset, split, 0)}


def at_setting(dataset: Dataset, selector: Any, seed: int, gamma: float, p: float = 1.0) -> Row:
    """With 40% labelled: the mean `accuracy` over three sizes, and θ and the objective of the fit."""
    dataset, sizes = unit_scaled(dataset), table_sizes(dataset)
    split = random_split(dataset.y, 0.4, seed, SCORED_ROWS)
    selector = fitted(clone(selector).set_params(gamma=gamma, p=p), dataset, split, seed, sizes[-1])
    accuracy = _mean_accuracy(dataset, {size: selector.selected_[:size] for size in sizes}, split)
    return {"accuracy": accuracy, "theta": selector.scores_, "objective": selector.objective_}


def under_classifiers(dataset: Dataset, selector: Any, classifiers: Mapping[str, Any], seed: int) -> list[Row]:
    """The `accuracy` of each `classifier`, a reading of "an SVM", for each share and three sizes."""
    dataset, sizes, rows = unit_scaled(dataset), table_sizes(dataset), []
    for share in SHARES:
        labelled, _, test = split = random_split(dataset.y, share, seed, SCORED_ROWS)
        subsets = _prefixes(selector, dataset, split, seed)
        for size, (name, classifier) in product(_three(sizes), classifiers.items()):
            X = dataset.X[:, subsets[size]]
            with _few_rows_a_class():
                accuracy = clone(classifier).fit(X[labelled], dataset.y[labelled]).score(X[test], dataset.y[test])
            rows.append({"classifier": name, "labelled": share, "accuracy": accuracy})
    return rows


def leak_check(dataset: Dataset, selector: Any, seed: int) -> list[Row]:
    """The papers' selectors see the scored rows, without labels. Does that raise the `accuracy`?

    40% are labelled and at most 30% scored, so that unlabelled rows remain when the scored ones are held out.
    """
    split = random_split(unit_scaled(dataset).y, 0.4, seed, min(SCORED_ROWS, round(0.3 * len(dataset.y))))
    blind = split._replace(seen=np.setdiff1d(split.seen, split.test))
    protocols = {
        "as published": (unit_scaled(dataset), split),
        "held out": (unit_scaled(dataset, blind.seen), blind),
        "shuffled labels": (unit_scaled(dataset.shuffled(seed)), split),
    }
    return [
        {"method": name, "test_share": len(split.test) / len(dataset.y)}
        | {"accuracy": _mean_accuracy(data, _prefixes(selector, data, rows, seed), rows)}
        for name, (data, rows) in protocols.items()
    ]


def unit_scaled(dataset: Dataset, rows: Ints | slice = slice(None)) -> Dataset:
    """Each column runs from 0 to 1 on these rows, and the classes are numbered."""
    X = MinMaxScaler().fit(dataset.X[rows]).transform(dataset.X)
    return replace(dataset, X=X, y=dataset.codes)


def table_sizes(dataset: Dataset) -> range:
    d = dataset.X.shape[1]
    return range(20, 201, 20) if d >= 200 else range(2, d + 1)


def random_split(y: Ints, share: float, seed: int, n_scored: int | None) -> Split:
    """A random share is labelled, whatever its classes, but is drawn again if it has only one."""
    rng, count = np.random.default_rng([seed, round(100 * share)]), round(share * len(y))
    while np.ptp(y[(order := rng.permutation(len(y)))[:count]]) == 0:
        pass
    return Split(np.sort(order[:count]), np.arange(len(y)), np.sort(order[count:][:n_scored]))


def svm_accuracy(X: Floats, y: Ints, split: Split, tuned: bool = False) -> float:
    """An RBF SVM with scikit-learn's width, 1 / (features x variance). `tuned` picks C by 5-fold cross-validation."""
    train, known = X[split.labelled], y[split.labelled]
    width = 1 / (train.shape[1] * train.var() or 1)
    K, C = _rbf(train, train, width), FIXED_C
    if tuned:
        folds = list(KFold(5, shuffle=True, random_state=0).split(known))
        C = max(
            TUNED_C,
            key=lambda C: sum(_hits(K[np.ix_(a, a)], known[a], K[np.ix_(b, a)], known[b], C) for a, b in folds),
        )
    return _hits(K, known, _rbf(X[split.test], train, width), y[split.test], C) / len(split.test)


def _rbf(A: Floats, B: Floats, width: float) -> Floats:
    """By one matrix product and in place, which is several times as fast as LIBSVM's or scikit-learn's."""
    left = np.column_stack([A, -np.einsum("ij,ij->i", A, A), np.ones(len(A))])
    right = width * np.column_stack([2 * B, np.ones(len(B)), -np.einsum("ij,ij->i", B, B)])
    K = left @ right.T
    return np.exp(K, out=K)


def _prefixes(selector: Any, dataset: Dataset, split: Split, seed: int) -> dict[int, Ints]:
    sizes = table_sizes(dataset)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # as in the authors' code
        order = fitted(selector, dataset, split, seed, sizes[-1]).selected_
    return {size: order[:size] for size in sizes}


def _mean_accuracy(dataset: Dataset, subsets: Mapping[int, Ints], split: Split) -> float:
    sizes = _three(table_sizes(dataset))
    return float(np.mean([svm_accuracy(dataset.X[:, subsets[size]], dataset.y, split) for size in sizes]))


def _three(sizes: range) -> list[int]:
    """The middle of each third."""
    return [sizes[len(sizes) * sixths // 6] for sixths in (1, 3, 5)]


def _hits(K: Floats, y: Ints, K_test: Floats, y_test: Ints, C: float) -> int:
    if np.ptp(y) == 0:
        return int((y_test == y[0]).sum())
    with config_context(assume_finite=True, skip_parameter_validation=True), _few_rows_a_class():
        return int((SVC(C=C, kernel="precomputed").fit(K, y).predict(K_test) == y_test).sum())


@contextmanager
def _few_rows_a_class() -> Iterator[None]:
    """10% of ORL is about one row a class, which scikit-learn takes for a regression."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield
