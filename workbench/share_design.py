"""The methods and data of the RLSR and DSSFS notebooks, in one place so that their three tables share every job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..papers import DSSFS, LSDF, MCFS, RLSR, RRPC, UDFS, LaplacianScore, SSelect
from . import plots
from .data.dataset import Dataset
from .protocols.controls import RandomSubset
from .protocols.share_tables import GAMMAS, POWERS, Grid, accuracies, at_setting, grid_points, unsupervised
from .study import Study

SETS = {
    "Colon": "colon",
    "Segment": "segment",
    "Srbct": "srbct",
    "Breast": "breast_4869",
    "Prostate": "prostate_6033",
    "BinAlpha": "binalpha",
    "CNAE-9": "cnae_9",
    "ORL": "orl",
    "Isolet": "isolet",
    "CS": "caltech_silhouettes",
    "USPS": "usps_11000",
}
BASELINES = ("LS", "UDFS", "MCFS", "LSDF", "sSelect", "RRPC")
N_SEEDS = 12  # over which grids of 6 and of 60 settings come out even

# Where a standard run falls short of the papers.
LARGE = ("CS", "USPS")  # two seeds, each with a sample of the sizes, the settings and the scored rows
COSTLY, FREE_P = ("BinAlpha", "CNAE-9", "ORL", "Isolet"), ("SRLSR", "SDSSFS")  # each setting at one share of five
TUNED = ("Colon", "Srbct")  # only on these is the SVM tuned, where the paper tunes it


def as_in_tables(study: Study, method: type[RLSR], *, converged: bool = False) -> RLSR:
    """With the authors' ε, and 20 rounds or, if `converged`, up to 100. A full run stops as their code does."""
    stop = {"max_iter": 100} if converged else {"max_iter": 20, "tol": None}
    return method(epsilon=1e-5, scale=False, **study.scaled(stop, full={"tol": 1e-8}))


@dataclass
class Table:
    """The `runs` of `accuracies` for some data sets and methods, and for a "random" ranking."""

    study: Study
    labels: Sequence[str]
    methods: Sequence[str]
    tunes_svm: bool

    def __post_init__(self) -> None:
        self.datasets = self.study.datasets({label: SETS[label] for label in self.labels})
        seeds = {label: self.study.seeds(2 if label in LARGE else N_SEEDS, full=N_SEEDS) for label in self.datasets}
        frames = (self._run(label, name, seeds[label]) for label in seeds for name in (*self.methods, "random"))
        self.runs = pd.concat(frames, ignore_index=True)

    def judge(self, table: str, rows: str = "labelled > 0") -> None:
        """`rows` is a query for the runs that the table averages."""
        flags = {
            "calibrated": None,
            "re-run": f"method in {BASELINES}",
            "data differs": "dataset in ('Isolet', 'USPS')",
        }
        means = per_seed(self.runs.query(rows))
        self.study.judge(
            table,
            means,
            better="higher",
            flags=flags | ({} if self.study.scale == "full" else {"reduced": self._reduced}),
            random=means.query("method == 'random'").drop(columns="method"),
            more=lambda cell, seeds: per_seed(self._run(cell["dataset"], cell["method"], seeds).query(rows)),
        )

    def claim(self, text: str, source: str, method: str, rival: str) -> None:
        """With up to 90% of the rows scored, the corrected t-test has little power."""
        for _, runs in per_seed(self.runs).query("method in (@method, @rival)").groupby("dataset", sort=False):
            flags = ["reduced"] if self.study.scale != "full" and runs.eval(self._reduced).any() else []
            self.study.claim(text, runs, source=source, metric="accuracy", method=method, against=[rival], flags=flags)

    @property
    def _reduced(self) -> str:
        if self.tunes_svm:
            return f"dataset not in {TUNED}"
        return f"dataset in {LARGE} or (dataset in {COSTLY} and method in {FREE_P})"

    def _run(self, label: str, name: str, seeds: range) -> pd.DataFrame:
        dataset, full = self.datasets[label], self.study.scale == "full"
        sampled = self.study.scaled(label in LARGE, quick=True, full=False)
        method = _method(self.study, name, dataset, converged=not sampled)
        n_points = len(grid_points(method.axes) if isinstance(method, Grid) else method)
        n_settings = n_points if full else 1 if sampled or label in COSTLY else ceil(n_points / N_SEEDS)
        grid = {"dataset": {label: dataset}, "method": {name: method}, "seed": seeds}
        tuned = self.tunes_svm and self.study.scaled(label in TUNED, quick=False, full=True)
        return self.study.run(accuracies, grid, n_settings=n_settings, tuned=tuned, sampled=sampled)


def per_seed(runs: pd.DataFrame) -> pd.DataFrame:
    """Each seed's mean, with the share of the rows that it scored on."""
    runs = runs.assign(test_share=1 - runs["labelled"])
    groups = runs.groupby(["dataset", "method", "seed", "checksum"], sort=False)
    return groups[["accuracy", "test_share"]].mean().reset_index()


def curves(runs: pd.DataFrame, x: str, **labels: Any) -> Figure:
    """Accuracy against `x`, on the data sets that had every seed. Baselines are dashed, and "random" is dotted."""
    runs = runs[runs.groupby("dataset")["seed"].transform("max") == runs["seed"].max()]
    figure, axes = plots.panels(runs["dataset"].unique(), ylabel="accuracy", **labels)
    for ax, (_, own) in zip(axes, runs.groupby("dataset", sort=False), strict=True):
        means = own.pivot_table("accuracy", x, "method")
        for styled, style in ((BASELINES, "--"), (("RLSR", "SRLSR", "DSSFS", "SDSSFS"), "-")):
            for place, name in enumerate(name for name in styled if name in means):
                ax.plot(means[name], style, color=f"C{place}", linewidth=1.0 if style == "--" else 1.6, label=name)
        ax.plot(means["random"], ":", color="black", label="random")
    return plots.legend(figure)


def run_settings(study: Study, method: type[RLSR], datasets: Mapping[str, Dataset]) -> pd.DataFrame:
    """The runs of `at_setting` over γ and p."""
    axes = {"gamma": study.scaled(GAMMAS, quick=(1.0, 1e3)), "p": study.scaled((0.1, 0.4, 0.7, 1.0), full=POWERS)}
    grid = {"dataset": datasets, "seed": study.seeds(3, full=10)} | axes
    return study.run(at_setting, grid, selector=as_in_tables(study, method))


def sensitivity(runs: pd.DataFrame, y: str, **labels: Any) -> Figure:
    runs = runs.assign(p="p = " + runs["p"].astype(str))
    return plots.curves(runs, "gamma", y, by="p", xscale="log", xlabel="γ", **labels)


def convergence(runs: pd.DataFrame) -> Figure:
    """The objective of the first seed at γ = 1, as a multiple of its last value.

    The first round is left out: at a small p its objective is larger by dozens of orders of magnitude.
    """
    shown = runs.query("seed == 0 and gamma == 1")
    frames = [
        pd.DataFrame({"dataset": label, "p": f"p = {p}", "round": np.arange(len(f)) + 1, "objective": f / f[-1]})
        for label, p, f in zip(shown["dataset"], shown["p"], shown["objective"], strict=True)
    ]
    later = pd.concat(frames).query("round > 1")
    return plots.curves(later, "round", "objective", by="p", ylabel="objective / last value")


def _method(study: Study, name: str, dataset: Dataset, converged: bool) -> Any:
    c = len(np.unique(dataset.y))
    gammas = study.scaled(GAMMAS, quick=GAMMAS[:1])
    blind = {
        "LS": [LaplacianScore()],
        "MCFS": [MCFS(n_clusters=c)],
        "UDFS": [UDFS(n_clusters=c, gamma=g) for g in gammas],
    }
    if name in blind:
        grid = {"dataset": {dataset.name: dataset}, "method": dict(enumerate(blind[name]))}
        return study.run(unsupervised, grid, refit=name == "MCFS")["subsets"].tolist()
    rlsr, dssfs = as_in_tables(study, RLSR, converged=converged), as_in_tables(study, DSSFS, converged=converged)
    return {
        "LSDF": Grid(LSDF(), {"gamma": GAMMAS}),
        "sSelect": Grid(SSelect(), {"lam": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)}),
        "RRPC": Grid(RRPC(signed=True), {}),  # as in the code of the tables' authors
        "RLSR": Grid(rlsr, {"gamma": GAMMAS}),
        "SRLSR": Grid(rlsr, {"gamma": GAMMAS, "p": POWERS}),
        "DSSFS": Grid(dssfs, {"gamma": GAMMAS}),
        "SDSSFS": Grid(dssfs, {"gamma": GAMMAS, "p": POWERS}),
        "random": Grid(RandomSubset(), {}),
    }[name]
