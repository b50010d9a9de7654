"""The rows of any CSV file, or of a DataFrame, as objects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.context import NO_VALUE
from roughevalkit.arrays import Ints, ints, joined, owners
from roughevalkit.audits.figures import Objects
from roughevalkit.audits.result import NO_LABEL, Place
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.delimited import Header, Table, find_header, frame_table, read_table
from roughevalkit.files.source import Source
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.inputs_read import InputRead

if TYPE_CHECKING:
    import pandas as pd

HEEDED = ("encoding", "na", "ignore_case", "label_map")
"""The reading options that a decision table has."""

_MOST_LISTED = 100
# In fewer rows, values may all differ by chance.
_FEW_ROWS = 5
_LOOK_MISSING = frozenset({"?", "na", "n/a", "nan", "null"})
_DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab"}


def read_decisions(
    given: Source | pd.DataFrame, decision: str, options: ReadOptions, log: Log
) -> Table:
    if not isinstance(given, Source):
        return frame_table("DataFrame", given, log)
    data = given.utf8(options.encoding, log)
    header = _header(data, _key(decision))
    if header is None:
        message = "has no header of two columns or more, with commas, semicolons or tabs between"
        raise InputError(message, given.name, 1)
    table = read_table(given.name, data, header, log)
    log.stop_on_error()
    if _key(decision) in map(_key, table.column(_key(decision)).used()):
        message = (
            f"{quote(decision)} is also a value of its column; if this line is no header, add one"
        )
        log.warn(given.name, message, header.line)
    return table


def _header(data: bytes, decision: str) -> Header | None:
    """A title may stand above the header, but a full row may not.

    Below a full row, the decision's name is a value in the data. That row is then the header, and
    gives the names for the message, as the first row does where no line has the decision.
    """
    named = find_header(data, lambda names: len(names) > 1 and decision in names)
    width = len(set(named.names) - {""}) if named else 0
    first = find_header(data, lambda names: len(names - {""}) >= max(width, 2))
    if named and first and (first.line > named.line or first.delimiter != named.delimiter):
        return named
    return first or named


def _key(name: str) -> str:
    return nfc(name).strip().lower()


def how_read(table: Table, source: str) -> InputRead:
    layout: dict[str, object] = {"columns": len(table.columns)}
    if table.source != "DataFrame":
        layout["delimiter"] = _DELIMITERS.get(table.delimiter, table.delimiter)
    return InputRead(
        side="corpus",
        source=source,
        format="decision table",
        layout=layout,
        files=1,
        sentences=len(table),
    )


def objects_of(
    tables: Sequence[Table],
    decision: str,
    given: Sequence[str] | None,
    options: ReadOptions,
    log: Log,
) -> Objects:
    first = tables[0]
    for table in tables[1:]:
        if odd := table.columns.keys() ^ first.columns.keys():
            message = f"has other columns than {first.source}, namely {listing(sorted(odd))}"
            raise InputError(f"{message}; give tables with the same columns", table.source, 1)
    titles = {name: first.titles.get(name, name) for name in first.columns}
    names = [x for x in titles if x != _key(decision)] if given is None else list(map(_key, given))
    if unknown := [name for name in (decision, *(given or ())) if _key(name) not in titles]:
        there = listing(titles.values(), _MOST_LISTED)
        raise OptionError(f"unknown attribute {listing(unknown)}; {first.source} has {there}")
    if _key(decision) in names:
        raise OptionError(f"given is to predict {quote(decision)}, so it cannot hold it")

    def column(name: str) -> Codes:
        return Codes.concat([_cells(table, name, options, log) for table in tables])

    for table in tables:
        blank = table.lines[_cells(table, _key(decision), options, Log()).equals(NO_VALUE)]
        log.each("warning", table.source, f"decision is missing, and counts as {NO_LABEL}", blank)
    label = column(_key(decision)).map(lambda x: NO_LABEL if x == NO_VALUE else options.renamed(x))
    file, lines = owners(ints(list(map(len, tables)))), joined([table.lines for table in tables])

    def places(rows: Ints) -> list[Place]:
        pairs = zip(file[rows].tolist(), lines[rows].tolist(), strict=True)
        return [Place(tables[number].source, line) for number, line in pairs]

    columns = {titles[name]: column(name) for name in names}
    _warn_of_case(titles[_key(decision)], label, first.source, log)
    for title, cells in columns.items():
        _warn_of_case(title, cells, first.source, log)
        if len(cells) >= _FEW_ROWS and len(cells.used()) == len(cells):
            message = "differs in every row, so no two rows are alike; if it is an identifier"
            log.warn(first.source, f"column {quote(title)} {message}, leave it out with --given")
    return Objects(columns, label, places)


def _cells(table: Table, name: str, options: ReadOptions, log: Log) -> Codes:
    cells = replace(table.columns[name], codes=ints(table.columns[name].codes))
    if options.na is None:
        odd = np.flatnonzero(cells.where(lambda cell: cell.lower() in _LOOK_MISSING))
        message = "cell is taken as a value; if it stands for a missing one, name it with --na"
        log.each("warning", table.source, message, table.lines[odd], lambda n: quote(cells[odd[n]]))
    cells = cells.map(lambda cell: NO_VALUE if cell in ("", options.na) else cell)
    return cells.map(str.casefold) if options.ignore_case else cells


def _warn_of_case(title: str, cells: Codes, source: str, log: Log) -> None:
    spellings: dict[str, str] = {}
    for cell in cells.used():
        if (other := spellings.setdefault(cell.casefold(), cell)) != cell:
            message = f"column {quote(title)} has both {quote(other)} and {quote(cell)}"
            log.warn(source, f"{message}; if they are one value, give --ignore-case")
            return
