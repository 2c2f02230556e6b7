"""Learning with hypergraphs: spectral embedding and transduction. Neither selects features.

Zhou, Huang and Schölkopf (2006), Advances in Neural Information Processing Systems 19.

Notation: the rows are vertices, and the rows that share a value of an attribute make a hyperedge of weight 1. H is the
incidence matrix, and D_v and D_e hold the degrees. With B = D_v^(−1/2) H D_e^(−1/2), Θ = BB' and Δ = I − Θ.
B'B has the same non-zero eigenvalues, and is usually far smaller.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ...common.arrays import Floats, Matrix
from ...common.checks import check_count, check_number, check_square
from ...common.graphs import inverse_root
from ...common.hypergraphs import smoothest
from ...common.inputs import FEW_LEVELS, check_data
from ...common.paper import Paper

PAPER = Paper(
    title="Learning with Hypergraphs: Clustering, Classification, and Embedding",
    authors="Zhou, Huang and Schölkopf",
    year=2006,
    evidence="primary",
    supervision="unsupervised",
    approach="filter",
    data="discrete",
    complexity="O(nd² + E³) for E hyperedges",
    choices=(
        "A missing value joins no hyperedge. A numeric column with more than `max_levels` values is cut into bins "
        "with equally many rows.",
        "The paper embeds only the rows that it has. A new row is placed by the hyperedges that it would join, a "
        "formula that is exact for the old rows.",
        "With more than two classes, each class is propagated alone and the largest value wins.",
    ),
)

NULL = 1e-10  # an eigenvalue of Θ below this is round-off


def normalized_incidence(H: Matrix, edge_degrees: Floats | None = None) -> Matrix:
    """B = D_v^(−1/2) H D_e^(−1/2). New rows use the `edge_degrees` of the old ones."""
    edge_degrees = np.asarray(H.sum(axis=0)) if edge_degrees is None else edge_degrees
    return sparse.diags_array(inverse_root(H.sum(axis=1))) @ H @ sparse.diags_array(inverse_root(edge_degrees))


def spectrum(H: Matrix, q: int) -> tuple[Floats, Floats]:
    """The q lowest eigenvalues λ of Δ after the trivial 0, and the unit vectors v with B'Bv = (1 − λ) v."""
    check_square(min(H.shape), "rows and as many hyperedges", "Fit on a sample of the rows.")
    B, wide = normalized_incidence(H), H.shape[1] > H.shape[0]
    C = B.T if wide else B
    values, V = smoothest(sparse.eye_array(C.shape[1]) - C.T @ C, np.sqrt(H.sum(axis=int(wide))), q)
    return values, normalize(B.T @ V, axis=0) if wide else V


def transduce(H: Matrix, Y: Floats, xi: float) -> Floats:
    """f = (I − ξΘ)⁻¹y = y + ξB(I − ξB'B)⁻¹B'y for each column y, which is 0 on the unlabelled rows."""
    if check_number("xi", xi, 0, 1, above=True) == 1:
        raise ValueError("xi must be below 1, where I − ξΘ has no inverse.")
    check_square(H.shape[1], "hyperedges", "Use fewer attributes.")
    B = normalized_incidence(H)
    return Y + xi * (B @ linalg.solve(np.eye(B.shape[1]) - xi * (B.T @ B), B.T @ Y, assume_a="pos"))


class HypergraphEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Embeds a table by the `n_components` lowest eigenvectors of Δ after the trivial one.

    It takes text, categories and missing values. A numeric column with more than `max_levels` values is cut into
    `n_bins` bins. The sign of the first component is the paper's two-way cut, and k-means on the first c − 1 gives c
    clusters. The rows or the hyperedges must number at most 20,000.

    Attributes after `fit`
    ----------------------
    eigenvalues_ : those of Δ, rising.
    levels_ : for each column, the values or intervals that make its hyperedges.
    """

    def __init__(self, n_components: int = 2, *, max_levels: int = FEW_LEVELS, n_bins: int = 5) -> None:
        self.n_components = n_components
        self.max_levels = max_levels
        self.n_bins = n_bins

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the hyperedges and the eigenvectors."""
        data = check_data(X, None, "HypergraphEmbedding", "none", takes_sparse=False, takes_categories=True)
        validate_data(self, X, skip_check_array=True)
        q, columns = check_count("n_components", self.n_components), (column for _, column in _table(X).items())
        self.levels_ = [self._levels(*pair) for pair in zip(columns, data.categorical, strict=True)]
        self._numeric = ~data.categorical
        H = self.incidence(X)
        self._edge_degrees, self._n_features_out = H.sum(axis=0), q
        if q < min(H.shape):
            self.eigenvalues_, V = spectrum(H, q)
            if self.eigenvalues_[-1] < 1 - NULL:
                self._projection = V / np.sqrt(1 - self.eigenvalues_)
                return self
        raise ValueError(f"n_components={q}, but {data.n_rows} rows of these {data.n_features} feature(s) span fewer.")

    def _levels(self, column: pd.Series, categorical: bool) -> pd.Index:
        most, n_bins = check_count("max_levels", self.max_levels), check_count("n_bins", self.n_bins, 2)
        values = column if categorical else _numbers(column)
        values = values[pd.notna(values)]
        if len(levels := pd.unique(values)) <= most or categorical:
            return pd.Index(levels.tolist())
        cuts = np.unique(np.quantile(values, np.arange(1, n_bins) / n_bins, method="lower"))
        return pd.IntervalIndex.from_breaks([-np.inf, *cuts[cuts < values.max()], np.inf])

    def incidence(self, X: Any) -> Matrix:
        """H, sparse. A value that `fit` did not see joins no hyperedge."""
        check_is_fitted(self, "levels_")
        table = _table(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        rows, edges, n_edges = [], [], 0
        for (name, column), levels, numeric in zip(table.items(), self.levels_, self._numeric, strict=True):
            values = _numbers(column) if numeric else column.astype(object)
            if numeric and np.isinf(values).any():
                raise ValueError(f"Column {name!r} holds infinity.")
            if isinstance(levels, pd.IntervalIndex):  # whose own look-up would first build a tree
                places = np.where(np.isnan(values), -1, np.searchsorted(levels.right.to_numpy(), values))
            else:
                places = levels.get_indexer(values)
            rows.append(np.flatnonzero(places >= 0))
            edges.append(n_edges + places[rows[-1]])
            n_edges += len(levels)
        cells = np.concatenate(rows), np.concatenate(edges)
        return sparse.csr_array((np.ones(len(cells[0])), cells), (len(table), n_edges))

    def transform(self, X: Any) -> Floats:
        """u = Bv / √(1 − λ), where v is the eigenvector of B'B."""
        return normalized_incidence(self.incidence(X), self._edge_degrees) @ self._projection

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _table(X: Any) -> pd.DataFrame:
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))


def _numbers(column: pd.Series) -> Floats:
    return (column if column.dtype.kind == "f" else pd.to_numeric(column)).to_numpy(float, na_value=np.nan)
