"""Sparse hypergraphs over the rows of X, and their Laplacians (Zhou, Huang and Schölkopf 2006).

H is the vertices x hyperedges incidence matrix, whose entries may be soft. w holds the hyperedges' weights,
D_v = diag(Hw) and D_e = diag(H'1). A hyperedge of m vertices puts m² entries into a Laplacian, so none is formed.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.preprocessing import minmax_scale, normalize

from .arrays import Floats, Matrix
from .checks import check_choice, check_square
from .graphs import inverse_root
from .neighbours import nearest_neighbours
from .ties import TOLERANCE

SIMILARITIES = ("histogram", "chi2", "gaussian", "euclidean", "cosine")
BLOCK_ROWS = 64


def knn_hypergraph(X: Floats, k: int, similarity: str = "euclidean") -> Matrix:
    """Hyperedge j holds row j and the k rows most similar to it, the earlier in a tie.

    "histogram", Σ min(a, b), and "chi2", −Σ (a − b)²/(a + b), see each column scaled to [0, 1].
    """
    check_choice("A similarity", similarity, SIMILARITIES)
    if similarity in ("histogram", "chi2"):
        kernel = _histogram_intersection if similarity == "histogram" else additive_chi2_kernel
        others = _most_similar(np.ascontiguousarray(minmax_scale(X)), k, kernel)
    else:
        # On the unit sphere distance falls as the cosine rises. A row of zeros gets an axis of its own.
        points = np.column_stack([normalize(X), ~X.any(axis=1)]) if similarity == "cosine" else X
        others = nearest_neighbours(points, k).directed()
    return sparse.csc_array(others.T + sparse.eye_array(len(X)))


def knn_hypergraphs(X: Floats, k: int, similarities: Sequence[str]) -> list[Matrix]:
    """One for each similarity. The Gaussian kernel falls with the Euclidean distance, so those two are the same."""
    names = ["euclidean" if name == "gaussian" else name for name in similarities]
    built = {name: knn_hypergraph(X, k, name) for name in dict.fromkeys(names)}
    return [built[name] for name in names]


def _histogram_intersection(A: Floats, B: Floats) -> Floats:
    """Σ min(a, b) = (Σa + Σb − Σ|a − b|) / 2."""
    return (A.sum(axis=1)[:, None] + B.sum(axis=1) - cdist(A, B, "cityblock")) / 2


def _most_similar(X: Floats, k: int, kernel: Callable[[Floats, Floats], Floats]) -> Matrix:
    check_square(len(X), "rows", "Fit on a sample of them.")
    S, chosen = np.empty((len(X), len(X))), []
    for top in range(0, len(X), BLOCK_ROWS):
        rows = slice(top, top + BLOCK_ROWS)
        S[top:, rows] = kernel(X[top:], X[rows])
        S[rows, top:] = S[top:, rows].T
        block, slack = S[rows].copy(), TOLERANCE * X.shape[1]
        np.fill_diagonal(block[:, top:], -np.inf)
        margins = block - np.partition(block, -k)[:, [-k]]
        above, tied = margins > slack, np.abs(margins) <= slack
        chosen.append(sparse.csr_array(above | tied & (tied.cumsum(axis=1) <= k - above.sum(axis=1)[:, None])))
    return sparse.vstack(chosen, dtype=float)


def laplacian(H: Matrix, w: Floats) -> LinearOperator:
    """L = D_v − H diag(w) D_e⁻¹ H', so that y'Ly = Σ_e w_e `scatter`_e."""
    incidence = aslinearoperator(H)
    return _diagonal(H @ w) - incidence @ _diagonal(w / H.sum(axis=0)) @ incidence.T


def normalized_laplacian(H: Matrix, w: Floats) -> LinearOperator:
    """Zhou's Δ = I − Θ = D_v^(−1/2) L D_v^(−1/2). A vertex in no hyperedge has a zero row."""
    scale = _diagonal(inverse_root(H @ w))
    return scale @ laplacian(H, w) @ scale


def _diagonal(values: Floats) -> LinearOperator:
    return aslinearoperator(sparse.diags_array(values))


def centres(H: Matrix, Y: Floats) -> Floats:
    """m_e, the mean of Y's rows in each hyperedge."""
    return H.T @ Y / H.sum(axis=0)[:, None]


def scatter(H: Matrix, Y: Floats) -> Floats:
    """Σ_i H_ie ‖y_i − m_e‖² for each hyperedge e."""
    return np.maximum(H.T @ (Y**2).sum(axis=1) - H.sum(axis=0) * (centres(H, Y) ** 2).sum(axis=1), 0)


def smoothest(L: Matrix, trivial: Floats, q: int) -> tuple[Floats, Floats]:
    """The q lowest eigenpairs of a Laplacian with eigenvalues in [0, 1], orthogonal to its null vector `trivial`.

    Each eigenvector's largest entry is positive.
    """
    check_square(len(trivial), "vertices", "Fit on a sample of the rows.")
    lifted = (L if sparse.issparse(L) else L @ np.eye(len(trivial))) + 2 * np.outer(trivial, trivial) / (
        trivial @ trivial
    )
    values, U = linalg.eigh(lifted, subset_by_index=(0, q - 1))
    return values, oriented(U)


def oriented(U: Floats) -> Floats:
    """Eigenvectors with the sign that makes each one's largest entry positive."""
    return U * np.sign(U[np.abs(U).argmax(axis=0), np.arange(U.shape[1])])
