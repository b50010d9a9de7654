"""Turns a layer that rates documents or words into the ratings that coefficients need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
)
from roughevalkit.errors import InputError
from roughevalkit.problems import quote

_Value = tuple[tuple[str, str], ...]
"""The text and the label of each category in a rating."""


@dataclass(frozen=True, eq=False)
class _Part:
    """The fields of `Ratings` for one panel, numbered within it."""

    unit: Ints
    annotator: Ints
    rating: Ints
    value: Ints
    sentence: Ints
    values: Sequence[_Value]


def ratings_of(panels: Sequence[Panel]) -> Ratings:
    parts = list(map(_part, panels))
    values = sorted({value for part in parts for value in part.values})
    number = {value: n for n, value in enumerate(values)}

    def in_a_row(columns: list[Ints], sizes: list[int]) -> Ints:
        return joined([own + n for own, n in zip(columns, offsets(ints(sizes)), strict=False)])

    return Ratings(
        unit=in_a_row([x.unit for x in parts], [len(x.sentence) for x in parts]),
        annotator=joined([x.annotator for x in parts]),
        rating=in_a_row([x.rating for x in parts], [len(x.unit) for x in parts]),
        value=joined([ints([number[own] for own in x.values])[x.value] for x in parts]),
        sentence=dense(in_a_row([x.sentence for x in parts], [len(x.viewers) for x in panels]))[0],
        values=[tuple(text for text, _ in value) for value in values],
        labels=[frozenset(label for _, label in value) for value in values],
    )


def _part(panel: Panel) -> _Part:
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
    sentence = panel.seat_sentence[seat[first]]
    category, categories = _categories(panel)
    if panel.is_certain and count(rating, 1).max() < 2:
        said = filled(len(seat), len(categories))
        said[rating] = category[panel.entry_item]
        value, used = dense(said)
        known: list[_Value] = [*((own,) for own in categories), ()]
        return _Part(*fields, np.arange(len(seat)), value, sentence, [known[n] for n in said[used]])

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
    return _Part(*fields, ways.choice[offers], value[offers], sentence, values)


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


def not_a_number(panels: Sequence[Panel], value: tuple[str, ...], level: str) -> InputError:
    """The error for a value that a level cannot measure, at the first line that has it."""
    wanted = "a number from 0" if level == "ratio" else "a number"
    remedy = "rename labels to numbers with --map, or use --level nominal"
    for panel in panels:
        category, known = _categories(panel)
        wrong = [n for n, (text, _) in enumerate(known) if text in value]
        if len(items := np.flatnonzero(np.isin(category, wrong))):
            file, row = panel.sources(items[:1])
            contents = panel.meeting.files[file[0]]
            found = quote(value[0]) if len(value) == 1 else f"the set {quote(', '.join(value))}"
            message = f"{found} is not {wanted}, which --level {level} needs; {remedy}"
            return InputError(
                message, contents.source, int(contents.layers[panel.name].line[row[0]])
            )
    message = f"a document that was seen has no rating, where --level {level} needs {wanted}"
    return InputError(f"{message}; use --level nominal", panels[0].meeting.files[0].source)
