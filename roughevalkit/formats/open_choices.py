"""Names the choices that stay open, for the formats that mark them on items: tables and XML."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN, Layer
from roughevalkit.arrays import Index, sort_rows

# A share may round to 0, which no file may give as a weight.
_LEAST_WEIGHT = 1e-300


class Mark(NamedTuple):
    choice: str
    alternative: str
    """Blank for an item that is an alternative by itself."""
    weight: float | None
    """None in a choice with no other alternative."""
    nothing: float
    """The weight of the choice's empty alternative, or 0 if it has none."""


def marks_of(items: Layer, named: Counter[int]) -> dict[int, Mark]:
    """By row, for the items in choices. Those of one choice follow each other.

    `named` counts each sentence's choices so far, since its layers share their names. A choice that
    reaches over several sentences becomes one in each.
    """
    known, rows = items.alternatives, np.flatnonzero(items.alternative != CERTAIN)
    rows = rows[sort_rows(items.sentence[rows], items.alternative[rows])]
    alternative = items.alternative[rows]
    columns = (items.sentence[rows], known.choice[alternative], alternative, rows)
    weights = np.maximum(known.weight, _LEAST_WEIGHT).tolist()
    by_choice, marks = Index(known.choice, known.choices), {}
    listed = zip(*(column.tolist() for column in columns), strict=True)
    for (sentence, choice), group in groupby(listed, lambda row: row[:2]):
        members = {row: own for _, _, own, row in group}
        sizes, every = Counter(members.values()), by_choice.rows_of(choice).tolist()
        nothing = sum(weights[own] for own in every if own not in sizes)
        named[sentence] += 1
        for row, own in members.items():
            name = f"a{own - every[0] + 1}" if sizes[own] > 1 else ""
            weight = weights[own] if len(every) > 1 else None
            marks[row] = Mark(f"c{named[sentence]}", name, weight, nothing)
    return marks


def weight_text(weight: float | None) -> str:
    """With every digit, so that it is read back as the same number."""
    return "" if weight is None else repr(weight).removesuffix(".0")
