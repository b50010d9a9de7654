"""Streams the sentences of an XML file, loading nothing from outside it."""

from __future__ import annotations

import io
import re
from array import array
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from lxml import etree

from roughevalkit.arrays import Ints, ints
from roughevalkit.errors import InputError
from roughevalkit.limits import DEEPEST_NESTING, LONGEST_LINE
from roughevalkit.problems import Log, quote

_SENTENCES = {"E": "easy", "Sentence": "passage"}
_CHUNK = 1 << 20
# The EASy DTD defines these, and is never loaded.
_ENTITIES = {
    b"nbsp": b" ",
    b"aelig": b"ae",
    b"Ydiaer": b"Y",
    b"footref": b"+",
    b"parsep": b"|",
    b"zgr": b"Z",
    b"cir": b"o",
    b"thgr": b"T",
}
# An unclosed one runs to the end, which keeps the search linear.
_NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)"
_ENTITY = re.compile(_NOT_MARKUP + rb"|&(" + b"|".join(_ENTITIES) + rb");", re.DOTALL)
_DEFINITION = re.compile(rb"""<!ENTITY\s+(%\s+)?([^\s<]+)\s+("[^"]*|'[^']*|\w+)""")
_START_TAG = re.compile(rb"""(<[^\s/>]*)(?:[^>"']++|"[^"]*+"|'[^']*+')*+""")
# The stubs of lxml know only True and False here.
_INTERNAL_ONLY: Any = "internal"
_XLINK = b' xmlns:xlink="http://www.w3.org/1999/xlink"'


class Counter(Protocol):
    element: int
    """The number of the last element that was read, in the order of the file."""


def local_name(tag: Any) -> str:
    return str(tag).rpartition("}")[2]


class Document:
    def __init__(self, source: str, data: bytes, log: Log) -> None:
        self._source, self._log = source, log
        # libxml2 knows lines only up to 65,535, so they are counted here.
        self.lines, root = _element_lines(data)
        if root < 0:
            raise InputError("holds no XML element; check the file and its format", source, 1)
        self._data = self._mend(data, root)
        self.format = "passage"

    def _mend(self, data: bytes, root: int) -> bytes:
        """Supply what the DTD would, without moving any line."""
        own = set()
        prolog = re.sub(_NOT_MARKUP, lambda m: b"\n" * m[0].count(b"\n"), data[:root], flags=re.S)
        for match in _DEFINITION.finditer(prolog):
            parameter, name, value = match.groups()
            nested = re.search(rb"<|&(?!#|amp;|lt;|gt;)|&#0*(38|60);|&#x0*(26|3[cC]);", value)
            if parameter or value[:1] not in b"\"'" or nested:
                raise InputError(
                    f"entity {quote(name.decode())} is external, or holds markup or other "
                    "entities; such entities are never read, so write out its text",
                    self._source,
                    prolog.count(b"\n", 0, match.start()) + 1,
                )
            own.add(name)
        opening = _START_TAG.match(data, root)
        if opening and b"xmlns:xlink" not in opening[0] and b"xlink:" in data:
            data = data[: opening.end(1)] + _XLINK + data[opening.end(1) :]
        if re.search(rb"&(?:" + b"|".join(_ENTITIES) + rb");", data):
            data = _ENTITY.sub(lambda m: m[0] if m[1] in own else _ENTITIES.get(m[1], m[0]), data)
        if data[:1].isspace() and (late := re.match(rb"(\s+)(<\?xml\s.*?\?>)", data, re.DOTALL)):
            data = late[2] + late[1] + data[late.end() :]
        return data

    def sentences(self, counter: Counter) -> Iterator[tuple[Any, int]]:
        """Each sentence with its element number. The counter must have read it before the next."""
        events: Any = etree.iterparse(
            io.BytesIO(self._data),
            tag=["{*}" + name for name in _SENTENCES],
            encoding="utf-8",
            load_dtd=False,
            no_network=True,
            resolve_entities=_INTERNAL_ONLY,
            remove_blank_text=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )
        root = None
        try:
            for _, sentence in events:
                if root is None:
                    root = self._checked_root(sentence.getroottree().getroot())
                    self.format = _SENTENCES[local_name(sentence.tag)]
                if sentence.getparent() is not root:
                    raise InputError(
                        f"<{local_name(sentence.tag)}> is inside "
                        f"<{local_name(sentence.getparent().tag)}>; "
                        "put every sentence directly under the root",
                        self._source,
                        self._line_of(sentence, root, counter),
                    )
                while root[0] is not sentence:
                    self._skip(root[0], counter)
                    del root[0]
                yield sentence, counter.element + 1
                sentence.clear()
        except etree.XMLSyntaxError as fault:
            raise self._syntax_error(fault, events.error_log) from None
        if root is None:
            root = self._checked_root(events.root)
            self.format = "easy" if local_name(root.tag) == "DOCUMENT" else "passage"
        for element in root:
            self._skip(element, counter)

    def _line_of(self, element: Any, root: Any, counter: Counter) -> int:
        """For an element that the counter has not reached. A sentence that was read is empty."""
        unread = (
            node
            for child in root
            if len(child) or local_name(child.tag) not in _SENTENCES
            for node in child.iter()
        )
        before = next(n for n, node in enumerate(unread) if node is element)
        return int(self.lines[counter.element + 1 + before])

    def _checked_root(self, root: Any) -> Any:
        if local_name(root.tag).lower() != "document":
            raise InputError(
                f"the root is {quote(local_name(root.tag))}; "
                "EASy has DOCUMENT, and PASSAGE Document",
                self._source,
                int(self.lines[0]),
            )
        return root

    def _skip(self, element: Any, counter: Counter) -> None:
        name = local_name(element.tag)
        if name in _SENTENCES:
            return
        if name != "MSTAG":
            line = int(self.lines[counter.element + 1])
            self._log.warn(self._source, "unknown element is ignored", line, quote(name))
        counter.element += sum(1 for _ in element.iter())

    def _syntax_error(self, fault: etree.XMLSyntaxError, entries: Any) -> InputError:
        first = next(iter(entries.filter_from_errors()), None)
        reason, line = (first.message, first.line) if first else (str(fault.msg), fault.lineno)
        if "depth" in reason:
            message = f"elements nest deeper than {DEEPEST_NESTING} levels, the limit"
        elif "amplification" in reason:
            message = "entities expand to far more than the file's size; write out their text"
        elif re.search("HUGE|too long|[Hh]uge|too big", reason):
            message = f"a text or an attribute is longer than {LONGEST_LINE:,} bytes, the limit"
        else:
            message = f"not well-formed XML: {reason.strip()[:200]}; mend the markup here"
        return InputError(message, self._source, line or 1)


def _element_lines(data: bytes) -> tuple[Ints, int]:
    """The line of each element, and the position of the first. Works on a chunk at a time."""
    letters, pattern = np.frombuffer(data, np.uint8), re.compile(_NOT_MARKUP, re.DOTALL)
    lines, line, root, hidden = array("q"), 1, -1, [0, 0]
    for at in range(0, len(data) - 1, _CHUNK):
        chunk = letters[at : min(at + _CHUNK, len(data) - 1)]
        opens = at + np.flatnonzero(chunk == ord("<"))
        following = letters[opens + 1]
        is_special = (following == ord("!")) | (following == ord("?"))
        hidden = hidden[-2:]
        for position in opens[is_special].tolist():
            if position >= hidden[-1] and (match := pattern.match(data, position)):
                hidden += match.span()
        starts = opens[~is_special & (following != ord("/"))]
        starts = starts[np.searchsorted(hidden, starts, side="right") % 2 == 0]
        if root < 0 and len(starts):
            root = int(starts[0])
        breaks = at + np.flatnonzero(chunk == ord("\n"))
        lines.frombytes(ints(line + np.searchsorted(breaks, starts)).tobytes())
        line += len(breaks)
    return ints(lines), root
