"""Python's and numpy's values as labels and as lists."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError


def label_text(value: Any) -> str | None:
    """One text for `1`, `1.0` and `True`. None for what is no label, such as a probability."""
    if isinstance(value, str):
        return nfc(str.__str__(value)).strip() or None
    if isinstance(value, Real | np.bool_) and float(value).is_integer():
        return str(int(value))  # type: ignore[arg-type]
    if getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic | type(np.ma.masked)):
        return label_text(value.tolist())
    return None


def is_gap(value: Any) -> bool:
    """Whether it is None, NaN or one of pandas' missing values."""
    if isinstance(value, str | int | list | tuple | set | dict):
        return False
    if value is None or isinstance(value, float):
        return value is None or math.isnan(value)
    import pandas as pd

    return bool(pd.isna(value.tolist() if hasattr(value, "tolist") else value) is True)


def members(value: Any) -> Iterable[Any]:
    """The labels of a collection, or a lone label as a list of one."""
    return value if isinstance(value, Mapping | Set | list | tuple) else [value]


def as_numbers(value: Any) -> NDArray[Any] | None:
    """An array or a tensor of numbers as a numpy array. None for anything else, even a list."""
    if not hasattr(value, "__array__") or isinstance(value, np.ma.MaskedArray):
        return None
    if hasattr(value, "detach"):
        # numpy takes no tensor that has a gradient, is on a GPU, or is of the type bfloat16.
        value = value.detach().cpu()
        value = value.float() if "bfloat" in str(value.dtype) else value
    found = np.asarray(value)
    if "bfloat" in str(found.dtype):
        return found.astype(np.float32)
    return found if found.dtype.kind in "biuf" else None


def in_order(values: Any) -> list[Any] | None:
    """The members of a list, an array, a tensor or an iterator. None for anything else."""
    if hasattr(values, "columns"):
        values = values.to_numpy()
    if hasattr(values, "toarray"):
        values = values.toarray()
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = numbers if (numbers := as_numbers(values)) is not None else np.asarray(values)
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        return None
    return list(values)


def listed(source: str, given: Any, unit: str) -> list[Any]:
    """A side as a list, with one member per sentence or example."""
    if (found := in_order(given)) is None:
        raise InputError(f"is a {type(given).__name__}; give a list of {unit}s", source)
    return found


def check_sizes(source: str, size: int, wanted: int, unit: str) -> None:
    """`wanted` counts the reference's sentences or examples."""
    if size != wanted:
        sizes = f"has {size} {unit}s, but ref has {wanted}"
        raise InputError(f"{sizes}; give the same {unit}s on both sides", source)
    if not wanted:
        raise InputError(f"has no {unit}; give at least one", "ref")


def numbered(unit: str, index: int) -> str:
    return f"{unit} {index + 1} (index {index})"


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
