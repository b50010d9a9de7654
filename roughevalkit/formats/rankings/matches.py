"""An arena's table of matches: two sides, and a column that says which won or that they tied."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Mask
from roughevalkit.files.delimited import Table

_SIDES = (("left", "right"), ("model_a", "model_b"))
_TIES = ("tie", "tie (bothbad)", "draw")


def sides_of(names: Set[str]) -> tuple[str, str] | None:
    """The columns of the two sides, if these are the columns of a table of matches."""
    if {"better", "worse"} <= names:
        return None
    return next((sides for sides in _SIDES if {*sides, "winner"} <= names), None)


def as_pairs(table: Table, sides: tuple[str, str]) -> tuple[Table, Mask]:
    """The table with `better` and `worse` in place of the sides, and the rows that are ties."""
    for side in sides:
        table.refuse(
            table.columns[side].equals(""), f"{side} is blank; fill it in, or drop the row"
        )
    winner = table.columns["winner"]
    texts = Codes.concat([*(table.columns[side] for side in sides), winner])
    first, second, named = texts.codes.reshape(3, -1)
    said = winner.map(str.lower)
    first_wins = said.equals(sides[0]) | (named == first)
    second_wins = said.equals(sides[1]) | (named == second)
    tied = said.where(lambda text: text in _TIES)
    outcomes = np.sum([first_wins, second_wins, tied], axis=0)
    table.refuse(outcomes == 0, f"write {sides[0]}, {sides[1]}, tie or the winner's name", "winner")
    table.refuse(first == second, "is on both sides; drop the row", sides[0])
    unclear = (outcomes > 1) & (first != second)
    table.refuse(unclear, "is both an item's name and another outcome; rename the item", "winner")
    table.log.stop_on_error()
    columns = {name: own for name, own in table.columns.items() if name not in (*sides, "winner")}
    columns["better"] = Codes(np.where(second_wins, second, first), texts.values)
    columns["worse"] = Codes(np.where(second_wins, first, second), texts.values)
    return replace(table, columns=columns), tied
