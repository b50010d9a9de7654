"""Holds what is kept of each portion of a large corpus in as few bytes as is quick."""

from __future__ import annotations

import io
import pickle
import zlib
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from roughevalkit.arrays import Ints

Value = TypeVar("Value")
Kept = Callable[[], Value]
"""Gives the value back."""
Keep = Callable[[Any], Kept[Any]]
"""`Packed`, or `as_it_is` where the corpus is in memory anyway."""

_WORTH_NARROWING = 100


def as_it_is(value: Value) -> Kept[Value]:
    return lambda: value


class Packed(Generic[Value]):
    def __init__(self, value: Value) -> None:
        pickled = io.BytesIO()
        _Narrowing(pickled).dump(value)
        self._bytes = zlib.compress(pickled.getbuffer(), level=1)

    def __call__(self) -> Value:
        value: Value = pickle.loads(zlib.decompress(self._bytes))
        return value


class _Narrowing(pickle.Pickler):
    """Most columns hold small counts, or rise in small steps, and so need one byte of eight."""

    def reducer_override(self, value: Any) -> Any:
        is_column = isinstance(value, np.ndarray) and value.dtype == np.int64 and value.ndim == 1
        if not is_column or len(value) < _WORTH_NARROWING or value.min() < 0:
            return NotImplemented
        steps = np.diff(value, prepend=value[0])
        if steps.min() < 0:
            return np.asarray, (_narrow(value), np.int64)
        return _from_steps, (int(value[0]), _narrow(steps))


def _narrow(column: Ints) -> Any:
    return column.astype(np.min_scalar_type(column.max()))


def _from_steps(first: int, steps: Any) -> Ints:
    return first + np.cumsum(steps, dtype=np.int64)
