"""Carries positions from one file's text to the reference's."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roughevalkit.annotations import Contents, Spans, Text
from roughevalkit.arrays import Ints, Mask, add_up, filled, ints, joined, marked
from roughevalkit.errors import InputError
from roughevalkit.problems import Log, quote

_LEAST_SHARED = 0.25
"""Files are unrelated when they share less of the shorter text than this."""
_LONGEST_INSERTION = 30
"""More extra characters than this in a sentence are text outside the reference."""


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
    if _same_text(own, text) and not _ids_disagree(other, own, reference, text):
        return Placement(Spans.nowhere(0), Spans.nowhere(0), lacking, is_identity=True)
    from roughevalkit.scoring.align.locate import locate
    from roughevalkit.scoring.align.respell import map_words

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
    stretches = []
    for piece in pieces:
        if piece.found is None:
            continue
        start, end = piece.found
        if own.string[start:end] == text.string[piece.start : piece.end]:
            stretches.append((start, end, piece.start, piece.end))
            continue
        words, wanted = _words(own, start, end), _words(text, piece.start, piece.end)
        for word, (first, last) in zip(words, map_words(words, wanted), strict=True):
            stretches.append((start, start + len(word), piece.start + first, piece.start + last))
            start += len(word)
        line = int(other.sentences.lines[own.sentence_at(ints([piece.found[0]]))[0]])
        log.warn(
            other.source,
            "text differs from the reference's; aligned all the same",
            line,
            _difference(words, wanted),
        )
    table = ints(sorted(stretches)).reshape(-1, 4)
    table = _with_insertions(table, other, own, log)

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


def _ids_disagree(other: Contents, own: Text, reference: Contents, text: Text) -> bool:
    """Whether sentences of one text, told apart by their ids alone, stand in another order."""
    ids, wanted = other.sentences.ids, reference.sentences.ids
    return (
        np.array_equal(own.sentence_bounds, text.sentence_bounds)
        and ids != wanted
        and sorted(ids) == sorted(wanted)
    )


def _words(text: Text, start: int, end: int) -> list[str]:
    bounds = text.token_bounds
    inner = bounds[np.searchsorted(bounds, start, side="right") : np.searchsorted(bounds, end)]
    edges = [start, *inner.tolist(), end]
    return [text.string[a:b] for a, b in pairwise(edges)]


def _difference(words: list[str], wanted: list[str]) -> str:
    from rapidfuzz.distance import Levenshtein

    pairs = (
        (words[edit.src_start : edit.src_end], wanted[edit.dest_start : edit.dest_end])
        for edit in Levenshtein.opcodes(words, wanted)
    )
    own, other = next(pair for pair in pairs if "".join(pair[0]) != "".join(pair[1]))
    return f"{quote(' '.join(own))} for {quote(' '.join(other))}"


def _with_insertions(table: Ints, other: Contents, own: Text, log: Log) -> Ints:
    """Add the few extra words of placed sentences, with no width. Report the text left out."""
    bounds = own.sentence_bounds
    edges = np.unique(joined([bounds, table[:, 0], table[:, 1]]))
    parts = Spans(edges[:-1], edges[1:])
    extra = parts.take(~parts.touch(Spans(table[:, 0], table[:, 1])))
    sentence = own.sentence_at(extra.start)
    size = add_up(sentence, extra.end - extra.start, len(bounds) - 1)
    whole = size == np.diff(bounds)
    inserted = ~whole & (size <= _LONGEST_INSERTION)
    for mask, message in (
        (whole, "sentence is not in the reference, and is left out"),
        (inserted, "sentence has words that the reference lacks; items on them count as wrong"),
        (~whole & ~inserted, "part of a sentence is not in the reference, and is left out"),
    ):
        log.each("warning", other.source, message, other.sentences.lines[mask & (size > 0)])
    extra, sentence = extra.take(inserted[sentence]), sentence[inserted[sentence]]
    after = np.searchsorted(table[:, 0], extra.start)
    opens = extra.start == bounds[sentence]
    position = np.where(opens, table[after % max(len(table), 1), 2], table[after - 1, 3])
    rows = np.stack([extra.start, extra.end, position, position], axis=1)
    return np.insert(table, after, rows, axis=0)
