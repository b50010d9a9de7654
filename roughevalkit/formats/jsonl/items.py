"""One span, label or relation, in any of the shapes that tools write it in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from roughevalkit.formats.documents.records import Choice, Label, Relation, Span
from roughevalkit.formats.jsonl import fields
from roughevalkit.formats.jsonl.fields import Place, Unreadable, first_key, is_list

STARTS = ("start", "start_offset", "start_char")
ENDS = ("end", "end_offset", "end_char")
LABELS = ("label", "entity_group", "entity", "type")
_CHOICE_KEYS = ("choice", "alternative", "weight", "user")


def is_span(entry: Any) -> bool:
    if isinstance(entry, Mapping):
        return any(key in entry for key in (*STARTS, *ENDS, "entity_group", "token_start"))
    return is_list(entry)


def is_empty_alternative(entry: Any) -> bool:
    """`{"choice": "c"}` offers to have none of the choice's other annotations."""
    if not isinstance(entry, Mapping) or entry.get("choice") is None:
        return False
    return all(own is None for key, own in entry.items() if key not in _CHOICE_KEYS)


def nothing(choice: Choice | None, layer: str = "span") -> Span:
    """What stands for an empty alternative."""
    return Span("", [(0, 0)], layer=layer, choice=choice)


def choice_of(entry: Mapping[str, Any], place: Place) -> Choice | None:
    name, alternative, weight = (entry.get(key) for key in ("choice", "alternative", "weight"))
    if name is None:
        if alternative is not None:
            raise Unreadable("an annotation has an `alternative` but no `choice`; name its choice")
        if weight is not None:
            place.warn("a `weight` outside a choice is not used; add a `choice`")
        return None
    if weight is not None and (weight := fields.number(weight, "a `weight`")) <= 0:
        raise Unreadable("a `weight` is not positive; leave the alternative out")
    alternative = "" if alternative is None else place.word(alternative, "an `alternative`")
    return Choice(place.word(name, "a `choice`"), alternative, weight)


def extent(entry: Mapping[str, Any]) -> tuple[int, int]:
    start, end = (entry.get(first_key(entry, *keys) or "") for keys in (STARTS, ENDS))
    return fields.offset(start, "a span's `start`"), fields.offset(end, "a span's `end`")


def span_of(entry: Any, place: Place, layer: str = "span") -> Span:
    given = entry
    if is_list(entry):
        if len(entry) != 3 or isinstance(entry[0], str):
            raise Unreadable("a span is a list of another shape; write [start, end, label]")
        entry = dict(zip(("start", "end", "label"), entry, strict=True))
    entry = fields.keyed(entry, "a span")
    choice = choice_of(entry, place)
    if is_empty_alternative(entry):
        return nothing(choice, layer)
    label = place.word(entry.get(first_key(entry, *LABELS) or ""), "a span's `label`")
    quote = None if entry.get("text") is None else place.text(entry["text"], "a span's `text`")
    return Span(label, [extent(entry)], quote, layer, choice=choice, entry=given)


def label_of(entry: Any, place: Place) -> Label:
    if not isinstance(entry, Mapping):
        return Label(place.word(entry, "a label"), entry=entry)
    label = "" if is_empty_alternative(entry) else place.word(entry.get("label"), "a `label`")
    return Label(label, choice=choice_of(entry, place), entry=entry)


def relation_of(entry: Any, spans: Mapping[str, Span | None], place: Place) -> Relation:
    """`spans` has the spans of the document by id, and None for an id that several have."""
    entry = fields.keyed(entry, "a relation")
    choice = choice_of(entry, place)
    if is_empty_alternative(entry):
        return Relation("", nothing(None), nothing(None), choice=choice)
    label = place.word(entry.get(first_key(entry, "type", "label") or ""), "a relation's `type`")
    if "head_span" in entry:
        ends = (fields.keyed(entry.get(key), f"`{key}`") for key in ("head_span", "child_span"))
        head, dependent = (Span("", [extent(end)]) for end in ends)
    else:
        head, dependent = (span_with_id(entry, key, spans, place) for key in ("from_id", "to_id"))
    return Relation(label, head, dependent, choice=choice, entry=entry)


def span_with_id(
    relation: Mapping[str, Any], key: str, spans: Mapping[str, Span | None], place: Place
) -> Span:
    name = place.word(relation.get(key), f"a relation's `{key}`")
    if (span := spans.get(name)) is None:
        fault = "that several spans have" if name in spans else "of no span in its document"
        raise Unreadable(f"`{key}` is {fields.key_name(name)}, the id {fault}; correct it")
    return span
