"""A set of labels per example as contents. An example's number, from 1, stands for a line."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from itertools import chain, compress
from numbers import Real
from typing import Any

import numpy as np

from roughevalkit.annotations import (
    CERTAIN,
    UNPLACED,
    Alternatives,
    Codes,
    Contents,
    Layer,
    Sentences,
    Spans,
)
from roughevalkit.arrays import filled, ints, owners
from roughevalkit.errors import InputError, OptionError
from roughevalkit.inputs.values import both_in_order, in_order, label_text, shown
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.options import ReadOptions
from roughevalkit.problems import listing

_Weighted = dict[str, float]


def set_contents(
    hyp: Any, ref: Any, classes: Any, options: ReadOptions
) -> tuple[Contents, Contents]:
    names = None if classes is None else _class_names(classes)
    found = []
    for source, given, rows in zip(
        ("hyp", "ref"), (hyp, ref), both_in_order(hyp, ref, "example"), strict=True
    ):
        rows = [row if (members := in_order(row)) is None else members for row in rows]
        if _is_indicator(source, rows, names, hasattr(given, "columns")):
            columns = _column_names(source, given, names, len(rows[0]))
            sets = [dict.fromkeys(compress(columns, row), 1.0) for row in rows]
        else:
            sets = [_weighted(source, at, row) for at, row in enumerate(rows)]
            _check_known(source, sets, names)
        found.append(_contents(source, sets, options))
    return found[0], found[1]


def _class_names(classes: Any) -> list[str]:
    names = [label_text(name) for name in in_order(classes) or [None]]
    if None in names or len(set(names)) < len(names):
        raise OptionError(f"classes is {shown(classes)}; list distinct texts or whole numbers")
    return list(filter(None, names))


def _is_indicator(source: str, rows: list[Any], names: list[str] | None, is_frame: bool) -> bool:
    """Whether the rows mark classes. Rows that could also be lists of labels are refused."""
    if not all(isinstance(row, list) for row in rows):
        return False
    kinds = set(map(type, chain.from_iterable(rows)))
    if not kinds or not all(issubclass(kind, Real | np.bool_) for kind in kinds):
        return False
    if not set(chain.from_iterable(rows)) <= {0, 1}:
        return False
    widths = set(map(len, rows))
    if len(widths) > 1:
        if any(len(set(row)) < len(row) for row in rows):
            raise InputError("has rows of 0 and 1 that differ in length; mark every class", source)
        return False
    if widths == {1} and not (names and len(names) == 1):
        return False
    if names is None and not is_frame and not kinds <= {bool, np.bool_}:
        raise InputError(
            "has rows of 0 and 1, which may mark classes or list labels; name the columns with "
            "`classes`, or give each example a set",
            source,
        )
    return True


def _column_names(source: str, given: Any, names: list[str] | None, width: int) -> list[str]:
    if hasattr(given, "columns"):
        own = _class_names(list(given.columns))
        # A frame's own names win over the order of `classes`.
        if names is None or set(own) == set(names):
            return own
    if names is not None and len(names) != width:
        message = f"has {width} columns, but there are {len(names)} classes; name each column"
        raise InputError(message, source)
    return names or list(map(str, range(width)))


def _weighted(source: str, at: int, row: Any) -> _Weighted:
    def refuse(fault: str) -> InputError:
        return InputError(f"example {at + 1} (index {at}) {fault}", source)

    is_weighted = isinstance(row, Mapping)
    found: _Weighted = {}
    for member in row if isinstance(row, Mapping | Set | list) else [row]:
        if (label := label_text(member)) is None:
            raise refuse(f"holds {shown(member)}; a label is a text or a whole number")
        weight = row[member] if is_weighted else 1
        if not (isinstance(weight, Real) and 0 < float(weight) < math.inf):
            raise refuse(f"gives {shown(member)} the weight {shown(weight)}; it must be above 0")
        found[label] = float(weight) + is_weighted * found.get(label, 0)
    if len(found) > MOST_ALTERNATIVES:
        raise refuse(f"has over {MOST_ALTERNATIVES:,} labels, the limit")
    return found


def _check_known(source: str, sets: list[_Weighted], names: list[str] | None) -> None:
    """Catches the numbers of classes given in place of their names."""
    used = set(chain.from_iterable(sets))
    unknown = sorted(used - set(names or used))
    # Test data may hold a class that training never saw, and a set cannot.
    if unknown and (source == "hyp" or len(unknown) == len(used)):
        message = (
            f"has the label {listing(unknown)}, which `classes` lacks; give the classes' names"
        )
        raise InputError(message, source)


def _contents(source: str, sets: list[_Weighted], options: ReadOptions) -> Contents:
    sizes = ints(list(map(len, sets)))
    example = owners(sizes)
    is_open = sizes[example] > 1
    alternative = filled(len(example), CERTAIN)
    alternative[is_open] = np.arange(is_open.sum())
    weight = np.fromiter(chain.from_iterable(map(dict.values, sets)), np.float64, len(example))
    layer = Layer(
        sentence=example,
        label=Codes.of(chain.from_iterable(sets)).map(options.rename),
        spans=(Spans(filled(len(example), UNPLACED), filled(len(example), UNPLACED + 1)),),
        line=example + 1,
        alternative=alternative,
        alternatives=Alternatives(owners(sizes[sizes > 1]), weight[is_open]),
    )
    examples = Sentences([""] * len(sets), np.arange(len(sets)) + 1)
    return Contents(source, "table", examples, {"item": layer})
