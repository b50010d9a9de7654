"""Checks the items and the numbers that callers give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError, check_choice

Items = Sequence[Hashable]
_UNRANKED = ("incomparable", "last")


def check_unranked(unranked: str) -> None:
    check_choice("unranked", unranked, _UNRANKED)


def item_list(items: Iterable[Hashable] | None, size: int | None = None) -> Items:
    """Distinct items. Unnamed ones are numbered, by a range that takes no memory."""
    if items is None:
        return range(size or 0)
    listed = items if isinstance(items, range) else tuple(getattr(items, "tolist", lambda: items)())
    if size is not None and len(listed) != size:
        raise InputError(f"{len(listed)} items for {size} values; give one for each")
    if not isinstance(listed, range) and len(set(listed)) < len(listed):
        raise InputError(f"item {Counter(listed).most_common(1)[0][0]!r} is listed twice")
    return listed


def positions(items: Iterable[Hashable]) -> dict[Hashable, int]:
    return {item: n for n, item in enumerate(items)}


def named_values(values: Any, items: Iterable[Hashable] | None) -> tuple[Any, Items]:
    """A mapping or a Series names its own items; a sequence takes `items`, or positions."""
    if isinstance(values, Mapping) or is_pandas(values, "Series"):
        if items is not None:
            raise InputError("the values name their own items; leave out `items`")
        own = list(values.values()) if isinstance(values, Mapping) else values.to_numpy()
        return own, item_list(values.keys())
    listed = values if isinstance(values, np.ndarray) else list(values)
    return listed, item_list(items, len(listed))


def numbers(values: Any, what: str, dimensions: int = 1, nan: bool = False) -> NDArray[Any]:
    """A private copy. Integers stay integers, since floats would tie the large ones."""
    try:
        array = np.array(values)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError):
        array = np.array("")
    if array.dtype.kind not in "biuf" or array.ndim != dimensions:
        shape = "a flat list" if dimensions == 1 else "a matrix"
        raise InputError(f"{what} must be {shape} of numbers")
    if not nan and array.dtype.kind == "f" and np.isnan(array).any():
        where = ", ".join(map(str, np.argwhere(np.isnan(array))[0]))
        raise InputError(f"{what} hold NaN at position {where}; give a number, or drop the item")
    return array.view(np.uint8) if array.dtype.kind == "b" else array


def square(matrix: Any, items: Iterable[Hashable] | None) -> tuple[NDArray[Any], Items]:
    if is_pandas(matrix, "DataFrame") and items is None:
        if set(matrix.index) != set(matrix.columns):
            raise InputError("the matrix must name the same items in its rows and its columns")
        items = item_list(matrix.index)
        matrix = matrix[list(items)]
    array = numbers(matrix, "the entries", dimensions=2)
    if array.shape[0] != array.shape[1]:
        raise InputError(f"the matrix has the shape {array.shape}; it must be square")
    return array, item_list(items, len(array))


def tiers(chain: Iterable[Any]) -> list[list[Hashable]]:
    """A chain's steps, best first. A set or a list stands for items that tie."""
    if isinstance(chain, str | set | frozenset | Mapping):
        raise InputError(f"a chain is a list of items, best first, not a {type(chain).__name__}")
    steps = list(map(_tier, getattr(chain, "tolist", lambda: chain)()))
    item_list(item for step in steps for item in step)
    return [step for step in steps if step]


def _tier(step: Any) -> list[Hashable]:
    if isinstance(step, set | frozenset):
        return sorted(step, key=repr)
    return step if isinstance(step, list) else [step]
