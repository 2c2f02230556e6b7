"""What the unsupervised selectors share that rank the features by the rows of a d x q matrix W."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .arrays import Floats, Ints, Matrix
from .checks import check_choice
from .inputs import Data, Target
from .l21 import OrthogonalStep, Ridge, convex_regression, reweight, row_norms, smooth_norm
from .selector import Ranker

SOLVERS = ("iteration", "cvxpy")
SMOOTHING = 1e-14  # eps, as a share of the square of a typical row


class RowSparseRanker(Ranker):
    """A subclass finds W from the columns that vary. `weights_` holds it, with zero rows for the constant ones."""

    @property
    def _target(self) -> Target:
        return "none"

    @abstractmethod
    def _weights(self, data: Data) -> Floats: ...

    def _row_scores(self, W: Floats) -> Floats:
        return row_norms(W)

    def _score(self, data: Data) -> Floats:
        varying = data.varying()
        X = np.ascontiguousarray(data.X[:, varying] if data.constant.any() else data.X)
        W = self._weights(replace(data, X=X, constant=data.constant[varying], categorical=data.categorical[varying]))
        # Equal columns can swap their rows of W at no cost. Round-off must not decide which gets the larger.
        keys = (X * np.random.default_rng(0).random((len(X), 1))).sum(axis=0)
        self.weights_ = np.zeros((data.n_features, W.shape[1]))
        self.weights_[varying[np.argsort(keys, kind="stable")]] = W[np.lexsort((-self._row_scores(W), keys))]
        return self._row_scores(self.weights_)


class SparseRegression:
    """Steps towards the minimum of ‖XW − Y‖² + b‖W‖₂,₁, for a Y of unit scale that may change between them.

    A `step` is one reweighted ridge regression or, with the solver "cvxpy", the minimum itself.
    """

    def __init__(self, X: Floats, b: float, solver: str = "iteration") -> None:
        check_choice("solver", solver, SOLVERS)
        self.X, self.b, self.solver = X, b, solver
        self.ridge, self.p = Ridge(X), np.ones(X.shape[1])
        self.eps = SMOOTHING * X.shape[1] / float(np.vdot(X, X))  # W is in the inverse of X's unit

    def step(self, Y: Floats) -> Floats:
        W = convex_regression(self.X, Y, self.b) if self.solver == "cvxpy" else self.ridge(Y, self.p, self.b)
        self.p = reweight(W, eps=self.eps)
        return W

    def cost(self, W: Floats, residual: Floats) -> float:
        return float(np.vdot(residual, residual)) + self.b * smooth_norm(W, eps=self.eps)


def orthogonal_rounds(
    X: Floats, L: Matrix, q: int, gamma: float, rng: Any, p: Floats | None = None
) -> Iterator[tuple[Floats, float]]:
    """W and tr(W'X'LXW) + γ‖W‖₂,₁, where W is the q lowest eigenvectors of X'LX + γQ, and then Q_ii = 1 / 2‖wⁱ‖.

    W has fewer columns than there are features: otherwise all its rows would have norm 1.
    """
    step, q = OrthogonalStep(X, L, rng), max(1, min(q, X.shape[1] - 1))
    p = np.ones(X.shape[1]) if p is None else p
    while True:
        W = step(p, gamma, q)
        p, Y = reweight(W), X @ W
        yield W, float(np.vdot(Y, L @ Y)) + gamma * smooth_norm(W)


def soft_threshold(A: Floats, threshold: float) -> Floats:
    """The Z that minimises ‖Z − A‖²/2 + threshold · ‖Z‖₁."""
    return A - A.clip(-threshold, threshold)


def local_grams(X: Floats, neighbours: Ints) -> Floats:
    """For each row, the k x k products of its neighbours' offsets from it."""
    offsets = (X[own] - row for row, own in zip(X, neighbours, strict=True))
    return np.array([Z @ Z.T for Z in offsets])
