from collections import Counter
from itertools import product

import numpy as np
import pytest
from fsrepro.papers import RLSR
from fsrepro.workbench.data.dataset import Dataset
from fsrepro.workbench.protocols.share_tables import (
    GAMMAS,
    POWERS,
    SHARES,
    Grid,
    accuracies,
    grid_points,
    leak_check,
    random_split,
    svm_accuracy,
)
from samples import gaussian
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.svm import SVC


@pytest.mark.parametrize("tuned", [False, True])
def test_the_svm_is_scikit_learns(tuned):
    X, y = gaussian(0, 200, 3, 4)
    labelled, _, test = split = random_split(y, 0.25, 0, None)
    assert sorted([*labelled, *test]) == list(range(200))
    svm = SVC(C=10, gamma=1 / (3 * X[labelled].var()))
    svm = GridSearchCV(svm, {"C": [1, 10, 100]}, cv=KFold(5, shuffle=True, random_state=0)) if tuned else svm
    assert svm_accuracy(X, y, split, tuned) == svm.fit(X[labelled], y[labelled]).score(X[test], y[test])


@pytest.mark.parametrize(
    ("axes", "n_settings", "visits"), [({"gamma": GAMMAS}, 1, 2), ({"gamma": GAMMAS, "p": POWERS}, 5, 1)]
)
def test_twelve_seeds_visit_every_share_setting_and_size_equally_often(monkeypatch, axes, n_settings, visits):
    monkeypatch.setattr("fsrepro.workbench.protocols.share_tables.svm_accuracy", lambda *_, tuned: 0)
    data, method = Dataset("narrow", *gaussian(0, 20, 4)), Grid(RLSR(max_iter=1, tol=None), axes)
    rows = [row for seed in range(12) for row in accuracies(data, method, seed, n_settings)]
    counts = Counter((row["labelled"], row["n_features"], *grid_points(axes)[row["point"]].values()) for row in rows)
    assert counts == dict.fromkeys(product(SHARES, (2, 3, 4), *axes.values()), visits)


def test_no_protocol_shows_a_scored_label_and_held_out_hides_the_rows_too():
    seen = []

    class Spy(RLSR):
        def fit(self, X, y):
            seen.append((len(X), np.isfinite(y).sum()))
            return super().fit(X, y)

    X, y = gaussian(0, 100, 4)
    published, held_out, shuffled = leak_check(Dataset("easy", X + 9 * y[:, None], y.astype(str)), Spy(), 0)
    assert seen == [(100, 40), (70, 40), (100, 40)]
    assert published["accuracy"] == held_out["accuracy"] == 1
    assert shuffled["accuracy"] < 0.75
