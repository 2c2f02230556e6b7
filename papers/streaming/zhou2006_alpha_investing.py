"""Alpha-investing: streamwise regression that spends a budget of false discoveries, and earns it back.

Zhou, Foster, Stine and Ungar (2006), Journal of Machine Learning Research 7:1861-1885, figure 4.

Notation: w is the wealth, and α_Δ the payout for a discovery. Feature i, counted from 1, is tested once at the level
α_i = w/(2i), and is never removed. RSS is the residual sum of squares of least squares on the selected features.

No model is refitted. With an orthonormal basis of the selected features, the share of RSS that a candidate x would
remove is cos²(x, residual) / (1 − Σ_q cos²(x, q)).
"""

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_number
from ...common.columns import Columns
from ...common.compiled import compiled
from ...common.dependence import COLLINEAR, cosines
from ...common.inputs import Data, Target
from ...common.paper import Erratum, Paper
from ...common.stream import FeatureStream, Stream

PAPER = Paper(
    title="Streamwise feature selection",
    authors="Zhou, Foster, Stine and Ungar",
    year=2006,
    evidence="primary",
    supervision="supervised",
    approach="embedded",
    data="continuous",
    complexity="O(ndk)",
    choices=(
        "The p-value is that of the code in the library LOFS, from the change in the Gaussian log-likelihood.",
        "The model has an intercept, and the first feature is i = 1. LOFS instead takes the first column for the "
        'constant term, and reports it as selected without a test. That is `variant="lofs"`.',
        "Two classes are coded 0 and 1. A numeric y is used as it is, even if its numbers stand for classes.",
        "Nothing is added once the fit is exact, nor is a combination of selected features.",
    ),
    errata=(
        Erratum(
            where="the prose on the algorithm",
            problem='It once says that a feature is added if its p-value is "greater than" α. Figure 4 has the '
            'correct "less than".',
            status="confirmed",
        ),
        Erratum(
            where="the synthetic data",
            problem="The text gives the noise a variance of 0.1², and a caption 0.1. The printed errors fit a root "
            "mean square error with variance 0.1.",
            status="unresolved",
        ),
    ),
)


def p_values(removed_share: Floats, n: int) -> Floats:
    """p = exp((RSS_new − RSS_old) / 2σ²), with σ² = RSS_old / n."""
    return np.exp(-n * removed_share / 2)


@compiled()
def invest(p: Floats, i: int, w: float, payout: float) -> tuple[int, float]:
    """Figure 4, for features i, i + 1, ... up to the first that is accepted. Returns its place (or −1), and w."""
    for place in range(len(p)):
        alpha = w / (2 * (i + place))
        w -= alpha
        if p[place] < min(alpha, 1):
            return place, w + payout
    return -1, w


class _Regression(Stream):
    def __init__(self, y: Floats, wealth: float, payout: float, *, intercept: bool) -> None:
        self.wealth, self.payout, self.intercept = wealth, payout, intercept
        self.residual = self._centre(y) / np.linalg.norm(self._centre(y))
        self.basis, self.selected = np.empty((0, len(y))), []

    def receive(self, block: Data, first: int) -> Floats:
        table, p, start = Columns.of(block.X), np.full(block.n_features, np.nan), 0
        if first == 0 and not self.intercept:
            self._add(0, table.column(0))
            start = 1
        free = 1 - (cosines(table, self.basis, centred=self.intercept) ** 2).sum(axis=0)
        while start < len(p):
            p[start:] = p_values(self._removed_shares(table, free)[start:], block.n_rows)
            place, self.wealth = invest(p[start:], first + start + 1, self.wealth, self.payout)
            if place < 0:
                break
            self._add(first + start + place, table.column(start + place))
            free -= cosines(table, self.basis[-1:], centred=self.intercept)[0] ** 2
            start += place + 1
        return p

    def selection(self) -> Ints:
        return np.array(self.selected)

    def _removed_shares(self, table: Columns, free: Floats) -> Floats:
        rss = self.residual @ self.residual
        if rss < COLLINEAR**2:
            return np.zeros_like(free)
        products = cosines(table, self.residual[None] / np.sqrt(rss), centred=self.intercept)[0]
        return products**2 / np.where(free > COLLINEAR, free, np.inf)

    def _add(self, index: int, x: Floats) -> None:
        self.selected.append(index)
        if not x.any():  # LOFS cannot fit a first column of zeros, and accepts nothing after it
            self.residual = np.zeros_like(self.residual)
            return
        for _ in range(2):  # a second pass of Gram-Schmidt restores the digits that the first one cancels
            x = self._centre(x - (self.basis @ self._centre(x)) @ self.basis)
        x /= np.linalg.norm(x)
        self.basis = np.vstack([self.basis, x])
        self.residual = self._centre(self.residual - (self.residual @ x) * x)

    def _centre(self, x: Floats) -> Floats:
        return x - x.mean() if self.intercept else x


class AlphaInvesting(FeatureStream):
    """Streamwise least squares, for a numeric y or two classes. Put the most promising features first.

    Parameters
    ----------
    wealth : the budget w at the start.
    payout : α_Δ, what an accepted feature adds to it.
    variant : "paper", or "lofs" to fit no intercept and keep the first column in its place, untested.

    Attributes after `fit`
    ----------------------
    scores_ : each feature's p-value when it arrived. Lower is better.
    """

    def __init__(self, *, wealth: float = 0.5, payout: float = 0.5, variant: str = "paper") -> None:
        self.wealth = wealth
        self.payout = payout
        self.variant = variant

    @property
    def _target(self) -> Target:
        return "numbers"

    def _open(self, data: Data) -> _Regression:
        check_choice("variant", self.variant, ("paper", "lofs"))
        wealth, payout = check_number("wealth", self.wealth, above=True), check_number("payout", self.payout)
        return _Regression(data.y, wealth, payout, intercept=self.variant == "paper")
