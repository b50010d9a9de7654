"""What a grammar's trace says of one file, in no format's terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from roughevalkit.annotations import Layer, Spans
from roughevalkit.arrays import Ints


class Removal(NamedTuple):
    """One removed reading, as the file lists it."""

    rule: str
    survived: frozenset[str]
    """Rules that are known to have run on the reading before the one that removed it."""


@dataclass(frozen=True, eq=False)
class Trace:
    """Spans are in the file's own text."""

    removals: Sequence[Removal]
    places: Spans
    """By removal."""
    items: Layer
    removal: Ints
    """The items that the removed readings would have been, and the removal of each."""
    units: Spans
    rewritten: Spans
    """All units, and those in which a rule has changed a reading and left no record of the old."""
    removed_units: int
