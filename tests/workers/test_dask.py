"""A real local cluster gives what a serial run gives."""

import socket
import sys

import pytest

from roughevalkit import RoughEvalError, __version__, score
from roughevalkit.cli import cluster


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
        distributed.Client(local, set_as_default=False) as connected,
    ):
        yield connected


def test_the_library_gives_the_serial_result_on_both_workers(client, folders):
    executor = client.get_executor()
    assert score(*folders, by="file", executor=executor, jobs=4) == score(*folders, by="file")
    done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert [count > 0 for count in done.values()] == [True, True]
    assert executor.submit(abs, -1).result() == 1


@pytest.mark.parametrize(
    "command",
    [
        ["score", "hyp", "ref", "--by", "file"],
        ["campaign", "--ref", "ref", "hyp", "ref"],
        ["agree", "hyp", "ref", "--by", "document"],
        ["compare", "--ref", "ref", "hyp", "ref", "--resamples", "20"],
    ],
)
def test_the_command_gives_the_same_bytes(client, run, folders, command):
    serial = run(*command, "--format", "json")
    shared = run(*command, "--format", "json", "--scheduler", client.scheduler.address)
    assert (shared.exit_code, shared.stdout, shared.stderr) == (0, serial.stdout, serial.stderr)


def test_bad_input_gives_the_same_error(client, run, folders, write):
    write("hyp/2.csv", b"\0")
    shared = run("score", *folders, "--scheduler", client.scheduler.address)
    assert (shared.exit_code, shared.stderr) == (1, run("score", *folders).stderr)
    assert shared.stderr.startswith("error: hyp/2.csv:1: ")


def test_a_worker_of_another_version_is_noticed(client, folders):
    def pretend(version):
        from roughevalkit.parallel import workers

        workers.__version__ = version

    client.run(pretend, "0.0.0")
    try:
        with pytest.raises(RoughEvalError, match=r"a worker has roughevalkit 0\.0\.0"):
            score(*folders, executor=client.get_executor())
    finally:
        client.run(pretend, __version__)


def test_an_address_where_nothing_listens(run, folders, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{own.getsockname()[1]}"
    ran = run("score", *folders, "--scheduler", address)
    assert ran.exit_code == 1
    assert ran.stderr.startswith(f"error: no Dask scheduler answers at {address};")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "foo://127.0.0.1"])
def test_a_malformed_address_is_wrong_usage(run, folders, address):
    pytest.importorskip("distributed")
    ran = run("score", *folders, "--scheduler", address)
    assert ran.exit_code == 2
    assert "give an address such as" in ran.stderr


def test_a_missing_dask_is_named(run, folders, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = run("score", *folders, "--scheduler", "")
    assert ran.exit_code == 1
    assert "pip install 'roughevalkit[dask]'" in ran.stderr
