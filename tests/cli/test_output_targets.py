"""Where a result goes, in which encoding, and under which names."""

import os
import subprocess
import sys

import pytest

from roughevalkit import RoughEvalError
from roughevalkit.files.output import write_file

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/fd")


def process(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "roughevalkit", *arguments]
    return subprocess.run(command, stdout=stdout, env=os.environ | environment, check=True)


@linux
def test_standard_output_by_name_appends(run, tables, write):
    log = write("log", "earlier\n")
    with log.open("ab") as appending:
        process("score", *tables, "-o", "/dev/stdout", stdout=appending)
    assert log.read_text() == "earlier\n" + run("score", *tables).stdout


@linux
@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize("is_linked", [False, True])
def test_a_descriptor_keeps_its_position(tmp_path, folder, is_linked):
    with (tmp_path / "log").open("wb", buffering=0) as log:
        name = f"{folder}/{log.fileno()}"
        if is_linked:
            (tmp_path / "first").symlink_to(name)
            (name := tmp_path / "second").symlink_to("first")
        log.write(b"a")
        write_file(name, "b")
        log.write(b"c")
    assert (tmp_path / "log").read_text() == "abc"


@linux
def test_a_pipe_and_a_plot_are_written_in_place(run, tables, write, tmp_path):
    reading, writing = os.pipe()
    log = write("log", "earlier\n")
    with log.open("ab") as appending, open(reading) as pipe:
        (plot := tmp_path / "plot.svg").symlink_to(f"/dev/fd/{appending.fileno()}")
        run("score", *tables, "--plot", plot, "-o", f"/dev/fd/{writing}")
        os.close(writing)
        assert pipe.read() == run("score", *tables).stdout
    assert log.read_text().startswith("earlier\n<?xml")


@linux
def test_a_loop_of_links_is_an_error(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(RoughEvalError, match="cannot be written: too many levels"):
        write_file(tmp_path / "loop", "a")


@pytest.mark.parametrize("output_format", ["csv", "markdown", "dot"])
def test_redirected_output_is_utf8(write, output_format):
    votes = write("votes.txt", "Жук > é\n")
    ran = process("rank", "consensus", votes, "--format", output_format, PYTHONIOENCODING="cp1252")
    assert {"Жук" in ran.stdout.decode(), "é" in ran.stdout.decode()} == {True}


@pytest.mark.parametrize(
    "command", ["score", "explain", "validate", "campaign --ref", "rank score"]
)
@pytest.mark.parametrize("name", ["x.conllu", "x.XML", "x.tsv", "x.cg3", "x.conll.gz"])
def test_a_report_is_not_named_like_annotations(run, tables, tmp_path, command, name):
    ran = run(*command.split(), *tables, "-o", tmp_path / name)
    assert (ran.exit_code, (tmp_path / name).exists()) == (2, False)
    assert "give --format terminal|json" in ran.stderr


@pytest.mark.parametrize("words", ["x.txt", "x.csv", "x.log", "x.conllu --format json"])
def test_other_names_are_taken(run, tables, tmp_path, words):
    name, *flags = words.split()
    assert run("explain", *tables, "-o", tmp_path / name, *flags).exit_code == 0
    assert "LOC" in (tmp_path / name).read_text()
