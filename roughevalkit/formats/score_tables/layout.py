"""From a long or a wide table to one row for each cell: `system`, `task` and `score`, as text."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Header, Table, find_header, frame_table, read_table
from roughevalkit.files.numbers import parse_number
from roughevalkit.files.source import Source
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote

_LONG = ("system", "task", "score")
_FRAME = "DataFrame"


def cells_of_file(file: Source, options: Options, log: Log) -> Table:
    data = file.utf8(options.encoding, log)
    new = {old: name.lower() for old, name in options.new_names().items()}
    header = find_header(data, lambda names: {new.get(x, x) for x in names} >= set(_LONG))
    # A title fills one cell, so the first line with more is the header.
    header = header or find_header(data, lambda names: len(names - {""}) > 1)
    if header is None:
        raise InputError(
            "has no header; give the columns system, task and score, or with --wide a column of "
            "systems and one for each task",
            file.name,
            1,
        )
    header = _named(header, file.name, options, log)
    return _cells(read_table(file.name, data, header, log), header, options)


def cells_of_frame(frame: Any, options: Options, log: Log) -> Table:
    """An index that has a name or holds no whole numbers, as `pivot` leaves it, is a column."""
    if frame.columns.nlevels > 1:
        raise InputError("has columns on several levels; give each task one name", _FRAME)
    names = [name for name in frame.index.names if name is not None]
    if not set(names) & set(frame.columns) and (names or frame.index.dtype.kind not in "iu"):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    header = _named(Header.of(frame.columns), _FRAME, options, log)
    return _cells(frame_table(_FRAME, frame, log, header), header, options)


def _named(header: Header, source: str, options: Options, log: Log) -> Header:
    new, line = options.new_names(), header.line or None
    for old in sorted(new.keys() - header.names):
        log.warn(source, "--rename names a column that is not there", line, quote(old))
    titles = [new.get(name, title) for name, title in zip(header.names, header.titles, strict=True)]
    names = [title.lower() for title in titles]
    lacking = [name for name in _LONG if name not in names]
    if options.wide and not lacking:
        raise InputError("has the columns system, task and score; drop --wide", source, line)
    if lacking and not options.wide:
        raise InputError(
            f"has the columns {listing(titles)}, and lacks {listing(lacking)}; name yours with "
            f"--rename OLD={lacking[0]}, or pass --wide if each row is a system",
            source,
            line,
        )
    if options.wide and names and not names[0] and "system" not in names:
        names[0] = titles[0] = "system"
    return replace(header, names=names, titles=titles)


def _cells(table: Table, header: Header, options: Options) -> Table:
    _stop_on_error(table.log)
    if not len(table) or len(table.columns) < 2:
        raise InputError("has no score; check that it is whole", table.source, header.line or None)
    cells = _from_wide(table, header, options) if options.wide else _from_long(table, options)
    for key in ("system", "task"):
        cells.refuse(cells.columns[key].equals(""), f"{key} is blank; fill it in, or drop the row")
    _stop_on_error(table.log)
    known = {*table.columns, *(task.lower() for task in cells.columns["task"].values)}
    for name in sorted(set(options.ignore) - known):
        table.log.warn(table.source, "--ignore names no column or task", None, quote(name))
    ignored = cells.columns["task"].where(lambda task: task.lower() in options.ignore)
    return cells.take(np.flatnonzero(~ignored))


def _from_long(table: Table, options: Options) -> Table:
    for name in table.columns:
        if name not in (*_LONG, *options.ignore):
            table.log.warn(table.source, "column is ignored", None, quote(table.titles[name]))
    return replace(table, columns={name: table.columns[name] for name in _LONG})


def _from_wide(table: Table, header: Header, options: Options) -> Table:
    kept = (name for name in table.columns if name not in options.ignore)
    key = "system" if "system" in table.columns else next(kept, next(iter(table.columns)))
    systems, tasks = table.columns[key], [name for name in table.columns if name != key]
    if key != "system" and all(map(_is_number, filter(None, systems.used()))):
        raise InputError(
            f"the first column, {quote(table.titles[key])}, holds numbers; name the column of the "
            "systems with --rename OLD=system",
            table.source,
            header.line or None,
        )
    titles = [table.titles[name] for name in tasks]
    if all(_is_number(title) for title in titles) and not all(map(str.isdigit, titles)):
        message = "the header holds numbers; check that it names the tasks, and is no system's row"
        table.log.warn(table.source, message, header.line or None)
    rows, task = np.divmod(np.arange(len(table) * len(tasks)), len(tasks))
    scores = Codes.concat([table.columns[name] for name in tasks]).take(task * len(table) + rows)
    columns = {"system": systems.take(rows), "task": Codes.of(titles).take(task), "score": scores}
    return table.remade(columns, rows)


def _is_number(text: str) -> bool:
    return not math.isnan(parse_number(text))


def _stop_on_error(log: Log) -> None:
    """`Log.stop_on_error` would point to `validate`, which does not read tables of scores."""
    for problem in log.problems():
        if problem.severity == "error":
            raise InputError(problem.message, problem.source, problem.line)
