"""Gives a file the multiword tokens that it dropped, from a file that kept them.

Without the line `2-3 au`, the words "à" and "le" spell another text than the token "au". So the
words of both files are aligned first, and those that stand for a token are put under it again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple, cast

import numpy as np

from roughevalkit.annotations import Codes, Spans, Text
from roughevalkit.arrays import Ints, Mask, changes, count, filled, ints, marked, offsets, ranges
from roughevalkit.formats.conllu.keys import characters
from roughevalkit.formats.conllu.words import Treebank
from roughevalkit.formats.record import PlaceText
from roughevalkit.problems import Log, quote

_LONGEST_GAP = 12
"""More unpaired words than this in a row are another text, and no token that was split."""
_PART = "word of a multiword token"
"""An attribute of `tokens`. A file gets no credit for a token that it was given."""


class _Token(NamedTuple):
    """The words from `first` up to `stop` stand for a token that is written `form`."""

    first: int
    stop: int
    form: str


def restore_ranges(files: Sequence[Treebank], place: PlaceText, log: Log) -> list[Treebank]:
    """The main reference comes first. It takes from all the others, and then gives to them."""
    found, others = list(files), range(1, len(files))
    for taker, giver in [*((0, n) for n in others), *((n, 0) for n in others)]:
        file, model = found[taker], found[giver]
        if not model.has_ranges or file.is_absent or model.is_absent:
            continue
        # With equal texts, the official scorer's alignment holds.
        if _text(file).spells(_text(model)):
            continue
        if tokens := _Comparison(file, model, place).lost_tokens():
            _warn(file, model, tokens, log)
            found[taker] = _with_tokens(file, tokens)
    # The picks that `resolve` compares with its output have only layers of words.
    tokens_of = {n: x.layers["tokens"] for n, x in enumerate(found) if "tokens" in x.layers}
    if any(_PART in own.attributes for own in tokens_of.values()):
        for n, own in tokens_of.items():
            found[n] = _with_parts(found[n], filled(len(own), 0))
    return found


def _text(file: Treebank) -> Text:
    return cast("Text", file.text)


def _text_of_words(file: Treebank) -> Text:
    rows = slice(file.words.in_text)
    forms = file.words.form.take(rows)
    first_words = offsets(count(file.words.sentence[rows], len(file.sentences)))
    return Text(forms, forms.map(lambda form: characters(form) or "_"), first_words)


class _Comparison:
    """The words of a file beside those of a model, which has its multiword tokens."""

    def __init__(self, file: Treebank, model: Treebank, place: PlaceText) -> None:
        own, other = _text_of_words(file), _text_of_words(model)
        spans, position = place(file, own, model, other).move(own.token_spans)
        size, bounds = len(own.tokens), other.token_bounds
        near = np.searchsorted(bounds, position, side="right") - 1
        near = np.clip(near, 0, len(other.tokens) - 1)
        form = Codes.concat([own.squeezed, other.squeezed]).map(str.lower).codes
        self._is_placed = position >= 0
        is_twin = self._is_placed & (form[:size] == form[size:][near])
        is_twin &= (spans.start == bounds[near]) & (spans.end == bounds[near + 1])

        self._file, self._words, self._text = file, own.squeezed.texts(), _text(model)
        token_of = np.cumsum(changes(model.words.start[: len(other.tokens)])) - 1
        first_words = offsets(count(token_of, 0))
        self._is_multiword = model.words.shares_token[first_words[:-1]]
        self._token, self._sentence = token_of[near], file.words.sentence[:size]
        """By word of the file: the model's token where it stands, and its own sentence."""
        self._opens = changes(self._token) | changes(self._sentence) | changes(ints(is_twin))
        run = np.cumsum(self._opens) - 1
        self._size = np.diff(first_words)[self._token]
        self._is_settled = is_twin & (count(run, 0)[run] == self._size)
        """Whether the file has all the words of that token, one after the other."""

    def lost_tokens(self) -> list[_Token]:
        has_range = self._file.words.shares_token
        found = (*self._with_equal_words(), *self._with_other_words())
        return sorted(token for token in found if not has_range[token.first : token.stop].any())

    def _with_equal_words(self) -> Iterator[_Token]:
        opens = self._is_settled & self._opens & self._is_multiword[self._token]
        for first in np.flatnonzero(opens).tolist():
            token, stop = int(self._token[first]), first + int(self._size[first])
            if "".join(self._words[first:stop]) != self._text.squeezed[token]:
                yield _Token(first, stop, self._text.tokens[token])

    def _with_other_words(self) -> Iterator[_Token]:
        """Tokens that the model splits in another way, or not at all."""
        for first, stop in _runs(~self._is_settled, self._sentence):
            if not (1 < stop - first <= _LONGEST_GAP and self._is_placed[first:stop].any()):
                continue
            low, high = self._tokens_across(first, stop)
            if not 0 < high - low <= _LONGEST_GAP:
                continue
            words = self._words[first:stop]
            tokens = self._text.squeezed.take(slice(low, high)).texts()
            before = _shared_start(words, tokens)
            after = _shared_start(_backwards(words[before[0] :]), _backwards(tokens[before[1] :]))
            own = slice(first + before[0], stop - after[0])
            other = slice(low + before[1], high - after[1])
            if self._stand_for(own, other):
                yield _Token(own.start, own.stop, " ".join(self._text.tokens.take(other).texts()))

    def _tokens_across(self, first: int, stop: int) -> tuple[int, int]:
        """The start and the stop of the model's tokens that face some unsettled words."""
        token, settled, edges = self._token, self._is_settled, self._text.first_tokens
        placed = token[first:stop][self._is_placed[first:stop]]
        start, end = int(placed.min()), int(placed.max()) + 1
        # The neighbours tell best, unless they lead into another sentence.
        low = int(token[first - 1]) + 1 if first and settled[first - 1] else -1
        high = int(token[stop]) if stop < len(token) and settled[stop] else -1
        floor = edges[np.searchsorted(edges, start, side="right") - 1]
        ceiling = edges[np.searchsorted(edges, end)]
        return (
            low if floor <= low <= start + 1 else start,
            high if end - 1 <= high <= ceiling else end,
        )

    def _stand_for(self, words: slice, tokens: slice) -> bool:
        """Whether words are better taken for split tokens than for a misspelt or longer text."""
        own, other = self._words[words], self._text.squeezed.take(tokens).texts()
        if not len(own) > len(other) > 0 or "".join(own) in "".join(other):
            return False
        if len(other) == 1 and self._is_multiword[tokens.start]:
            return True
        return not self._file.has_ranges and "".join(other) not in "".join(own)


def _backwards(words: list[str]) -> list[str]:
    return [word[::-1] for word in reversed(words)]


def _runs(wanted: Mask, sentence: Ints) -> list[tuple[int, int]]:
    """The start and the stop of each run of wanted words within a sentence."""
    starts = np.flatnonzero(changes(ints(wanted)) | changes(sentence))
    stops, kept = np.append(starts[1:], len(wanted)), wanted[starts]
    return list(zip(starts[kept].tolist(), stops[kept].tolist(), strict=True))


def _shared_start(words: list[str], tokens: list[str]) -> tuple[int, int]:
    """The most words and tokens from the start that spell the same."""
    spelled = {text: n for n, text in enumerate(accumulate(tokens, initial=""))}
    starts = enumerate(accumulate(words, initial=""))
    return max((n, spelled[text]) for n, text in starts if text in spelled)


def _with_tokens(file: Treebank, tokens: Sequence[_Token]) -> Treebank:
    text, words = _text(file), file.words
    first, stop = ints([x.first for x in tokens]), ints([x.stop for x in tokens])
    old = Spans(words.start[first], words.end[stop - 1])
    opening = np.searchsorted(text.token_bounds, old.start)
    is_kept = ~marked(len(text.tokens), ranges(opening + 1, stop - first - 1))
    rows = np.arange(len(text.tokens))
    rows[opening] = len(rows) + np.arange(len(tokens))
    forms = Codes.concat([text.tokens, Codes.of(x.form for x in tokens)]).take(rows[is_kept])
    number = offsets(ints(is_kept))
    whole = Text(forms, forms.map(characters), number[text.first_tokens])
    new = whole.token_spans.take(number[opening])
    shift = np.append(0, new.end - old.end)

    def moved(spans: Spans) -> tuple[Spans, Ints]:
        """Widened to whole tokens; and for a span inside one, 1 + its distance from the start."""
        # How many of the tokens lie wholly before a span, and how many start before its end.
        left = np.searchsorted(old.end, spans.start, side="right")
        right = np.searchsorted(old.start, spans.end)
        at, last = np.minimum(left, len(old) - 1), np.maximum(right - 1, 0)
        starts_in = (left < len(old)) & (spans.start >= old.start[at])
        ends_in = (right > 0) & (spans.end <= old.end[last])
        start = np.where(starts_in, new.start[at], spans.start + shift[left])
        end = np.where(ends_in, new.end[last], spans.end + shift[right])
        is_inside = starts_in & ends_in & (at == last)
        return Spans(start, end), np.where(is_inside, 1 + spans.start - old.start[at], 0)

    spans, part = moved(Spans(words.start, words.end))
    shares_token = words.shares_token | (part > 0)
    words = replace(words, start=spans.start, end=spans.end, shares_token=shares_token)
    layers = {
        name: own if own.rules.by_word else replace(own, spans=(moved(own.spans[0])[0],))
        for name, own in file.layers.items()
    }
    restored = replace(file, text=whole, words=words, layers=layers, has_ranges=True)
    if "tokens" not in layers:
        return restored
    return _with_parts(restored, moved(file.layers["tokens"].spans[0])[1])


def _with_parts(file: Treebank, part: Ints) -> Treebank:
    layer = file.layers["tokens"]
    if known := layer.attributes.get(_PART):
        part = np.maximum(part, known.codes)
    parts = Codes(part, ["", *map(str, range(1, part.max(initial=0) + 1))])
    layer = replace(layer, attributes={_PART: parts})
    return replace(file, layers={**file.layers, "tokens": layer})


def _warn(file: Treebank, model: Treebank, tokens: Sequence[_Token], log: Log) -> None:
    def found(n: int) -> str:
        words = file.words.form.take(slice(tokens[n].first, tokens[n].stop)).texts()
        return f"{quote(' '.join(words))} for {quote(tokens[n].form)}"

    message = f"words have no range line, and are aligned as the token that {model.source} has"
    log.each("warning", file.source, message, file.words.line[[x.first for x in tokens]], found)
