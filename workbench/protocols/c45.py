"""Quinlan's C4.5, release 8, with the defaults of WEKA's J48 but without its raising of subtrees.

A nominal test has a branch for each level. A row whose tested value is missing goes down every branch, in parts.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...common.arrays import Floats, Ints, Mask
from ...common.compiled import compiled

MIN_ROWS = 2  # in at least two branches of a test
CONFIDENCE = 0.25
DEVIATE = float(ndtri(1 - CONFIDENCE))
MIN_GAP = 1e-5  # no cut falls between closer values
SLACK = 1e-6


class Tree(NamedTuple):
    """`errors` are the training errors before pruning, and `feared` those expected after. A nominal test has no cut."""

    counts: Floats
    errors: float
    feared: float
    feature: int = -1
    cut: float = np.nan
    branches: tuple[tuple[float, "Tree"], ...] = ()


def c45(X: Floats, y: Ints, nominal: Mask, X_new: Floats) -> Ints:
    """The classes of `X_new`."""
    columns = np.ascontiguousarray(X.T)
    tree = grow(columns, y, nominal, np.argsort(columns, axis=1), np.arange(len(y)), np.ones(len(y)))
    return class_shares(tree, X_new).round(9).argmax(axis=1)


def grow(columns: Floats, y: Ints, nominal: Mask, order: Ints, rows: Ints, weights: Floats) -> Tree:
    """The pruned tree of some weighted rows. `order` lists at least those rows by each column's values, NaN last."""
    counts = np.bincount(y[rows], weights, y.max() + 1).astype(float)
    total = sum(counts.tolist())
    errors = total - max(counts.tolist())
    leaf = Tree(counts, errors, feared_errors(total, errors))
    if errors < SLACK or total < 2 * MIN_ROWS - SLACK:
        return leaf
    by_row = np.bincount(rows, weights, len(y)).astype(float)
    order = order[by_row[order] > 0].reshape(len(order), len(rows))
    gains, ratios, cuts = _tests(columns, y, nominal, order, by_row, counts)
    valid = gains[~np.isnan(gains)]
    if not len(valid) or (ratios := ratios * (gains >= valid.sum() / len(valid) - 1e-3)).max() < SLACK:
        return leaf
    feature = int((ratios > ratios.max() - SLACK).argmax())
    x = columns[feature]
    cut = np.nan if nominal[feature] else x[x <= cuts[feature]].max()  # a value of the training data
    outcomes = _outcomes(x[rows], cut)
    missing, branches = np.isnan(outcomes), []
    for outcome in sorted(set(outcomes[~missing].tolist())):
        inside = outcomes == outcome
        own = weights * (inside + missing * (weights @ inside / (weights @ ~missing))) if missing.any() else weights
        branches.append((outcome, grow(columns, y, nominal, order, rows[inside | missing], own[inside | missing])))
    errors, feared = sum(child.errors for _, child in branches), sum(child.feared for _, child in branches)
    if errors >= leaf.errors - 1e-3 or leaf.feared <= feared + 0.1:
        return leaf._replace(errors=errors)
    return Tree(counts, errors, feared, feature, cut, tuple(branches))


def feared_errors(N: float, E: float) -> float:
    """The upper confidence limit of E errors in N rows: exact at E = 0, and by the normal approximation from 1 on."""
    if E < 1:
        return (1 - E) * N * (1 - CONFIDENCE ** (1 / N)) + E * feared_errors(N, 1)
    if E + 0.5 >= N:
        return max(N, E)
    z, f = DEVIATE, (E + 0.5) / N
    return N * (f + z**2 / (2 * N) + z * (f * (1 - f) / N + z**2 / (4 * N**2)) ** 0.5) / (1 + z**2 / N)


def class_shares(tree: Tree, X: Floats) -> Floats:
    shares = np.tile(tree.counts / tree.counts.sum(), (len(X), 1))  # also for a level that no branch has
    if tree.branches and len(X):
        outcomes = _outcomes(X[:, tree.feature], tree.cut)
        missing = np.isnan(outcomes)
        shares[missing] = 0
        for outcome, child in tree.branches:
            shares[outcomes == outcome] = class_shares(child, X[outcomes == outcome])
            if missing.any():
                shares[missing] += child.counts.sum() / tree.counts.sum() * class_shares(child, X[missing])
    return shares


def _outcomes(x: Floats, cut: float) -> Floats:
    return x if np.isnan(cut) else np.where(np.isnan(x), np.nan, x > cut)


@compiled()
def _xlogx(x: float) -> float:
    return x * np.log2(x) if x > SLACK else 0.0


@compiled()
def _tests(
    columns: Floats, y: Ints, nominal: Mask, order: Ints, weights: Floats, counts: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each column's information gain (NaN if it allows no test), gain ratio and cut."""
    gains, ratios, cuts = np.full(len(columns), np.nan), np.zeros(len(columns)), np.zeros(len(columns))
    total = counts.sum()
    for j in range(len(columns)):
        x, rows, known = columns[j], order[j], counts.copy()
        while len(rows) and np.isnan(x[rows[-1]]):
            known[y[rows[-1]]] -= weights[rows[-1]]
            rows = rows[:-1]
        if nominal[j]:
            after, branching = _by_levels(x, y, rows, weights, known)
        else:
            after, branching, cuts[j] = _by_best_cut(x, y, rows, weights, known)
        saved = _xlogx(known.sum()) - after
        for count in known:
            saved -= _xlogx(count)
        if after < np.inf and (nominal[j] or saved > SLACK * total):
            gains[j], ratios[j] = saved / total, saved / (_xlogx(total) - branching - _xlogx(total - known.sum()))
    return gains, ratios, cuts


@compiled()
def _by_levels(x: Floats, y: Ints, rows: Ints, weights: Floats, known: Floats) -> tuple[float, float]:
    """The bits that the classes take after the test, and Σ n log2 n over its branches."""
    counts, after, branching, large = np.zeros_like(known), 0.0, 0.0, 0
    for i, row in enumerate(rows):
        counts[y[row]] += weights[row]
        if i + 1 == len(rows) or x[rows[i + 1]] != x[row]:
            branching, large = branching + _xlogx(counts.sum()), large + (counts.sum() > MIN_ROWS - SLACK)
            for c in range(len(counts)):
                after, counts[c] = after - _xlogx(counts[c]), 0
    return after + branching if large >= 2 else np.inf, branching


@compiled()
def _by_best_cut(x: Floats, y: Ints, rows: Ints, weights: Floats, known: Floats) -> tuple[float, float, float]:
    """The same for the best cut, with the bits that it takes to name it; and the cut."""
    total, left, terms = known.sum(), np.zeros_like(known), np.zeros_like(known)
    smallest = min(max(0.1 * total / len(known), MIN_ROWS), 25) - SLACK
    for c in range(len(known)):
        terms[c] = _xlogx(known[c])
    below, within, candidates, least, best_branching, cut = 0.0, terms.sum(), 0, np.inf, 0.0, 0.0
    for i in range(len(rows) - 1):
        row, c = int(rows[i]), int(y[rows[i]])
        below += weights[row]
        left[c] += weights[row]
        term = _xlogx(left[c]) + _xlogx(known[c] - left[c])
        within, terms[c] = within + term - terms[c], term
        if x[row] + MIN_GAP < x[rows[i + 1]] and min(below, total - below) > smallest:
            candidates += 1
            branching = _xlogx(below) + _xlogx(total - below)
            if branching - within < least - SLACK * total:
                least, best_branching, cut = branching - within, branching, (x[row] + x[rows[i + 1]]) / 2
    return least + np.log2(max(candidates, 1)), best_branching, cut
