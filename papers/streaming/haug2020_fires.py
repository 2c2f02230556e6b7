"""FIRES: feature weights that reward importance and penalise uncertainty, learnt from a stream of samples.

Haug, Pawelczyk, Broelemann and Kasneci (2020), Proc. KDD '20, doi:10.1145/3394486.3403200. We could not read the
paper: this is the probit variant of the authors' code.

Notation: the coefficient of feature j is normal, with mean μ_j (its importance) and deviation σ_j (its uncertainty).
With y = ±1, a = μ·x and ρ = √(1 + Σ σ_j² x_j²), a sample's marginal likelihood is Ψ(y a/ρ). φ and Ψ are the normal
density and distribution function.
"""

import math
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import validate_data

from ...common.arrays import Floats, Ints, Matrix, dense
from ...common.checks import check_count, check_n_features, check_number
from ...common.compiled import compiled
from ...common.inputs import Data, check_target
from ...common.moments import ratio
from ...common.paper import Paper
from ...common.selector import Selector
from ...common.ties import best_first

PAPER = Paper(
    title="Leveraging model inherent variable importance for stable online feature selection",
    authors="Haug, Pawelczyk, Broelemann and Kasneci",
    year=2020,
    evidence="primary",
    supervision="supervised",
    approach="embedded",
    data="continuous",
    complexity="O(nd) for each class",
    choices=(
        "The model has no intercept, so with unequal classes it takes a feature's offset for importance. We z-score "
        "each batch by the rows seen so far. `scale=False` takes the values as they come, as the authors' code does.",
        "The authors' probit model is binary. With more classes we fit one against the rest, and average the weights.",
        "The weights are not rescaled to [0, 1], which changes no rank.",
    ),
)


@compiled(inline="always")
def _mills(z: float) -> float:
    """φ(z)/Ψ(z), by its asymptotic series where both would underflow."""
    if z < -35:
        return -z - 1 / z + 2 / z**3
    return math.sqrt(2 / math.pi) * math.exp(-z * z / 2) / math.erfc(-z / math.sqrt(2))


@compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
def ascend(X: Floats, y: Ints, mu: Floats, sigma: Floats, rate_mu: float, rate_sigma: float, n_epochs: int) -> None:
    """Gradient steps on a batch's mean log likelihood, in place. With λ = φ(y a/ρ)/Ψ(y a/ρ):

    μ_j += η_μ mean(λ y x_j / ρ) and σ_j −= η_σ mean(λ y a x_j² σ_j / ρ³). A negative σ_j ends as 0.
    """
    n, d = X.shape
    up, down = np.empty(d), np.empty(d)
    for model in range(len(mu)):
        m, s, positive = mu[model], sigma[model], 1 if len(mu) == 1 else model
        for _ in range(n_epochs):
            up[:], down[:] = 0, 0
            for i in range(n):
                x, sign, a, rho2 = X[i], 1.0 if y[i] == positive else -1.0, 0.0, 1.0
                for j in range(d):
                    a += m[j] * x[j]
                    rho2 += (s[j] * x[j]) ** 2
                scale = sign / math.sqrt(rho2)
                pull = _mills(a * scale) * scale
                shrink = pull * a / rho2
                for j in range(d):
                    up[j] += pull * x[j]
                    down[j] += shrink * x[j] ** 2
            for j in range(d):
                m[j] += rate_mu / n * up[j]
                s[j] -= rate_sigma / n * down[j] * s[j]
        for j in range(d):
            s[j] = max(s[j], 0.0)


def prior(n_classes: int, n_features: int) -> tuple[Floats, Floats]:
    """μ = 0 and σ = 1, with a row for each model: one for two classes, otherwise one for each class."""
    shape = (1 if n_classes == 2 else n_classes, n_features)
    return np.zeros(shape), np.ones(shape)


def weights(mu: Floats, sigma: Floats, uncertainty_penalty: float, regularization: float) -> Floats:
    """ω_j = (μ_j² − λ_s σ_j²) / 2λ_r."""
    return (mu**2 - uncertainty_penalty * sigma**2) / (2 * regularization)


class FIRES(Selector):
    """Ranks by the weight ω. Higher is better.

    `fit` and `partial_fit` take their rows in order, in batches of `batch_size` with `n_epochs` steps each, at the
    rates η_μ = `learning_rate` and η_σ = `uncertainty_rate`. `uncertainty_penalty` is λ_s and `regularization` is λ_r.
    `scale` z-scores by the rows seen so far. Of a sparse X, one batch at a time is dense.

    `importance_` and `uncertainty_` hold μ and σ, with one row for two classes and otherwise a row for each class.
    """

    takes_sparse = True
    depends_on_order = ("rows",)

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        batch_size: int = 10,
        n_epochs: int = 1,
        learning_rate: float = 0.01,
        uncertainty_rate: float = 0.01,
        uncertainty_penalty: float = 0.01,
        regularization: float = 0.01,
        scale: bool = True,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.batch_size = batch_size
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.uncertainty_rate = uncertainty_rate
        self.uncertainty_penalty = uncertainty_penalty
        self.regularization = regularization
        self.scale = scale

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn from more rows. If the first rows lack a class, that first call must list all the `classes`."""
        first, name = not hasattr(self, "selected_"), type(self).__name__
        X = validate_data(self, X, reset=first, accept_sparse="csr", dtype=np.float64)
        labels = check_target(y, X.shape[0], name, "as given" if y is not None else "classes")[0]
        if first:
            named = labels if classes is None else classes
            if classes is None and len(pd.unique(labels)) < 2:
                raise ValueError("The first rows hold 1 class. Pass all classes as `classes`.")
            self._start(check_target(named, len(named), name, "classes")[1], X.shape[1])
        codes = pd.Index(self.classes_).get_indexer(labels)
        if codes.min() < 0:
            raise ValueError(
                f"y holds {labels.tolist()[codes.argmin()]!r}, which is not among {self.classes_.tolist()}. "
                "Pass all classes as `classes` in the first call."
            )
        self._learn(X, codes)
        return self

    def _select(self, data: Data) -> None:
        self._start(data.classes, data.n_features)
        self._learn(data.X, data.y)

    def _start(self, classes: Any, n_features: int) -> None:
        self.classes_, self.n_samples_seen_ = classes, 0
        self.importance_, self.uncertainty_ = prior(len(classes), n_features)
        self._origin, self._mean, self._squares = np.zeros((3, n_features))

    def _learn(self, X: Matrix, y: Ints) -> None:
        size, step = check_n_features(self.n_features_to_select, X.shape[1]), check_count("batch_size", self.batch_size)
        rate_mu = check_number("learning_rate", self.learning_rate)
        rate_sigma = check_number("uncertainty_rate", self.uncertainty_rate)
        n_epochs = check_count("n_epochs", self.n_epochs)
        penalty = check_number("uncertainty_penalty", self.uncertainty_penalty)
        regularization = check_number("regularization", self.regularization, above=True)
        X = sparse.csr_array(X) if sparse.issparse(X) else X
        for start in range(0, len(y), step):
            batch = X[start : start + step]
            batch = np.ascontiguousarray(dense(batch))
            standardized = self._standardize(batch)
            batch = standardized if self.scale else batch
            ascend(batch, y[start : start + step], self.importance_, self.uncertainty_, rate_mu, rate_sigma, n_epochs)
        scores = weights(self.importance_, self.uncertainty_, penalty, regularization).mean(axis=0)
        constant = self._squares == 0
        self._keep_order(Data(X, y, self.classes_, np.zeros_like(constant), constant), best_first(scores), scores, size)

    def _standardize(self, batch: Floats) -> Floats:
        """Add the batch to the running moments, measured from the first row so that a constant has no spread."""
        if not self.n_samples_seen_:
            self._origin = batch[0].copy()
        self.n_samples_seen_ += len(batch)
        before = batch - self._origin - self._mean
        shift = before.sum(axis=0) / self.n_samples_seen_
        after = before - shift
        self._mean += shift
        self._squares += np.einsum("ij,ij->j", before, after)
        return after * ratio(1.0 * (self._squares > 0), np.sqrt(self._squares / self.n_samples_seen_))
