"""Wording shared by this package's error messages."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice


def some_of(values: Collection[object], most: int = 8) -> str:
    """The first few values, so that a message stays short however large the input is."""
    shown = ", ".join(repr(value) for value in islice(values, most))
    hidden = len(values) - most
    return f"{shown} and {hidden} more" if hidden > 0 else shown
