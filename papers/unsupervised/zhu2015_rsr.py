"""RSR: a few features represent all the others, under a loss that forgives outlying rows.

Zhu, Zuo, Zhang, Hu and Shiu (2015), Pattern Recognition 48(2):438-446. The steps follow the authors' code.

Notation: W is d x d, and the objective is ‖X − XW‖₂,₁ + λ‖W‖₂,₁. With the thin SVD X = TV', both norms are those of
the d x min(n, d) matrix WV and the target T, so wide data needs no d x d matrix.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Floats
from ...common.checks import check_choice, check_number
from ...common.inputs import Data
from ...common.l21 import RANK_TOLERANCE, Ridge, check_smaller_side, iterate, reweight, smooth_norm, solve_convex
from ...common.paper import Paper
from ...common.row_sparse import SMOOTHING, SOLVERS, RowSparseRanker

PAPER = Paper(
    title="Unsupervised feature selection by regularized self-representation",
    authors="Zhu, Zuo, Zhang, Hu and Shiu",
    year=2015,
    evidence="primary",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(nd · min(n, d)) a round",
    choices=(
        "The demonstration has λ = 0.1, but λ carries the unit of X, and with more rows than features a small one "
        "gives W = I, which ranks nothing. Our default comes from the singular values of X.",
        "The code runs 50 rounds from G = I. We start from G = λI, whatever the unit, and stop at a relative change "
        "of 10⁻⁴. The problem is convex, so the minimum is the same.",
    ),
)


def default_penalty(X: Floats, s: Floats) -> float:
    """√(n/d) times the median non-zero singular value.

    If all singular values were equal, this would be about the λ at which W falls from an exact representation to 0.
    """
    return float(np.sqrt(X.shape[0] / X.shape[1]) * np.median(s[s > RANK_TOLERANCE * s[0]]))


def convex_representation(X: Floats, T: Floats, lam: float) -> Floats:
    """min ‖T − XW‖₂,₁ + λ‖W‖₂,₁, by cvxpy."""
    import cvxpy as cp

    W = cp.Variable((X.shape[1], T.shape[1]))
    return solve_convex(W, cp.mixed_norm(T - X @ W, 2, 1) + lam * cp.mixed_norm(W, 2, 1))


def rounds(X: Floats, T: Floats, lam: float, solver: str) -> Iterator[tuple[Floats, float]]:
    """W = (X'G⁻¹X + λQ)⁻¹X'G⁻¹T, and then G_jj = 2‖(T − XW)ʲ‖ and Q_ii = 1 / 2‖wⁱ‖. cvxpy needs one round."""
    p, root = np.ones(X.shape[1]), np.full((len(X), 1), np.sqrt(lam))
    eps = SMOOTHING * float(np.vdot(X, X)) / len(X)
    while True:
        W = convex_representation(X, T, lam) if solver == "cvxpy" else Ridge(X / root)(T / root, p, lam)
        residual = T - X @ W
        p, root = reweight(W, eps=SMOOTHING), np.sqrt(reweight(residual, eps=eps))[:, None]
        yield W, smooth_norm(residual, eps=eps) + lam * smooth_norm(W, eps=SMOOTHING)
        if solver == "cvxpy":
            return


class RSR(RowSparseRanker):
    """Ranks by the row norms of W, without labels. Higher is better.

    `lam` weighs the sparsity, in the unit of X. By default it comes from the data, and `lam_` holds it. `weights_` is
    WV, whose row norms are W's. X is used as it is: scale columns that have different units first. `solver="cvxpy"`
    solves the convex problem as it is stated.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        lam: float | None = None,
        max_iter: int = 300,
        tol: float | None = 1e-4,
        solver: str = "iteration",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.lam = lam
        self.max_iter = max_iter
        self.tol = tol
        self.solver = solver

    def _weights(self, data: Data) -> Floats:
        check_choice("solver", self.solver, SOLVERS)
        check_smaller_side(data.X)
        U, s, _ = np.linalg.svd(data.X, full_matrices=False)
        self.lam_ = default_penalty(data.X, s) if self.lam is None else check_number("lam", self.lam, above=True)
        return iterate(self, rounds(data.X, U * s, self.lam_, self.solver))
