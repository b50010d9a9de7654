"""From a table and a choice of attributes to one class code per row."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from roughevalkit.arrays import Ints
from roughevalkit.errors import InputError, OptionError
from roughevalkit.rough.messages import some_of

if TYPE_CHECKING:
    import pandas as pd

Attributes: TypeAlias = Hashable | Iterable[Hashable] | None


def class_codes(table: pd.DataFrame, attributes: Attributes) -> Ints:
    """Number the classes from 0, without gaps, in the order of their first rows."""
    import pandas as pd

    classes = np.zeros(len(table), dtype=np.int64)
    for position in _column_positions(table.columns.tolist(), attributes):
        column = table.iloc[:, position]
        try:
            codes, values = pd.factorize(column)
        except (TypeError, NotImplementedError) as cause:
            raise InputError(
                f"the values of attribute {column.name!r} cannot be compared ({cause}); "
                "turn them into tuples or text, or leave the attribute out"
            ) from cause
        # Every kind of missing value has code -1, so together they act as one more value.
        # Renumbering after each column keeps the product from overflowing.
        classes = pd.factorize(classes * (len(values) + 1) + codes + 1)[0].astype(np.int64)
    return classes


def _column_positions(columns: Sequence[Hashable], attributes: Attributes) -> list[int]:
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
        raise OptionError(
            f"unknown attribute {some_of(unknown)}; the table has {some_of(columns) or 'none'}"
        )
    return [positions[name] for name in names]
