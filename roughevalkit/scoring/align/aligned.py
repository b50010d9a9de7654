"""What alignment gives to the rest of the scoring."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from roughevalkit.annotations import Contents, Layer, Sentences, Spans, Text
from roughevalkit.arrays import Mask


@dataclass(frozen=True, eq=False)
class Voice:
    """What one file says on one layer, in the reference's sentences and positions."""

    contents: Contents
    layer: Layer
    weight: float
    silent: Spans
    """Where the file has no vote among the files of its side."""


@dataclass(frozen=True, eq=False)
class Aligned:
    sentences: Sentences
    text: Text | None
    names: Sequence[str]
    voices: Callable[[str], tuple[list[Voice], list[Voice]]]
    """The hypotheses and the references of a layer. Layers are built one by one, to save memory."""
    covered: Mask
    """By sentence of the reference: whether some hypothesis file has it."""
    left_out: Sequence[str] = ()
    """The layers that some file lacks."""
    word_extents: Spans | None = None
    """By the number of an aligned word, the words of the reference where it stands."""

    def extent(self, layer: Layer) -> Spans:
        """Where each item stands."""
        own = layer.spans[0]
        return self.word_extents.take(own.start) if layer.by_word and self.word_extents else own
