"""The contract, scikit-learn's checks and other libraries' known faults, on every selector that `papers/` holds."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from fsrepro.common import checks, neighbours
from fsrepro.common.search import Search
from fsrepro.common.selector import Selector
from fsrepro.workbench.catalogue import entries
from numpy.testing import assert_allclose, assert_array_equal
from samples import gaussian, table_t
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

ESTIMATORS = [cls for entry in entries() for cls in entry.estimators]
SELECTORS = [cls for cls in ESTIMATORS if issubclass(cls, Selector)]

# (selector, one of scikit-learn's checks or a test of this module): why it cannot hold.
EXEMPTIONS: dict[tuple[str, str], str] = {
    ("RNE", "test_defaults_recover_planted_features"): "its objective ignores the spread between clusters",
    ("UDFS", "test_defaults_recover_planted_features"): "its objective ignores the spread between clusters",
    ("SFS", "test_order_of_columns_does_not_matter"): "k-NN accuracies tie on this input, and the lowest index wins",
    ("SBS", "test_order_of_columns_does_not_matter"): "k-NN accuracies tie on this input, and the lowest index stays",
    ("SBS", "test_defaults_recover_planted_features"): "the survivors share rank 1, so selected_[0] is not the best",
    ("FSManifold", "test_an_unmet_tolerance_warns"): "all 8 features are wanted, so one p is feasible and the gap is 0",
    ("SemiroughP", "test_order_of_columns_does_not_matter"): "its counts of rows tie, and the lowest index wins",
    ("SemiroughP", "test_planted_features_are_recovered_from_few_labels"): "it needs noise to discern unlabelled rows",
    ("SemiroughD", "test_planted_features_are_recovered_from_few_labels"): "it needs noise to discern unlabelled rows",
}


def has(cls, parameter):
    return parameter in cls().get_params()


def each(condition=lambda cls: True, classes=SELECTORS):
    return pytest.mark.parametrize("cls", [cls for cls in classes if condition(cls)], ids=lambda cls: cls.__name__)


def make(cls, size=None, **parameters):
    """With a seed, a short budget, and `size` features if the method takes a size."""
    optional = {"random_state": 0, "max_evaluations": 120, "n_bootstraps": 5, "n_features_to_select": size}
    return cls(**{name: value for name, value in optional.items() if has(cls, name) and value is not None} | parameters)


def sized(cls):
    return has(cls, "n_features_to_select")


def supervised(cls):
    return cls()._target != "none"


def takes_classes(cls):
    return cls()._target.endswith("classes")


@pytest.fixture(autouse=True)
def exempt(request):
    cls = getattr(request.node, "callspec", None) and request.node.callspec.params.get("cls")
    if cls and (reason := EXEMPTIONS.get((cls.__name__, request.node.originalname))):
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))


def planted():
    """Columns 2, 5 and 7 of 10 carry the class. They are also the most spread and the only clustered ones."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(120) % 2)
    X = rng.normal(size=(120, 10))
    X[:, [2, 5, 7]] += 2.5 * y[:, None]
    return X, y, {2, 5, 7}


@each(classes=ESTIMATORS)
def test_scikit_learn_checks(cls):
    expected = {check: reason for (name, check), reason in EXEMPTIONS.items() if name == cls.__name__}
    estimator = make(cls, **({"max_evaluations": 20} if has(cls, "max_evaluations") else {}))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(estimator, expected_failed_checks=expected, on_fail=None, on_skip=None)
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@each()
def test_fitted_attributes_agree(cls):
    X, y = gaussian(0, n_features=12)
    selector = make(cls).fit(X, y)
    selected, ranking = selector.selected_, selector.ranking_
    assert selected.dtype.kind == ranking.dtype.kind == "i"
    assert selector.scores_.shape == ranking.shape == (12,)
    assert sorted(selected) == selector.get_support(indices=True).tolist()
    assert ranking[selected[0]] == 1
    assert (np.diff(ranking[selected]) >= 0).all()
    assert (np.delete(ranking, selected) > ranking[selected].max()).all()
    assert_array_equal(selector.transform(X), X[:, np.sort(selected)])
    if hasattr(selector, "n_iter_"):
        assert len(selector.objective_) == selector.n_iter_


@each()
def test_defaults_recover_planted_features(cls):
    X, y, informative = planted()
    selector = cls(**({"random_state": 0} if has(cls, "random_state") else {}))
    if sized(cls):
        assert len(selector.fit(X, y).selected_) <= 10
        selector.set_params(n_features_to_select=3)
    chosen = set(selector.fit(X, y).selected_.tolist())
    # A method may drop a planted feature as redundant, but it must prefer them to the noise.
    assert len(chosen & informative) / 3 > len(chosen - informative) / 7
    if len(set(selector.ranking_)) > 2:
        assert selector.selected_[0] in informative


@each(lambda cls: "rows" not in cls.depends_on_order)
def test_order_of_rows_does_not_matter(cls):
    X, y = gaussian(1, n_rows=200)
    rows = np.random.default_rng(0).permutation(len(y))
    assert_array_equal(make(cls, 4).fit(X[rows], y[rows]).selected_, make(cls, 4).fit(X, y).selected_)


@each(lambda cls: "columns" not in cls.depends_on_order)
def test_order_of_columns_does_not_matter(cls):
    X, y = gaussian(2, n_rows=200)
    columns = np.random.default_rng(0).permutation(X.shape[1])
    assert_array_equal(make(cls, 4).fit(X[:, columns], y).ranking_, make(cls, 4).fit(X, y).ranking_[columns])


@each()
def test_works_in_a_grid_search_and_survives_pickling(cls):
    X, y, _ = planted()
    X = pd.DataFrame(X).add_prefix("x")
    pipeline = make_pipeline(make(cls, 3), LogisticRegression()).set_output(transform="pandas")
    best = GridSearchCV(pipeline, {"logisticregression__C": [1]}, cv=2, error_score="raise").fit(X, y).best_estimator_
    assert best.score(X, y) > 0.8
    assert list(pickle.loads(pickle.dumps(best))[0].transform(X)) == list(X.columns[best[0].get_support()])


@each(lambda cls: has(cls, "random_state"))
def test_a_seed_fixes_the_result(cls):
    X, y = gaussian(3)
    assert_array_equal(make(cls, 3).fit(X, y).ranking_, make(cls, 3).fit(X, y).ranking_)


@each(lambda cls: has(cls, "n_jobs"))
def test_the_number_of_workers_does_not_matter(cls):
    X, y = gaussian(4, n_features=5)
    settings = {"estimator": GaussianNB(), "cv": 2} if issubclass(cls, Search) else {}
    settings |= {"max_evaluations": 25} if has(cls, "max_evaluations") else {}
    one, two = (make(cls, 3, n_jobs=n_jobs, **settings).fit(X, y) for n_jobs in (1, 2))
    assert_array_equal(one.ranking_, two.ranking_)


@each(supervised)
def test_the_class_itself_is_chosen_by_name_with_text_labels(cls):
    X, y = table_t()
    selector = make(cls, 2).fit(pd.DataFrame(X, columns=list("abcd")), np.array(["no", "yes"])[y])
    assert "c" in selector.get_feature_names_out()
    assert selector.ranking_[2] == 1
    assert len(selector.selected_) == 2 or not sized(cls)


@each(supervised)
def test_a_second_fit_forgets_the_first(cls):
    X, y = table_t()
    refitted = make(cls, 1).fit(X, y).fit(X[:, ::-1], y)
    assert refitted.ranking_[1] == 1
    assert_array_equal(refitted.ranking_, make(cls, 1).fit(X[:, ::-1], y).ranking_)


@each(supervised)
def test_continuous_noise_does_not_rank_first(cls):
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = rng.normal(size=(60, 6))
    X[:, 4] += 5 * y
    assert make(cls, 1).fit(X, y).ranking_[4] == 1


@each()
@pytest.mark.parametrize("value", [1.0, 0.1])
def test_a_constant_column_ranks_last(cls, value):
    X, y = table_t()
    selector = make(cls, 4).fit(np.column_stack([np.full(8, value), X]), y)
    assert 0 not in selector.selected_
    assert selector.ranking_[0] == selector.ranking_.max()


@each(lambda cls: "columns" not in cls.depends_on_order and sized(cls))
def test_of_two_equal_columns_the_first_wins(cls):
    X, y = gaussian(5, n_features=3)
    selector = make(cls, 1).fit(np.hstack([X, X]), y)
    assert selector.selected_[0] < 3


@each(sized)
def test_any_size_is_kept_exactly(cls):
    X, y = gaussian(6, n_features=5)
    for size in (1, 2, 5):
        assert len(set(make(cls, size).fit(X, y).selected_)) == size


@each(sized)
@pytest.mark.parametrize(("size", "message"), [(5, "5.*4"), (0, "n_features_to_select"), (1.5, "n_features_to_select")])
def test_an_impossible_size_is_refused(cls, size, message):
    with pytest.raises(ValueError, match=message):
        make(cls, size).fit(*table_t())


@each()
@pytest.mark.parametrize("order", "CF")
def test_the_input_is_never_written_to(cls, order):
    X, y = gaussian(7)
    X = np.array(X, order=order)
    expected = make(cls, 3).fit(X_copy := X.copy(order), y_copy := y.copy()).selected_
    assert_array_equal(X_copy, X)
    assert_array_equal(y_copy, y)
    X.flags.writeable = y.flags.writeable = False
    assert_array_equal(make(cls, 3).fit(X, y).selected_, expected)


@each(lambda cls: cls.takes_sparse)
def test_sparse_input_gives_the_dense_result(cls):
    counts, labels = gaussian(8, n_rows=80)
    for X, y in (table_t(), (counts * (np.abs(counts) > 0.8), labels)):
        dense, as_csr = make(cls, 3).fit(X, y), make(cls, 3).fit(sparse.csr_matrix(X), y)
        assert_array_equal(as_csr.ranking_, dense.ranking_)
        assert_allclose(as_csr.scores_, dense.scores_, atol=1e-12)
        assert sparse.issparse(as_csr.transform(sparse.csr_array(X)))


@each(lambda cls: cls().takes_categories and supervised(cls))
def test_text_categories_and_missing_values(cls):
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = pd.DataFrame(
        {
            "noise": np.where(rng.random(60) < 0.1, np.nan, rng.normal(size=60)),
            "kind": pd.Categorical(rng.choice([10, 20, 30], 60)),
            "colour": np.where(rng.random(60) < 0.1, None, np.array(["red", "blue"])[y]),
            "flag": pd.array(rng.choice([True, False, None], 60), dtype="boolean"),
        }
    )
    selector = make(cls, 1).set_output(transform="pandas").fit(X, y)
    assert selector.ranking_[2] == 1
    pd.testing.assert_series_equal(selector.transform(X)["colour"], X["colour"])


@each()
def test_bad_values_are_refused_by_column(cls):
    X, y = gaussian(9, n_features=3)
    X = pd.DataFrame(X, columns=["age", "dose", "weight"])
    refused = {np.inf: "'dose'.*infinity"} | ({} if cls().takes_categories else {np.nan: "'dose'.*NaN"})
    for value, message in refused.items():
        X.loc[5, "dose"] = value
        with pytest.raises(ValueError, match=message):
            make(cls).fit(X, y)
    with pytest.raises(ValueError, match=r"'dose'.*'\?'"):
        make(cls).fit(X.assign(dose=["?", *X["age"][1:]]), y)


@each(lambda cls: cls()._target.endswith("numbers"))
def test_a_numeric_target_is_followed_whatever_its_unit(cls):
    X, _ = gaussian(15, n_rows=100, n_features=5)
    y = X[:, 3] + np.random.default_rng(0).normal(0, 0.1, 100)
    assert [make(cls, 1).fit(X, labels).ranking_[3] for labels in (y, 1000 * y + 5)] == [1, 1]
    for labels, message in [(np.ones(100), "varies"), (np.append(y[1:], np.inf), "infinity in row 99")]:
        with pytest.raises(ValueError, match=message):
            make(cls).fit(X, labels)


@each(lambda cls: not supervised(cls))
def test_an_unsupervised_method_ignores_the_labels(cls):
    X, y = gaussian(16, n_rows=24, n_features=5)
    assert_array_equal(make(cls, 3).fit(X, y).ranking_, make(cls, 3).fit(X).ranking_)


@each(takes_classes)
def test_bad_labels_are_refused(cls):
    X, y = gaussian(10)
    for labels, message in [(np.ones_like(y), "1 class"), (X[:, 0], "continuous"), (y[1:], "40.*39")]:
        with pytest.raises(ValueError, match=message):
            make(cls).fit(X, labels)


@each(lambda cls: has(cls, "tol") and has(cls, "max_iter"))
def test_an_unmet_tolerance_warns(cls):
    with pytest.warns(ConvergenceWarning):
        make(cls, tol=1e-300, max_iter=1).fit(*gaussian(11))


@each(lambda cls: has(cls, "n_neighbors"))
def test_neighbours_are_capped_unless_given(cls):
    X, y = gaussian(12, n_rows=5)
    assert len(make(cls).fit(X, y).selected_)
    with pytest.raises(ValueError, match=r"5.*5"):
        make(cls, n_neighbors=5).fit(X, y)


class GroupSpy(LogisticRegression):
    """Every column holds ten times the row's group, plus a little."""

    def fit(self, X, y):
        self.groups_ = set(np.round(X[:, 0] / 10))
        return super().fit(X, y)

    def predict(self, X):
        assert not self.groups_ & set(np.round(X[:, 0] / 10)), "a group is on both sides"
        return super().predict(X)


@each(lambda cls: issubclass(cls, Search) and has(cls, "cv"))
@pytest.mark.parametrize("cv", [GroupKFold(2), 2, None])
def test_groups_stay_on_one_side_of_a_fold(cls, cv):
    groups, y = np.repeat(np.arange(4), 3), np.tile([0, 1, 0], 4)
    X = 10 * groups[:, None] + np.random.default_rng(0).random((12, 3))
    search = make(cls, 2, estimator=GroupSpy(), cv=cv, **({"oversample": False} if has(cls, "oversample") else {}))
    assert len(search.fit(X, y, groups=groups).selected_)


@each(lambda cls: issubclass(cls, Search) and has(cls, "scoring"))
def test_a_fold_that_scores_nan_is_an_error(cls):
    with pytest.raises(ValueError, match="Fold 0 scores NaN"):
        make(cls, 2, estimator=LogisticRegression(), scoring=lambda *_: np.nan).fit(*gaussian(13))


@each(lambda cls: issubclass(cls, Search))
def test_fixed_features_are_in_every_subset(cls):
    X, y, _ = planted()
    X = pd.DataFrame(X).add_prefix("x")
    search = make(cls, 4, fixed_features=["x9", 0]).fit(X, y)
    assert {0, 9} <= set(search.selected_)
    assert len(search.selected_) == 4 or not sized(cls)
    assert search.best_score_ <= search.best_by_size_[len(search.selected_)][1] + 1e-12
    assert all({0, 9} <= set(columns) and len(columns) == size for size, (columns, _) in search.best_by_size_.items())
    assert make(cls, 2, fixed_features=[0, 1]).fit(X.iloc[:, :2], y).get_support().all()
    with pytest.raises(ValueError, match="'x10'"):
        make(cls, fixed_features=["x10"]).fit(X, y)


@each(lambda cls: issubclass(cls, Search) and has(cls, "max_evaluations"))
@pytest.mark.parametrize("budget", [1, 7, 53])
def test_a_budget_is_kept(cls, budget):
    search = make(cls, max_evaluations=budget).fit(*gaussian(14))
    assert search.n_iter_ <= budget
    assert search.best_score_ <= search.objective_[-1] + 1e-12


@each()
def test_a_dense_matrix_is_refused_before_any_neighbour_is_sought(cls, monkeypatch):
    searches, screen = [], neighbours._Screen
    monkeypatch.setattr(checks, "MAX_SQUARE", 3)
    monkeypatch.setattr(neighbours, "_Screen", lambda *arguments: searches.append(1) or screen(*arguments))
    try:
        assert len(make(cls).fit(*gaussian(0)).selected_)
    except ValueError as error:
        assert ("the limit is 3" in str(error), searches) == (True, [])
