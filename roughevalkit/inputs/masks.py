"""Tells a mask of classes from raters' labels, since both can be rows of 0 and 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from roughevalkit.errors import InputError
from roughevalkit.inputs.values import is_gap, label_text, members
from roughevalkit.problems import Log, listing

_AS_VOTES = "give each example a dict of label to votes, as `collections.Counter(row)` does"
_EITHER = f"for a mask, name its columns with `classes`; for labels, {_AS_VOTES}"


@dataclass(frozen=True, eq=False)
class Examples:
    """One side of `score_sets`."""

    source: str
    rows: list[Any]
    """None for an example that has nothing but gaps."""
    header: list[str] | None
    """The names of a DataFrame's columns."""

    @cached_property
    def filled(self) -> list[Any]:
        return [row for row in self.rows if row is not None]

    @cached_property
    def widths(self) -> set[int]:
        return set(map(len, self.filled))

    @cached_property
    def numbers(self) -> set[Any]:
        """The distinct values if all rows list numbers, with None for a gap. Otherwise empty."""
        if not all(isinstance(row, list) for row in self.filled):
            return set()
        kinds = set(map(type, chain.from_iterable(self.filled)))
        if not all(issubclass(kind, Real | np.bool_ | None) for kind in kinds):
            return set()
        return set(chain.from_iterable(self.filled))

    @property
    def is_binary(self) -> bool:
        return bool(self.numbers) and self.numbers <= {0, 1, None}

    @property
    def is_boolean(self) -> bool:
        return set(map(type, chain.from_iterable(self.filled))) <= {bool, np.bool_}

    def labels(self, classes: list[str] | None) -> set[str]:
        """The labels that this side seems to have, as evidence on the other side."""
        if self.is_binary and None not in self.numbers and len(self.widths) == 1:
            (width,) = self.widths
            if width > 1:
                return set(classes or self.header or map(str, range(width)))
        found = chain.from_iterable(map(members, self.filled))
        return set(filter(None, (label_text(x) for x in found if not is_gap(x))))


def mask_columns(
    own: Examples,
    other: Examples,
    classes: list[str] | None,
    rename: Callable[[str], str],
    log: Log,
) -> list[str] | None:
    """The class of each column if `own` is a mask, and None if it lists labels."""
    if not own.numbers or not (own.is_binary or own.header):
        return None
    known = set(map(rename, classes or other.labels(None)))
    named = set(map(rename, own.header or ()))
    zero_and_one = {rename("0"), rename("1")}
    # Columns that bear the names of classes. Numbers prove less, as raters are numbered too.
    has_class_names = any(not name.isdecimal() for name in named & known - zero_and_one)
    if not own.is_binary:
        if has_class_names and len(own.header or ()) > 1:
            raise InputError(
                "has a number for each class; give a boolean mask, or for counts or weights "
                "`[row[row > 0].to_dict() for _, row in frame.iterrows()]`",
                own.source,
            )
        return None
    if own.widths == {1} and not (classes and len(classes) == 1):
        return None

    if len(own.widths) > 1:
        has_repeats = any(len(set(row)) < len(row) for row in own.filled)
        if has_repeats and None not in own.numbers and set(classes or ()) != {"0", "1"}:
            message = "has rows of 0 and 1 that differ in length; for a mask, mark every class"
            raise InputError(f"{message}; for labels, {_AS_VOTES}", own.source)
        return None
    if None in own.numbers:
        if has_class_names or (known and known.isdisjoint(zero_and_one)):
            message = "has gaps in what seems a mask of classes; fill them, as with `.fillna(0)`"
            raise InputError(message, own.source)
        return None
    if classes is not None:
        return _by_classes(own, classes)
    if own.header is None:
        if not own.is_boolean:
            message = "has rows of 0 and 1, which may mark classes or list labels"
            raise InputError(f"{message}; {_EITHER}", own.source)
        return list(map(str, range(*own.widths)))

    if known and known <= zero_and_one:
        if named.isdisjoint(known):
            return None
        if known <= named and (own.is_boolean or _is_one_hot(own)):
            return own.header
        if named == zero_and_one:
            message = "is read as a mask of the classes 0 and 1, and not as two raters' labels"
            log.warn(own.source, f"{message}; {_EITHER}")
            return own.header
    elif not known or named & known:
        return own.header
    raise _unclear(own)


def _by_classes(own: Examples, classes: list[str]) -> list[str] | None:
    # A frame's own names win over the order of `classes`.
    if own.header and set(own.header) == set(classes):
        return own.header
    (width,), may_be_votes = own.widths, set(classes) == {"0", "1"}
    if width != len(classes):
        if may_be_votes:
            return None
        message = f"has {width} columns, but there are {len(classes)} classes; name each column"
        raise InputError(message, own.source)
    if own.header and may_be_votes and not _is_one_hot(own):
        raise _unclear(own, f"for a mask, rename the columns to `classes`; for labels, {_AS_VOTES}")
    return classes


def _is_one_hot(own: Examples) -> bool:
    """As raters, two columns would then disagree on every example."""
    return all(sum(row) == 1 for row in own.filled)


def _unclear(own: Examples, advice: str = _EITHER) -> InputError:
    message = f"has 0 and 1 in the columns {listing(own.header or ())}, which may be classes"
    return InputError(f"{message} or raters; {advice}", own.source)
