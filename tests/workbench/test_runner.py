"""The command line and the runner, on a stand-in checkout whose notebooks are a few lines long."""

import nbformat
import pytest
from fsrepro.workbench import fingerprint, runner
from fsrepro.workbench.catalogue import find
from fsrepro.workbench.cli import main
from fsrepro.workbench.files import results_file
from fsrepro.workbench.results import read_results
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

KEY, OTHER = "peng2005_mrmr", "yao2012_univariate"
FIGURE = "figure, (ax,) = plots.panels(['']); ax.plot([1, 2]); study.figure('line', figure)"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path / "checkout"
    root.mkdir()
    (root / "pyproject.toml").touch()
    monkeypatch.setattr(runner, "ROOT", root)
    monkeypatch.chdir(root)
    monkeypatch.delenv("FSREPRO_DATA", raising=False)
    monkeypatch.delenv("FSREPRO_JOB_CACHE", raising=False)
    monkeypatch.setenv("FSREPRO_CACHE", str(tmp_path / "cache"))
    return root


def write_notebook(root, key, *sources, tables=()):
    setup = f"from fsrepro.workbench import Study, plots\nstudy = Study({key!r}, {tables!r})"
    cells = [setup, *sources, "## Results", "study.finish()"]
    path = root / find(key).notebook
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[(new_markdown_cell if text[0] == "#" else new_code_cell)(text) for text in cells])
    nbformat.write(notebook, path)
    return path


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and "build" not in path.parts}


def test_only_a_standard_run_writes_in_place_and_a_rerun_changes_no_byte(checkout):
    write_notebook(checkout, KEY, FIGURE, "import sys, time; print(time.time(), file=sys.stderr)")
    before = snapshot(checkout)
    assert main(["reproduce", KEY, "--update", "--scale", "quick"]) == 0
    assert snapshot(checkout) == before
    assert main(["reproduce", KEY, "--update"]) == 0
    after = snapshot(checkout)
    assert {checkout / "RESULTS.md", checkout / "figures" / KEY / "line.png", results_file(checkout, KEY)} < set(after)
    assert after[checkout / find(KEY).notebook] == (checkout / "build/quick" / find(KEY).notebook).read_bytes()


def test_missing_data_costs_one_section_and_a_failure_one_paper(checkout, capsys):
    fact = "study.fact('It ran', True, source='here', found='yes')"
    sections = ["## Needs data", "data = study.load('colon')", "data.X", "## Offline", fact]
    write_notebook(checkout, KEY, *sections, tables=["peng2005_program"])
    write_notebook(checkout, OTHER, "1 / 0")
    before = snapshot(checkout)
    assert main(["reproduce", OTHER, KEY, "--update"]) == 1
    assert snapshot(checkout) == before
    assert set(read_results(results_file(checkout / "build/standard", KEY))["verdict"]) == {"not run", "holds"}
    output = capsys.readouterr()
    assert "left out: Needs data" in output.out
    assert "colon.mat" in output.out
    assert f"Failed: {OTHER}" in output.err


def test_check_fails_on_a_drift(checkout, capsys):
    write_notebook(checkout, OTHER, "study.fact('Something new', True, source='here', found='yes')")
    assert main(["check", OTHER]) == 1
    assert "Something new, : new" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mrmr"], "Did you mean"),
        ([], "--all"),
        ([KEY, "--out", "."], "must not be the checkout"),
        ([KEY, "--out", "mine"], "not written by fsrepro"),
        ([KEY, "--jobs", "0"], "at least 1"),
    ],
)
def test_mistakes_are_named_before_anything_runs(checkout, capsys, arguments, message):
    (checkout / "mine").mkdir()
    (checkout / "mine" / "RESULTS.md").write_text("My own notes")
    assert main(["reproduce", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_list(capsys):
    assert main(["list"]) == 0
    assert [KEY, "filters", "primary", "MRMR"] in [line.split() for line in capsys.readouterr().out.splitlines()]


def test_a_notebook_runs_again_only_after_a_change_or_without_its_data(checkout, tmp_path, monkeypatch):
    def runs_after(*sources):
        write_notebook(checkout, KEY, f"open({str(tmp_path / 'runs')!r}, 'a').write('x')", FIGURE, *sources)
        assert main(["reproduce", KEY]) == 0
        return len((tmp_path / "runs").read_text())

    assert runs_after() == 1
    (figure := checkout / "build/standard/figures" / KEY / "line.png").unlink()
    assert runs_after() == 1
    assert figure.exists()
    monkeypatch.setattr(fingerprint, "installation", lambda: "edited")
    assert runs_after() == 2
    assert [runs_after("## Needs data", "study.load('colon')") for _ in range(2)] == [3, 4]
