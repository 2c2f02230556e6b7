"""The base of the selectors that search over subsets."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.neighbors import KNeighborsClassifier
from tqdm import tqdm

from .arrays import Floats, Ints, Mask, Matrix
from .checks import check_columns, check_count, check_n_features, generator
from .criteria import Measure, named
from .inputs import Data, Target, check_data
from .knn import Splits
from .scoring import NO_COLUMNS, Criterion, CriterionOnColumns, SubsetScorer, cross_validation, make_splits
from .selector import Selector

QUIET_SECONDS = 10


class Search(Selector):
    """Maximises J: the cross-validated `scoring` of `estimator` (k-NN by default), or a `criterion`.

    A criterion is a function of (X_subset, y), a `Measure` of `fsrepro.common.criteria`, or the name of one:
    "euclidean", "minkowski", "chebyshev", "squared", "mahalanobis", "bhattacharyya" or "inconsistency".

    `fixed_features`, by index or name, are in every subset. Constant columns take no part. `cv=None` is five folds,
    or as many as the data allow. Progress shows at once if `verbose`, and by default after ten seconds.

    Attributes after `fit`
    ----------------------
    best_score_ : J of the selection. The search chose it for that score, so it overstates the score on new rows.
    best_by_size_ : for each size that the search visited, its best columns and their J.
    objective_ : the best J so far, after each evaluation.
    n_iter_ : the number of evaluations.
    """

    depends_on_order = ("rows",)  # the folds do
    default_n_neighbors: ClassVar[int] = 5

    estimator: Any
    cv: Any
    scoring: Any
    criterion: Criterion | None
    fixed_features: Any
    n_jobs: int | None
    verbose: int | None

    @property
    def _criterion(self) -> Any:
        return self.criterion

    @property
    def _target(self) -> Target:
        if self._criterion is not None:
            return "classes" if isinstance(self._criterion, str) else getattr(self._criterion, "target", "as given")
        return "classes" if self.estimator is None or is_classifier(self.estimator) else "numbers"

    @abstractmethod
    def _search(self, J: SubsetScorer) -> Ints:
        """The best subset found among J's features."""

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Search. Rows of the same `groups` stay on one side of every fold."""
        self._select(self._check(X, y), groups)
        return self

    def _select(self, data: Data, groups: Any = None) -> None:
        free, fixed = self._free_and_fixed(data)
        self._keep_subset(data, self._run(self._objective(data.X, self._labels(data), groups), free, fixed))

    def _free_and_fixed(self, data: Data) -> tuple[Ints, Ints]:
        fixed = check_columns(
            "fixed_features", self.fixed_features, data.n_features, getattr(self, "feature_names_in_", ())
        )
        return np.setdiff1d(data.varying(), fixed, assume_unique=True), fixed

    def _labels(self, data: Data) -> Any:
        """y with the user's own class names, which class weights and scorers may refer to."""
        return data.y if data.classes is None else data.classes[data.y]

    def _objective(self, X: Matrix, y: Any, groups: Any, splits: Splits | None = None) -> Callable[[Ints], float]:
        if (criterion := named(self._criterion)) is not None:
            if any(setting is not None for setting in (self.estimator, self.cv, self.scoring, groups)):
                raise ValueError("A criterion replaces estimator, cv, scoring and groups: pass one or the others.")
            if not isinstance(criterion, Measure):
                return CriterionOnColumns(X, y, criterion)
            name = type(self).__name__
            return criterion.bind(check_data(X, y, name, criterion.target, takes_sparse=True, takes_categories=False))
        estimator = KNeighborsClassifier() if self.estimator is None else self.estimator
        splits = splits or make_splits(self.cv, estimator, X, y, groups)
        if self.estimator is None:
            estimator.set_params(n_neighbors=min(self.default_n_neighbors, *(len(train) for train, _ in splits)))
        return cross_validation(X, y, splits, estimator, self.scoring)

    def _run(self, evaluate: Callable[[Ints], float], free: Ints, fixed: Ints) -> Ints:
        """Search the free columns, record the course of the search, and return the columns chosen."""
        total, delay = getattr(self, "max_evaluations", None), 0 if self.verbose else QUIET_SECONDS
        silent: dict[str, Any] = {"disable": True} if self.verbose == 0 else {}  # otherwise TQDM_DISABLE decides
        with tqdm(desc=type(self).__name__, total=total, unit=" subsets", delay=delay, **silent) as progress:
            J = SubsetScorer(evaluate, free, fixed, self.n_jobs, progress)
            subset = self._search(J) if len(free) else NO_COLUMNS
            if not J.history:
                J(subset)
        self.objective_, self.n_iter_ = np.maximum.accumulate(J.history), len(J.history)
        self.best_by_size_ = dict(sorted(J.best_by_size.items()))
        self.best_score_ = J.final_score(subset)
        return J.columns(subset)


class SizedSearch(Search):
    """A search for `n_features_to_select` features, the fixed ones included: min(10, d) by default."""

    takes_sparse = True

    n_features_to_select: int | None

    @abstractmethod
    def _check_search(self, n_features: int, d: int) -> None:
        """Refuse bad parameters, or a search for d of `n_features` that is past the limit, before any work."""

    @abstractmethod
    def _search_for(self, J: SubsetScorer, d: int) -> Ints:
        """The best subset found of d of J's features, with d at least 1."""

    def _search(self, J: SubsetScorer) -> Ints:
        return self._search_for(J, self._d) if self._d else NO_COLUMNS

    def _select(self, data: Data, groups: Any = None) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        free, fixed = self._free_and_fixed(data)
        if size < len(fixed) and self.n_features_to_select is not None:
            raise ValueError(f"n_features_to_select={size}, but fixed_features already holds {len(fixed)}.")
        self._d = min(max(size - len(fixed), 0), len(free))
        self._check_search(len(free), self._d)
        chosen = self._run(self._objective(data.X, self._labels(data), groups), free, fixed)
        # Constant columns fill the selection only when no other column is left.
        filling = np.setdiff1d(np.flatnonzero(data.constant), fixed)[: max(size - len(chosen), 0)]
        ranks = self._ranks(data.n_features, chosen, fixed)
        ranks[filling] = ranks[chosen].max() + 0.5
        self._keep_subset(data, np.concatenate([chosen, filling]))
        self.ranking_ = np.unique(ranks, return_inverse=True)[1] + 1
        self.selected_ = self.selected_[np.argsort(ranks[self.selected_], kind="stable")]

    def _ranks(self, n_columns: int, chosen: Ints, fixed: Ints) -> Floats:
        """Whole numbers that order the columns, lowest first, and infinity for those left unordered at the end."""
        ranks = np.full(n_columns, np.inf)
        ranks[chosen] = 0
        return ranks


class RandomSearch(Search):
    """A search that draws random numbers, and spends at most `max_evaluations` evaluations of J."""

    depends_on_order = ("rows", "columns")

    max_evaluations: int
    random_state: Any

    def _budget(self) -> int:
        return check_count("max_evaluations", self.max_evaluations)

    def _rng(self) -> np.random.Generator:
        return generator(self.random_state)


def random_masks(count: int, n_features: int, rng: np.random.Generator) -> Mask:
    """`count` masks, each bit on with probability ½, none empty."""
    return fill_empty(rng.random((count, n_features)) < 0.5, rng)


def fill_empty(masks: Mask, rng: np.random.Generator) -> Mask:
    """Turn one random bit on in each empty mask."""
    empty = np.flatnonzero(~masks.any(axis=1))
    masks[empty, rng.integers(masks.shape[1], size=len(empty))] = True
    return masks
