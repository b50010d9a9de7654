"""What every reader accepts, the limits, and how files are written."""

import gzip
import io
import os

import pytest

from roughevalkit import InputError, OptionError, RoughEvalError, read, score, validate
from roughevalkit.files.output import write_file
from roughevalkit.limits import LARGEST_POSITION, LONGEST_LINE, MOST_ALTERNATIVES

TABLE = "sentence,label\n1,É\n2,B\n".encode()


def pipe(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("data", [TABLE, gzip.compress(TABLE)], ids=["plain", "gzip"])
def test_standard_input_and_gzip(write, monkeypatch, data):
    pipe(monkeypatch, data)
    assert score("-", write("any name", data)).layers["item"].counts.matched == 2


def test_standard_input_can_be_scored_again_under_other_options(write, monkeypatch):
    pipe(monkeypatch, TABLE)
    piped, ref = read("-"), write("r.csv", TABLE.lower())
    assert score(piped, ref).layers["item"].counts.matched == 1
    assert score(piped, ref, ignore_case=True).layers["item"].counts.matched == 2


def test_standard_input_is_one_file():
    with pytest.raises(OptionError, match="one file only"):
        score("-", "-")


def test_an_encoding_serves_only_the_file_that_needs_it(write):
    old = write("h.csv", TABLE.decode().encode("cp1252"))
    assert score(old, write("r.csv", TABLE), encoding="cp1252").layers["item"].f.best == 1
    assert validate(read(old, encoding="cp1252")) == []


REFUSED = {
    "is empty": (b" \n", 1),
    "NUL byte": (TABLE + b"3,\0\n", 4),
    "spreadsheet": (b"PK\x03\x04" + TABLE, 1),
    "damaged gzip": (gzip.compress(TABLE)[:-9], None),
    "no known format": (b"\n\nsome prose\n", 3),
    "is not utf-8 text (byte 0xe9)": (b"\xef\xbb\xbf" + TABLE + b"\xe9,A\n", 4),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_refused(write, message):
    data, line = REFUSED[message]
    path = write("t.csv", data)
    with pytest.raises(InputError) as caught:
        read(path)
    assert message in caught.value.message
    assert (caught.value.source, caught.value.line) == (str(path), line)
    assert [(p.severity, p.line) for p in validate(path)] == [("error", line)]


def test_what_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(OptionError, match="cannot read a list"):
        read([1])


def test_the_limit_on_lines(write):
    row = b"3," + b"x" * (LONGEST_LINE - 2)
    assert read(write("t.csv", TABLE + row + b"\n")).sentences == 3
    with pytest.raises(InputError, match=r":4: line is longer than the limit"):
        read(write("t.csv", TABLE + row + b"x\n"))


def test_the_limit_on_alternatives(write):
    table = "sentence,label,choice\n" + "1,A,c\n" * MOST_ALTERNATIVES
    assert read(write("t.csv", table)).sentences == 1
    with pytest.raises(InputError, match=r":2: 'c': choice has over 100,000"):
        read(write("t.csv", table + "1,A,c\n"))


def test_the_limit_on_positions(write):
    table = "sentence,label,start,end\n1,A,0,{0}\n2,A,7,{0}\n".format
    path = write("t.csv", table(LARGEST_POSITION))
    assert score(path, path, match="barycenter").layers["item"].counts.matched == 2
    with pytest.raises(InputError, match="not a word position"):
        read(write("t.csv", table(LARGEST_POSITION + 1)))


def test_the_limit_on_unpacking(write):
    with pytest.raises(InputError, match="times its size"):
        read(write("t.csv.gz", gzip.compress(b"\n" * 2**20) * 100))


def test_a_written_file_keeps_its_mode_and_its_links(write, tmp_path):
    path = write("out.txt", "old")
    path.chmod(0o640)
    (tmp_path / "link").symlink_to(path)
    write_file(tmp_path / "link", "é")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("é".encode(), 0o640)


def test_a_failed_write_leaves_the_earlier_file(write, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = write("out.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RoughEvalError, match="no space left"):
        write_file(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
