"""SAOLA: scalable and accurate online feature selection, by comparisons in pairs.

Yu, Wu, Ding and Pei (2016), ACM Transactions on Knowledge Discovery from Data 11(2). The steps are those of the
authors' library LOFS.

Notation: s is the strength of a dependence, |r| or symmetrical uncertainty, and r_f = s(f, y) is the relevance of f. A
newcomer f is discarded unless it depends on y. Otherwise it meets each selected g, oldest first, and of two features
that depend on each other more than the weaker one does on y, the weaker one goes.
"""

import numpy as np

from ...common.arrays import Floats, Mask
from ...common.checks import check_number
from ...common.compiled import compiled
from ...common.dependence import Correlation, Counts, DependenceStream
from ...common.discretizers import Discretizer
from ...common.held import PairwiseStream
from ...common.inputs import Data
from ...common.paper import Paper
from ...common.ties import TOLERANCE

PAPER = Paper(
    title="Scalable and accurate online feature selection for big data",
    authors="Yu, Wu, Ding and Pei",
    year=2016,
    evidence="primary",
    supervision="supervised",
    approach="filter",
    data="mixed",
    complexity="O(ndk)",
    choices=(
        "The steps follow the authors' library LOFS. The paper's own text and tables were not at hand.",
        "LOFS skips every column whose sum is 0, informative centred ones too. Here only constant columns are skipped.",
        "LOFS correlates a feature with the class codes, which gives three or more classes an order. That is "
        '`target="numbers"`. By default they enter as indicators, which is the same for two classes.',
        "Strengths that differ by less than 1e-12 count as equal. Of two equally relevant features that depend on each "
        "other, Fisher's z keeps the older and the discrete test keeps both, as in LOFS.",
    ),
)


@compiled()
def is_redundant(r_weak: float, r_strong: float, s: float, even_in_a_tie: bool) -> bool:
    """A feature is redundant beside another if r_strong > r_weak and s(weak, strong) > r_weak.

    LOFS also tests that the two depend on each other, which follows from s > r_weak.
    """
    return r_strong - r_weak > (-TOLERANCE if even_in_a_tie else TOLERANCE) and s - r_weak > TOLERANCE


@compiled()
def compare_in_pairs(r_held: Floats, r_new: Floats, s: Floats, start: int, older_wins: bool) -> tuple[int, Mask]:
    """Runs to the first newcomer that stays or removes a member. Removals stand even if it is then discarded."""
    stays = np.ones(len(r_held) + 1, dtype=np.bool_)
    for f in range(start, len(r_new)):
        stays[-1], removed = True, False
        for g in range(len(r_held)):
            if is_redundant(r_new[f], r_held[g], s[g, f], older_wins):
                stays[-1] = False
                break
            if is_redundant(r_held[g], r_new[f], s[g, f], False):
                stays[g], removed = False, True
        if stays[-1] or removed:
            return f, stays
    return -1, stays


class _Pairs(PairwiseStream):
    def next_change(self, relevance: Floats, between: Floats, start: int) -> tuple[int, Mask]:
        return compare_in_pairs(self.held.relevance, relevance, between, start, isinstance(self.measure, Correlation))


class SAOLA(DependenceStream):
    """Keeps the relevant features that no stronger single feature makes redundant.

    Parameters
    ----------
    test : "fisher-z" for numbers, or "discrete" for symmetrical uncertainty (SU).
    alpha : the level of Fisher's z test.
    delta : the SU with the class that a feature must exceed under the discrete test.
    target : "classes", or "numbers" to correlate with y as it is (Fisher's z only).
    discretizer : how the discrete test cuts continuous columns.

    Attributes after `fit`
    ----------------------
    scores_ : the relevance of every feature, |r| or SU. Higher is better.
    """

    def __init__(
        self,
        *,
        test: str = "fisher-z",
        alpha: float = 0.01,
        delta: float = 0.0,
        target: str = "classes",
        discretizer: str | Discretizer | None = "sigma",
    ) -> None:
        self.test = test
        self.alpha = alpha
        self.delta = delta
        self.target = target
        self.discretizer = discretizer

    def _open(self, data: Data) -> _Pairs:
        measure, delta = self._measure(data), check_number("delta", self.delta, high=1)
        return _Pairs(measure, delta if isinstance(measure, Counts) else measure.critical(0))
