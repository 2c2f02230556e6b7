"""The lasso's path by least angle regression (Efron et al. 2004), up to a given number of non-zero coefficients."""

import numpy as np

from ...common.arrays import Floats
from ...common.compiled import compiled

MAX_GRAM = 5_000
TIE = 1e-9  # relative to the penalty


def lasso_of_size(X: Floats, Y: Floats, size: int, ridge: float) -> tuple[Floats, Floats]:
    """For each column y of Y, the a that minimises ‖y − Xa‖²/2 + ridge ‖a‖²/2 + λ‖a‖₁, and its λ.

    λ falls until `size` coefficients are non-zero and another is about to be, or to 0. `ridge` is positive.
    """
    n, d = X.shape
    columns = np.array(X.T, order="C")
    gram = columns @ X if d <= min(4 * n, MAX_GRAM) else np.empty((0, 0))
    A = np.zeros((Y.shape[1], d))
    penalties = [_follow(columns, gram, columns @ y, min(size, d), ridge, a) for y, a in zip(Y.T, A, strict=True)]
    return A.T, np.array(penalties)


@compiled()
def _follow(columns: Floats, gram: Floats, correlations: Floats, size: int, ridge: float, a: Floats) -> float:
    """Fills `a`. C is the Cholesky factor of the active columns' Gram matrix, the ridge included."""
    active, signs, C = np.zeros(size, np.int64), np.zeros(size), np.zeros((size, size))
    idle, k = np.ones(len(a), np.bool_), 0
    entering = np.abs(correlations).argmax()
    penalty = abs(correlations[entering])
    for _ in range(100 * size):  # only a cycle through round-off would get this far
        if entering >= 0:
            for i in range(k):
                product = gram[entering, active[i]] if len(gram) else _dot(columns[entering], columns[active[i]])
                C[k, i] = (product - _dot(C[k, :i], C[i, :i])) / C[i, i]
            square = _dot(columns[entering], columns[entering])
            C[k, k] = np.sqrt(max(square - _dot(C[k, :k], C[k, :k]), 1e-13 * square) + ridge)
            active[k], signs[k], idle[entering] = entering, np.sign(correlations[entering]), False
            k += 1
        direction = _solve(C, signs[:k])
        source = gram if len(gram) else columns
        slopes = np.zeros(source.shape[1])  # how fast each correlation falls with the penalty
        for i in range(k):
            row, weight = source[active[i]], direction[i]
            for j in range(len(row)):
                slopes[j] += weight * row[j]
        if not len(gram):
            slopes = columns @ slopes

        # A full set passes over columns that tie with it: the last one in would stay at zero.
        step, entering, leaving, least = penalty, -1, -1, TIE * penalty if k == size else -np.inf
        for j in range(len(a)):
            if idle[j]:
                for sign in (1.0, -1.0):
                    gap, speed = max(penalty - sign * correlations[j], 0.0), 1 - sign * slopes[j]
                    if least < gap < step * speed:
                        step, entering = gap / speed, j
        for i in range(k):
            if a[active[i]] * direction[i] < 0 and -a[active[i]] / direction[i] < step:
                step, entering, leaving = -a[active[i]] / direction[i], -1, i

        for i in range(k):
            a[active[i]] += step * direction[i]
        for j in range(len(a)):
            correlations[j] -= step * slopes[j]
        penalty -= step
        if leaving >= 0:
            gone, k = active[leaving], k - 1
            a[gone], correlations[gone], idle[gone] = 0.0, signs[leaving] * penalty, True
            for i in range(leaving, k):
                active[i], signs[i] = active[i + 1], signs[i + 1]
            _drop(C, leaving, k)
        elif entering < 0 or k == size:
            return penalty
    raise ValueError("The lasso's path does not end, as the columns are too nearly dependent. Raise the ridge.")


@compiled()
def _solve(C: Floats, b: Floats) -> Floats:
    """(CC')⁻¹ b."""
    x = b.copy()
    for i in range(len(x)):
        x[i] = (x[i] - _dot(C[i, :i], x[:i])) / C[i, i]
    for i in range(len(x) - 1, -1, -1):
        x[i] /= C[i, i]
        row, weight = C[i], x[i]
        for j in range(i):
            x[j] -= weight * row[j]
    return x


@compiled()
def _drop(C: Floats, row: int, k: int) -> None:
    """Delete a row of the factor, and rotate the k that remain back to a triangle."""
    cosines, sines = np.empty(k), np.empty(k)
    for i in range(row, k):
        for j in range(i + 2):
            C[i, j] = C[i + 1, j]
        for j in range(row, i + 1):
            u, v = C[i, j], C[i, j + 1]
            if j == i:
                cosines[j], sines[j] = u / np.hypot(u, v), v / np.hypot(u, v)
            C[i, j], C[i, j + 1] = cosines[j] * u + sines[j] * v, cosines[j] * v - sines[j] * u


@compiled(fastmath={"reassoc"})
def _dot(u: Floats, v: Floats) -> float:
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total
