"""Reads the rankings of labels that a LabelRanker learns from and is scored on."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from roughevalkit.arrays import Mask, is_pandas
from roughevalkit.errors import InputError
from roughevalkit.ranking.inputs import Items, item_list, numbers
from roughevalkit.ranking.order import Names, PartialOrder


def read_rankings(y: Any, labels: Names) -> tuple[Items, Mask]:
    """The labels, and for each row a matrix with True where one label precedes another."""
    if is_pandas(y, "DataFrame"):
        names = _covering(labels, item_list(y.columns))
        y = y.reindex(columns=list(names)).to_numpy(dtype=object, na_value=np.nan)
    elif isinstance(y, Collection) and len(y) and all(isinstance(row, PartialOrder) for row in y):
        names = _covering(labels, tuple(dict.fromkeys(x for row in y for x in row.items)))
        return names, np.stack([row.over(names).matrix() for row in y])
    else:
        names = None if labels is None else item_list(labels)
    positions = numbers(y, "the positions of the labels in y", dimensions=2, nan=True)
    # Scores, 0/1 indicators, argsort's output and -1 for "missing" would all be misread.
    if (positions < 1).any():
        raise InputError(
            f"y holds {np.nanmin(positions):g}, but must hold each label's position, where 1 is "
            "best; mark a label that is not ranked with NaN"
        )
    return item_list(names, positions.shape[1]), positions[:, :, None] < positions[:, None, :]


def _covering(labels: Names, used: Items) -> Any:
    names = used if labels is None else item_list(labels)
    if unknown := [label for label in used if label not in names]:
        raise InputError(f"y ranks the unknown label {unknown[0]!r}; list them all in `labels`")
    return names
