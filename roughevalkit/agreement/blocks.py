"""Puts all annotators' rows of a layer together, and cuts them into blocks of sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.agreement.alignment import Meeting
from roughevalkit.annotations import (
    CERTAIN,
    Alternatives,
    Contents,
    FileLayer,
    Layer,
    Sentences,
    Spans,
)
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Index, Ints, filled, ints, joined, offsets, owners
from roughevalkit.scoring.blocks import cut_into_blocks

Seats = tuple[Ints, Ints]
"""Pairs of an annotator and a sentence that they saw."""


@dataclass(frozen=True, eq=False)
class Block:
    meeting: Meeting
    sentences: Sentences
    rows: Layer
    annotator: Ints
    """By row."""
    seats: Seats | None
    """None where an annotator saw just the sentences in which they have a row."""
    sources: Callable[[Ints], tuple[Ints, Ints]]
    """From the numbers in `rows.source_rows()` to a file of the meeting, and its source row."""


def seats_of(meeting: Meeting, numbers: Mapping[str, int]) -> Seats:
    """`numbers` gives each annotator's place among all, in the order of their names."""
    if raters := meeting.files[0].raters:
        return _numbered(meeting.files[0], numbers)[raters.seen[0]], raters.seen[1]
    sentences = [np.flatnonzero(own) for own in meeting.saw]
    annotators = joined([_numbered(file, numbers) for file in meeting.files])
    return np.repeat(annotators, list(map(len, sentences))), joined(sentences)


def _numbered(file: Contents, numbers: Mapping[str, int]) -> Ints:
    names = file.raters.names if file.raters else [file.annotator or ""]
    return ints([numbers[name] for name in names])


def blocks_of(
    meeting: Meeting, name: str, numbers: Mapping[str, int], absent: str | None
) -> Iterator[Block]:
    files = ints([n for n, file in enumerate(meeting.files) if name in file.layers])
    layers = [meeting.layer(number, name) for number in files.tolist()]
    starts = offsets(ints(list(map(len, layers))))
    has_all_rows = len(layers) == 1 and layers[0].row is None
    source_row = None if has_all_rows else joined([layer.source_rows() for layer in layers])

    def sources(rows: Ints) -> tuple[Ints, Ints]:
        file = files[np.searchsorted(starts, rows, side="right") - 1]
        return file, rows if source_row is None else source_row[rows]

    def annotator(rows: Ints) -> Ints:
        file, row = sources(rows)
        if raters := meeting.files[0].raters:
            return _numbered(meeting.files[0], numbers)[raters.of_items[name][row]]
        return joined([_numbered(own, numbers) for own in meeting.files])[file]

    seats = _seats(meeting, name, numbers, absent)
    by_sentence = seats and Index(seats[1], len(meeting.sentences))
    whole = FileLayer(meeting.files[0], _stacked(layers), 1, Spans.nowhere(0))
    for sentences, (part,) in cut_into_blocks(meeting, [whole]):
        own = None
        if seats and by_sentence:
            sentence, seat = by_sentence.join(sentences.before + np.arange(len(sentences)))
            own = seats[0][seat], sentence
        yield Block(
            meeting, sentences, part.layer, annotator(part.layer.source_rows()), own, sources
        )


def _seats(
    meeting: Meeting, name: str, numbers: Mapping[str, int], absent: str | None
) -> Seats | None:
    first = meeting.files[0]
    if first.text is not None:
        # A file without the layer, such as a tagger's without arcs, has no say on it.
        saw = [
            own & (name in file.layers)
            for own, file in zip(meeting.saw, meeting.files, strict=True)
        ]
        return _with_a_rating(seats_of(replace(meeting, saw=saw), numbers), meeting, name, numbers)
    is_placed = any(name in file.placed_layers() for file in meeting.files)
    if first.format != "table" or absent == "unseen" or (absent is None and not is_placed):
        # A rater who answers one question about an item has not rated it on the others.
        return None if first.format == "table" and not is_placed else seats_of(meeting, numbers)
    if first.raters:
        everyone, sentences = _numbered(first, numbers), len(meeting.sentences)
        return np.tile(everyone, sentences), owners(filled(sentences, len(everyone)))
    return seats_of(meeting, numbers)


def _with_a_rating(seats: Seats, meeting: Meeting, name: str, numbers: Mapping[str, int]) -> Seats:
    """Without those who saw a document, but left this layer's single choice unanswered."""
    kept, size = np.ones(len(seats[0]), dtype=bool), len(meeting.sentences)
    for number, file in enumerate(meeting.files):
        if name in file.needs_label:
            own, sentence = _numbered(file, numbers), meeting.layer(number, name).sentence
            by_row = own[file.raters.of_items[name] if file.raters else 0]
            is_rated = np.isin(seats[0] * size + seats[1], by_row * size + sentence)
            is_own = np.isin(seats[0], own) & (bool(file.raters) | meeting.saw[number][seats[1]])
            kept &= is_rated | ~is_own
    return seats[0][kept], seats[1][kept]


def _stacked(layers: Sequence[Layer]) -> Layer:
    """The rows of all files, with their choices."""
    if len(layers) == 1:
        return replace(layers[0].as_read(), alternatives=replace(layers[0].alternatives, row=None))
    known, alternative = Alternatives.none(), []
    for layer in layers:
        is_certain = layer.alternative == CERTAIN
        alternative.append(np.where(is_certain, CERTAIN, layer.alternative + len(known)))
        known = known.extended(Alternatives(layer.alternatives.choice, layer.alternatives.weight))
    return replace(stack(layers), alternative=joined(alternative), alternatives=known)
