"""MCFS, UDFS and NDFS against skfeature-chappers. Each side builds its own graph, and ours runs the peer's rounds.

The peer departs from all three papers, so the selections differ.
"""

from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO
from typing import Any

import numpy as np
from fsrepro.papers import MCFS, NDFS, UDFS
from fsrepro.workbench import load_dataset

from .harness import Case, Side, chappers_graph, timed

SIZE = 50


def cases() -> Iterator[Case]:
    for name in ("orl", "umist"):
        data = load_dataset(name)
        c = len(np.unique(data.y))
        targets = {
            MCFS(SIZE, n_clusters=c): 2,
            UDFS(SIZE, n_clusters=c, gamma=0.1, lam=0.1, random_state=0): 2,  # the peer has one value for both
            NDFS(SIZE, n_clusters=c, tol=None, random_state=0): 5,
        }
        for selector, target in targets.items():
            ours = timed(lambda selector=selector, X=data.X: selector.fit(X).get_support(indices=True))
            work = "{}, {} clusters, {} {} x {}".format(type(selector).__name__, c, name, *data.X.shape)
            yield Case(work, "skfeature-chappers", ours, chappers(selector, data.X), target, oracle=False)


def chappers(selector: Any, X: Any) -> Side:
    """The peer takes no number of rounds. So its log is counted, and sets the `max_iter` of ours, which runs next."""
    name = type(selector).__name__

    def call() -> Any:
        function = getattr(import_module(f"skfeature.function.sparse_learning_based.{name}"), name.lower())
        settings = {"n_clusters": selector.n_clusters, "n_selected_features": SIZE, "mode": "raw", "verbose": True}
        if name != "UDFS":
            settings["W"] = chappers_graph(X)
        np.random.seed(0)  # noqa: NPY002 (the peer's k-means takes no seed, and decides its number of rounds)
        with redirect_stdout(StringIO()) as log:
            W = function(X, **settings)
        if name != "MCFS":
            selector.set_params(max_iter=log.getvalue().count("obj at iter"))
        return np.sort(np.argsort(-np.linalg.norm(W, axis=1))[:SIZE])

    return timed(call)
