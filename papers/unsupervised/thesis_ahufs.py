"""Adaptive hypergraph unsupervised feature selection (AHUFS): a reconstruction, not the author's objective.

From a Chinese thesis, 基于自适应超图的无监督特征选择方法研究. Our copy has no title page and stops just after eq. 3-3,
before the objective. Its prose fixes the parts: a k-NN hypergraph for each of five similarities, one common hypergraph
learnt from them, hyperedge weights, and a projection with an l2,1 penalty and an orthogonality constraint. We join
them as AHLFS (the thesis's eq. 2-8) with a consensus term:

    J = (1/q) tr(Y'L(H, w)Y) + (β/q) ‖W‖₂,₁ + (α/nV) Σ_v ‖H − H_v‖² + (γ/n) ‖w − 1‖²
    subject to Y'Y = I, H ≥ 0, H'1 = 1, w ≥ 0 and Σw = n.

Notation: Y = ZW is the n x q projection of the scaled data. H_v is the v-th of V base hypergraphs, with columns that
sum to 1. H is the common hypergraph, w its hyperedges' weights, and L = diag(Hw) − H diag(w) H'.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from ...common.arrays import Floats, Matrix
from ...common.checks import check_choice, check_number
from ...common.graphs import inverse_root
from ...common.hypergraph_ranker import HypergraphRanker, Round
from ...common.hypergraphs import SIMILARITIES, centres, knn_hypergraphs, laplacian, normalized_laplacian, scatter
from ...common.l21 import EPS, OrthogonalStep, UncorrelatedStep, reweight, smooth_norm
from ...common.paper import Erratum, Paper
from ...common.simplex import project_simplex
from ...common.ties import TOLERANCE

PAPER = Paper(
    title="Unsupervised feature selection based on adaptive hypergraphs",
    authors="A thesis whose author and year our copy omits",
    year=None,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d) a round",
    choices=(
        "The objective, its solver and every default are ours. The defaults were chosen on Yale, warpPIE10P and "
        "lung_discrete.",
        "The consensus is the mean squared distance between incidence matrices, and memberships are soft.",
        "The orthogonality constraint is W'X'XW = I, which the thesis describes in the same words for AHLFS.",
        "The Laplacian is not normalised, which departs from eq. 3-3: only then does every step lower the objective.",
        "The columns are centred and scaled to unit length for the projection, which has n_clusters − 1 dimensions. "
        "Histogram intersection and χ² see them scaled to [0, 1], and the other similarities as given.",
    ),
    errata=(
        Erratum(
            where="eq. 3-3",
            problem="It has D_e^(−1/2) for Zhou's D_e^(−1), which makes the Laplacian indefinite.",
            status="possibly our scanned copy",
        ),
        Erratum(
            where="section 1.3",
            problem="The Gaussian kernel and the Euclidean distance give the same k-NN hypergraph, so the five "
            "hypergraphs are four.",
            status="confirmed",
        ),
    ),
)

BLOCK_CELLS = 2**16


def printed_laplacian(H: Matrix, w: Floats) -> Floats:
    """Eq. 3-3 as printed, I − D_v^(−1/2) H diag(w) D_e^(−1/2) H' D_v^(−1/2). It is indefinite, so no fit uses it."""
    B = sparse.diags_array(inverse_root(H @ w)) @ H
    return np.eye(H.shape[0]) - B @ sparse.diags_array(w * inverse_root(H.sum(axis=0))) @ B.T


def disagreements(H: Matrix, bases: Sequence[Matrix]) -> Floats:
    """‖H − H_v‖² / n for each base hypergraph."""
    return np.array([((H - base).data ** 2).sum() for base in bases]) / H.shape[1]


def update_hypergraph(target: Matrix, Y: Floats, M: Floats, pull: Floats) -> Matrix:
    """H_e = the projection of target_e − pull_e ‖y_i − m_e‖² onto the simplex, for each hyperedge e with centre m_e."""
    # The projection ignores what is constant within a hyperedge, such as ‖m_e‖².
    left, right = pull[:, None] * np.column_stack([2 * M, -np.ones(len(M))]), np.vstack([Y.T, (Y**2).sum(axis=1)])
    target, step = sparse.csr_array(target.T), 1 + BLOCK_CELLS // len(Y)
    blocks = (left[top : top + step] @ right + target[top : top + step] for top in range(0, len(M), step))
    # Where pull_e = 0, the target's zeros lie on the threshold. Round-off must not make their rows members.
    return sparse.vstack([sparse.csr_array(H * (H > TOLERANCE)) for H in map(project_simplex, blocks)]).T


def update_weights(s: Floats, gamma: float, q: int) -> Floats:
    """w = the projection of −n s / 2γq onto the simplex of sum n, where s holds the hyperedges' scatter."""
    return project_simplex(-len(s) * s / (2 * gamma * q), len(s))


class AHUFS(HypergraphRanker):
    """A reconstruction of AHUFS. Ranks without labels, for `n_clusters` clusters; higher is better.

    `alpha` ties the common hypergraph to the base ones, `beta` makes W row-sparse, and `gamma` keeps the hyperedges'
    weights even. There is a base hypergraph for each of `similarities`, with `n_neighbors` (5 by default) beside each
    row. `adaptive=False` keeps their mean, with equal weights. It takes at most 20,000 rows.

    Three parameters give other readings of the thesis. `laplacian="normalized"` is eq. 3-3, corrected; the objective
    may then rise. `consensus="learned"` sums unsquared distances, which weights each base hypergraph by its
    agreement. `constraint="orthonormal"` is W'W = I; on wide data its start is arbitrary, and `random_state` draws it.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        alpha: float = 1.0,
        beta: float = 0.3,
        gamma: float = 0.1,
        similarities: Sequence[str] = SIMILARITIES,
        adaptive: bool = True,
        laplacian: str = "unnormalized",
        consensus: str = "equal",
        constraint: str = "uncorrelated",
        max_iter: int = 100,
        tol: float | None = 1e-3,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.similarities = similarities
        self.adaptive = adaptive
        self.laplacian = laplacian
        self.consensus = consensus
        self.constraint = constraint
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _rounds(self, X: Floats, Z: Floats, step: UncorrelatedStep, k: int, q: int) -> Iterator[Round]:
        """tr(Y'LY) is the least Σ_e w_e Σ_i H_ie ‖y_i − m_e‖² over the centres, so each step minimises one block."""
        self._check_parameters()
        n, rng, normalized = len(X), check_random_state(self.random_state), self.laplacian == "normalized"
        bases = [H / (k + 1) for H in knn_hypergraphs(X, k, self.similarities)]
        power, smoothing = (0.5, EPS) if self.consensus == "learned" else (1, 0)
        H, w, p = _mixture(bases, np.ones(len(bases))), np.ones(n), np.ones(Z.shape[1])
        while True:
            L = (normalized_laplacian if normalized else laplacian)(H, w)
            if self.constraint == "orthonormal":
                W = OrthogonalStep(Z, L @ np.eye(n), rng)(p, self.beta, q)
            else:
                W = step(L, p, self.beta, q)
            p, Y = reweight(W), Z @ W
            if self.adaptive:
                held = Y * inverse_root(H @ w)[:, None] if normalized else Y  # D_v is held during the two steps
                slopes = power * (disagreements(H, bases) + smoothing) ** (power - 1)  # the consensus term's tangent
                pull = n * w / (2 * self.alpha * slopes.mean() * q)
                H = update_hypergraph(_mixture(bases, slopes), held, centres(H, held), pull)
                w = update_weights(scatter(H, held), self.gamma, q)
            smoothness = w @ scatter(H, Y * inverse_root(H @ w)[:, None] if normalized else Y)
            consensus = np.mean((disagreements(H, bases) + smoothing) ** power)
            J = (smoothness + self.beta * smooth_norm(W)) / q + self.alpha * consensus + self.gamma * w.var()
            yield (W, H, w), J

    def _check_parameters(self) -> None:
        for name in ("alpha", "beta", "gamma"):
            check_number(name, getattr(self, name), above=True)
        check_choice("adaptive", self.adaptive, (True, False))
        check_choice("laplacian", self.laplacian, ("unnormalized", "normalized"))
        check_choice("consensus", self.consensus, ("equal", "learned"))
        check_choice("constraint", self.constraint, ("uncorrelated", "orthonormal"))
        if np.ndim(self.similarities) != 1 or not len(self.similarities):
            raise ValueError(f"similarities must list some of {SIMILARITIES}, not {self.similarities!r}.")


def _mixture(bases: Sequence[Matrix], weights: Floats) -> Matrix:
    return sum(base * share for base, share in zip(bases, weights / weights.sum(), strict=True))
