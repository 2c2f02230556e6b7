"""Jobs, papers and comparisons on a Dask cluster of two worker processes on this machine."""

import os
import signal
import socket
import time
from functools import partial
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from fsrepro.papers import MRMR, FisherScore
from fsrepro.workbench import cluster, compare
from fsrepro.workbench.cli import main
from fsrepro.workbench.cluster import Cluster
from fsrepro.workbench.data.dataset import Dataset
from fsrepro.workbench.files import results_file
from fsrepro.workbench.protocols.comparison import compared
from pandas.testing import assert_frame_equal
from sklearn.datasets import load_iris

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as local, Client(local) as own:
        yield own


def test_a_killed_worker_costs_no_result_and_each_worker_gets_the_data_once(client):
    def score(dataset, seed):
        time.sleep(0.05)  # so that jobs are left when the worker dies
        return [row["accuracy"] for row in compared(dataset, FisherScore(), seed, [2]) if row["final"]]

    iris = Dataset("iris", *load_iris(return_X_y=True))
    calls, results = {seed: partial(score, iris, seed) for seed in range(8)}, {}
    with Cluster(client.scheduler.address) as remote:
        pids = client.run(os.getpid)
        for seed, result in remote.finished(calls):
            results[seed] = result
            if len(results) == 3:
                os.kill(min(pids.values()), signal.SIGKILL)
        again = dict(remote.finished(calls))
        assert len(client.list_datasets()) == 1
        fetches = [event for _, event in client.get_events("fsrepro-data") if remote.run in event["name"]]
    assert results == again == {seed: call() for seed, call in calls.items()}
    assert 1 <= len(fetches) == len({event["worker"] for event in fetches}) <= 3
    assert not client.list_datasets()
    assert not any(client.run(lambda: len(cluster._held)).values())


def test_a_paper_gives_the_bytes_of_the_local_run(client, tmp_path, monkeypatch):
    key, outputs, tasks_before = (
        "sheinvald1990_mdlm",
        [],
        client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks),
    )
    for name, options in {"here": [], "there": ["--scheduler", client.scheduler.address]}.items():
        monkeypatch.setenv("FSREPRO_JOB_CACHE", str(tmp_path / name / "jobs"))
        assert main(["reproduce", key, "--scale", "quick", "--jobs", "1", "--out", str(tmp_path / name), *options]) == 0
        outputs.append((tmp_path / name / results_file(Path(), key)).read_bytes())
    assert outputs[0] == outputs[1]
    assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > tasks_before
    assert not client.list_datasets()


def test_compare_gives_the_local_result_and_stops_a_method_that_hangs(client):
    class Hangs(FisherScore):
        def fit(self, X, y=None):
            time.sleep(600)

    run = partial(compare, *load_iris(return_X_y=True), repeats=1, verbose=False)
    there, here = run(methods=[MRMR()], scheduler=client.scheduler.address), run(methods=[MRMR()], n_jobs=1)
    assert_frame_equal(there.runs.drop(columns="seconds"), here.runs.drop(columns="seconds"))
    assert "time limit" in run(methods=[Hangs()], time_limit=3, scheduler=client.scheduler.address).failures["Hangs"]
    assert not client.list_datasets()


def test_a_failing_call_returns_its_error(client):
    with Cluster(client.scheduler.address) as remote:
        assert isinstance(dict(remote.finished({"bad": partial(int, "x")}))["bad"], ValueError)


def test_workers_with_other_code_are_refused(client, monkeypatch):
    monkeypatch.setattr(cluster, "installation", lambda: "fsrepro source 0")
    with pytest.raises(ValueError, match="Install the same checkout"), Cluster(client.scheduler.address):
        pass


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="No Dask scheduler answers at 'tcp://127"):
            Cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}")
        with pytest.raises(ValueError, match="should read tcp://HOST:PORT"):
            Cluster(f"http://127.0.0.1:{ours.getsockname()[1]}")
