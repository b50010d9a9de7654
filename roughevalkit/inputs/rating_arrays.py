"""Ratings in memory: a DataFrame, a two-dimensional array, or a list of lists."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from roughevalkit.annotations import Codes, Contents
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.delimited import Header, Table, tidy_table
from roughevalkit.formats.table.build import table_contents
from roughevalkit.formats.table.headers import REQUIRED, UNNAMED_ITEMS, with_new_names
from roughevalkit.formats.table.odd_columns import id_columns
from roughevalkit.inputs.parsing import warn_of_idle_options
from roughevalkit.inputs.values import in_order, is_gap, label_text, shown
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_BETWEEN = "\0"
"""Joins the members of a set in a cell's text, unless the caller has a separator."""
_EMPTY_SET = "\0\0"


def rating_contents(values: Any, options: ReadOptions, log: Log) -> Contents:
    """The ratings, split by annotator. Messages number the rows from 1."""
    is_frame = isinstance(values, pd.DataFrame)
    source = "DataFrame" if is_frame else "array"
    frame = values if is_frame else _frame(values, source, options, log)
    if frame.empty:
        raise InputError("has no rating; give a row per item and a column per annotator", source)
    options = replace(
        options, annotators=options.annotators or "", separator=options.separator or _BETWEEN
    )
    header = with_new_names(Header.of(frame.columns), source, options, log)
    cells = [frame.iloc[:, position] for position in range(frame.shape[1])]
    columns = [_column(own, source, options) for own in cells]
    by_index = not options.wide and not REQUIRED.issubset(header.names)
    if by_index:
        columns.insert(0, _column(frame.index.to_flat_index(), source, options))
        named = (header.names, header.titles, header.written)
        header = Header(0, ",", *([UNNAMED_ITEMS, *names] for names in named))
        options = replace(options, wide=True)
    table = tidy_table(source, header, columns, np.arange(1, len(frame) + 1), log)
    if by_index and is_frame:
        _refuse_ids(table)
    contents = table_contents(_with_empty_sets_read(table, options), header, options)
    warn_of_idle_options(contents, options, log)
    layout = {"items": "rows", "annotators": "columns"} if by_index else {}
    return replace(
        _without_empty_sets(contents),
        layout={**contents.layout, **layout},
        unused_entries=options.unused_entries(),
    )


def _frame(values: Any, source: str, options: ReadOptions, log: Log) -> pd.DataFrame:
    shape = "give a row per item and a column per annotator"
    if options.wide:
        raise OptionError("wide=True is for a DataFrame whose first column holds ids; leave it out")
    if isinstance(values, np.ndarray) and values.ndim == 2:
        frame = pd.DataFrame(values)
    else:
        rows = [in_order(row) for row in in_order(values) or ()]
        if None in rows or getattr(values, "ndim", 2) != 2:
            raise InputError(f"is not two-dimensional; {shape}", source)
        widths = [len(row or ()) for row in rows]
        for number, width in enumerate(widths, 1):
            if width != widths[0]:
                message = f"has {width} cells, but the first row has {widths[0]}; fill with None"
                raise InputError(message, source, number)
        frame = pd.DataFrame(rows, dtype=object)
    items, annotators = frame.shape
    if annotators > items:
        log.warn(
            source,
            f"is read as {items} items by {annotators} annotators; transpose it if each row is an "
            "annotator, as in the package krippendorff",
        )
    return frame.set_axis(range(1, items + 1)).set_axis(range(1, annotators + 1), axis=1)


def _column(cells: pd.Series[Any] | pd.Index[Any], source: str, options: ReadOptions) -> Codes:
    def text(cell: Any) -> str:
        if not isinstance(cell, Set | list | tuple | np.ndarray):
            return _label(cell, source)
        members = {_label(member, source) for member in cell} - {"", options.na}
        return (options.separator or _BETWEEN).join(sorted(members)) or _EMPTY_SET

    try:
        codes, values = pd.factorize(cells)
    except TypeError:
        # Sets and lists cannot be hashed.
        return Codes.of(map(text, cells))
    return Codes.of([*map(text, values.tolist()), ""]).take(codes)


def _label(value: Any, source: str) -> str:
    if isinstance(value, dict | Set | list | tuple | np.ndarray):
        raise InputError(f"holds {shown(value)}; give a label, or a set of labels", source)
    if isinstance(value, str):
        return value
    if is_gap(value):
        return ""
    return (label_text(value) if isinstance(value, Real | np.bool_) else None) or str(value)


def _refuse_ids(table: Table) -> None:
    if found := id_columns(table, list(table.columns)[1:]):
        raise InputError(
            f"column {listing(table.titles[name] for name in found)} seems to hold ids, but each "
            "column is read as an annotator; pass wide=True if the first column is the item, or "
            "rename the columns to sentence, annotator and label if each row is one rating",
            table.source,
        )


def _with_empty_sets_read(table: Table, options: ReadOptions) -> Table:
    """Where all of a set's labels hold, an empty one says "nothing". Of rivals, it is no rating."""
    if options.sets == "all":
        return table
    columns = dict(table.columns)
    for name, column in table.columns.items():
        if _EMPTY_SET in column.values:
            message = "empty set is taken as no rating; under sets='all' it says that none holds"
            table.log.each("warning", table.source, message, table.lines[column.equals(_EMPTY_SET)])
            columns[name] = column.map(lambda text: "" if text == _EMPTY_SET else text)
    return replace(table, columns=columns)


def _without_empty_sets(contents: Contents) -> Contents:
    """They were read as labels, so that their annotators count as having seen the item."""
    kept = {name: ~layer.label.equals(_EMPTY_SET) for name, layer in contents.layers.items()}
    layers = {name: layer.keep(kept[name]).as_read() for name, layer in contents.layers.items()}
    raters = contents.raters
    if raters is not None:
        raters = replace(raters, of_items={n: x[kept[n]] for n, x in raters.of_items.items()})
    return replace(contents, layers=layers, raters=raters)
