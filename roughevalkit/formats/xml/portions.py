"""Reads an EASy or PASSAGE file a portion at a time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from roughevalkit.arrays import Ints, ints, offsets
from roughevalkit.formats.portions import (
    Frame,
    Joinable,
    NotInPortions,
    Portions,
    Reading,
    Skim,
    without_gaps,
)
from roughevalkit.formats.xml.build import read
from roughevalkit.formats.xml.document import NOT_MARKUP, START_TAG, element_starts
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_SENTENCE = re.compile(
    rb"<(?:(?=[!?])(?:%b)|((?:\w+:)?(?:E|Sentence)(?=[\s/>])[^>]*))"
    % NOT_MARKUP[1:].replace(b"|<", b"|"),
    re.DOTALL,
)
# One that is well-formed if its body is, and that has no entities of its own.
_PLAIN_DOCUMENT = re.compile(
    rb"""((?:<\?xml [^<>?]*\?>)?\s*(?:<!DOCTYPE [^<>\[]*>\s*)?(?:<!--(?:-?[^-])*+-->\s*)*)"""
    rb"""<(\w+)((?:\s+[\w:]+="[^"<&]*")*\s*)>(.*)</\2>\s*""",
    re.DOTALL,
)
_NAMESPACE = re.compile(rb'xmlns[\w:]*="[^"\n]*"')
_ID = re.compile(rb"""\s(?i:id)\s*=\s*["']([^"']*)""")
_TOKEN = re.compile(rb"<[FT](?:\s[^>]*)?>([^<]*)")


class XmlPortions(Portions):
    size = 8 << 20

    def frame(self, head: bytes, survey: None, options: ReadOptions, both: bool) -> Frame:
        starts = (int(own[0]) for own, _ in element_starts(head) if len(own))
        root = START_TAG.match(head, next(starts, len(head)))
        if both or not root or not head.startswith(b">", root.end()) or root[0].endswith(b"/"):
            raise NotInPortions
        return Frame(head[: root.end() + 1], b"</" + root[1][1:] + b">")

    def skim(self, data: bytes, frame: Frame, is_first: bool) -> Skim:
        return _Skim(data, len(frame.opening) * is_first)

    def read(
        self,
        source: str,
        data: bytes,
        options: ReadOptions,
        log: Log,
        survey: None,
        frame: Frame,
        both: bool,
    ) -> Reading:
        return Reading([read(source, data, options, log)])

    def joinable(self, data: bytes) -> Joinable | None:
        found = _PLAIN_DOCUMENT.fullmatch(data)
        if not found:
            return None
        prolog, name, attributes, body = found.groups()
        kind = name, tuple(_NAMESPACE.findall(attributes))
        body = b"\n" * (prolog + attributes).count(b"\n") + body + b"\n"
        return Joinable(kind, body, b"<%b %b>" % (name, b" ".join(kind[1])), b"</%b>" % name)


class _Skim(Skim):
    def __init__(self, data: bytes, start: int) -> None:
        self._data, self._tags = data, [tag for tag in _SENTENCE.finditer(data, start) if tag[1]]
        self.starts = ints([tag.start() for tag in self._tags])

    def ids(self) -> Sequence[bytes]:
        return [found[1] if (found := _ID.search(tag[1])) else b"" for tag in self._tags]

    def text(self) -> tuple[bytes, Ints]:
        entries = pairwise([*self.starts.tolist(), len(self._data)])
        texts = [b"".join(_TOKEN.findall(self._data, *own)) for own in entries]
        return without_gaps(b"".join(texts), offsets(ints(list(map(len, texts)))))
