"""Carries positions from one file's text to the reference's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Ints, Mask, filled


@dataclass(frozen=True, eq=False)
class Placement:
    own: Spans
    there: Spans
    """Stretches of the file's text, in order, and the same stretches in the reference."""
    lacking: Mask
    """By sentence of the reference: whether the file has nothing of it."""
    astray: int
    """A position past every text. A span with no counterpart goes there, and matches nothing."""
    is_identity: bool = False
    in_step: bool = False
    """Whether the file's sentences are the reference's, one for one, though their texts differ."""
    is_complete: bool = True
    """Whether each text has all of the other, in the same order, however it is spelled."""

    def move(self, spans: Spans) -> tuple[Spans, Ints]:
        """The spans in the reference, and a reference position for each, or -1 if it has none."""
        if self.is_identity:
            return spans, spans.start
        if not len(self.own):
            return spans, filled(len(spans), -1)
        first, start_inside = self._stretch_at(spans.start)
        last, end_inside = self._stretch_at(spans.end - 1)
        start = self.there.start[first] + spans.start - self.own.start[first]
        start = np.minimum(start, self.there.end[first])
        end = np.minimum(
            self.there.start[last] + spans.end - self.own.start[last], self.there.end[last]
        )
        end = np.where(spans.end == self.own.end[last], self.there.end[last], end)
        shift = np.where(spans.start < 0, 0, self.astray)
        moved = Spans(start, end).where(
            start_inside & end_inside & (start < end), Spans(spans.start + shift, spans.end + shift)
        )
        # A span may begin and end outside the reference, and still hold some of it.
        within = self.there.start[np.minimum(first + 1, len(self.own) - 1)]
        return moved, np.where(start_inside, start, np.where(last > first, within, -1))

    def _stretch_at(self, positions: Ints) -> tuple[Ints, Mask]:
        stretch = np.searchsorted(self.own.start, positions, side="right") - 1
        return stretch, (stretch >= 0) & (positions < self.own.end[stretch])
