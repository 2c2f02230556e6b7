"""SPEC: a good feature lies along the smooth eigenvectors of the rows' similarity graph.

Zhao and Liu (2007), Proceedings of ICML, doi:10.1145/1273496.1273641. We did not see the paper: the scores are those of
two redistributed MATLAB routines, which agree on them.

Notation: (λ_j, u_j) are the ascending eigenpairs of I − D^(−1/2) S D^(−1/2), with u_0 along D^(1/2) 1. For a feature f,
a_j is the cosine between D^(1/2) f and u_j. γ(λ) = λ^power.
"""

import numpy as np
from scipy import linalg, sparse
from sklearn.metrics.pairwise import euclidean_distances

from ...common.arrays import Floats, Matrix
from ...common.checks import check_choice, check_n_clusters, check_number, check_square
from ...common.graph_ranker import GraphRanker
from ...common.graphs import (
    degrees,
    heat,
    knn_graph,
    normalized_laplacian,
    pairwise_width,
    quadratic_form,
    quotient,
    weighted_spread,
)
from ...common.inputs import Data, Target
from ...common.paper import Paper

PAPER = Paper(
    title="Spectral Feature Selection for Supervised and Unsupervised Learning",
    authors="Zhao and Liu",
    year=2007,
    evidence="secondary",
    supervision="unsupervised",
    approach="filter",
    data="continuous",
    complexity="O(n²d), and O(n³) for φ3 or a power",
    choices=(
        "The default is φ2 with γ the identity, on the RBF similarity of all pairs of rows. Its width σ is their mean "
        "distance.",
        "φ3 weights an eigenvector by γ(2) − γ(λ), as we recall the paper. The two routines agree on that only for "
        "the identity.",
        "On a graph in several parts, u_0 is the direction of D^(1/2) 1 within the null space.",
    ),
)

INSTEAD = 'Use similarity="knn" with power=1, and φ1 or φ2.'


def rbf_similarity(X: Matrix, t: float | None = None) -> Floats:
    """S_ij = exp(−‖x_i − x_j‖²/t) for all pairs, with t = 2σ²."""
    check_square(X.shape[0], "rows", INSTEAD)
    squared = euclidean_distances(X if sparse.issparse(X) else X - X[0], squared=True)
    return heat(squared, pairwise_width(X) if t is None else t, out=squared)


def spectrum(X: Matrix, S: Matrix, count: int) -> tuple[Floats, Floats]:
    """λ_j, and (u_j' D^(1/2) f)² for each feature f, for j = 1 to `count`."""
    check_square(S.shape[0], "rows", INSTEAD)
    root = np.sqrt(degrees(S))
    # No eigenvalue exceeds 2, so this puts u_0 last.
    lifted = normalized_laplacian(S) + 3 * np.outer(root, root) / (root @ root)
    values, U = linalg.eigh(lifted, subset_by_index=None if 4 * count > len(root) else (0, count - 1))
    centred = X if sparse.issparse(X) else X - X[0]  # an offset lies along u_0, and would only add round-off
    return np.maximum(values[:count], 0), ((U[:, :count].T * root) @ centred) ** 2


def roughness(X: Matrix, S: Matrix, power: float) -> Floats:
    """f'Df Σ_j γ(λ_j) a_j². For the identity that is f'Lf, which needs no eigenvector."""
    if power == 1:
        return quadratic_form(S, X)
    values, energies = spectrum(X, S, S.shape[0] - 1)
    return values**power @ energies


def phi1(X: Matrix, S: Matrix, power: float = 1) -> Floats:
    """φ1 = Σ_j γ(λ_j) a_j²."""
    return quotient(roughness(X, S, power), _squared_norms(X, S))


def phi2(X: Matrix, S: Matrix, power: float = 1) -> Floats:
    """φ2 = Σ_{j≥1} γ(λ_j) a_j² / (1 − a_0²). For the identity it is the Laplacian score."""
    return quotient(roughness(X, S, power), weighted_spread(degrees(S), X))


def phi3(X: Matrix, S: Matrix, c: int, power: float = 1) -> Floats:
    """φ3 = Σ_{j=1}^{c−1} (γ(2) − γ(λ_j)) a_j²."""
    values, energies = spectrum(X, S, c - 1)
    return quotient((2**power - values**power) @ energies, _squared_norms(X, S))


def _squared_norms(X: Matrix, S: Matrix) -> Floats:
    return weighted_spread(degrees(S), X, np.zeros(X.shape[1]))


class SPEC(GraphRanker):
    """Ranks by a spectral score, without labels. Lower is better, except for "phi3".

    `criterion` is "phi1", "phi2" or "phi3". The first and last depend on each column's mean: centre the columns for
    them. "phi3" looks for `n_clusters` clusters. `power` is the exponent of γ. `similarity` is "rbf", over all pairs
    of at most 20,000 rows, or "knn", over `n_neighbors` (5 by default); `t` is the kernel's width. For the supervised
    form, give `fit` a `graph` with the weight 1/n_c between any two rows of class c.
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        criterion: str = "phi2",
        power: float = 1,
        n_clusters: int = 2,
        similarity: str = "rbf",
        n_neighbors: int | None = None,
        t: float | None = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.criterion = criterion
        self.power = power
        self.n_clusters = n_clusters
        self.similarity = similarity
        self.n_neighbors = n_neighbors
        self.t = t

    @property
    def _target(self) -> Target:
        return "none"

    def _graph(self, data: Data) -> Matrix:
        check_choice("similarity", self.similarity, ("rbf", "knn"))
        if self.similarity == "knn":
            return knn_graph(data.X, self.n_neighbors, t=self.t)
        if self.n_neighbors is not None:
            raise ValueError(
                f'n_neighbors={self.n_neighbors} needs similarity="knn": "rbf" joins all {data.n_rows} rows.'
            )
        return rbf_similarity(data.X, self.t)

    def _score(self, data: Data, S: Matrix) -> Floats:
        check_choice("criterion", self.criterion, ("phi1", "phi2", "phi3"))
        power = check_number("power", self.power, above=True)
        if self.criterion != "phi3":
            return (phi1 if self.criterion == "phi1" else phi2)(data.X, S, power)
        return phi3(data.X, S, check_n_clusters(self.n_clusters, data.n_rows, 2), power)

    def _keep_best(self, data: Data, scores: Floats) -> None:
        super()._keep_best(data, -scores if self.criterion == "phi3" else scores)
        self.scores_ = scores
