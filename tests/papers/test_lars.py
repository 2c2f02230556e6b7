import numpy as np
import pytest
from fsrepro.papers.unsupervised._lars import lasso_of_size
from numpy.testing import assert_allclose
from sklearn.linear_model import lars_path


def correlated(seed, shape):
    """A shared factor makes features leave the path."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=shape) + 2 * rng.normal(size=(shape[0], 1)) + 1, rng.normal(size=(shape[0], 3))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("shape", "size"), [((40, 20), 15), ((12, 100), 10), ((12, 100), 30), ((30, 6), 6)])
def test_the_optimality_conditions_hold_with_exactly_that_many_features(seed, shape, size):
    X, Y = correlated(seed, shape)
    A, penalties = lasso_of_size(X, Y, size, 1e-3)
    gradient = X.T @ (Y - X @ A) - 1e-3 * A
    assert (np.count_nonzero(A, axis=0) == size).all()
    assert_allclose(gradient[A != 0], (np.sign(A) * penalties)[A != 0], atol=1e-9)
    assert (np.abs(gradient) <= penalties + 1e-9).all()


def test_it_ends_on_a_knot_of_scikit_learns_path():
    X, Y = correlated(0, (30, 60))
    a = lasso_of_size(X, Y, 20, 1e-12)[0][:, :1]
    assert np.abs(lars_path(X, Y[:, 0], method="lasso")[2] - a).max(axis=0).min() < 1e-8


def test_of_two_equal_columns_one_can_be_kept():
    X, Y = correlated(1, (30, 4))
    assert (np.count_nonzero(lasso_of_size(np.hstack([X, X]), Y, 1, 1e-3)[0], axis=0) == 1).all()
