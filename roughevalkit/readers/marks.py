"""Choices marked on items by `choice`, `alternative` and `weight`, in tables and in XML."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes
from roughevalkit.arrays import Floats, Ints, Mask, count, filled, joined, number_rows
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.problems import Log, quote


@dataclass(frozen=True, eq=False)
class Marks:
    """One row per item. A blank name or a NaN weight is a mark that is not there."""

    sentence: Ints
    choice: Codes
    alternative: Codes
    weight: Floats
    optional: Mask
    line: Ints


def read_marks(marks: Marks, source: str, log: Log) -> tuple[Ints, Alternatives]:
    """The alternative of each row, and the alternatives."""

    def refuse(rows: Ints, message: str, shown: Codes) -> None:
        log.each("error", source, message, marks.line[rows], lambda n: quote(shown[rows[n]]))

    unnamed_choice, unnamed = marks.choice.equals(""), marks.alternative.equals("")
    stray = np.flatnonzero(unnamed_choice & ~unnamed)
    refuse(stray, "alternative has no choice; name the choice it belongs to", marks.alternative)
    log.each("error", source, "weight must be above 0", marks.line[marks.weight <= 0])

    rows = np.flatnonzero(~unnamed_choice | marks.optional)
    some = rows if len(rows) < len(marks.line) else slice(None)
    own = np.where(unnamed_choice[some], -1 - rows, marks.choice.codes[some])
    choice, first_of_choice = number_rows(marks.sentence[some], own)
    number = first = np.arange(len(rows))
    if not unnamed.all():
        own = np.where(
            unnamed[rows], len(marks.alternative.values) + rows, marks.alternative.codes[rows]
        )
        number, first = number_rows(choice, own)
    alternative = filled(len(marks.line), CERTAIN)
    alternative[rows] = number

    weight = np.ones(len(first))
    given = rows[~np.isnan(marks.weight[rows])]
    weight[alternative[given[::-1]]] = marks.weight[given[::-1]]
    clashing = given[weight[alternative[given]] != marks.weight[given]]
    refuse(clashing, "alternative has two weights; give its items the same", marks.alternative)
    crowded = rows[first_of_choice[count(choice[first], 0) > MOST_ALTERNATIVES]]
    refuse(crowded, f"choice has over {MOST_ALTERNATIVES:,} alternatives, the limit", marks.choice)

    optional = np.flatnonzero(count(choice[marks.optional[rows]], 0))
    names = marks.alternative.take(rows[first])
    if len(optional):
        names = Codes.concat([names, Codes.constant("", len(optional))])
    choices = joined([choice[first], optional])
    return alternative, Alternatives(
        choices,
        np.append(weight, np.ones(len(optional))),
        marks.choice.take(rows[first_of_choice[choices]]),
        names,
    )


def loose_weights(weight: Floats, alternative: Ints) -> Floats | None:
    """The weights written on certain items, if there are any."""
    loose = (alternative == CERTAIN) & ~np.isnan(weight)
    return np.where(loose, weight, np.nan) if loose.any() else None
