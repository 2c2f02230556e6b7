"""Bagged trees on random subspaces that adopt unlabelled rows, and their out-of-bag permutation importance."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from math import ceil, log, sqrt
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .checks import check_count, generator
from .inputs import UNLABELLED, Data, Target
from .pseudo_labels import bootstrap, class_quotas, most_confident, rows_by_class
from .selector import Ranker
from .trees import LEAF, Tree

MISS_CHANCE = 0.01  # that a tenth of the default committee never draws a given feature


class Member:
    """A tree with its own `columns`, and bootstrap samples of the labelled and of the unlabelled rows.

    It trains on `rows` with `labels`. `pool` is what remains of its unlabelled bag. `labelled_out` and `unlabelled_out`
    are in neither bag. The unlabelled rows come in random order, which settles ties of confidence.
    """

    def __init__(self, X: Floats, y: Ints, classes: list[Ints], columns: Ints, rng: np.random.Generator) -> None:
        self.X, self.columns, self.n_classes = X, columns, len(classes)
        unlabelled = rng.permutation(np.flatnonzero(y == UNLABELLED))
        self.rows = bootstrap(classes, rng)
        self.labels = y[self.rows]
        out = np.ones(len(y), dtype=bool)
        out[self.rows] = out[bootstrap([unlabelled], rng)] = False
        self.pool, self.unlabelled_out = unlabelled[~out[unlabelled]], unlabelled[out[unlabelled]]
        self.labelled_out = np.flatnonzero(out & (y != UNLABELLED))
        self._train()

    def _train(self) -> None:
        self.tree = Tree.grow(self.X, self.rows, self.columns, self.labels, self.n_classes)

    def adopt(self, labels: Ints, confidence: Floats, quotas: Ints) -> None:
        """Given a label and a confidence for each row of the pool, move the most confident in, and retrain."""
        adopted = most_confident(labels, confidence, quotas)
        if len(adopted):
            self.rows = np.concatenate([self.rows, self.pool[adopted]])
            self.labels = np.concatenate([self.labels, labels[adopted]])
            self.pool = np.delete(self.pool, adopted)
            self._train()

    def losses(self, rows: Ints, labels: Ints, weights: Floats, rng: np.random.Generator) -> Iterator[tuple[int, Any]]:
        """For each column that the tree uses, the weight of the rows that it gets right until that one is permuted."""
        right = self.tree.predict(self.X, rows) == labels
        rows, labels, weights = rows[right], labels[right], weights[right]
        for column in sorted(set(self.tree.column.tolist()) - {LEAF}):
            yield column, weights @ (self.tree.predict(self.X, rows, column, rng.permutation(rows)) != labels)


# A trained member, and some of its unlabelled out-of-bag rows with their labels and confidences.
Trained = tuple[Member, Ints, Ints, Floats]


def importance(committee: Iterable[Trained], y: Ints, n_features: int, rng: np.random.Generator) -> Floats:
    """Each column's mean loss over the members that drew it, or NaN if none did. A true label has confidence 1."""
    totals, draws = np.zeros(n_features), np.zeros(n_features)
    for member, rows, labels, confidence in committee:
        known = member.labelled_out
        tested = np.append(known, rows), np.append(y[known], labels), np.append(np.ones(len(known)), confidence)
        draws[member.columns] += 1
        for column, loss in member.losses(*tested, rng):
            totals[column] += loss
    return totals / np.where(draws > 0, draws, np.nan)


def committee_size(n_features: int, subspace: int) -> int:
    """Ten times the members that it takes to draw a given feature with a chance of 99%: about 46 draws of each."""
    return 10 * ceil(log(MISS_CHANCE) / log(1 - min(subspace / n_features, 0.5)))


class CommitteeRanker(Ranker):
    """Ranks by `importance`. A subclass says how the members learn from their unlabelled bags."""

    depends_on_order = ("rows", "columns")

    n_estimators: int | None
    max_features: int | None
    n_rounds: int
    n_per_round: int | None
    random_state: Any

    @property
    def _target(self) -> Target:
        return "some classes"

    @abstractmethod
    def _train(self, members: Iterator[Member], y: Ints, n_rounds: int, quotas: Ints) -> Iterable[Trained]: ...

    def _score(self, data: Data) -> Floats:
        n_rounds, rng = check_count("n_rounds", self.n_rounds, 0), generator(self.random_state)
        count = len(data.classes) if self.n_per_round is None else check_count("n_per_round", self.n_per_round)
        committee = self._train(self._members(data, rng), data.y, n_rounds, class_quotas(data.y, count))
        return importance(committee, data.y, data.n_features, rng)

    def _members(self, data: Data, rng: np.random.Generator) -> Iterator[Member]:
        varying, classes = data.varying(), rows_by_class(data.y)
        d = len(varying)
        subspace = ceil(sqrt(d)) if self.max_features is None else check_count("max_features", self.max_features)
        if subspace > data.n_features:
            raise ValueError(f"max_features={subspace}, but X has only {data.n_features} feature(s).")
        size = committee_size(d, subspace) if self.n_estimators is None else self.n_estimators
        X = np.require(data.X, requirements=["C", "W"])  # one layout, so that the trees are compiled once
        for _ in range(check_count("n_estimators", size)):
            yield Member(X, data.y, classes, rng.choice(varying, min(subspace, d), replace=False), rng)
