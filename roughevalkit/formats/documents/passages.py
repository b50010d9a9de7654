"""The texts of documents, cut into words, and the way between offsets and positions.

An offset counts the code points of one document as it is written. A position, as in every format,
counts the characters of all documents end to end, in NFC and without white space.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import numpy as np

from roughevalkit.annotations import Codes, Spans, Text
from roughevalkit.annotations.codes import nfc
from roughevalkit.arrays import Ints, count, ints, offsets

NO_TEXT = "\ufffc"
"""The one word of a document that has no text, so that its labels have a place."""
_BYTE_ORDER_MARK = "\ufeff"
_SPACE, _LETTER, _SIGN = range(3)


def bare(text: str) -> str:
    """The characters that positions count. Unlike other formats, these keep `_`."""
    return "".join(nfc(text).replace(_BYTE_ORDER_MARK, "").split())


class Passages:
    def __init__(self, written: Sequence[str]) -> None:
        self.written = written
        normal = [nfc(text) for text in written]
        self._origins = {n: _origins(x) for n, x in enumerate(written) if x != normal[n]}
        normal = [x if x.replace(_BYTE_ORDER_MARK, "").strip() else NO_TEXT + x for x in normal]
        # The line break after each document keeps words from running into the next.
        whole = "\n".join([*normal, ""])
        self._starts = offsets(ints([len(text) + 1 for text in normal]))
        points = np.frombuffer(whole.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        kinds = np.zeros(int(points.max(initial=0)) + 1, dtype=np.uint8)
        used = np.flatnonzero(count(points, 0))
        kinds[used] = [_kind(chr(point)) for point in used.tolist()]
        kind = kinds[points]
        continues = (kind == _LETTER) & (np.roll(kind, 1) == _LETTER)
        start = np.flatnonzero((kind != _SPACE) & ~continues)
        end = np.flatnonzero((kind != _SPACE) & ~np.roll(continues, -1)) + 1
        words = Codes.of(map(whole.__getitem__, map(slice, start.tolist(), end.tolist())))
        self._words = Spans(start, end)
        first = np.searchsorted(start, self._starts)
        self.text = Text(words, words, first, spaced=kind[start - 1] == _SPACE)

    def positions(self, document: Ints, spans: Spans) -> Spans:
        """From offsets to positions. White space at the edges falls away."""
        start, end = spans.start.copy(), spans.end.copy()
        for row in self._rows_to_normalise(document):
            origins = self._origins[int(document[row])]
            end[row] = np.searchsorted(origins, end[row])
            first = np.searchsorted(origins, start[row], side="right") - 1
            start[row] = first if spans.start[row] < spans.end[row] else end[row]
        before = self._starts[document]
        return Spans(self._position(before + start), self._position(before + end))

    def _position(self, at: Ints) -> Ints:
        word = np.maximum(np.searchsorted(self._words.start, at, side="right") - 1, 0)
        start, end = self._words.start[word], self._words.end[word]
        position: Ints = self.text.token_bounds[word] + np.clip(at, start, end) - start
        return position

    def offsets(self, spans: Spans) -> tuple[Ints, Spans]:
        """From positions back to documents and offsets."""
        document, bounds = self.text.sentence_at(spans.start), self.text.token_bounds
        words, before = self.text.in_tokens(spans), self._starts[document]
        start = self._words.start[words.start] + spans.start - bounds[words.start] - before
        end = self._words.end[words.end - 1] + spans.end - bounds[words.end] - before
        for row in self._rows_to_normalise(document):
            start[row], end[row] = self._origins[int(document[row])][[start[row], end[row]]]
        return document, Spans(start, end)

    def quotes(self, spans: Spans) -> list[str]:
        """The characters of each span as they are written, on one line."""
        document, own = self.offsets(spans)
        rows = zip(document.tolist(), own.start.tolist(), own.end.tolist(), strict=True)
        return [" ".join(self.written[n][start:end].split()) for n, start, end in rows]

    def _rows_to_normalise(self, document: Ints) -> list[int]:
        rows: list[int] = np.flatnonzero(np.isin(document, list(self._origins))).tolist()
        return rows


def _kind(character: str) -> int:
    if character.isspace() or character == _BYTE_ORDER_MARK:
        return _SPACE
    # Accents and vowel signs belong to their word, but the selector after an emoji starts none.
    is_mark = unicodedata.category(character)[0] == "M" and not "\ufe00" <= character <= "\ufe0f"
    return _LETTER if character.isalnum() or is_mark else _SIGN


def _origins(text: str) -> Ints:
    """For each character of the text in NFC, and for its end, the offset in the text as it is."""
    origins: list[int] = []
    start = 0
    for end in range(1, len(text) + 1):
        following = text[end : end + 1]
        if following and unicodedata.combining(following):
            continue
        cluster = nfc(text[start:end])
        if nfc(cluster + following) == cluster + nfc(following):
            origins += [min(start + n, end - 1) for n in range(len(cluster))]
            start = end
    # No offset may point past the normal text, however oddly its characters combine.
    size = len(nfc(text))
    return ints(origins[:size] + [len(text)] * (1 + max(size - len(origins), 0)))
