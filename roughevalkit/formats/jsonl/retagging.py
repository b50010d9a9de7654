"""Writes the picked spans of a document as a tag on each token."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from roughevalkit.formats.columns.schemes import NO_TYPE, ROLES, SCHEMES
from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.traces import Traced


def tokens_for(document: Resolved) -> list[str]:
    """For a text that comes with none: its words, cut where a span starts or ends."""
    edges = {at for own in document.offsets.values() for pair in own for at in pair}
    cuts = pairwise(sorted({0, len(document.text), *edges}))
    return [word for start, end in cuts for word in document.text[start:end].split()]


class Tagger:
    """In the notation and the scheme of a file."""

    def __init__(self, file: Traced) -> None:
        layout = file.export.layout
        self._notation = str(layout.get("notation", "prefix"))
        self._scheme = SCHEMES[str(layout.get("scheme", "IOB2"))]
        self._letters = {ROLES[letter]: letter for letter in self._scheme.letters}
        cells = [cell for cell in file.parsed.survey.tags.cells if isinstance(cell, str)]
        tag = r"[BIESLUM]([-_]).+" if self._notation == "prefix" else r".+([-_])[BIESLUM]"
        self._sign = next((found[1] for x in cells if (found := re.fullmatch(tag, x))), "-")
        self._outside = "-" if self._notation == "suffix" and "-" in cells else "O"

    def tags(self, tokens: Sequence[str], picks: Sequence[Pick]) -> list[str] | None:
        """None if tags cannot say it: a choice, spans that overlap, or one that cuts a token."""
        bounds = list(accumulate((len(bare(token)) for token in tokens), initial=0))
        firsts = {at: n for n, at in enumerate(bounds)}
        lasts = {at: n for n, at in reversed(list(enumerate(bounds)))}
        spans = []
        for pick in picks:
            start, end = pick.key.ends[0][0]
            if (
                pick.choice
                or start not in firsts
                or end not in lasts
                or re.search("[|,]", pick.label)
            ):
                return None
            spans.append((firsts[start], lasts[end], pick.label))
        spans.sort()
        if any(before[1] > after[0] for before, after in pairwise(spans)):
            return None
        tags = ["*" if self._notation == "brackets" else self._outside] * len(tokens)
        starts, ends = ({(span[side], span[2]) for span in spans} for side in (0, 1))
        for start, end, label in spans:
            touches = (start, label) in ends, (end, label) in starts
            if (own := self._of_span(end - start, label, *touches)) is None:
                return None
            tags[start:end] = own
        is_full = sum(end - start for start, end, _ in spans) == len(tokens)
        return tags if is_full or self._notation != "plain" else None

    def _of_span(self, size: int, label: str, follows: bool, precedes: bool) -> list[str] | None:
        """`follows` and `precedes`: whether it touches a span of its own type."""
        if self._notation in ("plain", "raw"):
            return [label] if size == 1 else None
        if self._notation == "io":
            return None if follows else [label] * size
        if self._notation == "brackets":
            return [f"({label}*)"] if size == 1 else [f"({label}*", *"*" * (size - 2), "*)"]
        roles, known, always = ["I"] * size, self._letters, not self._scheme.marks_only_touching
        if "B" in known and (always or follows):
            roles[0] = "B"
        if "E" in known and (always or precedes):
            roles[-1] = "S" if size == 1 and "S" in known else "E"
        if label == NO_TYPE:
            return [known[role] for role in roles]
        order = 1 if self._notation == "prefix" else -1
        return [self._sign.join([known[role], label][::order]) for role in roles]
