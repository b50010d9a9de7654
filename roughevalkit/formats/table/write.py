"""Writes a table: the first file with the picks in it if that is a plain one, or else a new one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from roughevalkit.annotations import Codes
from roughevalkit.arrays import count, joined, number_rows, smallest, sort_rows
from roughevalkit.files.delimited import Header, Table, read_table
from roughevalkit.formats.draft import Draft, Original, Part
from roughevalkit.formats.table.annotators import USUAL_COLUMN
from roughevalkit.formats.table.cells import DELIMITERS, extension, joined_rows, written_cell
from roughevalkit.formats.table.converted import converted_rows, unique_names, warn_of_conversion
from roughevalkit.formats.table.headers import RESERVED, header_of, is_wide
from roughevalkit.formats.table.patch import Patch
from roughevalkit.formats.table.rows import (
    MARKS,
    empty_alternatives,
    mark_cells,
    sentence_ids,
    table_marks,
    table_rows,
    warn_of_lost_sentences,
)
from roughevalkit.problems import Log, listing

_FIRST = ("sentence", "layer", "label", "start", "end")


def write(draft: Draft, log: Log) -> bytes:
    first = draft.originals[draft.parts[0].contents.serial]
    is_one_file = len({part.name for part in draft.parts}) == 1
    if first.contents.format != "table":
        warn_of_conversion(draft, log)
    elif first.source and is_one_file and first.contents.raters is None:
        header, table = _read_again(first)
        if _needs_no_option(first, header, table):
            patch = Patch(draft, first, header, table)
            for part in draft.parts:
                patch.add(part, log)
            return first.restored(patch.data())
    return _new_table(draft, log)


def _read_again(original: Original) -> tuple[Header, Table]:
    header = header_of(original.contents.source, original.data, original.options, Log())
    return header, read_table(original.contents.source, original.data, header, Log())


def _needs_no_option(original: Original, header: Header, table: Table) -> bool:
    separator, gap = original.options.separator, original.options.na
    labels = table.column("label").used()
    return header.names == header.written and not any(
        (separator and separator in label) or (gap and label == gap) for label in labels
    )


def _new_table(draft: Draft, log: Log) -> bytes:
    parts = zip(draft.parts, _sentence_names(draft, log), strict=True)
    frames = [_rows_of(draft, part, names, log) for part, names in parts]
    frame = pd.concat(frames, ignore_index=True).fillna("")
    if draft.parts[0].contents.format == "table" and (frame["layer"] == "item").all():
        del frame["layer"]
    others = [name for name in frame.columns if name not in (*_FIRST, *MARKS)]
    names = [name for name in (*_FIRST, *others, *MARKS) if name in frame.columns]
    delimiter = DELIMITERS.get(extension(draft.name), ",")
    columns = (
        Codes.of([name, *frame[name].tolist()]).map(lambda x: written_cell(x, delimiter)).texts()
        for name in names
    )
    return joined_rows(map(delimiter.join, zip(*columns, strict=True)), delimiter, draft.name)


def _sentence_names(draft: Draft, log: Log) -> Iterator[list[str]]:
    """By part. The ids of a folder hold within one file, so they get its name before them."""

    def prefix(part: Part) -> str:
        return part.name and f"{PurePosixPath(part.name.removesuffix('.gz')).with_suffix('')}:"

    lender, used = draft.parts[0].contents, Counter[str]()
    if lender.format != "table":
        yield from (unique_names(part, prefix(part), used) for part in draft.parts)
        return
    ids = [sentence_ids(part) for part in draft.parts]
    if clash := len(set().union(*ids)) < sum(map(len, ids)):
        message = "ids repeat from file to file, so each is written after the name of its file"
        log.warn(lender.folder or lender.source, message)
    for part, own in zip(draft.parts, ids, strict=True):
        yield [prefix(part) + name for name in own] if clash else own


def _rows_of(draft: Draft, part: Part, names: list[str], log: Log) -> pd.DataFrame:
    """Sentence by sentence. The rows of a choice stay together, where its first item stands."""
    frames = [pd.DataFrame(columns=["layer", "label"], dtype=object)]
    sentences, picks, named = [], [], Counter[int]()
    for layer in part.layers:
        picked = draft.picked(part, layer)
        place = np.arange(len(picked.items))
        if part.contents.format == "table":
            frame = table_rows(draft, part, layer, picked, place, log)
        else:
            renaming = draft.originals[part.contents.serial].renaming
            frame, picked = converted_rows(part, layer, picked, renaming, log)
        items, order = picked.items, place
        if marks := table_marks(part, picked, named, log):
            rows, empty = np.array(list(marks)), empty_alternatives(marks, items.sentence)
            choice = items.alternatives.choice[items.alternative[rows]]
            place[rows] = smallest(choice, rows, items.alternatives.choices)[choice]
            frame = frame.join(pd.DataFrame(list(map(mark_cells, marks.values())), index=rows))
            frame = pd.concat(
                [frame, pd.DataFrame(list(empty.values()), index=list(empty)).assign(layer=layer)]
            )
            order = sort_rows(
                place[frame.index.to_numpy(int)], items.alternative[frame.index.to_numpy(int)]
            )
        frames.append(frame.iloc[order])
        sentences.append(items.sentence[frames[-1].index.to_numpy(int)])
        picks.append(picked)
    warn_of_lost_sentences(part, picks, log)
    sentence = joined(sentences)
    order = np.argsort(sentence, kind="stable")
    frame = pd.concat(frames, ignore_index=True).iloc[order]
    frame["sentence"] = Codes(sentence[order], names).texts()
    if part.contents.format == "table":
        ids = Codes(sentence[order], sentence_ids(part)).texts()
        for name, by_id in _about_items(draft, part, log).items():
            frame[name] = [by_id.get(own, "") for own in ids]
    return frame


def _about_items(draft: Draft, part: Part, log: Log) -> dict[str, dict[str, str]]:
    """The columns that a rating table sets aside and that tell of the item, as its text does.

    One that differs from rating to rating, as a time does, would keep rows from matching.
    """
    kept: dict[str, dict[str, str]] = {}
    for serial in dict.fromkeys(file.serial for file in part.files):
        original = draft.originals[serial]
        aside = original.contents.set_aside
        if aside and original.source and serial == part.contents.serial:
            header, table = _read_again(original)
            wide = is_wide(header.names, original.options)
            ids = next(iter(table.columns.values())) if wide else table.columns["sentence"]
            # With one rating for each item, every column would pass.
            can_tell = wide or count(ids.codes, 1).max() > 1
            for name, column in table.columns.items():
                first = number_rows(ids.codes, column.codes)[1]
                is_constant = can_tell and count(ids.codes[first], 1).max() < 2
                if name in aside - RESERVED - {USUAL_COLUMN} and is_constant:
                    kept[name] = dict(
                        zip(ids.take(first).texts(), column.take(first).texts(), strict=True)
                    )
        if dropped := sorted(aside - kept.keys()):
            message = f"column {listing(dropped)} is no part of a rating, and is not written"
            log.warn(original.contents.folder or original.contents.source, message)
    return kept
