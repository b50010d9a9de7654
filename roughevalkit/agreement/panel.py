"""What all annotators say on one layer of some sentences, in one table.

An item is an annotation, whoever gives it. An entry is one annotator's giving of an item. A seat is
one annotator's having seen a sentence, whether they marked anything there or not.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from roughevalkit.agreement.alignment import Meeting
from roughevalkit.annotations import CERTAIN, Alternatives, Contents, Layer, Spans
from roughevalkit.annotations.layer import stack
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    count,
    filled,
    ints,
    joined,
    marked,
    number_rows,
    owners,
)
from roughevalkit.options import Options
from roughevalkit.problems import Log


def seats_of(meeting: Meeting, numbers: Mapping[str, int]) -> tuple[Ints, Ints]:
    """The annotator and the sentence of each seat."""
    if raters := meeting.files[0].raters:
        return _numbered(meeting.files[0], numbers)[raters.seen[0]], raters.seen[1]
    sentences = [np.flatnonzero(own) for own in meeting.saw]
    annotators = ints([numbers[file.annotator or ""] for file in meeting.files])
    return np.repeat(annotators, list(map(len, sentences))), joined(sentences)


def _numbered(file: Contents, numbers: Mapping[str, int]) -> Ints:
    return ints(
        [numbers[name] for name in (file.raters.names if file.raters else [file.annotator or ""])]
    )


class Panel:
    def __init__(
        self,
        batch: str,
        name: str,
        meeting: Meeting,
        numbers: Mapping[str, int],
        options: Options,
        log: Log,
    ) -> None:
        """`numbers` gives each annotator's place among all, in the order of their names."""
        self.batch, self.name, self.meeting, self.options = batch, name, meeting, options
        self.annotators, self.text = len(numbers), meeting.files[0].text
        self._files = [n for n, file in enumerate(meeting.files) if name in file.layers]
        layers = [meeting.layer(number, name) for number in self._files]
        rows, annotator = _stacked(layers), self._annotator_by_row(layers, numbers)
        self._row_file = np.repeat(self._files, list(map(len, layers)))
        self._source_row = joined([layer.source_rows() for layer in layers])

        self.seat_annotator, self.seat_sentence = self._seats(rows, annotator, numbers)
        self.viewers = count(self.seat_sentence, len(meeting.sentences))
        """By sentence, the number of annotators who saw it."""
        seats, wanted = (
            self._key(self.seat_annotator, self.seat_sentence),
            self._key(annotator, rows.sentence),
        )
        seat = np.searchsorted(seats, wanted)
        kept = np.flatnonzero(np.append(seats, -1)[seat] == wanted)
        if len(kept) < len(rows):
            rows, seat = rows.take(kept), seat[kept]
            self._row_file, self._source_row = self._row_file[kept], self._source_row[kept]

        item, self._first_row = number_rows(*rows.identity())
        self.items = replace(rows.take(self._first_row), rules=replace(rows.rules, wildcard=None))
        entry, first = number_rows(item, seat)
        self.entry_item, self.entry_seat = item[first], seat[first]
        # Among several files, a line number would not say which one repeats an item.
        own_log = log if len(layers) == 1 else Log()
        self.own = item_choices(rows, entry, meeting.files[0].source, name, own_log)
        """Every annotator's choices, among entries."""

    def _key(self, annotator: Ints, sentence: Ints) -> Ints:
        return sentence * self.annotators + annotator

    def _annotator_by_row(self, layers: list[Layer], numbers: Mapping[str, int]) -> Ints:
        files = [self.meeting.files[number] for number in self._files]
        if raters := files[0].raters:
            return _numbered(files[0], numbers)[raters.of_items[self.name][layers[0].source_rows()]]
        return joined([_numbered(file, numbers) for file in files])[
            owners(ints(list(map(len, layers))))
        ]

    def _seats(self, rows: Layer, annotator: Ints, numbers: Mapping[str, int]) -> tuple[Ints, Ints]:
        """Sorted by sentence, then by annotator."""
        meeting, absent = self.meeting, self.options.absent
        if self.text is not None:
            # A file without the layer, such as a tagger's without arcs, has no say on it.
            saw = [own & (n in self._files) for n, own in enumerate(meeting.saw)]
            annotator, sentence = seats_of(replace(meeting, saw=saw), numbers)
        elif (absent or ("unseen" if self._is_unplaced else "nothing")) == "unseen":
            annotator, sentence = (
                (annotator, rows.sentence) if self._is_unplaced else seats_of(meeting, numbers)
            )
        elif meeting.files[0].raters:
            everyone, sentences = _numbered(meeting.files[0], numbers), len(meeting.sentences)
            annotator, sentence = (
                np.tile(everyone, sentences),
                owners(filled(sentences, len(everyone))),
            )
        else:
            annotator, sentence = seats_of(meeting, numbers)
        _, first = number_rows(self._key(annotator, sentence))
        return annotator[first], sentence[first]

    @cached_property
    def _is_unplaced(self) -> bool:
        return not any(self.name in file.placed_layers() for file in self.meeting.files)

    def sources(self, items: Ints) -> tuple[Ints, Ints]:
        """For each item, a file of the meeting that has it, and its source row there."""
        return self._row_file[self._first_row[items]], self._source_row[self._first_row[items]]

    @cached_property
    def extent(self) -> Spans:
        """By item, where it stands."""
        own, words = self.items.spans[0], self.meeting.word_extents
        return words.take(own.start) if words and self.items.rules.by_word else own

    @cached_property
    def place(self) -> tuple[Ints, Ints]:
        """Numbers the items' first spans. Also gives each number's first item."""
        return number_rows(*self.items.spans[0].columns())

    @cached_property
    def entries_by_seat(self) -> Index:
        return Index(self.entry_seat, len(self.seat_sentence))

    @cached_property
    def seats_by_sentence(self) -> Index:
        return Index(self.seat_sentence, len(self.viewers))

    @cached_property
    def is_decided(self) -> Mask:
        """By entry: whether its annotator surely gives it."""
        return marked(len(self.entry_item), self.own.decided)

    @cached_property
    def is_certain(self) -> bool:
        return not self.own.choices and len(self.own.decided) == len(self.entry_item)

    @cached_property
    def matches_by_identity(self) -> bool:
        options, rules = self.options, self.items.rules
        is_exact = options.match == "exact" or rules.by_word or rules.rates == "document"
        return is_exact and not options.unlabelled and not self.items.format_columns

    @cached_property
    def rates(self) -> str | None:
        """What each annotator gives one rating to: "document", "word" or nothing."""
        spans = self.items.spans[0]
        if self.text is not None or self.items.rules.rates or not len(spans):
            return self.items.rules.rates
        # A table rates words if all who saw a sentence have a row for each of its words.
        filled_in = len(number_rows(self.place[0][self.entry_item], self.entry_seat)[1])
        is_full = filled_in == self.viewers[self.items.sentence[self.place[1]]].sum()
        return "word" if is_full and (spans.end - spans.start == 1).all() else None


def _stacked(layers: list[Layer]) -> Layer:
    """The rows of all files, with their choices."""
    known, alternative = Alternatives.none(), []
    for layer in layers:
        is_certain = layer.alternative == CERTAIN
        alternative.append(np.where(is_certain, CERTAIN, layer.alternative + len(known)))
        known = known.extended(Alternatives(layer.alternatives.choice, layer.alternatives.weight))
    return replace(stack(layers), alternative=joined(alternative), alternatives=known)
