"""Makes new elements look like those of the first file, and gives them ids that it lacks."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from roughevalkit.arrays import ints
from roughevalkit.formats.xml.document import START_TAG, XLINK
from roughevalkit.formats.xml.markup import Entry, Markup
from roughevalkit.formats.xml.nodes import Node, escaped, parse
from roughevalkit.formats.xml.scheme import type_name

_NAMES = re.compile(rb"""(?:id|ref)\s*=\s*["']\s*#?([^"'\s]+)""")
_NARROW = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf|ucs)""", re.IGNORECASE)
_XLINK_PREFIX = re.compile(rb"""xmlns:([\w.-]+)\s*=\s*["']http://www.w3.org/1999/xlink["']""")


def names_in(data: bytes) -> set[str]:
    return {name.decode() for name in _NAMES.findall(data)}


class HouseStyle:
    def __init__(self, markup: Markup) -> None:
        self._markup, self._counts = markup, Counter[str]()
        self.is_easy = markup.contents.format == "easy"
        root = START_TAG.match(markup.data, markup.start_of(0))
        assert root is not None
        self._root, declared = root, _XLINK_PREFIX.search(root[0])
        self.xlink = declared[1].decode() if declared else "xlink"
        prefix, colon, _ = root[1][1:].decode().rpartition(":")
        self.prefix = prefix + colon
        self.wraps_words = self.is_easy and b"constituants>" in markup.data
        self._is_narrow = bool(_NARROW.match(markup.data))

    @cached_property
    def used(self) -> set[str]:
        """Every id, and every name in an argument, since a new id must not give that a target."""
        return names_in(self._markup.data)

    def fresh_id(self, sentence: Node, letter: str) -> str:
        """Unique in the file, as the campaigns' DTDs demand."""
        own = sentence.get("id") or ""
        stem = (own if re.fullmatch(r"[A-Za-z_][\w.-]*", own, re.ASCII) else "E") + letter
        while True:
            self._counts[stem] += 1
            if (name := f"{stem}{self._counts[stem]}") not in self.used:
                self.used.add(name)
                return name

    def encodable(self, text: str) -> str:
        """Character references fit whatever encoding the file declares."""
        return text.encode("ascii", "xmlcharrefreplace").decode() if self._is_narrow else text

    def type_text(self, written: str) -> str:
        """`SUJ_V` is kept only in a file that has it already, as the DTDs have `SUJ-V`."""
        return self.encodable(
            escaped(written if written in self._markup.types else type_name(written))
        )

    def pointer(self, entry: Entry) -> str:
        return f"{self.xlink}:href" if entry.is_easy else "ref"

    @cached_property
    def chunk_spaces(self) -> tuple[str, str]:
        return self._spaces(ints(self._markup.walk.chunks)[1::4].tolist()[:50])

    @cached_property
    def relation_spaces(self) -> tuple[str, str]:
        return self._spaces(ints(self._markup.walk.relations)[1::6].tolist()[:50])

    def _spaces(self, elements: list[int]) -> tuple[str, str]:
        """The white space before each child of the first that has any, and before its end tag."""
        for element in elements:
            model, _ = parse(self._markup.data, self._markup.start_of(element))
            if model.elements():
                return model.space_at(0), model.space_at(len(model.children) - 1)
        return "", ""

    def with_xlink(self, data: bytes) -> bytes:
        """A file that had no relation may never have declared the prefix of their arguments."""
        if self.xlink != "xlink" or b"xlink" in self._markup.data or b" xlink:" not in data:
            return data
        return data[: self._root.end(1)] + XLINK + data[self._root.end(1) :]
