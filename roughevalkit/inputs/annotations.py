"""What `read` returns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations import Side
from roughevalkit.errors import OptionError
from roughevalkit.files.source import Source
from roughevalkit.lattices.choices import file_written_out
from roughevalkit.problems import listing

if TYPE_CHECKING:
    import pandas as pd

    from roughevalkit.rough import InformationSystem


class Annotations:
    """A file that has been read. It can be scored many times, or looked at as a table."""

    def __init__(
        self, side: Side, original: Source | pd.DataFrame | None, reading: Mapping[str, Any]
    ) -> None:
        self._side, self._main = side, side.files[0]
        # The bytes are kept, since a later `column` or `label_map` can change which items they
        # hold. The file itself is never opened again. A resolution has no original.
        self._original, self._reading = original, reading

    def __repr__(self) -> str:
        return f"<Annotations {self.source!r}: {self.format}, {self.sentences} sentences>"

    @property
    def source(self) -> str:
        return self._main.source

    @property
    def format(self) -> str:
        return self._main.format

    @property
    def sentences(self) -> int:
        return len(self._main.sentences)

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple({name: None for file in self._side.files for name in file.layers})

    @property
    def inventory(self) -> dict[str, int]:
        """Counts of what the format is made of, such as `units` and `readings`."""
        return dict(self._main.inventory)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._main.log.warnings())

    def items(self, layer: str | None = None) -> pd.DataFrame:
        """One row per item as written, and one with no label per empty alternative.

        Where the file names its annotators, a last column `annotator` says who gave the item.
        """
        import pandas as pd

        from roughevalkit.annotations.frames import items_frame

        chosen = self._chosen(layer)
        frames = []
        files = (file_written_out(file, "items()") for file in self._side.files)
        for part in (part for file in files for part in file.by_annotator()):
            own = items_frame(part, [name for name in chosen if name in part.layers])
            frames.append(own if part.annotator is None else own.assign(annotator=part.annotator))
        return pd.concat([frame for frame in frames if len(frame)] or frames[:1], ignore_index=True)

    def information_system(
        self, layer: str | None = None, *, context: int = 1
    ) -> InformationSystem:
        """The pooled items as objects. Partitioning by `class` gives the classes that D counts.

        The attributes include the words up to `context` away from an item and, where a `layer` is
        named, the labels of the other layers there.
        """
        from roughevalkit.annotations.frames import classes_frame
        from roughevalkit.rough import InformationSystem

        if len(self._side.files) > 1:
            raise OptionError("the resolution of several files has no classes; use its items()")
        if self._main.raters and len(self._main.raters.names) > 1:
            raise OptionError("a file of several annotators has no classes; use its items()")
        if isinstance(context, bool) or not isinstance(context, int) or not 0 <= context < 1000:
            raise OptionError(f"context is {context!r}; give a number of words, as in 2")
        main = file_written_out(self._main, "information_system()")
        frame = classes_frame(main, self._chosen(layer), context, with_layers=layer is not None)
        return InformationSystem(frame)

    def _chosen(self, layer: str | None) -> tuple[str, ...]:
        if layer is None:
            return self.layers
        if layer not in self.layers:
            raise OptionError(f"{self.source} has no layer {layer!r}, only {listing(self.layers)}")
        return (layer,)
