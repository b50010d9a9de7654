"""What a file, or a whole folder, shows of its layout, and what is decided from that."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from roughevalkit.formats.cohorts.joins import Joins
from roughevalkit.formats.cohorts.sentences import has_ids
from roughevalkit.formats.cohorts.units import Stream
from roughevalkit.options import ReadOptions

# With fewer cohorts than this, a file may well consist of one-word sentences.
_MANY = 20
_BLANK_NAMES = {"\t": "tab", " ": "space"}


@dataclass(frozen=True)
class Gaps:
    """The empty lines around cohorts."""

    before: int
    between: Counter[int]
    """How often two cohorts have 0, 1, or (under 2) more empty lines between them."""
    after: int

    @classmethod
    def of(cls, stream: Stream) -> Gaps:
        gaps = stream.gaps()
        between = np.bincount(np.minimum(gaps[1:-1], 2)).tolist()
        return cls(int(gaps[0]), Counter(dict(enumerate(between))), int(gaps[-1]))

    def __add__(self, other: Gaps) -> Gaps:
        seam = Counter([min(self.after + other.before, 2)])
        return Gaps(self.before, self.between + seam + other.between, other.after)

    @property
    def are_everywhere(self) -> bool:
        """Whether nearly every cohort has an empty line after it."""
        return self.between.total() >= _MANY * max(self.between[0], 1)


@dataclass(frozen=True)
class Survey:
    has_sent_tags: bool
    has_ids: bool
    gaps: Gaps
    indents: Counter[str]
    joins: Joins

    @classmethod
    def of(cls, stream: Stream, options: ReadOptions) -> Survey:
        return cls(
            any(unit.ends_sentence for unit in stream.distinct),
            has_ids(stream.comments),
            Gaps.of(stream),
            stream.indents,
            Joins.of(stream.distinct, options),
        )

    def __add__(self, other: Survey) -> Survey:
        return Survey(
            self.has_sent_tags or other.has_sent_tags,
            self.has_ids or other.has_ids,
            self.gaps + other.gaps,
            self.indents + other.indents,
            self.joins + other.joins,
        )

    @property
    def ending_gap(self) -> int:
        """How many empty lines end a sentence. 0 if they end none."""
        between = self.gaps.between
        if self.has_sent_tags or self.has_ids or not (between[1] or between[2]):
            return 0
        return 2 if self.gaps.are_everywhere and between[1] > between[2] > 0 else 1

    def layout(self, format_name: str) -> dict[str, str | int]:
        signs = {
            "sent tags": self.has_sent_tags,
            "sentence ids": self.has_ids,
            "empty lines": self.ending_gap == 1,
            "double empty lines": self.ending_gap == 2,
        }
        ends = " and ".join(sign for sign, is_used in signs.items() if is_used)
        layout: dict[str, str | int] = {"sentences_cut_at": ends or "file ends"}
        if indent := usual_indent(self.indents):
            blanks = Counter(_BLANK_NAMES.get(blank, "space") for blank in indent)
            layout["indent"] = " and ".join(
                f"{times} {name}{'s' * (times > 1)}" for name, times in blanks.items()
            )
        if format_name == "cg3" and self.joins.written:
            layout["subreadings"] = "top down"
        return layout


def usual_indent(indents: Counter[str]) -> str:
    return max(sorted(indents), key=indents.__getitem__, default="")
