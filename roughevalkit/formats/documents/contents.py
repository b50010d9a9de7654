"""The contents of an export, which speak of a span by its own offsets and words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from roughevalkit.annotations import Contents, Layer, Spans
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import ints
from roughevalkit.formats.documents.gaps import fragments_of
from roughevalkit.formats.documents.passages import Passages
from roughevalkit.formats.documents.records import Control


@dataclass(frozen=True, eq=False)
class Documents(Contents):
    passages: Passages = field(kw_only=True)
    multi_label: frozenset[str] = frozenset()
    """The layers of which the export says that all of a document's labels hold."""
    controls: Mapping[str, Control] = field(default_factory=dict)
    """By layer, the control of Label Studio that gives it."""
    projects: frozenset[frozenset[Control]] = frozenset()
    """The controls of each other input, which have a say in the names of those layers."""
    shows_no_layer: bool = False
    """Whether nothing at all is marked, so that its layers only stand in for those of others."""
    keeps_layers: bool = False
    """Whether other files must follow its names, as all systems of a campaign do."""

    def blank(self) -> Self:
        passages = Passages([])
        return replace(super().blank(), passages=passages, text=passages.text)

    def positions(self, layer: Layer, spans: Spans) -> Spans:
        """In code points, from 0 in a document."""
        if layer.rules.rates == "document":
            sizes = ints([len(self.passages.written[n]) for n in layer.sentence.tolist()])
            return Spans(np.zeros_like(sizes), sizes)
        return self.passages.offsets(spans)[1]

    def phrases(self, layer: Layer, spans: Spans) -> list[str]:
        phrases = self.passages.quotes(spans)
        for name, own in zip(GAPS, layer.spans, strict=False):
            if own is spans and (gaps := layer.attributes.get(name)):
                for row in np.flatnonzero(~gaps.equals("")).tolist():
                    extent = int(spans.start[row]), int(spans.end[row])
                    parts = ints(fragments_of(self.passages.text.string, *extent, gaps[row]))
                    phrases[row] = " … ".join(self.passages.quotes(Spans(*parts.T)))
        return phrases
