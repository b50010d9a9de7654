"""A dispute or an excerpt as lines of text, one for each analysis, with its marks in place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from roughevalkit.agreement.figures import Dispute, Reading
from roughevalkit.explanations.excerpts import Analysis, Excerpt
from roughevalkit.explanations.passages import Mark

_WHITE_SPACE = re.compile(r"\s")


class Piece(NamedTuple):
    """A stretch of the passage within which no mark starts or ends."""

    text: str
    disputed: bool
    depth: int
    """How many marks cover it."""
    opens: int
    """How many start with it."""
    closes: list[str]
    """The labels of those that end with it, the innermost first."""


def placed(reading: Reading | Analysis) -> list[Mark]:
    return [mark for mark in reading.marks if 0 <= mark.start < mark.end]


def has_marks(dispute: Dispute) -> bool:
    return any(map(placed, dispute.readings))


def marks_say_it_all(dispute: Dispute | Excerpt, reading: Reading | Analysis) -> bool:
    """They do for spans, but show neither a word's head nor which way a relation goes."""
    shown = (f"{x.label} [{dispute.passage[x.start : x.end]}]" for x in placed(reading))
    return _WHITE_SPACE.sub("", "; ".join(shown)) == _WHITE_SPACE.sub("", reading.text)


def in_words(dispute: Dispute, reading: Reading) -> list[tuple[str, bool]]:
    """The parts of its text, and whether each stands out: in a set, a label that others lack."""
    labels = [mark.label for mark in reading.marks]
    if "; ".join(labels) != reading.text:
        return [(reading.text, False)]
    common = set(labels).intersection(*({x.label for x in own.marks} for own in dispute.readings))
    return [(label, label not in common) for label in sorted(labels)]


def pieces(
    dispute: Dispute | Excerpt, reading: Reading | Analysis | None = None
) -> Iterator[Piece]:
    # A line break would be shown as an escape. A space in its place keeps the offsets.
    text = _WHITE_SPACE.sub(" ", dispute.passage)
    marks = sorted(placed(reading), key=lambda mark: -mark.start) if reading else []
    edges = {edge for mark in marks for edge in (mark.start, mark.end)}
    edges |= {0, len(text), max(dispute.start, 0), max(dispute.end, 0)}
    for start, end in pairwise(sorted(edges)):
        yield Piece(
            text[start:end],
            disputed=dispute.start <= start < dispute.end,
            depth=sum(mark.start <= start < mark.end for mark in marks),
            opens=sum(mark.start == start for mark in marks),
            closes=[mark.label for mark in marks if mark.end == end],
        )
