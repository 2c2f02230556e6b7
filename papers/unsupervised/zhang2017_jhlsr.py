"""Joint hypergraph learning and sparse regression (JHLSR), without labels: a reconstruction.

Zhang, Bai, Liang and Hancock (2017), Pattern Recognition. We could read only the abstract. The objective is eq. 2-9 of
the AHUFS thesis with A = I, and the solver is ours:

    J = ‖YY' − K‖² + μ tr(Y'L(w)Y) + λ ‖W‖₂,₁ + γ ‖w‖²   subject to w ≥ 0 and Σw = 1.

Notation: Y = ZW is the n x q projection of the scaled data, K the rows' similarities, w the weights of a fixed
hypergraph's hyperedges, and L its Laplacian, scaled to a mean vertex degree of 1.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import aslinearoperator
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import KernelCenterer

from ...common.arrays import Floats, Matrix
from ...common.checks import check_number, check_square
from ...common.graphs import heat, pairwise_width
from ...common.hypergraph_ranker import HypergraphRanker, Round
from ...common.hypergraphs import knn_hypergraph, laplacian, scatter
from ...common.l21 import UncorrelatedStep, reweight, smooth_norm
from ...common.paper import Erratum, Paper
from ...common.simplex import project_simplex

PAPER = Paper(
    title="Joint hypergraph learning and sparse regression for feature selection",
    authors="Zhang, Bai, Liang and Hancock",
    year=2017,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d) a round",
    choices=(
        "Only the unsupervised case is built: A = I, and K is the doubly centred Gaussian kernel, scaled to unit norm.",
        "A hyperedge is a row with its k nearest. As we recall it, the paper finds them by sparse coding instead.",
        "The Laplacian is not normalised, so that the weights have an exact step. With the l2,1 norm reweighted, W "
        "has one too, and the objective cannot rise.",
        "γ is by default set from the first projection, so that the weights vary by about their own size.",
        "The columns are centred and scaled to unit length for the projection, which has n_clusters − 1 dimensions.",
    ),
    errata=(
        Erratum(
            where="the AHUFS thesis, after eq. 2-9",
            problem="It says that the term γ‖w‖² sets useless hyperedges to 0. That term evens the weights out: the "
            "zeros come from the Laplacian term, and contradict w > 0.",
            status="confirmed",
        ),
    ),
)


def similarity(X: Floats) -> Floats:
    """K. It is centred because YY' is."""
    check_square(len(X), "rows", "Fit on a sample of them.")
    K = euclidean_distances(X - X[0], squared=True)
    K = KernelCenterer().fit(heat(K, pairwise_width(X), out=K)).transform(K, copy=False)  # one n x n matrix throughout
    K /= np.linalg.norm(K)
    return K


def update_projection(Z: Floats, step: UncorrelatedStep, A: Matrix, p: Floats, lam: float, q: int) -> Floats:
    """The W that minimises ‖Y'Y‖² + tr(Y'AY) + λ Σ_i ‖wⁱ‖²/p_i, which is J's majoriser for A = μL − 2K.

    The last two terms are one quadratic form in Y. So Y holds its lowest eigenvectors, and one with the eigenvalue e
    has the squared length max(−e/2, 0).
    """
    W = step(A, p, lam, q)
    Y = Z @ W
    eigenvalues = (Y * (A @ Y)).sum(axis=0) + lam * (1 / p) @ W**2
    return W * np.sqrt(np.maximum(-eigenvalues / 2, 0))


class JHLSR(HypergraphRanker):
    """A reconstruction of JHLSR. Ranks without labels, for `n_clusters` clusters; higher is better.

    `mu` weights the hypergraph, `lam` makes W row-sparse, and `gamma` keeps the hyperedges' weights even (by default
    it comes from the data). A hyperedge holds a row and its `n_neighbors` nearest (5 by default). A `mu` or `lam` that
    leaves W = 0 is an error. It takes at most 20,000 rows.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        n_clusters: int = 2,
        n_neighbors: int | None = None,
        mu: float = 0.1,
        lam: float = 0.001,
        gamma: float | None = None,
        max_iter: int = 100,
        tol: float | None = 1e-4,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.mu = mu
        self.lam = lam
        self.gamma = gamma
        self.max_iter = max_iter
        self.tol = tol

    def _rounds(self, X: Floats, Z: Floats, step: UncorrelatedStep, k: int, q: int) -> Iterator[Round]:
        mu, lam = check_number("mu", self.mu), check_number("lam", self.lam, above=True)
        gamma = None if self.gamma is None else check_number("gamma", self.gamma, above=True)
        n, K, H = len(X), similarity(X), knn_hypergraph(X, k) / (k + 1)
        w, p = np.full(n, 1 / n), np.ones(Z.shape[1])
        while True:
            W = update_projection(Z, step, mu * laplacian(H, n * w) - 2 * aslinearoperator(K), p, lam, q)
            if not W.any():
                raise ValueError(f"mu={mu:g} and lam={lam:g} leave every feature a weight of 0. Lower them.")
            p, Y = reweight(W), Z @ W
            s = mu * n * scatter(H, Y)  # the Laplacian term is w's
            gamma = gamma or n * s.mean() or 1.0
            w = project_simplex(-s / (2 * gamma))
            misfit = np.sum((Y.T @ Y) ** 2) - 2 * np.vdot(Y, K @ Y) + 1  # ‖K‖ = 1
            yield (W, H, w), float(misfit + w @ s + lam * smooth_norm(W) + gamma * w @ w)
