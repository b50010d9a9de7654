"""Writes the picked relations into a sentence whose chunks are written."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from roughevalkit.formats.xml.chunks import Chunks
from roughevalkit.formats.xml.house_style import HouseStyle
from roughevalkit.formats.xml.markup import CHUNKS, RELATIONS, WORDS, Entry, read_elements
from roughevalkit.formats.xml.nodes import FOREIGN_ENTITY, Node
from roughevalkit.formats.xml.picks import Pick, set_marks
from roughevalkit.formats.xml.places import Place
from roughevalkit.formats.xml.scheme import RELATION_ROLES, ROLE_PLACES, type_name

Targets = list[Node | None]
"""By role. None for an empty argument."""
SourceOf = Callable[[Pick], Entry]


class Relations:
    def __init__(self, entry: Entry, chunks: Chunks, style: HouseStyle) -> None:
        """To be made before the chunks are written, while the old ids still hold."""
        self._entry, self._chunks, self._style = entry, chunks, style
        self._roles = {node: entry.roles(node) for node in entry.relations}

    def write(self, picks: Sequence[Pick], source_of: SourceOf) -> None:
        kept, last = set[Node](), next(reversed(self._entry.relations), None)
        for pick in picks:
            for node in pick.nodes:
                kept.add(node)
                set_marks(node, pick.mark)
                self._repoint(node, pick)
            if not pick.nodes and (targets := self._targets(pick, [None] * len(pick.places))):
                node = self._copy(pick, source_of(pick), targets)
                last.add_after(node) if last else self._add_first(node)
                last = node
        for node in self._entry.relations:
            if node not in kept:
                node.remove()

    def _targets(self, pick: Pick, old: Targets) -> Targets | None:
        """None if an argument has no word in this sentence."""
        chunks, targets = self._chunks, Targets()
        for place, own in zip(pick.places, old, strict=True):
            stays = own and (own.name in WORDS or own in chunks.written)
            targets.append(None if place.start < 0 else own if stays else self._exactly(place))
        for role, place in enumerate(pick.places):
            if place.start >= 0 and not targets[role]:
                if not (words := chunks.words_at(place)):
                    return None
                targets[role] = self._nearest(place, words[1], targets)
        return targets

    def _exactly(self, place: Place) -> Node | None:
        if place.is_word and (words := self._chunks.words_at(place)) and words[0] == words[1]:
            return self._entry.words[words[0]]
        # A word that this file cuts into several is best stood for by a chunk of those.
        found = (x for x, own in self._chunks.written.items() if own == place._replace(is_word=0))
        return next(found, None)

    def _nearest(self, place: Place, last_word: int, taken: Targets) -> Node:
        """The chunk that shares the most with a lost one, or else its last word, the usual head."""
        written = self._chunks.written
        near = [x for x, own in written.items() if own.overlap(place) and not place.is_word]
        chunk = max(near[::-1], key=lambda x: written[x].overlap(place), default=None)
        return chunk if chunk and chunk not in taken else self._entry.words[last_word]

    def _repoint(self, relation: Node, pick: Pick) -> None:
        old = self._entry.relations[relation]
        targets = self._targets(pick, old) or old
        for child, key, place in self._roles[relation]:
            if key and place is not None and targets[place] is not (own := old[place]):
                if target := targets[place]:
                    child.set(key, self._chunks.id_of(target))
                elif own and own.parent is None:
                    child.set(key, None)

    def _copy(self, pick: Pick, source: Entry, targets: Targets) -> Node:
        """Another file's relation, or another entry's, in the format and layout of this one."""
        entry, style, model = self._entry, self._style, source.elements[pick.element]
        is_alike = source.is_easy == entry.is_easy
        children: list[Node | str] = []
        inner, closing = style.relation_spaces
        for child, key, place in source.roles(model):
            attributes = self._portable(child, key, is_alike or key is None)
            if target := None if place is None else targets[place]:
                attributes[style.pointer(entry)] = self._chunks.id_of(target)
            elif key is not None and entry.is_easy:
                written = child.get(key) or ""
                is_usual = written.endswith("F0") and written.isascii() and written not in entry.ids
                if "vide" not in entry.ids:
                    attributes[style.pointer(entry)] = written if is_usual else "vide"
            # PASSAGE has no `a-propager`, and of its roles only `coord-g` may point nowhere.
            if (
                entry.is_easy
                or target
                or child.name not in ("a-propager", "coord-d", "coordonnant")
            ):
                children += [inner, Node.new(style.prefix + child.name, attributes)]
        attributes = self._portable(model, None, is_alike) | {"id": style.fresh_id(entry.root, "R")}
        written = source.types[model]
        attributes["type"] = style.type_text(written)
        tag = style.prefix + RELATIONS[not entry.is_easy]
        node = Node.new(tag, attributes, [own for own in (*children, closing) if own])
        if written in pick.markup.renamed:
            rename(node, written, pick.markup.renamed[written], style)
        set_marks(node, pick.mark)
        return node

    def _portable(self, node: Node, pointer: str | None, is_wanted: bool) -> dict[str, str]:
        """Without what needs an entity or a namespace that only its own file may define."""
        return {
            key.replace("xlink:", f"{self._style.xlink}:"): self._style.encodable(value)
            for key, value in (node.attributes().items() if is_wanted else ())
            if key != pointer and key.isascii() and ":" not in key.removeprefix("xlink:")
            if not key.startswith("xmlns") and not FOREIGN_ENTITY.search(value)
        }

    def _add_first(self, relation: Node) -> None:
        root = self._entry.root
        wrapper = next((own for own in read_elements(root) if own.name == "relations"), None)
        text = ("T", "constituants", *WORDS, *CHUNKS)
        last = [own for own in root.elements() if own.name in text] or root.elements()
        if not self._entry.is_easy:
            last[-1].add_after(relation)
            return
        if not wrapper:
            last[-1].add_after(wrapper := Node.new(f"{self._style.prefix}relations", {}))
        space = wrapper.space_before()
        indent, closing = space + "  " * ("\n" in space), "" if wrapper.children else space
        added: list[Node | str] = [indent, relation, closing]
        wrapper.insert(0, [own for own in added if own])


def rename(item: Node, old: str, new: str, style: HouseStyle) -> None:
    """Give a chunk or a relation the type that the map names, and the roles of that type."""
    item.set("type", style.type_text(new))
    before, after = (RELATION_ROLES.get(type_name(own).upper(), ()) for own in (old, new))
    for child in item.elements() if item.name in RELATIONS else ():
        if child.name in (before or ROLE_PLACES) and ROLE_PLACES[child.name] < len(after):
            tag = style.prefix + after[ROLE_PLACES[child.name]]
            child.opening = child.opening.replace(child.tag, tag, 1)
            child.tag, child.closing = tag, child.closing and f"</{tag}>"
