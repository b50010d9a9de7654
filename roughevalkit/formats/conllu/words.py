"""Syntactic words, of which one token may hold several, as French "du" holds "de" and "le"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from roughevalkit.annotations import Coder, Codes, Contents, Layer, LayerRules, Spans
from roughevalkit.annotations.contents import RunningWords
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import Ints, Mask, count, filled, offsets, owners

FUNCTION_WORDS = "with function words"
"""The column of `mlas` that gives the number of each item's list in `FunctionWords`."""


@dataclass(frozen=True, eq=False)
class Words:
    """One row per word. The spans of a layer that goes `by_word` count these rows.

    First come the words of the text. After them come those of any entry of an n-best list that
    cuts its sentence differently.
    """

    start: Ints
    end: Ints
    """The characters of the word's token."""
    shares_token: Mask
    """Whether the token is written as a multiword token."""
    form: Codes
    spelling: Codes
    """The form as it is compared, case apart."""
    sentence: Ints
    position: Ints
    """In its sentence, from 0."""
    line: Ints
    cuts: Ints
    """The row where each other cutting of a sentence starts, and then the number of rows."""
    is_punctuation: Mask
    """Whether its UPOS is PUNCT in every alternative."""
    function_words: FunctionWords | None = None
    unscored: Mapping[str, Codes] = field(default_factory=dict)
    """By name, the columns that CoNLL-U Plus adds."""

    @classmethod
    def none(cls) -> Words:
        nothing = filled(0, 0)
        no_mask = np.zeros(0, dtype=bool)
        no_text, cuts = Codes.of([]), filled(1, 0)
        lists = FunctionWords.none()
        return cls(
            nothing,
            nothing,
            no_mask,
            no_text,
            no_text,
            nothing,
            nothing,
            nothing,
            cuts,
            no_mask,
            lists,
        )

    @cached_property
    def folded(self) -> tuple[Coder, Ints]:
        """The spellings in lower case. A campaign's reference works them out only once."""
        coder = Coder()
        return coder, coder.codes(map(str.lower, self.spelling.values))[self.spelling.codes]

    @property
    def in_text(self) -> int:
        return int(self.cuts[0])


@dataclass(frozen=True, eq=False)
class FunctionWords:
    """For MLAS, a list for each content word of the function words that depend on it.

    In "in the house", the list of "house" holds "in" and "the". Two content words match only if
    their lists hold the same words, with the same relations, parts of speech and features.
    """

    sizes: Ints
    """By list. The lists lie end to end in the other two columns."""
    word: Ints
    tag: Codes
    """The relation, the part of speech and the features, with tabs between them."""

    @classmethod
    def none(cls) -> FunctionWords:
        return cls(filled(0, 0), filled(0, 0), Codes.of([]))

    def keep(self, wanted: Mask) -> FunctionWords:
        """The same lists, with only some of their members."""
        sizes = count(owners(self.sizes)[wanted], len(self.sizes))
        return FunctionWords(sizes, self.word[wanted], self.tag.take(wanted))

    @cached_property
    def starts(self) -> Ints:
        return offsets(self.sizes)


class ListNames(list[str]):
    """The values of a column of lists. They are blank, since scoring compares only the codes."""

    def __init__(self, lists: FunctionWords, example: Ints) -> None:
        super().__init__([""] * len(example))
        self._lists, self._example = lists, example

    def members(self, code: int) -> dict[int, str]:
        """By the number of each word in a list, its tag."""
        lists, number = self._lists, self._example[code]
        rows = slice(lists.starts[number], lists.starts[number + 1])
        return dict(zip(lists.word[rows].tolist(), lists.tag.take(rows).texts(), strict=True))


@dataclass(frozen=True, eq=False)
class Treebank(Contents):
    words: Words = field(default_factory=Words.none)
    has_ranges: bool = False
    """Whether the file, or any file of its folder, has a multiword token."""

    def blank(self) -> Self:
        return replace(super().blank(), words=Words.none())

    def moved_down(self, lines: int, sentences: int) -> Self:
        words = replace(self.words, line=self.words.line + lines)
        return replace(super().moved_down(lines, sentences), words=words)

    def positions(self, layer: Layer, spans: Spans) -> Spans:
        if not layer.rules.by_word:
            return super().positions(layer, spans)
        return Spans(self.words.position[spans.start], self.words.position[spans.start] + 1)

    def characters(self, layer: Layer, spans: Spans) -> Spans:
        if not layer.rules.by_word:
            return spans
        words = Spans(self.words.start[spans.start], self.words.end[spans.end - 1])
        return words.where(spans.start >= 0, spans)

    def running_words(self, layer: Layer) -> RunningWords | None:
        if not layer.rules.by_word:
            return super().running_words(layer)
        number = np.arange(len(self.words.form))
        run = np.cumsum(self.words.position == 0)
        return RunningWords(self.words.form, Spans(number, number + 1), run)

    def word_columns(self) -> dict[str, Layer]:
        words, number = self.words, np.arange(self.words.in_text)
        return {
            name.lower(): Layer(
                words.sentence[number],
                column.take(number),
                (Spans(number, number + 1),),
                words.line[number],
                all_certain(len(number)),
                rules=LayerRules(by_word=True, rates="word"),
            )
            for name, column in words.unscored.items()
        }

    def phrases(self, layer: Layer, spans: Spans) -> list[str]:
        if not layer.rules.by_word:
            return super().phrases(layer, spans)
        forms = zip(self.words.form.take(spans.start).texts(), spans.start.tolist(), strict=True)
        return [form if row >= 0 else "(root)" for form, row in forms]
