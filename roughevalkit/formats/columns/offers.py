"""Gives a column its weighted or ranked tags."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import first_largest
from roughevalkit.formats.columns.column import Column, Offered


def with_offers(column: Column, offered: Offered, ranked: bool) -> Column:
    """The column with each token's top tag as its cell: the first, or the first of the heaviest."""
    merit = np.zeros(len(offered.token)) if ranked else offered.weight
    top = offered.tag.take(first_largest(offered.token, merit, len(column.lines))).sorted()
    return replace(column, codes=top.codes, cells=top.values, offered=offered)
