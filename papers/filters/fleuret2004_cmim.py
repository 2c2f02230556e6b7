"""CMIM: conditional mutual information maximisation.

Fleuret (2004), JMLR 5:1531-1555.

Notation: C is the class, f a candidate and S the selected set. A candidate is worth what it adds to the one selected
feature that it resembles most. The paper states that in two ways:

    eq. 2             J(f) = min_{s∈S} I(C; f | s)
    its algorithms    J(f) = min(I(C; f), min_{s∈S} I(C; f | s))
"""

import numpy as np
from numpy import uint64  # an unsigned index spares numba the test for a negative one

from ...common.arrays import Floats, Ints, Mask
from ...common.checks import check_choice
from ...common.codes import Codes, count_log_count
from ...common.compiled import compiled
from ...common.discretizers import Discretizer
from ...common.greedy import GreedyFilter, forward_select
from ...common.information import conditional_mutual_information
from ...common.inputs import Data
from ...common.paper import Erratum, Paper
from ...common.ties import TOLERANCE

PAPER = Paper(
    title="Fast binary feature selection with conditional mutual information",
    authors="Fleuret",
    year=2004,
    evidence="primary",
    supervision="supervised",
    approach="filter",
    data="discrete",
    complexity="O(ndk) at worst",
    choices=(
        "The paper's features and classes are binary. Here they may have any number of states.",
        "The printed lazy algorithm picks nothing once every score is 0. Here the lowest unselected index follows.",
    ),
    errata=(
        Erratum(
            where="eq. 2, against both algorithms",
            problem="The algorithms also take I(C; f) into the minimum, and so pick other features than the equation. "
            "They are the default; `variant='equation'` is eq. 2.",
            status="confirmed",
        ),
        Erratum(
            where="Yao et al. (2012), eq. 7",
            problem="It prints argmin for min, and conditions on the set S where one feature s is meant. Its text says "
            "that s maximises the term, but s minimises it.",
            status="confirmed",
        ),
        Erratum(
            where="table 2",
            problem="Two rows are labelled FCBF + naive Bayesian, and FCBF has no perceptron row. The second is "
            "probably that one.",
            status="unresolved",
        ),
    ),
)

MAX_LAZY_CELLS = 2**14  # a lazy evaluation visits every cell of the table of (f, s, C)


def plain(codes: Codes, y: Ints, relevance: Floats, cap: Floats, size: int, constant: Mask) -> tuple[Ints, Floats]:
    """After each pick s, lower every score to I(C; f | s). `cap` is I(C; f), or infinity for eq. 2."""
    return forward_select(
        relevance,
        size,
        lambda s: conditional_mutual_information(codes, y, codes.column(s)),
        lambda least, _: np.minimum(cap, least),
        constant=constant,
        fold=np.minimum,
    )


def lazy(codes: Codes, y: Ints, relevance: Floats, cap: Floats, size: int, constant: Mask) -> tuple[Ints, Floats, int]:
    """The same picks, and how many I(C; f | s) they took.

    A score can only fall. So f keeps a partial score over the first m[f] picks, and looks at the next pick only while
    that score is above the best of the round.
    """
    # Constant columns stay below every other score, so they come last.
    relevance, partial = np.where(constant, -1.0, relevance), np.where(constant, -1.0, cap)
    picks, J, calls = _lazy(*codes.states[:3], codes.levels, y, relevance, partial, size, *count_log_count(len(y)))
    scores = np.full(len(relevance), np.nan)
    scores[picks] = np.where(J < TOLERANCE, 0, J)
    return picks, scores, calls


@compiled()
def _lazy(
    states: Ints,
    starts: Ints,
    rows: Ints | None,
    levels: Ints,
    y: Ints,
    relevance: Floats,
    partial: Floats,
    size: int,
    table: Ints,
    unit: float,
) -> tuple[Ints, Floats, int]:
    picks, J, m = np.empty(size, np.int64), np.empty(size), np.zeros(len(levels), np.int64)
    calls, n_classes = 0, y.max() + 1
    # For each pick s: every row's state of (s, C), how many rows each state has, and H(C | s).
    pairs, totals = np.empty((size, len(y)), np.uint16), np.zeros((size, levels.max() * n_classes), np.int32)
    entropies = np.empty(size, np.int64)
    counts = np.zeros(levels.max() * totals.shape[1], np.int32)  # as [state of f, state of (s, C)]
    for k in range(size):
        scores, best, pick = partial if k else relevance, -np.inf, 0
        for f in range(uint64(len(levels))):
            if scores[f] <= best + TOLERANCE:
                continue
            while partial[f] > best + TOLERANCE and m[f] < k:
                s, start = uint64(m[f]), uint64(starts[f])
                width = uint64(levels[picks[s]] * n_classes)
                for i in range(start, uint64(starts[f + uint64(1)])):
                    row = i - start if rows is None else uint64(rows[i])
                    counts[uint64(states[i]) * width + pairs[s, row]] += 1
                for pair in range(width):  # state 0 of f has all other rows, stored or not
                    others = 0
                    for state in range(uint64(1), uint64(levels[f])):
                        others += counts[state * width + pair]
                    counts[pair] = totals[s, pair] - others
                left = _take_entropy(counts, levels[f] * levels[picks[s]], n_classes, table)
                partial[f] = min(partial[f], (entropies[s] - left) * unit)  # I(C; f | s) = H(C | s) − H(C | f, s)
                m[f] += 1
                calls += 1
            if scores[f] > best + TOLERANCE:
                best, pick = scores[f], np.int64(f)
        picks[k], J[k], partial[pick] = pick, best, -np.inf
        for i in range(len(y)):
            pairs[k, i] = y[i]
        for i in range(starts[pick], starts[pick + 1]):
            pairs[k, i - starts[pick] if rows is None else rows[i]] += states[i] * n_classes
        for pair in pairs[k]:
            totals[k, pair] += 1
            counts[pair] += 1
        entropies[k] = _take_entropy(counts, levels[pick], n_classes, table)
    return picks, J, calls


@compiled(inline="always")
def _take_entropy(counts: Ints, n_states: int, n_classes: int, table: Ints) -> int:
    """Rows x H(C | state) from `counts` as [state, class], in the fixed point of `table`. It leaves `counts` empty."""
    result = 0
    for state in range(n_states):
        n_rows = 0
        for cell in range(uint64(state * n_classes), uint64((state + 1) * n_classes)):
            n_rows, result, counts[cell] = n_rows + counts[cell], result - table[uint64(counts[cell])], 0
        result += table[uint64(n_rows)]
    return result


class CMIM(GreedyFilter):
    """Adds the feature that tells most about the class, given any one of the features already chosen.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    variant : "algorithm" takes I(C; f) into the minimum, as the paper's algorithms do. "equation" is its eq. 2.
    lazy : skip the evaluations that cannot change a pick. The result is the same. The plain version runs anyway if
        classes x (the most states of a column)² exceeds 16,384.
    discretizer : how continuous columns are cut: "sigma", "mean", "width", "frequency", "mdl", an instance, or None.

    Attributes after `fit`
    ----------------------
    scores_ : J of each selected feature when it was picked. Higher is better.
    relevance_ : I(C; f) of every feature, in bits.
    n_evaluations_ : how many I(C; f | s) were computed.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        variant: str = "algorithm",
        lazy: bool = True,
        discretizer: str | Discretizer | None = "sigma",
    ) -> None:
        super().__init__(n_features_to_select, discretizer=discretizer)
        self.variant = variant
        self.lazy = lazy

    def _pick(self, codes: Codes, data: Data, size: int) -> tuple[Ints, Floats]:
        check_choice("variant", self.variant, ("algorithm", "equation"))
        cap = self.relevance_ if self.variant == "algorithm" else np.full(data.n_features, np.inf)
        if self.lazy and len(data.classes) * codes.levels.max() ** 2 <= MAX_LAZY_CELLS:
            picks, scores, self.n_evaluations_ = lazy(codes, data.y, self.relevance_, cap, size, data.constant)
            return picks, scores
        self.n_evaluations_ = (size - 1) * data.n_features
        return plain(codes, data.y, self.relevance_, cap, size, data.constant)
