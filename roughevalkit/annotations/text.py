"""The sentences and the words of a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.annotations.codes import Codes, is_nfc, nfc
from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Ints, Mask, offsets
from roughevalkit.problems import Log, quote


def squeeze(word: str) -> str:
    """A word without spaces and `_`, since producers join compounds with either."""
    return nfc("".join(word.split()).replace("_", "")) or "_"


def _squeezed(tokens: Codes) -> Codes:
    """Few words have anything to lose, and one look at all their letters finds those."""
    if not all(tokens.values) or not is_nfc(tokens.values):
        return tokens.map(squeeze)
    return tokens.map_some(squeeze, lambda letter: letter == "_" or letter.isspace())


@dataclass(frozen=True, eq=False)
class Sentences:
    ids: Sequence[str]
    """Blank where the file gives none."""
    lines: Ints
    before: int = 0
    """In a block, the number of the sentences that were read with it and come before."""
    own_numbers: Ints | None = None
    """Where they are listed anew to fit other files: each one's number in its own file, or -1."""

    earlier: int = 0
    """In a portion of a file, the sentences of the portions before. They count only in names."""

    def __len__(self) -> int:
        return len(self.lines)

    def in_file(self) -> Ints:
        """Each sentence's number in its file as that was read, or -1 if the file lacks it."""
        return np.arange(len(self)) if self.own_numbers is None else self.own_numbers

    def name(self, sentence: int) -> str:
        return self.ids[sentence] or str(self.earlier + self.before + sentence + 1)

    def warn(self, rows: Ints, source: str, message: str, log: Log) -> None:
        """Warn of some sentences, each with its line and its name."""
        log.each("warning", source, message, self.lines[rows], lambda n: quote(self.name(rows[n])))


@dataclass(frozen=True, eq=False)
class Text:
    """A file's tokens. Positions count the characters of the squeezed tokens, end to end.

    Such positions mean the same in two files that cut one text into different words.
    """

    tokens: Codes
    squeezed: Codes
    first_tokens: Ints
    """The first token of each sentence, and then the number of tokens."""
    spaced: Mask | None = None
    """By token, whether white space comes before it, if the file shows that."""

    @classmethod
    def of(cls, tokens: Codes, first_tokens: Ints) -> Text:
        return cls(tokens, _squeezed(tokens), first_tokens)

    @cached_property
    def token_bounds(self) -> Ints:
        return offsets(self.squeezed.numbers(len))

    @cached_property
    def sentence_bounds(self) -> Ints:
        return self.token_bounds[self.first_tokens]

    @cached_property
    def string(self) -> str:
        return "".join(self.squeezed.texts())

    @property
    def token_spans(self) -> Spans:
        return Spans(self.token_bounds[:-1], self.token_bounds[1:])

    @property
    def sentence_spans(self) -> Spans:
        return Spans(self.sentence_bounds[:-1], self.sentence_bounds[1:])

    def spells(self, other: Text) -> bool:
        """Whether both have the same characters, however they are cut."""
        if self.token_bounds[-1] != other.token_bounds[-1]:
            return False
        same_tokens = self.squeezed.values == other.squeezed.values and np.array_equal(
            self.squeezed.codes, other.squeezed.codes
        )
        return same_tokens or self.string == other.string

    def sentence_at(self, positions: Ints) -> Ints:
        found = np.searchsorted(self.sentence_bounds, positions, side="right") - 1
        return np.clip(found, 0, len(self.first_tokens) - 2)

    def in_tokens(self, spans: Spans) -> Spans:
        """The tokens that each span touches, as a span of token numbers."""
        return Spans(
            np.searchsorted(self.token_bounds, spans.start, side="right") - 1,
            np.searchsorted(self.token_bounds, spans.end),
        )

    def phrases(self, spans: Spans) -> list[str]:
        """The words of each span, as the file writes them."""
        tokens = self.in_tokens(spans)
        return [
            " ".join(self.tokens.take(slice(start, end)).texts()) if start >= 0 else ""
            for start, end in zip(tokens.start.tolist(), tokens.end.tolist(), strict=True)
        ]

    def phrase(self, start: int, end: int) -> str:
        return self.phrases(Spans(np.array([start]), np.array([end])))[0]
