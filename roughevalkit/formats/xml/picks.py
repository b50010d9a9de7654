"""A picked item, as the writer of one sentence sees it."""

from __future__ import annotations

from dataclasses import dataclass

from roughevalkit.formats.open_choices import Mark, weight_text
from roughevalkit.formats.xml.markup import Markup
from roughevalkit.formats.xml.nodes import Node
from roughevalkit.formats.xml.places import Place
from roughevalkit.formats.xml.walk import MARKS


@dataclass(frozen=True, eq=False)
class Pick:
    places: list[Place]
    """By role."""
    mark: Mark | None
    nodes: list[Node]
    """The sentence's own elements for it: none if it is new, several if it is listed twice."""
    markup: Markup
    element: int
    """A file that has it, and its element there."""

    def written_type(self) -> str:
        """Of a chunk."""
        written = self.markup.chunk_type(self.element)
        return self.markup.renamed.get(written, written)


def set_marks(node: Node, mark: Mark | None) -> None:
    """The empty alternative always weighs 1, so the weights of its rivals are scaled to that."""
    for key in MARKS.intersection(node.attributes()):
        node.set(key, None)
    if mark:
        weight = weight_text(mark.weight and mark.weight / (mark.nothing or 1))
        texts = (mark.choice, mark.alternative, weight, "true" * bool(mark.nothing))
        for key, text in zip(("choice", "alternative", "weight", "optional"), texts, strict=True):
            node.set(key, text or None)
