"""A DataFrame as a decision table: some columns are given, and one is to follow from them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.arrays import Index, count
from roughevalkit.errors import OptionError
from roughevalkit.rough.indiscernibility import Attributes, column_positions, value_codes
from roughevalkit.rough.reducts import Search
from roughevalkit.rough.settings import is_tolerant
from roughevalkit.rough.tally import Tally

if TYPE_CHECKING:
    import pandas as pd


class DecisionTable:
    def __init__(
        self, table: pd.DataFrame, decision: Hashable, attributes: Attributes, missing_values: str
    ) -> None:
        (self._decision,) = column_positions(table, [decision])
        given = list(dict.fromkeys(column_positions(table, attributes)))
        if self._decision in given and attributes is not None:
            raise OptionError(
                f"the decision {decision!r} is among the attributes, and would settle itself"
            )
        self._table, self._given = table, [own for own in given if own != self._decision]
        (labels,) = value_codes(table, [self._decision])
        self._codes = value_codes(table, self._given), labels + 1, is_tolerant(missing_values)

    def tally(self) -> Tally:
        return Tally.of(*self._codes)

    def search(self) -> Search:
        return Search(*self._codes)

    def names(self, attributes: Iterable[int]) -> list[Hashable]:
        columns = self._table.columns.tolist()
        return [columns[self._given[own]] for own in attributes]

    def conflicts(self, beta: float) -> list[pd.DataFrame]:
        tally = self.tally()
        _, labels, _ = self._codes
        members, found = Index(tally.group, 0), []
        for group in tally.conflicts(beta).tolist():
            rows = members.rows_of(group)
            own = labels[rows]
            found.append(self._table.iloc[rows[np.lexsort((own, count(own, 0)[own]))]])
        return found
