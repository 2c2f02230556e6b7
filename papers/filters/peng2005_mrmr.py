"""mRMR: minimal redundancy, maximal relevance, by mutual information.

Peng, Long and Ding (2005), IEEE TPAMI 27(8):1226-1238, doi:10.1109/TPAMI.2005.159. The quotient form is from Ding and
Peng (2003), Proc. CSB'03. Equation numbers are those of the survey by Yao et al. (2012).

Notation: C is the class, f a candidate and S the selected set. A candidate's relevance is I(C; f), and its redundancy
is W = (1/|S|) Σ_{s∈S} I(f; s). The first pick is the most relevant feature; each later one maximises MID or MIQ.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ...common.arrays import Floats, Ints
from ...common.checks import check_choice, check_count, check_n_features, check_number
from ...common.compiled import compiled
from ...common.discretizers import Discretizer
from ...common.encoding import encode
from ...common.greedy import forward_select
from ...common.information import mutual_information
from ...common.inputs import Data
from ...common.moments import standardize
from ...common.paper import Erratum, Paper
from ...common.selector import Selector
from ...common.ties import TOLERANCE, best_first

PAPER = Paper(
    title="Feature selection based on mutual information: criteria of max-dependency, max-relevance, and "
    "min-redundancy",
    authors="Peng, Long and Ding",
    year=2005,
    evidence="primary",
    supervision="supervised",
    approach="filter",
    data="mixed",
    complexity="O(ndk)",
    choices=(
        "As in the authors' program, MIQ divides by W + 0.0001 bits, and in a tie the more relevant feature wins.",
        "The program considers only the 500 most relevant features. Here all are candidates, unless `n_candidates` "
        "says otherwise.",
        "The Parzen estimator is a reconstruction: the Gaussian window is shaped by the data's covariance, its width "
        "follows Silverman's rule, and the integrals are means over the sample.",
    ),
    errata=(
        Erratum(
            where="Ding and Peng (2003), the data sets",
            problem="Lung is listed with 918 genes and NCI with 9703. The authors' files, which reproduce table 4, "
            "hold 325 and 9712.",
            status="confirmed",
        ),
        Erratum(
            where="Ding and Peng (2003), the text on NCI",
            problem="Errors are quoted out of 62 samples, but NCI has 60.",
            status="confirmed",
        ),
    ),
)

MAX_PARZEN_ROWS = 10_000  # every estimate visits all pairs of rows


def mid(relevance: Floats, W: Floats) -> Floats:
    """Eq. 4, the mutual information difference: J(f) = I(C; f) − W."""
    return relevance - W


def miq(relevance: Floats, W: Floats, offset: float) -> Floats:
    """Eq. 5, the mutual information quotient: J(f) = I(C; f) / (W + offset)."""
    return relevance / np.maximum(W + offset, TOLERANCE)


def silverman_width(n: int, dimensions: int) -> float:
    """h = (4 / ((m + 2) n))^(1/(m + 4)) standard deviations, for n rows in m dimensions."""
    return (4 / ((dimensions + 2) * n)) ** (1 / (dimensions + 4))


def parzen_relevance(Z: Floats, y: Ints, h: float) -> Floats:
    """I(C; f) = mean_i log2 [p(f_i | c_i) / p(f_i)], for z-scored features in the rows of Z."""
    priors = (np.bincount(y) / len(y))[y]
    information = [np.log2(_window_sums(f, f, 0, h, y) / _window_sums(f, f, 0, h, None) / priors).mean() for f in Z]
    return np.maximum(information, 0)


def parzen_redundancy(Z: Floats, h: float) -> Callable[[int], Floats]:
    """s → I(f; s) = mean_i log2 [p(f_i, s_i) / (p(f_i) p(s_i))], for z-scored features in the rows of Z."""
    n = Z.shape[1]
    marginals = np.array([np.log2(_window_sums(f, f, 0, h, None) / n).mean() for f in Z])

    def information(s: int) -> Floats:
        # With correlation r, the window exp(−zᵀΣ⁻¹z / 2h²) is a window on s times one on the residual f − r·s.
        r = Z @ Z[s] / n
        unexplained = np.maximum(1 - r**2, TOLERANCE)
        joints = [
            np.log2(_window_sums(Z[s], f - slope * Z[s], 1 / share, h, None) / n).mean()
            for f, slope, share in zip(Z, r, unexplained, strict=True)
        ]
        return np.maximum(joints - np.log2(unexplained) / 2 - marginals - marginals[s], 0)

    return information


@compiled()
def _window_sums(a: Floats, b: Floats, b_weight: float, h: float, y: Ints | None) -> Floats:
    """Σ_j exp(−[(a_i − a_j)² + b_weight (b_i − b_j)²] / 2h²) for each row i, over its own class if y is given."""
    sums = np.ones(len(a))
    for i in range(len(a)):
        for j in range(i):
            if y is None or y[i] == y[j]:
                window = np.exp(((a[i] - a[j]) ** 2 + b_weight * (b[i] - b[j]) ** 2) * (-0.5 / h**2))
                sums[i] += window
                sums[j] += window
    return sums


class MRMR(Selector):
    """Minimal-redundancy maximal-relevance selection.

    Parameters
    ----------
    n_features_to_select : min(10, d) by default.
    scheme : "MID", the difference, or "MIQ", the quotient.
    discretizer : how continuous columns are cut: "sigma" (three states at μ ± σ/2), "mean", "width", "frequency", an
        instance, or None to take every value as a state. "parzen" cuts nothing, and estimates densities instead; it
        needs dense numbers, and at most 10,000 rows.
    n_candidates : consider only this many of the most relevant features.
    offset : what MIQ adds to the redundancy, in bits.
    window_width : the Parzen window's h in standard deviations. Silverman's rule by default.

    Attributes after `fit`
    ----------------------
    scores_ : J of each selected feature when it was picked. Higher is better.
    relevance_ : I(C; f) of every feature, in bits.
    """

    takes_sparse = True
    takes_categories = True

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        scheme: str = "MID",
        discretizer: str | Discretizer | None = "sigma",
        n_candidates: int | None = None,
        offset: float = 1e-4,
        window_width: float | None = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.scheme = scheme
        self.discretizer = discretizer
        self.n_candidates = n_candidates
        self.offset = offset
        self.window_width = window_width

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        check_choice("scheme", self.scheme, ("MID", "MIQ"))
        offset = check_number("offset", self.offset)
        measure = self._by_parzen_windows if self.discretizer == "parzen" else self._by_counts
        candidates, redundancy = measure(data, size)
        relevance = self.relevance_[candidates]

        def criterion(total: Floats, count: int) -> Floats:
            return mid(relevance, total / count) if self.scheme == "MID" else miq(relevance, total / count, offset)

        picks, J = forward_select(
            relevance, size, redundancy, criterion, constant=data.constant[candidates], prefer_relevant=True
        )
        scores = np.full(data.n_features, np.nan)
        scores[candidates] = J
        self._keep_order(data, candidates[picks], scores)

    def _candidates(self, data: Data, size: int) -> Ints:
        if self.n_candidates is None:
            return np.arange(data.n_features)
        order = best_first(np.where(data.constant, -1.0, self.relevance_))
        return np.sort(order[: check_count("n_candidates", self.n_candidates, size)])

    def _by_counts(self, data: Data, size: int) -> tuple[Ints, Callable[[int], Floats]]:
        codes = encode(data, self.discretizer)
        self.relevance_ = mutual_information(codes, data.y)
        candidates = self._candidates(data, size)
        if len(candidates) < data.n_features:
            codes = codes.take(candidates)
        return candidates, lambda s: mutual_information(codes, codes.column(s))

    def _by_parzen_windows(self, data: Data, size: int) -> tuple[Ints, Callable[[int], Floats]]:
        if sparse.issparse(data.X) or data.categorical.any() or np.isnan(data.X).any():
            raise ValueError("Parzen windows need dense numbers without NaN or categories. Use another discretizer.")
        if data.n_rows > MAX_PARZEN_ROWS:
            raise ValueError(
                f"Parzen windows take at most {MAX_PARZEN_ROWS:,} rows, not {data.n_rows:,}. Use another discretizer."
            )
        h = [silverman_width(data.n_rows, dimensions) for dimensions in (1, 2)]
        if self.window_width is not None:
            h = [check_number("window_width", self.window_width, above=True)] * 2
        Z = np.ascontiguousarray(standardize(data.X).T)
        self.relevance_ = parzen_relevance(Z, data.y, h[0])
        candidates = self._candidates(data, size)
        return candidates, parzen_redundancy(Z[candidates], h[1])
