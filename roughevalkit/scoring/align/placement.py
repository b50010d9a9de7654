"""Carries positions from one file's text to the reference's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.annotations import Codes, Contents, Spans, Text
from roughevalkit.arrays import Ints, Mask, add_up, filled, ints, marked
from roughevalkit.errors import InputError
from roughevalkit.problems import Log, quote

if TYPE_CHECKING:
    from roughevalkit.scoring.align.locate import Piece

_LEAST_SHARED = 0.25
"""Files are unrelated when they share less of the shorter text than this."""
_LONGEST_INSERTION = 30
"""More extra characters than this in a row are text outside the reference."""
_SENTENCE_END = re.compile(r"\w.*[.!?…。！？]\W*$")
_STRAY_SHARE = 0.75
_SEAM = 6
"""Pieces whose texts agree this far on both sides of their joint are respelled apart."""
_LONGEST_RESPELLED = 4000


@dataclass(frozen=True, eq=False)
class Placement:
    own: Spans
    there: Spans
    """Stretches of the file's text, in order, and the same stretches in the reference."""
    lacking: Mask
    """By sentence of the reference: whether the file has nothing of it."""
    is_identity: bool = False

    def move(self, spans: Spans, astray: int) -> tuple[Spans, Ints]:
        """The spans in the reference, and a reference position for each, or -1 if it has none.

        A span with no counterpart is moved past `astray`, where it can match nothing.
        """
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
        shift = np.where(spans.start < 0, 0, astray)
        moved = Spans(start, end).where(
            start_inside & end_inside & (start < end), Spans(spans.start + shift, spans.end + shift)
        )
        # A span may begin and end outside the reference, and still hold some of it.
        within = self.there.start[np.minimum(first + 1, len(self.own) - 1)]
        return moved, np.where(start_inside, start, np.where(last > first, within, -1))

    def _stretch_at(self, positions: Ints) -> tuple[Ints, Mask]:
        stretch = np.searchsorted(self.own.start, positions, side="right") - 1
        return stretch, (stretch >= 0) & (positions < self.own.end[stretch])


def place(other: Contents, own: Text, reference: Contents, text: Text, log: Log) -> Placement:
    """Align a file's text to the reference's, and report how they differ."""
    lacking = np.zeros(len(reference.sentences), dtype=bool)
    identity = Placement(Spans.nowhere(0), Spans.nowhere(0), lacking, is_identity=True)
    if other is reference:
        return identity
    same_lengths = other.pairs_by_position and np.array_equal(own.first_tokens, text.first_tokens)
    if same_lengths and not _ids_are_shuffled(other, reference):
        if not _warn_of_other_tokens(other, own, text, log):
            return identity
        return Placement(own.token_spans, text.token_spans, lacking)
    same_sentences = np.array_equal(own.sentence_bounds, text.sentence_bounds)
    # Sentences of one text may be told apart by their ids alone.
    if _same_text(own, text) and not (same_sentences and _ids_are_shuffled(other, reference)):
        return identity
    from roughevalkit.scoring.align.locate import locate

    pieces = locate(other, own, reference, text)
    shared = sum(piece.end - piece.start for piece in pieces if piece.found)
    if shared < _LEAST_SHARED * min(len(own.string), len(text.string)):
        raise InputError(
            f"its text is unrelated to that of {reference.source}: one starts "
            f"{quote(own.phrase(0, min(40, len(own.string))))}, the other "
            f"{quote(text.phrase(0, min(40, len(text.string))))}; "
            "check that they annotate one corpus",
            other.source,
            int(other.sentences.lines[0]),
        )
    table = _with_insertions(_stretches(pieces, other, own, text, log), other, own, log)

    placed = ints([piece.sentence for piece in pieces if piece.found])
    unplaced = ints([piece.sentence for piece in pieces if not piece.found])
    in_part = marked(len(lacking), placed) & marked(len(lacking), unplaced)
    lacking = marked(len(lacking), unplaced) & ~in_part
    log.each(
        "warning",
        reference.source,
        f"part of a sentence is not in {other.source}, and counts as missed",
        reference.sentences.lines[in_part],
    )
    return Placement(Spans(table[:, 0], table[:, 1]), Spans(table[:, 2], table[:, 3]), lacking)


def _same_text(own: Text, text: Text) -> bool:
    if own.token_bounds[-1] != text.token_bounds[-1]:
        return False
    same_tokens = own.squeezed.values == text.squeezed.values and np.array_equal(
        own.squeezed.codes, text.squeezed.codes
    )
    return same_tokens or own.string == text.string


def _ids_are_shuffled(other: Contents, reference: Contents) -> bool:
    ids, wanted = other.sentences.ids, reference.sentences.ids
    return ids != wanted and sorted(ids) == sorted(wanted)


def _warn_of_other_tokens(other: Contents, own: Text, text: Text, log: Log) -> bool:
    """Whether any token differs from the reference's at its position."""
    codes = Codes.concat([own.squeezed, text.squeezed]).codes
    tokens = np.flatnonzero(codes[: len(own.tokens)] != codes[len(own.tokens) :])
    sentence = np.searchsorted(own.first_tokens, tokens, side="right") - 1
    log.each(
        "warning",
        other.source,
        "token differs from the reference's; paired by position, as all sentence lengths agree",
        other.sentences.lines[sentence] + tokens - own.first_tokens[sentence],
        lambda n: f"{quote(own.tokens[tokens[n]])} for {quote(text.tokens[tokens[n]])}",
    )
    return bool(len(tokens))


def _stretches(pieces: list[Piece], other: Contents, own: Text, text: Text, log: Log) -> Ints:
    """Rows of a start and an end in each text: equal stretches whole, the others word by word."""
    from roughevalkit.scoring.align.respell import differences, map_words

    stretches: list[tuple[int, int, int, int]] = []
    changes: list[tuple[int, str, str]] = []
    for start, end, first, last in _welded(pieces, own, text):
        if own.string[start:end] == text.string[first:last]:
            stretches.append((start, end, first, last))
            continue
        words, wanted = _words(own, start, end), _words(text, first, last)
        spans = map_words(words, wanted)
        changes += [(start + at, a, b) for at, a, b in differences(words, wanted, spans)]
        for word, span in zip(words, spans, strict=True):
            stretches.append((start, start + len(word), first + span[0], first + span[1]))
            start += len(word)
    changes.sort()
    log.each(
        "warning",
        other.source,
        "text differs from the reference's; aligned all the same",
        other.sentences.lines[own.sentence_at(ints([change[0] for change in changes]))],
        lambda n: " for ".join(quote(side) if side else "nothing" for side in changes[n][1:]),
    )
    return ints(sorted(stretches)).reshape(-1, 4)


def _welded(pieces: list[Piece], own: Text, text: Text) -> Iterator[tuple[int, int, int, int]]:
    """The placed pieces, joined where a difference leaves in doubt which one a word is in."""
    sentence_edges = set(own.sentence_bounds.tolist())
    held, sentence = None, -1
    for piece in pieces:
        if piece.found is None:
            continue
        start, end = piece.found
        if (
            held
            and held[3] == piece.start
            and (piece.sentence == sentence or start not in sentence_edges)
            and held[1] == start
            and end - held[0] <= _LONGEST_RESPELLED
            and own.string[max(start - _SEAM, 0) : start + _SEAM]
            != text.string[max(piece.start - _SEAM, 0) : piece.start + _SEAM]
        ):
            held = held[0], end, held[2], piece.end
        else:
            if held:
                yield held
            held = start, end, piece.start, piece.end
        sentence = piece.sentence
    if held:
        yield held


def _words(text: Text, start: int, end: int) -> list[str]:
    bounds = text.token_bounds
    inner = bounds[np.searchsorted(bounds, start, side="right") : np.searchsorted(bounds, end)]
    edges = [start, *inner.tolist(), end]
    return [text.string[a:b] for a, b in pairwise(edges)]


def _without_stray_sentences(table: Ints, own: Text) -> Ints:
    """A whole sentence amid a long one of the reference is outside it, not a few extra words."""
    sizes = np.diff(own.sentence_bounds)
    sentence, is_extra = own.sentence_at(table[:, 0]), table[:, 2] == table[:, 3]
    extra = add_up(sentence[is_extra], (table[:, 1] - table[:, 0])[is_extra], len(sizes))
    kept: Ints = table[~(is_extra & (extra > _STRAY_SHARE * sizes)[sentence])]
    return kept


def _with_insertions(table: Ints, other: Contents, own: Text, log: Log) -> Ints:
    """Add the few extra words at the edges of sentences, with no width. Report what is left out."""
    bounds = own.sentence_bounds
    table = _without_stray_sentences(table, own)
    gaps = Spans(np.append(0, table[:, 1]), np.append(table[:, 0], bounds[-1]))
    after = np.flatnonzero(gaps.start < gaps.end)
    gaps = gaps.take(after)
    sentence = own.sentence_at(gaps.start)
    opens, closes = gaps.start == bounds[sentence], gaps.end == bounds[sentence + 1]
    inserted = (gaps.end <= bounds[sentence + 1]) & ~(opens & closes)
    inserted &= gaps.end - gaps.start <= _LONGEST_INSERTION
    # A parser may have run a short sentence that the reference skips into its neighbour.
    for gap in np.flatnonzero(inserted).tolist():
        inserted[gap] = not _SENTENCE_END.search(own.string[gaps.start[gap] : gaps.end[gap]])

    sentences = own.sentence_spans
    outside = sentences.touch(gaps.take(~inserted)) & (sentences.start < sentences.end)
    in_part = sentences.touch(Spans(table[:, 0], table[:, 1]))
    for rows, message in (
        (outside & ~in_part, "sentence is not in the reference, and is left out"),
        (outside & in_part, "part of a sentence is not in the reference, and is left out"),
        (sentence[inserted], "sentence has words that the reference lacks, which match nothing"),
    ):
        log.each("warning", other.source, message, other.sentences.lines[rows])
    gaps, after, opens = gaps.take(inserted), after[inserted], opens[inserted]
    position = np.where(opens, table[after % max(len(table), 1), 2], table[after - 1, 3])
    rows = np.stack([gaps.start, gaps.end, position, position], axis=1)
    return np.insert(table, after, rows, axis=0)
