"""Finds a target that is approximated by the very attribute that it was taken from."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.arrays import Mask
from roughevalkit.rough.indiscernibility import class_codes

if TYPE_CHECKING:
    import pandas as pd


def source_columns(table: pd.DataFrame, mask: Mask, name: Hashable) -> Iterator[Hashable]:
    """The columns that settle the target on their own, and evidently not by chance.

    `name` is that of the target, since a Series such as `table["age"] > 30` keeps its column's.
    """
    smaller_side = min(int(mask.sum()), int((~mask).sum()))
    if not smaller_side:
        return
    for column in table.columns:
        values = class_codes(table, [column])
        inside, outside = np.unique(values[mask]), np.unique(values[~mask])
        distinct = int(values.max()) + 1
        if len(inside) + len(outside) > distinct:
            continue
        # A column of identifiers settles any target, so values must repeat to be evidence.
        is_one_value = min(len(inside), len(outside)) == 1 and distinct < len(table)
        if column == name or is_one_value or 2 * distinct <= smaller_side:
            yield column
