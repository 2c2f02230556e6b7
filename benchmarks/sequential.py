"""Forward selection with 5-NN and five folds, against scikit-learn's `SequentialFeatureSelector`."""

from collections.abc import Iterator
from functools import cache

from fsrepro.papers import SFS
from fsrepro.workbench import load_dataset
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.neighbors import KNeighborsClassifier

from .harness import Case, timed


def forward(name: str, size: int, work: str, target: float) -> Case:
    data, knn = load_dataset(name), KNeighborsClassifier()
    ours, theirs = (
        timed(lambda search=search: search.fit(data.X, data.y).get_support(indices=True))
        for search in (SFS(knn, n_features_to_select=size), SequentialFeatureSelector(knn, n_features_to_select=size))
    )
    # The peer takes tens of seconds, so it runs once.
    return Case(f"k-NN forward selection, {work}", "scikit-learn", ours, cache(theirs), target)


def cases() -> Iterator[Case]:
    yield forward("sonar", 10, "10 features, sonar 208 x 60", target=100)
    yield forward("colon", 1, "the first step only on both sides, colon 62 x 2000", target=500)
