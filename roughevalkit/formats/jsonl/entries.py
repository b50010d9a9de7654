"""Turns the lists of spans, relations and labels of one record into those that were picked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.records import Item
from roughevalkit.formats.documents.traces import Key, Stretch, Traced
from roughevalkit.formats.jsonl import items
from roughevalkit.formats.jsonl.fields import as_written, first_key, is_list
from roughevalkit.formats.jsonl.habits import Habits

_MARKS = ("choice", "alternative", "weight")
_SPAN_FIELDS = {*items.STARTS, *items.ENDS, *items.LABELS, "id", "text", "word"}
_TOKEN_FIELDS = ("token_start", "token_end")
_RELATION_FIELDS = {"id", "type", "label", "from_id", "to_id"}
_END_FIELDS = ("head", "child", "head_span", "child_span")


class Entries:
    """`is_own`: whether the `record` is the document's `base`, and not one that is made anew."""

    def __init__(
        self, document: Resolved, record: Mapping[str, Any], is_own: bool, habits: Habits
    ) -> None:
        self._document, self._habits, self._is_own = document, habits, is_own
        self._file = cast("Traced", document.file)
        base = document.base if is_own and document.base and document.base.is_seen else None
        self._has_work, self._own_labels = base is not None, base.labels if base else []
        own = base.items() if base else []
        self._items: dict[int, Item] = {id(item.entry): item for item in own}
        tokens = record.get("tokens") if is_list(record.get("tokens")) else ()
        self._tokens = [
            (x["start"], x["end"])
            for x in tokens or ()
            if isinstance(x, Mapping) and all(isinstance(x.get(k), int) for k in ("start", "end"))
        ]
        self._ids: dict[Stretch, Any] = {}
        self._id_uses = Counter[str]()
        self._stretches: dict[str, Stretch] = {}
        """Of the spans that are written, by id."""
        self._span_labels: dict[Stretch, list[str]] = {}

    def spans(self, old: Sequence[Any], picks: Sequence[Pick], is_group: bool = False) -> list[Any]:
        """A relation cannot refer to the spans of one of spaCy's groups."""
        kept, lost, missing = self._sorted_out(old, picks, self._relabelled_span)
        # A span that only gets another label keeps its id, and so its relations.
        free = {key.ends[0]: entry["id"] for key, entry in lost if _id_of(entry) is not None}
        new = [self._marked(self._span(x, free) if x.label else {}, x) for x in missing]
        ends = [key and key.ends[0] for key, _ in kept] + [
            x.key.ends[0] if x.label else None for x in missing
        ]
        entries = [entry for _, entry in kept] + new
        for end, entry in zip(ends, entries, strict=True):
            if not is_group and (name := _id_of(entry)) is not None:
                self._id_uses[name] += 1
                if end:
                    self._stretches[name] = end
                    self._ids.setdefault(end, entry["id"])
        for pick in (pick for pick in picks if pick.label):
            self._span_labels.setdefault(pick.key.ends[0], []).append(pick.label)
        starts = [_start(entry) for _, entry in kept]
        if not new or starts != sorted(starts):
            return entries
        # The alternatives of a choice stay together, and in their order.
        certain = [x for x in entries if not _is_marked(x)]
        return sorted(certain, key=_start) + [x for x in entries if _is_marked(x)]

    def relations(self, old: Sequence[Any], picks: Sequence[Pick]) -> list[Any]:
        """After all `spans`, to which they refer."""
        kept, _, missing = self._sorted_out(old, picks, self._kept_relation)
        new = [self._marked(self._relation(x) if x.label else {}, x) for x in missing]
        return [entry for key, entry in kept if key or self._can_stay(entry)] + new

    def labels(self, picks: Sequence[Pick], options: Sequence[Any]) -> list[Any]:
        """`options` are the ids of a Prodigy task's options."""
        certain = {pick.key: pick for pick in picks if not pick.choice}
        entries, had = [], set[Key]()
        for label in (own for own in self._own_labels if own.entry is not None):
            key = self._file.keys.get(label)
            if key in certain and not (label.choice and key in had):
                had.add(key)
                entry, name = self._unmarked(label), self._file.spelled(label.label)
                if name != label.label:
                    entry = {**entry, "label": name} if isinstance(entry, Mapping) else name
                entries.append(entry)
        model, ids = self._habits.label, {str(own): own for own in options}
        for pick in (*(x for key, x in certain.items() if key not in had), *_open(picks)):
            like = model.get("label") if isinstance(model, Mapping) else model
            value = ids.get(pick.label, _like(pick.label, like))
            if pick.choice or isinstance(model, Mapping):
                value = self._marked({"label": value} if pick.label else {}, pick)
            entries.append(value)
        # The reader takes bare numbers for labels only if they are alone, and differ.
        is_plain = all(isinstance(x, int | float) for x in entries) and len({*entries}) == len(
            entries
        )
        return (
            entries
            if is_plain
            else [x if isinstance(x, str | Mapping) else str(x) for x in entries]
        )

    def _sorted_out(
        self, old: Sequence[Any], picks: Sequence[Pick], keep: Callable[[Any, Item, Key], Any]
    ) -> tuple[list[tuple[Key | None, Any]], list[tuple[Key, Any]], list[Pick]]:
        """The entries that stay, those that do not, and the picks that have no entry yet."""
        certain = {pick.key: pick for pick in picks if not pick.choice}
        kept: list[tuple[Key | None, Any]] = []
        lost, had = [], set[Key]()
        for entry in old if self._has_work else ():
            item = self._items.get(id(entry))
            key = self._file.keys.get(item) if item else None
            if item is None or key is None:
                # It says nothing, as a span that Prodigy's user rejected, or is another user's.
                if not _is_marked(entry) and (item or self._habits.user is None):
                    kept.append((None, self._unmarked(item) if item else entry))
            elif key in certain and not (item.choice and key in had):
                had.add(key)
                kept.append((key, keep(self._unmarked(item), item, key)))
            else:
                lost.append((key, entry))
        return kept, lost, [x for key, x in certain.items() if key not in had] + _open(picks)

    def _unmarked(self, item: Item) -> Any:
        entry = item.entry
        if item.choice:
            entry = {key: value for key, value in entry.items() if key not in _MARKS}
            if isinstance(self._habits.label, str | int) and list(entry) == ["label"]:
                return entry["label"]
        return self._signed(entry)

    def _signed(self, entry: Any) -> Any:
        user = self._habits.user
        if user is None or not isinstance(entry, Mapping):
            return entry
        key = first_key(entry, "user", "annotator") or "user"
        return entry if str(entry.get(key)) == str(user) else {**entry, key: user}

    def _marked(self, entry: Any, pick: Pick) -> Any:
        if choice := pick.choice:
            marks = choice.name, as_written(choice.alternative), choice.weight
            entry = entry | dict(zip(_MARKS, marks, strict=True))
        return self._signed(entry)

    def _relabelled_span(self, entry: Any, item: Item, _: Key) -> Any:
        if (label := self._file.spelled(item.label)) == item.label:
            return entry
        return [*entry[:2], label] if is_list(entry) else {**entry, _label_key(entry): label}

    def _place(self, stretch: Stretch) -> dict[str, Any]:
        """The offsets of a span as the record counts them, its words, and its tokens if known."""
        ((start, end),) = self._document.offsets[stretch]
        found: dict[str, Any] = {"start": start, "end": end, "text": self._document.text[start:end]}
        if self._is_own:
            found["start"], found["end"] = (self._document.counted[at] for at in (start, end))
        inside = [
            n for n, (a, b) in enumerate(self._tokens) if a < found["end"] and found["start"] < b
        ]
        # Prodigy's last token is a part of the span.
        return found | ({"token_start": inside[0], "token_end": inside[-1]} if inside else {})

    def _span(self, pick: Pick, free: dict[Stretch, Any]) -> Any:
        model, place = self._habits.span, self._place(pick.key.ends[0])
        if is_list(model):
            if not pick.choice:
                return [place["start"], place["end"], _like(pick.label, model[2])]
            model = {"start": 0, "end": 0, "label": model[2]}
        entry = _fields(pick, model, _SPAN_FIELDS | {*_TOKEN_FIELDS}, items.STARTS)
        entry[first_key(entry, *items.STARTS) or "start"] = place["start"]
        entry[first_key(entry, *items.ENDS) or "end"] = place["end"]
        entry[_label_key(entry)] = _like(pick.label, entry.get(_label_key(entry)))
        for key in ("text", "word"):
            if key in entry:
                entry[key] = place["text"]
        # Only its quote tells the reader that a span does not count code points.
        if ((place["start"], place["end"]),) != tuple(self._document.offsets[pick.key.ends[0]]):
            entry["text"] = place["text"]
        for key in _TOKEN_FIELDS:
            if key in place and (key in entry or self._habits.has_answers):
                entry[key] = place[key]
            else:
                entry.pop(key, None)
        if (name := free.pop(pick.key.ends[0], None)) is not None:
            entry["id"] = name
        elif _id_of(entry) is not None:
            entry["id"] = _like(str(next(self._habits.ids)), entry["id"])
        return entry

    def _id_at(self, stretch: Stretch) -> Any:
        name = self._ids.get(stretch)
        return name if self._id_uses[_id_of({"id": name}) or ""] == 1 else None

    def _can_stay(self, entry: Mapping[str, Any]) -> bool:
        ends = (_id_of({"id": entry.get(key)}) or "" for key in ("from_id", "to_id"))
        return "head_span" in entry or all(self._id_uses[name] == 1 for name in ends)

    def _kept_relation(self, entry: Any, item: Item, key: Key) -> Any:
        changes: dict[str, Any] = {}
        if (label := self._file.spelled(item.label)) != item.label:
            changes[first_key(entry, "type", "label") or "type"] = label
        if "head_span" not in entry:
            ends = (
                self._stretches.get(_id_of({"id": entry[x]}) or "") for x in ("to_id", "from_id")
            )
            return (
                (entry | changes) if tuple(ends) == key.ends else self._tied(entry | changes, key)
            )
        had = {own.label for own in self._items.values()}
        for name, end in zip(("child_span", "head_span"), key.ends, strict=True):
            old, labels = entry[name].get("label"), self._span_labels.get(end, [None])
            # Prodigy repeats the label of the span at each end.
            if isinstance(old, str) and old in had and self._has_lost(old, end):
                changes[name] = {**entry[name], "label": labels[0]}
        return entry | changes

    def _has_lost(self, label: str, end: Stretch) -> bool:
        keys = (self._file.keys.get(x) for x in self._items.values() if x.label == label)
        return label not in self._span_labels.get(end, ()) and any(
            x and x.ends == (end,) for x in keys
        )

    def _relation(self, pick: Pick) -> Any:
        fields = _RELATION_FIELDS | {*_END_FIELDS}
        entry = _fields(pick, self._habits.relation, fields, ("head_span", "from_id"))
        entry[first_key(entry, "type", "label") or "type"] = pick.label
        if _id_of(entry) is not None:
            entry["id"] = _like(str(next(self._habits.ids)), entry["id"])
        return self._tied(entry, pick.key)

    def _tied(self, entry: dict[str, Any], key: Key) -> dict[str, Any]:
        """By the ids of spans if the file does so and they have some, and else by offsets."""
        to_id, from_id = map(self._id_at, key.ends)
        if "head_span" not in entry and None not in (from_id, to_id):
            return entry | {"from_id": from_id, "to_id": to_id}
        entry = {name: x for name, x in entry.items() if name not in ("from_id", "to_id")}
        for role, end in zip(("head", "child"), key.ends[::-1], strict=True):
            place = self._place(end)
            del place["text"]
            if role in entry:
                place["label"] = self._span_labels.get(end, [None])[0]
                entry[role] = place.get("token_end")
            entry[f"{role}_span"] = place
        return {name: x for name, x in entry.items() if x is not None or name not in _END_FIELDS}


def _fields(pick: Pick, model: Mapping[str, Any], known: set[str], signs: Sequence[str]) -> Any:
    """The pick's own entry, if its `signs` show it to be of the model's shape. Else the model's."""
    own = pick.entry_in("jsonl")
    if isinstance(own, Mapping) and first_key(own, *signs) == first_key(model, *signs):
        others = (*_MARKS, "user", "annotator", "_annotator_id", "_session_id")
        missing = {"id": model["id"]} if "id" in model and "id" not in own else {}
        return missing | {key: value for key, value in own.items() if key not in others}
    return {key: value for key, value in model.items() if key in known}


def _open(picks: Sequence[Pick]) -> list[Pick]:
    def order(pick: Pick) -> tuple[int, str, int]:
        choice = cast("Any", pick.choice)
        return len(choice.name), choice.name, int(choice.alternative)

    return sorted((pick for pick in picks if pick.choice), key=order)


def _is_marked(entry: Any) -> bool:
    return isinstance(entry, Mapping) and entry.get("choice") is not None


def _label_key(entry: Mapping[str, Any]) -> str:
    return first_key(entry, *items.LABELS) or "label"


def _start(entry: Any) -> Any:
    return entry[0] if is_list(entry) else entry.get(first_key(entry, *items.STARTS), 0)


def _id_of(entry: Any) -> str | None:
    """As the reader compares ids."""
    name = entry.get("id") if isinstance(entry, Mapping) else None
    if name is None or name == "":
        return None
    return str(int(name)) if isinstance(name, int | float) else str(name).strip()


def _like(word: str, model: Any) -> Any:
    """A number, where the file writes numbers."""
    value = as_written(word) if isinstance(model, int | float) else word
    return bool(value) if isinstance(model, bool) and value in (0, 1) else value
