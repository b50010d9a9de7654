"""A document as annotation tools export it: a text, and annotations at character offsets.

brat and the JSON formats are parsed into these records, from which `build.py` makes the contents.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Control(NamedTuple):
    """A question of a Label Studio project."""

    layer: str
    """The one that it gives if no other control does."""
    name: str


@dataclass(frozen=True)
class Choice:
    """Our `choice`, `alternative` and `weight` keys on an annotation."""

    name: str = ""
    alternative: str = ""
    weight: float | None = None


@dataclass(frozen=True, eq=False)
class Span:
    label: str
    fragments: Sequence[tuple[int, int]]
    """Offsets as the file gives them, end excluded. Most spans have one fragment."""
    quote: str | None = None
    """The span's text, if the file gives it, by which the offsets are checked."""
    layer: str = "span"
    line: int | None = None
    """Where that is not the line of its document."""
    choice: Choice | None = None
    entry: Any = None
    """What it was read from, for the writer of its format: a JSON value, or a line of brat."""


@dataclass(frozen=True, eq=False)
class Relation:
    label: str
    head: Span
    dependent: Span
    """The relation runs from its head to its dependent. Neither need be one of the `spans`."""
    layer: str = "relation"
    line: int | None = None
    choice: Choice | None = None
    entry: Any = None


@dataclass(frozen=True, eq=False)
class Label:
    """A label of the whole document."""

    label: str
    layer: str = "item"
    choice: Choice | None = None
    entry: Any = None


Item = Span | Relation | Label


@dataclass(eq=False)
class Document:
    """One annotator's work on one document."""

    text: str
    """Blank for a task that has none, such as an image. It is then known by its id alone."""
    line: int
    id: str = ""
    annotator: str | None = None
    is_seen: bool = True
    """False for a task that nobody did, or whose answer is no rating."""
    spans: list[Span] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    tokens: Sequence[Span] = ()
    """Tokens that quote their text, if some are not at their offsets. They show how it counts."""
    source: str | None = None
    """Its own file, where an export is made of several."""
    record: int = 0
    """In a JSON file, the number of its record, from 0."""
    entry: Any = None
    """For a writer: Label Studio's annotation, or the lines of brat."""

    def items(self) -> list[Item]:
        return [*self.spans, *self.relations, *self.labels]


@dataclass(frozen=True, eq=False)
class Export:
    """The documents of a file, in its order."""

    format: str
    documents: Sequence[Document]
    layers: Sequence[str] = ()
    """Layers that the file has even if no item is in them, as when every `spans` list is empty."""
    multi_label: frozenset[str] = frozenset()
    """The layers of which the export says that all of a document's labels hold."""
    layout: Mapping[str, str | int] = field(default_factory=dict)
    controls: Mapping[str, Control] = field(default_factory=dict)
    """By layer, the control that gives it."""
    needs_label: frozenset[str] = frozenset()
    """The single choices: a document with no label in such a layer is not rated there."""
    shows_no_layer: bool = False
    """Whether nothing at all is marked, so that `layers` only stands in for those of others."""
