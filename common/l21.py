"""Row-sparse models by reweighting.

Notation: X is n x d, W is d x q, and ‖W‖₂,₁ is the sum of the norms of W's rows. A round replaces that norm by
tr(W'QW), where Q⁻¹ = P = diag(p) and p = `reweight(W)` comes from the round before (at first p = 1). This majorises
`smooth_norm`, so a step that minimises it exactly cannot raise the smoothed objective.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from scipy import linalg
from scipy.linalg.blas import dtrsv
from scipy.sparse.linalg import LinearOperator, eigsh

from .arrays import Floats, Matrix, dense
from .checks import check_count, check_number, check_square, warn_unconverged

T = TypeVar("T")

EPS = 1e-8
RANK_TOLERANCE = 1e-6  # of the largest singular value; its square must stay well above round-off
SMALL_SQUARE = 300  # up to this side, a dense eigensolver beats an iterative one
FEWER = "Fit on a sample of the rows, or drop features with a filter first."


def check_smaller_side(X: Floats) -> None:
    check_square(min(X.shape), "rows and as many features", FEWER)


def row_norms(W: Floats, eps: float = 0.0) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", W, W) + eps)


def smooth_norm(W: Floats, power: float = 1.0, eps: float = EPS) -> float:
    """Σ_i (‖wⁱ‖² + eps)^(power / 2): the l2,1 norm, or the l2,p norm to the power p."""
    return float((row_norms(W, eps) ** power).sum())


def reweight(W: Floats, power: float = 1.0, eps: float = EPS) -> Floats:
    """The p for which Σ ‖wⁱ‖² / p_i touches `smooth_norm` from above at W, up to a constant."""
    return 2 / power * row_norms(W, eps) ** (2 - power)


def iterate(selector: Any, rounds: Iterable[tuple[T, float]], settled: Callable[[T, T], bool] = lambda *_: True) -> T:
    """Draw (state, objective) from `rounds`, and return the last state.

    It stops after `selector.max_iter` rounds, when the objective changes by at most `selector.tol` of itself, or when
    `rounds` ends. It sets `selector.objective_` and `selector.n_iter_`, and warns of an unmet tolerance. If the
    objective has plateaus, `settled(previous state, state)` must agree before the tolerance stops it.
    """
    max_iter = check_count("max_iter", selector.max_iter)
    tol = None if selector.tol is None else check_number("tol", selector.tol)
    state: Any = None
    previous: Any = None
    values: list[float] = []
    for state, value in islice(rounds, max_iter):
        if not np.isfinite(value):
            raise ValueError(f"The objective of {type(selector).__name__} became {value}. Scale the features.")
        values.append(value)
        if (
            tol is not None
            and len(values) > 1
            and abs(values[-2] - value) <= tol * abs(value)
            and settled(previous, state)
        ):
            break
        previous = state
    else:
        if len(values) == max_iter:
            warn_unconverged(type(selector).__name__, max_iter, tol)
    selector.objective_, selector.n_iter_ = np.array(values), len(values)
    return state


class Ridge:
    """`Ridge(X)(Y, p, b)` is the W that minimises ‖XW − Y‖² + b tr(W'QW), by the smaller of two systems.

    W = (X'X + bQ)⁻¹X'Y = PX'(XPX' + bI)⁻¹Y. A zero in p gives a zero row.
    """

    def __init__(self, X: Floats) -> None:
        check_smaller_side(X)
        self.X, self.gram = X, X.T @ X if X.shape[0] >= X.shape[1] else None

    def __call__(self, Y: Floats, p: Floats, b: float) -> Floats:
        root = np.sqrt(p)[:, None]
        if self.gram is not None:
            return root * linalg.cho_solve(_factor(root * self.gram * root.T, b), root * (self.X.T @ Y))
        scaled = self.X * root.T
        return root * (scaled.T @ linalg.cho_solve(_factor(scaled @ scaled.T, b), Y))


def convex_regression(X: Floats, Y: Floats, b: float) -> Floats:
    """The minimiser of ‖XW − Y‖² + b ‖W‖₂,₁ by cvxpy: what `Ridge` and `reweight` converge to in turns."""
    import cvxpy as cp

    W = cp.Variable((X.shape[1], Y.shape[1]))
    return solve_convex(W, cp.sum_squares(X @ W - Y) + b * cp.mixed_norm(W, 2, 1))


def solve_convex(variable: Any, objective: Any, *constraints: Any) -> Floats:
    """The value of a cvxpy variable at the minimum."""
    import cvxpy as cp

    problem = cp.Problem(cp.Minimize(objective), list(constraints))
    problem.solve(solver=cp.CLARABEL)
    if variable.value is None:
        raise ValueError(f"cvxpy found the problem {problem.status}.")
    return variable.value


class UncorrelatedStep:
    """`UncorrelatedStep(X)(L, p, b, q)` minimises tr(W'(X'LX + bQ)W) subject to W'X'XW = I, for q up to `rank`.

    With the thin SVD X = UZ and G = (ZPZ')⁻¹, W = PZ'GB, where B holds the q lowest eigenvectors of U'LU + bG.
    """

    def __init__(self, X: Floats) -> None:
        check_smaller_side(X)
        U, s, Vt = linalg.svd(X, full_matrices=False)
        self.rank = int(np.count_nonzero(s > RANK_TOLERANCE * s[0]))
        self.U, self.s, self.Vt = U[:, : self.rank], s[: self.rank, None], Vt[: self.rank]

    def __call__(self, L: Matrix, p: Floats, b: float, q: int) -> Floats:
        if q > self.rank:
            raise ValueError(f"{q} uncorrelated components need data of rank {q}, but X has rank {self.rank}.")
        scaled = self.Vt * np.sqrt(p)
        inverse = linalg.cho_solve(_factor(scaled @ scaled.T, 0), np.eye(self.rank))  # G, but for the singular values
        B = lowest_eigenvectors(self.U.T @ (L @ self.U) + b * inverse / self.s / self.s.T, q)
        return p[:, None] * (self.Vt.T @ (inverse @ (B / self.s)))


class OrthogonalStep:
    """`OrthogonalStep(X, L, rng)(p, b, q)` minimises tr(W'(X'LX + bQ)W) subject to W'W = I.

    L is positive semidefinite, and b and p are positive. Lanczos iteration finds the inverse's largest eigenvalues.
    Wide data needs no d x d matrix: with X'LX = T'T, b (T'T + bQ)⁻¹ = P − PT'(TPT' + bI)⁻¹TP.

    If d − n ≥ q and p is constant, as in a first round, any q directions in the null space of X are optimal. `rng`
    then draws them, so the outcome depends on the seed and not on the eigensolver's round-off.
    """

    def __init__(self, X: Floats, L: Matrix, rng: Any) -> None:
        self.X, self.rng, self.wide = X, rng, self.check(X)
        if self.wide:
            values, vectors = linalg.eigh(dense(L), driver="evd")
            self.T = (vectors * np.sqrt(values.clip(0))).T @ X
        else:
            self.M = X.T @ (L @ X)

    @staticmethod
    def check(X: Floats) -> bool:
        """Refuses X past the limit, which a caller can ask before it builds L. Returns whether X counts as wide."""
        n, d = X.shape
        wide = d > max(2 * n, SMALL_SQUARE)
        check_square(n if wide else d, "rows" if wide else "features", FEWER)
        return wide

    def __call__(self, p: Floats, b: float, q: int) -> Floats:
        n, d = self.X.shape
        if q >= d:
            return np.eye(d)
        if d - n >= q and np.ptp(p) == 0:
            span, W = linalg.qr(self.X.T, mode="economic")[0], self.rng.standard_normal((d, q))
            return linalg.qr(W - span @ (span.T @ W), mode="economic")[0]
        if not self.wide and (d <= max(SMALL_SQUARE, 10 * q) or np.ptp(p) == 0):
            return lowest_eigenvectors(self.M + np.diag(b / p), q)
        inverse = LinearOperator((d, d), self._inverse(p, b), dtype=float)  # type: ignore[call-arg]
        return eigsh(inverse, q, which="LA", v0=self.rng.standard_normal(d), tol=1e-10)[1][:, ::-1]

    def _inverse(self, p: Floats, b: float) -> Callable[[Floats], Floats]:
        """Multiplies by (X'LX + bQ)⁻¹, up to a factor."""
        if not self.wide:
            C = _factor(self.M.copy(), b / p)[0]
            return lambda v: dtrsv(C, dtrsv(C, v, lower=1), lower=1, trans=1)
        scaled = self.T * np.sqrt(p)
        S = linalg.solve_triangular(_factor(scaled @ scaled.T, b)[0], self.T * p, lower=True, check_finite=False)
        return lambda v: p * v - (S @ v) @ S


def lowest_eigenvectors(A: Floats, q: int) -> Floats:
    return linalg.eigh(A, subset_by_index=(0, q - 1))[1]


def _factor(gram: Floats, b: Floats | float) -> tuple[Floats, bool]:
    """Cholesky of `gram` + bI, in place. The diagonal grows by its own round-off, so that a tiny b cannot fail."""
    np.fill_diagonal(gram, gram.diagonal() * (1 + 4 * len(gram) * np.finfo(float).eps) + b)
    return linalg.cho_factor(gram.T, lower=True, overwrite_a=True)
