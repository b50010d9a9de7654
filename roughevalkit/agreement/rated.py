"""Turns a layer that rates documents or words into the ratings that coefficients need."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.agreement.packed import Keep, Kept
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.agreement.votes import by_ballot
from roughevalkit.arrays import (
    Ints,
    count,
    dense,
    filled,
    ints,
    joined,
    number_rows,
    number_sequences,
    offsets,
    smallest,
)
from roughevalkit.errors import InputError
from roughevalkit.problems import quote

_Value = tuple[tuple[str, str], ...]
"""The text and the label of each category in a rating."""
_Place = tuple[str, str, int]
"""A category's text, and a file and a line that have it."""

RATINGS_PER_RUN = 250_000


@dataclass(frozen=True, eq=False)
class _Part:
    """The fields of `Ratings` for one panel, numbered within it."""

    unit: Ints
    annotator: Ints
    rating: Ints
    value: Ints
    sentence: Ints
    sentences: int


@dataclass(frozen=True, eq=False)
class Rated:
    """What is kept of a panel's ratings."""

    part: Kept[_Part]
    values: Kept[Sequence[_Value]]
    source: str
    places: Kept[Sequence[_Place]]
    """The first of each category, where an error may have to say that it is no number."""

    @classmethod
    def of(cls, panel: Panel, needs_numbers: bool, keep: Keep) -> Rated:
        category, categories = _categories(panel)
        part, values = _part(panel, category, categories)
        places = _first_places(panel, category, categories) if needs_numbers else []
        return cls(keep(part), keep(values), panel.meeting.files[0].source, keep(places))


class Runs:
    """A layer's ratings, in runs of sentences that are made anew whenever they are needed."""

    def __init__(self, parts: Sequence[tuple[Rated, Ints]]) -> None:
        """With each part come the numbers that its annotators have among all."""
        self._parts, met = parts, dict[_Value, int]()
        own = [ints([met.setdefault(x, len(met)) for x in part.values()]) for part, _ in parts]
        values = sorted(met)
        place = np.argsort(ints([met[value] for value in values])).astype(np.int32)
        self._numbers = [place[numbers] for numbers in own]
        self.values = [tuple(text for text, _ in value) for value in values]
        self._labels = [frozenset(label for _, label in value) for value in values]
        self._only: Ratings | None = None

    def __iter__(self) -> Iterator[Ratings]:
        if self._only:
            yield self._only
            return
        held: list[_Part] = []
        size = before = 0
        for (rated, annotators), numbers in zip(self._parts, self._numbers, strict=True):
            if size >= RATINGS_PER_RUN:
                yield self._joined(held)
                held, size = [], 0
            own = rated.part()
            renumbered = annotators[own.annotator], own.rating, ints(numbers[own.value])
            held.append(_Part(own.unit, *renumbered, before + own.sentence, own.sentences))
            size, before = size + len(own.unit), before + own.sentences
        last = self._joined(held)
        self._only = last if len(held) == len(self._parts) else None
        yield last

    def _joined(self, parts: Sequence[_Part]) -> Ratings:
        def in_a_row(columns: list[Ints], sizes: list[int]) -> Ints:
            return joined([own + n for own, n in zip(columns, offsets(ints(sizes)), strict=False)])

        return Ratings(
            unit=in_a_row([x.unit for x in parts], [len(x.sentence) for x in parts]),
            annotator=joined([x.annotator for x in parts]),
            rating=in_a_row([x.rating for x in parts], [len(x.unit) for x in parts]),
            value=joined([x.value for x in parts]),
            sentence=joined([x.sentence for x in parts]),
            values=self.values,
            labels=self._labels,
        )

    def not_a_number(self, number: int, level: str) -> InputError:
        """The error for a value that a level cannot measure, at the first line that has it."""
        value, wanted = self.values[number], "a number from 0" if level == "ratio" else "a number"
        remedy = "rename labels to numbers with --map, or use --level nominal"
        for text, source, line in (own for rated, _ in self._parts for own in rated.places()):
            if text in value:
                found = quote(text) if len(value) == 1 else f"the set {quote(', '.join(value))}"
                message = f"{found} is not {wanted}, which --level {level} needs; {remedy}"
                return InputError(message, source, line)
        message = f"a document that was seen has no rating, where --level {level} needs {wanted}"
        return InputError(f"{message}; use --level nominal", self._parts[0][0].source)


def _part(
    panel: Panel, category: Ints, categories: Sequence[tuple[str, str]]
) -> tuple[_Part, list[_Value]]:
    if panel.rates == "document":
        # An annotator who saw a document and gave it no label rates it as "nothing".
        rating, seat = panel.entry_seat, np.arange(len(panel.seat_sentence))
        unit, first = dense(panel.seat_sentence)
    else:
        # But one who cuts the text differently has not rated this word at all.
        word = panel.place[0][panel.entry_item]
        rating, example = number_rows(word, panel.entry_seat)
        seat, (unit, first) = panel.entry_seat[example], dense(word[example])
    fields = unit, panel.seat_annotator[seat]
    sentences = panel.seat_sentence[seat[first]], len(panel.viewers)
    if panel.is_certain and count(rating, 1).max() < 2:
        said = filled(len(seat), len(categories))
        said[rating] = category[panel.entry_item]
        value, used = dense(said)
        known: list[_Value] = [*((own,) for own in categories), ()]
        return _Part(*fields, np.arange(len(seat)), value, *sentences), [
            known[n] for n in said[used]
        ]

    ways = by_ballot(panel, panel.own, rating, len(seat), panel.entry_item)
    members = category[panel.entry_item[ways.item]]
    _, distinct = number_rows(ways.alternative, members)
    members, sizes = members[distinct], count(ways.alternative[distinct], len(ways.choice))
    value, example = number_sequences(members, sizes)
    starts = offsets(sizes)
    values = [
        tuple(sorted(categories[n] for n in members[starts[x] : starts[x + 1]])) for x in example
    ]
    _, offers = number_rows(ways.choice, value)
    return _Part(*fields, ways.choice[offers], value[offers], *sentences), values


def _categories(panel: Panel) -> tuple[Ints, list[tuple[str, str]]]:
    """By item its category, and by category its text and its label."""
    items = panel.items
    details = {**items.attributes, **items.label_details}
    distance = filled(len(items), 0)
    if items.rules.has_dependent:
        head = items.spans[1].start
        distance = np.where(head < 0, 0, head - items.spans[0].start)
    category, first = number_rows(items.label.codes, distance, *(x.codes for x in details.values()))

    def text(item: int) -> str:
        arc = [f"{distance[item]:+}" if distance[item] else "root"] * items.rules.has_dependent
        more = [f"{name}={column[item]}" for name, column in details.items() if column[item]]
        return " ".join(filter(None, [items.label[item], *arc, *more]))

    return category, [(text(item), items.label[item]) for item in first.tolist()]


def _first_places(
    panel: Panel, category: Ints, categories: Sequence[tuple[str, str]]
) -> list[_Place]:
    first = np.sort(smallest(category, np.arange(len(category)), len(categories)))
    files, (file, row) = panel.meeting.files, panel.sources(first)
    return [
        (categories[own][0], files[n].source, int(files[n].layers[panel.name].line[at]))
        for own, n, at in zip(category[first].tolist(), file.tolist(), row.tolist(), strict=True)
    ]
