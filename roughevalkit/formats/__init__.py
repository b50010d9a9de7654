"""One module per format, each giving the contents of a file. Knows no scoring."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable
from typing import NamedTuple

from roughevalkit.annotations import Contents
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import Source
from roughevalkit.limits import LONGEST_LINE
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

_HEAD = 1 << 16
_HEAD_LINES = 20
# A form with a reading under it. A token of a columns file has nothing indented after it.
_COHORT = re.compile(rb'(?m)^"<(?=.*>").*+\n++;?[ \t]++"')
# A unit with a tag or a star, and no word beside it as in a row of columns or of a table.
_STREAM_UNIT = re.compile(
    rb"(?m)(?:^[^\w\n^]*+|[\]$] *+)\^(?=[^\t\n^$]*?(?:<[^\s<>^$]++>|/\*))[^\t\n^$]++\$"
    rb"[^\w\n^\[#]*+(?:$|[\^\[#])"
)


class _Format(NamedTuple):
    names: tuple[str, ...]
    module: str
    """Has `read(source, data, options, log)`. It is imported only when a file needs it."""
    sign: Callable[[bytes], object]
    """Whether the start of a file looks like this format."""


# Both names are whole cells, on a line that is neither a comment nor a token with a span tag.
_CELL = rb"""(?=(?:.*[,;\t])?[ "\xc2\xa0]*%b[ "\xc2\xa0]*(?:[,;\t]|$))"""
_TABLE_HEADER = re.compile(
    rb"(?im)^(?!#.*=|.*[ \t](?-i:O|[BI]-\S+)$)" + _CELL % b"sentence" + _CELL % b"label"
)


def _looks_like_columns(head: bytes) -> bool:
    from roughevalkit.formats.columns import looks_like_columns

    return looks_like_columns(head)


# The first format whose sign fits is taken.
_FORMATS = (
    _Format(("passage", "easy"), "xml", re.compile(rb"\s*<(\?xml|!|[\w:]*document)", re.I).match),
    _Format(("conllu",), "conllu", re.compile(rb"(?m)^1(-\d+)?(\t[^\t\n]*){9}").search),
    _Format(("cg3",), "cohorts.cg3", _COHORT.search),
    _Format(("apertium",), "cohorts.apertium", _STREAM_UNIT.search),
    _Format(("table",), "table", _TABLE_HEADER.search),
    _Format(("columns",), "columns", _looks_like_columns),
)


def read_source(source: Source, options: ReadOptions, log: Log) -> Contents:
    data = source.utf8(options.encoding, log)
    reader = importlib.import_module(f"{__name__}.{_recognise(source.name, data, options).module}")
    contents: Contents = reader.read(source.name, data, options, log)
    log.stop_on_error()
    return contents


def read_both_sides(source: Source, options: ReadOptions, log: Log) -> tuple[Contents, Contents]:
    """The hypothesis and the reference of a columns file that holds both."""
    from roughevalkit.formats.columns import read_both

    data = source.utf8(options.encoding, log)
    if _recognise(source.name, data, options).module != "columns":
        raise OptionError(
            f"the reference is missing: {source.name} is no columns file, so it cannot hold both "
            "sides; give the reference after it"
        )
    sides = read_both(source.name, data, options, log)
    log.stop_on_error()
    return sides


def _head(data: bytes) -> bytes:
    """Enough to tell the format by, even after the `# text` of a file that is one sentence."""
    size = _HEAD
    while size < min(len(data), LONGEST_LINE) and data.count(b"\n", 0, size) < _HEAD_LINES:
        size += _HEAD + size // 8
    return data[:size]


def _recognise(source: str, data: bytes, options: ReadOptions) -> _Format:
    head = _head(data)
    for known in _FORMATS:
        if options.input_format in known.names if options.input_format else known.sign(head):
            return known
    start = head.lstrip().split(b"\n")[0].decode(errors="replace")
    names = ", ".join(name for known in _FORMATS for name in known.names)
    raise InputError(
        f"starts with {quote(start)}, which is in no known format (a table needs the columns "
        f"`sentence` and `label`); name the format with --input-format: {names}",
        source,
        data[: len(head) - len(head.lstrip())].count(b"\n") + 1,
    )
