"""GMDH-SSFS: co-training labels some rows, a GMDH network grows on them, and its inputs are the selection.

Xiao, Cao, Jiang, Gu and Xie (2017), GMDH-based semi-supervised feature selection for customer classification,
Knowledge-Based Systems 132:236-248, doi:10.1016/j.knosys.2017.06.018. We could not read it, and follow Zhang, Chen
and Wang (2020), section 3.2.

Notation: the rows are split into the parts A and B, and t is their class, 0 or 1. A layer has the inputs v_i, at first
the d features. A unit is z = a_0 + a_1 v_i + a_2 v_j. The network is fitted twice with one structure, on A and on B.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from ...common.arrays import Floats, Ints
from ...common.checks import check_count, check_number, check_square, generator
from ...common.inputs import Data, Target
from ...common.moments import standardize
from ...common.paper import Paper
from ...common.pseudo_labels import check_classifier, enlarge, rows_by_class
from ...common.selector import Selector

PAPER = Paper(
    title="GMDH-based semi-supervised feature selection for customer classification",
    authors="Xiao, Cao, Jiang, Gu and Xie",
    year=2017,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="wrapper",
    data="continuous",
    complexity="O(nd²)",
    choices=(
        "We could not read the paper. The outline is the survey's. Linear units and the symmetric regularity criterion "
        "are recalled.",
        "Three logistic regressions co-train, each on a random half of the z-scored features. Each of five rounds "
        "adopts a tenth of the unlabelled rows: unanimous ones only, the most probable first, in the labelled class "
        "proportions.",
        "The smaller class is oversampled at random after the split into A and B, so that no copy of a row tests it.",
        "Each part keeps its own coefficients through all layers, so neither is ever fitted to the rows that rate it.",
        "min(d, 20) units survive a layer, and there are at most 10 layers.",
        "A layer has to lower the criterion by 1%. The best of many units nearly always gains a little by chance, so "
        "a network that accepts any gain (`min_gain=0`) goes on gathering noise.",
    ),
)

RIDGE = 1e-9  # for each row: two inputs may be collinear
DECIMALS = 7  # of a mean squared error. The ridge and round-off decide the rest
BLOCK_CELLS = 2**16  # units rated at a time, so that they stay in the processor's cache


def oversample(classes: list[Ints], rng: np.random.Generator) -> Ints:
    """All the rows, and random copies that make each class as large as the largest."""
    largest = max(map(len, classes))
    return np.concatenate([np.append(rows, rng.choice(rows, largest - len(rows))) for rows in classes])


def unanimous_labels(estimator: Any, views: list[Floats], y: Ints, train: Ints, pool: Ints) -> tuple[Ints, Floats]:
    """Each member's view predicts the pool. The confidence is their mean probability, or 0 if they disagree."""
    members: list[Any] = [clone(estimator) for _ in views]
    chances = np.array(
        [member.fit(X[train], y[train]).predict_proba(X[pool]) for member, X in zip(members, views, strict=True)]
    )
    votes = chances.argmax(axis=2)
    return votes[0], chances.mean(axis=0).max(axis=1) * (votes == votes[0]).all(axis=0)


@dataclass(frozen=True)
class Part:
    """A layer's inputs and the class, on the rows that fit the units (V, t) and on those that rate them (W, s).

    All four are measured from the means of the fitting rows, which takes the place of a_0.
    """

    V: Floats
    t: Floats
    W: Floats
    s: Floats

    @classmethod
    def of(cls, X: Floats, y: Ints, fitting: Ints, rating: Ints) -> Self:
        centre, mean = X[fitting].mean(axis=0), y[fitting].mean()
        return cls(X[fitting] - centre, y[fitting] - mean, X[rating] - centre, y[rating] - mean)

    def errors(self, i: slice, j: slice) -> Floats:
        """Σ (s − z)² of the unit on each input of i and each of j, from inner products alone."""
        a, b = coefficients(self.V[:, i], self.V[:, j], self.t)
        P, Q = self.W[:, i], self.W[:, j]
        first = a * (a * _squares(P)[:, None] + 2 * (b * (P.T @ Q) - (self.s @ P)[:, None]))
        return self.s @ self.s + first + b * (b * _squares(Q) - 2 * (self.s @ Q))

    def outputs(self, pairs: Ints) -> Self:
        """The next layer's inputs: the z of these units."""
        P, Q = pairs.T
        a, b = map(np.diagonal, coefficients(self.V[:, P], self.V[:, Q], self.t))
        return replace(self, V=a * self.V[:, P] + b * self.V[:, Q], W=a * self.W[:, P] + b * self.W[:, Q])


def coefficients(P: Floats, Q: Floats, t: Floats) -> tuple[Floats, Floats]:
    """The least-squares a_1 and a_2 for each column of P with each column of Q, by Cramer's rule."""
    pp, qq, pq = _squares(P)[:, None] + RIDGE * len(t), _squares(Q) + RIDGE * len(t), P.T @ Q
    pt, qt, determinant = (t @ P)[:, None], t @ Q, pp * qq - pq**2
    return (qq * pt - pq * qt) / determinant, (pp * qt - pq * pt) / determinant


def _squares(V: Floats) -> Floats:
    return np.einsum("ij,ij->j", V, V)


def best_units(parts: list[Part], width: int) -> tuple[Ints, Floats]:
    """The `width` best pairs i < j by the symmetric regularity criterion: each part's error on the other, per row."""
    d, n = parts[0].V.shape[1], sum(len(part.s) for part in parts)
    pairs, ratings, step = np.empty((0, 2), dtype=np.intp), np.empty(0), max(64, BLOCK_CELLS // d)
    for top in range(0, d - 1, step):
        errors = np.add(*(part.errors(slice(top, top + step), slice(top, d)) for part in parts))
        errors = (errors / n).round(DECIMALS)
        found = np.argwhere(np.triu(errors < (ratings[-1] if len(ratings) == width else np.inf), 1))
        pairs, ratings = np.concatenate([pairs, top + found]), np.append(ratings, errors[tuple(found.T)])
        best = np.argsort(ratings, kind="stable")[:width]
        pairs, ratings = pairs[best], ratings[best]
    return pairs, ratings


def grow(parts: list[Part], width: int, max_layers: int, min_gain: float) -> tuple[list[Ints], list[float]]:
    """Add layers while the best unit gains enough. Returns each layer's pairs, best first, and its best rating."""
    layers, best = [], []
    while len(layers) < max_layers and parts[0].V.shape[1] > 1:
        pairs, ratings = best_units(parts, width)
        if best and ratings[0] >= (1 - min_gain) * best[-1]:
            break
        layers.append(pairs)
        best.append(ratings[0])
        parts = [part.outputs(pairs) for part in parts]
    return layers, best


def trace(layers: list[Ints]) -> Ints:
    """The features that feed the best unit of the last layer."""
    units = np.array([0])
    for pairs in reversed(layers):
        units = np.unique(pairs[units])
    return units


def split(y: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A and B: random halves of each class, then oversampled. A class's only row has to serve in both."""
    classes = [rng.permutation(rows) for rows in rows_by_class(y)]
    first = [rows[: (len(rows) + 1) // 2] for rows in classes]
    second = [rows[(len(rows) + 1) // 2 :] if len(rows) > 1 else rows for rows in classes]
    return oversample(first, rng), oversample(second, rng)


class GMDHSSFS(Selector):
    """The inputs of a self-organising network, for two classes. It chooses its size. -1 marks an unlabelled row.

    Parameters
    ----------
    estimator : the classifier that co-trains, on z-scores and the classes 0 and 1. It needs `predict_proba`. None is
        logistic regression.
    n_estimators : how many of them co-train.
    n_rounds, share : the rounds of co-training, and the most that each adopts, as a share of the unlabelled rows.
    width, max_layers : the most units that survive a layer, and the most layers.
    min_gain : the share by which a layer has to lower the criterion.

    Attributes after `fit`
    ----------------------
    transduction_ : each row's class, 0 or 1 in sorted order, or -1 if the row was not adopted.
    layers_ : for each layer, the pairs of inputs of its units, best first. Those of the first layer are columns of X.
    n_iter_, objective_ : the number of layers, and the criterion of the best unit in each. Lower is better.
    """

    depends_on_order = ("rows", "columns")

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 3,
        n_rounds: int = 5,
        share: float = 0.1,
        width: int = 20,
        max_layers: int = 10,
        min_gain: float = 0.01,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.n_rounds = n_rounds
        self.share = share
        self.width = width
        self.max_layers = max_layers
        self.min_gain = min_gain
        self.random_state = random_state

    @property
    def _target(self) -> Target:
        return "some of two classes"

    def _select(self, data: Data) -> None:
        width, max_layers = check_count("width", self.width), check_count("max_layers", self.max_layers)
        min_gain = check_number("min_gain", self.min_gain, 0, 1)
        varying, rng = data.varying(), generator(self.random_state)
        check_square(len(varying), "features", "The first layer rates every pair, so filter the features first.")
        X = standardize(data.X[:, varying])
        self.transduction_ = y = self._co_train(X, data.y, rng)
        A, B = split(y, rng)
        parts = [Part.of(X, y, A, B), Part.of(X, y, B, A)]
        layers, best = grow(parts, min(width, len(varying)), max_layers, min_gain)
        self.layers_ = [varying[pairs] for pairs in layers[:1]] + layers[1:]
        self.objective_, self.n_iter_ = np.array(best), len(best)
        self._keep_subset(data, varying[trace(layers)])

    def _co_train(self, X: Floats, y: Ints, rng: np.random.Generator) -> Ints:
        estimator = LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator
        if not hasattr(check_classifier("estimator", estimator), "predict_proba"):
            raise ValueError(f"estimator needs predict_proba for its confidence, and {estimator!r} has none.")
        d, n_members = X.shape[1], check_count("n_estimators", self.n_estimators)
        views = [X[:, rng.choice(d, (d + 1) // 2, replace=False)] for _ in range(n_members)]

        def labeller(y: Ints, pool: Ints) -> tuple[Ints, Floats]:
            return unanimous_labels(estimator, views, y, oversample(rows_by_class(y), rng), pool)

        return enlarge(y, labeller, self.n_rounds, self.share, rng)
