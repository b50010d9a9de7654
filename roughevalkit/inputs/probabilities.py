"""A model's probabilities, logits and weights, checked and as the labels that they offer."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations import Codes
from roughevalkit.annotations.item_choices import TIE
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    count,
    ints,
    largest,
    marked,
    number_rows,
    owners,
)
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Offered
from roughevalkit.inputs.classes import Classes
from roughevalkit.inputs.values import as_numbers, label_text, shown
from roughevalkit.limits import LEAST_WEIGHT
from roughevalkit.problems import Log, quote

Refuse = Callable[[int, str], InputError]
"""The error for a fault at a position or an example, which it names."""

_SLACK = 0.0101
"""How far from 1 a row may add up. Half precision, or rounding to two digits, comes this far."""


def first_output(source: str, given: Any, axes: int, log: Log) -> Any:
    """A Trainer passes a tuple where a model has more outputs than its logits, which come first."""
    if not (isinstance(given, tuple) and given and len(shape := _shape(given[0])) == axes):
        return given
    if shape[-1] == 1:
        # These are the rows of one of MAPIE's masks.
        return given
    if any(_shape(other) == shape for other in given[1:]):
        message = "is a tuple with several arrays of one shape, and only the first is scored"
        log.warn(source, f"{message}; give that one alone")
    return given[0]


def _shape(value: Any) -> tuple[int, ...]:
    return tuple(getattr(value, "shape", ()))


def offers_of_rows(
    rows: NDArray[Any], names: Sequence[str], logits: bool, ranked: bool, refuse: Refuse
) -> Offered:
    """From a row per position, with a probability or a logit for each class."""
    size, width = rows.shape
    if width != len(names):
        raise refuse(0, wrong_width(width, len(names)))
    if logits and width == 1:
        raise refuse(0, "has one logit, whose softmax is always 1; give one for each class")
    values = rows.astype(np.float64)
    label = np.broadcast_to(np.arange(width), rows.shape)
    if ranked:
        # The order of the classes says nothing.
        label = np.argsort(-values, axis=1, kind="stable")
        values = np.take_along_axis(values, label, axis=1)
    given = Offered(np.repeat(np.arange(size), width), Codes(label.ravel(), names), values.ravel())
    if not logits:
        _check_numbers(given, logits, refuse)
        for at in np.flatnonzero(~_add_up_to_one(values))[:1].tolist():
            raise refuse(
                at,
                f"adds up to {values[at].sum():.4g} and not to 1; give probabilities, or "
                "logits=True for raw scores, or a boolean array to mark the classes offered",
            )
    return _offered(given, size, logits, refuse)


def wrong_width(width: int, classes: int) -> str:
    return f"has {width} numbers, but there are {classes} classes; give one for each class"


def _add_up_to_one(rows: NDArray[Any]) -> Mask:
    is_near: Mask = abs(rows.sum(axis=1, dtype=np.float64) - 1) <= _SLACK
    return is_near


def warn_of_a_second_softmax(source: str, rows: NDArray[Any], log: Log) -> None:
    if rows.min() >= 0 and (_add_up_to_one(rows).all() or np.isin(rows, (0, 1)).all()):
        message = "seems to hold probabilities or a mask, but is read as logits"
        log.warn(source, f"{message}; if so, leave out logits=True")


def offers_of_dicts(
    dicts: Sequence[Mapping[Any, Any]], classes: Classes | None, logits: bool, refuse: Refuse
) -> Offered:
    """From a dict per position, of label to weight or to logit."""
    owner = owners(ints(list(map(len, dicts))))
    keys = list(chain.from_iterable(dicts))
    values = list(chain.from_iterable(own.values() for own in dicts))
    written = Codes.of(keys)
    names = [
        named(key, classes, lambda fault, n=n: refuse(owner[written.codes == n][0], fault))  # type: ignore[misc]
        for n, key in enumerate(written.values)
    ]
    label = Codes.of(names).take(written.codes)
    if not all(issubclass(kind, Real) for kind in set(map(type, values))):
        for row, value in enumerate(values):
            if not isinstance(value, Real):
                if (number := as_numbers(value)) is None or number.ndim:
                    fault = f"gives {quote(label[row])} the weight {shown(value)}; give a number"
                    raise refuse(owner[row], fault)
                values[row] = float(number)
    if len(set(names)) < len(names):
        first = number_rows(owner, label.codes)[1]
        for row in np.flatnonzero(~marked(len(owner), first))[:1].tolist():
            raise refuse(owner[row], f"names {quote(label[row])} twice; give it one weight")
    given = Offered(owner, label, np.array(values, dtype=np.float64))
    return _offered(given, len(dicts), logits, refuse)


def named(label: Any, classes: Classes | None, refuse: Callable[[str], InputError]) -> str:
    """A label's text. With `classes`, a number is an id."""
    if (text := label_text(label)) is None:
        raise refuse(f"holds {shown(label)}; a label is a text or a whole number")
    if classes and (text := classes.name(label)) is None:
        raise refuse(classes.unknown_id(label))
    return text


def _offered(given: Offered, size: int, logits: bool, refuse: Refuse) -> Offered:
    """A weight of 0 offers nothing, and nor does a logit of minus infinity."""
    _check_numbers(given, logits, refuse)
    rows = given.weight > (-np.inf if logits else 0)
    owner, label, weight = given.token[rows], given.tag.take(rows), given.weight[rows]
    for at in np.flatnonzero(count(owner, size) == 0)[:1].tolist():
        wanted = "a finite logit" if logits else "a weight above 0"
        raise refuse(at, f"offers nothing; give at least one label {wanted}")
    # A class that nothing offers must have no say in how the others are read.
    return Offered(owner, label.sorted(), _softmax(owner, weight, size) if logits else weight)


def _check_numbers(given: Offered, logits: bool, refuse: Refuse) -> None:
    is_sound = (given.weight < np.inf) & ((given.weight >= 0) | logits)
    for row in np.flatnonzero(~is_sound)[:1].tolist():
        value, advice = given.weight[row], "give finite numbers"
        if value < 0:
            advice = "no weight is negative, so give logits=True for logits or log-probabilities"
        found = f"gives {quote(given.tag[row])} the {'logit' if logits else 'weight'} {value:.4g}"
        raise refuse(given.token[row], f"{found.replace(' nan', ' NaN')}; {advice}")


def _softmax(owner: Ints, logit: Floats, size: int) -> Floats:
    behind = logit - largest(owner, logit, size)[owner]
    # Weights that are very close count as a tie, which the highest logit must not be drawn into.
    weight = np.where(behind < 0, np.minimum(np.exp(behind), 1 - 2 * TIE), 1)
    shares: Floats = np.maximum(weight / np.bincount(owner, weight)[owner], LEAST_WEIGHT)
    return shares
