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
# Comments, CDATA and processing instructions. An unclosed one runs to the end of the file, which
# keeps the search linear.
NOT_MARKUP = rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?.*?(?:\?>|\Z)"
_ENTITY = re.compile(NOT_MARKUP + rb"|&(" + b"|".join(_ENTITIES) + rb");", re.DOTALL)
_DEFINITION = re.compile(rb"""<!ENTITY\s+(%\s+)?([^\s<]+)\s+("[^"]*|'[^']*|\w+)""")
START_TAG = re.compile(rb"""(<[^\s/>]*)(?:[^>"']++|"[^"]*+"|'[^']*+')*+""")
# The stubs of lxml know only True and False here.
_INTERNAL_ONLY: Any = "internal"
XLINK = b' xmlns:xlink="http://www.w3.org/1999/xlink"'


class Reader(Protocol):
    """Whatever reads the sentences. It and `Document` keep one count of the elements."""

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
        self._data = self._with_dtd_defaults(data, root)
        self.format = "passage"

    def _with_dtd_defaults(self, data: bytes, root: int) -> bytes:
        """Supply the entities and the `xlink` namespace of the DTD, without moving any line.

        Also refuses entities that are external or nested, and puts a late XML declaration first.
        """
        own = set()
        prolog = re.sub(NOT_MARKUP, lambda m: b"\n" * m[0].count(b"\n"), data[:root], flags=re.S)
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
        opening = START_TAG.match(data, root)
        if opening and b"xmlns:xlink" not in opening[0] and b"xlink:" in data:
            data = data[: opening.end(1)] + XLINK + data[opening.end(1) :]
        if re.search(rb"&(?:" + b"|".join(_ENTITIES) + rb");", data):
            data = _ENTITY.sub(lambda m: m[0] if m[1] in own else _ENTITIES.get(m[1], m[0]), data)
        if data[:1].isspace() and (late := re.match(rb"(\s+)(<\?xml\s.*?\?>)", data, re.DOTALL)):
            data = late[2] + late[1] + data[late.end() :]
        return data

    def sentences(self, reader: Reader) -> Iterator[tuple[Any, int]]:
        """Each sentence with its element number. `reader` must count through it before the next."""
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
                        self._line_of(sentence, root, reader),
                    )
                while root[0] is not sentence:
                    self._skip(root[0], reader)
                    del root[0]
                yield sentence, reader.element + 1
                sentence.clear()
        except etree.XMLSyntaxError as fault:
            raise self._syntax_error(fault, events.error_log) from None
        if root is None:
            root = self._checked_root(events.root)
            self.format = "easy" if local_name(root.tag) == "DOCUMENT" else "passage"
        for element in root:
            self._skip(element, reader)

    def _line_of(self, element: Any, root: Any, reader: Reader) -> int:
        """The line of an element ahead of the reader. Sentences that were read are empty by now."""
        unread = (
            node
            for child in root
            if len(child) or local_name(child.tag) not in _SENTENCES
            for node in child.iter()
        )
        before = next(n for n, node in enumerate(unread) if node is element)
        return int(self.lines[reader.element + 1 + before])

    def _checked_root(self, root: Any) -> Any:
        if local_name(root.tag).lower() != "document":
            found = quote(local_name(root.tag))
            message = f"the root is {found}; EASy has DOCUMENT, and PASSAGE Document"
            raise InputError(message, self._source, int(self.lines[0]))
        return root

    def _skip(self, element: Any, reader: Reader) -> None:
        name = local_name(element.tag)
        if name in _SENTENCES:
            return
        if name != "MSTAG":
            line = int(self.lines[reader.element + 1])
            self._log.warn(self._source, "unknown element is ignored", line, quote(name))
        reader.element += sum(1 for _ in element.iter())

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
    """The line of each element, and the position of the first."""
    lines, line, root = array("q"), 1, -1
    for starts, breaks in element_starts(data):
        if root < 0 and len(starts):
            root = int(starts[0])
        lines.frombytes(ints(line + np.searchsorted(breaks, starts)).tobytes())
        line += len(breaks)
    return ints(lines), root


def element_starts(data: bytes) -> Iterator[tuple[Ints, Ints]]:
    """The positions of the elements and of the line breaks, a chunk of the file at a time."""
    letters, pattern = np.frombuffer(data, np.uint8), re.compile(NOT_MARKUP, re.DOTALL)
    hidden = [0, 0]
    for at in range(0, len(data) - 1, _CHUNK):
        chunk = letters[at : min(at + _CHUNK, len(data) - 1)]
        opens = at + np.flatnonzero(chunk == ord("<"))
        following = letters[opens + 1]
        is_special = (following == ord("!")) | (following == ord("?"))
        # The start and end of each comment or the like: after an odd number of these, a `<` is
        # no tag. The last pair may reach into this chunk.
        hidden = hidden[-2:]
        for position in opens[is_special].tolist():
            if position >= hidden[-1] and (match := pattern.match(data, position)):
                hidden += match.span()
        starts = opens[~is_special & (following != ord("/"))]
        starts = starts[np.searchsorted(hidden, starts, side="right") % 2 == 0]
        yield starts, at + np.flatnonzero(chunk == ord("\n"))
