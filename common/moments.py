"""Means, spreads and correlations of columns, without the cancellation of the one-pass formulas."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .arrays import Floats, Ints, Matrix
from .compiled import compiled


class ClassMoments(NamedTuple):
    """Per class c: its size n_c, its means μ_c, and its sums of squared deviations from them.

    The means of a column may share an offset, so use their differences only.
    """

    sizes: Ints
    means: Floats
    squares: Floats

    @property
    def between(self) -> Floats:
        """Σ_c n_c (μ_c − μ)²."""
        return self.sizes @ (self.means - self.sizes @ self.means / self.sizes.sum()) ** 2

    @property
    def within(self) -> Floats:
        """Σ_c Σ_{x in c} (x − μ_c)²."""
        return self.squares.sum(axis=0)


def class_moments(X: Matrix, y: Ints) -> ClassMoments:
    """For the class codes y. A column that is constant within a class has exactly no spread there."""
    sizes, firsts = np.bincount(y), np.unique(y, return_index=True)[1]
    if not sparse.issparse(X):
        return ClassMoments(sizes, *_dense_moments(np.ascontiguousarray(X), y, sizes, firsts))
    X = sparse.coo_array(X)
    shape = (len(sizes), X.shape[1])
    cells = y[X.row] * shape[1] + X.col

    def totals(weights: Floats | None) -> Matrix:
        return np.bincount(cells, weights, minlength=shape[0] * shape[1]).reshape(shape)

    origins = sparse.csr_array(X)[firsts].toarray()
    zeros = sizes[:, None] - totals(None)
    means = origins + (totals(X.data - origins.ravel()[cells]) - zeros * origins) / sizes[:, None]
    return ClassMoments(sizes, means, totals((X.data - means.ravel()[cells]) ** 2) + zeros * means**2)


@compiled()
def _dense_moments(X: Floats, y: Ints, sizes: Ints, firsts: Ints) -> tuple[Floats, Floats]:
    origins = X[firsts]
    shifts, squares = np.zeros_like(origins), np.zeros_like(origins)
    for i in range(len(X)):
        row, origin, shift = X[i], origins[y[i]], shifts[y[i]]
        for j in range(len(row)):
            shift[j] += row[j] - origin[j]
    shifts /= sizes.reshape(-1, 1)
    for i in range(len(X)):
        row, origin, shift, square = X[i], origins[y[i]], shifts[y[i]], squares[y[i]]
        for j in range(len(row)):
            square[j] += (row[j] - origin[j] - shift[j]) ** 2
    return origins - X[0] + shifts, squares


def ratio(signal: Floats, noise: Floats) -> Floats:
    """signal / noise, where no signal gives 0 and a signal without noise gives ±infinity."""
    with np.errstate(divide="ignore"):
        return np.divide(signal, noise, out=np.zeros_like(signal), where=signal != 0)


def standardize(X: Floats) -> Floats:
    """Columns with mean 0 and standard deviation 1 (over n). A constant column becomes 0."""
    Z = X - X[0]
    Z -= Z.mean(axis=0)
    deviations = np.sqrt(np.einsum("ij,ij->j", Z, Z) / len(Z))
    Z *= 1 / np.where(deviations > 0, deviations, 1)
    return Z
