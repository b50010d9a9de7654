"""XML elements that remember how they were written, so that an edit changes nothing else.

lxml would give entities, quotes and the spaces in a tag a form of its own.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from roughevalkit.formats.xml.document import NOT_MARKUP, START_TAG
from roughevalkit.formats.xml.walk import Names

_PIECE = re.compile(
    b"(" + NOT_MARKUP + b"|[^<]+)|(</[^>]*>)|" + START_TAG.pattern + b">", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_NAMES = Names()
FOREIGN_ENTITY = re.compile("&(?!#|(?:amp|lt|gt|quot|apos);)")
"""One that only its own file may define."""


@dataclass(eq=False, slots=True)
class Node:
    tag: str
    """With its prefix."""
    opening: str
    children: list[Node | str] = field(default_factory=list)
    """A text is character data or a comment, as it is written."""
    closing: str = ""
    """Blank for an element written as `<tag/>`."""
    parent: Node | None = None

    @classmethod
    def new(cls, tag: str, attributes: dict[str, str], children: Sequence[Node | str] = ()) -> Node:
        node = cls(tag, f"<{tag}/>")
        for key, value in attributes.items():
            node.set(key, value)
        node.insert(0, children)
        return node

    @property
    def name(self) -> str:
        return _NAMES[self.tag.rpartition(":")[2]]

    def __str__(self) -> str:
        return self.opening + "".join(map(str, self.children)) + self.closing

    def elements(self) -> list[Node]:
        return [child for child in self.children if isinstance(child, Node)]

    def descendants(self) -> Iterator[Node]:
        for child in self.elements():
            yield child
            yield from child.descendants()

    def attributes(self) -> dict[str, str]:
        """The values are as they are written, with their entities."""
        return {key: value for key, _, value in _ATTRIBUTE.findall(self.opening)}

    def get(self, key: str) -> str | None:
        return self.attributes().get(key)

    def set(self, key: str, value: str | None) -> None:
        """None removes the attribute."""
        text, found = self.opening, None
        for match in _ATTRIBUTE.finditer(text):
            found = match if match[1] == key else found
        if value is None:
            self.opening = text[: found.start()] + text[found.end() :] if found else text
        elif found:
            value = value.replace(found[2], "&quot;" if found[2] == '"' else "&apos;")
            self.opening = text[: found.start(3)] + value + text[found.end(3) :]
        else:
            end, value = len(text[:-1].removesuffix("/").rstrip()), value.replace('"', "&quot;")
            self.opening = f'{text[:end]} {key}="{value}"{text[end:]}'

    def insert(self, position: int, children: Sequence[Node | str]) -> None:
        if children and not self.closing:
            self.opening, self.closing = self.opening[:-2].rstrip() + ">", f"</{self.tag}>"
        self.children[position:position] = children
        for child in children:
            if isinstance(child, Node):
                child.parent = self

    def where(self) -> tuple[Node, int]:
        assert self.parent is not None
        return self.parent, self.parent.children.index(self)

    def space_before(self) -> str:
        parent, position = self.where()
        return parent.space_at(position - 1)

    def space_at(self, position: int) -> str:
        """The child there, if it is white space."""
        child = self.children[position] if 0 <= position < len(self.children) else ""
        return child if isinstance(child, str) and child.isspace() else ""

    def remove(self) -> None:
        """With the line that it has to itself. A comment beside it stays on that line."""
        parent, position = self.where()
        before, after = parent.space_at(position - 1), parent.space_at(position + 1)
        keeps_line = "\n" in before and "\n" not in after
        first = position - bool(before and not keeps_line and (after or "\n" not in before))
        del parent.children[first : position + 1 + bool(after and keeps_line)]
        self.parent = None

    def unwrap(self) -> None:
        """Put what it holds in its place."""
        (parent, position), outer = self.where(), self.space_before()
        inner, held = self.space_at(0), self.children
        if "\n" in inner:
            held = held[1 : len(held) - bool(self.space_at(len(held) - 1))]
            held = [outer if own == inner and outer else own for own in held]
        del parent.children[position]
        parent.insert(position, held)
        self.parent, self.children = None, []

    def add_after(self, new: Node) -> None:
        """On a line of its own if this one has one, and after a comment on this line."""
        (parent, position), space = self.where(), self.space_before()
        for later, child in enumerate(parent.children[position + 1 :], position + 1):
            if isinstance(child, Node) or (child.isspace() and "\n" in child):
                break
            position = later if child.startswith("<!--") else position
        parent.insert(position + 1, [space, new] if space else [new])


def parse(data: bytes, start: int) -> tuple[Node, int]:
    """The element that starts there in well-formed XML, and where it ends."""
    top = node = Node("", "")
    for match in _PIECE.finditer(data, start):
        text = match[0].decode()
        if match[1]:
            node.children.append(text)
        elif match[2]:
            node.closing, node = text, node.parent or top
        else:
            child = Node(match[3][1:].decode(), text, parent=node)
            node.children.append(child)
            node = node if text.endswith("/>") else child
        if node is top:
            break
    return top.elements()[0], match.end()


def escaped(text: str) -> str:
    """For a text or an attribute's value."""
    return escape(text, {"\n": "&#10;", "\t": "&#9;"})
