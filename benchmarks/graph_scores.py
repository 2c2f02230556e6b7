"""The Laplacian score against skfeature-chappers, and the memory of three graph scores on many rows."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from fsrepro.papers import CLS, LSDF, LaplacianScore, SSelect
from fsrepro.workbench import load_dataset

from .harness import Case, chappers_graph, timed
from .memory import Footprint

SIZE = 20
MANY_ROWS, N_FEATURES, N_INFORMATIVE, LABELLED = 100_000, 100, 10, 0.1


def cases() -> Iterator[Case]:
    for name in ("pcmac", "madelon", "orl"):
        X = load_dataset(name).X
        ours = timed(lambda X=X: LaplacianScore(SIZE, weights="binary").fit(X).get_support(indices=True))
        work = "Laplacian score with its graph, {} {} x {}".format(name, *X.shape)
        # The peer joins each row to itself too, and breaks tied distances otherwise.
        yield Case(work, "skfeature-chappers", ours, timed(partial(chappers, X)), target=4, oracle=False)


def chappers(X: Any) -> Any:
    score = import_module("skfeature.function.similarity_based.lap_score").lap_score
    return np.sort(score(X, W=chappers_graph(X), mode="index")[:SIZE])


def footprints() -> Iterator[Footprint]:
    for name, selector in {"LSDF": LSDF, "CLS": CLS, "sSelect": SSelect}.items():
        work = f"{name}, {MANY_ROWS:,} x {N_FEATURES}, {LABELLED:.0%} labelled"
        yield Footprint(work, partial(many_rows, selector(N_INFORMATIVE), MANY_ROWS), limit_mb=2000)


def many_rows(selector: Any, n_rows: int) -> str:
    """The first columns move with the class."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n_rows, N_FEATURES)), rng.integers(2, size=n_rows)
    X[:, :N_INFORMATIVE] += y[:, None]
    selected = selector.fit(X, np.where(rng.random(n_rows) < LABELLED, y, -1)).selected_
    return f"{np.count_nonzero(selected < N_INFORMATIVE)} of the {N_INFORMATIVE} informative columns found"
