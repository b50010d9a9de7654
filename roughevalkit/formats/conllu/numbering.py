"""Numbers the words of all files, so that a word has the number of its partner in the reference."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import cast

import numpy as np

from roughevalkit.annotations import NOWHERE, Coder, Codes, Contents, Layer, Spans
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import (
    Ints,
    Mask,
    changes,
    filled,
    joined,
    marked,
    number_rows,
    number_sequences,
)
from roughevalkit.errors import InputError
from roughevalkit.formats.conllu.needs import WORD_LAYERS
from roughevalkit.formats.conllu.punctuation import skipped_words
from roughevalkit.formats.conllu.word_pairs import UNPAIRED, ChainTooLongError, Cutting, pair_words
from roughevalkit.formats.conllu.words import (
    FUNCTION_WORDS,
    FunctionWords,
    ListNames,
    Treebank,
    Words,
)
from roughevalkit.limits import LONGEST_TOKEN_CHAIN
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote


class WordNumbers:
    """Numbers follow the text.

    A stray is a word with no partner in the reference. It gets a number of its own, which it
    shares only with a word of another file that has the same place and the same form.
    """

    def __init__(
        self,
        files: Sequence[Contents],
        placements: Sequence[Placement],
        refs: int,
        options: Options,
        log: Log,
    ) -> None:
        treebanks = cast("Sequence[Treebank]", files)
        self._words = [file.words for file in treebanks]
        forms = _folded(self._words)
        first = self._words[0]
        ref = Cutting(first.start, first.end, first.shares_token, forms[0]).take(
            slice(first.in_text)
        )
        self._ref_sentence = first.sentence[: first.in_text]

        partners, strays, self._placed = [], [], []
        for number, (words, placement) in enumerate(zip(self._words, placements, strict=True)):
            spans, position = placement.move(Spans(words.start, words.end))
            own = Cutting(spans.start, spans.end, words.shares_token, forms[number])
            try:
                partner = _partners(own, words, spans.start == position, ref, is_ref=not number)
            except ChainTooLongError as chain:
                sentence = first.sentence[np.searchsorted(ref.start, chain.start)]
                raise InputError(
                    f"multiword tokens overlap those of {files[number].source} in a chain of over "
                    f"{LONGEST_TOKEN_CHAIN:,} words, which is the limit; check their ranges",
                    files[0].source,
                    int(files[0].sentences.lines[sentence]),
                ) from None
            partners.append(partner)
            strays.append(_strays(own, words, position, np.flatnonzero(partner == UNPAIRED)))
            self._placed.append(position >= 0)
            if number < refs:
                sentences = words.sentence[(partner == UNPAIRED) & (position >= 0)]
                log.each(
                    "warning",
                    files[number].source,
                    "word is not in the first analysis of the main reference, to which all files "
                    "are aligned; it matches only a word that is cut in the very same way",
                    files[number].sentences.lines[sentences],
                    layers=WORD_LAYERS,
                )
            else:
                _warn_of_unscored(files[number].source, words, first, partner, log)

        table = np.concatenate(strays)
        stray, example = number_rows(*table.T)
        position, start, end = table[example, :3].T
        low = np.clip(np.searchsorted(ref.end, position, side="right"), 0, max(len(ref) - 1, 0))
        high = np.maximum(np.searchsorted(ref.start, np.where(start == position, end, 0)), low + 1)
        # Strays are sorted by position, so each goes right after the word where it starts.
        stray_number = low + 1 + np.arange(len(low))
        ref_number = np.arange(len(ref)) + np.searchsorted(low, np.arange(len(ref)))
        self.extents = Spans(filled(len(ref) + len(low) + 1, 0), filled(len(ref) + len(low) + 1, 1))
        self.extents.start[ref_number], self.extents.start[stray_number] = np.arange(len(ref)), low
        self.extents.end[ref_number], self.extents.end[stray_number] = np.arange(len(ref)) + 1, high
        self._sentence = np.append(self._ref_sentence, 0)[self.extents.start]

        self._numbers = []
        for partner, own_strays in zip(partners, _split(stray, map(len, strays)), strict=True):
            # The last entry is the one that a root's head, NOWHERE, looks up.
            numbers = np.append(np.append(ref_number, 0)[partner], NOWHERE)
            numbers[np.flatnonzero(partner == UNPAIRED)] = stray_number[own_strays]
            self._numbers.append(numbers)

        self._last_moved: dict[tuple[int, int], tuple[Spans, Spans, Ints]] = {}
        self._skipped: Mask | None = None
        if options.punctuation == "skip":
            in_text = ~marked(len(self.extents), stray_number[start != position])
            # Annotators have no reference, so all of them judge.
            judges, of_words = treebanks[: refs or None], [own[:-1] for own in self._numbers]
            self._skipped = skipped_words(judges, of_words, self.extents, in_text, log)

    def move(self, file: int, layer: Layer) -> Layer:
        """A layer that goes by word, in the shared numbers and the reference's sentences."""
        if not self._placed[file].all():
            layer = layer.keep(self._placed[file][layer.spans[0].start])
        if self._skipped is not None and layer.rules.has_dependent:
            layer = layer.keep(~self._skipped[self._numbers[file][layer.spans[0].start]])
        moved = [self._moved(file, role, spans) for role, spans in enumerate(layer.spans)]
        if FUNCTION_WORDS in layer.format_columns:
            # Now that the words are aligned, a list can be compared like any attribute.
            lists = self._function_words[file].take(layer.format_columns[FUNCTION_WORDS])
            attributes = {**layer.attributes, FUNCTION_WORDS: lists}
            layer = replace(layer, attributes=attributes, format_columns={})
        return replace(layer, spans=tuple(own for own, _ in moved), sentence=moved[0][1])

    def _moved(self, file: int, role: int, spans: Spans) -> tuple[Spans, Ints]:
        """With their sentences. Layers that follow each other often stand on the same words."""
        last = self._last_moved.get((file, role))
        if last is None or last[0] is not spans:
            number = self._numbers[file][spans.start]
            sentence = number if role else self._sentence[number]
            last = self._last_moved[file, role] = spans, Spans(number, number + 1), sentence
        return last[1:]

    def of_sentences(self, wanted: Mask) -> Spans:
        """The reference's words in some of its sentences."""
        sentences = np.flatnonzero(wanted)
        return Spans(*(np.searchsorted(self._ref_sentence, sentences + n) for n in (0, 1)))

    @cached_property
    def _function_words(self) -> list[Codes]:
        """For each file, a code for each list of function words. Equal lists share a code."""
        lists = [words.function_words or FunctionWords.none() for words in self._words]
        word = joined([own[x.word] for own, x in zip(self._numbers, lists, strict=True)])
        every = FunctionWords(
            joined([x.sizes for x in lists]), word, Codes.concat([x.tag for x in lists])
        )
        if self._skipped is not None:
            every = every.keep(~self._skipped[word])
        code, first = number_sequences(number_rows(every.word, every.tag.codes)[0], every.sizes)
        unnamed = ListNames(every, first)
        return [Codes(own, unnamed) for own in _split(code, [len(x.sizes) for x in lists])]


def _warn_of_unscored(source: str, words: Words, ref: Words, partner: Ints, log: Log) -> None:
    """A system may differ from the reference only there, and would seem to be perfect."""
    for name in (name for name in words.unscored if name in ref.unscored):
        rows = np.flatnonzero(partner != UNPAIRED)
        own, other = Codes.shared([words.unscored[name], ref.unscored[name]])
        message = (
            f"column {quote(name)} differs from the reference's, and is not scored; if it has a "
            "tag for each word, --input-format columns with --column scores it"
        )
        lines = words.line[rows[own.codes[rows] != other.codes[partner[rows]]]]
        # It bears on no layer of ours, so asking for any hides it.
        log.each("warning", source, message, lines, layers=[name])


def _folded(words: Sequence[Words]) -> list[Ints]:
    """By file, its words with one code for those that are equal in lower case."""
    known, first = words[0].folded
    coder = Coder(known)
    spellings = (own.spelling for own in words[1:])
    return [first, *(coder.codes(map(str.lower, own.values))[own.codes] for own in spellings)]


def _split(column: Ints, sizes: Iterable[int]) -> list[Ints]:
    return np.split(column, np.cumsum(list(sizes))[:-1])


def _partners(own: Cutting, words: Words, has_place: Mask, ref: Cutting, is_ref: bool) -> Ints:
    partner = filled(len(own), UNPAIRED)
    if is_ref:
        partner[: len(ref)] = np.arange(len(ref))
    else:
        rows = np.flatnonzero(has_place[: words.in_text])
        rows = rows[np.argsort(own.start[rows], kind="stable")]
        partner[rows] = pair_words(own.take(rows), ref)
    for start, stop in pairwise(words.cuts.tolist()):
        rows = start + np.flatnonzero(has_place[start:stop])
        if len(rows):
            rows = rows[np.argsort(own.start[rows], kind="stable")]
            low = int(np.searchsorted(ref.end, own.start[rows[0]], side="right"))
            high = int(np.searchsorted(ref.start, own.end[rows[-1]]))
            found = pair_words(own.take(rows), ref.take(slice(low, high)))
            partner[rows] = np.where(found == UNPAIRED, UNPAIRED, found + low)
    return partner


def _strays(own: Cutting, words: Words, position: Ints, rows: Ints) -> Ints:
    """What tells apart the words with no partner: their place, form and rank in their token."""
    opens = changes(words.start) | (words.position == 0)
    rank = rows - np.flatnonzero(opens)[np.cumsum(opens)[rows] - 1]
    return np.stack([position[rows], own.start[rows], own.end[rows], rank, own.form[rows]], axis=1)
