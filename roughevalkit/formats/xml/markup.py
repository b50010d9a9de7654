"""An input file read once more, to find the elements behind its items."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.arrays import Ints, ints, joined
from roughevalkit.errors import OptionError
from roughevalkit.formats.draft import Original
from roughevalkit.formats.xml.build import label_of, read_document
from roughevalkit.formats.xml.document import Document, element_starts
from roughevalkit.formats.xml.nodes import Node, parse
from roughevalkit.formats.xml.scheme import CHUNK_TYPES, RELATION_ROLES, type_name
from roughevalkit.formats.xml.walk import EMPTY, IGNORED
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

WORDS, CHUNKS, RELATIONS = ("F", "W"), ("Groupe", "G"), ("relation", "R")
_LEAVES = {"T", *WORDS, *RELATIONS, *IGNORED}


@dataclass(eq=False)
class Entry:
    """A sentence as it is written. An n-best list has several."""

    root: Node
    words: list[Node]
    extents: list[tuple[int, int]]
    """By word, its characters in the file's text."""
    elements: dict[int, Node]
    """The chunks and relations, by their number among the elements of the file."""
    types: dict[Node, str]
    chunks: dict[Node, tuple[int, int]]
    """The first and the last word. An empty chunk ends before it starts."""
    relations: dict[Node, list[Node | None]]
    """By role, the word or chunk that it points at."""

    @property
    def is_easy(self) -> bool:
        return self.root.name == "E"

    @cached_property
    def ids(self) -> dict[str, Node]:
        """An id that is used twice names the first."""
        named = (own for own in read_elements(self.root) if own.name in WORDS + CHUNKS)
        return {name: own for own in reversed(list(named)) if (name := own.get("id")) is not None}

    def roles(self, relation: Node) -> list[tuple[Node, str | None, int | None]]:
        """Each child, the attribute by which it points, and the place of its role.

        A child that is no role has no attribute, and an empty argument has no place.
        """
        found, free = [], list(self.relations[relation])
        order = RELATION_ROLES.get(type_name(self.types[relation]).upper(), ())
        for child in relation.elements():
            attributes = child.attributes()
            keys = [x for x in attributes if x.rpartition(":")[2] in ("href", "ref")]
            key = None if child.name in ("s-o", "a-propager") else next(iter(keys), "")
            name = attributes.get(key or "", "")
            names = (name, name.strip(), name.strip().removeprefix("#")) if key else ()
            target = next((self.ids[x] for x in names if x in self.ids), None)
            place = free.index(target) if target and target in free else None
            # Two roles may point at one word.
            if target and child.name in order and free[order.index(child.name)] is target:
                place = order.index(child.name)
            if place is not None:
                free[place] = None
            found.append((child, key, place))
        return found


def read_elements(parent: Node) -> Iterator[Node]:
    """Those that the reader looks at."""
    for child in parent.elements():
        yield child
        if child.name not in _LEAVES:
            yield from read_elements(child)


class Markup:
    def __init__(self, original: Original) -> None:
        name = original.contents.source
        if original.source is None:
            raise OptionError(f"{name} is no file, so it has no markup to keep; end -o in .csv")
        self.data, self._options = original.data, original.options
        self._renaming = original.renaming
        self._starts = joined([starts for starts, _ in element_starts(self.data)])
        document = Document(name, self.data, Log())
        # So each item's `line` is the number of its element.
        document.lines = np.arange(len(self._starts))
        self.contents, self.walk, self.lists, self._words = read_document(
            name, document, original.options, Log()
        )
        self._entries = ints(self.walk.entries).reshape(-1, 4)
        self._chunks = ints(self.walk.chunks).reshape(-1, 4)
        self._relations = ints(self.walk.relations).reshape(-1, 6)
        self.types = list(self.walk.types)
        # A word may list its tokens in any order, but they are all in its own sentence.
        first_tokens = ints(self.walk.words)[::2]
        owner = np.searchsorted(self._entries[:, 1], first_tokens, side="right") - 1
        self._first_words = np.searchsorted(owner, np.arange(len(self._entries) + 1))
        ends = [len(self._chunks), len(self._relations)]
        self._first_items = np.vstack([self._entries[:, 2:], ends])
        self._entry_elements = np.ascontiguousarray(self._entries[:, 0])

    def entry_of(self, elements: Ints) -> Ints:
        return np.searchsorted(self._entry_elements, elements, side="right") - 1

    def entries_of(self, sentence: int) -> range:
        return range(*np.searchsorted(self.lists.sentence, [sentence, sentence + 1]).tolist())

    def start_of(self, element: int) -> int:
        return int(self._starts[element])

    def stretch_of(self, entry: int) -> tuple[Node, int, int]:
        start = self.start_of(int(self._entry_elements[entry]))
        root, end = parse(self.data, start)
        return root, start, end

    def entry(self, number: int, root: Node | None = None) -> Entry:
        root = root or self.stretch_of(number)[0]
        nodes = dict(enumerate(root.descendants(), int(self._entry_elements[number]) + 1))
        first, end = self._first_words[number : number + 2].tolist()
        spans, shift = self._words.take(slice(first, end)), self.lists.shift[number]
        extents = list(
            zip((spans.start + shift).tolist(), (spans.end + shift).tolist(), strict=True)
        )
        words = [own for own in read_elements(root) if own.name in WORDS]
        (chunk, relation), (chunk_end, relation_end) = self._first_items[
            number : number + 2
        ].tolist()
        chunks = self._chunks[chunk:chunk_end].tolist()
        relations = self._relations[relation:relation_end].tolist()

        def target(argument: int) -> Node | None:
            if argument >= EMPTY:
                return None if argument == EMPTY else words[argument - first]
            return nodes[chunks[-2 - argument - chunk][1]]

        return Entry(
            root,
            words,
            extents,
            {row[1]: nodes[row[1]] for row in chunks + relations},
            {nodes[row[1]]: self.types[row[0]] for row in chunks + relations},
            {nodes[row[1]]: (row[2] - first, row[3] - first) for row in chunks},
            {nodes[row[1]]: list(map(target, row[3:])) for row in relations},
        )

    def chunk_type(self, element: int) -> str:
        return self.types[int(self._chunks[np.searchsorted(self._chunk_elements, element), 0])]

    @cached_property
    def _chunk_elements(self) -> Ints:
        return np.ascontiguousarray(self._chunks[:, 1])

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The types that the map changes. `--ignore-case` changes none."""
        plain, found = ReadOptions(ignore_case=self._options.ignore_case), {}
        for written in self.types:
            if (label := label_of(written, self._options)) != label_of(written, plain):
                is_folded = plain.ignore_case and label.upper() in {*CHUNK_TYPES, *RELATION_ROLES}
                found[written] = label.upper() if is_folded else self._spelled(label)
        return found

    def _spelled(self, label: str) -> str:
        """A type is read with `-` where the map may have `_`."""
        with_bars = label.replace("-", "_")
        return type_name(self._renaming.spelled(label, self._renaming.spelled(with_bars)))

    def renamed_entries(self) -> Ints:
        codes = [self.walk.types[written] for written in self.renamed]
        tables = (self._chunks, self._relations)
        return self.entry_of(joined([own[np.isin(own[:, 0], codes), 1] for own in tables]))

    def marked_entries(self) -> Ints:
        """Those with anything that a plain file has not: a mark, a weight, `from` or `to`."""
        weights = self.walk.entry_weights
        marked = [*(own.entry for own in self.walk.marks), *weights.weight, *weights.logprob]
        found = ints([match.start() for match in re.finditer(rb"\sfrom\s*=", self.data)])
        elements = np.searchsorted(self._starts, found) - 1
        elements = elements[np.isin(elements, self._chunk_elements)]
        return joined([ints(marked), self.entry_of(elements), np.flatnonzero(self.lists.rank)])

    @cached_property
    def has_choices(self) -> bool:
        return self.lists.any or any(len(x.alternatives) for x in self.contents.layers.values())
