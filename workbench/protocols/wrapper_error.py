"""Table 4 of Peng et al. (2005): the lowest cross-validated error that a wrapper finds among a filter's candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB
from sklearn.svm import SVC

from ...common.arrays import Floats, Ints
from ...common.columns import Columns
from ...common.criteria import Objective
from ...common.discretizers import Discretizer, Mean, Sigma
from ...common.scoring import SubsetScorer
from ...papers.filters.peng2005_mrmr import MRMR
from ...papers.filters.yao2012_univariate import BIF
from ...papers.search.yao2012_hybrid import backward_wrapper, forward_wrapper
from ..data.dataset import Dataset
from ..jobs import Row
from .held_out import stratified_folds
from .step_classifiers import LDA, NaiveBayes, ScreenedSVM

DISCRETIZERS: dict[str, tuple[Discretizer, int]] = {"HDR": (Mean(), 2), "ARR": (Sigma(1), 3)}  # and their states
N_CANDIDATES = 50


def hdr(parts: Sequence[Dataset]) -> Dataset:
    """The files of Multiple Features side by side. The checksum is the first file's."""
    return replace(parts[0], name="HDR", X=np.hstack([part.X for part in parts]), feature_names=())


def arr(arrhythmia: Dataset) -> Dataset:
    """Normal against all other classes, without the column that is mostly missing, and then without incomplete rows."""
    X = arrhythmia.X[:, np.isnan(arrhythmia.X).mean(axis=0) < 0.5]
    complete = ~np.isnan(X).any(axis=1)
    return replace(arrhythmia, name="ARR", X=X[complete], y=arrhythmia.y[complete] != 1, feature_names=(), nominal=())


@dataclass(frozen=True)
class Wrapping:
    """The wrapper's folds, and how many of a step's moves the SVM scores. With `raw`, classifiers see uncut values."""

    n_splits: int = 10
    n_moves: int = N_CANDIDATES
    raw: bool = False

    def accuracy(self, classifier: str, X: Floats, y: Ints, n_states: int, seed: int) -> Objective:
        folds = stratified_folds(y, self.n_splits, seed)
        if classifier == "NB":
            return NaiveBayes(X, y, folds, None if self.raw else n_states)
        return LDA(X, y, folds) if classifier == "LDA" else ScreenedSVM(X, y, folds, self.n_moves)


def wrapper_error(
    dataset: Dataset, method: str, classifier: str, seed: int, wrapping: Wrapping, shuffled: bool = False
) -> Row:
    """As published, on all rows, in %. `method` reads like "mRMR + forward wrapper"; the seed draws the folds.

    `random_error` is that of a random subset of the same size, and is left out for shuffled labels.
    """
    dataset = dataset.shuffled(seed) if shuffled else dataset
    y, states = dataset.codes, _states(dataset, np.arange(len(dataset.y)))
    X, n_states = dataset.X if wrapping.raw else states, DISCRETIZERS[dataset.name][1]
    columns, accuracy = _search(X, states, y, method, classifier, n_states, seed, wrapping)
    row = {"lowest_error": 100 * (1 - accuracy), "n_selected": len(columns)}
    if not shuffled:
        drawn = np.random.default_rng(seed).choice(X.shape[1], len(columns), replace=False)
        evaluate = wrapping.accuracy(classifier, X[:, drawn], y, n_states, seed)
        row["random_error"] = 100 * (1 - evaluate(np.arange(len(drawn))))
    return row


def held_out_wrapper_error(
    dataset: Dataset, method: str, classifier: str, seed: int, wrapping: Wrapping, n_splits: int
) -> list[Row]:
    """The error on each outer fold, after cutting, filtering and wrapping on the other rows alone."""
    y, n_states, rows = dataset.codes, DISCRETIZERS[dataset.name][1], []
    models = {"NB": CategoricalNB(min_categories=n_states), "LDA": LinearDiscriminantAnalysis()}
    model = models.get(classifier, SVC(kernel="linear"))
    for fold, (train, test) in enumerate(stratified_folds(y, n_splits, seed)):
        X = _states(dataset, train)
        X = X[:, _search(X[train], X[train], y[train], method, classifier, n_states, seed, wrapping)[0]]
        error = 100 * (1 - model.fit(X[train], y[train]).score(X[test], y[test]))
        rows.append({"fold": fold, "test_share": len(test) / len(y), "lowest_error": error})
    return rows


def _states(dataset: Dataset, train: Ints) -> Floats:
    cuts = DISCRETIZERS[dataset.name][0].cuts(Columns.of(dataset.X[train]), None)
    return sum((cut <= dataset.X for cut in cuts.T), np.zeros(dataset.X.shape))


def _search(
    X: Floats, states: Floats, y: Ints, method: str, classifier: str, n_states: int, seed: int, wrapping: Wrapping
) -> tuple[Ints, float]:
    candidates = (MRMR if method.startswith("mRMR") else BIF)(N_CANDIDATES).fit(states, y).selected_
    J = SubsetScorer(wrapping.accuracy(classifier, X[:, candidates], y, n_states, seed), np.arange(N_CANDIDATES))
    subset = forward_wrapper(J) if "forward" in method else backward_wrapper(J, np.random.RandomState(seed))
    return candidates[subset], J.final_score(subset)
