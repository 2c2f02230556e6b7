"""A soft-margin SVM that starts from an earlier solution, which scikit-learn's cannot.

With β_k = y_k α_k, the dual maximises yᵀβ − ½ βᵀKβ subject to Σ β_k = 0 and 0 ≤ y_k β_k ≤ C. The solver is sequential
minimal optimisation with the second-order choice of pairs of Fan, Chen and Lin (2005), JMLR 6:1889-1918. It
crawls where the classes overlap, so Newton steps on the rows that lie on the margin then finish the work.
"""

import numpy as np

from .arrays import Floats, Ints, Mask
from .compiled import compiled

GAP = 1e-6  # of the optimality conditions, in units of the margin
MAX_ROUNDS = 1_000
STEPS_PER_ROW = 2
PLAIN_ROUNDS = 6  # enough for an easy problem
FIRST_BLOCK = 64
RIDGE = 1e-12  # relative: the margin's rows may be linearly dependent
FLAT = 1e-12  # stands for the curvature between two equal rows


def solve_duals(K: Floats, Y: Floats, C: float, betas: Floats) -> bool:
    """Improve the feasible `betas` in place, and say whether they reached the optimum.

    Each row of Y is one SVM's labels: +1, −1, or 0 for a row of the data that it leaves out.
    """
    lower, upper = np.minimum(C * Y, 0), np.maximum(C * Y, 0)
    gradients = Y - betas @ K
    for rounds in range(MAX_ROUNDS):
        unsolved = _round(K, lower, upper, betas, gradients)
        if not unsolved.any():
            return True
        if rounds >= PLAIN_ROUNDS:
            for m in np.flatnonzero(unsolved):
                _newton(K, lower[m], upper[m], betas[m], gradients[m])
    return False


def _newton(K: Floats, lower: Floats, upper: Floats, beta: Floats, gradient: Floats) -> None:
    """Move the β that are off their bounds to their joint optimum. One that meets a bound on the way stays there.

    Each bound costs a linear solve, so a few β move at a time, and twice as many whenever those reach their optimum.
    """
    size = FIRST_BLOCK
    while len(free := np.flatnonzero((lower < beta) & (beta < upper))[:size]) > 1:
        rows = K[free]
        system = np.ones((len(free) + 1, len(free) + 1))  # the border keeps Σ β = 0
        system[:-1, :-1], system[-1, -1] = rows[:, free], 0
        system[np.diag_indices(len(free))] += RIDGE * (system.trace() or 1)
        direction = np.linalg.solve(system, np.append(gradient[free], 0))[:-1]
        bounds = np.where(direction > 0, upper[free], lower[free])
        with np.errstate(divide="ignore"):
            reach = np.abs((bounds - beta[free]) / direction)
        step = min(1, reach.min())
        beta[free] = np.where(reach <= step, bounds, beta[free] + step * direction)
        gradient -= step * direction @ rows
        if step == 1:
            if len(free) < size:
                return
            size *= 2


@compiled()
def _round(K: Floats, lowers: Floats, uppers: Floats, betas: Floats, gradients: Floats) -> Mask:
    """Improve each SVM on the rows that now break its optimality conditions. Returns which SVMs had such rows."""
    unsolved = np.zeros(len(betas), np.bool_)
    for m in range(len(betas)):
        rows = _violators(lowers[m], uppers[m], betas[m], gradients[m])
        if len(rows):
            unsolved[m] = True
            block = np.empty((len(rows), len(rows)))
            for i in range(len(rows)):
                for j in range(len(rows)):
                    block[i, j] = K[rows[i], rows[j]]
            beta = betas[m][rows]
            _move_pairs(block, lowers[m][rows], uppers[m][rows], beta, gradients[m][rows])
            for i in range(len(rows)):
                change, betas[m, rows[i]] = beta[i] - betas[m, rows[i]], beta[i]
                if change:
                    for k in range(len(K)):
                        gradients[m, k] -= change * K[rows[i], k]
    return unsolved


@compiled()
def _violators(lower: Floats, upper: Floats, beta: Floats, gradient: Floats) -> Ints:
    """At the optimum, no β that can rise has a larger gradient than one that can fall."""
    highest, lowest = -np.inf, np.inf
    for k in range(len(beta)):
        if beta[k] < upper[k]:
            highest = max(highest, gradient[k])
        if beta[k] > lower[k]:
            lowest = min(lowest, gradient[k])
    rows, count = np.empty(len(beta), np.int64), 0
    for k in range(len(beta) if highest - lowest > GAP else 0):
        if (beta[k] < upper[k] and gradient[k] >= lowest) or (beta[k] > lower[k] and gradient[k] <= highest):
            rows[count] = k
            count += 1
    return rows[:count]


@compiled()
def _move_pairs(K: Floats, lower: Floats, upper: Floats, beta: Floats, gradient: Floats) -> None:
    """Raise the β with the largest gradient, and lower the one with which that gains most."""
    n, diagonal = len(beta), np.diag(K)
    for _ in range(STEPS_PER_ROW * n):
        i, highest = 0, -np.inf
        for k in range(n):
            if gradient[k] > highest and beta[k] < upper[k]:
                i, highest = k, gradient[k]
        j, gain, step = -1, 0.0, 0.0
        for k in range(n):
            slope, curvature = highest - gradient[k], max(diagonal[i] + diagonal[k] - 2 * K[i, k], FLAT)
            if (slope > GAP) & (beta[k] > lower[k]) & (slope * slope > gain * curvature):
                j, gain, step = k, slope * slope / curvature, slope / curvature
        if j < 0:
            return
        step = min(step, upper[i] - beta[i], beta[j] - lower[j])
        beta[i] = upper[i] if step == upper[i] - beta[i] else beta[i] + step
        beta[j] = lower[j] if step == beta[j] - lower[j] else beta[j] - step
        for k in range(n):
            gradient[k] -= step * (K[i, k] - K[j, k])
