"""The base of the selectors that learn a row-sparse projection W together with a hypergraph of the rows."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from .arrays import Floats, Matrix
from .checks import check_n_clusters, check_n_neighbors
from .inputs import Data, Target
from .l21 import UncorrelatedStep, iterate, row_norms
from .moments import standardize
from .selector import Ranker

Round = tuple[tuple[Floats, Matrix, Floats], float]  # W, H and w, and the objective there


class HypergraphRanker(Ranker):
    """Ranks by the norms of W's rows. W projects Z, the centred columns scaled to unit length.

    Centring removes one of the c directions that tell c clusters apart, so W has q = `n_clusters` − 1 columns, or as
    many as Z's rank allows. One more would be spent on a feature of noise, and rank it first.

    Attributes after `fit`
    ----------------------
    coef_ : W, features x q.
    incidence_, hyperedge_weights_ : the last H, sparse, and w.
    """

    n_clusters: int
    n_neighbors: int | None

    @property
    def _target(self) -> Target:
        return "none"

    @abstractmethod
    def _rounds(self, X: Floats, Z: Floats, step: UncorrelatedStep, k: int, q: int) -> Iterator[Round]: ...

    def _score(self, data: Data) -> Floats:
        k = check_n_neighbors(self.n_neighbors, 5, data.n_rows)
        check_n_clusters(self.n_clusters, data.n_rows)
        data.check_varies()
        Z = standardize(data.X) / np.sqrt(data.n_rows)
        step = UncorrelatedStep(Z)
        rounds = self._rounds(data.X, Z, step, k, min(max(self.n_clusters - 1, 1), step.rank))
        self.coef_, self.incidence_, self.hyperedge_weights_ = iterate(self, rounds)
        return row_norms(self.coef_)
