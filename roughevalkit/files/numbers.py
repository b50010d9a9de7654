"""Numbers as people and spreadsheets write them."""

from __future__ import annotations

import math
import re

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
