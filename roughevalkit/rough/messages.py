"""Wording shared by this package's error messages."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice

_MOST_SHOWN = 8


def some_of(values: Collection[object]) -> str:
    """The first few values, so that a message stays short however large the input is."""
    shown = ", ".join(repr(value) for value in islice(values, _MOST_SHOWN))
    hidden = len(values) - _MOST_SHOWN
    return f"{shown} and {hidden} more" if hidden > 0 else shown
