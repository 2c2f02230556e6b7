"""S3VM-FS and S3VM-RFE: the weights of an SVM on the labelled rows and of a one-class SVM on the others.

Ang, Haron and Hamed (2015), Semi-supervised SVM-based feature selection for cancer classification using microarray gene
expression data, LNCS 9101, 468-477, doi:10.1007/978-3-319-19066-2_45. We follow Zhang, Chen and Wang (2020), section
4.1. Despite the name, no transductive SVM is fitted.

Notation: w is the weight vector of the SVM, and v that of the one-class SVM on the u rows of the unlabelled pool.
"""

import warnings
from collections.abc import Callable
from math import ceil
from typing import Any

import numpy as np
from scipy.linalg.blas import dgemm
from sklearn.exceptions import ConvergenceWarning

from ...common.arrays import Floats, Ints
from ...common.checks import check_n_features, check_number, check_square, generator
from ...common.inputs import Data, Target
from ...common.paper import Paper
from ...common.pseudo_labels import rows_by_class
from ...common.selector import Selector
from ...common.svm import GAP, solve_duals
from ..search.guyon2002_svm_rfe import schedule, weakest

PAPER = Paper(
    title="Semi-supervised SVM-based feature selection for cancer classification using microarray gene expression data",
    authors="Ang, Haron and Hamed",
    year=2015,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="embedded",
    data="continuous",
    complexity="O(nd + cost of two SVMs) a step",
    choices=(
        "We could not read the paper, and the survey does not say how the two weight vectors combine. We add their "
        "squares, each scaled to a sum of 1.",
        "Both kernels are linear, with C = 1 and ν = 0.5.",
        "Features are scaled to [0, 1]. The one-class SVM parts the rows from the origin, so v is 0 on centred data.",
        "The paper moves some labelled rows to the pool. By default we move none.",
    ),
)


class Machine:
    """A linear SVM on the features that survive. Each fit starts from the last one's dual weights β."""

    def __init__(self, X: Floats, signs: Floats, C: float, start: float) -> None:
        check_square(len(X), "rows", "Use a sample of the rows.")
        self.X, self.G, self.signs, self.C = np.asfortranarray(X), X @ X.T, signs[None], C
        self.beta, self.solved = np.full((1, len(X)), start), True

    def weights(self, alive: Ints) -> Floats:
        """Σ_k β_k x_k, or zeros where that is no more than the solver's tolerance leaves of a zero vector."""
        self.solved &= solve_duals(self.G, self.signs, self.C, self.beta)
        w = (self.beta[0] @ self.X)[alive]
        return w * (w @ w > GAP * np.abs(self.beta).sum())

    def remove(self, columns: Ints) -> None:
        x = self.X[:, columns]
        self.G = dgemm(-1, x, x, 1, self.G.T, trans_b=True, overwrite_c=True).T  # G − xxᵀ, in place


def two_class(X: Floats, y: Ints, C: float) -> Machine:
    return Machine(X, 2.0 * y - 1, C, 0.0)


def one_class(X: Floats, nu: float) -> Machine:
    """min ½ βᵀGβ with Σβ = 1 and 0 ≤ β ≤ 1/(νu). That is an SVM's dual with all labels +1, started at Σβ = 1."""
    return Machine(X, np.ones(len(X)), 1 / (nu * len(X)), 1 / len(X))


def criterion(weights: list[Floats]) -> Floats:
    """c_r = w_r²/‖w‖² + v_r²/‖v‖². A zero vector adds nothing."""
    return np.sum([w**2 / (w @ w or 1) for w in weights], axis=0)


def eliminate(machines: list[Machine], survivors: Callable[[int], int]) -> tuple[Ints, Floats]:
    """The features, last survivor first, and the criterion that each had when it left."""
    d = machines[0].X.shape[1]
    alive, scores, removed = np.arange(d), np.zeros(d), []
    while len(alive):
        scores[alive] = criterion([machine.weights(alive) for machine in machines])
        places = weakest(scores[alive], len(alive) - (survivors(len(alive)) if len(alive) > 1 else 0))
        removed.extend(alive[places])
        for machine in machines:
            machine.remove(alive[places])
        alive = np.delete(alive, places)
    return np.array(removed[::-1], dtype=np.intp), scores


class S3VMFS(Selector):
    """Ranks once by the two SVMs' weights, for two classes. Higher is better. -1 marks an unlabelled row.

    The one-class weight of a feature is the mean of its scaled values over some rows. It knows nothing of the classes,
    and changes if the feature's sign does.

    Parameters
    ----------
    C : the price of a margin error.
    nu : the one-class SVM's largest share of outliers.
    sampling_rate : the share of each class's labelled rows that trains the SVM. The others join the unlabelled pool.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        C: float = 1.0,
        nu: float = 0.5,
        sampling_rate: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.C = C
        self.nu = nu
        self.sampling_rate = sampling_rate
        self.random_state = random_state

    @property
    def _target(self) -> Target:
        return "some of two classes"

    def _survivors(self) -> Callable[[int], int]:
        return lambda count: 0

    def _select(self, data: Data) -> None:
        size, survivors = check_n_features(self.n_features_to_select, data.n_features), self._survivors()
        varying, scores = np.flatnonzero(~data.constant), np.zeros(data.n_features)
        X = data.X[:, varying]
        machines = self._machines((X - X.min(axis=0)) / np.ptp(X, axis=0), data.y)
        order, scores[varying] = eliminate(machines, survivors)
        if not all(machine.solved for machine in machines):
            message = f"An SVM of {type(self).__name__} did not converge, so the ranking is approximate. Lower C."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self._keep_order(data, data.then_constants(varying[order]), scores, size)

    def _machines(self, X: Floats, y: Ints) -> list[Machine]:
        C, nu = check_number("C", self.C, above=True), check_number("nu", self.nu, 0, 1, above=True)
        rate, rng = check_number("sampling_rate", self.sampling_rate, 0, 1, above=True), generator(self.random_state)
        sampled = np.zeros(len(y), dtype=bool)
        for rows in rows_by_class(y):
            sampled[rng.choice(rows, ceil(rate * len(rows)), replace=False)] = True
        pool = [] if sampled.all() else [one_class(X[~sampled], nu)]
        return [two_class(X[sampled], y[sampled], C), *pool]


class S3VMRFE(S3VMFS):
    """Removes the feature with the lowest criterion of `S3VMFS`, refits both SVMs, and repeats.

    `step` is as in `SVMRFE`: a number of features, a share of the survivors, or "halve". `scores_` holds each feature's
    criterion when it left, so use `ranking_` to compare features.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        step: int | float | str = 1,
        C: float = 1.0,
        nu: float = 0.5,
        sampling_rate: float = 1.0,
        random_state: Any = None,
    ) -> None:
        super().__init__(n_features_to_select, C=C, nu=nu, sampling_rate=sampling_rate, random_state=random_state)
        self.step = step

    def _survivors(self) -> Callable[[int], int]:
        return schedule(self.step)
