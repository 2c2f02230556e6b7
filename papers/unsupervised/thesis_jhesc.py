"""Joint hypergraph embedding and sparse coding (JHESC): a reconstruction. It makes new features, and selects none.

We could read only the paper's abstract. The steps are eqs. 2-10 and 2-11 of the AHUFS thesis.

Notation: X is n x d. Y is the n x q embedding of its k-NN hypergraph, B a d x q basis, and row i of C the code of x_i.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import sparse_encode
from sklearn.linear_model import ridge_regression
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, validate_data

from ...common.arrays import Floats, Matrix
from ...common.checks import check_choice, check_count, check_n_neighbors, check_number
from ...common.hypergraphs import knn_hypergraph, oriented
from ...common.inputs import check_data
from ...common.l21 import solve_convex
from ...common.paper import Erratum, Paper
from ...common.spectra import eigenmap

PAPER = Paper(
    title="Joint Hypergraph Embedding and Sparse Coding for Data Representation",
    authors="Unknown authors, as the AHUFS thesis restates them",
    year=None,
    evidence="reconstruction",
    supervision="unsupervised",
    approach="embedded",
    data="continuous",
    complexity="O(n²d)",
    choices=(
        "The hyperedges have unit weights, and Y leaves out the constant eigenvector.",
        "A hypergraph in several parts leaves its first eigenvectors open. Ours set a part against the lighter ones.",
        "The columns of X are centred. XB = Y is solved with a small ridge, and B's columns are scaled to unit length.",
        "α is by default a tenth of the value that would just zero a row's code, averaged over the rows.",
    ),
    errata=(
        Erratum(
            where="the AHUFS thesis, eqs. 2-10 and 2-11",
            problem="Y is used both as q x n and as n x q. The text calls B and C non-negative and updated in turn, "
            "which fits neither equation. We follow the equations.",
            status="unresolved",
        ),
    ),
)


def embedding(H: Matrix, q: int) -> Floats:
    """Eq. 2-10: the q lowest solutions of Ly = λD_v y after the constant one."""
    # L = D_v − H D_e⁻¹ H' is the Laplacian of a graph with the degrees D_v. Small hyperedges keep it sparse.
    return oriented(eigenmap(sparse.csr_array(H / H.sum(axis=0) @ H.T), q))


def basis(X: Floats, Y: Floats, ridge: float) -> Floats:
    """Eq. 2-10: B', for XB = Y. The ridge is relative to the mean squared singular value of X."""
    penalty = ridge * np.vdot(X, X) / min(X.shape)
    return normalize(np.atleast_2d(ridge_regression(X, Y * np.sqrt(penalty), penalty)))


def codes(X: Floats, components: Floats, alpha: float, solver: str = "lars") -> Floats:
    """Eq. 2-11: the C that minimises ‖X − CB'‖² + α Σ_i ‖c_i‖₁, a lasso for each row."""
    unit = np.abs(X).max() or 1.0  # both solvers have absolute tolerances
    X, alpha = X / unit, alpha / unit
    if solver == "lars":
        return unit * sparse_encode(X, components, algorithm="lasso_lars", alpha=alpha / 2)
    import cvxpy as cp

    C = cp.Variable((len(X), len(components)))
    return unit * solve_convex(C, cp.sum_squares(X - C @ components) + alpha * cp.sum(cp.abs(C)))


class JHESC(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A reconstruction of JHESC: sparse codes of the rows, on a basis that follows their k-NN hypergraph.

    `n_components` is the length of a code, min(10, d, n − 1) by default. `alpha` makes the codes sparse, and by
    default comes from the data. A hyperedge holds a row and its `n_neighbors` nearest (5 by default). `solver` is
    "lars" or "cvxpy".

    Attributes after `fit`
    ----------------------
    components_ : B', a unit row for each basis vector.
    mean_, alpha_ : the columns' means, and the α in use.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        n_neighbors: int | None = None,
        alpha: float | None = None,
        ridge: float = 1e-3,
        solver: str = "lars",
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.ridge = ridge
        self.solver = solver

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the basis."""
        data = check_data(X, None, "JHESC", "none", takes_sparse=False, takes_categories=False)
        validate_data(self, X, skip_check_array=True)
        check_choice("solver", self.solver, ("lars", "cvxpy"))
        ridge, most = check_number("ridge", self.ridge, above=True), min(data.n_features, data.n_rows - 1)
        q = min(10, most) if self.n_components is None else check_count("n_components", self.n_components)
        if q > most:
            raise ValueError(f"n_components={q}, but {data.n_rows} rows of {data.n_features} feature(s) allow {most}.")
        data.check_varies()
        H = knn_hypergraph(data.X, check_n_neighbors(self.n_neighbors, 5, data.n_rows))
        self.mean_ = data.X.mean(axis=0)
        centred = data.X - self.mean_
        self.components_, self._n_features_out = basis(centred, embedding(H, q), ridge), q
        zeroing = 2 * np.abs(centred @ self.components_.T).max(axis=1)
        self.alpha_ = 0.1 * zeroing.mean() if self.alpha is None else check_number("alpha", self.alpha)
        return self

    def transform(self, X: Any) -> Floats:
        """The code of each row."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return codes(X - self.mean_, self.components_, self.alpha_, self.solver)
