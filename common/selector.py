"""The base of every selector. `docs/selectors.md` states the contract that it keeps."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Floats, Ints, Mask
from .checks import check_n_features
from .inputs import Data, Target, check_data
from .ties import best_first


class Selector(SelectorMixin, BaseEstimator):
    """A subclass declares its input, and ends its `_select` with `_keep_order` or `_keep_subset`.

    Attributes after `fit`
    ----------------------
    selected_ : the selected columns, best or first picked first.
    ranking_ : a rank for every column, 1 the best. Columns that the method leaves unordered share a rank.
    scores_ : the paper's criterion for every column, NaN where it has none.
    """

    takes_sparse: ClassVar[bool] = False
    takes_categories: ClassVar[bool] = False  # categorical columns, text and missing values
    depends_on_order: ClassVar[tuple[str, ...]] = ()  # of "rows" or "columns", beyond the breaking of ties
    depends_on_size: ClassVar[bool] = False  # a smaller selection need not be the start of a larger one

    @property
    def _target(self) -> Target:
        return "classes"

    @abstractmethod
    def _select(self, data: Data) -> None: ...

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the features."""
        self._select(self._check(X, y))
        return self

    def _check(self, X: Any, y: Any, target: Target | None = None) -> Data:
        """`target` overrides the class's own, for a `fit` whose other arguments can stand in for y."""
        name = type(self).__name__
        data = check_data(
            X, y, name, target or self._target, takes_sparse=self.takes_sparse, takes_categories=self.takes_categories
        )
        validate_data(self, X, skip_check_array=True)  # records the number of columns and their names
        return data

    def _keep_order(self, data: Data, order: Ints, scores: Floats | None = None, size: int | None = None) -> None:
        """Rank the columns in `order`, and select the first `size` of them (all by default)."""
        order = np.asarray(order, dtype=np.intp)
        order = order[np.argsort(data.constant[order], kind="stable")]
        self._keep_subset(data, order[:size], scores)
        self.selected_ = order[:size]
        self.ranking_[:] = len(order) + 1
        self.ranking_[order] = np.arange(1, len(order) + 1)

    def _keep_subset(self, data: Data, subset: Ints, scores: Floats | None = None) -> None:
        """Select an unordered subset: its columns share rank 1, and the others rank 2."""
        self.selected_ = np.sort(np.asarray(subset, dtype=np.intp))
        self.scores_ = np.full(data.n_features, np.nan) if scores is None else scores
        self.ranking_ = np.full(data.n_features, 2)
        self.ranking_[self.selected_] = 1

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "selected_")
        mask = np.zeros(len(self.ranking_), dtype=bool)
        mask[self.selected_] = True
        return mask

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.takes_sparse
        tags.input_tags.allow_nan = self.takes_categories
        tags.target_tags.required = self._target not in ("none", "as given")
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        if self._target.endswith("two classes"):
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class Ranker(Selector):
    """A method that gives each feature a score, and keeps the `n_features_to_select` best (default min(10, d))."""

    higher_is_better: ClassVar[bool] = True

    def __init__(self, n_features_to_select: int | None = None) -> None:
        self.n_features_to_select = n_features_to_select

    @abstractmethod
    def _score(self, data: Data) -> Floats: ...

    def _select(self, data: Data) -> None:
        size = check_n_features(self.n_features_to_select, data.n_features)
        scores = self._score(data)
        self._keep_order(data, best_first(scores if self.higher_is_better else -scores), scores, size)
