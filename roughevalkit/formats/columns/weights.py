"""Reads a cell such as `B-PER:0.9|O:0.1`. A weight is the number after a tag's last colon."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

# `inf` is left out, since `verb:inf` is a tag.
_NUMBER = r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|nan|NaN)"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_FRACTION = re.compile(r"[^\d:].*:[01]?\.[0-9]+(?:[eE]-[0-9]+)?")


class WeightedCell(NamedTuple):
    tags: list[str]
    weights: list[float]
    """Those that are written, which may be fewer than the tags."""

    @property
    def top(self) -> str:
        """The first of the heaviest tags."""
        return self.tags[self.weights.index(max(self.weights))]


def weighted_cell(cell: object, separator: str | None) -> WeightedCell | None:
    """None for a cell with no weight."""
    if not isinstance(cell, str) or ":" not in cell:
        return None
    if not separator and "," in cell:
        cell = _comma_after_a_weight().sub(r"\1|", cell)
    tags, weights = [], []
    for part in cell.split(separator or "|"):
        tag, _, number = part.rpartition(":")
        if tag and _IS_NUMBER(number.strip()):
            tags.append(tag.strip())
            weights.append(float(number))
        else:
            tags.append(part.strip())
    return WeightedCell(tags, weights) if weights else None


@cache
def _comma_after_a_weight() -> re.Pattern[str]:
    return re.compile(f"(:{_NUMBER}),")


def has_several_weights(cell: object, separator: str | None) -> bool:
    """Whether a cell lists tags with a weight each, which hardly any single tag looks like."""
    found = weighted_cell(cell, separator)
    return found is not None and len(found.tags) == len(found.weights) > 1


def ends_in_a_share(cell: object) -> bool:
    return isinstance(cell, str) and bool(_FRACTION.fullmatch(cell))
