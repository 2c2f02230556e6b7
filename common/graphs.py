"""Sparse graphs over the rows of X, and the quadratic forms that score a feature on them.

A graph S is a symmetric n x n CSR array of weights, D = diag(S1) and L = D − S. X is dense or sparse, and stays so.
`neighbours.py` finds the directed neighbour lists, and `links.py` checks a graph that a user supplies.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from .arrays import Floats, Matrix
from .checks import check_choice, check_n_neighbors, check_number
from .neighbours import Neighbours, by_rows, nearest_neighbours

BLOCK_CELLS = 2**16  # differences held at a time, so that they stay in the processor's cache
WIDTH_SAMPLE = 3_000


def knn_graph(
    X: Matrix, n_neighbors: Any = None, weights: str = "heat", t: float | None = None, *, paper_value: int = 5
) -> Matrix:
    """Joins i and j if either is among the other's nearest. `weights` is "binary" or "heat", exp(−‖x_i − x_j‖²/t).

    `n_neighbors=None` is `paper_value`, capped by the data, and `t=None` is the neighbours' mean squared distance.
    """
    check_choice("weights", weights, ("heat", "binary"))
    neighbours = nearest_neighbours(X, check_n_neighbors(n_neighbors, paper_value, X.shape[0]))
    return heat_graph(neighbours, t) if weights == "heat" else symmetrize(neighbours.directed())


def heat_graph(neighbours: Neighbours, t: float | None = None) -> Matrix:
    return symmetrize(neighbours.directed(heat(neighbours.squared, t)))


def heat(squared: Floats, t: float | None = None, *, out: Floats | None = None) -> Floats:
    """exp(−d²/t) of squared distances d². A width that leaves no weight between distinct rows is an error."""
    t = heat_width(squared, t)
    if (least := _least_positive(squared)) < np.inf and np.exp(-least / t) < np.finfo(float).tiny:
        raise ValueError(
            f"The heat kernel's width t={t:g} leaves no edge any weight: the neighbours' mean squared distance is "
            f"{squared.mean():g}. Leave the width at None, or rescale X."
        )
    weights = np.divide(squared, -t, out=out)
    return np.exp(weights, out=weights)


def _least_positive(squared: Floats) -> float:
    return float(squared.min(where=squared > 0, initial=np.inf))


def heat_width(squared: Floats, t: float | None = None) -> float:
    """t if it is given, else the mean of the squared distances."""
    if t is not None:
        return check_number("t", t, above=True)
    least = _least_positive(squared)
    # Where nearly all neighbours are repeats of their row, the mean would leave the others no weight.
    return float(max(squared.mean(), least / 100)) if least < np.inf else 1.0


def pairwise_width(X: Matrix) -> float:
    """The t of exp(−d²/2σ²), with σ the mean distance between two rows (of 3,000 evenly spaced ones, at most)."""
    sample = by_rows(X)[:: -(-X.shape[0] // WIDTH_SAMPLE)]
    n = sample.shape[0]
    distances = euclidean_distances(sample if sparse.issparse(sample) else sample - sample[0])
    return 2 * float(distances.sum() / (n * (n - 1))) ** 2 or 1.0


def symmetrize(A: Matrix) -> Matrix:
    """An edge wherever either direction has one, with the larger weight."""
    A = sparse.csr_array(A)
    return A.maximum(A.T)


def degrees(S: Matrix) -> Floats:
    return np.asarray(S.sum(axis=1)).ravel()


def inverse_root(degrees: Floats) -> Floats:
    """D^(−1/2), with 0 where a degree is 0."""
    return 1 / np.sqrt(np.where(degrees > 0, degrees, np.inf))


def laplacian(S: Matrix) -> Matrix:
    """L = D − S, sparse if S is."""
    return sparse.diags_array(degrees(S), format="csr") - S


def normalized_laplacian(S: Matrix) -> Matrix:
    """D^(−1/2) L D^(−1/2), which is I − D^(−1/2) S D^(−1/2) but for a zero row where a vertex has no edge."""
    scale = sparse.diags_array(inverse_root(degrees(S)), format="csr")
    return scale @ laplacian(S) @ scale


def quadratic_form(S: Matrix, X: Matrix) -> Floats:
    """f'Lf = Σ_{i<j} S_ij (f_i − f_j)² for each column f of X. It takes the weights S, not their Laplacian."""
    X = by_rows(X)
    if not sparse.issparse(S):  # one product beats a walk over n² edges
        Z = X if sparse.issparse(X) else X - X[0]
        return np.maximum((Z * (sparse.diags_array(degrees(S)) @ Z - S @ Z)).sum(axis=0), 0)
    edges = sparse.triu(S, 1, format="coo")
    return sum((edges.data[part] @ squares for part, squares in _squared_differences(edges, X)), np.zeros(X.shape[1]))


def squared_lengths(S: Matrix, X: Matrix) -> Matrix:
    """‖x_i − x_j‖² on the edges i < j of S, as a COO array that stores its zeros."""
    edges = sparse.triu(S, 1, format="coo").astype(float)
    for part, squares in _squared_differences(edges, by_rows(X)):
        edges.data[part] = squares.sum(axis=1)
    return edges


def _squared_differences(edges: Matrix, X: Matrix) -> Iterator[tuple[slice, Matrix]]:
    """(x_i − x_j)², a row for each edge, some edges at a time."""
    step = max(1, 16 * BLOCK_CELLS * X.shape[0] // (X.nnz + 1) if sparse.issparse(X) else BLOCK_CELLS // X.shape[1])
    for start in range(0, edges.nnz, step):
        part = slice(start, start + step)
        yield part, (X[edges.row[part]] - X[edges.col[part]]) ** 2


def weighted_mean(D: Floats, X: Matrix) -> Floats:
    """f'D1 / 1'D1 for each column f, so that f̃ = f − weighted_mean is the D-centred feature. Exact for a constant."""
    origin = X[[D.argmax()]]
    if not sparse.issparse(X):
        return origin[0] + D @ (X - origin) / D.sum()
    origin, cells = origin.toarray()[0], sparse.coo_array(X)
    stored = np.bincount(cells.col, D[cells.row] * (cells.data - origin[cells.col]), minlength=X.shape[1])
    return origin + (stored - _weight_of_zeros(D, cells) * origin) / D.sum()


def weighted_spread(D: Floats, X: Matrix, centre: Floats | None = None) -> Floats:
    """f̃'Df̃ = Σ_i D_i (f_i − centre)² for each column f. The centre is the D-weighted mean unless it is given."""
    centre = weighted_mean(D, X) if centre is None else centre
    if not sparse.issparse(X):
        deviations = X - centre
        return D @ np.square(deviations, out=deviations)
    cells = sparse.coo_array(X)
    stored = np.bincount(cells.col, D[cells.row] * (cells.data - centre[cells.col]) ** 2, minlength=X.shape[1])
    return stored + _weight_of_zeros(D, cells) * centre**2


def _weight_of_zeros(D: Floats, cells: Matrix) -> Floats:
    """Per column, the weight of the rows that store nothing: exactly 0 if none of them has any."""
    weights, d = D[cells.row], cells.shape[1]
    full = np.bincount(cells.col[weights > 0], minlength=d) == np.count_nonzero(D)
    return np.where(full, 0, np.maximum(D.sum() - np.bincount(cells.col, weights, minlength=d), 0))


def quotient(numerator: Floats, denominator: Floats) -> Floats:
    """x/0 is infinite, and 0/0 is NaN, which ranks last whichever direction is better."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return numerator / denominator
