"""Fits the picks to what a columns file has: its layers, its positions and its n-best lists."""

from __future__ import annotations

from dataclasses import replace
from operator import add
from typing import cast

import numpy as np

from roughevalkit.annotations import Spans, Text
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import Ints
from roughevalkit.formats.columns.tagger import Tagger
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.formats.sentence_picks import as_one_choice, with_a_choice
from roughevalkit.problems import Log, quote


def mend(part: Part, draft: Draft, log: Log) -> Part:
    if draft.format != "columns":
        return part
    first = draft.parts[0].contents
    for name in sorted(part.layers.keys() - first.layers.keys()):
        items = len(draft.picked(part, name).items)
        if draft.whole.is_cut:
            items = draft.whole.tell(("left out", name), items, add)()
        if items:
            message = f"has no column for the layer {quote(name)}, so {items} picked"
            log.warn(first.source, f"{message} item{'s are' if items > 1 else ' is'} left out")
    part = replace(part, layers={n: x for n, x in part.layers.items() if n in first.layers})
    if any(file.format != "columns" for file in part.files):
        part = _apart_from_exports(part, draft, log)
    if any(offers.is_open.any() for offers in part.layers.values()):
        part = _with_lists(part, draft)
    return part


def _apart_from_exports(part: Part, draft: Draft, log: Log) -> Part:
    """Beside an export, positions count `_` too, and spans have attributes."""
    contents, old = part.contents, cast("Text", part.contents.text)
    text = Text.of(old.tokens, old.first_tokens)
    last_offset = np.append(np.diff(text.token_bounds) - 1, np.iinfo(np.int64).max)

    def moved(positions: Ints) -> Ints:
        token = np.searchsorted(old.token_bounds, positions, side="right") - 1
        inside = np.minimum(positions - old.token_bounds[token], last_offset[token])
        return cast("Ints", text.token_bounds[token] + inside)

    layers = {}
    for name, offers in part.layers.items():
        picked = draft.picked(part, name).items
        if GAPS[0] in picked.attributes:
            message = "span in several fragments is written as one, with what lies between them"
            has_gaps = picked.sentence[~picked.attributes[GAPS[0]].equals("")]
            contents.sentences.warn(has_gaps, contents.source, message, log)
        start, end = moved(offers.items.spans[0].start), moved(offers.items.spans[0].end)
        spans = Spans(start, np.maximum(end, start + 1))
        layers[name] = replace(offers, items=replace(offers.items, spans=(spans,), attributes={}))
    return replace(part, contents=replace(contents, text=text), layers=layers)


def _with_lists(part: Part, draft: Draft) -> Part:
    """A sentence that will be an n-best list has one choice in each layer."""
    tagger, text, size = Tagger(draft), cast("Text", part.contents.text), len(part.written)
    picked = {name: tagger.in_tokens(part, name, text) for name in part.layers}
    is_open = np.any([with_a_choice(own.items, size) for own in picked.values()], axis=0)
    picks = {name: tagger.by_sentence(name, own, is_open) for name, own in picked.items()}
    was_list = tagger.sheet(part.contents.serial).is_listed
    lists = [
        n
        for n in np.flatnonzero(is_open).tolist()
        if tagger.needs_list({name: own[n] for name, own in picks.items()}, was_list[n])
    ]
    source = part.contents.source
    layers = {name: as_one_choice(own, lists, size, source) for name, own in part.layers.items()}
    return replace(part, layers=layers)
