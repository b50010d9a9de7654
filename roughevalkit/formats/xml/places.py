"""Where the chunks stand, and what the relations point at."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import Layer
from roughevalkit.annotations.layer import STAND_IN
from roughevalkit.arrays import Ints, filled
from roughevalkit.formats.xml.scheme import IS_WORD, MOST_SHARERS


class Place(NamedTuple):
    """A word or a chunk, in the characters of the text. An empty argument starts below 0."""

    start: int
    end: int
    variant: int
    """Which of the words that share a token it is, or for a chunk starts and ends with."""
    is_word: int

    def overlap(self, other: Place) -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


def places(items: Layer) -> Ints:
    """By item and role, the fields of a `Place`."""
    variant, roles = items.format_columns.get("variant", filled(len(items), 0)), []
    for role, spans in enumerate(items.spans):
        own = variant // MOST_SHARERS ** (2 * (len(items.spans) - 1 - role)) % MOST_SHARERS**2
        is_word = items.format_columns.get(IS_WORD[role], filled(len(items), 0))
        roles.append(np.stack([spans.start, spans.end, own, is_word], axis=1))
    found = np.stack(roles, axis=1)
    if STAND_IN in items.attributes:
        found[~items.attributes[STAND_IN].equals(""), 0] = -1
    return found
