"""Cuts a written row into cells, and writes cells so that they are read back the same."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath

from roughevalkit.errors import OptionError
from roughevalkit.files.delimited import find_header, rows_as_written

DELIMITERS = {".csv": ",", ".tsv": "\t"}
_QUOTED = re.compile(r' *"((?:[^"]|"")*+)"(.*)', re.DOTALL)


def extension(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


@cache
def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    sign = re.escape(delimiter)
    return re.compile(rf'((?: *"(?:[^"]|"")*+")?[^{sign}]*){sign}')


def split_row(row: str, delimiter: str, width: int) -> list[str]:
    """The cells with their quotes and spaces. In TSV, a quote is data unless the row needs it."""
    plain = row.split(delimiter)
    if '"' not in row or (delimiter == "\t" and len(plain) <= width and "\n" not in row):
        return plain
    return _cell_pattern(delimiter).findall(row + delimiter)


def cell_text(cell: str, delimiter: str) -> str:
    match = _QUOTED.fullmatch(cell)
    if not match or (delimiter == "\t" and (match[2] or cell[0] == " ")):
        return cell
    return match[1].replace('""', '"') + match[2]


def written_cell(text: str, delimiter: str, is_quoted: bool = False) -> str:
    """A formula gets no apostrophe before it, which would be read as a part of the label."""
    if is_quoted or delimiter in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def joined_rows(rows: Iterable[str], delimiter: str, name: str) -> bytes:
    """TSV has no sure way to quote a line break, so a table that needs one is tried out."""
    rows = list(rows)
    data = "\n".join([*rows, ""]).encode()
    if delimiter == "\t" and data.count(b"\n") > len(rows):
        header = find_header(data, {"sentence", "label"}.issubset)
        if not header or len(rows_as_written(name, data, header)) != len(rows):
            raise OptionError(
                f"-o {name}: a cell holds a line break that TSV cannot hold; end the name in .csv"
            )
    return data
