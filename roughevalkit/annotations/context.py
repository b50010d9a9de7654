"""The attributes of an item beside its label: its words, their context, and the other layers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from roughevalkit.annotations.codes import Codes, is_nfc, nfc
from roughevalkit.annotations.contents import Contents, RunningWords
from roughevalkit.annotations.layer import GAPS, STAND_IN, Layer
from roughevalkit.annotations.places import Places, joined_texts
from roughevalkit.annotations.spans import Spans, spans_beside
from roughevalkit.arrays import Ints, Mask, count, filled, number_rows, ranges, sort_rows

NO_VALUE = "\0"
"""A missing value. The blank beyond a sentence's edge is not missing: it is a value."""

_NEIGHBOUR = re.compile(r"(previous|next)([2-9]|[1-9][0-9]{1,2})?")
_SIDES = ("left", "right", "same place")


def has_labels(layer: Layer) -> bool:
    return any(layer.label.values) or not len(layer)


class Context:
    """Describes rows that are placed like the items of one layer of a file."""

    def __init__(self, file: Contents, name: str, fold_words: bool = False) -> None:
        self._file, self._name, self._fold_words = file, name, fold_words
        self._layer = file.layers[name]

    @cached_property
    def words(self) -> RunningWords | None:
        return self._file.running_words(self._layer)

    @cached_property
    def other_layers(self) -> Mapping[str, Layer]:
        layers = {**self._file.word_columns(), **self._file.layers}
        return {name: own for name, own in layers.items() if name != self._name and has_labels(own)}

    def word_attributes(self, reach: int = 1) -> list[str]:
        """With the neighbours up to `reach` words away."""
        if self._file.text is None:
            return []
        steps = ["", *map(str, range(2, reach + 1))][:reach]
        around = [side + step for step in steps for side in ("previous", "next")]
        return ["words", *around, *["head_words"] * self._layer.rules.has_dependent]

    def columns(self) -> list[str]:
        return [name for name in self._layer.attributes if name not in (STAND_IN, *GAPS)]

    def names(self) -> list[str]:
        """`previous2` and `next2` stand for all those that reach further."""
        places = ["sentence", *["start", "end"] * (self._file.text is None)]
        who = ["annotator"] * (self._file.annotator is not None)
        names = [*self.word_attributes(2), *self.columns(), *self.other_layers, *places, *who]
        return list(dict.fromkeys(names))

    def has(self, name: str) -> bool:
        return name in self.names() or bool(self._file.text and _NEIGHBOUR.fullmatch(name))

    def values(self, name: str, rows: Layer) -> Codes:
        """Where two attributes have one name, the first of `names` is meant."""
        if name == "words" and self.words:
            return self._phrases(rows, 0)
        if self.words and (match := _NEIGHBOUR.fullmatch(name)):
            return self._neighbours(rows.spans[0], match[1] == "next", int(match[2] or 1))
        if name in self.word_attributes():
            return self._heads(rows)
        if name in self.columns():
            return rows.attributes[name].map(lambda value: value or NO_VALUE)
        if name in self.other_layers:
            return self.labels_of(name, rows)
        if name == "sentence":
            names = map(self._file.sentences.name, range(len(self._file.sentences)))
            return Codes.of(names).take(rows.sentence)
        if name in ("start", "end"):
            used, number = np.unique(getattr(rows.spans[0], name), return_inverse=True)
            return Codes.of(str(own) if own >= 0 else NO_VALUE for own in used.tolist()).take(
                number
            )
        if name == "annotator" and self._file.annotator:
            return Codes.constant(self._file.annotator, len(rows))
        # Another file of the folder has it.
        return Codes.constant(NO_VALUE, len(rows))

    def spelling(self, words: Codes) -> Codes:
        words = words.map(str.casefold) if self._fold_words else words
        return words if is_nfc(words.values) else words.map(nfc)

    def covered(self, spans: Spans) -> tuple[Ints, Ints, Mask]:
        """The first word of each span, the one after its last, and whether it has them whole."""
        assert self.words is not None
        starts, ends = self.words.spans.start, self.words.spans.end
        if self._layer.rules.by_word:
            return spans.start, spans.end, spans.start >= 0
        first = np.searchsorted(ends, spans.start, side="right")
        after = np.maximum(np.searchsorted(starts, spans.end), first)
        is_whole = after > first
        is_whole[is_whole] = (starts[first[is_whole]] == spans.start[is_whole]) & (
            ends[after[is_whole] - 1] == spans.end[is_whole]
        )
        return first, after, is_whole

    def _phrases(self, rows: Layer, role: int) -> Codes:
        words, spans = self.words, rows.spans[role]
        assert words is not None
        first, after, is_whole = self.covered(spans)
        for name in {GAPS[role], *[STAND_IN] * (role == 0)} & rows.attributes.keys():
            is_whole &= rows.attributes[name].equals("")
        sizes = (after - first) * is_whole
        word = ranges(first, sizes)
        parts, sign = words.form.take(word), " "
        if words.spaced is not None:
            has_space = words.spaced[word] & (word != np.repeat(first, sizes))
            both = Codes.concat([parts, parts.map(" {}".format)])
            parts, sign = both.take(np.arange(len(word)) + len(word) * has_space), ""
        phrases = joined_texts(parts, sizes, sign)
        # What has gaps, cuts a word or is the root, only the format can spell.
        if len(odd := np.flatnonzero(~is_whole)):
            number, example = number_rows(
                *spans.take(odd).columns(), *(own.codes[odd] for own in rows.attributes.values())
            )
            some = rows.take(odd[example])
            texts = Codes.of(self._file.phrases(some, some.spans[role]))
            if role == 0 and STAND_IN in some.attributes:
                stands_in = some.attributes[STAND_IN].texts()
                texts = Codes.of(
                    "" if x else y for x, y in zip(stands_in, texts.texts(), strict=True)
                )
            row = np.arange(len(rows))
            row[odd] = len(rows) + number
            phrases = Codes.concat([phrases, texts]).take(row)
        return self.spelling(phrases)

    def _neighbours(self, spans: Spans, is_next: bool, distance: int) -> Codes:
        words = self.words
        assert words is not None
        first, after, _ = self.covered(spans)
        own = np.clip(after - 1 if is_next else first, 0, len(words.run) - 1)
        wanted = own + distance if is_next else own - distance
        found = np.clip(wanted, 0, len(words.run) - 1)
        is_inside = (found == wanted) & (words.run[found] == words.run[own])
        return _or_else(self.spelling(words.form), np.where(is_inside, found, -1), "")

    def _heads(self, rows: Layer) -> Codes:
        words, (own, head, *_) = self._phrases(rows, 1), rows.spans
        side = np.where(head.start == own.start, 2, head.start > own.start)
        side[head.start < 0] = -1
        number, first = number_rows(words.codes, side)
        pairs = zip(words.take(first).texts(), side[first].tolist(), strict=True)
        return Codes.of(f"{x} ({_SIDES[n]})" if n >= 0 else x for x, n in pairs).take(number)

    def labels_of(self, name: str, rows: Layer) -> Codes:
        """What another layer has at the same place or, with nothing there, at overlapping ones."""
        other = Places.of(self.other_layers[name]).layer
        own, theirs = (self._extents(layer, other.rules.by_word) for layer in (rows, other))
        if self._file.text is None:
            own, theirs = _by_sentence(own, rows.sentence, theirs, other.sentence)
        row, found = spans_beside(own, theirs)
        order = sort_rows(row, theirs.start[found], found)
        sizes = count(row, len(rows))
        labels = joined_texts(other.label.take(found[order]), sizes, " ")
        return _or_else(labels, np.where(sizes > 0, np.arange(len(rows)), -1), NO_VALUE)

    def _extents(self, layer: Layer, other_by_word: bool) -> Spans:
        """Two words of one token have the same characters, so words are compared by number."""
        if other_by_word and self._layer.rules.by_word:
            return layer.spans[0]
        return self._file.characters(layer, layer.spans[0])


def _by_sentence(own: Spans, sentence: Ints, theirs: Spans, other: Ints) -> tuple[Spans, Spans]:
    """Positions that start anew in each sentence, laid end to end. With none, all of it."""
    width = int(max(own.end.max(initial=0), theirs.end.max(initial=0))) + 1

    def laid(spans: Spans, number: Ints) -> Spans:
        whole = spans.where(spans.start >= 0, Spans(filled(1, 0), filled(1, width)))
        return Spans(whole.start + width * number, whole.end + width * number)

    return laid(own, sentence), laid(theirs, other)


def _or_else(column: Codes, rows: Ints, otherwise: str) -> Codes:
    """Some rows of a column, where -1 stands for the text `otherwise`."""
    return Codes.concat([column, Codes.constant(otherwise, 1)]).take(rows)
