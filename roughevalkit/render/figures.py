"""Numbers as people read them."""

from __future__ import annotations

UNDEFINED = "n/a"


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{100 * share:.2f}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
