"""OSFSMI: online stream feature selection by mutual information. A reconstruction.

Rahmaninia and Moradi (2018), Applied Soft Computing 68:733-746, doi:10.1016/j.asoc.2017.08.034. Only the abstract was
at hand. The rule below is a recalled outline, made definite here.

Notation: S is the selected set. A newcomer f joins it if I(f; y) > 0. Then the least effective member leaves, again and
again, while its effectiveness λ is below 1.
"""

import numpy as np

from ...common.arrays import Floats, Mask
from ...common.compiled import compiled
from ...common.dependence import Counts
from ...common.discretizers import Discretizer
from ...common.held import PairwiseStream
from ...common.inputs import Data
from ...common.paper import Paper
from ...common.stream import FeatureStream
from ...common.ties import TOLERANCE

PAPER = Paper(
    title="OSFSMI: online stream feature selection method based on mutual information",
    authors="Rahmaninia and Moradi",
    year=2018,
    evidence="reconstruction",
    supervision="supervised",
    approach="filter",
    data="discrete",
    complexity="O(dk(n + k))",
    choices=(
        "Neither the paper's equations nor any code were seen. Effectiveness as relevance over redundancy, and its "
        "bound of 1, are recalled with low confidence.",
        "Redundancy is the sum over the other members, not the mean. The sum was chosen because its subset sizes are "
        "nearer to those that Zhou et al. (2022) report.",
        "Effectiveness is computed anew after each removal. In a tie the newest member leaves.",
        "Continuous columns are cut into three states at μ ± σ/2.",
        "The paper's second method, OSFSMI-k, is not implemented.",
    ),
)


@compiled()
def effectiveness(relevance: float, redundancy: float) -> float:
    """λ_g = I(g; y) / Σ_{h∈S, h≠g} I(g; h), and infinity for a sum of 0."""
    return relevance / redundancy if redundancy > TOLERANCE else np.inf


@compiled()
def least_effective(relevance: Floats, redundancy: Floats, stays: Mask) -> int:
    """The member with the lowest λ if that is below 1, and otherwise −1."""
    weakest, lowest = -1, 1.0
    for g in range(len(stays) - 1, -1, -1):
        value = effectiveness(relevance[g], redundancy[g])
        if stays[g] and value < lowest - TOLERANCE:
            weakest, lowest = g, value
    return weakest


@compiled()
def admit_and_prune(I_held: Floats, among: Floats, I_new: Floats, between: Floats, start: int) -> tuple[int, Mask]:
    """Runs to the first newcomer that is not itself the first to leave, and writes its row into `among`.

    `among` holds I(g; h) for the members, with a last row and column of zeros.
    """
    k = len(I_held)
    relevance, redundancy, before = np.append(I_held, 0.0), np.empty(k + 1), among.sum(axis=1)
    stays = np.ones(k + 1, dtype=np.bool_)
    for f in range(start, len(I_new)):
        relevance[k], redundancy[k] = I_new[f], 0.0
        for g in range(k):
            redundancy[g] = before[g] + between[g, f]
            redundancy[k] += between[g, f]
        weakest = least_effective(relevance, redundancy, stays)
        if weakest != k:
            for g in range(k):
                among[g, k] = among[k, g] = between[g, f]
            while weakest >= 0:
                stays[weakest] = False
                for g in range(k + 1):
                    redundancy[g] -= among[weakest, g]
                weakest = least_effective(relevance, redundancy, stays)
            return f, stays
    return -1, stays


class _Pruning(PairwiseStream):
    def __init__(self, measure: Counts) -> None:
        super().__init__(measure, least_relevance=0)
        self.among = np.zeros((0, 0))

    def next_change(self, relevance: Floats, between: Floats, start: int) -> tuple[int, Mask]:
        among = np.zeros((len(self.held) + 1,) * 2)
        among[:-1, :-1] = self.among
        f, stays = admit_and_prune(self.held.relevance, among, relevance, between, start)
        if f >= 0:
            self.among = among[stays][:, stays]
        return f, stays


class OSFSMI(FeatureStream):
    """Keeps features that each tell at least as much about the class as about all the others. A reconstruction.

    Parameters
    ----------
    discretizer : how continuous columns are cut.

    Attributes after `fit`
    ----------------------
    scores_ : I(f; y) of every feature, in bits. Higher is better.
    """

    takes_categories = True

    def __init__(self, *, discretizer: str | Discretizer | None = "sigma") -> None:
        self.discretizer = discretizer

    def _open(self, data: Data) -> _Pruning:
        return _Pruning(Counts(data, self.discretizer, normalized=False))
