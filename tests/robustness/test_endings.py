"""Ctrl-C, a closed pipe and a full disk end each command cleanly, and spare earlier files."""

import os
import signal
import subprocess
import sys

import pytest
from robustness.trials import CORPORA

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /dev/full")

TABLES = [CORPORA / "table/hypothesis.csv", CORPORA / "table/reference.csv"]
COMMANDS = {
    "score": ["score", *TABLES],
    "explain": ["explain", *TABLES],
    "validate": ["validate", *TABLES],
    "rank score": ["rank", "score", CORPORA / "rankings/pairs.csv", CORPORA / "rankings/truth.csv"],
    "rank consensus": ["rank", "consensus", CORPORA / "rankings/ballots.txt", "--threshold", "1"],
    "campaign": ["campaign", "--resamples", "5", "--ref", TABLES[1], TABLES[0]],
}
START = """
import os, resource, runpy, signal, sys
# A shell starts background jobs with the signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
{}
runpy.run_module("roughevalkit", run_name="__main__")
"""
SMALL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))"
CTRL_C = """
def press(event, details):
    if not pressed and event == {event!r} and str(details[0]).endswith({name!r}):
        pressed.append(True)
        os.kill(os.getpid(), signal.SIGINT)
pressed = []
sys.addaudithook(press)
"""
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=list(COMMANDS))


def run(arguments, setup="", stdout=subprocess.PIPE, **environment):
    """The exit status, and the lines of standard error that are no warnings."""
    # With -B, a small disk cuts no bytecode file short.
    command = [sys.executable, "-B", "-c", START.format(setup), *map(str, arguments)]
    ran = subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    )
    return ran.returncode, [x for x in ran.stderr.splitlines() if not x.startswith("warning: ")]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@each_command
def test_ctrl_c_while_the_output_is_written(command, write):
    output = write("out.txt", "earlier")
    setup = CTRL_C.format(event="os.rename", name=".part")
    assert run([*command, "-o", output], setup) == (130, ["error: interrupted"])
    assert contents(output.parent) == {"out.txt": "earlier"}


@pytest.mark.parametrize("module", ["click", "numpy.exceptions", "pyarrow"])
def test_ctrl_c_during_an_import(module):
    setup = CTRL_C.format(event="import", name=module)
    assert run(COMMANDS["explain"], setup) == (130, ["error: interrupted"])


def test_ctrl_c_reaches_a_command_that_waits(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [sys.executable, "-c", START.format(""), "rank", "consensus", pipe]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as child, pipe.open("wb"):
        child.send_signal(signal.SIGINT)
        assert (child.communicate()[1], child.returncode) == (b"error: interrupted\n", 130)


@each_command
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stdout:
        assert run(command, stdout=stdout) == (141, [])


@each_command
def test_a_full_disk_spares_the_earlier_output(command, write):
    output = write("out.txt", "earlier")
    message = f"error: {output}: cannot be written: file too large"
    assert run([*command, "-o", output], SMALL_DISK) == (1, [message])
    assert contents(output.parent) == {"out.txt": "earlier"}


def test_a_full_disk_spares_the_earlier_plot(write):
    # Its first import writes a cache of fonts.
    import matplotlib.font_manager  # noqa: F401

    plot = write("order.svg", "earlier")
    message = f"error: {plot}: cannot be written: file too large"
    assert run([*COMMANDS["rank consensus"], "--plot", plot], SMALL_DISK) == (1, [message])
    assert contents(plot.parent) == {"order.svg": "earlier"}


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    with (tmp_path / "out").open("wb") as stdout:
        ended = run(COMMANDS["rank score"], SMALL_DISK, stdout, PYTHONUNBUFFERED=unbuffered)
    assert ended == (1, ["error: standard output cannot be written: file too large"])


def test_a_full_device():
    with open("/dev/full", "wb") as stdout:
        ended = run(COMMANDS["rank consensus"], stdout=stdout, PYTHONUNBUFFERED="1")
    assert ended == (1, ["error: standard output cannot be written: no space left on device"])
