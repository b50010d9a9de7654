"""The annotations of one file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations.codes import Codes
from roughevalkit.annotations.layer import Layer
from roughevalkit.annotations.spans import Spans
from roughevalkit.annotations.text import Sentences, Text
from roughevalkit.annotations.words import Words
from roughevalkit.arrays import filled
from roughevalkit.errors import OptionError
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

if TYPE_CHECKING:
    import pandas as pd

    from roughevalkit.rough import InformationSystem


@dataclass(frozen=True, eq=False)
class Contents:
    """What a reader finds in a file."""

    source: str
    format: str
    family: str
    """Files of one family can be scored against each other."""
    sentences: Sentences
    layers: Mapping[str, Layer]
    text: Text | None = None
    """None for a table, whose positions count words from the start of each sentence."""
    log: Log = field(default_factory=Log)
    words: Words | None = None
    """Syntactic words, where a token may hold several. They are aligned one to one."""
    pairs_by_position: bool = False
    """Whether tokens that differ are paired in order when all sentence lengths agree."""
    spare_layers: Mapping[str, Layer] = field(default_factory=dict)
    """Another reading of the file, used if the others have that layer and none of its own."""
    unknown: Spans | None = None
    """For an analyser's output, the tokens that have no analysis."""
    inventory: Mapping[str, int] = field(default_factory=dict)
    """Counts of what the format is made of, such as units and readings."""
    is_absent: bool = False
    """Stands for a file that a folder lacks, which has its own warning."""
    additions: tuple[Contents, ...] = ()
    """In the resolution of several files, the others: their items count as this one's."""

    def blank(self, source: str) -> Contents:
        """A file of the same kind that holds nothing."""
        return Contents(
            source,
            self.format,
            self.family,
            Sentences([], filled(0, 0)),
            {name: layer.emptied() for name, layer in self.layers.items()},
            self.text and Text.of(Codes.of([]), filled(1, 0)),
            words=self.words and Words.none(),
            unknown=None if self.unknown is None else Spans.nowhere(0),
            is_absent=True,
        )


class Annotations:
    """A file that has been read. It can be scored many times, or looked at as a table."""

    def __init__(self, contents: Contents, origin: object, reading: Mapping[str, Any]) -> None:
        self._contents = contents
        # Kept so that `score` can read the file again under other reading options.
        self._origin = origin
        self._reading = reading

    def __repr__(self) -> str:
        return f"<Annotations {self.source!r}: {self.format}, {self.sentences} sentences>"

    @property
    def source(self) -> str:
        return self._contents.source

    @property
    def format(self) -> str:
        return self._contents.format

    @property
    def sentences(self) -> int:
        return len(self._contents.sentences)

    @property
    def layers(self) -> tuple[str, ...]:
        files = (self._contents, *self._contents.additions)
        return tuple({name: None for file in files for name in file.layers})

    @property
    def inventory(self) -> dict[str, int]:
        """Counts of what the format is made of, such as `units` and `readings`."""
        return dict(self._contents.inventory)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._contents.log.warnings())

    def items(self, layer: str | None = None) -> pd.DataFrame:
        """One row per item as written, and one with no label per empty alternative."""
        import pandas as pd

        from roughevalkit.annotations.frames import items_frame

        chosen, files = self._chosen(layer), (self._contents, *self._contents.additions)
        frames = [items_frame(file, [n for n in chosen if n in file.layers]) for file in files]
        return pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)

    def information_system(self, layer: str | None = None) -> InformationSystem:
        """The pooled items as objects. Partitioning by `class` gives the classes that D counts."""
        from roughevalkit.annotations.frames import classes_frame
        from roughevalkit.rough import InformationSystem

        if self._contents.additions:
            raise OptionError("the resolution of several files has no classes; use its items()")
        return InformationSystem(classes_frame(self._contents, self._chosen(layer)))

    def _reading_with(self, options: ReadOptions) -> dict[str, Any]:
        """The options under which the file was read, overridden by those that are set now."""
        return {**self._reading, **options.reading()}

    def _chosen(self, layer: str | None) -> tuple[str, ...]:
        if layer is None:
            return self.layers
        if layer not in self.layers:
            raise OptionError(f"{self.source} has no layer {layer!r}, only {listing(self.layers)}")
        return (layer,)
