"""Results as a reader sees them, in notebooks and in RESULTS.md."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..common.paper import Paper
from .claims import CLAIM_VERDICTS
from .published import settings, with_settings
from .results import CLAIM
from .verdicts import FLAGS, VERDICTS

MARKS = {"matched": " ✓", "differs": " ✗", "inconclusive": " ?"}
NO_VERDICT = "with no verdict"  # times on other hardware
EVIDENCE = {
    "primary": "the paper or its authors' code fixes the algorithm",
    "secondary": "another author's restatement fixes the algorithm",
    "reconstruction": "details that change the result were recalled or chosen, so our runs cannot refute the authors",
}
HEADINGS = {
    "published": "printed",
    "obtained": "ours",
    "held_out": "held out",
    "shuffled": "shuffled labels",
    "random": "random subset",
}
CLUSTERING_METRICS = ("ACC", "NMI")


def headings(cells: pd.DataFrame) -> dict[str, str]:
    """A clustering score has no rows to hold out. Its control chooses nothing by the labels."""
    return HEADINGS | ({"held_out": "at defaults"} if cells["metric"].isin(CLUSTERING_METRICS).all() else {})


def tally(names: Iterable[str], order: Iterable[str]) -> str:
    """Such as "3 matched, 1 differs"."""
    names = list(names)
    return ", ".join(f"{names.count(name)} {name}" for name in order if name in names)


def flag_tally(rows: pd.DataFrame) -> str:
    return tally((flag for flags in rows["flags"] for flag in flags.split("; ")), FLAGS)


def outcome(results: pd.DataFrame) -> str:
    """A paper's results in one line."""
    cells, claims = results[results["table"] != CLAIM], results[results["table"] == CLAIM]
    parts = {
        "Cells": tally(cells["verdict"], VERDICTS),
        "Claims": tally(claims["verdict"], CLAIM_VERDICTS),
        "Flags": flag_tally(results),
    }
    return " ".join(f"{name}: {counts}." for name, counts in parts.items() if counts) or "Nothing was judged."


def summary(cells: pd.DataFrame, marks: bool) -> str:
    """What stands under a table, as Markdown: its counts, its agreement, its flags and what was not run."""
    legend = " (✓ matched, ✗ differs, ? inconclusive)" if marks and (cells["obtained"] != "").any() else ""
    lines = [f"**{tally(cells['verdict'], VERDICTS) or 'No cell was judged'}**{legend}.", ""]
    lines += [f"- {line}." for line in agreement(cells)]
    for flag, meaning in FLAGS.items():
        if count := cells["flags"].str.contains(flag).sum():
            lines.append(f"- `{flag}` on {count} cell(s): {meaning}.")
    lines += [f"- Not run: {reason}." for reason in cells.loc[cells["verdict"] == "not run", "reason"].unique()]
    return "\n".join(lines)


def claim_tables(claims: pd.DataFrame) -> str:
    """Each claim with its source and its tests, as Markdown."""
    parts = []
    for (text, source), tests in claims.groupby(["metric", "source"], sort=False):
        tests = tests[["dataset", "method", "setting", "verdict", "reason", "flags"]].rename(
            columns={"reason": "found"}
        )
        tests = tests.loc[:, (tests != "").any()]
        parts += [f"**{text}** ({source})", markdown_table(list(tests.columns), tests.to_numpy().tolist())]
    return "\n\n".join(parts)


def agreement(cells: pd.DataFrame) -> list[str]:
    """For each metric of a table, the rank correlation with ours, and how often a printed winner wins here too."""
    numbers = cells[["published", "obtained"]].apply(pd.to_numeric, errors="coerce").dropna()
    lines = []
    for metric, pairs in numbers.groupby(cells["metric"], sort=False):
        own = cells.loc[pairs.index]
        if not (better := own["better"].iloc[0]) or len(pairs) < 3:
            continue
        findings = []
        if (pairs.nunique() > 1).all():
            findings.append(f"rank correlation {pairs.corr('spearman').iloc[0, 1]:.2f} over {len(pairs)} cells")
        contests = pairs.groupby([own["dataset"], own["setting"].map(lambda text: str(settings(text)))])
        winners = [scores == (scores.max() if better == "higher" else scores.min()) for _, scores in contests]
        if won := [best.all(axis="columns").any() for best in winners if len(best) > 1]:
            findings.append(f"a printed winner wins or ties here in {sum(won)} of {len(won)} comparisons")
        if findings:
            lines.append(f"{metric}: {'; '.join(findings)}")
    return lines


def long_table(cells: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell, without the columns that are empty or say the same throughout."""
    keys = [name for name in ("dataset", "method", "metric") if cells[name].nunique() > 1] or ["metric"]
    if cells.duplicated(keys).any():
        keys.append("setting")
    view = rounded(cells).set_index(keys)
    view = view[["published", "obtained", "spread", "verdict", "held_out", "shuffled", "random", "flags"]]
    return view.loc[:, (view != "").any()].rename(columns=headings(cells) | {"spread": "sd"})


def wide_table(cells: pd.DataFrame, across: str) -> pd.DataFrame:
    """The printed layout, with one column or setting running `across`, and our rows under each printed one."""
    cells = with_settings(rounded(cells))
    cells["obtained"] += cells["verdict"].map(MARKS).fillna("")
    candidates = ["dataset", "method", "metric", *settings(cells["setting"].iloc[0])]
    keys = [name for name in candidates if name != across and cells[name].nunique() > 1]
    shown = [name for name in HEADINGS if (cells[name] != "").any()]
    stacked = cells.set_index([*keys, across])[shown].rename(columns=headings(cells)).stack()
    rows, columns = stacked.index.droplevel(across).unique(), cells[across].unique()
    return stacked.unstack(across).reindex(index=rows, columns=columns).fillna("")


def rounded(cells: pd.DataFrame) -> pd.DataFrame:
    def shorten(token: str) -> str:
        number = pd.to_numeric(token, errors="coerce")
        return token if np.isnan(number) or "." not in token else f"{number:.{5 if abs(number) >= 1000 else 4}g}"

    ours = ["obtained", "spread", "held_out", "shuffled", "random"]
    return cells.assign(**{name: cells[name].map(lambda text: " ".join(map(shorten, text.split()))) for name in ours})


def reference(paper: Paper) -> str:
    return f"{paper.authors} ({paper.year or 'undated'})"


def declaration(paper: Paper) -> str:
    """A paper's choices and errata, as Markdown."""
    lines = [f"Evidence: **{paper.evidence}**.", "", *(f"- {choice}" for choice in paper.choices)]
    if paper.errata:
        errata = [(erratum.where, erratum.problem, erratum.status) for erratum in paper.errata]
        lines += ["", markdown_table(["erratum", "problem", "status"], errata)]
    return "\n".join(lines)


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is, on one line. `markdown_table` takes care of the bars."""
    marked = re.sub(r"[\\`*\[\]~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return html.escape(marked, quote=False)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)
