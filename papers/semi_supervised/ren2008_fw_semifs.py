"""FW-SemiFS: forward selection that keeps the features chosen most often on randomly pseudo-labelled samples.

Ren, Qiu, Fan, Cheng and Yu (2008), Forward semi-supervised feature selection, PAKDD, 970-976. We could not read it, and
follow Zhang, Chen and Wang (2020), section 3.1. Their "SFFS" is supervised forward selection, not the floating search.

Notation: B is the list of the features chosen so far, in their order of entry; k of d features are wanted.
"""

from abc import abstractmethod
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier

from ...common.arrays import Ints, Matrix
from ...common.checks import check_count, check_n_features, check_number, generator
from ...common.inputs import UNLABELLED, Data, Target
from ...common.paper import Paper
from ...common.pseudo_labels import check_classifier, predict_codes
from ...common.scoring import NO_COLUMNS
from ...common.selector import Selector
from ..search.whitney1971_sequential import SFS

PAPER = Paper(
    title="Forward semi-supervised feature selection",
    authors="Ren, Qiu, Fan, Cheng and Yu",
    year=2008,
    evidence="reconstruction",
    supervision="semi-supervised",
    approach="wrapper",
    data="continuous",
    complexity="O(kd) cross-validations for each sampling",
    choices=(
        "We could not read the paper. Five starting features, five samplings and a rate of one half are the values of "
        "Feofanov's implementation (TSLA-FSGA). Five features a round is our choice.",
        "The classifier is 5-NN, or 3-NN or 1-NN if a class has fewer than five or three labelled rows. J is its "
        "5-fold accuracy on the labelled and the sampled rows alike.",
        "Of features that were chosen equally often, the one chosen earlier on average enters first.",
    ),
)


@dataclass(frozen=True)
class Task:
    """The data, and the supervised search whose classifier also labels rows. Each `y` holds -1 for a row left out."""

    X: Matrix
    classes: Any
    groups: Any
    search: SFS

    def forward(self, y: Ints, B: Ints, count: int) -> Ints:
        """The next `count` features that SFS adds to B."""
        rows = np.flatnonzero(y != UNLABELLED)
        search: Any = clone(self.search)
        search.set_params(n_features_to_select=len(B) + count, fixed_features=B)
        groups = None if self.groups is None else self.groups[rows]
        chosen = search.fit(self.X[rows], self.classes[y[rows]], groups).selected_
        return chosen[~np.isin(chosen, B)]

    def predict(self, y: Ints, train: Ints, new: Ints, columns: Any = slice(None)) -> Ints:
        X = self.X[:, columns]
        return predict_codes(self.search.estimator, X[train], y[train], self.classes, X[new])


def most_frequent(lists: Ints) -> Ints:
    """From one list of features in each row, as many features: by their frequency, then by their places."""
    features, at, counts = np.unique(lists.ravel(), return_inverse=True, return_counts=True)
    places = np.bincount(at, np.indices(lists.shape)[1].ravel())
    return features[np.lexsort((places, -counts))[: lists.shape[1]]]


def next_features(task: Task, y: Ints, B: Ints, count: int, samples: list[Ints]) -> Ints:
    """One round: label the unlabelled rows from B, and let SFS extend B with each sample of them in turn."""
    unlabelled, lists = np.flatnonzero(y == UNLABELLED), []
    predicted = task.predict(y, np.flatnonzero(y != UNLABELLED), unlabelled, B)
    for sample in samples:
        enlarged = y.copy()
        enlarged[unlabelled[sample]] = predicted[sample]
        lists.append(task.forward(enlarged, B, count))
    return most_frequent(np.array(lists))


class ForwardWrapper(Selector):
    """The base of the methods that run SFS on pseudo-labelled rows."""

    takes_sparse = True
    depends_on_order = ("rows", "columns")  # accuracies on few rows tie, and the lowest index wins

    estimator: Any
    n_features_to_select: int | None
    cv: Any
    scoring: Any
    n_jobs: int | None
    verbose: int | None

    @property
    def _target(self) -> Target:
        return "some classes"

    @abstractmethod
    def _order(self, task: Task, y: Ints, size: int) -> Ints:
        """`size` of the task's features, in their order of entry."""

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Search. Rows of the same `groups` stay on one side of every fold."""
        self._select(self._check(X, y), groups)
        return self

    def _select(self, data: Data, groups: Any = None) -> None:
        size, varying = check_n_features(self.n_features_to_select, data.n_features), data.varying()
        if groups is not None and len(groups := np.asarray(groups)) != data.n_rows:
            raise ValueError(f"X has {data.n_rows} rows, but groups has {len(groups)}.")
        task = Task(data.X[:, varying], data.classes, groups, self._sfs(data))
        order = varying[self._order(task, data.y, min(size, len(varying)))]
        self._keep_order(data, data.then_constants(order)[:size])

    def _sfs(self, data: Data) -> SFS:
        if isinstance(self.cv, PredefinedSplit) or np.iterable(self.cv):
            raise ValueError("cv cannot list rows, as each search has its own. Give a number of folds or a splitter.")
        fewest = int(np.bincount(data.y[data.labelled]).min())
        default = KNeighborsClassifier(min(5, fewest - 1 + fewest % 2), algorithm="brute")
        estimator = default if self.estimator is None else check_classifier("estimator", self.estimator)
        return SFS(estimator, cv=self.cv, scoring=self.scoring, n_jobs=self.n_jobs, verbose=self.verbose)


class FWSemiFS(ForwardWrapper):
    """Forward selection by self-training, without confidence. `ranking_` is the order of entry.

    -1 marks an unlabelled row. Without any, this is `SFS`, and so it is for the first `n_start` features.

    Parameters
    ----------
    estimator : the classifier that labels rows and scores subsets. None is k-NN, so scale the features first.
    n_start : the features that SFS chooses on the labelled rows alone.
    step : the features that each later round adds.
    n_samplings, sampling_rate : the samples of the unlabelled rows in a round, and the share that each holds.

    `cv` (a number or a splitter), `scoring`, `n_jobs` and `verbose` are those of `SFS`.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_features_to_select: int | None = None,
        n_start: int = 5,
        step: int = 5,
        n_samplings: int = 5,
        sampling_rate: float = 0.5,
        cv: Any = None,
        scoring: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_features_to_select = n_features_to_select
        self.n_start = n_start
        self.step = step
        self.n_samplings = n_samplings
        self.sampling_rate = sampling_rate
        self.cv = cv
        self.scoring = scoring
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _order(self, task: Task, y: Ints, size: int) -> Ints:
        n_start, step = check_count("n_start", self.n_start), check_count("step", self.step)
        n_samplings = check_count("n_samplings", self.n_samplings)
        rate = check_number("sampling_rate", self.sampling_rate, 0, 1, above=True)
        u, rng = np.count_nonzero(y == UNLABELLED), generator(self.random_state)
        B = task.forward(y, NO_COLUMNS, min(n_start, size) if u else size)
        while len(B) < size:
            samples: list[Ints] = [rng.choice(u, ceil(rate * u), replace=False) for _ in range(n_samplings)]
            # A whole step even at the end, so that a smaller selection is the start of a larger one.
            B = np.append(B, next_features(task, y, B, min(step, task.X.shape[1] - len(B)), samples))
        return B[:size]
