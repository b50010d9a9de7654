"""Turns the results of one annotation into those that were picked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.records import Item
from roughevalkit.formats.documents.traces import Key, Stretch, Traced
from roughevalkit.formats.jsonl.fields import as_written
from roughevalkit.formats.label_studio.read import NO_LABEL

Result = Mapping[str, Any]


@dataclass(frozen=True)
class Form:
    """How the output writes the results of one layer."""

    from_name: str
    to_name: str
    type: str


class Results:
    """`own` are those of the document's `base`, or none if its task is written anew."""

    def __init__(
        self, document: Resolved, own: Sequence[Result] | None, forms: Mapping[str, Form]
    ) -> None:
        self._document, self._own, self._forms = document, own or [], forms
        self._file = cast("Traced", document.file)
        self._counted = range(len(document.text) + 1) if own is None else None
        self._wanted = {pick.key: pick for pick in document.picks}
        self._items = defaultdict[int, list[Item]](list)
        base = document.base if own else None
        for item in base.items() if base else ():
            self._items[id(item.entry)].append(item)
        self._taken = {str(x["id"]) for x in self._own if x.get("id") is not None}
        self._regions: dict[Stretch, Any] = {}
        """The id of a region at each stretch."""

    def patched(self) -> list[Result]:
        had = {self._key(item) for items in self._items.values() for item in items}
        missing = defaultdict[tuple[str, tuple[Stretch, ...]], list[Pick]](list)
        for key, pick in self._wanted.items():
            if key not in had and len(key.ends) < 2 and all(len(end) == 1 for end in key.ends):
                missing[key.layer, key.ends].append(pick)
        slots = [x if _is_relation(x) else self._with_labels(x, missing) for x in self._own]
        for result, slot in zip(self._own, slots, strict=True):
            if slot and slot.get("type") == "labels" and slot.get("id") is not None:
                self._regions |= dict.fromkeys(self._ends(result), slot["id"])
        # An attribute takes the id of its region, so regions come first.
        groups = sorted(missing.values(), key=lambda own: not own or not self._is_region(own[0]))
        added = [result for picks in groups for result in self._new_results(picks)]

        regions = [x for x in self._own if x.get("type") == "labels"]
        left = {str(x.get("id")) for x in slots if x and x.get("type") == "labels"}
        gone = {str(x["id"]) for x in regions if x.get("id") is not None} - left
        for n, (result, slot) in enumerate(zip(self._own, slots, strict=True)):
            if slot and str(slot.get("id")) in gone:
                ends = self._ends(result)
                slots[n] = {**slot, "id": self._regions.get(ends[0], slot["id"])} if ends else None
        written = set[Key | None]()
        for n, result in enumerate(self._own):
            if _is_relation(result):
                slots[n] = self._own_relation(result, gone)
                written.update(map(self._key, self._items[id(result)] if slots[n] else ()))
        relations = [x for key, x in self._wanted.items() if key.ends[1:] and key not in written]
        added += self._new_relations(relations)
        return [*filter(None, slots), *added]

    def _key(self, item: Item) -> Key | None:
        return self._file.keys.get(item)

    def _ends(self, result: Result) -> tuple[Stretch, ...]:
        items = self._items.get(id(result))
        return key.ends if items and (key := self._key(items[0])) else ()

    def _is_region(self, pick: Pick) -> bool:
        return self._forms[pick.key.layer].type == "labels"

    def _with_labels(
        self, result: Result, missing: dict[tuple[str, tuple[Stretch, ...]], list[Pick]]
    ) -> Result | None:
        """Without the labels that lost, and with those of `missing` that belong here."""
        items = self._items.get(id(result))
        if not items or (key := self._key(items[0])) is None:
            return result
        kind, value = result["type"].lower(), result["value"]
        given = [value[kind]] if kind == "rating" else value[kind]
        labels = [
            old if (new := self._file.spelled(item.label)) == item.label else _written(new, kind)
            for item, old in zip(items, given, strict=True)
            if self._key(item) in self._wanted
        ]
        waiting = missing.get((key.layer, key.ends), [])
        while waiting and (not labels or _shares_a_result(waiting[0], kind)):
            labels.append(_label_of(waiting.pop(0), kind))
        if labels == given:
            return result
        return {**result, "value": _with(value, kind, labels)} if labels else None

    def _new_results(self, picks: list[Pick]) -> Iterator[Result]:
        while picks:
            pick = picks.pop(0)
            form, model = self._forms[pick.key.layer], _model(pick)
            labels = [_label_of(pick, form.type)]
            while picks and _shares_a_result(picks[0], form.type):
                labels.append(_label_of(picks.pop(0), form.type))
            if str(model.get("type")).lower() != form.type or "to_name" not in model:
                model = {}
            yield self._result(form, model, pick.key.ends, labels)

    def _result(
        self, form: Form, model: Result, ends: tuple[Stretch, ...], labels: list[Any]
    ) -> Result:
        value, result = dict(model.get("value", {})), dict(model)
        if ends:
            ((start, end),) = self._document.offsets[ends[0]]
            counted = self._counted or self._document.counted
            value |= {"start": counted[start], "end": counted[end]}
            value["text"] = self._document.text[start:end]
        if ends and form.type != "labels" and ends[0] in self._regions:
            result["id"] = self._regions[ends[0]]
        elif ends or "id" in model:
            result["id"] = self._free_id(model.get("id"))
            self._regions.update({own: result["id"] for own in ends if own not in self._regions})
        result |= {"type": form.type, "from_name": form.from_name, "to_name": form.to_name}
        return result | {"value": _with(value, form.type, labels)}

    def _free_id(self, wish: Any) -> Any:
        if wish is None or str(wish) in self._taken:
            names = (f"resolved-{n}" for n in count(len(self._taken) + 1))
            wish = next(name for name in names if name not in self._taken)
        self._taken.add(str(wish))
        return wish

    def _own_relation(self, result: Result, gone: set[str]) -> Result | None:
        """None unless all that it says stays. The rest is then written anew."""
        items = self._items[id(result)]
        is_cut_off = not gone.isdisjoint(str(result[end]) for end in ("from_id", "to_id"))
        if is_cut_off or any((key := self._key(x)) and key not in self._wanted for x in items):
            return None
        labels = list({self._file.spelled(item.label): None for item in items})
        is_renamed = labels != list({item.label: None for item in items})
        return {**result, "labels": labels} if is_renamed else result

    def _new_relations(self, picks: Sequence[Pick]) -> Iterator[Result]:
        waiting = {pick.key for pick in picks}
        for pick in picks:
            key, model = pick.key, _model(pick)
            if key not in waiting or any(len(end) > 1 for end in key.ends):
                continue
            for end in key.ends:
                if end not in self._regions:
                    # A region with no label can still be the end of a relation.
                    yield self._result(self._forms[""], {}, (end,), [])
            back = key._replace(ends=key.ends[::-1])
            is_mutual = model.get("direction") == "bi" and back in waiting
            waiting -= {key, back} if is_mutual else {key}
            to_id, from_id = (self._regions[end] for end in key.ends)
            result = {**model, "from_id": from_id, "to_id": to_id, "type": "relation"}
            result["direction"] = "bi" if is_mutual else "right"
            if model.get("labels") or pick.label != NO_LABEL:
                result["labels"] = [pick.label]
            yield result


def _is_relation(result: Result) -> bool:
    return result.get("type") == "relation"


def _model(pick: Pick) -> Result:
    return cast("Result", pick.entry_in("label-studio") or {})


def _shares_a_result(pick: Pick, kind: str) -> bool:
    """Two labels on the same words are two regions, unless the annotator made them one."""
    if kind == "labels":
        return len(_model(pick).get("value", {}).get("labels", ())) > 1
    return kind != "rating"


def _label_of(pick: Pick, kind: str) -> Any:
    """Nested choices are written as the steps that lead to them, as a taxonomy's are."""
    given = _model(pick).get("value", {}).get(kind)
    is_nested = isinstance(given, list) and any(isinstance(own, list) for own in given)
    return _written(pick.label, "taxonomy" if is_nested else kind)


def _written(label: str, kind: str) -> Any:
    if kind == "rating":
        return as_written(label)
    return label.split(" > ") if kind == "taxonomy" else label


def _with(value: Result, kind: str, labels: list[Any]) -> Result:
    return {**value, kind: labels[0] if kind == "rating" else labels}
