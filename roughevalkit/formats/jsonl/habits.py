"""How a file of JSON Lines writes its annotations, so that new ones look like the old."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from roughevalkit.formats.documents.records import Item, Label, Relation, Span
from roughevalkit.formats.documents.traces import Traced
from roughevalkit.formats.jsonl.drafts import EITHER_KEYS, LABEL_KEYS, SPAN_KEYS, Draft
from roughevalkit.formats.jsonl.read import group_layers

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
    ids: Iterator[int] = field(default_factory=lambda: count(1))

    @classmethod
    def of(cls, file: Traced, others: Sequence[Traced], is_merged: bool) -> Habits:
        """`others` are the files of its dialect that give records or picks."""
        survey, layout = file.parsed.survey, file.export.layout
        drafts: Sequence[Draft] = file.parsed.reading.drafts
        items = [item for own in (file, *others) for item in own.homes if item.entry is not None]
        found = cls(file.export.layers, has_answers=survey.has("answers"))
        spans, labels = _TOOLS.get(str(layout["dialect"]), (found.span_key, found.label_key))
        keys = {key for draft in drafts for key in draft.keys}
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
        found.has_lone_labels = any(
            isinstance(draft.record.get(found.label_key), str | int) for draft in drafts
        )
        found.cats = list({name: None for draft in drafts for name in draft.scores})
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
        ids = (str(own.get("id")) for own in entries)
        found.ids = count(
            max((int(x) for x in ids if x.isdecimal() and x[15:] == ""), default=0) + 1
        )
        return found


def _model(items: Sequence[Item], kind: type[Item], usual: Any) -> Any:
    own = [item for item in items if isinstance(item, kind) and item.label]
    # Only an object can mark a choice, so the file's other entries may have another shape.
    return next(
        (x.entry for x in own if not x.choice), own[0].entry if own and kind != Label else usual
    )
