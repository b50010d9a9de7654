"""A stretch of a text with some words around it, for people to read."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from roughevalkit.annotations import Spans, Text
from roughevalkit.arrays import ints

_WORDS_AROUND = 12
_MOST_WORDS = 200


@dataclass(frozen=True)
class Mark:
    """An item within a passage."""

    label: str
    start: int
    end: int
    """Characters of the passage. Both are -1 for a label of the whole document, and for an item
    outside the passage."""


class Passage:
    def __init__(self, text: Text, start: int, end: int) -> None:
        """`start` and `end` are positions in the text. The passage stays in their sentences."""
        bounds, tokens = text.token_bounds, text.in_tokens(Spans(ints([start]), ints([end])))
        first, last = text.sentence_at(ints([start, max(start, end - 1)])).tolist()
        opens, closes = text.first_tokens[[first, last + 1]].tolist()
        low = min(max(opens, int(tokens.start[0]) - _WORDS_AROUND), closes)
        high = min(closes, int(tokens.end[0]) + _WORDS_AROUND, low + _MOST_WORDS)
        self._bounds, self._words = (
            bounds[low : high + 1].tolist(),
            text.tokens.take(slice(low, high)).texts(),
        )
        self.text, self._starts = "… " * (low > opens), []
        for number, word in enumerate(self._words):
            self.text += " " * bool(number and (text.spaced is None or text.spaced[low + number]))
            self._starts.append(len(self.text))
            self.text += word
        self.text += " …" * (high < closes)

    def find(self, start: int, end: int) -> tuple[int, int]:
        """The characters of the passage that a span of the text covers, or -1 twice if none."""
        start, end = max(start, int(self._bounds[0])), min(end, int(self._bounds[-1]))
        if start >= end:
            return -1, -1
        first = bisect_right(self._bounds, start) - 1
        last = bisect_left(self._bounds, end) - 1
        return self._at(first, start), self._at(last, end)

    def _at(self, token: int, position: int) -> int:
        # A token may be written longer than it counts, as with a space in it.
        length = len(self._words[token])
        inside = length if position == self._bounds[token + 1] else position - self._bounds[token]
        return self._starts[token] + min(int(inside), length)
