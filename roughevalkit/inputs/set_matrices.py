"""A side of `score_sets` that holds a probability or a logit for each class."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.inputs.probabilities import Refuse, wrong_width
from roughevalkit.inputs.values import as_numbers


def score_matrix(
    given: Any, logits: bool, width: int | None, refuse: Refuse
) -> NDArray[Any] | None:
    """None for anything else. Without `logits`, whole numbers are a mask or labels."""
    if hasattr(given, "columns"):
        given = given.to_numpy()
    elif hasattr(given, "toarray"):
        given = given.toarray()
    elif hasattr(given, "iloc"):
        given = list(given)
    if getattr(given, "dtype", None) == np.dtype(object):
        given = given.tolist()
    matrix = as_numbers(given)
    if matrix is None and isinstance(given, list | tuple) and (rows := _rows(given)):
        if not _are_scores(np.concatenate(rows), logits):
            return None
        wanted = width or len(rows[0])
        for at in (at for at, row in enumerate(rows) if len(row) != wanted):
            raise refuse(at, wrong_width(len(rows[at]), wanted))
        return np.stack(rows)
    return (
        matrix if matrix is not None and matrix.ndim == 2 and _are_scores(matrix, logits) else None
    )


def _rows(given: Sequence[Any]) -> list[NDArray[Any]]:
    if all(isinstance(row, list | tuple) for row in given):
        kinds = set(map(type, chain.from_iterable(given)))
        return list(map(np.array, given)) if all(issubclass(x, Real) for x in kinds) else []
    rows = []
    for row in map(as_numbers, given):
        if row is None or row.ndim != 1:
            return []
        rows.append(row)
    return rows


def _are_scores(numbers: NDArray[Any], logits: bool) -> bool:
    if logits:
        return bool(numbers.size and numbers.dtype != bool)
    return numbers.dtype.kind == "f" and bool((numbers > np.floor(numbers)).any())
