"""From a target, given as labels or as a mask, to one boolean per row.

Python holds True equal to 1, so one form is easily taken for the other. Whatever could be
read both ways is refused.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Mask, marked
from roughevalkit.errors import OptionError
from roughevalkit.rough.messages import some_of

if TYPE_CHECKING:
    import pandas as pd

Target: TypeAlias = Iterable[Hashable]


def target_mask(index: pd.Index[Any], target: Target, role: str = "target") -> Mask:
    """Which rows `target` names. `role` is what error messages call it."""
    import pandas as pd

    if isinstance(target, pd.Series):
        return _from_series(index, target, role)
    if (
        isinstance(target, str | bytes | Mapping)
        or not isinstance(target, Iterable)
        or getattr(target, "ndim", 1) != 1
    ):
        raise OptionError(
            f"the {role} must be a flat collection of index labels or a boolean mask, "
            f"not {type(target).__name__}; put a single label in a list"
        )
    # Through pandas, an array's values become the kind of scalar that an index holds.
    values = list(pd.Series(target) if isinstance(target, np.ndarray) else target)
    if isinstance(target, Set | pd.Index):
        return _from_labels(index, values, role)
    if _has_boolean(values):
        return _from_positional_mask(index, values, role)
    if _looks_like_integer_mask(values, len(index)):
        raise OptionError(
            f"the {role} holds a 0 or 1 for each row, so it could be a mask or labels; "
            "give booleans for a mask, or a set for labels"
        )
    return _from_labels(index, values, role)


def _from_series(index: pd.Index[Any], series: pd.Series[Any], role: str) -> Mask:
    if series.isna().any():
        raise OptionError(f"the {role} has missing values; settle them, as with .fillna(False)")
    if series.dtype != bool and not _all_boolean(series):
        raise OptionError(
            f"the {role} is a Series of {series.dtype}, but a Series must be a boolean mask; "
            "compare it with a value, or give set(series) or series.index for labels"
        )
    mask = series.to_numpy(dtype=bool)
    if series.index.equals(index):
        return mask
    positions = _positions(index, series.index)
    if not np.array_equal(np.sort(positions), np.arange(len(index))):
        raise OptionError(
            f"the {role} is a mask whose index differs from the table's; "
            "it needs each of the table's labels exactly once"
        )
    return marked(len(index), positions[mask])


def _from_positional_mask(index: pd.Index[Any], values: list[Any], role: str) -> Mask:
    if _has_boolean_label(index):
        raise OptionError(
            f"the index holds booleans, so the {role} could be a mask or labels; "
            "give a Series for a mask, or a set for labels"
        )
    if not _all_boolean(values):
        raise OptionError(f"the {role} mixes booleans with other values; give a mask or labels")
    if len(values) != len(index):
        raise OptionError(
            f"the {role} is a mask of length {len(values)}, but the table has {len(index)} rows"
        )
    return np.array(values, dtype=bool)


def _from_labels(index: pd.Index[Any], labels: list[Any], role: str) -> Mask:
    boolean_index = _has_boolean_label(index)
    if _has_boolean(labels) and not boolean_index:
        raise OptionError(
            f"the {role} gives booleans as labels, but the index holds none; "
            "give a mask as a Series, an array or a list"
        )
    try:
        positions = _positions(index, labels)
    except TypeError as cause:
        raise OptionError(f"the {role} holds a value that cannot be a label ({cause})") from cause
    if boolean_index:
        # The lookup lets 1 find True, and True find 1.
        for at in np.flatnonzero(positions >= 0):
            if _has_boolean([labels[at]]) != _has_boolean([index[positions[at]]]):
                positions[at] = -1
    if unknown := [labels[at] for at in np.flatnonzero(positions < 0)]:
        raise OptionError(f"the {role} has labels that are not in the index: {some_of(unknown)}")
    return marked(len(index), positions)


def _positions(index: pd.Index[Any], labels: Iterable[Any]) -> NDArray[np.intp]:
    """The row of each label, or -1."""
    import pandas as pd

    # As plain objects, so that pandas neither parses text as dates nor looks inside intervals.
    wanted = pd.Index(np.fromiter(labels, dtype=object), dtype=object, tupleize_cols=False)
    return index.to_flat_index().astype(object).get_indexer(wanted)


def _looks_like_integer_mask(values: list[Any], size: int) -> bool:
    # With no repeat, as in [0, 1] for two rows, it is an ordinary list of labels.
    return (
        len(values) == size
        and all(isinstance(value, int | float | np.number) and value in (0, 1) for value in values)
        and len(set(values)) < size
    )


def _has_boolean_label(index: pd.Index[Any]) -> bool:
    return index.dtype.kind in "bO" and _has_boolean(index)


def _has_boolean(values: Iterable[object]) -> bool:
    return not {bool, np.bool_}.isdisjoint(map(type, values))


def _all_boolean(values: Iterable[object]) -> bool:
    return {bool, np.bool_}.issuperset(map(type, values))
