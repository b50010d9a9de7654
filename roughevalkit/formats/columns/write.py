"""Writes a resolution by patching the tags of the first file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import cast

import numpy as np

from roughevalkit.annotations import Codes, Text
from roughevalkit.arrays import Mask, ints, joined, marked, owners
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.layers import tag_layers
from roughevalkit.formats.columns.sheet import Edit
from roughevalkit.formats.columns.tagger import Tagger, Tags
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.formats.patches import (
    after_an_empty_line,
    as_list,
    check_loose_comments,
    new_id,
    patched,
    without_weights,
)
from roughevalkit.formats.sentence_picks import unshared, with_a_choice
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.problems import Log

_LISTED = "sentence stays open as an n-best list, which does hold the weights"


def write(draft: Draft, log: Log) -> bytes:
    tagger, (first, *others) = Tagger(draft), draft.parts
    ids = {name for part in draft.parts for name in part.contents.sentences.ids}
    draft.whole.note_ids(lambda: ids)
    data = patched(tagger.first.data, _FirstFile(first, tagger, ids, draft.whole).edits(log))
    added: list[str] = []
    for part in others:
        added += _added(part, draft, tagger, ids, len(first.written) + len(added), log)
    data = after_an_empty_line(data.decode(), added).encode()
    return draft.originals[first.contents.serial].restored(data)


class _FirstFile:
    def __init__(self, part: Part, tagger: Tagger, ids: set[str], whole: WholeFile) -> None:
        self._part, self._tagger, self._ids, self._whole = part, tagger, ids, whole
        self._sheet = sheet = tagger.first
        self._sentence = owners(np.diff(sheet.first_tokens))
        text = cast("Text", part.contents.text)
        self._written = {x: sheet.column(x).cells.take(sheet.rows) for x in part.layers}
        self._renamed = {
            layer: cells.map(partial(tagger.styles[layer].renamed, renaming=tagger.renaming))
            for layer, cells in self._written.items()
        }
        picked = {layer: tagger.in_tokens(part, layer, text) for layer in part.layers}
        self._is_due = {layer: self._due(layer, own) for layer, own in picked.items()}
        self._picks = {x: tagger.by_sentence(x, own, self._is_due[x]) for x, own in picked.items()}
        self._meaning = {layer: cache(style.meaning) for layer, style in tagger.styles.items()}

    def _due(self, layer: str, picked: Offers) -> Mask:
        """By sentence: whether it has a choice, or its cells would not be read as the picks."""
        sheet, style, cells = self._sheet, self._tagger.styles[layer], self._renamed[layer]
        # In a blank text, positions count tokens.
        text = blank_text(sheet.first_tokens)
        column = Column(sheet.source, cells.codes, cells.values, sheet.rows, text, Log())
        read = tag_layers(column, style.notation, style.options)[0][layer]
        lost, gained = unshared(read, picked.items)
        has_marks = self._sentence[self._written[layer].where(style.is_open)]
        differing = joined([read.sentence[lost], picked.items.sentence[gained], has_marks])
        size = len(sheet.is_listed)
        return marked(size, differing) | with_a_choice(self._part.layers[layer].items, size)

    def edits(self, log: Log) -> Iterator[Edit]:
        sheet, tagger = self._sheet, self._tagger
        cells = {
            x: np.array(own.values, dtype=object)[own.codes] for x, own in self._renamed.items()
        }
        lists = []
        for n in np.flatnonzero(np.any([sheet.is_listed, *self._is_due.values()], axis=0)).tolist():
            picks = {layer: own[n] for layer, own in self._picks.items() if self._is_due[layer][n]}
            start, end = sheet.first_tokens[n : n + 2]
            if tagger.needs_list(picks, sheet.is_listed[n]):
                lists.append(n)
                same = {layer: own[start:end].tolist() for layer, own in cells.items()}
                bodies = [
                    (weight, sheet.body(n, same | self._cells(n, tags)))
                    for weight, tags in tagger.entries(picks)
                ]
                listed = as_list(sheet.head(n), sheet.ids[n] or self._new_id(n), bodies)
                yield sheet.blocks.start[n], sheet.blocks.end[n], listed.encode()
                continue
            for layer, own in self._cells(n, tagger.tags(picks)).items():
                cells[layer][start:end] = own
            if sheet.is_listed[n]:
                head = without_weights(sheet.head(n)).encode()
                yield sheet.blocks.start[n], sheet.bodies.start[n], head
                yield sheet.bodies.end[n], sheet.blocks.end[n], b""
        is_free = ~marked(len(sheet.is_listed), ints(lists))[self._sentence]
        for layer, written in self._written.items():
            is_changed = cells[layer] != np.array(written.values, dtype=object)[written.codes]
            is_changed |= sheet.column(layer).has_more[sheet.rows]
            tokens = np.flatnonzero(is_changed & is_free)
            yield from sheet.edits(layer, tokens.tolist(), cells[layer][tokens].tolist())
        self._part.contents.sentences.warn(ints(lists), sheet.source, _LISTED, log)
        check_loose_comments(sheet.data, bool(lists or sheet.is_listed.any()), self._whole)

    def _new_id(self, sentence: int) -> str:
        name = new_id(self._part.contents.sentences.earlier + sentence + 1, self._ids)
        self._whole.claim_ids([name])
        return name

    def _cells(self, sentence: int, tags: Tags) -> dict[str, list[str]]:
        """A cell stays as it is written if it says the same, or if a plain tag has no pick."""
        start, end = self._sheet.first_tokens[sentence : sentence + 2].tolist()
        found = {}
        for layer, tagged in tags.items():
            outside, meaning = self._tagger.styles[layer].outside, self._meaning[layer]
            written = self._written[layer].take(slice(start, end)).texts()
            found[layer] = cells = self._renamed[layer].take(slice(start, end)).texts()
            for n, old in enumerate(written):
                new = tagged.get(start + n) or outside or cells[n]
                is_same = old == new or (meaning(old) and meaning(old) == meaning(new))
                cells[n] = old if is_same else new
        return found


def _added(
    part: Part, draft: Draft, tagger: Tagger, ids: set[str], before: int, log: Log
) -> list[str]:
    """The sentences that the first file lacks, in its layout. `before` are written already."""
    contents, text, first = part.contents, cast("Text", part.contents.text), tagger.first
    sheet = tagger.sheet(contents.serial) if contents.format == "columns" else None
    layers = [layer for layer in tagger.styles if layer in part.layers]
    if sheet is None:
        text = _cut_at_items(text, [draft.picked(part, layer) for layer in layers])
    picks = {
        x: tagger.by_sentence(x, tagger.in_tokens(part, x, text), part.written) for x in layers
    }
    has_lines = sheet is not None and sheet.is_laid_out_like(first)
    sentences = np.flatnonzero(part.written & (np.diff(text.first_tokens) > 0))
    if not has_lines and any(x.grid.width > 1 + len(layers) for x in (first, sheet) if x):
        message = (
            f"sentence is added in the layout of {first.source}, with only its tokens and tags"
        )
        contents.sentences.warn(sentences, contents.source, message, log)

    def body(sentence: int, tags: Tags) -> str:
        tokens = range(*text.first_tokens[sentence : sentence + 2])
        cells = {
            layer: [tags.get(layer, {}).get(n) or style.outside or "_" for n in tokens]
            for layer, style in tagger.styles.items()
        }
        if sheet and has_lines:
            return sheet.body(sentence, cells)
        return first.new_body([text.tokens[n] for n in tokens], cells)

    added, lists = list[str](), []
    for n in sentences.tolist():
        lines = sheet.head(n).splitlines(keepends=True) if sheet else []
        head = without_weights("".join(line for line in lines if line.startswith("#")))
        own = {layer: picks[layer][n] for layer in layers}
        if tagger.needs_list(own, bool(sheet and sheet.is_listed[n])):
            name = (sheet and sheet.ids[n]) or new_id(before + len(added) + 1, ids)
            added.append(as_list(head, name, [(w, body(n, x)) for w, x in tagger.entries(own)]))
            lists.append(n)
        else:
            added.append(head + body(n, tagger.tags(own)))
    contents.sentences.warn(ints(lists), contents.source, _LISTED, log)
    return added


def _cut_at_items(text: Text, layers: list[Offers]) -> Text:
    """An export has no tokens to keep, so its words are cut wherever a span starts or ends."""
    edges = [edge for own in layers for edge in (own.items.spans[0].start, own.items.spans[0].end)]
    bounds = np.unique(np.clip(joined([text.token_bounds, *edges]), 0, text.token_bounds[-1]))
    words = Codes.of(text.string[a:b] for a, b in pairwise(bounds.tolist()))
    first_tokens = np.searchsorted(bounds, text.sentence_bounds)
    return replace(text, tokens=words, squeezed=words, first_tokens=first_tokens, spaced=None)
