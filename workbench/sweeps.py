"""The clustering protocol over parameter grids, as notebooks run and show it.

Papers report the best mean over a grid of parameters and sizes, which is chosen with the labels. `overview` puts it
beside the figure at default parameters, all features and random subsets.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from ..common.arrays import Ints
from . import plots
from .data.dataset import Dataset
from .jobs import run_grid
from .protocols.clustering import SIZES, clustering
from .protocols.controls import RandomSubset
from .study import Study

ALL, RANDOM, DEFAULT = "all features", "random", "default"
METRICS = ("ACC", "NMI", "NMI_max")
FACE_SHAPES = {1024: (32, 32), 644: (28, 23), 2400: (60, 40), 2420: (55, 44), 10000: (100, 100)}


def sweep(
    datasets: Mapping[str, Dataset],
    methods: Mapping[str, Any],
    grids: Mapping[str, Any] | None = None,
    **protocol: Any,
) -> pd.DataFrame:
    """The runs of `clustering` for each method as given, at each point of its grid, and for the two controls.

    `grids` maps a method's label to what `ParameterGrid` takes. The column `parameters` names the point, or says
    "default". `protocol` holds arguments of `clustering`.
    """
    frames = []
    for name, method in {**methods, RANDOM: RandomSubset(), ALL: None}.items():
        points = {DEFAULT: method}
        for point in ParameterGrid((grids or {}).get(name, [])):
            points[", ".join(f"{key}={value}" for key, value in point.items())] = clone(method).set_params(**point)
        runs = run_grid(clustering, {"dataset": datasets, "method": points}, **protocol)
        frames.append(runs.assign(parameters=runs["method"], method=name))
    return pd.concat(frames, ignore_index=True)


def scaled_sweep(
    study: Study,
    datasets: Mapping[str, Dataset],
    methods: Mapping[str, Any],
    grids: Mapping[str, Any] | None = None,
    **protocol: Any,
) -> pd.DataFrame:
    """`sweep`. A quick run has no grid, one small size, two seeds and at most two rounds of any method."""
    if study.scale != "quick":
        return sweep(datasets, methods, grids, **protocol)
    short = {name: clone(one).set_params(max_iter=2) for name, one in methods.items() if hasattr(one, "max_iter")}
    return sweep(datasets, {**methods, **short}, **protocol | {"sizes": SIZES[:1], "n_runs": 2})


def best_over_grid(runs: pd.DataFrame, *, shuffled: bool = False) -> pd.DataFrame:
    """A row for each data set, method and seed. Each metric comes from the parameters and size with its best mean.

    With `shuffled`, the same is done against permuted labels.
    """
    keys, best = ["dataset", "method", "checksum", "seed"], {}
    for metric in METRICS:
        column = f"shuffled_{metric}" if shuffled else metric
        best[metric] = at_best(runs, column).groupby(keys, sort=False)[column].first()
    return pd.DataFrame(best).reset_index()


def at_best(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """For each data set and method, the runs at the parameters and size with the best mean of `column`."""
    means = runs.groupby(["dataset", "method", "parameters", "n_features"], sort=False)[column].transform("mean")
    return runs[means == means.groupby([runs["dataset"], runs["method"]]).transform("max")]


def at_defaults(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set, method and seed, with no use of the labels: the defaults, and the mean over sizes."""
    groups = runs[runs["parameters"] == DEFAULT].groupby(["dataset", "method", "checksum", "seed"], sort=False)
    return groups[list(METRICS)].mean().reset_index()


def overview(runs: pd.DataFrame, metric: str = "ACC") -> pd.DataFrame:
    """For each data set and method, the mean `at_defaults` beside the mean that is `best_over_grid`."""
    readings = {"defaults": at_defaults(runs), "best": best_over_grid(runs)}
    means = {name: own.groupby(["dataset", "method"])[metric].mean().unstack() for name, own in readings.items()}
    columns = [(method, name) for method in runs["method"].unique() for name in readings]
    table = pd.DataFrame({(method, name): means[name][method] for method, name in columns})
    return table.drop(columns=[(ALL, "best")], errors="ignore").reindex(runs["dataset"].unique()).round(1)


def size_curves(runs: pd.DataFrame, metric: str = "ACC") -> Figure:
    """The metric against the number of features at default parameters, with all features as a level line."""
    runs = runs[runs["parameters"] == DEFAULT]
    some, whole = runs[runs["method"] != ALL], runs[runs["method"] == ALL]
    level = whole.drop(columns="n_features").merge(some[["dataset", "n_features"]].drop_duplicates())
    return plots.curves(pd.concat([some, level]), "n_features", metric, ylabel=f"{metric} (%)")


def selections(runs: pd.DataFrame, dataset: str, size: int) -> dict[str, Ints]:
    """The columns that each method selects at its defaults."""
    own = runs[(runs["dataset"] == dataset) & (runs["parameters"] == DEFAULT) & (runs["n_features"] == size)]
    return dict(own.dropna(subset="selected").drop_duplicates("method")[["method", "selected"]].to_numpy())


def selected_pixels(dataset: Dataset, chosen: Mapping[str, Sequence[int] | Ints]) -> Figure:
    """Each selection on the mean face, whose pixels are stored column by column."""
    shape = FACE_SHAPES[dataset.X.shape[1]]
    figure, axes = plots.panels(chosen, columns=min(len(chosen), 6), xticks=[], yticks=[])
    figure.set_size_inches(1.8 * min(len(chosen), 6), 2.2 * -(-len(chosen) // 6))
    for ax, columns in zip(axes, chosen.values(), strict=True):
        ax.imshow(dataset.X.mean(axis=0).reshape(shape, order="F"), cmap="gray")
        down, across = np.unravel_index(columns, shape, order="F")
        ax.scatter(across, down, s=(90 / max(shape)) ** 2, marker="s", color="red", linewidths=0)
    return figure
