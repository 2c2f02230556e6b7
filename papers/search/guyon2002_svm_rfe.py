"""SVM-RFE: train a support vector machine, remove the features that matter least to it, and repeat.

Guyon, Weston, Barnhill and Vapnik (2002), Gene selection for cancer classification using support vector machines,
Machine Learning 46:389-422, doi:10.1023/A:1012487302797.

Notation: n rows x_k with labels y_k = ±1; α are the SVM's dual weights, and β_k = y_k α_k; G = XXᵀ over the surviving
features; K is the kernel matrix, and K(−i) the same without feature i. `betas` has a row for each pair of classes.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from math import comb
from numbers import Integral
from typing import Any

import numpy as np
from scipy.linalg.blas import dgemm
from sklearn.exceptions import ConvergenceWarning

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_count, check_n_features, check_number, check_square
from ...common.inputs import Data
from ...common.moments import standardize
from ...common.paper import Erratum, Paper
from ...common.selector import Selector
from ...common.svm import solve_duals
from ...common.ties import TOLERANCE, best_first

PAPER = Paper(
    title="Gene selection for cancer classification using support vector machines",
    authors="Guyon, Weston, Barnhill and Vapnik",
    year=2002,
    evidence="primary",
    supervision="supervised",
    approach="embedded",
    data="continuous",
    complexity="O(nd + cost of an SVM) a step",
    choices=(
        "The paper has C = 100, and so have our tables. The default is C = 1, which is much faster where the classes "
        "overlap.",
        "The paper z-scores its genes, so the selector does that by default. Otherwise a weight depends on the unit.",
        "Features that leave in one step are ranked by their criterion. In a tie the highest index leaves.",
        "The paper has two classes. For more, the criteria of the SVMs of all pairs of classes are added.",
    ),
    errata=(
        Erratum(
            where="Yao et al. 2012, section 4.2",
            problem="The survey says that a feature's importance is the SVM's classification performance. It is the "
            "squared weight, and no accuracy is computed.",
            status="confirmed",
        ),
        Erratum(
            where="tables 3 and 4, below 8 genes",
            problem="Table 3's rows fit the last 8 genes ranked by Golub's score, not their elimination. Table 4 "
            "prints table 3's row for one gene, which is not that of the highest Golub score.",
            status="unresolved",
        ),
    ),
)

MAX_CLASSES = 200


@dataclass(frozen=True)
class Kernel:
    """x·x′, (γ x·x′ + coef0)^degree or exp(−γ‖x − x′‖²). Without a `gamma`, γ is 1 / mean ‖x‖²."""

    name: str = "linear"
    degree: int = 2
    gamma: float | None = None
    coef0: float = 1.0

    def width(self, G: Floats) -> float:
        return self.gamma or len(G) / G.trace()

    def __call__(self, G: Floats) -> Floats:
        if self.name == "linear":
            return G
        if self.name == "poly":
            return (self.width(G) * G + self.coef0) ** self.degree
        return np.exp(-self.width(G) * squared_distances(G))


def squared_distances(G: Floats) -> Floats:
    return np.add.outer(G.diagonal(), G.diagonal()) - 2 * G


def squared_weights(X: Floats, betas: Floats) -> Floats:
    """c_i = w_i², with w = Σ_k β_k x_k."""
    return np.square(betas @ X).sum(axis=0)


def cost_changes(X: Floats, betas: Floats, G: Floats, kernel: Kernel) -> Floats:
    """DJ(i) = ½ βᵀKβ − ½ βᵀK(−i)β, with β held fixed. For the linear kernel this would be ½ w_i²."""
    support, gamma = betas.any(axis=0), kernel.width(G)
    X, G, products = X[support], G[np.ix_(support, support)], betas[:, support].T @ betas[:, support]
    if kernel.name == "poly":
        # K(−i) = (A − γ x_i x_iᵀ)^p. Each term of its binomial expansion is one matrix product for all features.
        A, p = gamma * G + kernel.coef0, kernel.degree
        forms = {k: ((products * A ** (p - k)) @ X**k * X**k).sum(axis=0) for k in range(1, p + 1)}
        return -np.sum([comb(p, k) * (-gamma) ** k * form for k, form in forms.items()], axis=0) / 2
    D = squared_distances(G)
    without = [np.vdot(products, np.exp(gamma * (np.subtract.outer(x, x) ** 2 - D))) for x in X.T]
    return (np.vdot(products, np.exp(-gamma * D)) - np.array(without)) / 2


def schedule(step: Any) -> Callable[[int], int]:
    """How many features survive a step, given how many enter it."""
    if isinstance(step, str):
        check_choice("step", step, ["halve"])
        return lambda count: 1 << (count - 1).bit_length() - 1  # the next power of two below
    if isinstance(step, Integral):
        check_count("step", step)
        return lambda count: max(count - int(step), 1)
    if check_number("step", step, 0, 1, above=True) == 1:
        raise ValueError("step=1.0 would remove every feature at once. For one feature a step, write step=1.")
    return lambda count: count - max(int(step * count), 1)


def pairwise_labels(y: Ints) -> Floats:
    """A row for each pair of classes: +1 and −1 for their members, and 0 for the other rows."""
    return np.array([(y == b).astype(float) - (y == a) for a, b in combinations(range(y.max() + 1), 2)])


def weakest(criterion: Floats, count: int) -> Ints:
    """The places of the `count` smallest values, the smallest first, and the highest place first in a tie."""
    if count > 1:
        return best_first(criterion)[: -count - 1 : -1]
    lowest = criterion.min()  # a sort would cost more than the SVM
    return (criterion <= lowest + TOLERANCE * abs(lowest)).nonzero()[0][-1:]


def svm_rfe(X: Floats, y: Ints, C: float, kernel: Kernel, survivors: Callable[[int], int]) -> tuple[Ints, Floats]:
    """The features, last survivor first, and the criterion that each had in the last SVM that it was part of."""
    Y, scores = pairwise_labels(y), np.full(X.shape[1], np.nan)
    betas, removed, solved = np.zeros_like(Y), [], True
    features = alive = np.arange(X.shape[1])  # `alive` indexes the columns of X, which stand for `features`
    G = X @ X.T
    fresh_trace = G.trace()
    while len(alive) > 1:
        solved &= solve_duals(kernel(G), Y, C, betas)
        if kernel.name == "linear":
            criterion = squared_weights(X, betas)[alive]
        else:
            criterion = cost_changes(X[:, alive], betas, G, kernel)
        scores[features[alive]] = criterion
        places = weakest(criterion, len(alive) - survivors(len(alive)))
        leaving, alive = alive[places], np.delete(alive, places)
        removed.extend(features[leaving])
        G = dgemm(-1, X[:, leaving], X[:, leaving], 1, G.T, trans_b=True, overwrite_c=True).T  # G − xxᵀ, in place
        if G.trace() <= fresh_trace / 2:  # start afresh before the subtractions cost precision
            X, features, alive = X[:, alive], features[alive], np.arange(len(alive))
            G = X @ X.T
            fresh_trace = G.trace()
    if not solved:
        message = "An SVM of SVMRFE did not converge, so the ranking is approximate. Lower C, or scale the features."
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    return np.array([*features[alive], *reversed(removed)], dtype=np.intp), scores


class SVMRFE(Selector):
    """Recursive feature elimination with a soft-margin SVM. It ranks all features, whatever the size kept.

    Parameters
    ----------
    step : how many features leave at a time: a number, a share of the survivors between 0 and 1, or "halve", which
        cuts to a power of two and then halves.
    C : the price of a margin error.
    kernel : "linear", "poly" for (gamma x·x′ + coef0)^degree, or "rbf" for exp(−gamma ‖x − x′‖²).
    gamma : None is 1 / mean ‖x‖² over the surviving features, which for z-scores is one over their number.
    scale : z-score the features first. Without it their units affect the ranking.

    Attributes after `fit`
    ----------------------
    scores_ : each feature's criterion when it left: w², or DJ with a kernel. Higher is better, but the values of
        different steps come from different SVMs. Use `ranking_` to compare features.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        step: int | float | str = 1,
        C: float = 1.0,
        kernel: str = "linear",
        degree: int = 2,
        gamma: float | None = None,
        coef0: float = 1.0,
        scale: bool = True,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.step = step
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.scale = scale

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        C, kernel, survivors = check_number("C", self.C, above=True), self._kernel(), schedule(self.step)
        check_square(data.n_rows, "rows", "Use a sample of the rows, or scikit-learn's RFE with LinearSVC.")
        if len(data.classes) > MAX_CLASSES:
            raise ValueError(
                f"y has {len(data.classes)} classes, and each pair needs an SVM; the limit is {MAX_CLASSES}."
            )
        varying = np.flatnonzero(~data.constant)
        X = data.X[:, varying]
        if self.scale:
            X = standardize(X)
        elif kernel.name != "poly":  # a shift changes nothing for the other kernels but the precision
            X = X - X.mean(axis=0)
        scores = np.zeros(data.n_features)
        order, scores[varying] = svm_rfe(X, data.y, C, kernel, survivors)
        self._keep_order(data, data.then_constants(varying[order]), scores, size)

    def _kernel(self) -> Kernel:
        check_choice("kernel", self.kernel, ("linear", "poly", "rbf"))
        gamma = None if self.gamma is None else check_number("gamma", self.gamma, above=True)
        return Kernel(self.kernel, check_count("degree", self.degree), gamma, check_number("coef0", self.coef0))
