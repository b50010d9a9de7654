"""A place in its sentence, with the right analysis and the given ones.

`quote` puts items of a block in words, and `excerpt` sets some of them side by side. The quotes may
come from the blocks of several systems, so long as those have the same reference.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from roughevalkit.annotations import Spans, Text
from roughevalkit.annotations.spans import spans_beside
from roughevalkit.arrays import Index, Ints, joined, marked
from roughevalkit.explanations.passages import Mark, Passage

if TYPE_CHECKING:
    from roughevalkit.scoring.matched_block import MatchedBlock

_NO_PLACE = (-1, -1)
_MOST_ITEMS = 8
_FARTHEST_HEAD = 300
"""In characters. The passage is not stretched to take in a head that is farther away."""


@dataclass(frozen=True)
class Analysis:
    """What the reference or one system says at a place."""

    name: str
    text: str
    """Its items in words. Those in choices come last, after `open:`, with `|` between them."""
    marks: tuple[Mark, ...]
    """The items that lie in the passage, and their heads."""


@dataclass(frozen=True)
class Excerpt:
    """Plain data: `dataclasses.asdict` saves it, and `open_saved` opens it."""

    file: str
    sentence: str
    layer: str
    passage: str
    """The words around the place. Blank if the files have no text, as tables have none."""
    start: int
    end: int
    """The place, in characters of the passage. Both are -1 for a whole document, or no text."""
    right: Analysis
    given: tuple[Analysis, ...]


class Quote(NamedTuple):
    """An item in words, with its place in the reference's text. It outlives its block."""

    sentence: int
    """Its number in the reference's file."""
    sentence_name: str
    label: str
    text: str
    place: tuple[int, int]
    head: tuple[int, int]
    is_open: bool
    """Whether it is in a choice."""
    words: str = ""
    """The part of `text` that is not the label."""


def quote(block: MatchedBlock, side: str, groups: Sequence[Ints]) -> list[list[Quote]]:
    """Groups of one side's items, in words. One call for many groups is much the fastest."""
    from roughevalkit.explanations.wording import labels_and_words, with_label

    items = np.unique(joined(list(groups)))
    said, rows = labels_and_words(block, side, items), block.take(items)
    places = _pairs(block.characters(rows.spans[0]))
    heads = [_NO_PLACE] * len(items)
    if rows.rules.has_dependent:
        heads = _pairs(block.characters(rows.spans[1]))
    is_open = ~marked(len(block.sentence), block.choices(side).decided)[items]
    columns = rows.sentence.tolist(), said, places, heads, is_open.tolist()
    quotes = {}
    for item, sentence, (label, words), place, head, in_choice in zip(
        items.tolist(), *columns, strict=True
    ):
        # A label of a whole document needs no words.
        own = "" if rows.rules.rates == "document" and label else words
        where = block.sentences.before + sentence, block.sentences.name(sentence)
        quotes[item] = Quote(*where, label, with_label(label, own), place, head, in_choice, own)
    return [[quotes[item] for item in group.tolist()] for group in groups]


def _pairs(spans: Spans) -> list[tuple[int, int]]:
    return list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))


def items_beside(
    block: MatchedBlock, side: str, anchors: Ints, among: Ints | None = None
) -> list[Ints]:
    """For each anchor, an item of any side, what `side` has at its place.

    That is the items with the same extent or, where there are none, those that overlap it. `among`
    narrows the side to some of its items.
    """
    extent, sentence = block.extent, block.sentence
    offered = block.choices(side).everything if among is None else among
    offered = np.unique(offered[marked(len(block.sentences), sentence[anchors])[sentence[offered]]])
    anchor, row = spans_beside(extent.take(anchors), extent.take(offered))
    found, item = Index(anchor, len(anchors)), offered[row]
    return [np.sort(item[found.rows_of(n)]) for n in range(len(anchors))]


def excerpt(
    block: MatchedBlock, file: str, right: Sequence[Quote], given: Mapping[str, Sequence[Quote]]
) -> Excerpt:
    """`given` is by the name of a system. There must be a quote on some side.

    `block` is any block of this layer and this reference; it only lends the text.
    """
    quotes = [*right, *(own for said in given.values() for own in said)]
    first, text = quotes[0], block.matcher.text
    passage, place = None, _NO_PLACE
    if text is not None and any(token.strip() for token in text.tokens.values):
        passage, place = _passage(text, quotes, block.rules.rates == "document")
    marking = None if place == _NO_PLACE else passage
    return Excerpt(
        file,
        first.sentence_name,
        block.name,
        passage.text if passage else "",
        *place,
        _analysis("reference", right, marking),
        tuple(_analysis(name, said, marking) for name, said in given.items()),
    )


def _passage(
    text: Text, quotes: Sequence[Quote], is_whole: bool
) -> tuple[Passage, tuple[int, int]]:
    # Words that the reference lacks have positions past its end.
    places = [x.place for x in quotes if 0 <= x.place[0] < x.place[1] <= text.token_bounds[-1]]
    if is_whole or not places:
        sentence = quotes[0].sentence
        return Passage.around(
            text, *text.sentence_bounds[sentence : sentence + 2].tolist()
        ), _NO_PLACE
    start, end = min(own[0] for own in places), max(own[1] for own in places)
    reach = max(start - _FARTHEST_HEAD, 0), min(end + _FARTHEST_HEAD, text.token_bounds[-1])
    heads = (x.head for x in quotes if x.head[0] >= 0)  # A root's lies just before the text.
    edges = [edge for head in heads for edge in head if reach[0] <= edge <= reach[1]]
    passage = Passage.around(text, min([start, *edges]), max([end, *edges]))
    return passage, passage.find(start, end)


def _analysis(name: str, quotes: Sequence[Quote], passage: Passage | None) -> Analysis:
    from roughevalkit.explanations.wording import NOTHING, with_label

    shown = quotes[:_MOST_ITEMS]
    parts = [own.text for own in shown if not own.is_open]
    rivals = [own for own in shown if own.is_open]
    if len({own.words for own in rivals}) == 1:
        parts.append(
            "open: " + with_label(" | ".join(own.label for own in rivals), rivals[0].words)
        )
    elif rivals:
        parts.append("open: " + " | ".join(own.text for own in rivals))
    parts += [f"and {len(quotes) - len(shown)} more"] * (len(quotes) > len(shown))
    # The alternatives at one place share a mark.
    labels: dict[tuple[int, int], dict[str, None]] = {}
    for own in shown:
        labels.setdefault(own.place, {})[own.label] = None
    spans = [(" | ".join(filter(None, own)), place) for place, own in labels.items()]
    spans += [("head", head) for head in dict.fromkeys(own.head for own in shown)]
    marks = [Mark(label, *passage.find(*place)) for label, place in spans] if passage else []
    return Analysis(name, "; ".join(parts) or NOTHING, tuple(x for x in marks if x.start >= 0))
