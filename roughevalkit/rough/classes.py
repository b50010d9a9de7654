"""Rough-set arithmetic on class codes, in linear time and with numpy alone.

`classes[i]` is the indiscernibility class of object `i`: a small non-negative integer.
Not every code need be used.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from roughevalkit.arrays import Ints, Mask


def decided(classes: Ints) -> Mask:
    """For each object, whether it is alone in its class."""
    alone: Mask = np.bincount(classes) == 1
    return alone[classes]


def approximations(classes: Ints, target: Mask) -> tuple[Mask, Mask]:
    """For each object, whether it is in the lower and in the upper approximation of `target`."""
    sizes = np.bincount(classes)
    in_target = np.bincount(classes[target], minlength=len(sizes))
    return (in_target == sizes)[classes], (in_target > 0)[classes]


def ratio(part: int | Fraction, whole: int) -> float | None:
    """`part / whole`, or None when `whole` is 0."""
    # A numpy integer would otherwise turn the result into a numpy float.
    return float(part / whole) if whole else None
