import numpy as np
import pytest
from fsrepro.papers import MCFS
from fsrepro.papers.unsupervised._lars import lasso_of_size
from fsrepro.papers.unsupervised.cai2010_mcfs import convex_lasso, mcfs_score
from numpy.testing import assert_allclose
from samples import gaussian


def test_a_negative_coefficient_counts_by_its_size():
    assert mcfs_score(np.array([[-0.9, 0], [0.2, 0.1]])).tolist() == [0.9, 0.2]


@pytest.mark.parametrize("shape", [(40, 8), (15, 70)])
def test_the_paths_end_at_cvxpys_lassos(shape):
    X = gaussian(0, *shape)[0]
    Y = np.random.default_rng(0).normal(size=(len(X), 2))
    A, penalties = lasso_of_size(X, Y, 5, 0.1)
    ours, exact = (
        (((Y - X @ B) ** 2).sum() + 0.1 * (B**2).sum()) / 2 + np.abs(B).sum(axis=0) @ penalties
        for B in (A, convex_lasso(X, Y, penalties, 0.1))
    )
    assert ours == pytest.approx(exact, rel=1e-6)
    assert_allclose(MCFS(5).fit(X).weights_, MCFS(5, solver="cvxpy").fit(X).weights_, atol=1e-3)


def test_it_covers_both_splits_where_one_has_many_copies():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 10))
    X[:, :4] += 10 * (np.arange(120)[:, None] % 3 == 0)
    X[:, 4] += 10 * (np.arange(120) % 3 - 1.5) * (np.arange(120) % 3 > 0) * 2
    first, second = sorted(MCFS(2).fit(X - X.mean(axis=0)).selected_)
    assert first < second == 4
