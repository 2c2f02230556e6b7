"""Projection onto the probability simplex."""

import numpy as np

from .arrays import Floats
from .compiled import compiled


def project_simplex(V: Floats, total: float = 1.0, *, weights: Floats | None = None) -> Floats:
    """For each row v of V (or for one vector), the x ≥ 0 with Σx = `total` that minimises Σ_j w_j (x_j − v_j)².

    The solution is x_j = max(v_j − t / w_j, 0) for one threshold t. The `weights` w are positive, 1 by default. To
    minimise ‖a ∘ x − e‖², pass v = e / a and w = a².
    """
    keys = np.array(V if weights is None else V * weights, float, order="C", ndmin=2)
    keys -= keys.max(axis=1, keepdims=True)  # so that huge entries do not swallow `total`
    slopes = np.ones((1, keys.shape[1])) if weights is None else np.array(1 / weights, order="C", ndmin=2)
    _cut(keys, slopes, float(total))
    return keys.reshape(V.shape)


@compiled(error_model="numpy")
def _cut(keys: Floats, slopes: Floats, total: float) -> None:
    """Michelot's rule: find t as if every entry were in the support, drop those below it, and repeat."""
    support = np.empty(keys.shape[1], np.uint64)
    for i, row in enumerate(keys):
        own, size, before = slopes[i % len(slopes)], 0, 0
        threshold = -total / own.min()  # the largest key alone gives no lower one
        for j in range(len(row)):
            support[size] = j
            size += row[j] >= threshold
        while size != before:
            weighted = weight = 0.0
            for j in support[:size]:
                weighted, weight = weighted + own[j] * row[j], weight + own[j]
            threshold, before, size = (weighted - total) / weight, size, 0
            for j in support[:before]:
                support[size] = j
                size += row[j] >= threshold
        for j in range(len(row)):
            row[j] = own[j] * np.maximum(row[j] - threshold, 0.0)
