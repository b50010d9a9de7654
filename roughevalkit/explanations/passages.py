"""A stretch of a text with some words around it, for people to read."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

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
    def __init__(self, text: Text, low: int, high: int, is_cut: tuple[bool, bool]) -> None:
        """The tokens from `low` to `high`, with dots at an end where their sentence goes on."""
        self._bounds = text.token_bounds[low : high + 1].tolist()
        words = self._words = list(
            map(text.tokens.values.__getitem__, text.tokens.codes[low:high].tolist())
        )
        if text.spaced is None:
            pieces, self._gaps = [" ".join(words)], [1] * len(words)
        else:
            self._gaps = text.spaced[low:high].tolist()
            pieces = (
                words[:1] + [" " * gap + x for gap, x in zip(self._gaps, words, strict=True)][1:]
            )
        self._opening = "… " * is_cut[0]
        self.text = "".join([self._opening, *pieces, " …" * is_cut[1]])

    @classmethod
    def around(cls, text: Text, start: int, end: int) -> Passage:
        """`start` and `end` are positions in the text. The passage stays in their sentences."""
        return next(cls.around_each(text, Spans(ints([start]), ints([end]))))

    @classmethod
    def around_each(cls, text: Text, spans: Spans) -> Iterator[Passage]:
        tokens = text.in_tokens(spans)
        opens = text.first_tokens[text.sentence_at(spans.start)]
        closes = text.first_tokens[text.sentence_at(np.maximum(spans.start, spans.end - 1)) + 1]
        columns = (own.tolist() for own in (tokens.start, tokens.end, opens, closes))
        for start, end, first, last in zip(*columns, strict=True):
            low = min(max(first, start - _WORDS_AROUND), last)
            high = min(last, end + _WORDS_AROUND, low + _MOST_WORDS)
            yield cls(text, low, high, (low > first, high < last))

    def find(self, start: int, end: int) -> tuple[int, int]:
        """The characters of the passage that a span of the text covers, or -1 twice if none."""
        start, end = max(start, self._bounds[0]), min(end, self._bounds[-1])
        if start >= end:
            return -1, -1
        first = bisect_right(self._bounds, start) - 1
        last = bisect_left(self._bounds, end) - 1
        return self._at(first, start), self._at(last, end)

    def _at(self, token: int, position: int) -> int:
        # A token may be written longer than it counts, as with a space in it.
        length = len(self._words[token])
        inside = length if position == self._bounds[token + 1] else position - self._bounds[token]
        before = sum(map(len, self._words[:token])) + sum(self._gaps[1 : token + 1])
        return len(self._opening) + before + min(int(inside), length)
