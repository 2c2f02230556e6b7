"""Markov blanket filtering.

Koller and Sahami (1996), Toward optimal feature selection, Proc. ICML, pp. 284-292.

Notation: C is the class. A feature f_i can go if some other features M_i, its Markov blanket, leave it nothing to say
about C. Each round guesses a blanket of K features for every f_i, and removes the f_i that its blanket covers best.
"""

from functools import reduce

import numpy as np

from ...common.arrays import Floats, Ints, Mask
from ...common.checks import check_count, check_n_features, check_square
from ...common.codes import Codes
from ...common.discretizers import Discretizer
from ...common.encoding import encode
from ...common.information import conditional_mutual_information, entropy, joint
from ...common.inputs import Data
from ...common.paper import Paper
from ...common.selector import Selector
from ...common.ties import leaders

PAPER = Paper(
    title="Toward optimal feature selection",
    authors="Koller and Sahami",
    year=1996,
    evidence="secondary",
    supervision="supervised",
    approach="filter",
    data="discrete",
    complexity="O(nd²)",
    choices=(
        "The steps follow the MBFF library's restatement. The paper itself was not seen.",
        "K is 2 by default. The estimate of δ needs rows for every state of K + 1 features, so K must stay small.",
        "The elimination runs to the end, so that every feature is ranked. In a tie the highest index goes first.",
    ),
)


def pairwise_losses(codes: Codes, y: Ints) -> Floats:
    """γ_ij = I(C; f_i | f_j): what f_i adds to f_j alone."""
    gamma = np.empty((codes.n_features, codes.n_features))
    for j in range(codes.n_features):
        gamma[:, j] = conditional_mutual_information(codes, y, codes.column(j))
    return gamma


def blanket(gamma: Floats, i: int, remaining: Mask, K: int) -> list[int]:
    """M_i: the K other remaining features j with the smallest γ_ij."""
    closeness, members = np.where(remaining, -gamma[i], -np.inf), [i]
    for _ in range(min(K, np.count_nonzero(remaining) - 1)):
        closeness[members[-1]] = -np.inf
        members.append(int(leaders(closeness)[0]))
    return members[1:]


def loss(codes: Codes, y: Ints, i: int, members: list[int]) -> float:
    """δ_i = I(C; f_i | M_i) = H(C | M_i) − H(C | M_i, f_i): what P(C | M_i) loses by leaving f_i out."""
    M = reduce(joint, map(codes.column, members), np.zeros_like(y))
    both = joint(M, codes.column(i))
    return max(entropy(joint(M, y)) - entropy(M) - entropy(joint(both, y)) + entropy(both), 0.0)


def eliminate(codes: Codes, y: Ints, K: int, remaining: Mask) -> tuple[list[int], Floats]:
    """The `remaining` features in the order of their removal, and δ_i when each was removed."""
    gamma = pairwise_losses(codes, y) if K else np.empty((len(remaining), 0))
    remaining, delta, removed = remaining.copy(), np.zeros(len(remaining)), []
    blankets, outdated = np.full((len(remaining), K), -1), np.flatnonzero(remaining)
    while remaining.any():
        for i in outdated.tolist():
            members = blanket(gamma, i, remaining, K) if K else []
            blankets[i] = members + [-1] * (K - len(members))
            delta[i] = loss(codes, y, i, members)
        weakest = int(leaders(np.where(remaining, -delta, -np.inf))[-1])
        removed.append(weakest)
        remaining[weakest] = False
        outdated = np.flatnonzero(remaining & (blankets == weakest).any(axis=1))
    return removed, delta


class KollerSahami(Selector):
    """Backward elimination of the features that a few others make unnecessary.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    blanket_size : K, the number of features in a blanket. 0 ranks by I(C; f) alone.
    discretizer : how continuous columns are cut: "sigma", "mean", "width", "frequency", "mdl", an instance, or None.

    Attributes after `fit`
    ----------------------
    ranking_ : the reverse order of removal.
    scores_ : δ of each feature when it was removed, in bits. Higher is better, but rounds are not comparable.
    """

    takes_sparse = True
    takes_categories = True

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        blanket_size: int = 2,
        discretizer: str | Discretizer | None = "sigma",
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.blanket_size = blanket_size
        self.discretizer = discretizer

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        K = min(check_count("blanket_size", self.blanket_size, 0), data.n_features - 1)
        check_square(data.n_features, "features", "Keep the most relevant ones first, or use FCBF or CMIM.")
        removed, delta = eliminate(encode(data, self.discretizer), data.y, K, ~data.constant)
        self._keep_order(data, data.then_constants(np.array(removed[::-1], dtype=np.intp)), delta, size)
