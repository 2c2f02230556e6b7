"""S2FS2R, semi-supervised feature selection by spline regression: a reconstruction.

Han, Yang, Yan, Ma, Sebe and Zhou (2015), IEEE TNNLS 26(2):252-264. The objective is eqs. 12 and 13 of the survey by
Zhang, Chen and Wang (2020), which defines neither the spline scatter nor the solver.

Notation: X is n x d, and W is d x c. S_w = X'HX is the within-class scatter of the labelled rows, and D_s = X'AX the
spline scatter of all rows: how much a thin-plate spline must bend to follow XW through each neighbourhood.

    min_{W'W = I} tr(W'MW) + λ ‖W‖₂,₁,  M = S_w + μ D_s
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator
from scipy.special import xlogy
from sklearn.utils import check_random_state

from ...common import l21
from ...common.arrays import Floats, Ints, Matrix
from ...common.checks import check_choice, check_n_neighbors, check_number
from ...common.inputs import UNLABELLED, Data, Target
from ...common.moments import standardize
from ...common.neighbours import nearest_neighbours
from ...common.paper import Erratum, Paper
from ...common.selector import Ranker

PAPER = Paper(
    title="Semisupervised feature selection via spline regression for video semantic recognition",
    authors="Han, Yang, Yan, Ma, Sebe and Zhou",
    year=2015,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="filter",
    data="continuous",
    complexity="O(n²d) for the neighbours, then O(d³) a round, or O(n²d) if d > 2n",
    choices=(
        "We could read only the paper's abstract. The spline scatter and the reweighted eigenproblem are recalled.",
        "A neighbourhood is a row and its 9 nearest. Its spline is a thin plate, G(r) = r² log r, over its first two "
        "principal coordinates: over the raw ones, the linear part would fit any values exactly.",
        "The spline smooths by 0.001 of the neighbourhood's mean squared radius, so that rows which coincide in the "
        "plane have a finite energy.",
        "Constant columns are left out and the others z-scored, as the objective favours a small variance.",
        "λ = 1 and μ = 0.1. A row lies in 10 neighbourhoods on average, so this μ counts it once, as S_w does. We "
        "tried μ = 1 first: the spline scatter then drowns the labels, and a copy of the class need not rank first.",
        "W has a column for each class, but fewer columns than there are features.",
        "With many more features than rows, any directions in the null space of X solve the first round. "
        "`random_state` draws them.",
    ),
    errata=(
        Erratum(
            where="Zhang, Chen and Wang (2020), before eq. 12",
            problem="The method is called S3FS3R. The paper's abstract has S2FS2R.",
            status="possibly our scanned copy",
        ),
    ),
)

SMOOTHING = 1e-3
FLAT = 1e-10  # a principal coordinate with less of the largest variance is round-off
BLOCK_CELLS = 2**20
MAX_SEMIDEFINITE = 100


def within_class(y: Ints) -> Any:
    """The operator H that takes its class's mean from each labelled row, and zeroes the others."""
    rows = np.flatnonzero(y != UNLABELLED)
    members = sparse.csr_array((np.bincount(y[rows])[y[rows]] ** -0.5, (y[rows], rows)), (y.max() + 1, len(y)))
    kept, means = aslinearoperator(sparse.diags_array(1.0 * (y != UNLABELLED))), aslinearoperator(members)
    return kept - means.T @ means


def bending_energies(points: Floats) -> Floats:
    """For each neighbourhood of k points, the top-left k x k block of [[K + ηI, Q], [Q', 0]]⁻¹.

    K_ab = G(‖z_a − z_b‖) and Q has the rows [1, z_a']. The block is P (PKP + ηI)⁻¹ P, where P projects off Q.
    """
    k = points.shape[1]
    points = points - points[:, :1]
    points -= points.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(points @ points.mT)
    values, vectors = values[:, None, -2:].clip(0), vectors[:, :, -2:]
    vectors = vectors * (values > FLAT * values[:, :, -1:])
    z = vectors * np.sqrt(values)
    squared = np.square(z[:, :, None] - z[:, None]).sum(axis=-1)
    K, P = xlogy(squared, squared) / 2, np.eye(k) - 1 / k - vectors @ vectors.mT
    radius = values.sum(axis=-1, keepdims=True) / k
    return P @ np.linalg.solve(P @ K @ P + SMOOTHING * np.where(radius > 0, radius, 1) * np.eye(k), P)


def spline_alignment(X: Floats, n_neighbors: int) -> Matrix:
    """A, the sparse n x n sum of the neighbourhoods' bending energies."""
    n, k = len(X), n_neighbors + 1
    cliques = np.column_stack([np.arange(n), nearest_neighbours(X, n_neighbors).indices])
    blocks = np.array_split(cliques, min(n, 1 + k * max(X.size, n * k) // BLOCK_CELLS))
    energies = np.concatenate([bending_energies(X[block]) for block in blocks])
    return sparse.csr_array((energies.ravel(), (cliques.repeat(k, axis=1).ravel(), np.tile(cliques, k).ravel())))


def convex_step(M: Floats) -> Callable[[Floats, float, int], Floats]:
    """The step for W as a semidefinite programme in Z = WW': min tr((M + λQ)Z), with 0 ⪯ Z ⪯ I and tr Z = c."""
    import cvxpy as cp

    def step(weights: Floats, lam: float, c: int) -> Floats:
        Z, cost = cp.Variable(M.shape, PSD=True), M + np.diag(lam / weights)
        best = l21.solve_convex(Z, cp.sum(cp.multiply(cost, Z)), np.eye(len(M)) - Z >> 0, cp.trace(Z) == c)
        return l21.lowest_eigenvectors(-best, c)

    return step


def rounds(X: Floats, L: Any, step: Callable[..., Floats], lam: float, c: int) -> Iterator[tuple[Floats, float]]:
    """W holds the c lowest eigenvectors of M + λQ, where M = X'LX. Then Q_rr = 1 / (2‖wʳ‖)."""
    weights = np.ones(X.shape[1])
    while True:
        W = step(weights, lam, c)
        F = X @ W
        yield W, float(np.vdot(F, L @ F)) + lam * l21.smooth_norm(W)
        weights = l21.reweight(W)


class S2FS2R(Ranker):
    """Ranks by the row norms of a sparse projection that keeps classes tight and bends little. Higher is better.

    `lam` > 0 weighs the penalty, and `mu`, from 0 to 1, the spline scatter. `n_neighbors` is 9 by default.
    `solver="cvxpy"` takes at most 100 features. Nothing in the objective holds the classes apart, so it favours
    features that nearly copy others. With more features than rows, the result depends on `random_state`.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        lam: float = 1.0,
        mu: float = 0.1,
        n_neighbors: int | None = None,
        solver: str = "iteration",
        max_iter: int = 300,
        tol: float | None = 1e-3,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.lam = lam
        self.mu = mu
        self.n_neighbors = n_neighbors
        self.solver = solver
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    @property
    def _target(self) -> Target:
        return "some classes"

    def _score(self, data: Data) -> Floats:
        check_choice("solver", self.solver, ("iteration", "cvxpy"))
        lam, mu = check_number("lam", self.lam, above=True), check_number("mu", self.mu, 0, 1)
        varying = ~data.constant | data.constant.all()
        X = standardize(data.X[:, varying])
        n, d = X.shape
        l21.check_smaller_side(X)
        if self.solver == "cvxpy" and d > MAX_SEMIDEFINITE:
            raise ValueError(f"solver='cvxpy' takes {MAX_SEMIDEFINITE} features, not {d:,}. Use the default solver.")
        A = spline_alignment(X, check_n_neighbors(self.n_neighbors, 9, n))
        L = within_class(data.y) + mu * aslinearoperator(A)
        if self.solver == "cvxpy":
            step = convex_step(X.T @ (L @ X))
        else:
            step = l21.OrthogonalStep(X, L @ np.eye(n) if d > n else L, check_random_state(self.random_state))
        scores = np.zeros(data.n_features)
        scores[varying] = l21.row_norms(l21.iterate(self, rounds(X, L, step, lam, min(len(data.classes), d - 1) or 1)))
        return scores
