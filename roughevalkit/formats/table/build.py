"""The contents of a table."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import (
    CERTAIN,
    UNPLACED,
    Alternatives,
    Codes,
    Contents,
    Layer,
    Sentences,
    Spans,
)
from roughevalkit.arrays import Floats, Index, Ints, dense, filled, marked
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Header, Table, find_header, read_table
from roughevalkit.formats.marks import Marks, loose_weights, read_marks
from roughevalkit.formats.table.survey import NUMERIC, REQUIRED, RESERVED, Survey
from roughevalkit.limits import LARGEST_POSITION
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_NO_HEADER = "has no header with the columns `sentence` and `label`; add one, or rename the columns"


def header_of(source: str, data: bytes) -> Header:
    header = find_header(data, REQUIRED.issubset)
    if header is None:
        raise InputError(_NO_HEADER, source, 1)
    return header


def read(
    source: str, data: bytes, options: ReadOptions, log: Log, folder: Survey | None = None
) -> Contents:
    table = read_table(source, data, header_of(source, data), log)
    if folder is None:
        return table_contents(table, options)
    lacked = sorted((folder.attributes or frozenset()) - table.columns.keys())
    if lacked and len(table):
        message = f"has no column {listing(lacked)}, unlike others in its folder; taken as blank"
        log.warn(source, message)
    table = replace(
        table,
        columns=table.columns | {name: table.column(name) for name in lacked},
        marks={name: own for (sign, name), own in folder.marks.items() if sign == table.delimiter},
    )
    return in_folder(table_contents(table, options), folder)


def in_folder(contents: Contents, folder: Survey) -> Contents:
    return replace(contents, folder_attributes=folder.attributes, folder_placed=folder.placed)


def table_contents(table: Table, options: ReadOptions) -> Contents:
    if not table.columns.keys() >= REQUIRED:
        raise InputError(_NO_HEADER, table.source)
    ids, label, choice = (table.column(name) for name in ("sentence", "label", "choice"))
    is_nothing = label.equals("")
    table.refuse(ids.equals(""), "the sentence is blank; give every row its sentence's id")
    table.refuse(
        is_nothing & choice.equals(""),
        "the label is blank; give one, or a choice if this row is its empty alternative",
    )
    sentence, first = dense(ids.codes)
    spans = _spans(table)
    weight = table.numbers("weight")
    marks = Marks(
        sentence,
        choice,
        table.column("alternative"),
        weight,
        np.zeros(len(table), bool),
        table.lines,
    )
    alternative, alternatives = read_marks(marks, table.source, table.log)
    table.log.stop_on_error()
    if "weight" in table.columns:
        _warn_of_blank_weights(table, weight, alternative, alternatives)
    if is_nothing.any():
        has_item = marked(len(alternatives), alternative[~is_nothing & (alternative != CERTAIN)])
        table.log.each(
            "warning",
            table.source,
            "row with no label is ignored, since its alternative has items",
            table.lines[is_nothing][has_item[alternative[is_nothing]]],
        )

    _warn_of_span_tags(table)
    renamed = label.map(options.renamed)
    everything = Layer(
        sentence=sentence,
        label=renamed,
        spans=(spans,),
        line=table.lines,
        alternative=alternative,
        alternatives=alternatives,
        attributes={name: c for name, c in table.columns.items() if name not in RESERVED},
        weight=loose_weights(weight, alternative),
        written_label=label.codes if len(renamed.values) < len(label.values) else None,
    ).keep(~is_nothing)
    names = Codes.constant("item", len(everything)) if len(everything) else Codes.of([])
    if "layer" in table.columns:
        names = table.columns["layer"].take(~is_nothing).map(lambda name: name or "item").sorted()
    layers = dict.fromkeys(names.values, everything.as_read())
    if len(layers) > 1:
        by_layer = Index(names.codes, len(layers))
        parts = np.split(by_layer.order, by_layer.starts[1:-1])
        layers = {n: everything.take(rows).as_read() for n, rows in zip(layers, parts, strict=True)}
    sentences = Sentences(ids.take(first).texts(), table.lines[first])
    has_commas = any(table.marks_seen(name).comma for name in NUMERIC)
    layout = {"decimal_mark": "comma"} if has_commas else {}
    return Contents(table.source, "table", sentences, layers, None, table.log, layout=layout)


def _warn_of_span_tags(table: Table) -> None:
    """A row per token would be scored token by token, O included, which flatters a tagger."""
    labels = table.column("label")
    if "O" in labels.values and any(re.match("[BI][-_].", label) for label in labels.values):
        table.log.warn(
            table.source,
            "labels look like span tags, but each row is one item here, even if labelled O; give a "
            "row per span, or write the tokens and their tags as columns",
        )


def _warn_of_blank_weights(
    table: Table, weight: Floats, alternative: Ints, known: Alternatives
) -> None:
    """Beside probabilities, the default weight of 1 wins, which is seldom meant."""
    rows = np.flatnonzero(alternative != CERTAIN)
    weighed = marked(len(known), alternative[rows[~np.isnan(weight[rows])]])
    outweighs = ~weighed & marked(known.choices, known.choice[known.weight < 1])[known.choice]
    message = "blank weight counts as 1, which is more than a rival's"
    table.log.each(
        "warning", table.source, message, table.lines[rows[outweighs[alternative[rows]]]]
    )


def _spans(table: Table) -> Spans:
    if "start" not in table.columns and "end" not in table.columns:
        return Spans(filled(len(table), UNPLACED), filled(len(table), UNPLACED + 1))
    start, end = _positions(table, "start"), _positions(table, "end")
    no_start, no_end = table.column("start").equals(""), table.column("end").equals("")
    if "end" not in table.columns:
        table.log.warn(table.source, "has no column `end`; each item is taken as one word")
        end, no_end = start + 1, no_start
    table.refuse(no_start != no_end, "only one of start and end is given; give both or neither")
    table.refuse(
        (end <= start) & (end >= 0),
        "must be above start, since the end is excluded: one word is 3 to 4",
        "end",
    )
    start[no_start], end[no_start] = UNPLACED, UNPLACED + 1
    return Spans(start, end)


def _positions(table: Table, name: str) -> Ints:
    """Word positions, and -1 where there is none."""
    values, codes = table.numbers_by_code(name), table.column(name).codes
    sound = (values >= 0) & (values <= LARGEST_POSITION) & (values == np.floor(values))
    message = f"not a word position; give a whole number from 0 to {LARGEST_POSITION:,}"
    table.refuse((~sound & ~np.isnan(values))[codes], message, name)
    return np.where(sound, values, -1).astype(np.int64)[codes]
