"""Every paper is complete, and the committed record agrees with itself."""

import ast
import builtins
import re
import shutil
import subprocess
import symtable
import sys

import fsrepro.papers
import nbformat
import pandas as pd
import pytest
from fsrepro.workbench.catalogue import entries, surveys
from fsrepro.workbench.files import ROOT, results_file
from fsrepro.workbench.notebooks import starts_section
from fsrepro.workbench.published import CELL, read_published
from fsrepro.workbench.report import pages
from fsrepro.workbench.results import CLAIM, read_results
from fsrepro.workbench.verdicts import SECOND_LOOK

each_paper = pytest.mark.parametrize("entry", entries(), ids=lambda entry: entry.key)
each_notebook = pytest.mark.parametrize("entry", entries() + surveys(), ids=lambda entry: entry.key)


@each_paper
def test_a_paper_has_its_export_reference_results_and_figure(entry):
    assert all(getattr(fsrepro.papers, cls.__name__) is cls for cls in entry.estimators)
    assert f"{{{entry.key}," in (ROOT / "papers/references.bib").read_text(encoding="utf-8")
    results = read_results(results_file(ROOT, entry.key))
    assert set(results["evidence"]) == {entry.paper.evidence}
    assert not results.duplicated(["table", *CELL]).any()
    assert list(ROOT.glob(f"figures/{entry.key}/*.png"))


@each_notebook
def test_a_notebook_is_executed_small_and_free_of_paths(entry):
    text = (ROOT / entry.notebook).read_text(encoding="utf-8")
    cells = nbformat.reads(text, 4).cells
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    assert len(text) < 320_000
    assert not re.search(r"/(home|root|Users|tmp|work)/| at 0x|site-packages|TODO", text)
    headings = " ".join(cell.source.splitlines()[0] for cell in cells if starts_section(cell))
    usual = "Which should I use" if entry in surveys() else "Equations.*A worked example.*unstated.*What did not match"
    assert re.search(f"## {usual}.*## Results$", headings)
    for link in re.findall(r"\]\((?!http)([^)#]+)", "".join(c.source for c in cells if c.cell_type == "markdown")):
        assert (ROOT / entry.notebook).parent.joinpath(link).exists(), link


@each_notebook
def test_a_section_needs_only_the_first_cell(entry):
    """So that the runner can leave out any section whose data is missing."""
    sections = [""]
    for cell in nbformat.read(ROOT / entry.notebook, 4).cells:
        if starts_section(cell):
            sections.append("")
        elif cell.cell_type == "code":
            sections[-1] += cell.source + "\n"
    for section in sections[1:]:
        table = symtable.symtable(sections[0] + section, entry.key, "exec")
        defined = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}
        assert globals_used(table) <= defined | set(dir(builtins)) | {"display"}


def globals_used(table):
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(globals_used, table.get_children()))


def test_results_hold_every_published_cell_unchanged():
    results = pd.concat(read_results(results_file(ROOT, entry.key)) for entry in entries())
    judged = set(results.loc[results["table"] != CLAIM, ["table", *CELL, "published"]].itertuples(False, None))
    tables = [read_published(path.stem).assign(table=path.stem) for path in ROOT.glob("reproductions/published/*.csv")]
    assert judged == set(pd.concat(tables)[["table", *CELL, "value"]].itertuples(False, None))


def test_the_results_and_errata_pages_are_current():
    for name, text in pages(ROOT).items():
        assert (ROOT / name).read_text(encoding="utf-8") == text


def test_the_readme_has_the_current_headline():
    headline = re.findall(r"(?m)^- \*\*.*$", (ROOT / "RESULTS.md").read_text(encoding="utf-8"))[:3]
    assert "\n".join(headline) in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("folder", "forbidden"), [("common", "papers|workbench"), ("papers", "workbench"), ("workbench", "reproductions")]
)
def test_imports_are_relative_public_and_run_one_way(folder, forbidden):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{getattr(node, 'module', '') or ''}.{alias.name}".lstrip(".") for alias in node.names]
                assert not any(re.match(rf"(fsrepro|{forbidden})\b|sklearn.*\._", name) for name in names), path


def test_importing_the_selectors_loads_no_heavy_library():
    code = "import sys; from fsrepro.papers import *; print({'cvxpy', 'matplotlib', 'IPython'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


@each_paper
def test_every_open_cell_had_its_runs_doubled_or_has_too_few(entry):
    cells = read_results(results_file(ROOT, entry.key)).query("table != @CLAIM and verdict == 'inconclusive'")
    assert cells["reason"].str.contains(f"{SECOND_LOOK}|a verdict needs").all()


def test_a_selector_fits_where_no_compiled_code_can_be_kept(tmp_path):
    for name in ("common", "papers"):
        shutil.copytree(ROOT / name, tmp_path / "fsrepro" / name, ignore=shutil.ignore_patterns("__pycache__"))
    (blocked := tmp_path / "fsrepro/common/__pycache__").touch()  # a file stops root too, whom permissions do not
    fit = "p.FisherScore(1).fit([[0, 1], [1, 1], [0, 5], [1, 6]], [0, 0, 1, 1])"
    code = f"import fsrepro.papers as p; print(p.__file__, {fit}.selected_)"
    environment = {"PYTHONPATH": str(tmp_path), "HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == [str(tmp_path / "fsrepro/papers/__init__.py"), "[1]"], done.stderr
