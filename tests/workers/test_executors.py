"""Threads and processes give what a serial run gives."""

import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from roughevalkit import InputError, OptionError, RoughEvalError, campaign, read, score
from roughevalkit.parallel import workers
from roughevalkit.parallel.workers import Workers


def test_jobs_give_the_same_bytes(run, folders):
    command = ["score", *folders, "--by", "file", "--format", "json"]
    serial, shared = run(*command), run(*command, "--jobs", 2)
    assert (shared.exit_code, shared.stdout, shared.stderr) == (0, serial.stdout, serial.stderr)


def test_a_given_pool_needs_no_files_and_is_left_running(folders, corpora):
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, os.chdir, (corpora,)) as pool:
        assert score(*folders, executor=pool) == score(*folders)
        systems = {"read": read("hyp/0.csv"), "path": "hyp/1.csv"}
        settings = {"ref": "ref/0.csv", "ignore_case": True, "resamples": 20}
        shared = campaign(systems, executor=pool, **settings)
        assert shared.to_dict() == campaign(systems, **settings).to_dict()
        assert not shared.failures
        assert pool.submit(abs, -1).result() == 1


def test_the_first_error_is_that_of_a_serial_run(folders, write):
    write("hyp/2.csv", "sentence,start,end,label\n" + "s,0,1,A\n" * 20_000 + "s,x,1,A\n")
    write("hyp/3.csv", b"\0")
    write("hyp/4.csv", b"\x1f\x8b damaged")
    with ThreadPoolExecutor(4) as pool:
        for first in (2, 3, 4):
            with pytest.raises(InputError, match=f"^hyp/{first}.csv") as serial:
                score(*folders)
            with pytest.raises(InputError) as shared:
                score(*folders, executor=pool, jobs=4)
            assert shared.value.args == serial.value.args
            os.remove(f"hyp/{first}.csv")


def test_few_tasks_are_in_flight_and_their_order_is_kept(monkeypatch):
    unfinished, sizes = [], []

    class LastFirst(Executor):
        def submit(self, fn, *args):
            future = Future()
            future.result = lambda: fn(*args)
            unfinished.append(future)
            sizes.append(len(unfinished))
            return future

    monkeypatch.setattr(workers, "wait", lambda *_, **__: unfinished.pop().set_result(None))
    with Workers(LastFirst(), 3).results(str, range(100)) as results:
        assert list(results) == list(map(str, range(100)))
    assert max(sizes) == 6


def test_a_lost_scheduler_is_not_waited_for(folders):
    class Orphaned(Executor):
        _client = SimpleNamespace(status="closed")

        def submit(self, *_):
            return Future()

    with pytest.raises(RoughEvalError, match="scheduler is lost"):
        score(*folders, executor=Orphaned())


def test_a_campaign_is_shared_by_system(run, folders, write):
    write("broken/0.csv", b"\0")
    command = ["campaign", "--ref", "ref", "hyp", "ref", "broken", "absent", "--format", "json"]
    serial, shared = run(*command), run(*command, "--jobs", 2)
    assert (shared.exit_code, shared.stdout, shared.stderr) == (1, serial.stdout, serial.stderr)
    assert "broken is not scored: broken/0.csv" in shared.stderr


def test_a_worker_that_dies_gives_our_error():
    with (
        pytest.raises(RoughEvalError, match=r"a worker died .*status 9"),
        Workers(None, 2).results(os._exit, [9]) as results,
    ):
        list(results)


@pytest.mark.parametrize("given", [{"jobs": 0}, {"jobs": 1.5}, {"jobs": True}, {"executor": 2}])
def test_bad_workers_are_refused(folders, given):
    with pytest.raises(OptionError, match=next(iter(given))):
        score(*folders, **given)


def children(pid):
    listed = []
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        listed += path.read_text().split()
    return listed


@pytest.mark.skipif(not any(Path("/proc/self/task").glob("*/children")), reason="needs /proc")
def test_ctrl_c_ends_every_worker_quietly(folders):
    # Nobody writes to this pipe, so the run cannot finish first.
    os.remove("hyp/3.csv")
    os.mkfifo("hyp/3.csv")
    command = [sys.executable, "-m", "roughevalkit", "score", *folders, "--jobs", "2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while len(started := children(process.pid)) < 2 and process.poll() is None:
                time.sleep(0.01)
            os.killpg(process.pid, signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, errors) == (130, b"error: interrupted\n")
    assert [pid for pid in started if Path("/proc", pid).exists()] == []


@pytest.mark.parametrize(("inputs", "shown"), [("", True), ("/0.csv", False)])
def test_a_terminal_shows_the_progress_of_folders(folders, inputs, shown):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "roughevalkit", "score", *(x + inputs for x in folders)]
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment):
        os.close(terminal)
        seen = b""
        try:
            while chunk := os.read(screen, 4096):
                seen += chunk
        except OSError:
            pass
    os.close(screen)
    assert b"warning" in seen
    assert (b"scoring" in seen) == shown
