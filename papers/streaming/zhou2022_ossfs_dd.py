"""OSSFS-DD: streaming selection by a three-way decision whose thresholds move with the stream.

Zhou, Zhao, Yan and Wu (2022), ACM Transactions on Knowledge Discovery from Data 16(5), article 87,
doi:10.1145/3502737. Wang et al. (2025) call it OSFS_3WD.

Notation: γ is a feature's relevance, |r| or symmetrical uncertainty, and μ and σ are the mean and standard deviation of
all γ so far. A newcomer is discarded if γ ≤ α, accepted if γ ≥ β, and otherwise waits in a pool. J is the joint score
of a pair: an accepted feature is redundant beside a stronger one if J < 2β, and two waiting ones are both accepted if
J > 2β.
"""

from typing import Any

import numpy as np

from ...common.arrays import Floats, Ints, Mask
from ...common.checks import check_choice, check_count, check_number, check_square
from ...common.compiled import compiled
from ...common.dependence import Correlation, DependenceStream
from ...common.discretizers import Discretizer
from ...common.held import Held
from ...common.inputs import Data
from ...common.paper import Erratum, Paper
from ...common.stream import Stream
from ...common.ties import TOLERANCE

PAPER = Paper(
    title="Online scalable streaming feature selection via dynamic decision",
    authors="Zhou, Zhao, Yan and Wu",
    year=2022,
    evidence="primary",
    supervision="supervised",
    approach="filter",
    data="mixed",
    complexity="O(nd(k + N))",
    choices=(
        "Where the paper and the authors' code differ, the code is followed: in J, in emptying the pool at the end of "
        "the stream, and in J > 2β for the paper's ≥.",
        "The code calls a Fisher z test that is not published. Its level is taken to be 0.05. A pair whose partial "
        "correlation is not significant is neither redundant nor accepted, so even a copy of a member can stay.",
        "The first two features only start μ and σ, and no feature can reach β before the sixth. The continuous code "
        'selects the first two untested. That is `variant="authors"`. By default they are not, and the most relevant '
        "feature so far is always selected, so that a short stream does not lose it.",
        'The code correlates a feature with the class codes. That is `target="numbers"`. By default three or more '
        "classes enter as indicators.",
    ),
    errata=(
        Erratum(
            where="the joint score, in the authors' code",
            problem="The paper defines I(a, b; y) = I(a; y) + I(b; y | a). The code computes γ_a + I(a; y | b), which "
            "is another quantity, and adds bits to a normalised score.",
            status="confirmed",
        ),
    ),
)


@compiled()
def running_moments(gamma: Floats, seen: int, mean: float, squares: float) -> tuple[Floats, Floats, float]:
    """μ_t and σ_t after each new γ, by Welford's update, and the last sum of squared deviations."""
    mu, sigma = np.empty(len(gamma)), np.empty(len(gamma))
    for j in range(len(gamma)):
        step = gamma[j] - mean
        mean += step / (seen + j + 1)
        squares += step * (gamma[j] - mean)
        mu[j], sigma[j] = mean, np.sqrt(squares / max(seen + j, 1))
    return mu, sigma, squares


def joint_scores(gamma_a: Floats, conditional: Floats, significant: float) -> Floats:
    """J(a, b) = γ_a + s(a, y | b), and NaN for a pair whose s is not significant."""
    return np.where(conditional >= significant, gamma_a[:, None] + conditional, np.nan)


def rescued(J: Floats, beta: float) -> Mask:
    """Each member a of the pool with the first later b for which J(a, b) > 2β."""
    pairs = np.triu(J - 2 * beta > TOLERANCE, 1)
    accepted = np.count_nonzero(pairs, axis=1) > 0
    accepted[pairs.argmax(axis=1)[accepted]] = True
    return accepted


class _ThreeWays(Stream):
    def __init__(self, measure: Any, k1: float, k2: float, pool_size: int, *, as_authors: bool) -> None:
        self.measure, self.k1, self.k2, self.pool_size, self.as_authors = measure, k1, k2, pool_size, as_authors
        self.continuous = isinstance(measure, Correlation)
        self.significant = measure.critical(1) if self.continuous else 0.0
        self.held, self.pool = (Held(measure.n_rows, measure.dtype) for _ in range(2))
        self.mean = self.squares = self.beta = self.best_gamma = 0.0
        self.best: list[int] = []

    def receive(self, block: Data, first: int) -> Floats:
        table = self.measure.table(block)
        gamma = self.measure.relevance(table)
        mu, sigma, self.squares = running_moments(gamma, first, self.mean, self.squares)
        alpha, beta = mu + self.k1 * sigma, mu + self.k2 * sigma
        self.mean, self.beta = mu[-1], beta[-1]

        opening = first + np.arange(len(gamma)) < 2
        accepted, passed = gamma >= beta - TOLERANCE, (gamma > alpha + TOLERANCE) & ~opening
        if self.as_authors and self.continuous:
            passed |= opening | accepted  # that code asks γ ≥ β first, which matters while σ = 0
        elif not self.as_authors:
            self._note_best(gamma, first)
        places = np.flatnonzero(passed)
        for j, column in zip(places.tolist(), self.measure.columns(table, places), strict=True):
            if opening[j]:
                self.held.append(first + j, gamma[j], column)
            elif accepted[j]:
                self._accept(first + j, gamma[j], column, beta[j])
            else:
                self._defer(first + j, gamma[j], column, beta[j])
        return gamma

    def selection(self) -> Ints:
        waiting = self.pool.indices[self._rescued(self.beta)] if len(self.pool) else []
        return np.unique(np.concatenate([self.held.indices, waiting, self.best]).astype(np.intp))

    def _note_best(self, gamma: Floats, first: int) -> None:
        for j in np.flatnonzero(gamma > self.best_gamma + TOLERANCE).tolist():
            if gamma[j] > self.best_gamma + TOLERANCE:
                self.best, self.best_gamma = [first + j], gamma[j]

    def _accept(self, index: int, gamma: float, column: Any, beta: float) -> None:
        """A stronger member that makes the newcomer redundant ends it. Otherwise it removes the weaker such members."""
        # No other member can have J < 2β.
        weak = np.flatnonzero(self.held.relevance < 2 * beta - self.significant)
        if len(weak):
            conditional = self.measure.conditional(self.held.columns[weak], column[None])
            J = joint_scores(self.held.relevance[weak], conditional, self.significant)[:, 0]
            redundant = weak[2 * beta - J > TOLERANCE]
            if (self.held.relevance[redundant] > gamma + TOLERANCE).any():
                return
            stays = np.ones(len(self.held), dtype=bool)
            stays[redundant] = False
            self.held.keep(stays)
        self.held.append(index, gamma, column)

    def _defer(self, index: int, gamma: float, column: Any, beta: float) -> None:
        pool = self.pool
        pool.append(index, gamma, column)
        if len(pool) == self.pool_size:
            for a in np.flatnonzero(self._rescued(beta)):
                self.held.append(pool.indices[a], pool.relevance[a], pool.columns[a])
            pool.keep(np.zeros(len(pool), dtype=bool))

    def _rescued(self, beta: float) -> Mask:
        conditional = self.measure.conditional(self.pool.columns, self.pool.columns)
        return rescued(joint_scores(self.pool.relevance, conditional, self.significant), beta)


class OSSFSDD(DependenceStream):
    """Keeps the features that stand out from the stream so far, alone or in pairs.

    The thresholds are relative, so it suits long streams: a short one may yield only its best feature, and a long one
    of pure noise yields a share of its features.

    Parameters
    ----------
    k1, k2 : α = μ + k1·σ and β = μ + k2·σ.
    pool_size : N, how many features wait before their pairs are scored.
    test : "fisher-z" for numbers, or "discrete" for symmetrical uncertainty and conditional mutual information.
    alpha : the level at which Fisher's z tests a partial correlation.
    target : "classes", or "numbers" to correlate with y as it is (Fisher's z only).
    discretizer : how the discrete test cuts continuous columns.
    variant : "best" always selects the most relevant feature. "authors" does not, and with Fisher's z selects the
        first two features untested, as their code does.

    Attributes after `fit`
    ----------------------
    scores_ : γ of every feature. Higher is better.
    """

    def __init__(
        self,
        *,
        k1: float = 1.0,
        k2: float = 2.0,
        pool_size: int = 100,
        test: str = "fisher-z",
        alpha: float = 0.05,
        target: str = "classes",
        discretizer: str | Discretizer | None = "sigma",
        variant: str = "best",
    ) -> None:
        self.k1 = k1
        self.k2 = k2
        self.pool_size = pool_size
        self.test = test
        self.alpha = alpha
        self.target = target
        self.discretizer = discretizer
        self.variant = variant

    def _open(self, data: Data) -> _ThreeWays:
        check_choice("variant", self.variant, ("best", "authors"))
        k1, pool_size = check_number("k1", self.k1), check_count("pool_size", self.pool_size)
        check_square(pool_size, "waiting features", "Lower pool_size.")
        k2 = check_number("k2", self.k2, k1)
        return _ThreeWays(self._measure(data), k1, k2, pool_size, as_authors=self.variant == "authors")
