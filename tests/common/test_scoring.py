from unittest.mock import patch

import numpy as np
import pytest
from fsrepro.common import knn as knn_module
from fsrepro.common.knn import KNNAccuracy
from fsrepro.common.scoring import SubsetScorer, cross_validation, make_splits
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import gaussian, seeds
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
@given(
    seeds,
    st.integers(1, 6),
    st.sampled_from([1, 3, 31, 32, 50]),
    st.sampled_from([None, "balanced_accuracy"]),
    st.sampled_from([3, KFold(4), ShuffleSplit(3, test_size=0.3, train_size=0.5, random_state=0)]),
)
def test_the_tuned_path_equals_scikit_learn(seed, k, size, scoring, cv):
    X, y = gaussian(seed, n_rows=45, n_features=50, n_classes=3)
    X += 4 * np.random.default_rng(seed + 1).normal(size=X.shape)
    y = np.array(["b", "c", "a"])[y]
    subset, knn = np.random.default_rng(seed).choice(50, size, replace=False), KNeighborsClassifier(k)
    evaluate = cross_validation(X + 1e8, y, make_splits(cv, knn, X, y, None), knn, scoring)
    assert isinstance(evaluate, KNNAccuracy)
    assert evaluate(subset) == pytest.approx(cross_val_score(knn, X[:, subset], y, cv=cv, scoring=scoring).mean())


@pytest.mark.parametrize(
    ("estimator", "scoring"),
    [
        (KNeighborsClassifier(weights="distance"), None),
        (KNeighborsClassifier(p=1), None),
        (KNeighborsClassifier(), "f1"),
        (Ridge(), "neg_mean_squared_error"),
    ],
)
def test_any_other_estimator_equals_scikit_learn(estimator, scoring):
    X, y = gaussian(0)
    evaluate = cross_validation(X, y, make_splits(None, estimator, X, y, None), estimator, scoring)
    assert not isinstance(evaluate, KNNAccuracy)
    assert evaluate([1, 4]) == pytest.approx(cross_val_score(estimator, X[:, [1, 4]], y, scoring=scoring).mean())


def test_a_subset_is_scored_once_but_counted_each_time():
    calls = []
    J = SubsetScorer(lambda subset: calls.append(subset.tolist()) or len(subset), free=np.arange(4))
    assert J.each([[2, 0], [0, 2], [], [1]]).tolist() == J.history.tolist() == [2, 2, -np.inf, 1]
    assert calls == [[0, 2], [1]]


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_folds_that_cannot_be_right_are_refused():
    X, y = gaussian(0)
    with pytest.raises(ValueError, match="both sides"):
        make_splits(KFold(2), Ridge(), X, y, groups=np.arange(40) % 4)
    with pytest.raises(ValueError, match="not among the 40 rows"):
        make_splits([(np.arange(30), np.arange(30, 50))], Ridge(), X, y, None)
    with pytest.raises(ValueError, match=r"n_neighbors=21.*20 rows"):
        cross_validation(X, y, make_splits(2, Ridge(), X, y, None), KNeighborsClassifier(21), None)


@given(
    seeds, st.integers(1, 6), st.sampled_from(["continuous", "whole", "tenths", "repeated", "uneven"]), st.booleans()
)
def test_a_step_on_running_distances_equals_scoring_each_subset(seed, k, kind, balanced):
    X, y = gaussian(seed, n_rows=45, n_features=12, n_classes=3)
    uneven = X * np.geomspace(1e-4, 1e8, 12)
    X = {"continuous": X, "whole": X.round(), "tenths": X.round() / 10, "repeated": X[np.arange(45) // 2]}.get(
        kind, uneven
    )
    folds = make_splits(ShuffleSplit(3, test_size=0.3, random_state=0), Ridge(), X, y, None)
    knn, rng, held = KNNAccuracy(X, y, folds, k, balanced=balanced), np.random.default_rng(seed), np.zeros(12, bool)
    for feature in rng.integers(12, size=30):
        subset, others = np.flatnonzero(held), np.flatnonzero(~held)
        if len(others):
            assert knn.with_each(subset, others).tolist() == [knn(np.union1d(subset, [f])) for f in others]
        if len(subset) > 1:
            assert knn.without_each(subset, subset).tolist() == [knn(subset[subset != f]) for f in subset]
        held[feature] ^= True


def test_a_step_on_a_wide_table_equals_scoring_each_subset():
    X, y = np.random.default_rng(0).normal(size=(60, 400)), np.arange(60) % 2
    knn = KNNAccuracy(X, y, make_splits(None, Ridge(), X, y, None), 5, balanced=False)
    subset, others = np.arange(350), np.arange(350, 400)
    assert knn.with_each(subset, others).tolist() == [knn(np.append(subset, f)) for f in others]
    assert knn.without_each(subset, subset[:50]).tolist() == [knn(np.delete(subset, f)) for f in range(50)]


def kinds_of_values(X):
    uneven, outlier = X * np.geomspace(1e-4, 1e8, X.shape[1]), np.vstack([1e6 * X[:1], X[1:]])
    return [X, X.round(), X.round() / 10, X[np.arange(len(X)) // 2], uneven, outlier, X * 1e-30, X * 1e30 + 1e35]


@settings(max_examples=40)
@given(seed=st.integers(0, 99), k=st.integers(1, 7), kind=st.integers(0, 7), n_classes=st.integers(2, 4))
def test_the_screens_change_no_score(seed, k, kind, n_classes):
    X, y = gaussian(seed, n_rows=150, n_features=80, n_classes=n_classes)
    X, rng = kinds_of_values(X)[kind], np.random.default_rng(seed)
    folds = [(rng.integers(40, 150, 110), np.arange(40)), (rng.permutation(100), np.arange(100, 150))]
    subset, scores = np.sort(rng.choice(80, rng.integers(2, 31), replace=False)), []
    for least in (0, 1000):
        with patch.multiple(knn_module, MIN_SCREEN_ROWS=least, MIN_SCREEN_FEATURES=0, MIN_LASTING=least):
            J, others = KNNAccuracy(X, y, folds, k, balanced=False), np.setdiff1d(np.arange(80), subset)
            scores.append([J(subset), *J.with_each(subset, others), *J.without_each(subset, subset)])
    assert scores[0] == scores[1]
