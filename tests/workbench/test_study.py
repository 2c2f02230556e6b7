import pandas as pd
import pytest
from fsrepro.workbench import Study
from fsrepro.workbench.files import results_file
from fsrepro.workbench.results import read_results

TABLE = "shen2025_table2"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("FSREPRO_OUT", str(tmp_path))
    monkeypatch.setenv("FSREPRO_SCALE", "standard")
    return Study("shen2025_sfe_tsfs", {TABLE: "dataset == 'Colon' and method == 'BGA'"})  # prints 80.461


def runs(accuracy, count=10):
    return pd.DataFrame({"dataset": "Colon", "method": "BGA", "seed": range(count), "accuracy": accuracy})


def test_every_cell_gets_a_row_with_its_controls_and_flags(study, tmp_path):
    controls = {"held_out": runs(70), "shuffled": runs(60), "random": runs(79).drop(columns="method")}
    study.judge(TABLE, runs(81), flags={"leaky": None, "re-run": "method == 'SFE'"}, paper_runs=30, **controls)
    study.finish()
    accuracy, time = read_results(results_file(tmp_path, study.key)).to_dict("records")
    expected = {"published": "80.461", "obtained": "81", "verdict": "matched", "held_out": "70", "shuffled": "60"}
    assert expected.items() <= accuracy.items()
    assert accuracy["flags"] == "leaky; reduced; uninformative"
    assert (accuracy["seeds"], accuracy["evidence"]) == ("0 to 9", "reconstruction")
    assert (time["metric"], time["verdict"], time["obtained"]) == ("time", "", "")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda study: study.finish(), "no verdict"),
        (lambda study: study.judge(TABLE, runs(81), flags=["leaky"]), "held-out and shuffled"),
        (lambda study: study.judge(TABLE, runs(81), flags=["leeky"]), "Unknown flags"),
        (lambda study: study.judge(TABLE, pd.concat([runs(81), runs(50)])), "Several runs"),
    ],
)
def test_a_notebook_cannot_cut_corners(study, mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(study)


def test_a_reconstruction_says_that_it_refutes_nothing(study, tmp_path):
    study.not_run(TABLE, "no data")
    study.fact("It is so", False, source="here", found="it is not")
    study.finish()
    claim = read_results(results_file(tmp_path, study.key)).iloc[-1]
    assert claim["verdict"] == "not observed"
    assert "cannot refute" in claim["reason"]


@pytest.mark.parametrize(("spread", "count", "asked"), [(0, 10, []), (6, 10, [range(10, 20)]), (6, 4, [])])
def test_only_an_open_cell_with_enough_runs_gets_as_many_again(study, spread, count, asked):
    cell, calls = study._published[TABLE].query("metric == 'accuracy'").iloc[0], []

    def around_the_print(seeds, spread):
        values = [float(cell["value"]) + spread * (-1) ** seed for seed in seeds]
        return pd.DataFrame({"dataset": cell["dataset"], "method": cell["method"], "seed": seeds, "accuracy": values})

    def more(cell, seeds):
        calls.append(seeds)
        return around_the_print(seeds, 0)

    study.judge(TABLE, around_the_print(range(count), spread), more=more)
    (row,) = study.cells(TABLE).itertuples()
    assert calls == asked
    assert (row.runs, "doubled" in row.reason) == (str(count + 10 * len(asked)), bool(asked))
    assert row.verdict == ("matched" if count == 10 else "inconclusive")
