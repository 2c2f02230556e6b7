"""MESFS: stable selection from a stream of features, by ensembles over the rows and over the selections.

Wang, Zhou and Zhang (2025), doi:10.20165/j.cnki.ISSN1673-629X.2024.0346 (in Chinese). The paper gives the stages but
only one parameter value, and we found no code, so this is a reconstruction.

Notation: n rows; a window of H features; K members, each with M random maps of L units. μ and σ are a feature's
importance and uncertainty as in FIRES, ω is its weight, and g its score in the ensemble.
"""

import math
from array import array
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.utils import check_random_state

from ...common.arrays import Floats, Ints, Mask, dense
from ...common.checks import check_choice, check_count, check_number, check_square
from ...common.compiled import compiled
from ...common.inputs import Data
from ...common.moments import standardize
from ...common.paper import Erratum, Paper
from ...common.stream import FeatureStream, Stream
from ...common.ties import TOLERANCE, best_first
from .haug2020_fires import ascend, prior, weights

PAPER = Paper(
    title="Online stable streaming feature selection algorithm using multi-level ensemble learning",
    authors="Wang, Zhou and Zhang",
    year=2025,
    evidence="reconstruction",
    supervision="supervised",
    approach="embedded",
    data="continuous",
    complexity="O(K M L n (H + min(n, chunk size))) for each window",
    choices=(
        "Windows do not overlap, and hold H = ⌈n/5⌉ features, at most 500. The last is filled with the features before "
        "it. Constant features take no part, and the others are z-scored.",
        "The ELM is not trained. Each of K = 5 members draws M = 5 maps of L = 20 units once, with weights from "
        "U(−1, 1) and biases from U(0, 1), and joins their outputs.",
        "The maps only choose rows. The features that are weighed are the original ones.",
        "Density peaks are Rodriguez and Laio's, with a Gaussian kernel cut at 2% of the distances. The ⌊n/2⌋ cluster "
        "centres stand for their clusters, so no other row needs assigning. A class without a centre adds its densest "
        "row. More than 500 rows are dealt into chunks, and ρ and δ are measured within each.",
        "μ and σ start afresh in each window, and take 10 steps of FIRES's probit model at its rates, with λ_m = 0.01. "
        "More than two classes are taken one against the rest.",
        "The threshold has k = 1, and the population deviation of all of a member's weights so far.",
        "A candidate is a feature that any member keeps, g is its mean weight, and those with g ≥ Ḡ are selected.",
    ),
    errata=(
        Erratum(
            where="algorithm 2",
            problem="All work is in the `else` branch, so nothing is weighed once the window is full.",
            status="possibly our scanned copy",
        ),
        Erratum(
            where="eq. 10", problem="Nemenyi's critical difference has 6D where 12D is printed.", status="confirmed"
        ),
        Erratum(
            where="table 1",
            problem="LEUKEMIA_3c and LEUKEMIA_4c are given 181 and 203 samples. The public sets have 72.",
            status="unresolved",
        ),
        Erratum(
            where="table 2",
            problem="The CD of 2.5147 and the test value of 1.701E-3 do not follow from the table.",
            status="confirmed",
        ),
        Erratum(
            where="tables 2 to 4",
            problem="Some means and mean ranks contradict the cells: table 4's MESFS mean is 75.56, not 76.97.",
            status="confirmed",
        ),
        Erratum(where="table 5", problem="Rank 1 goes to the slowest method.", status="confirmed"),
        Erratum(
            where="section 3.2.2",
            problem="MESFS is called the most stable on all the wide sets. Table 3 has it second on COLON and MADELON.",
            status="confirmed",
        ),
    ),
)
MAX_DEFAULT_WINDOW = 500
CUTOFF_SHARE = 0.02
SAME_POINT = 1e-10  # a squared distance between mapped rows that is only round-off


def elm_map(X: Floats, A: Floats, b: Floats) -> Floats:
    """Eqs. 3 and 4: F = 1 / (1 + exp(−(XA + b)))."""
    return _activate(X @ A, b)


@compiled(fastmath={"contract"}, error_model="numpy")
def _activate(F: Floats, b: Floats) -> Floats:
    for i in range(len(F)):
        for j in range(len(b)):
            F[i, j] = 1 / (1 + _exp(-F[i, j] - b[j]))
    return F


@compiled(inline="always")
def _exp(x: float) -> float:
    """exp(x) to ten digits for |x| ≤ 128, as exp(x/1024)^1024. Unlike the library's, it compiles to vector code."""
    t, power = min(max(x, -128.0), 128.0) / 1024, 1.0
    for k in range(8, 0, -1):
        power = 1 + power * (t * (1 / k))
    for _ in range(10):
        power *= power
    return power


def density_peaks(F: Floats) -> Floats:
    """ρ_i = Σ_j exp(−(d_ij/d_c)²), and δ_i, the distance to the nearest denser row. d_c is the distance at 2%."""
    squares = _squared_distances(F @ F.T)
    place = max(int(CUTOFF_SHARE * len(squares) + 0.5) - 1, 0)
    cutoff = np.partition(squares, place)[place] or squares.min(where=squares > 0, initial=np.inf)
    return _density_and_separation(squares, cutoff, len(F))


@compiled()
def _squared_distances(gram: Floats) -> Floats:
    """For each row, those to the rows before it."""
    n = len(gram)
    squares, norms = np.empty(n * (n - 1) // 2), np.empty(n)
    for i in range(n):
        norms[i], own = gram[i, i], squares[i * (i - 1) // 2 :]
        for j in range(i):
            square = norms[i] + norms[j] - 2 * gram[i, j]
            own[j] = square if square > SAME_POINT else 0.0
    return squares


@compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
def _density_and_separation(squares: Floats, cutoff: float, n: int) -> Floats:
    found = np.zeros((2, n))
    rho, delta, scale = found[0], found[1], -1 / cutoff
    for i in range(n):
        own, total = squares[i * (i - 1) // 2 :], 0.0
        for j in range(i):
            kernel = _exp(scale * own[j])
            total += kernel
            rho[j] += kernel
        rho[i] = total
    for i in range(n):
        rho[i], delta[i] = np.float32(rho[i]), np.inf  # so that equal rows tie, and the earlier counts as denser
    for i in range(n):
        own, nearest = squares[i * (i - 1) // 2 :], np.inf
        for j in range(i):
            denser = rho[j] >= rho[i]
            nearest = min(nearest, own[j] if denser else np.inf)
            delta[j] = min(delta[j], np.inf if denser else own[j])
        delta[i] = nearest
    largest = 0.0
    for i in range(n):
        if delta[i] < np.inf:
            largest = max(largest, delta[i])
    for i in range(n):
        delta[i] = math.sqrt(min(delta[i], largest))  # the densest row takes the largest δ
    return found


def elmd(X: Floats, y: Ints, A: Floats, b: Floats, n_clusters: int, chunk_size: int) -> Ints:
    """Algorithm 1: the rows with the largest ρδ in the mapped space, and the densest of any class left without one."""
    peaks, n_chunks = np.empty((2, len(y))), math.ceil(len(y) / chunk_size)
    for chunk in range(n_chunks):
        peaks[:, chunk::n_chunks] = density_peaks(elm_map(X[chunk::n_chunks], A, b))
    rho, delta = peaks
    centres = (-rho * delta).argsort(kind="stable")[:n_clusters]
    missing = set(y.tolist()).difference(y[centres].tolist())
    return np.append(centres, [np.where(y == c, rho, -1).argmax() for c in sorted(missing)]) if missing else centres


def weights_by_cvxpy(mu: Floats, sigma: Floats, uncertainty_penalty: float, regularization: float) -> Floats:
    """Eq. 5: the ω that maximises Σ_j ω_j (μ_j² − λ_m σ_j² − λ_n ω_j). Its closed form, eq. 6, is FIRES's `weights`."""
    import cvxpy as cp

    omega = cp.Variable(mu.size)
    gain = (mu**2 - uncertainty_penalty * sigma**2).ravel()
    cp.Problem(cp.Maximize(gain @ omega - regularization * cp.sum_squares(omega))).solve(solver=cp.CLARABEL)
    return np.reshape(np.asarray(omega.value), mu.shape)


@dataclass(frozen=True)
class Threshold:
    """α = mean(ω) − k · sd(ω) over a member's weights so far, the new one included. It holds sums from `origin`."""

    k: float | None
    count: int = 0
    origin: Any = None
    sums: Any = 0
    squares: Any = 0

    def passes(self, omega: Floats) -> tuple[Mask, "Threshold"]:
        """Which weights of members x new features reach their α, and the threshold after them."""
        if self.k is None:
            return np.ones(omega.shape, dtype=bool), self
        origin = omega[:, :1] if self.origin is None else self.origin
        shifted, counts = omega - origin, self.count + np.arange(1, omega.shape[1] + 1)
        sums, squares = self.sums + shifted.cumsum(axis=1), self.squares + (shifted**2).cumsum(axis=1)
        deviations = np.sqrt(np.maximum(squares / counts - (sums / counts) ** 2, 0))
        # At k = 1 the lower of the first two weights equals α, and round-off must not discard it.
        kept = shifted >= sums / counts - self.k * deviations - TOLERANCE * np.abs(omega)
        return kept, Threshold(self.k, int(counts[-1]), origin, sums[:, -1:], squares[:, -1:])


def aggregate(g: Floats, aggregation: str | None) -> Mask:
    """Eq. 7: the candidates whose score, read as a weight or as a rank, reaches the candidates' mean Ḡ."""
    if aggregation is None or not len(g):
        return np.ones(len(g), dtype=bool)
    g = rankdata(g) if aggregation == "rank" else g
    return g >= g.mean() - TOLERANCE * abs(g.mean())


def _min_max(X: Floats) -> Floats:
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)


SCALINGS: dict[str | None, Callable[[Floats], Floats]] = {"z-score": standardize, "min-max": _min_max, None: np.asarray}


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Lines 7 to 11 of algorithm 2. `A` and `b` hold each member's maps."""

    y: Ints
    A: Floats
    b: Floats
    rows: str
    n_clusters: int
    chunk_size: int
    scaling: str | None
    rate: float
    n_epochs: int
    weights: Callable[[Floats, Floats], Floats]

    def weigh(self, window: Floats) -> Floats:
        """ω, as members x features."""
        X, n_classes = SCALINGS[self.scaling](window), int(self.y.max()) + 1
        mu, sigma = (start[None].repeat(len(self.A), axis=0) for start in prior(n_classes, X.shape[1]))
        for member in range(len(self.A)):
            rows = self._rows(X, member)
            ascend(X[rows], self.y[rows], mu[member], sigma[member], self.rate, self.rate, self.n_epochs)
        return self.weights(mu, sigma).mean(axis=1)

    def _rows(self, X: Floats, member: int) -> Ints:
        if self.rows == "all":
            return np.arange(len(X))
        centres = elmd(X, self.y, self.A[member, : X.shape[1]], self.b[member], self.n_clusters, self.chunk_size)
        return centres if self.rows == "centres" else np.append(np.arange(len(X)), centres)


class Windows(Stream):
    """Algorithm 2. It holds the last H columns and, of each earlier feature, its number, g and candidacy."""

    def __init__(self, ensemble: Ensemble, threshold: Threshold, aggregation: str | None, m: int | None) -> None:
        self.ensemble, self.threshold, self.aggregation, self.m = ensemble, threshold, aggregation, m
        self.window: deque[Floats] = deque(maxlen=ensemble.A.shape[1])
        self.features, self.g, self.candidate, self.n_seen = array("q"), array("d"), array("b"), 0
        self._tail: tuple[Floats, Mask] | None = None

    def receive(self, block: Data, first: int) -> Floats:
        X = dense(block.X)
        self.n_seen, self._tail = first + block.n_features, None
        for j in np.flatnonzero(~block.constant).tolist():
            self.features.append(first + j)
            self.window.append(X[:, j].copy())
            if len(self.features) - len(self.g) == self.window.maxlen:
                g, candidate, self.threshold = self._weigh_waiting()
                self.g.frombytes(g.tobytes())
                self.candidate.frombytes(candidate.tobytes())
        return np.empty(0)

    def _weigh_waiting(self) -> tuple[Floats, Mask, Threshold]:
        omega = self.ensemble.weigh(np.array(self.window).T.copy())[:, len(self.g) - len(self.features) :]
        kept, threshold = self.threshold.passes(omega)
        return omega.mean(axis=0), kept.max(axis=0), threshold

    def _so_far(self) -> tuple[Floats, Mask]:
        """g and the candidates, as if the open window were the last."""
        g, candidate = np.array(self.g), np.array(self.candidate, dtype=bool)
        if len(g) == len(self.features):
            return g, candidate
        self._tail = self._tail or self._weigh_waiting()[:2]
        return np.append(g, self._tail[0]), np.append(candidate, self._tail[1])

    def selection(self) -> Ints:
        g, candidate = self._so_far()
        chosen = aggregate(g[candidate], self.aggregation) if self.m is None else best_first(g[candidate])[: self.m]
        return np.array(self.features)[candidate][chosen]

    def scores(self, settled: Floats) -> Floats:
        scores = np.full(self.n_seen, np.nan)
        scores[np.array(self.features)] = self._so_far()[0]
        return scores


class MESFS(FeatureStream):
    """Multi-level ensemble selection from a stream. `scores_` is the mean weight g, and higher is better.

    It keeps about a third of the features, even of pure noise. `max_features` keeps that many best candidates instead.

    window, scaling : H (None is ⌈n/5⌉, at most 500), and "z-score", "min-max" or None. The model has no intercept, so
        without centring it takes a feature's offset for importance.
    n_members, n_maps, n_hidden : K, M and L.
    rows : what a member weighs on: the cluster "centres", all rows and the centres again ("append"), or "all" rows.
    n_clusters, chunk_size : the number of centres (None is ⌊n/2⌋; "sqrt" is ⌈√n⌉), and the most rows compared at once.
    n_epochs, learning_rate, uncertainty_penalty, regularization : FIRES's steps, their rate, λ_m and λ_n.
    n_deviations : k of the threshold. None makes every feature a candidate.
    aggregation : whether eq. 7 averages the "weight" or the "rank". None selects every candidate.
    solver : "closed form" (eq. 6) or "cvxpy" (eq. 5).
    """

    depends_on_order = ("rows", "columns")  # the chunks and the ties of equal rows follow the rows' order

    def __init__(
        self,
        *,
        max_features: int | None = None,
        window: int | None = None,
        scaling: str | None = "z-score",
        n_members: int = 5,
        n_maps: int = 5,
        n_hidden: int = 20,
        rows: str = "centres",
        n_clusters: int | str | None = None,
        chunk_size: int = 500,
        n_epochs: int = 10,
        learning_rate: float = 0.01,
        uncertainty_penalty: float = 0.01,
        regularization: float = 0.01,
        n_deviations: float | None = 1.0,
        aggregation: str | None = "weight",
        solver: str = "closed form",
        random_state: Any = None,
    ) -> None:
        self.max_features = max_features
        self.window = window
        self.scaling = scaling
        self.n_members = n_members
        self.n_maps = n_maps
        self.n_hidden = n_hidden
        self.rows = rows
        self.n_clusters = n_clusters
        self.chunk_size = chunk_size
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.uncertainty_penalty = uncertainty_penalty
        self.regularization = regularization
        self.n_deviations = n_deviations
        self.aggregation = aggregation
        self.solver = solver
        self.random_state = random_state

    def _open(self, data: Data) -> Stream:
        check_choice("aggregation", self.aggregation, ("weight", "rank", None))
        k = None if self.n_deviations is None else check_number("n_deviations", self.n_deviations, -np.inf)
        m = None if self.max_features is None else check_count("max_features", self.max_features)
        return Windows(self._ensemble(data.y), Threshold(k), self.aggregation, m)

    def _ensemble(self, y: Ints) -> Ensemble:
        check_choice("rows", self.rows, ("centres", "append", "all"))
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("solver", self.solver, ("closed form", "cvxpy"))
        n, chunk_size = len(y), check_count("chunk_size", self.chunk_size, 4)
        check_square(min(n, chunk_size), "rows in a chunk", "Lower chunk_size.")
        H = min(math.ceil(n / 5), MAX_DEFAULT_WINDOW) if self.window is None else check_count("window", self.window)
        K, M, L = (check_count(name, getattr(self, name)) for name in ("n_members", "n_maps", "n_hidden"))
        K = 1 if self.rows == "all" else K  # members differ only in their rows
        rng = check_random_state(self.random_state)
        penalty = check_number("uncertainty_penalty", self.uncertainty_penalty)
        regularization = check_number("regularization", self.regularization, above=True)
        solve = weights_by_cvxpy if self.solver == "cvxpy" else weights
        return Ensemble(
            y=y,
            A=rng.uniform(-1, 1, (K, H, M * L)),
            b=rng.uniform(0, 1, (K, M * L)),
            rows=self.rows,
            n_clusters=self._n_clusters(n),
            chunk_size=chunk_size,
            scaling=self.scaling,
            rate=check_number("learning_rate", self.learning_rate, above=True),
            n_epochs=check_count("n_epochs", self.n_epochs),
            weights=partial(solve, uncertainty_penalty=penalty, regularization=regularization),
        )

    def _n_clusters(self, n: int) -> int:
        if self.n_clusters in (None, "sqrt"):
            return n // 2 if self.n_clusters is None else math.ceil(math.sqrt(n))
        if (count := check_count("n_clusters", self.n_clusters)) > n:
            raise ValueError(f"n_clusters={count}, but X has only {n} rows.")
        return count
