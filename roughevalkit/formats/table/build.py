"""The contents of a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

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
from roughevalkit.annotations.contents import Raters
from roughevalkit.annotations.layer import LayerRules
from roughevalkit.arrays import Floats, Index, Ints, Mask, dense, filled, ints, marked, number_rows
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Header, Table, frame_table, read_table
from roughevalkit.formats.marks import Marks, loose_weights, read_marks
from roughevalkit.formats.table.annotators import (
    USUAL_COLUMN,
    annotator_column,
    from_long,
    from_wide,
    without_gaps,
)
from roughevalkit.formats.table.headers import (
    NO_HEADER,
    NUMERIC,
    REQUIRED,
    RESERVED,
    header_of,
    is_wide,
    with_new_names,
)
from roughevalkit.formats.table.sets import split_cells, with_rivals
from roughevalkit.formats.table.survey import Survey
from roughevalkit.limits import LARGEST_POSITION
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

if TYPE_CHECKING:
    import pandas as pd

_ALONE = Survey()


@dataclass(frozen=True, eq=False)
class TableContents(Contents):
    spellings: Sequence[str] = ()
    """Under `--ignore-case`, the text for each code of a layer's `written_label`."""


def read(
    source: str, data: bytes, options: ReadOptions, log: Log, folder: Survey = _ALONE
) -> Contents:
    header = header_of(source, data, options, log)
    table = read_table(source, data, header, log)
    if not is_wide(header.names, options):
        table = _like_its_folder(table, folder)
    return table_contents(table, header, options, folder)


def read_frame(source: str, frame: pd.DataFrame, options: ReadOptions, log: Log) -> Contents:
    header = with_new_names(Header.of(frame.columns), source, options, log)
    return table_contents(frame_table(source, frame, log, header), header, options)


def _like_its_folder(table: Table, folder: Survey) -> Table:
    lacked = sorted((folder.attributes or frozenset()) - table.columns.keys())
    if lacked and len(table):
        message = f"has no column {listing(lacked)}, unlike others in its folder; taken as blank"
        table.log.warn(table.source, message)
    return replace(
        table,
        columns=table.columns | {name: table.column(name) for name in lacked},
        marks={name: own for (sign, name), own in folder.marks.items() if sign == table.delimiter},
    )


def in_folder(contents: Contents, folder: Survey) -> Contents:
    return replace(contents, folder_attributes=folder.attributes, folder_placed=folder.placed)


def table_contents(
    table: Table, header: Header, options: ReadOptions, folder: Survey = _ALONE
) -> Contents:
    options.note_columns(header.written, header.names)
    if table.columns and is_wide(table.columns, options):
        rated, layout = from_wide(table, options), {"shape": "wide"}
    elif not table.columns.keys() >= REQUIRED:
        raise InputError(NO_HEADER, table.source)
    elif column := annotator_column(table, options):
        is_placed = bool(folder.placed) or not table.column("start").equals("").all()
        rated, layout = from_long(table, column, options, is_placed), {"annotator_column": column}
    else:
        _warn_of_annotators(table, options)
        table = without_gaps(table, options, blanks=False) if options.na else table
        return in_folder(_contents(table, options, folder, is_split=False), folder)
    contents = _contents(rated.table, options, folder, is_split=True)
    # An annotator's part has the columns and the positions of the whole, whatever its own rows.
    return replace(
        contents,
        layout={**layout, **contents.layout},
        seen_by_rows=True,
        set_aside=rated.set_aside,
        folder_attributes=frozenset(rated.table.columns) - RESERVED - {USUAL_COLUMN},
        folder_placed=folder.placed | contents.placed_layers(),
    )


def _warn_of_annotators(table: Table, options: ReadOptions) -> None:
    if USUAL_COLUMN in table.columns and USUAL_COLUMN not in getattr(options, "ignore", ()):
        table.log.warn(
            table.source,
            "column 'annotator' is read as an ordinary attribute; --annotators annotator reads "
            "the rows of each annotator apart",
        )


def _contents(table: Table, options: ReadOptions, folder: Survey, is_split: bool) -> Contents:
    """With `is_split`, the table is a `Rated` one."""
    table, cell = split_cells(table, options.separator)
    ids, label, choice = (table.column(name) for name in ("sentence", "label", "choice"))
    is_nothing = label.equals("")
    table.refuse(ids.equals(""), "the sentence is blank; give every row its sentence's id")
    table.refuse(
        is_nothing & choice.equals(""),
        "the label is blank; give one, or a choice if this row is its empty alternative",
    )
    sentence, first = dense(ids.codes)
    # No choice reaches beyond the rows of one annotator on one sentence.
    who = table.column(USUAL_COLUMN)
    visit, first_of_visit = number_rows(sentence, who.codes) if is_split else (sentence, first)
    spans = _spans(table)
    weight = table.numbers("weight")
    marks = Marks(
        visit,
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
    reserved = RESERVED | {USUAL_COLUMN} if is_split else RESERVED
    is_respelt = options.ignore_case or len(renamed.values) < len(label.values)
    everything = Layer(
        sentence=sentence,
        label=renamed,
        spans=(spans,),
        line=table.lines,
        alternative=alternative,
        alternatives=alternatives,
        attributes={name: c for name, c in table.columns.items() if name not in reserved},
        weight=loose_weights(weight, alternative),
        written_label=label.codes if is_respelt else None,
    )
    names = table.column("layer").map(lambda name: name or "item")
    unit = number_rows(visit, names.codes)[0] if len(names.values) > 1 else visit
    everything = with_rivals(everything, table, unit, cell, options, is_split)
    rows = _rows_by_layer(names, is_nothing)
    layers = {
        name: _with_rules(everything.take(own).as_read(), name in folder.placed)
        for name, own in rows.items()
    }
    raters = None
    if is_split:
        seen = ints(who.codes[first_of_visit]), sentence[first_of_visit]
        raters = Raters(who.values, {n: ints(who.codes[own]) for n, own in rows.items()}, seen)
    sentences = Sentences(ids.take(first).texts(), table.lines[first])
    has_commas = any(table.marks_seen(name).comma for name in NUMERIC)
    layout = {"decimal_mark": "comma"} if has_commas else {}
    return TableContents(
        table.source,
        "table",
        sentences,
        layers,
        None,
        table.log,
        layout=layout,
        raters=raters,
        spellings=label.values if options.ignore_case else (),
    )


def _rows_by_layer(names: Codes, is_nothing: Mask) -> dict[str, Ints | slice]:
    if len(names.values) == 1 and len(names) and not is_nothing.any():
        # A slice spares a copy of every column.
        return {names.values[0]: slice(None)}
    items = np.flatnonzero(~is_nothing)
    names = names.take(items).sorted()
    by_layer = Index(names.codes, len(names.values))
    return {name: items[by_layer.rows_of(number)] for number, name in enumerate(names.values)}


def _with_rules(layer: Layer, is_placed_elsewhere: bool) -> Layer:
    if is_placed_elsewhere or layer.has_positions:
        return layer
    return replace(layer, rules=LayerRules(rates="document"))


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
