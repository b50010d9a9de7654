"""Picked items as rows of text, by the name of their column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
import pandas as pd

from roughevalkit.annotations import UNPLACED, Codes
from roughevalkit.arrays import Ints, joined, marked
from roughevalkit.formats.draft import Draft, Offers, Original, Part
from roughevalkit.formats.open_choices import Mark, marks_of, weight_text
from roughevalkit.formats.table.build import TableContents
from roughevalkit.problems import Log, listing

MARKS = ("choice", "alternative", "weight")


def labels_of(original: Original, layer: str) -> Codes:
    """By row, the label as the table spells it, unless the map renames it."""
    items = original.contents.layers[layer]
    spellings = cast("TableContents", original.contents).spellings
    if not spellings or items.written_label is None:
        return items.label
    return Codes(items.written_label, spellings).map(original.renaming)


def sentence_ids(part: Part) -> list[str]:
    """The lender's spelling comes first, as it may write `3.0` for another file's `3`."""
    own = part.files[0].sentences.ids
    return [*own, *part.contents.sentences.ids[len(own) :]]


def own_columns(draft: Draft) -> list[str]:
    """The attributes of the lenders, and those that all files with items have."""
    layers = (
        layer
        for part in draft.parts
        for layer in (*part.contents.layers.values(), *(x.items for x in part.layers.values()))
    )
    return list({name: None for layer in layers for name in layer.attributes})


def table_rows(
    draft: Draft, part: Part, layer: str, picked: Offers, rows: Ints, log: Log
) -> pd.DataFrame:
    """Some picked items of tables, each with the cells of the file that it comes from."""
    frames, kept = [], own_columns(draft)
    # Where the lender has no positions, those of the others took no part in the vote.
    is_placed = bool(part.contents.placed_layers()) or not any(map(len, part.own.values()))
    for file in np.unique(picked.file[rows]).tolist():
        own, original = rows[picked.file[rows] == file], draft.originals[file]
        items = original.contents.layers[layer].take(picked.row[own])
        columns = {"label": labels_of(original, layer).take(picked.row[own]).texts()}
        others = {name: column.texts() for name, column in items.attributes.items()}
        if items.has_positions:
            for name, values in (("start", items.spans[0].start), ("end", items.spans[0].end)):
                texts = np.where(items.spans[0].start == UNPLACED, "", values.astype(str))
                (columns if is_placed else others)[name] = texts.tolist()
        columns |= {name: others.pop(name) for name in kept if name in others}
        if lost := [name for name, texts in others.items() if any(texts)]:
            message = f"column {listing(lost)} is not written, since the first file lacks it"
            log.warn(original.contents.source, message)
        frames.append(pd.DataFrame(columns, index=own, dtype=object))
    frame = pd.concat(frames or [pd.DataFrame({"label": []}, dtype=object)]).sort_index()
    for name, column in picked.items.attributes.items():
        spelt = _lenders_spellings(part, name)
        frame[name] = [spelt.get(text, text) for text in column.take(rows).texts()]
    frame["layer"] = layer
    return frame


def _lenders_spellings(part: Part, attribute: str) -> dict[str, str]:
    """A file that had both `3` and `3.0` would mean two things by them."""
    spelt: dict[str, str] = {}
    for name, own in part.own.items():
        if len(own):
            plain, written = (x.attributes[attribute] for x in (own, part.contents.layers[name]))
            if plain.values is not written.values:
                spelt |= zip(plain.texts(), written.texts(), strict=True)
    return spelt


def table_marks(part: Part, picked: Offers, named: Counter[int], log: Log) -> dict[int, Mark]:
    marks, items = marks_of(picked.items, named), picked.items
    rows = np.fromiter(marks, np.int64, len(marks))
    choice, sentence = items.alternatives.choice[items.alternative[rows]], items.sentence[rows]
    home = np.zeros(items.alternatives.choices, dtype=np.int64)
    home[choice] = sentence
    message = "choice reaches into another sentence, and is written as a choice in each"
    split = np.unique(sentence[home[choice] != sentence])
    part.contents.sentences.warn(split, part.contents.source, message, log)
    return marks


def mark_cells(mark: Mark) -> dict[str, str]:
    return dict(zip(MARKS, (mark.choice, mark.alternative, weight_text(mark.weight)), strict=True))


def empty_alternatives(marks: Mapping[int, Mark], sentence: Ints) -> dict[int, dict[str, str]]:
    """The marks of each row with no label, by the last row of its choice."""
    last = {(sentence[row], mark.choice): row for row, mark in marks.items() if mark.nothing}
    return {
        row: mark_cells(marks[row]._replace(alternative="", weight=marks[row].nothing))
        for row in last.values()
    }


def warn_of_lost_sentences(part: Part, picks: Sequence[Offers], log: Log) -> None:
    size = len(part.contents.sentences)
    offered, picked = (
        marked(size, joined([offers.items.sentence for offers in own]))
        for own in (part.layers.values(), picks)
    )
    message = (
        "sentence gets no row, since nothing is picked there; `score` takes it as having no item, "
        "but --missing skip and --absent unseen take it as not seen"
    )
    # A table may list a sentence with nothing but an empty alternative.
    lost = (offered | (part.contents.text is None)) & ~picked & part.written
    part.contents.sentences.warn(np.flatnonzero(lost), part.contents.source, message, log)
