"""FS-Manifold: the features with which an SVM has a wide margin and is smooth on the neighbour graph of all rows.

Xu, King, Lyu and Jin (2010), Discriminative semi-supervised feature selection via manifold regularization, IEEE Trans.
Neural Networks 21(7):1033-1047. We read the abstract, and the outline in Zhang, Chen and Wang (2020), section 4.2.

Notation: X and y = ±1 are the labelled rows; Z is the graph's XᵀLX over all rows, and RᵀR = ρZ; m of d features are
wanted; p in [0, 1]^d with Σp = m are their relaxed indicators, and P = diag(p); β = α ∘ y. The problem is

    min_p min_{w, b}  ½ Σ_r w_r²/p_r + C Σ_i max(0, 1 − y_i (wᵀx_i − b)) + (ρ/2) wᵀZw,

or by the SVM's dual, min_p max_α φ(p, α) with φ = Σα − ½ βᵀXΓXᵀβ and Γ = P(I + ρZP)⁻¹. φ is convex in p.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import Bounds, LinearConstraint, brentq, milp, minimize
from sklearn.exceptions import ConvergenceWarning

from ...common.arrays import Floats, Matrix
from ...common.checks import check_choice, check_count, check_n_features, check_number, check_square, warn_unconverged
from ...common.graphs import knn_graph, laplacian
from ...common.inputs import Data, Target
from ...common.l21 import check_smaller_side, solve_convex
from ...common.moments import standardize
from ...common.paper import Paper
from ...common.selector import Selector
from ...common.svm import solve_duals
from ...common.ties import best_first

PAPER = Paper(
    title="Discriminative semi-supervised feature selection via manifold regularization",
    authors="Xu, King, Lyu and Jin",
    year=2010,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="embedded",
    data="continuous",
    complexity="O(d min(n, d)² + an SVM, an LP and a QP) a round",
    choices=(
        "We could read the abstract only. The SVM with its graph penalty is as Chen et al. (2020, eq. 15) restate it. "
        "The relaxation and the level method are recalled.",
        "Γ is the exact dual of the relaxed problem. As we recall it, the paper uses the upper bound "
        "(1 − τ)²P + (τ²/ρ)Z⁻¹, which needs Z to be invertible.",
        "The graph joins 20 neighbours with heat weights, on z-scores. Z is divided by the sum of the weights, so "
        "that ρ means the same for any number of rows.",
        "C = 1 and ρ = 10 are fixed, not cross-validated: a few labels cannot choose them. The level is λ = 0.9, "
        "and the gap is relative.",
        "Features rank by p, and those at the same bound by the slope of φ.",
    ),
)

P_DECIMALS = 5  # the solvers' tolerances decide the rest


def penalty_root(X: Floats, S: Matrix, rho: float) -> Floats:
    """An R of min(n, d) rows with RᵀR = ρZ. wᵀZw is the weighted mean of (wᵀx_i − wᵀx_j)² over the edges of S."""
    L, wide = laplacian(S) * (2 * rho / S.sum()), X.shape[1] > len(X)
    values, vectors = np.linalg.eigh(L.toarray() if wide else X.T @ (L @ X))
    root = (vectors * np.sqrt(values.clip(0))).T
    return root @ X if wide else root


def svm_cvxpy(K: Floats, y: Floats, C: float, start: Floats) -> Floats:
    """The inner problem: max_α Σα − ½ (α ∘ y)ᵀK(α ∘ y), with 0 ≤ α ≤ C and αᵀy = 0. Returns β."""
    import cvxpy as cp

    alpha = cp.Variable(len(y))
    phi = cp.sum(alpha) - cp.quad_form(cp.multiply(alpha, y), cp.psd_wrap(K)) / 2
    return y * solve_convex(alpha, -phi, alpha >= 0, alpha <= C, alpha @ y == 0)


def lower_bound_cvxpy(G: Floats, c: Floats, m: int) -> float:
    """The linear programme min_p max_s h_s(p), over the planes h_s(p) = G_s p + c_s."""
    import cvxpy as cp

    p = cp.Variable(G.shape[1])
    return float(np.max(G @ solve_convex(p, cp.max(G @ p + c), p >= 0, p <= 1, cp.sum(p) == m) + c))


def project_cvxpy(present: Floats, G: Floats, room: Floats, m: int) -> Floats:
    """The quadratic programme for the nearest p in the level set Gp ≤ room."""
    import cvxpy as cp

    p = cp.Variable(len(present))
    return solve_convex(p, cp.sum_squares(p - present), p >= 0, p <= 1, cp.sum(p) == m, G @ p <= room).clip(0, 1)


def svm_warm(K: Floats, y: Floats, C: float, start: Floats) -> Floats:
    betas = start[None].copy()
    if not solve_duals(K, y[None], C, betas):
        warnings.warn("An SVM of FSManifold did not converge. Lower C.", ConvergenceWarning, stacklevel=2)
    return betas[0]


def lower_bound_highs(G: Floats, c: Floats, m: int) -> float:
    """The variables are p and the height t."""
    s, d = G.shape
    is_t = np.append(np.zeros(d), 1)
    rows = [LinearConstraint(np.column_stack([G, -np.ones(s)]), ub=-c), LinearConstraint(1 - is_t, m, m)]
    bounds = Bounds(np.where(is_t, -np.inf, 0), np.where(is_t, np.inf, 1))
    return milp(is_t, constraints=rows, bounds=bounds, options={"presolve": False}).fun


def project_dual(present: Floats, G: Floats, room: Floats, m: int) -> Floats:
    """Through the dual, which has a multiplier for each plane and one for Σp, however many features there are."""
    means = G.mean(axis=1)  # Σp is fixed, so each plane can be made orthogonal to that constraint
    A, b = np.vstack([G - means[:, None], np.ones_like(present)]), np.append(room - m * means, m)
    norms = np.linalg.norm(A, axis=1).clip(1e-12)
    A, b = A / norms[:, None], b / norms

    def minus_dual(mu: Floats) -> tuple[float, Floats]:
        p = (present - mu @ A).clip(0, 1)
        slack = b - A @ p
        return float(mu @ slack - np.sum((p - present) ** 2) / 2), slack

    bounds, options = [(0, None)] * len(G) + [(None, None)], {"ftol": 0, "gtol": 1e-8, "maxiter": 500}
    q = present - minimize(minus_dual, np.zeros(len(b)), jac=True, bounds=bounds, options=options).x @ A
    # The bounds of the level method hold for any feasible p, so only Σp = m has to be exact.
    return (q - brentq(lambda shift: (q - shift).clip(0, 1).sum() - m, q.min() - 1, q.max())).clip(0, 1)


class Solver(NamedTuple):
    svm: Callable[[Floats, Floats, float, Floats], Floats]
    lower_bound: Callable[[Floats, Floats, int], float]
    project: Callable[[Floats, Floats, Floats, int], Floats]


SOLVERS = {
    "iteration": Solver(svm_warm, lower_bound_highs, project_dual),
    "cvxpy": Solver(svm_cvxpy, lower_bound_cvxpy, project_cvxpy),
}


class Saddle(NamedTuple):
    """max_α φ at one p: its value, its gradient in p, and the β that attains it."""

    p: Floats
    value: float
    gradient: Floats
    beta: Floats


@dataclass(frozen=True)
class Problem:
    X: Floats
    y: Floats
    R: Floats
    C: float
    solver: Solver

    def at(self, p: Floats, start: Floats) -> Saddle:
        """An SVM with the kernel XΓXᵀ = UPXᵀ, where U = X(I + ρPZ)⁻¹. Then ∂φ/∂p_r = −½ (βᵀU)_r²."""
        used = p > 0
        R, X, weights = self.R[:, used], self.X[:, used], p[used]
        middle = cho_factor(np.eye(len(R)) + (R * weights) @ R.T)  # Woodbury's identity
        U = self.X - cho_solve(middle, (R * weights) @ X.T).T @ self.R
        K = (U[:, used] * weights) @ X.T
        beta = self.solver.svm((K + K.T) / 2, self.y, self.C, start)
        return Saddle(p, float(beta @ self.y - beta @ K @ beta / 2), -((beta @ U) ** 2) / 2, beta)


def level_method(problem: Problem, m: int, level: float, tol: float, max_iter: int) -> tuple[Saddle, Floats]:
    """The best point found, and the lower and upper bound after each round."""
    d = problem.X.shape[1]
    best = point = problem.at(np.full(d, m / d), np.zeros_like(problem.y))
    if m == d:  # no other p is feasible
        return best, np.full((1, 2), best.value)
    G, c, bounds = np.empty((0, d)), np.empty(0), []
    while True:
        G, c = np.vstack([G, point.gradient]), np.append(c, point.value - point.gradient @ point.p)
        best = point if point.value < best.value else best
        upper = best.value  # also the unit of the planes, as the solvers' tolerances are absolute
        lower = upper * problem.solver.lower_bound(G / upper, c / upper, m)
        bounds.append((lower, upper))
        if upper - lower <= tol * upper or len(bounds) == max_iter:
            return best, np.array(bounds)
        height = level * upper + (1 - level) * lower
        point = problem.at(problem.solver.project(point.p, G / upper, (height - c) / upper, m), point.beta)


class FSManifold(Selector):
    """Solves the min-max problem by the level method, for two classes. -1 marks an unlabelled row.

    The solution depends on `n_features_to_select`, so refit for each size.

    Parameters
    ----------
    C : the price of a margin error.
    rho : the price of roughness on the graph. 0 leaves the graph out.
    n_neighbors : of the graph. None is 20, capped by the data.
    scale : z-score the features first. Without it their units affect the selection.
    level : λ, the place of the level between the lower bound (0) and the upper bound (1).
    tol : the relative gap between the bounds at which to stop. The solvers reach about 1e-6.
    solver : "cvxpy" solves the inner SVM, the linear programme and the projection as they are stated. "iteration" takes
        the same steps several times faster.

    Attributes after `fit`
    ----------------------
    scores_ : the relaxed indicators p. Higher is better.
    n_iter_, objective_, lower_bound_ : the number of rounds, and the upper and the lower bound after each.
    gap_ : the relative duality gap after each round.
    """

    depends_on_size = True

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        C: float = 1.0,
        rho: float = 10.0,
        n_neighbors: int | None = None,
        scale: bool = True,
        level: float = 0.9,
        tol: float = 1e-3,
        max_iter: int = 200,
        solver: str = "iteration",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.C = C
        self.rho = rho
        self.n_neighbors = n_neighbors
        self.scale = scale
        self.level = level
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver

    @property
    def _target(self) -> Target:
        return "some of two classes"

    def _select(self, data: Data) -> None:
        size, varying = check_n_features(self.n_features_to_select, data.n_features), data.varying()
        level, tol = check_number("level", self.level, 0.01, 0.99), check_number("tol", self.tol, above=True)
        max_iter = check_count("max_iter", self.max_iter)
        problem = self._problem(data.X[:, varying], data)
        best, bounds = level_method(problem, min(size, len(varying)), level, tol, max_iter)
        (self.lower_bound_, self.objective_), self.n_iter_ = bounds.T, len(bounds)
        self.gap_ = 1 - self.lower_bound_ / self.objective_
        if self.gap_[-1] > tol:
            warn_unconverged(type(self).__name__, max_iter, tol)
        scores, order = np.zeros(data.n_features), best_first(-best.gradient)
        scores[varying] = best.p
        order = order[np.argsort(-best.p[order].round(P_DECIMALS), kind="stable")]
        self._keep_order(data, data.then_constants(varying[order]), scores, size)

    def _problem(self, X: Floats, data: Data) -> Problem:
        check_choice("solver", self.solver, SOLVERS)
        C, rho, known = check_number("C", self.C, above=True), check_number("rho", self.rho), data.labelled
        check_square(int(known.sum()), "labelled rows", "Keep the labels of a sample.")
        check_smaller_side(X)
        X = standardize(X) if self.scale else X - X.mean(axis=0)  # a shift changes only the precision
        R = penalty_root(X, knn_graph(X, self.n_neighbors, paper_value=20), rho) if rho else X[:0]
        return Problem(X[known], 2.0 * data.y[known] - 1, R, C, SOLVERS[self.solver])
