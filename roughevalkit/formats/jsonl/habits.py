"""How a file of JSON Lines writes its annotations, so that new ones look like the old."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from roughevalkit.formats.documents.records import Item, Label, Relation, Span
from roughevalkit.formats.documents.traces import Traced
from roughevalkit.formats.jsonl.drafts import EITHER_KEYS, LABEL_KEYS, SPAN_KEYS, Draft
from roughevalkit.formats.jsonl.read import group_layers
from roughevalkit.formats.whole_file import WholeFile, in_order_met

_OWN_SPAN = {"id": 0, "start": 0, "end": 0, "label": "", "text": ""}
_OWN_RELATION = {"from_id": 0, "to_id": 0, "type": ""}
_TOOLS = {"Prodigy": ("spans", "accept"), "spaCy": ("ents", "cats")}


@dataclass(eq=False)
class Habits:
    """The defaults are those of our own plain JSON Lines."""

    layers: Sequence[str]
    span_key: str = "entities"
    label_key: str = "label"
    groups: Mapping[str, str] = field(default_factory=dict)
    """By layer, its group in spaCy's `spans`."""
    span: Any = field(default_factory=_OWN_SPAN.copy)
    label: Any = ""
    relation: Any = field(default_factory=_OWN_RELATION.copy)
    """One entry of each kind, as a model."""
    has_lone_labels: bool = False
    """Whether a label stands in no list."""
    cats: Sequence[str] = ()
    """The labels of spaCy's `cats`, if those have scores."""
    are_cats_exclusive: bool = False
    tag_key: str | None = None
    tag_layer: str | None = None
    has_answers: bool = False
    user: object = None
    """Whom each annotation names, as in doccano's first exports."""
    ids: Iterator[int] = field(default_factory=lambda: count(1), repr=False)

    @classmethod
    def of(cls, file: Traced, shown: _Shown, is_merged: bool) -> Habits:
        survey, layout, keys = file.parsed.survey, file.export.layout, shown.keys
        items = [item for serial in shown.used for item in shown.samples[serial]]
        found = cls(file.export.layers, has_answers=survey.has("answers"))
        spans, labels = _TOOLS.get(str(layout["dialect"]), (found.span_key, found.label_key))
        found.groups = {layer: name for name, layer in group_layers(survey).items()}
        found.tag_key = survey.commonest("tags")
        if found.tag_key:
            found.tag_layer = "tag" if layout.get("notation") in ("plain", "raw") else "span"
        given = survey.commonest("labels from")
        free = (key for key in (*SPAN_KEYS, *EITHER_KEYS) if key in keys - {given, found.tag_key})
        free = (key for key in free if not (key == "spans" and found.groups))
        found.span_key = survey.commonest("spans from") or next(free, spans)
        usual = (*(key for key in (*LABEL_KEYS, *EITHER_KEYS) if key in keys), labels, "cats")
        others_keys = (found.span_key if "span" in found.layers else None, found.tag_key)
        found.label_key = given or next(key for key in usual if key not in others_keys)
        if found.span_key == found.label_key:
            found.span_key = "entities"
        found.has_lone_labels = found.label_key in shown.lone_keys
        found.cats = shown.cats
        found.are_cats_exclusive = not survey.has("cats", "independent")

        if layout["dialect"] in _TOOLS:
            found.span = {"start": 0, "end": 0, "label": ""}
        if layout["dialect"] == "Prodigy":
            found.relation = {"head": 0, "child": 0, "head_span": {}, "child_span": {}, "label": ""}
        found.span = _model(items, Span, found.span)
        found.label = _model(items, Label, found.label)
        found.relation = _model(items, Relation, found.relation)
        entries = [item.entry for item in items if isinstance(item.entry, Mapping)]
        if survey.values("user"):
            user = next((own["user"] for own in entries if "user" in own), survey.values("user")[0])
            found.user = user if not is_merged else 0 if isinstance(user, int) else "resolved"
        return found


@dataclass(frozen=True, eq=False)
class _Shown:
    """All that the habits are taken from, beside the survey. Files go by their serial numbers."""

    keys: set[str]
    lone_keys: set[str]
    """The keys of labels under which some record has no list."""
    cats: list[str]
    used: list[int]
    samples: dict[int, list[Item]]

    def __add__(self, later: _Shown) -> _Shown:
        return _Shown(
            self.keys | later.keys,
            self.lone_keys | later.lone_keys,
            in_order_met(self.cats, later.cats),
            in_order_met(self.used, later.used),
            {n: _samples(own + later.samples[n]) for n, own in self.samples.items()},
        )


def habits_of(
    file: Traced,
    used: Sequence[Traced],
    unused: Sequence[Traced],
    is_merged: bool,
    whole: WholeFile,
) -> Habits:
    """The other files are of its dialect. Those that are `used` give records or picks."""
    drafts: Sequence[Draft] = file.parsed.reading.drafts
    items = {
        own.original.contents.serial: [item for item in own.homes if item.entry is not None]
        for own in (file, *used, *unused)
    }
    label_keys = (*LABEL_KEYS, *EITHER_KEYS)
    here = _Shown(
        {key for draft in drafts for key in draft.keys},
        {x for x in label_keys if any(isinstance(own.record.get(x), str | int) for own in drafts)},
        list({name: None for draft in drafts for name in draft.scores}),
        [own.original.contents.serial for own in (file, *used)],
        {serial: _samples(own) for serial, own in items.items()},
    )
    shown = whole.tell(
        "habits", here, _Shown.__add__, lambda x: repr(Habits.of(file, x, is_merged))
    )
    last_ids = {n: whole.tell(("last id", n), _last_id(own), max) for n, own in items.items()}
    givers = whole.tell("givers", here.used, in_order_met, set)
    ids = _new_ids(lambda: max(last_ids[serial]() for serial in givers()), whole)
    return replace(Habits.of(file, shown(), is_merged), ids=ids)


def _samples(items: Sequence[Item]) -> list[Item]:
    """The first of each sort that the habits look for."""
    first: dict[object, Item] = {}
    for item in items:
        has_user = isinstance(item.entry, Mapping) and "user" in item.entry
        first.setdefault((type(item), bool(item.label), bool(item.choice), has_user), item)
    return list(first.values())


def _last_id(items: Sequence[Item]) -> int:
    ids = (str(item.entry.get("id")) for item in items if isinstance(item.entry, Mapping))
    return max((int(x) for x in ids if x.isdecimal() and x[15:] == ""), default=0)


def _new_ids(last: Callable[[], int], whole: WholeFile) -> Iterator[int]:
    """The last id of a file shows only at its end, so it is asked for only if an id is needed."""
    start = last()
    while True:
        whole.counts["ids"] += 1
        yield start + whole.counts["ids"]


def _model(items: Sequence[Item], kind: type[Item], usual: Any) -> Any:
    own = [item for item in items if isinstance(item, kind) and item.label]
    # Only an object can mark a choice, so the file's other entries may have another shape.
    return next(
        (x.entry for x in own if not x.choice), own[0].entry if own and kind != Label else usual
    )
