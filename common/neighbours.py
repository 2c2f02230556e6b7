"""Exact nearest neighbours, in memory that grows with the rows and not with their pairs.

Matrix products, a tile at a time, give a lower bound on each squared distance. Only a pair that may enter a list is
then measured, by its summed squared differences, so the result depends on neither the BLAS nor the storage of X.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .arrays import Floats, Ints, Mask, Matrix
from .compiled import compiled
from .ties import TOLERANCE

TILE = 512
MAX_ROWS = 1_000_000  # every pair is screened, so the time is quadratic
MAX_DENSITY = 0.05  # below this share of non-zeros, sparse products beat dense ones


class Neighbours(NamedTuple):
    """Row i's k nearest other rows, nearest first, and its squared Euclidean distances to them. Both are n x k."""

    indices: Ints
    squared: Floats

    def directed(self, weights: Floats | None = None) -> Matrix:
        """The sparse n x n matrix with `weights[i, r]` (1 by default) from row i to its r-th neighbour."""
        n, k = self.indices.shape
        values = np.ones(n * k) if weights is None else weights.ravel()
        return sparse.csr_array((values, (np.repeat(np.arange(n), k), self.indices.ravel())), shape=(n, n))


def by_rows(X: Matrix) -> Matrix:
    """X in the layout that is fastest for work on rows: CSR if it is sparse or nearly all zeros, else C order."""
    if sparse.issparse(X):
        return sparse.csr_array(X, dtype=np.float64)
    X = np.ascontiguousarray(X, dtype=np.float64)
    filled = X != 0
    if np.count_nonzero(filled) >= MAX_DENSITY * X.size:
        return X
    cells = np.flatnonzero(filled)
    return sparse.csr_array((X.ravel()[cells], np.divmod(cells, X.shape[1])), shape=X.shape)


def nearest_neighbours(X: Matrix, k: int, apart: Mask | None = None) -> Neighbours:
    """Of rows that are equally far, round-off aside, the earlier is nearer. A row is never its own neighbour.

    Nor are two rows of `apart` each other's. A list that then has too few rows to fill it ends in infinite distances.
    """
    n = X.shape[0]
    if not 0 < k < n:
        raise ValueError(f"n_neighbors={k}, but each of the {n} rows has only {n - 1} others.")
    if n > MAX_ROWS:
        raise ValueError(
            f"The neighbours of {n:,} rows are too many to search; the limit is {MAX_ROWS:,}. Sample them."
        )
    X = by_rows(X)
    rows, apart = _stored_rows(X), np.zeros(n, dtype=bool) if apart is None else apart
    blocks = [slice(top, top + TILE) for top in range(0, n, TILE)]
    screen = _Screen(X, np.float32, blocks, k, apart)
    if screen.is_blunt:
        screen = _Screen(X, np.float64, blocks, k, apart)
    found = Neighbours(np.zeros((n, k), dtype=np.intp), np.full((n, k), np.inf))
    # In this order each row meets the others by rising index, so a tie never displaces a neighbour.
    for at, one in enumerate(blocks):
        for other in blocks[at:]:
            products = screen.products(one, other)
            _offer(products, one.start, other.start, screen.factor, screen.floors, screen.reach, apart, *rows, *found)
    return found


def _stored_rows(X: Matrix) -> tuple[Floats, Ints, Ints]:
    """The values, where each row starts in them, and their columns (none for a dense X)."""
    if sparse.issparse(X):
        X = X.sorted_indices()
        return X.data, X.indptr.astype(np.intp), X.indices.astype(np.intp)
    values = X.ravel() if X.flags.writeable else X.flatten()  # numba would compile again for a read-only array
    return values, np.arange(len(X) + 1) * X.shape[1], np.empty(0, dtype=np.intp)


class _Screen:
    """floors[i] + floors[j] − factor · products[i, j] ≤ ‖x_i − x_j‖², whatever the products' round-off.

    No neighbour of row i is as far as reach[i].
    """

    def __init__(self, X: Matrix, dtype: Any, blocks: list[slice], k: int, apart: Mask) -> None:
        Z = X if sparse.issparse(X) else X - X.mean(axis=0)
        with np.errstate(over="ignore"):
            norms = (Z * Z).sum(axis=1) if sparse.issparse(Z) else np.einsum("ij,ij->i", Z, Z)
        if not norms.max() < 1e300:
            raise ValueError("The squared distances between the rows of X overflow. Rescale its columns.")
        unit = np.sqrt(norms.max()) or 1.0
        self._Z = (Z * (1 / unit)).astype(dtype)
        self._first = self._multiply(blocks[0], blocks[0])  # small data have no other tile, and need it twice
        precision = np.finfo(dtype)
        slack = (X.shape[1] + 8) * (float(precision.eps) * norms + float(precision.tiny) * unit**2)
        self.factor, self.floors = 2 * unit**2, norms - slack
        self.reach = np.full(len(norms), np.inf)
        for block in blocks:  # the k-th nearest row of its own block is a first bound
            ceilings = norms[block] + slack[block]
            if len(ceilings) > k:
                bounds = ceilings - self.factor * self.products(block, block).astype(np.float64)
                np.fill_diagonal(bounds, np.inf)
                bounds[np.ix_(apart[block], apart[block])] = np.inf
                bounds.partition(k - 1)
                self.reach[block] = (ceilings + bounds[:, k - 1]) * (1 + 4 * TOLERANCE) + np.finfo(float).tiny
        # Where round-off rivals the neighbours' distances, as in tight clusters far apart, too many pairs pass.
        self.is_blunt = np.mean(20 * slack > self.reach) > 0.05

    def products(self, one: slice, other: slice) -> Floats:
        return self._first if other.start == 0 else self._multiply(one, other)

    def _multiply(self, one: slice, other: slice) -> Floats:
        products = self._Z[one] @ self._Z[other].T
        return products.toarray(order="C") if sparse.issparse(products) else products


@compiled()
def _offer(
    products: Floats,
    top: int,
    left: int,
    factor: float,
    floors: Floats,
    reach: Floats,
    apart: Mask,
    values: Floats,
    starts: Ints,
    columns: Ints,
    indices: Ints,
    squared: Floats,
) -> None:
    """Offer each pair i < j of a tile to the lists of both its rows."""
    for a in range(len(products)):
        i = top + a
        skipped = a + 1 if top == left else 0
        for start in range(skipped, products.shape[1], 128):
            run = products[a, start : start + 128]
            run_floors, run_reach = floors[left + start :], reach[left + start :]
            floor, own_reach, passes = floors[i], reach[i], False
            for b in range(len(run)):  # without a branch, so that it is vectorised
                bound = floor + run_floors[b] - factor * run[b]
                passes |= (bound < own_reach) | (bound < run_reach[b])
            for b in range(len(run) if passes else 0):
                j = left + start + b
                bound = max(floor + floors[j] - factor * run[b], 0.0)
                if bound < max(reach[i], reach[j]) and not (apart[i] and apart[j]):
                    distance = _squared_distance(values, starts, columns, i, j)
                    reach[i] = min(reach[i], _insert(indices[i], squared[i], j, distance))
                    reach[j] = min(reach[j], _insert(indices[j], squared[j], i, distance))


@compiled()
def _insert(indices: Ints, squared: Floats, row: int, distance: float) -> float:
    """Put a row in its place in a sorted list, if it has one. Returns the distance of the list's last."""
    at = len(indices)
    while at > 0 and distance < squared[at - 1] * (1 - TOLERANCE):
        at -= 1
        if at + 1 < len(indices):
            indices[at + 1], squared[at + 1] = indices[at], squared[at]
    if at < len(indices):
        indices[at], squared[at] = row, distance
    return squared[-1]


@compiled(fastmath={"reassoc"})
def _squared_distance(values: Floats, starts: Ints, columns: Ints, i: int, j: int) -> float:
    one, other = values[starts[i] : starts[i + 1]], values[starts[j] : starts[j + 1]]
    total = 0.0
    if len(columns) == 0:
        for a in range(len(one)):
            total += (one[a] - other[a]) ** 2
        return total
    a = b = 0
    while a < len(one) or b < len(other):
        in_one = b == len(other) or (a < len(one) and columns[starts[i] + a] <= columns[starts[j] + b])
        in_other = a == len(one) or (b < len(other) and columns[starts[j] + b] <= columns[starts[i] + a])
        total += ((one[a] if in_one else 0.0) - (other[b] if in_other else 0.0)) ** 2
        a, b = a + in_one, b + in_other
    return total
