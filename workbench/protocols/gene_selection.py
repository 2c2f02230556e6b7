"""The experiments of Guyon et al. (2002): their two classifiers, four measures of quality, and the XOR problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.checks import check_n_features
from ...common.inputs import Data, Target
from ...common.selector import Selector
from ...common.svm import solve_duals
from ...common.ties import best_first
from ...papers.filters.yao2012_univariate import t_statistic
from ...papers.search.guyon2002_svm_rfe import SVMRFE, Kernel, pairwise_labels
from ..data.dataset import Dataset
from ..jobs import Row
from .selection import configured

# From training rows, their classes 0 and 1, and new rows, to the new rows' outputs: positive for class 1.
Classifier = Callable[[Floats, Ints, Floats], Floats]


class GolubGenes(Selector):
    """Takes the genes of highest and of lowest signed Golub score in turn."""

    def __init__(self, n_features_to_select: int | None = None) -> None:
        self.n_features_to_select = n_features_to_select

    @property
    def _target(self) -> Target:
        return "two classes"

    def _select(self, data: Data) -> None:
        scores = t_statistic(data.X, data.y, "golub")
        falling = best_first(scores)
        order = np.column_stack([falling, falling[::-1]]).ravel()[: data.n_features]
        self._keep_order(data, order, scores, check_n_features(self.n_features_to_select, data.n_features))


def golub_classifier(X: Floats, y: Ints, new: Floats) -> Floats:
    """w·(x − the midpoint of the class means), with w Golub's scores."""
    return (new - (X[y == 0].mean(axis=0) + X[y == 1].mean(axis=0)) / 2) @ t_statistic(X, y, "golub")


def mean_classifier(X: Floats, y: Ints, new: Floats) -> Floats:
    """w is the difference of the class means, and the threshold lies midway between the classes' nearest outputs."""
    w = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    return new @ w - ((X[y == 1] @ w).min() + (X[y == 0] @ w).max()) / 2


@dataclass(frozen=True)
class SVM:
    """The outputs of scikit-learn's `SVC`, which is far slower at a large C. A kernel needs its `gamma`."""

    C: float = 100
    kernel: Kernel = field(default_factory=Kernel)

    def __call__(self, X: Floats, y: Ints, new: Floats) -> Floats:
        rows, Y = np.concatenate([X, new]), pairwise_labels(y)
        K, betas = self.kernel(rows @ rows.T)[:, : len(y)], np.zeros_like(Y)
        if not solve_duals(np.ascontiguousarray(K[: len(y)]), Y, self.C, betas):
            raise RuntimeError(f"The SVM with C={self.C:g} did not converge.")
        outputs, signs, beta = K @ betas[0], Y[0], betas[0]
        residuals = signs - outputs[: len(y)]
        can_rise, can_fall = beta < np.maximum(self.C * signs, 0), beta > np.minimum(self.C * signs, 0)
        return outputs[len(y) :] + (residuals[can_rise].max() + residuals[can_fall].min()) / 2


def quality(outputs: Floats, y: Ints) -> Row:
    """Success; the share accepted once no error is left; the gaps between the classes, over the outputs' range."""
    wrong, confidence, spread = (outputs > 0) != y, np.abs(outputs), np.ptp(outputs)
    return {
        "success": 1 - wrong.mean(),
        "acceptance": (confidence > confidence[wrong].max(initial=-1)).mean(),
        "extremal_margin": (outputs[y == 1].min() - outputs[y == 0].max()) / spread,
        "median_margin": (np.median(outputs[y == 1]) - np.median(outputs[y == 0])) / spread,
    }


def scaled_genes(X: Floats, train: Ints, squash: float | None = None) -> Floats:
    """z-scores by the training rows, then c arctan(x/c) with c = `squash`."""
    Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    return squash * np.arctan(Z / squash) if squash else Z


def gene_table(
    dataset: Dataset,
    method: Any,
    classifier: Classifier,
    sizes: Sequence[int],
    n_train: int | None = None,
    squash: float | None = None,
    held_out: bool = False,
    shuffled: bool = False,
    seed: int = 0,
) -> list[Row]:
    """The quality at each size: by leave-one-out on the first `n_train` rows, and on the others as a test set.

    The genes are scaled and chosen once on all training rows or, if `held_out`, anew without each left-out row.
    """
    dataset = dataset.shuffled(seed) if shuffled else dataset
    y = dataset.codes
    train, test = np.split(np.arange(len(y)), [n_train or len(y)])

    def ranked_genes(rows: Ints) -> Floats:
        X = scaled_genes(dataset.X, rows, squash)
        return X[:, configured(method, seed, max(sizes)).fit(X[rows], y[rows]).selected_]

    def outputs(X: Floats, rows: Ints, new: Ints) -> Floats:
        return np.array([classifier(X[rows, :size], y[rows], X[new, :size]) for size in sizes])

    X, left_out = ranked_genes(train), []
    for row in train:
        others = np.delete(train, row)
        left_out.append(outputs(ranked_genes(others) if held_out else X, others, train[[row]]))
    parts = {"loo": (np.hstack(left_out), y[train])} | ({"test": (outputs(X, train, test), y[test])} if n_train else {})
    return [
        {"n_genes": size}
        | {
            f"{part}_{name}": v
            for part, (values, labels) in parts.items()
            for name, v in quality(values[i], labels).items()
        }
        for i, size in enumerate(sizes)
    ]


def xor_trial(n_train: int, C: float, seed: int, half_width: float = 0.5, step: int | str = 1) -> list[Row]:
    """Two of 52 uniform features form a checkerboard. The kernel is (x·x′ + 1)², and 500 new rows are the test."""
    X = np.random.default_rng([seed, n_train]).uniform(-half_width, half_width, (n_train + 500, 52))
    y = (X[:, 0] * X[:, 1] > 0).astype(int)
    (X, X_test), (y, y_test) = np.split(X, [n_train]), np.split(y, [n_train])
    top = SVMRFE(2, step=step, C=C, kernel="poly", gamma=1, scale=False).fit(X, y).selected_

    def error(columns: Any) -> float:
        return float(np.mean((SVM(C, Kernel("poly", gamma=1))(X[:, columns], y, X_test[:, columns]) > 0) != y_test))

    found = 30 * (set(top) == {0, 1})  # so that the mean is a count out of the paper's 30 trials
    return [
        {"method": "kernel SVM-RFE, top 2", "test_error": error(top), "trials_with_both_true_features": found},
        {"method": "no selection", "test_error": error(slice(None))},
    ]
