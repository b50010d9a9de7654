"""Writes the picked chunks into a sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from roughevalkit.formats.xml.house_style import HouseStyle
from roughevalkit.formats.xml.markup import CHUNKS, WORDS, Entry, read_elements
from roughevalkit.formats.xml.nodes import Node
from roughevalkit.formats.xml.picks import Pick, set_marks
from roughevalkit.formats.xml.places import Place
from roughevalkit.formats.xml.scheme import MOST_SHARERS


class Chunks:
    """The words and the chunks of an entry, which its relations may point at."""

    def __init__(self, entry: Entry, style: HouseStyle) -> None:
        self._entry, self._style = entry, style
        self.written: dict[Node, Place] = {}
        self.overlaps = False
        """Whether a certain chunk had to name its words by `from` and `to`."""
        seen, self._sharer = Counter[tuple[int, int]](), []
        for extent in entry.extents:
            self._sharer.append(seen[extent])
            seen[extent] += 1

    def words_at(self, place: Place) -> tuple[int, int] | None:
        """The first and the last word that a place touches."""
        extents, sharer = self._entry.extents, self._sharer
        first, last = (place.variant,) * 2 if place.is_word else divmod(place.variant, MOST_SHARERS)
        touched = [
            n for n, (start, end) in enumerate(extents) if start < place.end and end > place.start
        ]
        if not touched:
            return None
        if same := [n for n in touched if place.is_word and extents[n] == place[:2]]:
            touched = same
        one = min(touched, key=lambda n: (abs(extents[n][0] - place.start), abs(sharer[n] - first)))
        other = min(
            touched[::-1], key=lambda n: (abs(extents[n][1] - place.end), abs(sharer[n] - last))
        )
        return min(one, other), max(one, other)

    def id_of(self, target: Node) -> str:
        name = target.get("id")
        if not name or self._entry.ids.get(name) is not target:
            name = self._style.fresh_id(self._entry.root, "W" if target.name in WORDS else "G")
            target.set("id", name)
            self._entry.ids[name] = target
        return name

    def write(self, picks: Sequence[Pick]) -> None:
        entry, kept = self._entry, {node for pick in picks for node in pick.nodes}
        # A chunk that never had a word is no item, unless it is an empty alternative.
        spare = [
            node
            for node, (first, last) in entry.chunks.items()
            if node not in kept and (first <= last or node.get("choice") or node.get("optional"))
        ]
        placed = []
        for pick in picks:
            words = entry.chunks[pick.nodes[0]] if pick.nodes else self.words_at(pick.places[0])
            for node in (pick.nodes or [self._element_for(pick, words, spare)]) if words else ():
                set_marks(node, pick.mark)
                self.written[node] = pick.places[0]
                placed.append((node, words or (0, 0), pick.mark is None))
        for node in spare:
            node.unwrap() if node.elements() else node.remove()
        # The longest first, so that one within it finds its words side by side.
        for node, (first, last), is_certain in sorted(placed, key=lambda x: x[1][0] - x[1][1]):
            if not any(own.name in WORDS for own in read_elements(node)):
                self._place(node, entry.words[first : last + 1], is_certain)

    def _element_for(self, pick: Pick, words: tuple[int, int], spare: list[Node]) -> Node:
        """Where only the type changes, the element and its id stay."""
        entry, style = self._entry, self._style
        node = next((own for own in spare if entry.chunks[own] == words), None)
        if node:
            spare.remove(node)
        else:
            node = Node.new(style.prefix + CHUNKS[not entry.is_easy], {})
            self.id_of(node)
        node.set("type", style.type_text(pick.written_type()))
        return node

    def _place(self, chunk: Node, words: Sequence[Node], is_certain: bool) -> None:
        if is_certain and self._wrap(chunk, words):
            return
        self.overlaps |= is_certain
        if chunk.parent is None:
            chunk.set("from", self.id_of(words[0]))
            chunk.set("to", self.id_of(words[-1]))
            [own for own in _upwards(words[-1]) if own.name in WORDS + CHUNKS][-1].add_after(chunk)

    def _wrap(self, chunk: Node, words: Sequence[Node]) -> bool:
        """Put the chunk around its words, unless it would cross another, or in EASy nest."""
        above_last = list(_upwards(words[-1]))
        parent = next(own for own in list(_upwards(words[0]))[1:] if own in above_last)
        first, last = (next(x for x in _upwards(words[n]) if x.parent is parent) for n in (0, -1))
        start, end = first.where()[1], last.where()[1] + 1
        run = Node("", "", parent.children[start:end])
        holds = [own for own in read_elements(run) if own.name in WORDS]
        nests = parent.name in CHUNKS or any(own.parent is not parent for own in words)
        if holds != list(words) or (nests and self._entry.is_easy):
            return False
        if chunk.parent:
            chunk.remove()
        # A chunk holds words alone, so tokens and all else that stands between them go before it.
        for own in run.elements():
            if own is not chunk and not any(x.name in WORDS for x in (own, *read_elements(own))):
                space = first.space_before()
                own.remove()
                parent.insert(first.where()[1], [own, space] if space else [own])
        start, end = first.where()[1], last.where()[1] + 1
        inner, closing = self._style.chunk_spaces
        held = parent.children[start:end]
        if "\n" in inner:
            held = [inner if isinstance(x, str) and x.isspace() and "\n" in x else x for x in held]
            held = [inner, *held, closing]
        del parent.children[start:end]
        parent.insert(start, [chunk])
        chunk.set("from", None)
        chunk.set("to", None)
        chunk.insert(0, held)
        return True


def _upwards(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent
