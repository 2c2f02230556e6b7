"""RSES: rough-set based semi-supervised feature selection by an ensemble selector.

Liu, Yang, Yu et al. (2019), Knowledge-Based Systems 165:282-296, as outlined in the survey by Zhang, Chen and Wang
(2020, section 5.2), which gives no formula.

Notation: F is the set of all features and B a subset. Label propagation first completes the labels. The neighbourhood
classifier on B gives a row the commonest label within the distance δ. NDER(B) is its error rate, and NDER_a(B) that on
the rows of class a. Each class votes for the feature that gives the lowest NDER_a, and the winner joins B, until
NDER(B) ≤ NDER(F).
"""

import numpy as np
from scipy.sparse.linalg import cg
from sklearn.preprocessing import minmax_scale

from ...common.arrays import Floats, Ints, Matrix
from ...common.checks import check_choice, check_number
from ...common.compiled import compiled
from ...common.graphs import knn_graph, laplacian
from ...common.inputs import UNLABELLED, Data, Target
from ...common.paper import Paper
from ...common.selector import Selector

PAPER = Paper(
    title="Rough set based semi-supervised feature selection via ensemble selector",
    authors="Liu, Yang, Yu et al.",
    year=2019,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="wrapper",
    data="continuous",
    complexity="O(n²dk) for k features added",
    choices=(
        "The features are scaled to 0 to 1. δ = 0.2 and the Euclidean distance are those of a third party's program, "
        "ZeeTee/Neighborhood-Rough-Set.",
        "The survey cites a community detection algorithm for the propagation. Here the known labels are clamped, and "
        "spread over the unweighted graph of 7 nearest neighbours. A row that no label reaches takes no further part.",
        "A row is left out of its own neighbourhood, or NDER(F) would be 0 with many features. If no other row is "
        "within δ, the nearest ones decide. A tie between classes goes to the first.",
        "A class votes for every feature that ties for its lowest error. Equal votes are decided by the overall NDER.",
    ),
)

MAX_ROWS = 20_000  # every step visits all pairs of rows
TIED = 1e-9  # distances or class weights this close, relatively, are equal


def propagate(S: Matrix, y: Ints) -> Ints:
    """Each unlabelled row's class weights become the mean of its neighbours': L_uu F_u = S_ul Y_l. −1 if unreached."""
    known, completed = y != UNLABELLED, y.copy()
    L, pull = laplacian(S)[~known][:, ~known], S[~known][:, known] @ np.eye(y.max() + 1)[y[known]]
    F = np.column_stack([cg(L, column, rtol=1e-12)[0] for column in pull.T])
    leading = F.max(axis=1, keepdims=True) * (1 - TIED) <= F
    completed[~known] = np.where(F.sum(axis=1) > 0.5, leading.argmax(axis=1), UNLABELLED)  # the sum is 1 or 0
    return completed


def errors(B: Floats, candidates: Floats, y: Ints, delta: float) -> Ints:
    """n_a · NDER_a(B ∪ f), with a row for each class a and a column for each column f of `candidates`."""
    return _errors(np.array(B.T, order="C"), np.array(candidates, order="C"), y, delta**2)


@compiled()
def _errors(B: Floats, candidates: Floats, y: Ints, radius: float) -> Ints:
    n, m = candidates.shape
    wrong, votes = np.zeros((y.max() + 1, m), np.int64), np.empty((y.max() + 1, m))
    on_B, reach = np.empty(n), np.empty(m)  # squared distances, like the radius
    for i in range(n):
        on_B[:] = 0
        for column in B:
            value = column[i]
            for j in range(n):
                on_B[j] += (column[j] - value) ** 2
        on_B[i], own = np.inf, candidates[i]
        # A candidate only adds to a distance, so a row that is beyond every reach on B alone can be skipped.
        reach[:], furthest, nearest = np.inf, np.inf, on_B.argmin()
        for step in range(-1, n):
            j = nearest if step < 0 else step
            if on_B[j] < furthest:
                base, other, closer = on_B[j], candidates[j], False
                for f in range(m):
                    distance = max(base + (other[f] - own[f]) ** 2, radius)
                    closer |= distance < reach[f]
                    reach[f] = min(reach[f], distance)
                if closer:
                    furthest = reach.max()
                    if furthest == radius:
                        break
        reach *= 1 + TIED
        furthest, votes[:] = reach.max(), 0
        for j in range(n):
            if on_B[j] <= furthest:
                base, other, tally = on_B[j], candidates[j], votes[y[j]]
                for f in range(m):
                    tally[f] += base + (other[f] - own[f]) ** 2 <= reach[f]
        for f in range(m):
            wrong[y[i], f] += votes[:, f].argmax() != y[i]
    return wrong


def elect(wrong: Ints, ensemble: bool) -> int:
    """The candidate with the most votes of the classes, and among those the fewest errors."""
    votes = (wrong == wrong.min(axis=1, keepdims=True)).sum(axis=0)
    return int(np.lexsort((wrong.sum(axis=0), -votes * ensemble))[0])


class RSES(Selector):
    """Adds features until a neighbourhood classifier errs no more than with all of them. It chooses its own size.

    It takes at most 20,000 rows.

    Parameters
    ----------
    delta : the radius of a neighbourhood, on features scaled to 0 to 1.
    n_neighbors : of the graph that spreads the labels. 7 by default.
    ensemble : let the classes vote. Otherwise the overall NDER decides alone.

    Attributes after `fit`
    ----------------------
    scores_ : NDER(B) once each selected feature had joined B. Lower is better. `objective_` holds them in order.
    full_error_ : NDER(F).
    transduction_ : each row's class, as its place among the sorted classes, or −1 if no label reached it.
    """

    def __init__(self, *, delta: float = 0.2, n_neighbors: int | None = None, ensemble: bool = True) -> None:
        self.delta = delta
        self.n_neighbors = n_neighbors
        self.ensemble = ensemble

    @property
    def _target(self) -> Target:
        return "some classes"

    def _select(self, data: Data) -> None:
        delta = check_number("delta", self.delta)
        check_choice("ensemble", self.ensemble, (False, True))
        if data.n_rows > MAX_ROWS:
            raise ValueError(f"RSES takes at most {MAX_ROWS:,} rows, not {data.n_rows:,}. Sample the unlabelled ones.")
        X = minmax_scale(data.X)
        S = knn_graph(X, self.n_neighbors, "binary", paper_value=7)
        self.transduction_ = data.y if data.labelled.all() else propagate(S, data.y)
        X, y = X[self.transduction_ != UNLABELLED], self.transduction_[self.transduction_ != UNLABELLED]
        self.full_error_ = errors(X, np.zeros((len(y), 1)), y, delta).sum() / len(y)
        B, scores = [], np.full(data.n_features, np.nan)
        left = list(np.flatnonzero(~data.constant)) or [0]
        while left and not (B and scores[B[-1]] <= self.full_error_):
            wrong = errors(X[:, B], X[:, left], y, delta)
            winner = elect(wrong, self.ensemble)
            B.append(left.pop(winner))
            scores[B[-1]] = wrong[:, winner].sum() / len(y)
        self.objective_, self.n_iter_ = scores[B], len(B)
        self._keep_order(data, np.array(B), scores)
