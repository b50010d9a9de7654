"""What all annotators say on one layer of some sentences, in one table.

An item is an annotation, whoever gives it. An entry is one annotator's giving of an item. A seat is
one annotator's having seen a sentence, whether they marked anything there or not.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from roughevalkit.agreement.blocks import Block
from roughevalkit.annotations import Spans
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import Index, Ints, Mask, count, marked, number_rows
from roughevalkit.options import Options
from roughevalkit.problems import Log


class Panel:
    def __init__(
        self, batch: str, name: str, block: Block, annotators: int, options: Options, log: Log
    ) -> None:
        meeting, rows = block.meeting, block.rows
        self.batch, self.name, self.meeting, self.options = batch, name, meeting, options
        self.annotators, self.text, self.sentences = (
            annotators,
            meeting.files[0].text,
            block.sentences,
        )
        by_row = rows.sentence * annotators + block.annotator
        seats = by_row if block.seats is None else block.seats[1] * annotators + block.seats[0]
        seats = seats[number_rows(seats)[1]]
        self.seat_sentence, self.seat_annotator = np.divmod(seats, annotators)
        """Sorted by sentence, then by annotator."""
        self.viewers = count(self.seat_sentence, len(self.sentences))
        """By sentence, the number of annotators who saw it."""
        seat = np.searchsorted(seats, by_row)
        kept = np.flatnonzero(np.append(seats, -1)[seat] == by_row)
        if len(kept) < len(rows):
            rows, seat = rows.take(kept), seat[kept]

        item, first = number_rows(*rows.identity())
        self.items = replace(rows.take(first), rules=replace(rows.rules, wildcard=None))
        self._sources = block.sources
        entry, first = number_rows(item, seat)
        self.entry_item, self.entry_seat = item[first], seat[first]
        # Among several files, a line number would not say which one repeats an item.
        own_log = log if len(meeting.files) == 1 else Log()
        self.own = item_choices(rows, entry, meeting.files[0].source, name, own_log, self.sentences)
        """Every annotator's choices, among entries."""

    def sources(self, items: Ints) -> tuple[Ints, Ints]:
        """For each item, a file of the meeting that has it, and its source row there."""
        return self._sources(self.items.source_rows()[items])

    @cached_property
    def extent(self) -> Spans:
        """By item, where it stands."""
        return self.meeting.extent(self.items)

    @cached_property
    def place(self) -> tuple[Ints, Ints]:
        """Numbers the items' first spans. Also gives each number's first item."""
        return number_rows(*self.items.spans[0].columns())

    @cached_property
    def places_filled(self) -> int:
        """The number of places where an annotator has any entry, over all annotators."""
        if count(self.entry_seat, 1).max() < 2:
            return len(self.entry_seat)
        return len(number_rows(self.place[0][self.entry_item], self.entry_seat)[1])

    @property
    def has_one_entry_per_place(self) -> bool:
        return self.places_filled == len(self.entry_item)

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

    @property
    def has_items(self) -> bool:
        return len(self.items) > 0

    @cached_property
    def rates(self) -> str | None:
        """What each annotator gives one rating to: "document", "word" or nothing.

        It is set anew where the layer's other panels show otherwise.
        """
        return self.seems_to_rate

    @cached_property
    def seems_to_rate(self) -> str | None:
        spans = self.items.spans[0]
        if self.text is not None or self.items.rules.rates or not len(spans):
            return self.items.rules.rates
        # A table rates words if all who saw a sentence have a row for each of its words.
        is_full = self.places_filled == self.viewers[self.items.sentence[self.place[1]]].sum()
        return "word" if is_full and (spans.end - spans.start == 1).all() else None
