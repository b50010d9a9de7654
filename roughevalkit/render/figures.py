"""Numbers as people read them."""

from __future__ import annotations

import math

UNDEFINED = "n/a"


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{100 * share:.2f}"


def decimal(value: float, digits: int = 4) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:.{digits}f}"


def bounds(worst: float, best: float, dash: str = "-") -> str:
    """In percent, as in `75.00-100.00`. Bounds that look the same are written once."""
    return dash.join(dict.fromkeys([percent(worst), percent(best)]))


def points(width: float) -> str:
    """In percent. A small width keeps two digits, or in a large corpus all would read 0.00."""
    return percent(width) if width >= 1e-3 else f"{100 * width:.2g}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)
