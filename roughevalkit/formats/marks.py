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

    is_marked = ~unnamed_choice | marks.optional
    rows = np.flatnonzero(is_marked)
    # Where every row is marked, or is an alternative of its own, a slice spares a large copy.
    some = slice(None) if is_marked.all() else rows
    own = marks.choice.codes[some]
    if unnamed_choice[some].any():
        own = np.where(unnamed_choice[some], -1 - rows, own)
    choice, first_of_choice = number_rows(marks.sentence[some], own)
    number, first = np.arange(len(rows)), some
    if not unnamed.all():
        codes = marks.alternative.codes[rows]
        own = np.where(unnamed[rows], len(marks.alternative.values) + rows, codes)
        number, example = number_rows(choice, own)
        # In the order in which they are written, since the first wins a tie.
        number, example = number_rows(choice, example[number])
        first = rows[example]
    alternative = number
    if len(rows) < len(is_marked):
        alternative = filled(len(is_marked), CERTAIN)
        alternative[rows] = number

    optional = np.flatnonzero(count(choice[marks.optional[some]], 0))
    choice = choice if unnamed.all() else choice[example]
    weight = np.ones(len(choice) + len(optional))
    given = np.flatnonzero(is_marked & ~np.isnan(marks.weight))
    weight[alternative[given[::-1]]] = marks.weight[given[::-1]]
    clashing = given[weight[alternative[given]] != marks.weight[given]]
    refuse(clashing, "alternative has two weights; give its items the same", marks.alternative)
    crowded = rows[first_of_choice[count(choice, 0) > MOST_ALTERNATIVES]]
    refuse(crowded, f"choice has over {MOST_ALTERNATIVES:,} alternatives, the limit", marks.choice)

    choice_names, names = marks.choice.take(first), marks.alternative.take(first)
    if len(optional):
        choice = joined([choice, optional])
        choice_names = marks.choice.take(rows[first_of_choice[choice]])
        names = Codes.concat([names, Codes.constant("", len(optional))])
    return alternative, Alternatives(choice, weight, choice_names, names)


def loose_weights(weight: Floats, alternative: Ints) -> Floats | None:
    """The weights written on certain items, if there are any."""
    loose = (alternative == CERTAIN) & ~np.isnan(weight)
    return np.where(loose, weight, np.nan) if loose.any() else None
