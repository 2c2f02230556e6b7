"""The protocol of the SFE papers: report the fitness that the search itself reached. Nothing is held out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from ...common.arrays import Ints
from ...common.moments import standardize
from ...papers.search.shen2025_sfe_tsfs import borderline_smote
from ..data.dataset import Dataset
from ..jobs import Row
from .selection import configured


@dataclass(frozen=True)
class InterleavedFolds:
    """Row i is in fold i mod `n_splits`, as in the later code of SFE's authors."""

    n_splits: int = 5

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        folds = np.arange(X.shape[0]) % self.n_splits
        for fold in range(self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def search_fitness(dataset: Dataset, method: Any, seed: int, shuffled: bool = False) -> Row:
    """The final fitness in % on the z-scored data, the subset's size, and the fitness after each evaluation."""
    dataset = dataset.shuffled(seed) if shuffled else dataset
    search = configured(method, seed).fit(standardize(dataset.X), dataset.y)
    return {
        "accuracy": 100 * search.best_score_,
        "n_selected": len(search.selected_),
        "curve": (100 * search.objective_).astype(np.float32),
        "switched_at": getattr(search, "switched_at_", None),
    }


def random_fitness(dataset: Dataset, method: str, seed: int, sizes: dict[str, int], oversampled: list[str]) -> Row:
    """The same fitness for a random subset of the method's size, on balanced rows if the method is `oversampled`."""
    X, y = standardize(dataset.X), dataset.codes
    if method in oversampled:
        X_new, y_new = borderline_smote(X, y, m=10, k=5, seed=seed)
        X, y = np.concatenate([X, X_new]), np.concatenate([y, y_new])
    subset = np.random.default_rng(seed).choice(X.shape[1], sizes[method], replace=False)
    return {"accuracy": 100 * cross_val_score(KNeighborsClassifier(1), X[:, subset], y, cv=InterleavedFolds()).mean()}


def convergence(runs: pd.DataFrame, points: int = 100) -> pd.DataFrame:
    """The curves of `search_fitness` runs, with a row for each of `points` evaluations, for `plots.curves`."""
    steps = runs["curve"].map(lambda curve: np.linspace(1, len(curve), points).astype(int))
    fitness = [curve[at - 1] for curve, at in zip(runs["curve"], steps, strict=True)]
    curves = runs[["dataset", "method"]].assign(evaluations=steps, fitness=fitness)
    return curves.explode(["evaluations", "fitness"]).astype({"evaluations": int, "fitness": float})
