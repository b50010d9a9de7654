"""Sentences of tags or of probabilities, end to end and without their padding."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints, Mask, count, filled, ints, offsets, owners, ranges
from roughevalkit.errors import InputError
from roughevalkit.inputs.probabilities import wrong_width
from roughevalkit.inputs.values import (
    as_numbers,
    check_sizes,
    in_order,
    label_text,
    listed,
    numbered,
    shown,
)


@dataclass(frozen=True, eq=False)
class Positions:
    source: str
    values: list[Any] | NDArray[Any]
    """What each position holds, or a matrix with a row of numbers for each."""
    sizes: Ints
    """By sentence, its positions."""
    index: Ints
    """By position, its index in its sentence as that was given."""

    @classmethod
    def of(cls, source: str, given: Any, classes: Sequence[str] = ()) -> Positions:
        """Without `classes`, no position is a row of numbers."""
        whole = as_numbers(given)
        if whole is not None and (whole.ndim == 2 or (whole.ndim == 3 and classes)):
            flat = whole.reshape(whole.shape[0] * whole.shape[1], *whole.shape[2:])
            sizes = filled(len(whole), whole.shape[1])
            return cls(source, flat if whole.ndim == 3 else flat.tolist(), sizes, ranges(0, sizes))
        sentences = listed(source, given, "sentence")
        if classes:
            sentences = [_in_the_order_of(classes, own) for own in sentences]
        if classes and (matrices := _matrices(sentences)):
            sizes = ints(list(map(len, sentences)))
            return cls(source, np.concatenate(matrices), sizes, ranges(0, sizes))
        sentences = [_sentence(source, at, own) for at, own in enumerate(sentences)]
        sizes = ints(list(map(len, sentences)))
        own = cls(source, list(chain.from_iterable(sentences)), sizes, ranges(0, sizes))
        if own.kinds <= {str, int, dict, list}:
            return own
        plain = [x if isinstance(x, tuple) else in_order(x) or x for x in own.values]
        return replace(own, values=plain)

    @cached_property
    def kinds(self) -> set[type]:
        """The types of what the positions hold. Empty for a matrix."""
        return set(map(type, self.values)) if isinstance(self.values, list) else set()

    def refuse(self, at: int, fault: str) -> InputError:
        sentence = numbered("sentence", int(owners(self.sizes)[at]))
        position = numbered("position", int(self.index[at]))
        return InputError(f"{sentence}, {position} {fault}", self.source)

    def keep(self, kept: Mask) -> Positions:
        values = self.values
        values = list(compress(values, kept.tolist())) if isinstance(values, list) else values[kept]
        sizes = count(owners(self.sizes)[kept], len(self.sizes))
        return Positions(self.source, values, sizes, self.index[kept])

    def filled_with(self, number: int | None) -> Mask:
        """By position, whether it is that number, or a row of nothing else."""
        values = self.values
        if number is None:
            return np.zeros(len(values), dtype=bool)
        if not isinstance(values, list):
            return np.asarray((values == number).all(axis=1))
        if self.kinds <= {str, int}:
            return np.fromiter(map({number, str(number)}.__contains__, values), bool, len(values))
        return np.array([_is_filled(own, number) for own in values], dtype=bool)

    def with_rows(self, width: int) -> Positions:
        """With a matrix in place of lists of numbers, if that is what all positions hold."""
        values = self.values
        if not isinstance(values, list) or not all(isinstance(x, list | tuple) for x in values):
            return self
        if not all(issubclass(kind, Real) for kind in set(map(type, chain.from_iterable(values)))):
            return self
        for at in np.flatnonzero(ints(list(map(len, values))) != width)[:1].tolist():
            raise self.refuse(at, wrong_width(len(values[at]), width))
        return replace(self, values=np.array(values))


def _in_the_order_of(classes: Sequence[str], sentence: Any) -> Any:
    """A DataFrame's own names win over the order of `classes`."""
    header = list(map(label_text, getattr(sentence, "columns", ())))
    if len(header) != len(classes) or set(header) != set(classes):
        return sentence
    return sentence.to_numpy()[:, list(map(header.index, classes))]


def _matrices(sentences: list[Any]) -> list[NDArray[Any]]:
    """The sentences that are not empty, if all are matrices of one width."""
    found = []
    for sentence in sentences:
        matrix = as_numbers(sentence)
        if matrix is not None and matrix.ndim == 2:
            found += [matrix] if len(matrix) else []
        elif not isinstance(sentence, list | tuple) or sentence:
            return []
    return found if len({matrix.shape[1] for matrix in found}) == 1 else []


def _sentence(source: str, at: int, given: Any) -> list[Any]:
    if (tags := given if type(given) is list else in_order(given)) is None:
        raise InputError(
            f"{numbered('sentence', at)} is {shown(given)}; give a list of tags for each "
            "sentence, as in [['B-PER', 'O'], ['O']]",
            source,
        )
    return tags


def _is_filled(value: Any, number: int) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(_is_filled(own, number) for own in value)
    return not isinstance(value, dict) and label_text(value) == str(number)


class Padding:
    """Which of the reference's positions are scored. The other inputs lose the same ones."""

    def __init__(self, ref: Positions, number: int | None) -> None:
        self._number, self._sizes = number, ref.sizes
        self._kept = ~ref.filled_with(number)
        self.dropped = int(np.count_nonzero(~self._kept))
        self.ref = ref.keep(self._kept) if self.dropped else ref

    def removed(self, own: Positions, unit: str = "tag") -> Positions:
        """`own` has all the reference's positions and perhaps more padding, or the scored ones."""
        check_sizes(own.source, len(own.sizes), len(self._sizes), "sentence")
        if not np.array_equal(own.sizes, self.ref.sizes):
            is_extra = own.index >= self._sizes[owners(own.sizes)]
            # A row of zeros offers nothing, so it can only be padding.
            is_blank = own.filled_with(self._number) | _are_zeros(own)
            whole = own.keep(~(is_extra & is_blank))
            self._check_lengths(own, whole, unit)
            own = whole.keep(self._kept)
        if unit == "tag":
            for at in np.flatnonzero(own.filled_with(self._number))[:1].tolist():
                raise own.refuse(at, f"is padded with {self._number}, but ref has a tag there")
        return own

    def _check_lengths(self, own: Positions, trimmed: Positions, unit: str) -> None:
        is_odd = (trimmed.sizes != self._sizes) | (_last_indexes(trimmed) >= self._sizes)
        if not is_odd.any():
            return
        # If padding was left out of most sentences, the odd ones are the others.
        unlike_scored = own.sizes != self.ref.sizes
        is_unpadded = unlike_scored.sum() < is_odd.sum()
        at = int(np.argmax(unlike_scored if is_unpadded else is_odd))
        size, wanted = own.sizes[at], (self.ref.sizes if is_unpadded else self._sizes)[at]
        advice = f"give one {unit} per token on both sides"
        if len(own.sizes) > 1 and not np.ptp(own.sizes) and size > wanted:
            advice += ", or pad ref with `ignore_index`"
        raise InputError(
            f"{numbered('sentence', at)} has {size} {unit}s, but {wanted} in ref, so "
            f"{numbered('position', min(size, wanted))} has no partner; {advice}",
            own.source,
        )


def _are_zeros(own: Positions) -> Mask:
    is_row = not isinstance(own.values, list) or all(isinstance(x, list) for x in own.values)
    return own.filled_with(0 if is_row else None)


def _last_indexes(own: Positions) -> Ints:
    """By sentence, the index of its last position, or -1."""
    return np.where(own.sizes > 0, np.append(-1, own.index)[offsets(own.sizes)[1:]], -1)
