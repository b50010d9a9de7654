"""Makes new elements look like those of the first file, and gives them ids that it lacks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import or_

from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.formats.xml.document import START_TAG, XLINK
from roughevalkit.formats.xml.markup import Entry, Markup
from roughevalkit.formats.xml.nodes import Node, escaped, parse
from roughevalkit.formats.xml.scheme import type_name

_NAMES = re.compile(rb"""(?:id|ref)\s*=\s*["']\s*#?([^"'\s]+)""")
_NARROW = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf|ucs)""", re.IGNORECASE)
_XLINK_PREFIX = re.compile(rb"""xmlns:([\w.-]+)\s*=\s*["']http://www.w3.org/1999/xlink["']""")
_MODELS = 50
"""So many of a file's first chunks or relations are looked at for one that has children."""
_Spaces = tuple[str, str]


def names_in(data: bytes) -> set[str]:
    return {name.decode() for name in _NAMES.findall(data)}


class HouseStyle:
    def __init__(self, markup: Markup, whole: WholeFile) -> None:
        self._markup, self._whole, self._counts = markup, whole, Counter[str]()
        self.is_easy = markup.contents.format == "easy"
        root = START_TAG.match(markup.data, markup.start_of(0))
        assert root is not None
        self._root, declared = root, _XLINK_PREFIX.search(root[0])
        self.xlink = declared[1].decode() if declared else "xlink"
        prefix, colon, _ = root[1][1:].decode().rpartition(":")
        self.prefix = prefix + colon
        self.wraps_words = self.is_easy and b"constituants>" in markup.data
        self._is_narrow = bool(_NARROW.match(markup.data))
        whole.note_ids(lambda: self.used)
        odd_types = {written for written in markup.types if written != type_name(written)}
        self._odd_types = whole.tell("odd types", odd_types, or_)
        self._chunk_spaces = self._spaces("chunks", markup.walk.chunks[1 : 4 * _MODELS : 4])
        self._relation_spaces = self._spaces(
            "relations", markup.walk.relations[1 : 6 * _MODELS : 6]
        )

    @cached_property
    def used(self) -> set[str]:
        """Every id, and every name in an argument, since a new id must not give that a target."""
        return names_in(self._markup.data)

    def fresh_id(self, sentence: Node, letter: str) -> str:
        """Unique in the file, as the campaigns' DTDs demand."""
        own = sentence.get("id") or ""
        is_named = re.fullmatch(r"[A-Za-z_][\w.-]*", own, re.ASCII) and own != "E"
        # The sentences with no usable id share one count, all through the file.
        stem, counts = (own, self._counts) if is_named else ("E", self._whole.counts)
        stem += letter
        while True:
            counts[stem] += 1
            if (name := f"{stem}{counts[stem]}") not in self.used:
                self.used.add(name)
                self._whole.claim_ids([name])
                return name

    def encodable(self, text: str) -> str:
        """Character references fit whatever encoding the file declares."""
        return text.encode("ascii", "xmlcharrefreplace").decode() if self._is_narrow else text

    def type_text(self, written: str) -> str:
        """`SUJ_V` is kept only in a file that has it already, as the DTDs have `SUJ-V`."""
        is_kept = written == type_name(written) or written in self._odd_types()
        return self.encodable(escaped(written if is_kept else type_name(written)))

    def pointer(self, entry: Entry) -> str:
        return f"{self.xlink}:href" if entry.is_easy else "ref"

    @cached_property
    def chunk_spaces(self) -> _Spaces:
        return _first_spaces(self._chunk_spaces())

    @cached_property
    def relation_spaces(self) -> _Spaces:
        return _first_spaces(self._relation_spaces())

    def _spaces(self, topic: str, elements: Sequence[int]) -> Callable[[], list[_Spaces | None]]:
        """The white space before each child of the first that has any, and before its end tag."""
        found: list[_Spaces | None] = []
        for element in elements:
            model, _ = parse(self._markup.data, self._markup.start_of(element))
            if model.elements():
                found.append((model.space_at(0), model.space_at(len(model.children) - 1)))
                break
            found.append(None)
        return self._whole.tell(topic, found, lambda a, b: (a + b)[:_MODELS], _first_spaces)

    def with_xlink(self, data: bytes) -> bytes:
        """A file that had no relation may never have declared the prefix of their arguments."""
        had = self._whole.has("xlink", self.xlink != "xlink" or b"xlink" in self._markup.data)
        needs = self._whole.has("xlink written", b" xlink:" in data)
        if not self._whole.is_first or had() or not needs():
            return data
        return data[: self._root.end(1)] + XLINK + data[self._root.end(1) :]


def _first_spaces(found: list[_Spaces | None]) -> _Spaces:
    return next(filter(None, found), ("", ""))
