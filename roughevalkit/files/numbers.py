"""Numbers as people and spreadsheets write them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

WHOLE_WITH_POINT = re.compile(r"(-?[0-9]+)[.,]0+")
"""How pandas writes whole numbers in a column that has a blank."""
_NUMBER = re.compile(r"[+-]?([0-9]++[.,]?[0-9]*+|[.,][0-9]++)([eE][+-]?[0-9]{1,4})?")
_THOUSANDS = {mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}\{mark}[0-9]{{3}}") for mark in ".,"}


def parse_number(text: str, decimal: str = ".") -> float:
    """A finite number, or NaN. `decimal` is the mark that the file is known to use."""
    text = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(text) or may_be_thousands(text, decimal):
        return math.nan
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else math.nan


def may_be_thousands(text: str, decimal: str) -> bool:
    """Whether a number reads two ways, as `1,500` does where the decimal mark is a point."""
    return bool(_THOUSANDS["," if decimal == "." else "."].fullmatch(text))


@dataclass(frozen=True)
class MarksSeen:
    """What the cells of a column show of its decimal mark. `0,5` is sure, but `1,500` is not."""

    comma: bool = False
    sure_comma: bool = False
    sure_point: bool = False

    @classmethod
    def of(cls, cells: Sequence[str]) -> MarksSeen:
        commas = [cell for cell in cells if "," in cell]
        return cls(
            bool(commas),
            not all(may_be_thousands(cell, ".") for cell in commas),
            not all(may_be_thousands(cell, ",") for cell in cells if "." in cell),
        )

    def __add__(self, other: MarksSeen) -> MarksSeen:
        return MarksSeen(
            self.comma or other.comma,
            self.sure_comma or other.sure_comma,
            self.sure_point or other.sure_point,
        )

    def decimal(self, delimiter: str) -> str:
        # Those who separate cells with semicolons may write a thousand as 1.000.
        if delimiter == ";":
            return "," if self.comma or not self.sure_point else "."
        return "," if self.sure_comma else "."
