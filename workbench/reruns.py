"""Five later comparisons of unsupervised selectors, whose tables stand in for the methods' own.

They disagree with each other, so each keeps its own protocol. Several notebooks answer for a table, each for the rows
of its methods.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from . import plots
from .protocols.clustering import on_columns, standardised
from .published import read_published
from .study import Study
from .sweeps import ALL, METRICS, RANDOM, at_best, at_defaults, best_over_grid, scaled_sweep

POWERS = [1e-6, 1e-4, 1e-2, 1.0, 1e2, 1e4, 1e6]
NAMES = {"Laplacian score": ("LapScore", "LS"), ALL: ("All Features", "Original", "ALLfea", "All")}


@dataclass(frozen=True)
class Rerun:
    """`sets` maps the printed names to our data sets, smallest first. `protocol` holds arguments of `clustering`.

    A table reports the best size, chosen with the labels, unless it is `untuned`. `gridded` names the sets on which it
    reports the best parameters too.
    """

    label: str
    tables: tuple[str, ...]
    sets: Mapping[str, str]
    gridded: Sequence[str] = ()
    protocol: Mapping[str, Any] = field(default_factory=dict)
    untuned: bool = False
    z_scored: bool = False
    nmi: str = "NMI"
    calibrated: bool = False


GUO_SETS = {
    "ALLAML": "allaml",
    "Prostate-GE": "prostate_ge",
    "UMIST": "umist",
    "PIX 10P": "pixraw10p",
    "PIE 10P": "warppie10p",
}
GUO = Rerun("Guo 2018", ("guo2018_table2", "guo2018_table3"), GUO_SETS, gridded=list(GUO_SETS))
LINDENBAUM = Rerun(
    "Lindenbaum 2021",
    ("lindenbaum2021_table1",),
    {"ALLAML": "allaml", "PROSTATE": "prostate_ge", "PIX10": "pixraw10p"}
    | {"Yale": "yale", "TOX-171": "tox_171", "COIL20": "coil20", "ISOLET": "isolet"},
    gridded=["ALLAML", "PROSTATE", "PIX10"],  # these cells are Guo's
)
GHOSH = Rerun(
    "Ghosh 2026",
    ("ghosh2026_table4",),
    {"ALLAML": "allaml", "PROSTATE": "prostate_ge", "NCI9": "peng_nci9", "TOX171": "tox_171"}
    | {name.upper(): name for name in ("warppie10p", "arcene", "coil20", "relathe", "pcmac", "basehock")},
)
SOLORIO = Rerun(
    "Solorio-Fernández 2020",
    ("soloriofernandez2020_table5", "soloriofernandez2020_table6"),
    {"Colon": "colon_discrete", "Leukemia": "peng_leukemia", "Nci9": "peng_nci9"}
    | {name: name.lower() for name in ("GLIOMA", "Lymphoma", "ALLAML", "Prostate_GE", "TOX_171", "Arcene", "Yale")}
    | {name: name.lower() for name in ("ORL", "WarpAR10P", "WarpPIE10P", "Pixraw10P", "COIL20", "Isolet")}
    | {name: name.lower() for name in ("RELATHE", "PCMAC", "BASEHOCK")},
    protocol={"sizes": (500,), "n_runs": 10, "unit_range": True},
    untuned=True,
    z_scored=True,
    nmi="NMI_max",
)
LIU_SETS = {"lung_discrete": "lung_discrete", "COIL20": "coil20", "ISOLET": "isolet"}
LIU = Rerun(
    "Liu 2026",
    ("liu2026_table2", "liu2026_table3"),
    LIU_SETS,
    gridded=list(LIU_SETS),
    protocol={"sizes": tuple(range(10, 101, 10)), "n_runs": 50, "start": "k-means++"},
    calibrated=True,  # the start of k-means is our reading of its all-features row
)
RERUNS = (GUO, LINDENBAUM, GHOSH, SOLORIO, LIU)


def rows_of(*answers: tuple[Rerun, Sequence[str]]) -> dict[str, str]:
    """What `Study` takes as `tables`, for some methods of each comparison."""
    return {
        table: f"method in {[name for method in methods for name in NAMES.get(method, (method,))]}"
        for rerun, methods in answers
        for table in rerun.tables
    }


def reproduce(
    study: Study,
    rerun: Rerun,
    methods: Mapping[str, Any],
    grids: Mapping[str, Any] | None = None,
    *,
    reduced: Sequence[str] = (),
    **changes: Any,
) -> None:
    """Run the methods under a comparison's protocol, judge their cells, and show them after the all-features check.

    A method may be a function of the data set. `reduced` names the methods whose standard search is cut short.
    """
    printed = read_published(rerun.tables[0])
    protocol, frames, datasets = {**rerun.protocol, **changes}, [], {}
    for label, dataset in study.datasets(rerun.sets).items():
        own = {
            name: method(dataset) if callable(method) else method
            for name, method in methods.items()
            if _printed_name(name, printed) in set(printed.loc[printed["dataset"] == label, "method"])
        }
        dataset = datasets[label] = standardised(dataset) if rerun.z_scored else dataset
        frames.append(scaled_sweep(study, {label: dataset}, own, grids if label in rerun.gridded else None, **protocol))
    runs = pd.concat(frames, ignore_index=True)
    best, shuffled, defaults = (
        _as_printed(frame, rerun, printed)
        for frame in (best_over_grid(runs), best_over_grid(runs, shuffled=True), at_defaults(runs))
    )

    def more(cell: Mapping[str, Any], seeds: range) -> pd.DataFrame:
        """Further runs of k-means, on the columns that the first runs chose."""
        name = next(name for name in (*methods, ALL) if _printed_name(name, printed) == cell["method"])
        own = runs[(runs["dataset"] == cell["dataset"]) & (runs["method"] == name)]
        columns = (
            None if name == ALL else at_best(own, "ACC" if cell["metric"] == "ACC" else rerun.nmi)["selected"].iloc[0]
        )
        options = {key: protocol[key] for key in ("start", "unit_range") if key in protocol}
        grid = {"dataset": {cell["dataset"]: datasets[cell["dataset"]]}}
        extra = study.run(on_columns, grid, columns=columns, seeds=seeds, **options)
        return _as_printed(extra.assign(method=name), rerun, printed)

    whole = _printed_name(ALL, printed)
    _check_all_features(best[best["method"] == whole], printed[printed["method"] == whole])
    controls = {"random": best[best["method"] == RANDOM].drop(columns="method")}
    flags: dict[str, str | None] = {"calibrated": None} if rerun.calibrated else {}
    settings: dict[str, Any] = {"better": "higher", "paper_runs": protocol.get("n_runs", 20), "more": more}
    method_flags = flags | {
        "re-run": None,
        "reduced": f"method in {study.scaled(list(reduced), full=[])} and dataset in {list(rerun.gridded)}",
    }
    if not rerun.untuned:
        controls |= {"held_out": defaults, "shuffled": shuffled}
        method_flags["leaky"] = None
    for table in rerun.tables:
        study.judge(table, best[best["method"] == whole], flags=flags, **settings)
        study.judge(table, best[best["method"] != whole], flags=method_flags, **settings, **controls)
        lacking = f"dataset not in {list(rerun.sets)}"
        study.not_run(table, "we have no copy of the data set, or none known to be this version", where=lacking)
        study.show(table, across="dataset")


def range_figure(study: Study, method: str, reruns: Sequence[Rerun]) -> Figure:
    """A method's ACC on each data set: the range that the comparisons print, and ours under each one's protocol."""
    frames = []
    for rerun in reruns:
        cells = study.cells(rerun.tables[0]).dropna(subset="obtained").query("method == @method")
        values = cells[["published", "obtained"]].mul(cells["unit"].map({"%": 1, "fraction": 100}), axis=0)
        frames.append(values.assign(dataset=cells["dataset"].map(rerun.sets), rerun=rerun.label))
    cells = pd.concat(frames)
    ranges = cells.groupby("dataset")["published"].agg(["min", "max"]).sort_values("max")
    figure, (ax,) = plots.panels([f"{method}: printed (open) and ours (filled)"], ylabel="ACC (%)")
    figure.set_size_inches(max(5.5, 0.45 * len(ranges)), 4.2)
    ax.bar(ranges.index, ranges["max"] - ranges["min"], bottom=ranges["min"], color="0.88", label="printed range")
    ax.use_sticky_edges = False
    for rerun, own in cells.groupby("rerun", sort=False):
        colour, places = f"C{[one.label for one in RERUNS].index(rerun)}", ranges.index.get_indexer(own["dataset"])
        ax.plot(places - 0.17, own["published"], "o", color=colour, fillstyle="none")
        ax.plot(places + 0.17, own["obtained"], "o", color=colour, label=rerun)
    ax.tick_params(axis="x", labelrotation=90)
    return plots.legend(figure)


def _printed_name(method: str, printed: pd.DataFrame) -> str:
    return next((name for name in NAMES.get(method, ()) if (printed["method"] == name).any()), method)


def _as_printed(runs: pd.DataFrame, rerun: Rerun, printed: pd.DataFrame) -> pd.DataFrame:
    """With the table's names for the methods, its unit and its NMI."""
    scores = runs[list(METRICS)].assign(NMI=runs[rerun.nmi]) / (100 if printed["unit"].iloc[0] == "fraction" else 1)
    names = {method: _printed_name(method, printed) for method in runs["method"].unique()}
    return runs.assign(**scores, method=runs["method"].map(names))


def _check_all_features(runs: pd.DataFrame, printed: pd.DataFrame) -> None:
    """That row involves no selector, so a gap in it comes from the data or from k-means."""
    if printed.empty:
        display(Markdown("The table has no all-features row, so we cannot check its data or its k-means."))
        return
    ours = runs.groupby("dataset", sort=False)["ACC"].mean()
    gaps = ours - printed.set_index("dataset")["value"].astype(float)[ours.index]
    points = gaps * (100 if (printed["unit"] == "fraction").any() else 1)
    found = ", ".join(f"{name} {gap:+.1f}" for name, gap in points.items())
    display(Markdown(f"**All features first**, ours − printed ACC in points: {found}."))
