"""Numbers as people read them."""

from __future__ import annotations

UNDEFINED = "n/a"


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{100 * share:.2f}"


def points(width: float) -> str:
    """One choice in a large corpus is worth far less than a hundredth of a point."""
    return percent(width) if width >= 1e-3 else f"{100 * width:.2g}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
