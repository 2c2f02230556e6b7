"""OSFS and Fast-OSFS: online streaming feature selection by tests of conditional independence.

Wu, Yu, Ding, Wang and Zhu (2013), IEEE TPAMI 35(5):1178-1192. The steps are those of the authors' library LOFS.

Notation: S is the selected set. A newcomer f that is independent of y is irrelevant, and is discarded. A feature g is
redundant if it is independent of y given some subset T of the other members, with 1 ≤ |T| ≤ 3.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, Mask
from ...common.checks import check_count
from ...common.compiled import compiled
from ...common.dependence import COLLINEAR, Correlation, DependenceStream
from ...common.discretizers import Discretizer
from ...common.held import Held
from ...common.information import mutual_information
from ...common.inputs import Data
from ...common.paper import Paper
from ...common.stream import Stream

PAPER = Paper(
    title="Online feature selection with streaming features",
    authors="Wu, Yu, Ding, Wang and Zhu",
    year=2013,
    evidence="primary",
    supervision="supervised",
    approach="filter",
    data="mixed",
    complexity="O(nd) and O(k⁴) tests for each relevant feature",
    choices=(
        "The steps follow the authors' library LOFS. The paper's own text and tables were not at hand.",
        "LOFS skips every column whose sum is 0, informative centred ones too. Here only constant columns are skipped.",
        "LOFS correlates a feature with the class codes, which gives three or more classes an order. That is "
        '`target="numbers"`. By default they enter as indicators, which is the same for two classes.',
        "As in LOFS, G² declares independence without a test if there are fewer than five rows for each degree of "
        "freedom, so small samples give very small selections. A column's levels are the states that occur in it.",
    ),
)

ROWS_PER_DEGREE = 5
NONE = np.empty(0, dtype=np.intp)

# (g, the members that T is drawn from, the members that T must hold) → whether some T makes g independent of y
Redundant = Callable[[int, Ints, Ints], bool]


def osfs(redundant: Redundant, size: int) -> Mask:
    """Every member is examined, oldest first and the newcomer last, and leaves at once if it is redundant."""
    stays = np.ones(size, dtype=bool)
    for g in range(size):
        stays[g] = False
        stays[g] = not redundant(g, stays.nonzero()[0], NONE)
    return stays


def fast_osfs(redundant: Redundant, size: int) -> Mask:
    """The newcomer is examined first. If it stays, the older members are, but only with subsets that hold it."""
    f, stays = size - 1, np.ones(size, dtype=bool)
    stays[f] = not redundant(f, np.arange(f), NONE)
    for g in range(f if stays[f] else 0):
        stays[g] = False
        stays[g] = not redundant(g, stays[:f].nonzero()[0], np.array([f]))
    return stays


@compiled()
def variance_left(gram: Floats, g: int, T: Ints, scratch: Floats) -> float:
    """What regression on T leaves of the variance of g, by elimination in their Gram matrix."""
    m = len(T)
    for i in range(m + 1):
        for j in range(i + 1):
            scratch[i, j] = gram[T[i] if i < m else g, T[j] if j < m else g]
    for pivot in range(m):
        if scratch[pivot, pivot] > COLLINEAR:
            for i in range(pivot + 1, m + 1):
                factor = scratch[i, pivot] / scratch[pivot, pivot]
                for j in range(pivot + 1, i + 1):
                    scratch[i, j] -= factor * scratch[j, pivot]
    return scratch[m, m]


@compiled()
def g_squared(states: Ints, levels: Ints, y: Ints, n_classes: int, g: int, T: Ints) -> float:
    """G² = 2 Σ O ln(O/E) for g and y, over the strata of T."""
    n_strata = 1
    for t in T:
        n_strata *= levels[t]
    counts = np.zeros((n_strata, levels[g] + 1, n_classes + 1))  # the last row and column hold the totals
    for i in range(len(y)):
        stratum = 0
        for t in T:
            stratum = stratum * levels[t] + states[t, i]
        for state in (np.int64(states[g, i]), np.int64(-1)):
            counts[stratum, state, y[i]] += 1
            counts[stratum, state, -1] += 1
    total = 0.0
    for O in counts:
        for a in range(levels[g]):
            for c in range(n_classes):
                if O[a, c]:
                    total += O[a, c] * np.log(O[a, c] * O[-1, -1] / (O[a, -1] * O[-1, c]))
    return 2 * total


@compiled()
def independent_by_g_squared(states: Ints, levels: Ints, y: Ints, q: int, critical: Floats, g: int, T: Ints) -> bool:
    """df = (levels of g − 1)(q − 1) Π levels of T, for q classes. `critical` ends at the largest df that is tested."""
    df = (levels[g] - 1) * (q - 1)
    for t in T:
        df = min(df * levels[t], len(critical))
    return df >= len(critical) or g_squared(states, levels, y, q, g, T) <= float(critical[df])


@compiled()
def _next_subset(places: Ints, T: Ints, others: Ints) -> bool:
    """Steps `places` to the next combination in lexical order, and puts those of `others` at the start of T."""
    m = len(places)
    for i in range(m - 1, -1, -1):
        if places[i] < len(others) - m + i:
            places[i] += 1
            for j in range(i, m):
                places[j] = places[i] + j - i
                T[j] = others[places[j]]
            return True
    return False


@compiled()
def _is_redundant(z_test: Any, g_test: Any, largest: int, g: int, others: Ints, required: Ints) -> bool:
    """Tries each T, small ones first. One of the two tests is None, and numba compiles only the other."""
    scratch = np.empty((largest + 1, largest + 1))
    for size in range(1, min(largest, len(others) + len(required)) + 1):
        places, T = np.arange(size - len(required)), np.empty(size, dtype=np.intp)
        for i in range(size):
            T[i] = others[i] if i < len(places) else required[i - len(places)]
        more = True
        while more:
            if z_test is not None:
                # r²(g, y | T) = 1 − var(g | T, y) / var(g | T)
                gram, gram_given_y, critical = z_test
                before, after = variance_left(gram, g, T, scratch), variance_left(gram_given_y, g, T, scratch)
                if before < COLLINEAR or 1 - after / before < critical[size] ** 2:
                    return True
            if g_test is not None:
                states, levels, y, q, critical_by_df = g_test
                if independent_by_g_squared(states, levels, y, q, critical_by_df, g, T):
                    return True
            more = _next_subset(places, T, others)
    return False


class _FisherZ:
    def __init__(self, measure: Correlation, largest: int) -> None:
        self.measure, self.critical = measure, np.array([measure.critical(size) for size in range(largest + 1)])

    def relevant(self, table: Any, relevance: Floats) -> tuple[Ints, Any]:
        places = np.flatnonzero(relevance >= self.critical[0])
        return places, self.measure.columns(table, places)

    def among(self, Z: Floats) -> tuple[Any, Any]:
        gram, along_y = Z @ Z.T, Z @ self.measure.target.T
        return (gram, gram - along_y @ along_y.T, self.critical), None


class _GSquared:
    def __init__(self, measure: Any, alpha: float) -> None:
        self.measure, self.n_classes = measure, int(measure.y.max()) + 1
        self.critical = special.chdtri(np.maximum(np.arange(measure.n_rows // ROWS_PER_DEGREE + 1), 1), alpha)

    def relevant(self, table: Any, relevance: Floats) -> tuple[Ints, Any]:
        # G² = 2n I(f; y) in nats. What fails with one degree of freedom fails with any, and is never made dense.
        G2 = 2 * table.n_rows * np.log(2) * mutual_information(table, self.measure.y)
        places = np.flatnonzero(self.critical[0] < G2)
        states = self.measure.columns(table, places)
        for column in states:
            column[:] = np.unique(column, return_inverse=True)[1]
        test = partial(independent_by_g_squared, *self.among(states)[1])
        passed = np.array([not test(f, NONE) for f in range(len(places))], dtype=bool)
        return places[passed], states[passed]

    def among(self, states: Ints) -> tuple[Any, Any]:
        levels = states.max(axis=1).astype(np.int64) + 1
        return None, (states, levels, self.measure.y, self.n_classes, self.critical)


class _Blanket(Stream):
    def __init__(self, test: _FisherZ | _GSquared, largest: int, examine: Callable[[Redundant, int], Mask]) -> None:
        self.test, self.largest, self.examine = test, largest, examine
        self.held = Held(test.measure.n_rows, test.measure.dtype)

    def receive(self, block: Data, first: int) -> Floats:
        table = self.test.measure.table(block)
        relevance = self.test.measure.relevance(table)
        places, columns = self.test.relevant(table, relevance)
        for j, column in zip(places.tolist(), columns, strict=True):
            self.held.append(first + j, relevance.item(j), column)
            redundant = partial(_is_redundant, *self.test.among(self.held.columns), self.largest)
            self.held.keep(self.examine(redundant, len(self.held)))
        return relevance

    def selection(self) -> Ints:
        return self.held.indices


class OSFS(DependenceStream):
    """Keeps the features that depend on y whichever few of the others are given: an estimate of its Markov blanket.

    Of two features that make each other redundant, it keeps the newer.

    Parameters
    ----------
    test : "fisher-z" for numbers, or "discrete" for G², which needs five rows for each degree of freedom.
    alpha : the level of the tests.
    max_given : the size of the largest conditioning set T.
    target : "classes", or "numbers" to correlate with y as it is (Fisher's z only).
    discretizer : how the discrete test cuts continuous columns.

    Attributes after `fit`
    ----------------------
    scores_ : the relevance of every feature, |r| or symmetrical uncertainty. Higher is better.
    """

    _examine: ClassVar = staticmethod(osfs)

    def __init__(
        self,
        *,
        test: str = "fisher-z",
        alpha: float = 0.01,
        max_given: int = 3,
        target: str = "classes",
        discretizer: str | Discretizer | None = "sigma",
    ) -> None:
        self.test = test
        self.alpha = alpha
        self.max_given = max_given
        self.target = target
        self.discretizer = discretizer

    def _open(self, data: Data) -> _Blanket:
        measure, largest = self._measure(data), min(check_count("max_given", self.max_given), data.n_rows)
        test = _FisherZ(measure, largest) if isinstance(measure, Correlation) else _GSquared(measure, self.alpha)
        return _Blanket(test, largest, self._examine)


class FastOSFS(OSFS):
    """OSFS without the tests that a newcomer cannot change. It has the same parameters and attributes.

    Of two features that make each other redundant, it keeps the older.
    """

    _examine: ClassVar = staticmethod(fast_osfs)
