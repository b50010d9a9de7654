"""Tells tag sequences, label sets and documents with spans apart, or says that it cannot."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import Any

from roughevalkit.errors import OptionError
from roughevalkit.inputs.span_records import is_doc
from roughevalkit.inputs.value_options import ValueOptions
from roughevalkit.inputs.values import as_numbers, in_order, is_gap, label_text, listed

_SPAN_TAG = re.compile("[BI]-.+")
_SAMPLE = 1000
"""So many sentences, examples or documents of an input are looked at."""
_NAMES = {"tags": "tag sequences", "sets": "label sets", "spans": "documents with spans"}


def kind_of(hyps: Iterable[Any], ref: Any, how: ValueOptions) -> str:
    """The reference decides. If it fits several kinds, the hypotheses do."""
    if how.read_as:
        return how.read_as
    found = set(_signs(ref))
    if how.tokens is not None or (how.classes and any(map(_SPAN_TAG.match, how.classes.names))):
        found.add("tags")
    found = found or {sign for hyp in hyps for sign in _signs(hyp)}
    if len(found) == 1:
        return found.pop()
    kinds = [kind for kind in _NAMES if kind in (found or ("tags", "sets"))]
    ways = " or ".join(f"read_as={kind!r}" for kind in kinds)
    raise OptionError(f"the values may be {' or '.join(map(_NAMES.get, kinds))}; give {ways}")  # type: ignore[arg-type]


def _signs(given: Any) -> Iterator[str]:
    """The kinds that the members of an input show themselves to be."""
    if isinstance(given, tuple) and given and getattr(given[0], "ndim", 0) == 3:
        given = given[0]
    if (numbers := as_numbers(given)) is not None and numbers.ndim > 1:
        # Rows of numbers may be ids of tags, a mask or votes. Two are enough to show a third axis.
        given = numbers[:2]
    if hasattr(given, "columns") and "text" in given.columns:
        yield "spans"
        return
    for member in listed("values", given, "example")[:_SAMPLE] if _is_listing(given) else ():
        if is_doc(member) or _is_record(member):
            yield "spans"
        elif isinstance(member, Mapping | Set) or label_text(member):
            yield "sets"
            yield from ["tags"] * bool(isinstance(member, str) and _SPAN_TAG.match(member))
        elif not is_gap(member):
            yield from filter(None, map(_sign_of_a_part, islice(in_order(member) or (), _SAMPLE)))


def _is_listing(given: Any) -> bool:
    return not isinstance(given, str | bytes | Mapping | Set) and (
        isinstance(given, Iterable) or hasattr(given, "__array__") or hasattr(given, "__getitem__")
    )


def _is_record(value: Any) -> bool:
    """A dict of label to weight holds only numbers."""
    return isinstance(value, Mapping) and any(
        isinstance(own, str | list | tuple | Mapping) for own in value.values()
    )


def _sign_of_a_part(part: Any) -> str | None:
    """For what a sentence, a list of labels or a list of spans holds."""
    if isinstance(part, str):
        return "tags" if _SPAN_TAG.match(part) else None
    if isinstance(part, float) and not part.is_integer() and not is_gap(part):
        return "sets"
    if isinstance(part, Mapping | Set):
        return "spans" if _is_record(part) else "tags"
    inner = in_order(part) or []
    if len(inner) > 2 and isinstance(inner[2], str) and not isinstance(inner[0], str):
        return "spans"
    # MAPIE's masks have a third axis too.
    return "tags" if len(inner) > 1 and not isinstance(inner[0], bool) else None
