"""A local cluster loses its only worker in the middle of a run."""

import contextlib
import sys
import time

import pytest

from roughevalkit import RoughEvalError, score
from roughevalkit.parallel import cluster_watch

LOST = "warning: the Dask cluster has lost its last worker; waiting {} seconds for another\n"


@pytest.fixture
def client(tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path / "dask",
        ) as local,
        distributed.Client(local, set_as_default=False) as connected,
    ):
        yield connected


def ending_the_worker(client):
    def progress(_stage, done, _total):
        if done == 1:
            client.cluster.scale(0)
            # Scaling only asks; the run must not finish before the worker has gone.
            while client.nthreads():
                time.sleep(0.01)

    return progress


def test_the_library_says_so_and_gives_up(client, folders, monkeypatch, capsys):
    monkeypatch.setattr(cluster_watch, "SECONDS_WITHOUT_WORKER", 1)
    with pytest.raises(RoughEvalError, match="has had no worker for 1 seconds"):
        score(*folders, executor=client.get_executor(), jobs=1, progress=ending_the_worker(client))
    assert capsys.readouterr().err.count(LOST.format(1)) == 1


def test_the_command_says_so_and_gives_up(client, folders, monkeypatch, run):
    monkeypatch.setattr(cluster_watch, "SECONDS_WITHOUT_WORKER", 1)
    bars = contextlib.nullcontext(ending_the_worker(client))
    monkeypatch.setattr(sys.modules["roughevalkit.cli.score"], "progress_bars", lambda: bars)
    ran = run("score", *folders, "--scheduler", client.scheduler.address)
    assert ran.exit_code == 1
    assert ran.stderr.startswith(LOST.format(1) + "error: the Dask cluster has had no worker")


def test_a_worker_that_comes_in_time_finishes_the_run(client, folders, monkeypatch):
    said = []
    monkeypatch.setattr(cluster_watch, "_warn", lambda x: (said.append(x), client.cluster.scale(1)))
    ending = ending_the_worker(client)
    shared = score(*folders, executor=client.get_executor(), jobs=1, progress=ending)
    assert (shared, len(said)) == (score(*folders), 1)
