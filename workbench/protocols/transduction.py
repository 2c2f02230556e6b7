"""Zhou et al.'s (2006) transduction from a few labelled rows, on a hypergraph and on the simple graph made from it."""

import numpy as np
from scipy import linalg, sparse

from ...common.arrays import Floats, Matrix
from ...papers.unsupervised.zhou2006_hypergraph import HypergraphEmbedding, transduce
from ..data.dataset import Dataset
from ..jobs import Row


def transduction(dataset: Dataset, n_labelled: int, xi: float, n_trials: int) -> list[Row]:
    """The `error` in % on the unlabelled rows, for each `method` and each `seed`, which draws the labelled rows.

    Every value of every attribute makes a hyperedge.
    """
    X, y = dataset.X, dataset.codes
    H = HypergraphEmbedding(max_levels=len(X)).fit(X).incidence(X)
    labelled = np.column_stack([np.random.default_rng(s).permutation(len(y)) < n_labelled for s in range(n_trials)])
    Y = labelled[:, :, None] * np.eye(y.max() + 1)[y][:, None]
    rows = []
    for method, spread in {"hypergraph": transduce, "simple graph": transduce_on_pairs}.items():
        wrong = spread(H, Y.reshape(len(y), -1), xi).reshape(Y.shape).argmax(axis=2) != y[:, None]
        errors = 100 * wrong.mean(axis=0, where=~labelled)
        rows += [{"method": method, "seed": seed, "error": error} for seed, error in enumerate(errors)]
    return rows


def transduce_on_pairs(H: Matrix, Y: Floats, xi: float) -> Floats:
    """(I − ξ D^(−1/2) A D^(−1/2))⁻¹Y for the graph A = HH' − D_v with degrees D, by Woodbury's identity."""
    own = H.sum(axis=1)
    D = H @ H.sum(axis=0) - own
    C, G = sparse.diags_array(D**-0.5) @ H, sparse.diags_array(1 / (1 + xi * own / D))
    return G @ (Y + xi * (C @ linalg.solve(np.eye(H.shape[1]) - xi * (C.T @ G @ C), C.T @ (G @ Y))))
