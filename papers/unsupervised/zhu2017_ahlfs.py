"""Adaptive hypergraph learning for unsupervised feature selection (AHLFS): a reconstruction.

Zhu, Zhu, Zhang, Hu and He (2017), Proceedings of IJCAI, 3581-3587, doi:10.24963/ijcai.2017/501. We could read only the
abstract. The objective is eq. 2-8 of the AHUFS thesis, and the solver is ours:

    J = tr(Y'Δ(H, w)Y) + α ‖w‖² + β ‖W‖₂,₁   subject to Y'Y = I, w > 0 and Σw = 1.

Notation: Y = ZW is the n x q projection of the scaled data, H a hypergraph of the rows, w its hyperedges' weights and Δ
its normalised Laplacian.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Floats, Matrix
from ...common.checks import check_number
from ...common.graphs import inverse_root
from ...common.hypergraph_ranker import HypergraphRanker, Round
from ...common.hypergraphs import knn_hypergraph, normalized_laplacian
from ...common.l21 import UncorrelatedStep, reweight, smooth_norm
from ...common.paper import Erratum, Paper
from ...common.simplex import project_simplex

PAPER = Paper(
    title="Adaptive Hypergraph Learning for Unsupervised Feature Selection",
    authors="Zhu, Zhu, Zhang, Hu and He",
    year=2017,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d) a round",
    choices=(
        "A round solves for W, rebuilds H from the projected rows, and solves for w with the vertex degrees held. The "
        "last two steps may raise the objective, so a fixed 30 rounds are run.",
        "A hyperedge is a row with its k nearest. As we recall it, the paper uses a threshold on the distance instead.",
        "α is by default nq, at which the weights vary by about their own size. A constant α would leave only a few "
        "hyperedges on large data.",
        "The columns are centred and scaled to unit length for the projection, which has n_clusters − 1 dimensions.",
    ),
    errata=(
        Erratum(
            where="the AHUFS thesis, eq. 2-8",
            problem="It asks for w > 0, but at a small α the minimiser has zeros. We floor w at 1e-6/n.",
            status="confirmed",
        ),
    ),
)

FLOOR = 1e-6  # of the mean weight


def update_weights(H: Matrix, w: Floats, Y: Floats, alpha: float) -> Floats:
    """With D_v held, tr(Y'ΔY) = q − Σ_e w_e g_e, where g_e = ‖H_e' D_v^(−1/2) Y‖² / |e|. So w projects g / 2α."""
    g = ((H.T @ (Y * inverse_root(H @ w)[:, None])) ** 2).sum(axis=1) / H.sum(axis=0)
    w = np.maximum(project_simplex(g / (2 * alpha)), FLOOR / len(w))
    return w / w.sum()


class AHLFS(HypergraphRanker):
    """A reconstruction of AHLFS. Ranks without labels, for `n_clusters` clusters; higher is better.

    `alpha` keeps the hyperedges' weights even (by default it is rows x (`n_clusters` − 1)), and `beta` makes W
    row-sparse. A hyperedge holds a row and its `n_neighbors` nearest (5 by default).
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        alpha: float | None = None,
        beta: float = 0.3,
        max_iter: int = 30,
        tol: float | None = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.beta = beta
        self.max_iter = max_iter
        self.tol = tol

    def _rounds(self, X: Floats, Z: Floats, step: UncorrelatedStep, k: int, q: int) -> Iterator[Round]:
        alpha = len(X) * q if self.alpha is None else check_number("alpha", self.alpha, above=True)
        beta = check_number("beta", self.beta, above=True)
        H, w, p = knn_hypergraph(X, k), np.full(len(X), 1 / len(X)), np.ones(Z.shape[1])
        while True:
            W = step(normalized_laplacian(H, w), p, beta, q)
            p, Y = reweight(W), Z @ W
            H = knn_hypergraph(Y, k)
            w = update_weights(H, w, Y, alpha)
            yield (W, H, w), np.vdot(Y, normalized_laplacian(H, w) @ Y) + alpha * w @ w + beta * smooth_norm(W)
