"""A set of labels per example as contents. An example's number, from 1, stands for a line."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from dataclasses import replace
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
from roughevalkit.inputs.masks import Examples, mask_columns
from roughevalkit.inputs.values import both_in_order, in_order, is_gap, label_text, members, shown
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_Weighted = dict[str, float]


def set_contents(
    hyp: Any, ref: Any, classes: Any, options: ReadOptions
) -> tuple[Contents, Contents]:
    names = None if classes is None else _class_names(classes)
    hyp_rows, ref_rows = both_in_order(hyp, ref, "example")
    sides = _examples("hyp", hyp, hyp_rows), _examples("ref", ref, ref_rows)
    if not sides[1].filled:
        raise InputError("has only gaps; give the label of at least one example", "ref")
    # With a copy, trying the label map on a rater's name does not count as a use of it.
    rename = replace(options).renamed
    found = []
    for own, other in (sides, sides[::-1]):
        log = Log()
        columns = mask_columns(own, other, names, rename, log)
        if columns is None:
            sets = [_weighted(own.source, at, row) for at, row in enumerate(own.rows)]
            _check_known(own.source, sets, names)
        else:
            if len(set(columns)) < len(columns):
                raise InputError("has two columns of one name; name each class once", own.source)
            sets = [dict.fromkeys(compress(columns, row or ()), 1.0) for row in own.rows]
        layout = {"values": _kind_of_values(own, sets) if columns is None else "mask"}
        found.append((sets, log, layout))

    # Where nobody knows the answer, the hypothesis can be neither right nor wrong.
    (hyp_sets, _, _), (_, ref_log, _) = found
    unlabelled = [at for at, row in enumerate(sides[1].rows) if row is None]
    for at in unlabelled:
        hyp_sets[at] = {}
    ref_log.each("warning", "ref", "an example with no label is not scored", ints(unlabelled) + 1)
    hyp, ref = (
        replace(_contents(own.source, sets, options), log=log, layout=layout)
        for own, (sets, log, layout) in zip(sides, found, strict=True)
    )
    return hyp, ref


def _examples(source: str, given: Any, rows: list[Any]) -> Examples:
    header = None
    if hasattr(given, "columns"):
        header = [label_text(name) or str(name) for name in given.columns]
    return Examples(source, [_row(source, row) for row in rows], header)


def _row(source: str, row: Any) -> Any:
    """What is in order becomes a flat list, and every kind of gap becomes None."""
    if (values := in_order(row)) is None:
        if isinstance(row, Mapping | Set):
            return None if row and all(map(is_gap, row)) else row
        return None if is_gap(row) else row
    if set(map(type, values)) <= {str, int, bool}:
        return values
    # MAPIE gives an axis of confidence levels, even for one level.
    levels = list(map(in_order, values))
    if all(levels):
        if (most := max(len(own or ()) for own in levels)) > 1:
            raise InputError(
                f"has a third axis of {most} values, such as confidence levels; pick one level, "
                f"as in `{source}[:, :, 0]`",
                source,
            )
        values = [own[0] for own in levels if own]
    values = [None if is_gap(value) else value for value in values]
    return values if any(value is not None for value in values) else None


def _kind_of_values(own: Examples, sets: list[_Weighted]) -> str:
    if any(isinstance(row, Mapping) for row in own.filled):
        return "weights"
    if any(weight > 1 for labels in sets for weight in labels.values()):
        return "votes"
    if max(map(len, sets)) <= 1:
        return "labels"
    return "votes" if own.header else "sets"


def _class_names(classes: Any) -> list[str]:
    names = [label_text(name) for name in in_order(classes) or [None]]
    if None in names or len(set(names)) < len(names):
        raise OptionError(f"classes is {shown(classes)}; list distinct texts or whole numbers")
    return list(filter(None, names))


def _weighted(source: str, at: int, row: Any) -> _Weighted:
    def refuse(fault: str) -> InputError:
        return InputError(f"example {at + 1} (index {at}) {fault}", source)

    is_weighted = isinstance(row, Mapping)
    found: _Weighted = {}
    for member in members(row):
        if (label := label_text(member)) is None:
            if is_gap(member):
                continue
            raise refuse(
                f"holds {shown(member)}; a label is a text or a whole number, and None is a gap"
            )
        weight = row[member] if is_weighted else 1
        if not (isinstance(weight, Real) and 0 < float(weight) < math.inf):
            raise refuse(f"gives {shown(member)} the weight {shown(weight)}; it must be above 0")
        # Each mention in a list is a vote. A set has no votes, even if it holds 1 and "1".
        found[label] = float(weight) + (0 if isinstance(row, Set) else found.get(label, 0))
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
        label=Codes.of(chain.from_iterable(sets)).map(options.renamed),
        spans=(Spans(filled(len(example), UNPLACED), filled(len(example), UNPLACED + 1)),),
        line=example + 1,
        alternative=alternative,
        alternatives=Alternatives(owners(sizes[sizes > 1]), weight[is_open]),
    )
    examples = Sentences([""] * len(sets), np.arange(len(sets)) + 1)
    return Contents(source, "table", examples, {"item": layer})
