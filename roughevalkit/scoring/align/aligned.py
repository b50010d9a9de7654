"""What alignment gives to the rest of the scoring."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from roughevalkit.annotations import FileLayer, Layer, Sentences, Spans, Text
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import Mask
from roughevalkit.scoring.align.unpaired_ids import UnpairedIds


@dataclass(frozen=True, eq=False)
class Aligned:
    sentences: Sentences
    text: Text | None
    names: Sequence[str]
    """The layers that can be scored."""
    hyps: int
    refs: int
    """The number of files on each side. Files are numbered from the main reference on."""
    file_layer: Callable[[int, str], FileLayer]
    """Moves one layer of one file. That is done only when it is needed, to save memory."""
    covered: Mask
    """By sentence of the reference: whether some hypothesis file has it."""
    left_out: Sequence[str] = ()
    """The layers that some file lacks."""
    word_extents: Spans | None = None
    """By the number of an aligned word, the words of the reference where it stands."""
    scored: Mask = field(kw_only=True)
    """By sentence: whether it counts."""
    has_say: Sequence[Mask] = field(kw_only=True)
    """By file and sentence: whether the file votes there among the files of its side."""
    layouts: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """By file, what alignment had to decide about its meaning."""
    placements: Sequence[Placement] = ()
    """By file, if they have a text."""
    unpaired: UnpairedIds = field(default_factory=UnpairedIds)
    stride: int = 0
    """With no text, how far apart the sentences start on the line of positions."""

    def hyp_layers(self, name: str) -> list[FileLayer]:
        return [self.file_layer(self.refs + number, name) for number in range(self.hyps)]

    def ref_layers(self, name: str) -> list[FileLayer]:
        return [self.file_layer(number, name) for number in range(self.refs)]

    def extent(self, layer: Layer) -> Spans:
        """Where each item stands."""
        own, words = layer.spans[0], self.word_extents
        return words.take(own.start) if layer.rules.by_word and words else own
