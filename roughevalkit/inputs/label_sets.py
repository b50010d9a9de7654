"""A set of labels per example as contents. An example's number, from 1, stands for a line."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
from roughevalkit.arrays import Ints, Mask, count, filled, ints, owners
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Offered
from roughevalkit.inputs.classes import Classes
from roughevalkit.inputs.masks import Examples, mask_columns
from roughevalkit.inputs.probabilities import (
    first_output,
    named,
    offers_of_dicts,
    offers_of_rows,
    warn_of_a_second_softmax,
)
from roughevalkit.inputs.set_matrices import score_matrix
from roughevalkit.inputs.value_options import USUAL_PADDING, ValueOptions
from roughevalkit.inputs.values import (
    check_sizes,
    in_order,
    is_gap,
    label_text,
    listed,
    members,
    numbered,
    shown,
)
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_Weighted = dict[str, float]


@dataclass(frozen=True, eq=False)
class _Side:
    examples: Examples
    """For a matrix of scores, one example with all its classes, as evidence on the other side."""
    matrix: NDArray[Any] | None
    columns: list[str]
    log: Log

    def __len__(self) -> int:
        return len(self.examples.rows if self.matrix is None else self.matrix)


def set_contents(
    hyps: Mapping[str, Any], ref: Any, how: ValueOptions, options: ReadOptions
) -> list[Contents]:
    """The contents of each hypothesis, and then those of the reference."""
    sides = [_side(source, given, how) for source, given in hyps.items()]
    as_reference = replace(how, logits=False)
    wanted = _side("ref", ref, as_reference)
    for own in sides:
        check_sizes(own.examples.source, len(own), len(wanted), "example")
    has_scores = any(own.matrix is not None for own in (*sides, wanted))
    scored = _scored(wanted, how, has_scores)
    # Beside a mask, numbers that a list of classes lacks stay the error that they always were.
    ids = how.classes if how.classes and (has_scores or how.classes.is_mapping) else None
    found = [_contents(own, wanted, scored, ids, how, options) for own in sides]
    last = _contents(wanted, sides[0], scored, ids, as_reference, replace(options, ranked=False))
    for own in sides:
        _check_columns(own, last, how, replace(options))
    return [*found, last]


def _refuse(source: str, at: int, fault: str) -> InputError:
    return InputError(f"{numbered('example', at)} {fault}", source)


def _side(source: str, given: Any, how: ValueOptions) -> _Side:
    log, header = Log(), None
    given = first_output(source, list(given) if isinstance(given, Iterator) else given, 2, log)
    if hasattr(given, "columns"):
        header = [label_text(name) or str(name) for name in given.columns]
    names = how.classes.names if how.classes else None
    matrix = score_matrix(
        given, how.logits, len(names) if names else None, partial(_refuse, source)
    )
    if matrix is None:
        rows = [_row(source, row) for row in listed(source, given, "example")]
        return _Side(Examples(source, rows, header), None, [], log)
    # A frame's own names win over the order of `classes`.
    if how.classes and sorted(header or ()) != sorted(how.classes.names):
        header = how.classes.columns()
    columns = header or list(map(str, range(matrix.shape[1])))
    _check_distinct(source, columns)
    return _Side(Examples(source, [set(columns)], None), matrix, columns, log)


def _scored(ref: _Side, how: ValueOptions, has_scores: bool) -> Mask:
    """By example. Where nobody knows the answer, a hypothesis can be neither right nor wrong."""
    if ref.matrix is not None:
        return np.ones(len(ref), dtype=bool)
    rows, padding = ref.examples.rows, how.padding(by_default=has_scores)
    is_unlabelled = np.array([row is None for row in rows])
    message = "an example with no label is not scored"
    ref.log.each("warning", "ref", message, np.flatnonzero(is_unlabelled) + 1)
    sought = USUAL_PADDING if padding is None else padding
    is_padding = np.array([_is_just(row, sought) for row in rows])
    if padding is None and how.ignore_index == "auto":
        message = f"{sought} is scored as a label; if it is padding, give ignore_index={sought}"
        ref.log.each("warning", "ref", message, np.flatnonzero(is_padding) + 1)
    scored: Mask = ~is_unlabelled & ~(is_padding & (padding is not None))
    if not scored.any():
        raise InputError("has only gaps; give the label of at least one example", "ref")
    return scored


def _is_just(row: Any, number: int) -> bool:
    if isinstance(row, list):
        return len(row) == 1 and _is_just(row[0], number)
    return not isinstance(row, str | Set | Mapping) and label_text(row) == str(number)


def _contents(
    own: _Side,
    other: _Side,
    scored: Mask,
    ids: Classes | None,
    how: ValueOptions,
    options: ReadOptions,
) -> Contents:
    # A copy, which has looked up nothing in the label map yet.
    source, options, examples = own.examples.source, replace(options), np.flatnonzero(scored)

    def refuse(at: int, fault: str) -> InputError:
        return _refuse(source, int(examples[at]), fault)

    if own.matrix is None:
        sets, values = _sets(own, other.examples, scored, ids, how, options)
        weight = np.fromiter(chain.from_iterable(map(dict.values, sets)), np.float64)
        label = Codes.of(chain.from_iterable(sets))
        offered = Offered(owners(ints(list(map(len, sets)))), label, weight)
    else:
        rows, values = own.matrix[scored], "logits" if how.logits else "probabilities"
        offered = offers_of_rows(rows, own.columns, how.logits, options.ranked, refuse)
        offered = replace(offered, token=examples[offered.token])
        if how.logits:
            warn_of_a_second_softmax(source, rows, own.log)
    sizes = count(offered.token, len(own))
    for at in np.flatnonzero(sizes > MOST_ALTERNATIVES)[:1].tolist():
        raise _refuse(source, at, f"has over {MOST_ALTERNATIVES:,} labels, the limit")
    layers = {"item": _layer(offered, sizes, options)}
    return Contents(
        source,
        "table",
        Sentences([""] * len(own), np.arange(len(own)) + 1),
        layers,
        log=own.log,
        layout={"values": values},
        unused_entries=options.unused_entries(),
        is_ranked=options.ranked,
        has_plain_lists=values == "sets"
        and any(isinstance(row, list) and len(row) > 1 for row in own.examples.rows),
    )


def _sets(
    side: _Side,
    other: Examples,
    scored: Mask,
    ids: Classes | None,
    how: ValueOptions,
    options: ReadOptions,
) -> tuple[list[_Weighted], str]:
    """By example, and what they were read as."""
    own, names = side.examples, how.classes.names if how.classes else None
    # With a copy, trying the label map on a rater's name does not count as a use of it.
    columns = mask_columns(own, other, names, replace(options).renamed, side.log)
    rows = [row if kept else None for row, kept in zip(own.rows, scored.tolist(), strict=True)]
    if columns is None:
        sets = [
            _weighted(row, ids, how.logits, partial(_refuse, own.source, at))
            for at, row in enumerate(rows)
        ]
        _check_known(own.source, sets, names)
        values = _kind_of_values(own, sets)
        values = "logits" if how.logits and values == "weights" else values
    else:
        _check_distinct(own.source, columns)
        sets, values = [dict.fromkeys(compress(columns, row or ()), 1.0) for row in rows], "mask"
    for at, row in enumerate(rows if options.ranked else ()):
        if len(sets[at]) > 1 and (values == "mask" or isinstance(row, Set)):
            message = "is a set, which has no order; with ranked=True give a list"
            raise _refuse(own.source, at, message)
    return sets, values


def _check_distinct(source: str, columns: list[str]) -> None:
    if len(set(columns)) < len(columns):
        raise InputError("has two columns of one name; name each class once", source)


def _check_columns(own: _Side, ref: Contents, how: ValueOptions, options: ReadOptions) -> None:
    """With no `classes`, nothing else shows that the columns are the reference's labels."""
    if own.matrix is None or how.classes:
        return
    labels = set(ref.layers["item"].label.used())
    unknown = labels - set(map(options.renamed, own.columns))
    if unknown and (unknown == labels or own.columns[0] == "0"):
        raise InputError(
            f"has the columns {listing(own.columns)}, and ref has the label "
            f"{listing(sorted(unknown))}; name the columns with `classes`",
            own.examples.source,
        )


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


def _weighted(
    row: Any, ids: Classes | None, logits: bool, refuse: Callable[[str], InputError]
) -> _Weighted:
    is_weighted = isinstance(row, Mapping)
    if is_weighted and row and logits:
        offered = offers_of_dicts([row], ids, logits, lambda _, fault: refuse(fault))
        return dict(zip(offered.tag.texts(), offered.weight.tolist(), strict=True))
    found: _Weighted = {}
    for member in members(row):
        if (label := label_text(member)) is None:
            if is_gap(member):
                continue
            advice = "a label is a text or a whole number, and None is a gap"
            if isinstance(member, Real):
                advice += "; probabilities need a number for each class, in every example"
            raise refuse(f"holds {shown(member)}; {advice}")
        label = named(member, ids, refuse) if ids else label
        weight = row[member] if is_weighted else 1
        is_sound = not is_weighted or (isinstance(weight, Real) and 0 <= float(weight) < math.inf)
        # A weight of 0 offers nothing. All of them 0 is more likely a fault than an abstention.
        if not is_sound or not (weight or any(row.values())):
            raise refuse(f"gives {shown(member)} the weight {shown(weight)}; it must be above 0")
        if weight:
            # Each mention in a list is a vote. A set has no votes, even if it holds 1 and "1".
            found[label] = float(weight) + (0 if isinstance(row, Set) else found.get(label, 0))
    return found


def _check_known(source: str, sets: list[_Weighted], names: list[str] | None) -> None:
    """Catches the numbers of classes given in place of their names."""
    used = set(chain.from_iterable(sets))
    unknown = sorted(used - set(names or used))
    # Test data may hold a class that training never saw, and a set cannot.
    if unknown and (source != "ref" or len(unknown) == len(used)):
        message = (
            f"has the label {listing(unknown)}, which `classes` lacks; give the classes' names"
        )
        if all(map(str.isdecimal, unknown)):
            message += ", or for ids give classes=dict(enumerate(classes))"
        raise InputError(message, source)


def _layer(offered: Offered, sizes: Ints, options: ReadOptions) -> Layer:
    example = offered.token
    is_open = sizes[example] > 1
    alternative = filled(len(example), CERTAIN)
    alternative[is_open] = np.arange(is_open.sum())
    return Layer(
        sentence=example,
        label=offered.tag.map(options.renamed),
        spans=(Spans(filled(len(example), UNPLACED), filled(len(example), UNPLACED + 1)),),
        line=example + 1,
        alternative=alternative,
        alternatives=Alternatives(owners(sizes[sizes > 1]), offered.weight[is_open]),
    )
