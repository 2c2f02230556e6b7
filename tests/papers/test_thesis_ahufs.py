import cvxpy as cp
import numpy as np
import pytest
from fsrepro.common.hypergraphs import SIMILARITIES, knn_hypergraph
from fsrepro.papers import AHUFS
from fsrepro.papers.unsupervised import thesis_ahufs
from fsrepro.papers.unsupervised.thesis_ahufs import printed_laplacian, update_hypergraph, update_weights
from hypergraphs_by_hand import delta, l21, unit_columns, unnormalized
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import gaussian, seeds
from scipy import linalg

SHAPES = [(30, 6), (15, 40)]


def bases(X):
    return [knn_hypergraph(X, 5, similarity) / 6 for similarity in SIMILARITIES]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    "reading", [{}, {"laplacian": "normalized"}, {"consensus": "learned"}, {"constraint": "orthonormal"}], ids=str
)
def test_the_solution_is_feasible_and_has_the_recorded_objective(shape, reading):
    X = gaussian(0, *shape, n_classes=3)[0]
    fit = AHUFS(n_clusters=3, alpha=2, gamma=1, max_iter=4, tol=None, random_state=0, **reading).fit(X)
    W, H, w = fit.coef_, fit.incidence_, fit.hyperedge_weights_
    Y = unit_columns(X) @ W
    assert_allclose(W.T @ W if "constraint" in reading else Y.T @ Y, np.eye(2), atol=1e-8)
    assert min(H.min(), w.min()) >= 0
    assert_allclose([*H.sum(axis=0), w.mean()], 1)
    L = (delta if "laplacian" in reading else unnormalized)(H, w)
    gaps = np.array([((H - base).toarray() ** 2).sum() / len(X) for base in bases(X)])
    consensus = np.mean(np.sqrt(gaps) if "consensus" in reading else gaps)
    J = (np.trace(Y.T @ L @ Y) + 0.3 * l21(W)) / 2 + 2 * consensus + np.mean((w - 1) ** 2)
    assert fit.objective_[-1] == pytest.approx(J, rel=1e-5)


@settings(max_examples=12)
@given(seeds, st.sampled_from(SHAPES), st.sampled_from(["equal", "learned"]), *[st.sampled_from([0.01, 0.3, 10])] * 3)
def test_the_objective_never_rises(seed, shape, consensus, alpha, beta, gamma):
    ahufs = AHUFS(n_clusters=3, alpha=alpha, beta=beta, gamma=gamma, consensus=consensus, max_iter=8, tol=None)
    assert np.diff(ahufs.fit(gaussian(seed, *shape)[0]).objective_).max() < 1e-8


def test_the_first_round_solves_the_d_by_d_eigenproblem():
    X = gaussian(1, 30, 6)[0]
    Z, L = unit_columns(X), unnormalized(sum(bases(X)) / 5, np.ones(30))
    W = linalg.eigh(Z.T @ L @ Z + 0.3 * np.eye(6), Z.T @ Z)[1][:, :2]
    assert_allclose(AHUFS(n_clusters=3, max_iter=1, tol=None).fit(X).scores_, np.linalg.norm(W, axis=1))


def test_the_hypergraph_and_weight_steps_equal_cvxpy(monkeypatch):
    monkeypatch.setattr(thesis_ahufs, "BLOCK_CELLS", 30)
    rng = np.random.default_rng(0)
    Y, M, pull, s = rng.normal(size=(10, 2)), rng.normal(size=(10, 2)), rng.random(10) / 5, rng.random(10)
    target, E = knn_hypergraph(Y, 2) / 3, ((Y[:, None] - M) ** 2).sum(axis=2)
    H, w = cp.Variable((10, 10), nonneg=True), cp.Variable(10, nonneg=True)
    in_H = 2 * cp.sum(cp.multiply(pull * E, H)) + cp.sum_squares(H - target.toarray())
    in_w = w @ s / 2 + 0.5 / 10 * cp.sum_squares(w - 1)
    cp.Problem(cp.Minimize(in_H + in_w), [cp.sum(H, axis=0) == 1, cp.sum(w) == 10]).solve(cp.CLARABEL)
    assert_allclose(update_hypergraph(target, Y, M, pull).toarray(), H.value, atol=1e-4)
    assert_allclose(update_weights(s, 0.5, 2), w.value, atol=1e-4)


def test_without_adaptation_the_hypergraph_stays_the_mean():
    X = gaussian(2)[0]
    fit = AHUFS(adaptive=False).fit(X)
    assert_allclose(fit.incidence_.toarray(), (sum(bases(X)) / 5).toarray())
    assert_allclose(fit.hyperedge_weights_, 1)


def test_the_printed_laplacian_is_a_shifted_multiple_of_zhous():
    H, w = knn_hypergraph(gaussian(3)[0], 5), np.ones(40)
    assert_allclose(printed_laplacian(H, w), 6**0.5 * delta(H, w) + (1 - 6**0.5) * np.eye(40), atol=1e-12)


@pytest.mark.parametrize("bad", [{"similarities": "cosine"}, {"similarities": []}, {"alpha": 0}, {"n_clusters": 41}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        AHUFS(**bad).fit(gaussian(0)[0])


def test_a_hyperedge_that_feels_no_pull_gains_no_member():
    X = np.random.default_rng(0).normal(size=(60, 3))
    target = sum(knn_hypergraph(X, k) / (k + 1) for k in (2, 4, 6)) / 3
    assert (update_hypergraph(target, X, X, np.zeros(60)) > 0).nnz == target.nnz
