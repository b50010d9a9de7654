"""Finds where each stretch of one file's text lies in the reference's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.annotations import Codes, Contents, Spans, Text
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import Ints, add_up, ints, marked
from roughevalkit.errors import InputError
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.align.by_spaces import are_spaced_alike, map_parts, parts

if TYPE_CHECKING:
    from roughevalkit.annotations.locate import Piece

_LEAST_SHARED = 0.25
"""Files are unrelated when they share less of the shorter text than this."""
_LONGEST_INSERTION = 30
"""More extra characters than this in a row are text outside the reference."""
_SENTENCE_END = re.compile(r"\w.*[.!?…。！？]\W*$")
_STRAY_SHARE = 0.75
_SEAM = 6
"""If the texts agree for this many characters around the border of two pieces, no word can have
crossed it, so the spelling of each piece is compared alone."""
_LONGEST_RESPELLED = 4000


def place(
    other: Contents,
    own: Text,
    reference: Contents,
    text: Text,
    by_position: bool,
    astray: int,
    log: Log,
) -> Placement:
    """Align a file's text to the reference's, and report how they differ.

    `by_position`: tokens that differ are paired in order, if all sentence lengths agree.
    """
    lacking = np.zeros(len(reference.sentences), dtype=bool)
    identity = Placement(Spans.nowhere(0), Spans.nowhere(0), lacking, astray, is_identity=True)
    if other is reference:
        return identity
    same_lengths = by_position and np.array_equal(own.first_tokens, text.first_tokens)
    if same_lengths and not _ids_are_shuffled(other, reference):
        if not _warn_of_other_tokens(other, own, text, log):
            return identity
        return Placement(own.token_spans, text.token_spans, lacking, astray)
    same_sentences = np.array_equal(own.sentence_bounds, text.sentence_bounds)
    # Sentences of one text may be told apart by their ids alone.
    in_step = other.in_step and reference.in_step
    is_shuffled = same_sentences and _ids_are_shuffled(other, reference)
    if own.spells(text) and (same_sentences or not in_step) and not is_shuffled:
        return identity
    from roughevalkit.annotations.locate import locate

    by_spaces = are_spaced_alike(own, text) and not _ids_are_shuffled(other, reference)
    if in_step or by_spaces:
        pieces = list(_in_step(own, text, by_spaces))
    else:
        pieces = locate(other, own, reference, text)
    shared = sum(piece.end - piece.start for piece in pieces if piece.found)
    if not in_step and shared < _LEAST_SHARED * min(len(own.string), len(text.string)):
        raise InputError(
            f"its text is unrelated to that of {reference.source}: one starts "
            f"{quote(own.phrase(0, min(40, len(own.string))))}, the other "
            f"{quote(text.phrase(0, min(40, len(text.string))))}; "
            "check that they annotate one corpus",
            other.source,
            int(other.sentences.lines[0]),
        )
    table = _with_insertions(_stretches(pieces, other, own, text, by_spaces, log), other, own, log)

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
    stretches = Spans(table[:, 0], table[:, 1]), Spans(table[:, 2], table[:, 3])
    is_complete = (
        not len(unplaced)
        and int((table[:, 1] - table[:, 0]).sum()) == len(own.string)
        and bool((np.diff(table[:, 2]) >= 0).all())
    )
    return Placement(*stretches, lacking, astray, in_step=in_step, is_complete=is_complete)


def _in_step(own: Text, text: Text, by_spaces: bool) -> Iterator[Piece]:
    """The pieces of a reference whose sentences are the file's, one for one."""
    from roughevalkit.annotations.locate import Piece, locate_text

    bounds = pairwise(own.sentence_bounds.tolist()), pairwise(text.sentence_bounds.tolist())
    for number, ((start, end), (first, last)) in enumerate(zip(*bounds, strict=True)):
        is_short = max(end - start, last - first) <= _LONGEST_RESPELLED
        is_as_long = by_spaces or abs((end - start) - (last - first)) <= _LONGEST_INSERTION
        if (is_short and is_as_long) or own.string[start:end] == text.string[first:last]:
            yield Piece(first, last, number, (start, end))
            continue
        pieces = locate_text(_sentence(own, number), _sentence(text, number))
        if is_short and not any(piece.found for piece in pieces):
            pieces = [Piece(0, last - first, 0, (0, end - start))]
        for piece in pieces:
            found = piece.found and (start + piece.found[0], start + piece.found[1])
            yield Piece(first + piece.start, first + piece.end, number, found, piece.is_part)


def _sentence(text: Text, number: int) -> Text:
    words = Codes.of(text.squeezed.take(slice(*text.first_tokens[number : number + 2])).texts())
    return Text(words, words, ints([0, len(words)]))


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


def _stretches(
    pieces: list[Piece], other: Contents, own: Text, text: Text, by_spaces: bool, log: Log
) -> Ints:
    """A row per stretch: its start and end in the file, then in the reference.

    Where the texts are equal a stretch is a whole piece, and elsewhere a single word.
    """
    from roughevalkit.scoring.align.respell import differences, map_words

    stretches: list[tuple[int, int, int, int]] = []
    changes: list[tuple[int, str, str]] = []
    for start, end, first, last in _joined_where_in_doubt(pieces, own, text):
        if own.string[start:end] == text.string[first:last]:
            stretches.append((start, end, first, last))
            continue
        words, wanted = _words(own, start, end), _words(text, first, last)
        spans = None
        if by_spaces:
            spans = map_parts(parts(own, start, words), parts(text, first, wanted))
        spans = spans or map_words(words, wanted)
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


def _joined_where_in_doubt(
    pieces: list[Piece], own: Text, text: Text
) -> Iterator[tuple[int, int, int, int]]:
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
    """Add stretches for a few extra words at a sentence's edge, such as a stray quote.

    They get no width in the reference, so their items count as wrong. Longer extra text is
    outside the reference: it is left out, with a warning.
    """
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
