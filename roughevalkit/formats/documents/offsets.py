"""Checks a document's offsets against the words that its spans quote, and mends a shift."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product

from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.records import Document, Span
from roughevalkit.problems import Log, quote

Fragments = Sequence[tuple[int, int]]

_ACCENT = re.compile("[\u0300-\u036f]")
_UNITS: dict[str, Callable[[str], int]] = {
    "": len,
    "count UTF-16 units": lambda character: 1 + (character > "\uffff"),
    "count UTF-8 bytes": lambda character: len(character.encode(errors="surrogatepass")),
}
_SIZES: dict[str, dict[str, int]] = {
    "": {},
    "count a CRLF line break as one character": {"\r": 0},
    "count each line break as CRLF, two characters": {"\r": 0, "\n": 2},
    "skip the byte-order mark": {"\ufeff": 0},
    "skip the byte-order mark and count CRLF as one character": {"\ufeff": 0, "\r": 0},
}


def checked_offsets(document: Document, source: str, log: Log) -> dict[Span, Fragments]:
    """The fragments of each span and each end of a relation, in code points of the text."""
    ends = (end for x in document.relations for end in (x.head, x.dependent))
    found = {span: span.fragments for span in (*document.spans, *ends)}
    text = document.text
    if found and (document.tokens or not all(_fits(text, x, x.fragments) for x in found)):
        mended = _mended(document, found, source, log)
        found = _mended_by_tokens(document, found, source, log) if mended is found else mended
        for span, fragments in found.items():
            _report(document, span, fragments, source, log)
    if not text.isascii() and _ACCENT.search(text):
        _warn_of_cut_accents(document, found, source, log)
    return found


def _warn_of_cut_accents(
    document: Document, found: dict[Span, Fragments], source: str, log: Log
) -> None:
    """Where spans quote nothing, this is the only sign of a text that was normalised later."""
    for span, fragments in found.items():
        if any(_ACCENT.match(document.text, at) for pair in fragments for at in pair if at > 0):
            message = (
                "span cuts a letter from its accent; if the text was decomposed (NFD) after it was "
                "annotated, all later offsets are off, so give the text as it was"
            )
            log.warn(source, message, span.line or document.line)


def _is_inside(text: str, fragments: Fragments) -> bool:
    return bool(fragments) and all(0 <= start <= end <= len(text) for start, end in fragments)


def _words(text: str, fragments: Fragments) -> str:
    return " ".join([text[start:end] for start, end in fragments])


def _fits(text: str, span: Span, fragments: Fragments) -> bool:
    if not _is_inside(text, fragments):
        return False
    if span.quote is None:
        return True
    words = _words(text, fragments)
    return words == span.quote or bare(words) == bare(span.quote)


def _mended(
    document: Document, given: dict[Span, Fragments], source: str, log: Log
) -> dict[Span, Fragments]:
    """By the way of counting under which most quotes fit. Without quotes nothing is guessed."""
    text = document.text
    quoted = [span for span in given if span.quote is not None]
    best, how = given, ""
    most = sum(_fits(text, span, given[span]) for span in quoted)
    for name, counted in _ways_to_count(text):
        if most == len(quoted):
            break
        moved = {span: _recounted(span.fragments, counted) for span in given}
        fitting = sum(_fits(text, span, moved[span]) for span in quoted)
        if fitting > most:
            best, how, most = moved, name, fitting
    if how:
        message = f"offsets {how}, as the quoted words show; they are mended"
        log.warn(source, message, document.line, quote(document.id) if document.id else "")
        # A person and a model may have counted in different ways in one document.
        best |= {
            x: given[x] for x in quoted if _fits(text, x, given[x]) and not _fits(text, x, best[x])
        }
    return best


def _mended_by_tokens(
    document: Document, given: dict[Span, Fragments], source: str, log: Log
) -> dict[Span, Fragments]:
    """By the way of counting under which more tokens fit, and all those that did before."""
    text, tokens = document.text, document.tokens
    fitting = {token for token in tokens if _fits(text, token, token.fragments)}
    how, best = "", list[int]()
    for name, counted in _ways_to_count(text) if tokens else ():
        own = {x for x in tokens if _fits(text, x, _recounted(x.fragments, counted))}
        if own > fitting:
            how, best, fitting = name, counted, own
    if not how:
        return given
    written = [token.fragments[0] for token in tokens]
    edges = [
        [set(x) for x in zip(*own, strict=True)] for own in (written, _recounted(written, best))
    ]

    def is_right(span: Span, fragments: Fragments) -> bool:
        """A model may have added spans in code points, which only the mended tokens bound."""
        if span.quote is not None:
            return _fits(text, span, fragments)
        before, after = (
            all(a in starts and b in ends for a, b in fragments) for starts, ends in edges
        )
        return after and not before

    moved = {x: own if is_right(x, own) else _recounted(own, best) for x, own in given.items()}
    if any(list(moved[span]) != list(own) for span, own in given.items()):
        message = f"offsets {how}, as the tokens show; they are mended"
        log.warn(source, message, document.line, quote(document.id) if document.id else "")
    return moved


def way_of_counting(document: Document, copies: Sequence[Document]) -> Sequence[int]:
    """The offset that a document gives to each character and to the end, as its quotes show.

    Where they leave that open, the other annotators' `copies` of the document may tell.
    """
    text = document.text
    own, others = (
        [x for one in some for x in (*one.spans, *one.tokens) if x.quote is not None]
        for some in ([document], [copy for copy in copies if copy.text == text])
    )
    plain = range(len(text) + 1)
    if all(_fits(text, x, x.fragments) for x in (*own, *others)):
        return plain

    def fitting(counted: Sequence[int]) -> list[int]:
        return [
            sum(_fits(text, x, _recounted(x.fragments, counted)) for x in spans)
            for spans in (own, others)
        ]

    ways: list[Sequence[int]] = [plain, *(counted for _, counted in _ways_to_count(text))]
    return max(ways, key=fitting)


def _ways_to_count(text: str) -> Iterator[tuple[str, list[int]]]:
    """Each way's name, and the offset that it gives to each character and to the end."""
    for (unit_name, unit), (name, sizes) in product(_UNITS.items(), _SIZES.items()):
        applies = not sizes or any(character in text for character in sizes)
        if applies and (not text.isascii() if unit_name else name):
            counted = accumulate((sizes[x] if x in sizes else unit(x) for x in text), initial=0)
            yield " and ".join(filter(None, [unit_name, name])), list(counted)


def _recounted(fragments: Fragments, counted: Sequence[int]) -> Fragments:
    def place(offset: int) -> int:
        return offset if offset < 0 else bisect_left(counted, offset)

    return [(place(start), place(end)) for start, end in fragments]


def _report(document: Document, span: Span, fragments: Fragments, source: str, log: Log) -> None:
    text, line = document.text, span.line or document.line
    where = f" in {quote(document.id)}" if document.id else ""
    if not _is_inside(text, fragments):
        shown = quote(";".join(f"{start} {end}" for start, end in span.fragments)) + where
        if any(start > end for start, end in fragments):
            log.error(source, "span ends before it starts; correct its offsets", line, shown)
        else:
            message = "span lies outside the text; check that the offsets were made for this text"
            log.error(source, message, line, f"{shown} (the text has {len(text)} characters)")
    elif not _fits(text, span, fragments):
        message = "span quotes other words than those at its offsets; the offsets count"
        shown = f"{quote(span.quote or '')} for {quote(_words(text, fragments))}{where}"
        log.warn(source, message, line, shown)
