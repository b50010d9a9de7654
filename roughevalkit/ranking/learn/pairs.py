"""Reads the pairwise preferences that an ObjectRanker learns from and is scored on."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints, ints, is_pandas
from roughevalkit.errors import InputError
from roughevalkit.ranking.inputs import item_list, positions
from roughevalkit.ranking.learn.ensemble import check_lengths
from roughevalkit.ranking.learn.models import row_count
from roughevalkit.ranking.learn.rows import index_of

_NOT_PAIRS = "each pair must hold two items, the better one first"


@dataclass(frozen=True)
class Wins:
    """An object, and those that it is preferred to."""

    item: Hashable
    over: tuple[Hashable, ...]


def pair_targets(
    pairs: Iterable[Sequence[Hashable]], items: Iterable[Hashable]
) -> NDArray[np.object_]:
    """(better, worse) pairs as a `y` with one entry for each of `items`, the rows of X.

    It can be split along with X: a part keeps the pairs with both ends in it.
    """
    beaten: dict[Hashable, list[Hashable]] = {item: [] for item in item_list(items)}
    for pair in np.asarray(pairs, dtype=object) if is_pandas(pairs, "DataFrame") else pairs:
        if not _is_pair(pair):
            raise InputError(_NOT_PAIRS)
        if unknown := [item for item in pair if item not in beaten]:
            raise InputError(f"{unknown[0]!r} is not among `items`; add it")
        better, worse = pair
        beaten[better].append(worse)
    return np.array([Wins(item, tuple(over)) for item, over in beaten.items()], dtype=object)


def read_pairs(X: Any, y: Any) -> Ints:
    """A row for each preference, with the positions in X of the better and the worse object."""
    if not isinstance(y, Iterable):
        raise InputError("y must be a list of (better, worse) pairs")
    listed = list(np.asarray(y) if is_pandas(y, "DataFrame") else y)
    if listed and all(isinstance(entry, Wins) for entry in listed):
        check_lengths(X, len(listed))
        row = positions(item_list(entry.item for entry in listed))
        found = [(n, row[x]) for n, own in enumerate(listed) for x in own.over if x in row]
    else:
        found = _checked_positions(X, listed)
    pairs = ints(found).reshape(-1, 2)
    if (is_loop := pairs[:, 0] == pairs[:, 1]).any():
        raise InputError(f"row {pairs[is_loop][0, 0]} is preferred to itself; drop that pair")
    return pairs


def _is_pair(given: object) -> bool:
    """A set has no first item, and a string of two letters is one name."""
    return isinstance(given, list | tuple | np.ndarray) and len(given) == 2


def _checked_positions(X: Any, pairs: list[Any]) -> Any:
    if index_of(X) is not None:
        raise InputError(
            "X has an index, so the pairs could hold names or positions; "
            "give pair_targets(pairs, X.index), or reset the index"
        )
    if not all(map(_is_pair, pairs)):
        raise InputError(_NOT_PAIRS)
    array, size = np.array(pairs), row_count(X)
    if pairs and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= size):
        raise InputError(
            f"the pairs must hold positions of rows, from 0 to {size - 1}; "
            "for names, and for cross-validation, give pair_targets(pairs, items)"
        )
    return array
