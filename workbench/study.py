"""The object through which a notebook loads data, runs jobs, judges cells and claims, and saves what it found."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import pandas as pd
from IPython.display import Image, Markdown, display
from matplotlib.figure import Figure

from ..common.checks import check_choice
from . import plots, views
from .catalogue import find
from .claims import compare_methods
from .data.dataset import Dataset
from .data.download import DataUnavailable
from .data.loader import load_dataset
from .data.supplied import load_supplied
from .files import SCALES, STATUS_FILE, results_file, write_atomically
from .fingerprint import versions
from .jobs import Grid, Job, Row, run_grid
from .published import CELL, read_published, runs_of, with_settings
from .results import CLAIM, CONTROLS, as_frame, cell_row, join_flags, judge_cell, provenance
from .verdicts import SECOND_LOOK, runs_needed

T = TypeVar("T")
Better = Literal["higher", "lower"]
More = Callable[[Mapping[str, Any], range], pd.DataFrame]


class Study:
    """One paper's reproduction.

    `tables` names the published files that it answers for. A mapping gives each a pandas query for the cells that are
    this paper's, or None for all.
    """

    run = staticmethod(run_grid)

    def __init__(self, key: str, tables: Iterable[str] | Mapping[str, str | None] = ()) -> None:
        self.key = key
        self.scale = os.environ.get("FSREPRO_SCALE", "standard")
        check_choice("FSREPRO_SCALE", self.scale, SCALES)
        self.out = Path(os.environ.get("FSREPRO_OUT", "build"))
        queries = tables if isinstance(tables, Mapping) else dict.fromkeys(tables)
        self._published = {table: _where(read_published(table), query) for table, query in queries.items()}
        self._cells: dict[tuple[str, Any], Row] = {}
        self._claims: dict[tuple[str, ...], Row] = {}
        self._datasets: dict[str, Dataset] = {}
        self._status: Row = {"missing": {}, "unreachable": False, "supplied": False}
        pd.set_option("display.max_rows", 200, "display.max_columns", 50, "display.max_colwidth", None)
        pd.set_option("display.precision", 3)

    @property
    def evidence(self) -> str:
        return find(self.key).paper.evidence

    def scaled(self, standard: T, *, quick: T | None = None, full: T | None = None) -> T:
        """The value for this run's scale."""
        value = {"quick": quick, "full": full}.get(self.scale)
        return standard if value is None else value

    def seeds(self, standard: int, *, full: int | None = None) -> range:
        """0, 1, 2, ... A quick run has one."""
        return range(self.scaled(standard, quick=1, full=full))

    def load(self, name: str) -> Dataset:
        """If the data set is unavailable, the runner leaves out the rest of the notebook's section."""
        if name not in self._datasets:
            try:
                self._datasets[name] = load_dataset(name)
            except DataUnavailable as error:
                self._status["missing"][name] = str(error)
                if error.unreachable:
                    self._status["unreachable"] = True
                raise
        return self._datasets[name]

    def datasets(self, names: Iterable[str] | Mapping[str, str]) -> dict[str, Dataset]:
        """Several data sets, by the labels that the paper gives them. A quick run gets the first only."""
        labelled = list(names.items() if isinstance(names, Mapping) else ((name, name) for name in names))
        return {label: self.load(name) for label, name in self.scaled(labelled, quick=labelled[:1])}

    def supplied(self, name: str, n_rows: int, n_features: int, n_classes: int) -> Dataset | None:
        """The user's own copy of a data set that has no pinned one, if `FSREPRO_DATA` holds it."""
        if dataset := load_supplied(name, n_rows, n_features, n_classes):
            self._datasets[name], self._status["supplied"] = dataset, True
        return dataset

    def judge(
        self,
        table: str,
        runs: pd.DataFrame,
        *,
        better: Better | None = None,
        flags: Iterable[str] | Mapping[str, str | None] = (),
        where: str | None = None,
        paper_runs: int | None = None,
        more: More | None = None,
        **controls: pd.DataFrame,
    ) -> None:
        """Give a verdict to each cell that `runs` covers, among those that the query `where` selects.

        `runs` has our values in a column named as the cell's metric. It finds its cells through the columns `dataset`,
        `method` and `setting`, and those named in a setting ("n_features=3"). With a `seed` the runs count as random.
        `flags` go on every cell or, as a mapping, on those that a query selects. The `controls` are runs of the same
        form: `held_out` and `shuffled`, which a leaky table needs, and `random`, for subsets of the same size.

        A cell that has enough runs and is inconclusive gets as many again, once, from `more(cell, the next seeds)`.
        """
        for name in controls:
            check_choice("A control", name, CONTROLS)
        cells = _where(self._published[table], where)
        queries = flags if isinstance(flags, Mapping) else dict.fromkeys(flags)
        flagged = {flag: _where(cells, query).index for flag, query in queries.items()}
        for index, cell in cells.to_dict("index").items():
            if cell["metric"] in runs and len(own := runs_of(cell, runs).dropna(subset=cell["metric"])):
                own_flags = {flag for flag, indices in flagged.items() if index in indices}
                ours = judge_cell(cell, own, controls, own_flags, paper_runs)
                if more and ours["verdict"] == "inconclusive" and (count := ours["runs"]) >= runs_needed(paper_runs):
                    first = int(own["seed"].max()) + 1
                    own = pd.concat([own, runs_of(cell, more(cell, range(first, first + count)))])
                    ours = judge_cell(cell, own.dropna(subset=cell["metric"]), controls, own_flags, paper_runs)
                    ours["reason"] += f"; {SECOND_LOOK} {count} runs"
                self._cells[table, index] = cell_row(table, cell, better=better, **ours)

    @staticmethod
    def rerun(job: Job, grid: Grid, /, **fixed: Any) -> More:
        """The `more` of `judge` for runs that came from `run`: the part of the grid that a cell names."""

        def more(cell: Mapping[str, Any], seeds: range) -> pd.DataFrame:
            own = {name: _narrowed(axis, cell.get(name)) for name, axis in grid.items()}
            return run_grid(job, own | {"seed": seeds}, **fixed)

        return more

    def not_run(self, table: str, reason: str, where: str | None = None) -> None:
        """For cells whose data or protocol is missing. Time alone is no reason. A judged cell keeps its verdict."""
        for index, cell in _where(self._published[table], where).to_dict("index").items():
            self._cells.setdefault((table, index), cell_row(table, cell, verdict="not run", reason=reason))

    def claim(
        self,
        text: str,
        runs: pd.DataFrame,
        *,
        source: str,
        metric: str,
        method: str,
        against: Sequence[str],
        better: Better = "higher",
        flags: Iterable[str] = (),
    ) -> None:
        """Test on each data set that `method` beats each rival, paired by seed and fold."""
        check_choice("better", better, ("higher", "lower"))
        for dataset, own in runs.groupby("dataset", sort=False):
            for row in compare_methods(own, metric, method, against, better):
                self._add_claim(text, source, flags, dataset=dataset, method=method, **row, **provenance(own))

    def fact(
        self,
        text: str,
        holds: bool,
        *,
        source: str,
        found: str,
        dataset: str = "",
        flags: Iterable[str] = (),
        from_print: bool = False,
    ) -> None:
        """A claim that one computation settles. `found` states it. `from_print` says that it ran no method."""
        checksum = self._datasets[dataset].checksum if dataset in self._datasets else ""
        verdict = "holds" if holds else "not observed"
        row = {"dataset": dataset, "verdict": verdict, "reason": found, "checksum": checksum}
        self._add_claim(text, source, flags, from_print, **row)

    def _add_claim(self, text: str, source: str, flags: Iterable[str], from_print: bool = False, **row: Any) -> None:
        against_authors = row["verdict"] == "not observed" and not source.startswith("our own")
        if against_authors and self.evidence == "reconstruction" and not from_print:
            row["reason"] += " (a reconstruction cannot refute the authors)"
        row |= {"table": CLAIM, "metric": text, "source": source, "flags": join_flags(flags)}
        self._claims[tuple(row.get(name, "") for name in CELL)] = row

    def cells(self, table: str) -> pd.DataFrame:
        """A table's results so far, with numbers as numbers and a column for each setting, for plots."""
        cells = with_settings(self._table(table))
        numeric = ["published", "obtained", "spread", *CONTROLS]
        return cells.assign(**{name: pd.to_numeric(cells[name], errors="coerce") for name in numeric})

    def show(self, table: str, *, across: str | None = None, where: str | None = None) -> None:
        """Printed values beside ours, then the counts and flags. `across` names what runs along the columns."""
        cells = self._table(table)
        cells = cells.loc[_where(with_settings(cells), where).index] if len(cells) else cells
        if len(judged := cells[cells["obtained"] != ""]):
            display(views.wide_table(judged, across) if across else views.long_table(judged))
        display(Markdown(views.summary(cells, marks=across is not None)))

    def show_claims(self, *texts: str) -> None:
        """The claims with these texts, or all so far."""
        claims = as_frame(row for row in self._claims.values() if not texts or row["metric"] in texts)
        display(Markdown(views.claim_tables(claims)))

    def show_choices(self) -> None:
        """The module's evidence level, choices and errata."""
        display(Markdown(views.declaration(find(self.key).paper)))

    def figure(self, name: str, figure: Figure) -> None:
        """Show a figure, and save it as `figures/<key>/<name>.png` and, if `FSREPRO_PDF` is set, as PDF too."""
        png = plots.as_png(figure)
        write_atomically(self.out / "figures" / self.key / f"{name}.png", png)
        if os.environ.get("FSREPRO_PDF"):  # second, because each drawing moves the layout a little
            write_atomically(self.out / "figures" / self.key / f"{name}.pdf", plots.as_pdf(figure))
        display(Image(png))

    def finish(self) -> None:
        """Write the results file, with a row for every published cell, and credit the data."""
        for table, cells in self._published.items():
            for index, cell in cells.query("unit == 's'").to_dict("index").items():
                self._cells[table, index] = cell_row(table, cell, reason="a time on other hardware gets no verdict")
            if missing := self._status["missing"]:
                self.not_run(table, f"this run lacked data ({', '.join(missing)})")
            elif self.scale == "quick":
                self.not_run(table, "left out of a quick run")
            elif forgotten := [index for index in cells.index if (table, index) not in self._cells]:
                raise ValueError(f"Cells of {table} with no verdict:\n{cells.loc[forgotten, list(CELL)]}")
        results = pd.concat([*map(self._table, self._published), as_frame(self._claims.values())])
        results = results.assign(evidence=self.evidence, versions=versions())
        write_atomically(results_file(self.out, self.key), results.to_csv(index=False, lineterminator="\n"))
        write_atomically(self.out / STATUS_FILE, json.dumps(self._status))
        credits = [f"- `{name}`: {dataset.credit}" for name, dataset in self._datasets.items()]
        display(Markdown("\n".join([views.outcome(results), *(["", "Data:", "", *credits] if credits else [])])))

    def _table(self, table: str) -> pd.DataFrame:
        keys = [(table, index) for index in self._published[table].index]
        return as_frame(self._cells[key] for key in keys if key in self._cells)


def _where(cells: pd.DataFrame, query: str | None) -> pd.DataFrame:
    return cells if query is None else cells.query(query)


def _narrowed(axis: Any, label: Any) -> Any:
    if label not in axis:
        return axis
    return {label: axis[label]} if isinstance(axis, Mapping) else [value for value in axis if value == label]
