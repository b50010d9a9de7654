"""Joins small files of a folder, since most of the work on each is the same however small it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.record import Format

LARGEST = 1 << 15
"""The bytes of a file that is worth joining."""
FEWEST, MOST = 16, 256
"""The files that are joined into one."""


@dataclass(frozen=True, eq=False)
class Joined:
    data: bytes
    starts: Sequence[int]
    """The line at which each file starts."""

    @classmethod
    def of(cls, known: Format, texts: Sequence[bytes]) -> Joined:
        """Raises `NotInPortions` unless each would be read just as it is alone."""
        rules = known.portions()
        parts = [own for text in texts if rules and (own := rules.joinable(text))]
        if len(parts) < len(texts) or len({part.kind for part in parts}) != 1:
            raise NotInPortions
        starts = accumulate((part.body.count(b"\n") for part in parts[:-1]), initial=1)
        bodies = (part.body for part in parts)
        return cls(b"".join([parts[0].opening, *bodies, parts[0].closing]), list(starts))
