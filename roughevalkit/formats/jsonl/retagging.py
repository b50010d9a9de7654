"""Writes the picked spans of a document as a tag on each token."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from roughevalkit.errors import OptionError
from roughevalkit.formats import sentence_picks
from roughevalkit.formats.columns.notation import Notation
from roughevalkit.formats.columns.schemes import SCHEMES
from roughevalkit.formats.columns.style import Style
from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.traces import Traced
from roughevalkit.formats.whole_file import WholeFile, in_order_met


def tokens_for(document: Resolved) -> list[str]:
    """For a text that comes with none: its words, cut where a span starts or ends."""
    edges = {at for own in document.offsets.values() for pair in own for at in pair}
    cuts = pairwise(sorted({0, len(document.text), *edges}))
    return [word for start, end in cuts for word in document.text[start:end].split()]


class Tagger:
    """In the notation and the scheme of a file."""

    def __init__(self, file: Traced, whole: WholeFile) -> None:
        layout = file.export.layout
        name = str(layout.get("notation", "prefix"))
        has_scheme = name in ("prefix", "suffix", "io")
        scheme = SCHEMES[str(layout.get("scheme", "IOB2"))] if has_scheme else None
        # A portion may have been read by a survey of the file's start alone.
        surveys = file.parsed.survey, file.parsed.reading.survey
        cells = [
            x for x in in_order_met(*(own.tags.cells for own in surveys)) if isinstance(x, str)
        ]
        notation = Notation(name, scheme)
        self._style = Style.of_whole_file(notation, cells, file.options, whole, in_order_met)
        self._style.allows_spaces = True

    def tags(self, tokens: Sequence[str], picks: Sequence[Pick]) -> list[str] | None:
        """None if tags cannot say it: a choice, spans that overlap, or one that cuts a token."""
        spans, style = _on_tokens(tokens, picks), self._style
        if spans is None or not self._holds(spans):
            return None
        try:
            cells = style.tagged(spans)
        except OptionError:
            # No tag can spell one of the labels.
            return None
        tags = [cells.get(token, style.outside) for token in range(len(tokens))]
        return tags if all(tags) else None

    def _holds(self, spans: Sequence[sentence_picks.Pick]) -> bool:
        notation, fitting = self._style.notation, self._style.fitting(spans)
        if len(fitting) < len(spans):
            return False
        if notation.layer == "tag":
            return all(span.end - span.start == 1 for span in spans)
        touch = any(a.end == b.start and a.label == b.label for a, b in pairwise(fitting))
        return not (touch and notation.name == "io")


def _on_tokens(tokens: Sequence[str], picks: Sequence[Pick]) -> list[sentence_picks.Pick] | None:
    """None if a pick is open, or cuts a token."""
    bounds = list(accumulate((len(bare(token)) for token in tokens), initial=0))
    firsts = {at: n for n, at in enumerate(bounds)}
    lasts = {at: n for n, at in reversed(list(enumerate(bounds)))}
    spans = []
    for row, pick in enumerate(picks):
        start, end = pick.key.ends[0][0]
        if pick.choice or start not in firsts or end not in lasts:
            return None
        spans.append(sentence_picks.Pick(firsts[start], lasts[end], pick.label, file=-1, row=row))
    return spans
