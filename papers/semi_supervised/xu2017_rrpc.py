"""RRPC: maximal relevance and minimal redundancy by Pearson's correlation.

Xu, Tang, He and Man (2017), IEEE TNNLS 28(9):1974-1984, doi:10.1109/TNNLS.2016.2562670, as restated by Chen, Yuan, Nie
and Ming (2020, eq. 14), who call it PRPC.

Notation: P is Pearson's correlation, f a candidate and B the selected set. The first pick has the largest P(f, y), on
the labelled rows. Each later one maximises P(f, y) − (1/|B|) Σ_{g∈B} P(f, g), whose second term uses all rows.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ...common.arrays import Floats, Ints, Matrix, dense
from ...common.checks import check_choice, check_n_features
from ...common.greedy import forward_select
from ...common.inputs import Data, Target
from ...common.moments import class_moments, standardize
from ...common.paper import Paper
from ...common.selector import Selector

PAPER = Paper(
    title="Semisupervised feature selection based on relevance and redundancy criteria",
    authors="Xu, Tang, He and Man",
    year=2017,
    evidence="secondary",
    supervision="semi-supervised",
    approach="filter",
    data="continuous",
    complexity="O(ndk)",
    choices=(
        "Chen et al. print the criterion with an arg min, against the paper's aim of maximal relevance. It is "
        "maximised here.",
        "Correlations count by their absolute value, or negating a feature would change its rank. Beyond two classes, "
        "the relevance is the mean over the classes, weighted by their sizes, of one class against the rest. "
        "`signed=True` keeps the signs, and correlates with the class numbers 0, 1, ...",
        "A feature that is constant on the labelled rows has relevance 0.",
    ),
)


def correlations(X: Matrix) -> Callable[[Floats], Floats]:
    """V → P(f, v), with a row for each column v of V and a column for each feature f. A constant gives 0."""
    n = X.shape[0]
    if not sparse.issparse(X):
        Z = standardize(X)
        return lambda V: standardize(V).T @ Z / n
    # Against a centred v, f needs no centring, and so stays sparse.
    deviations = np.sqrt(class_moments(X, np.zeros(n, dtype=np.intp)).within / n)
    return lambda V: standardize(V).T @ X / (n * np.where(deviations > 0, deviations, np.inf))


def relevance(X: Matrix, y: Ints, signed: bool) -> Floats:
    """P(f, y) if `signed`, else Σ_c (n_c / n) |P(f, [y = c])|, which for two classes is |P(f, y)|."""
    if signed:
        return correlations(X)(y[:, None].astype(float))[0]
    Y = np.eye(y.max() + 1)[y]
    return Y.mean(axis=0) @ np.abs(correlations(X)(Y))


class RRPC(Selector):
    """Features that correlate with the class on the labelled rows, and little with each other on all rows.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    signed : use the correlations with their signs.

    Attributes after `fit`
    ----------------------
    scores_ : the criterion of each selected feature when it was picked. Higher is better.
    relevance_ : the relevance of every feature.
    """

    takes_sparse = True

    def __init__(self, n_features_to_select: int | None = None, *, signed: bool = False) -> None:
        self.n_features_to_select = n_features_to_select
        self.signed = signed

    @property
    def _target(self) -> Target:
        return "some classes"

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        check_choice("signed", self.signed, (False, True))
        X, P = data.X, correlations(data.X)
        self.relevance_ = relevance(X[data.labelled], data.y[data.labelled], self.signed)

        def redundancy(g: int) -> Floats:
            (with_g,) = P(dense(X[:, [g]]))
            return with_g if self.signed else np.abs(with_g)

        def criterion(total: Floats, count: int) -> Floats:
            return self.relevance_ - total / count

        self._keep_order(data, *forward_select(self.relevance_, size, redundancy, criterion, constant=data.constant))
