import os
import signal
import subprocess
import sys

import pytest

import roughevalkit

COMMAND = [sys.executable, "-m", "roughevalkit"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


def process(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [*COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--alpha 2", "--alpha is 2.0; it must lie strictly between 0 and 1"),
        ("--universe 0", "--universe is 0"),
        ("--universe 1", "the universe has 1 items"),
        ("--alt-weights 0", "--alt-weights must be positive"),
        ("--alt-weights a,b", "--alt-weights"),
        ("--match loose", "--match"),
        ("--encoding nope", "'nope' is not a text encoding"),
        ("--nope", "roughevalkit score --help"),
    ],
)
def test_wrong_usage(run, tables, flags, message):
    ran = run("score", *tables, *flags.split())
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert message in ran.stderr


def test_bad_input_leaves_the_earlier_output(run, tables, write):
    bad, output = write("bad.csv", "sentence,label\n1,\n"), write("o.json", "earlier")
    ran = run("score", bad, tables[1], "-o", output)
    assert (ran.exit_code, ran.stderr.count("\n"), output.read_text()) == (1, 1, "earlier")
    assert ran.stderr.startswith(f"error: {bad}:2: ")


def test_a_file_name_cannot_steer_the_terminal(run, tables):
    assert run("score", "\x1b[2J\n", tables[1]).stderr.startswith(r"error: \x1b[2J\n: cannot")


def test_an_output_that_cannot_be_written(run, tables, tmp_path):
    ran = run("score", *tables, "-o", tmp_path / "absent/o.json")
    assert ran.exit_code == 1
    assert "cannot be written" in ran.stderr


@pytest.mark.parametrize(
    "line",
    [
        "score hyp.csv ref.csv -o ./ref.csv",
        "score hyp.csv hyp.csv --alt-ref ref.csv -o ref.csv",
        "score hyp.csv hyp.csv --map ref.csv -o ref.csv",
        "score . . -o ref.csv",
        "score hyp.csv ref.csv -o link.csv",
        "validate hyp.csv ref.csv --format json -o ref.csv",
    ],
)
def test_an_input_is_never_overwritten(run, tables, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    os.link("ref.csv", "link.csv")
    before = tables[1].read_bytes()
    ran = run(*line.split())
    assert (ran.exit_code, tables[1].read_bytes()) == (2, before)
    assert "would overwrite an input" in ran.stderr


def test_out_of_memory(run, tables, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setitem(vars(roughevalkit), "score", exhausted)
    ran = run("score", *tables)
    assert ran.exit_code == 1
    assert ran.stderr.startswith("error: out of memory")


@posix
def test_ctrl_c(tables, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    child = subprocess.Popen(
        [*COMMAND, "score", pipe, pipe],
        stderr=subprocess.PIPE,
        # A shell starts background jobs with the signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening returns once the command has come to read the pipe.
    with pipe.open("wb"):
        child.send_signal(signal.SIGINT)
    assert (child.communicate()[1], child.returncode) == (b"error: interrupted\n", 130)


@posix
def test_closed_pipe(tables):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stdout:
        ran = process("score", *tables, stdout=stdout)
    assert (ran.returncode, ran.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["-o", "/dev/full"], ["--help"]])
def test_full_disk(tables, flags):
    with open("/dev/full", "wb") as full:
        ran = process("score", *tables, *flags, stdout=full)
    assert (ran.returncode, ran.stderr.count(b"\n")) == (1, 1)
    assert b"no space left" in ran.stderr


def test_a_terminal_that_is_not_utf8(write):
    path = write("a.csv", "sentence,label\n1,é名\n")
    ran = process("score", path, path, "--by", "label", PYTHONIOENCODING="latin-1")
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert b"\xe9\\u540d" in ran.stdout


@pytest.mark.parametrize("line", ["--help", "--version", "score --help", "validate --help"])
def test_help_imports_nothing_heavy(line):
    ran = process(*line.split(), PYTHONPROFILEIMPORTTIME="1")
    imported = {row.split("|")[-1].strip() for row in ran.stderr.decode().splitlines()}
    assert ran.returncode == 0
    assert b"roughevalkit" in ran.stdout
    assert "click" in imported
    assert not imported & {"numpy", "pandas", "scipy", "matplotlib", "pyarrow", "rich"}
