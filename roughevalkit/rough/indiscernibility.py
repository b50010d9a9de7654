"""From a table and a choice of attributes to one class code per row."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from roughevalkit.arrays import Ints, filled, pack
from roughevalkit.errors import InputError, OptionError
from roughevalkit.rough.messages import some_of

if TYPE_CHECKING:
    import pandas as pd

Attributes: TypeAlias = Hashable | Iterable[Hashable] | None
_MOST_LISTED = 100


def class_codes(table: pd.DataFrame, attributes: Attributes) -> Ints:
    """Number the classes from 0, without gaps, in the order of their first rows."""
    import pandas as pd

    key = pack(filled(len(table), 0), *value_codes(table, column_positions(table, attributes)))
    return pd.factorize(key)[0].astype(np.int64)


def value_codes(table: pd.DataFrame, positions: Sequence[int]) -> Ints:
    """A row of codes for each of some columns. Every kind of missing value has the code -1."""
    import pandas as pd

    codes = np.empty((len(positions), len(table)), dtype=np.int64)
    for row, position in enumerate(positions):
        column = table.iloc[:, position]
        try:
            codes[row] = pd.factorize(column)[0]
        except (TypeError, NotImplementedError) as cause:
            raise InputError(
                f"the values of attribute {column.name!r} cannot be compared ({cause}); "
                "turn them into tuples or text, or leave the attribute out"
            ) from cause
    return codes


def column_positions(table: pd.DataFrame, attributes: Attributes) -> list[int]:
    columns: list[Hashable] = list(table.columns)
    positions = {name: position for position, name in enumerate(columns)}
    if attributes is None:
        return list(positions.values())
    names: list[object]
    # A tuple is one name where the columns have several levels, and several names otherwise.
    if (
        isinstance(attributes, str | bytes)
        or not isinstance(attributes, Iterable)
        or (isinstance(attributes, tuple) and attributes in columns)
    ):
        names = [attributes]
    else:
        names = list(attributes)
    unknown = [name for name in names if not isinstance(name, Hashable) or name not in positions]
    if unknown:
        there = some_of(columns, _MOST_LISTED) or "none"
        raise OptionError(f"unknown attribute {some_of(unknown)}; the table has {there}")
    return [positions[name] for name in names]
