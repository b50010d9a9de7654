"""Python's and numpy's values as labels and as lists."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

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


def in_order(values: Any) -> list[Any] | None:
    """The members of a list, an array, a tensor or an iterator. None for anything else."""
    if hasattr(values, "columns"):
        values = values.to_numpy()
    if hasattr(values, "toarray"):
        values = values.toarray()
    if hasattr(values, "tolist"):
        values = values.tolist()
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        return None
    return list(values)


def both_in_order(hyp: Any, ref: Any, unit: str) -> tuple[list[Any], list[Any]]:
    """The two sides as lists of one length, with one member per sentence or example."""
    sides = []
    for name, given in (("hyp", hyp), ("ref", ref)):
        if (listed := in_order(given)) is None:
            raise InputError(f"is a {type(given).__name__}; give a list of {unit}s", name)
        sides.append(listed)
    if len(sides[0]) != len(sides[1]):
        sizes = f"has {len(sides[0])} {unit}s, but ref has {len(sides[1])}"
        raise InputError(f"{sizes}; give the same {unit}s on both sides", "hyp")
    if not sides[0]:
        raise InputError(f"has no {unit}; give at least one", "ref")
    return sides[0], sides[1]


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
