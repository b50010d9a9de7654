"""The contents of an export, which speak of a span by its own offsets and words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans
from roughevalkit.annotations.contents import RunningWords
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import changes, ints, offsets, owners, ranges
from roughevalkit.formats.documents.gaps import fragments_of
from roughevalkit.formats.documents.passages import Passages
from roughevalkit.formats.documents.records import Control

# Thai and Lao, Myanmar, Khmer, kana, and the Chinese characters.
_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_UNSPACED, _PIECE = re.compile(f"[{_SCRIPTS}]"), re.compile(f"[{_SCRIPTS}]|[^{_SCRIPTS}]+")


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

    def running_words(self, layer: Layer) -> RunningWords | None:
        """In a script that puts no space between words, each character counts as one."""
        words = super().running_words(layer)
        if words is None or not _UNSPACED.search("".join(words.form.values)):
            return words
        pieces = [_PIECE.findall(word) for word in words.form.values]
        sizes, code = ints(list(map(len, pieces))), words.form.codes
        form = Codes.of(chain.from_iterable(pieces)).take(ranges(offsets(sizes)[code], sizes[code]))
        bounds, word = offsets(form.numbers(len)), owners(sizes[code])
        spaced = None if words.spaced is None else words.spaced[word] & changes(word)
        return RunningWords(form, Spans(bounds[:-1], bounds[1:]), words.run[word], spaced)

    def phrases(self, layer: Layer, spans: Spans) -> list[str]:
        phrases = self.passages.quotes(spans)
        for name, own in zip(GAPS, layer.spans, strict=False):
            if own is spans and (gaps := layer.attributes.get(name)):
                for row in np.flatnonzero(~gaps.equals("")).tolist():
                    extent = int(spans.start[row]), int(spans.end[row])
                    parts = ints(fragments_of(self.passages.text.string, *extent, gaps[row]))
                    phrases[row] = " … ".join(self.passages.quotes(Spans(*parts.T)))
        return phrases
