"""The protocol of Song et al. (2012), table 1: five features chosen in each of ten folds, then a Gaussian SVM."""

from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ...common.arrays import Floats
from ..data.dataset import Dataset
from ..jobs import Row
from .held_out import stratified_folds
from .selection import configured

MAX_ROWS, N_FOLDS, SIZE, C = 2000, 10, 5, 100
WIDTH_ROWS = 300  # enough for the median distance


def five_features(
    dataset: Dataset, method: Any, seed: int, n_folds: int = N_FOLDS, selection_rows: int | None = None
) -> list[Row]:
    """The test error in % of the first `n_folds` folds. The selector sees at most `selection_rows` training rows.

    A set of more than 2,000 rows is sampled. Imputing and z-scoring use the training rows alone.
    """
    rows = np.random.default_rng(seed).permutation(len(dataset.y))[:MAX_ROWS]
    X, y = dataset.X[rows], dataset.codes[rows]
    results = []
    for fold, (train, test) in enumerate(stratified_folds(y, N_FOLDS, seed)[:n_folds]):
        steps = [SimpleImputer()] if np.isnan(X).any() else []
        Z, seen = make_pipeline(*steps, StandardScaler()).fit(X[train]).transform(X), train[:selection_rows]
        Z = Z[:, configured(method, seed * N_FOLDS + fold, SIZE).fit(Z[seen], y[seen]).selected_]
        svm = SVC(C=C, gamma=1 / (2 * median_distance(Z[train[:WIDTH_ROWS]]) ** 2)).fit(Z[train], y[train])
        error = 100 * np.mean(svm.predict(Z[test]) != y[test])
        results.append({"fold": fold, "test_share": 1 / N_FOLDS, "error": error})
    return results


def median_distance(Z: Floats) -> float:
    """Between unequal rows, since on few binary features most rows can be equal."""
    distances = pdist(Z)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0
