"""Pal and Mitra's (2004) measures of a subset: two classifiers on random splits, and the representation entropy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import entropy
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from ...common.arrays import Floats, Ints
from ..data.dataset import Dataset
from ..jobs import Row
from .controls import RandomSubset
from .selection import configured


def knn_and_bayes(dataset: Dataset, method: Any, seeds: Sequence[int], held_out: bool = False) -> list[Row]:
    """Accuracies in % for each `seed`: k-NN with k = √(training rows) learns from 90%, and naive Bayes from 10%.

    The method selects once on all rows, or with `held_out` on each classifier's training rows. A `RandomSubset` is
    drawn anew for each seed. `n_selected` and `representation_entropy` describe the subset of k-NN.
    """
    X, y, rows = dataset.X, dataset.codes, []

    def select(seed: int, seen: Any) -> Ints:
        return configured(method, seed).fit(X[seen], y[seen]).selected_

    once = None if held_out or isinstance(method, RandomSubset) else select(0, slice(None))
    for seed in seeds:
        few, many = np.split(np.random.default_rng(seed).permutation(len(y)), [round(len(y) / 10)])
        knn, row = KNeighborsClassifier(round(len(many) ** 0.5), algorithm="brute"), {"seed": seed}
        for name, classifier, train, test in (("knn", knn, many, few), ("bayes", GaussianNB(), few, many)):
            kept = X[:, select(seed, train) if once is None else once]
            row |= {f"{name}_accuracy": 100 * classifier.fit(kept[train], y[train]).score(kept[test], y[test])}
            if name == "knn":
                row |= {"n_selected": kept.shape[1], "representation_entropy": representation_entropy(kept)}
        rows.append(row)
    return rows


def representation_entropy(X: Floats) -> float:
    """−Σ l ln l over the covariance's eigenvalues l, scaled to sum to 1."""
    return float(entropy(np.linalg.eigvalsh(np.atleast_2d(np.cov(X.T))).clip(0)))
