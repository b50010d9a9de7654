"""Writes a resolution as Label Studio's full export or as JSON-MIN, whichever the lender is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from roughevalkit.annotations.addresses import without_address
from roughevalkit.files.json_edits import JsonText
from roughevalkit.formats.documents.picks import Picks, Resolved
from roughevalkit.formats.documents.supports import attribute_layers
from roughevalkit.formats.documents.traces import Traced, holds_address
from roughevalkit.formats.draft import Draft
from roughevalkit.formats.jsonl.fields import as_written, first_key
from roughevalkit.formats.label_studio.read import kind_of, text_key_of
from roughevalkit.formats.label_studio.results import Form, Result, Results
from roughevalkit.formats.label_studio.tasks import is_minimal
from roughevalkit.problems import Log

_Record = Mapping[str, Any]

_OF_ONE_ANNOTATION = {
    *("id", "unique_id", "import_id", "completed_by", "updated_by", "last_created_by"),
    *("created_username", "created_at", "created_ago", "updated_at", "draft_created_at"),
    *("lead_time", "last_action", "ground_truth", "parent_annotation", "parent_prediction"),
    *("prediction", "result_count", "reviews", "history", "comments"),
}
"""Keys of an annotation that say who made it, when and how. They are untrue of a vote."""
_OF_THE_ANNOTATORS = {
    *("updated_by", "annotators", "reviewers", "agreement", "avg_lead_time", "annotations_ids"),
    *("annotations_results", "comments", "comment_authors", "last_comment_updated_at"),
}
"""Keys of a task that tell of the annotations which the vote replaces."""
_COUNTERS = ("cancelled_annotations", "comment_count", "unresolved_comment_count")


def write(draft: Draft, log: Log) -> bytes:
    draft.whole.need_at_once()
    picks = Picks(draft, log)
    lender, tasks = picks.lender, _Tasks(picks)
    records = lender.parsed.records
    values: list[tuple[int | None, Any]] = [
        (number, tasks.of(own) if own else records[number].value)
        for number, own in picks.in_lenders_order(picks.documents)
    ]
    values += [(None, tasks.of(own)) for own in picks.documents if own.file is not lender]
    picks.warn_of_lost_ratings(picks.documents)
    original = lender.original
    return original.restored(JsonText(original.data.decode(), records).rewritten(values))


def _layout(file: Traced) -> tuple[list[str], str, str]:
    """Which export it is, whether annotations or predictions are read, and the text's field."""
    survey = file.parsed.survey
    kind = kind_of(survey)
    return survey.values("export"), kind, text_key_of(survey, kind) or "text"


class _Tasks:
    def __init__(self, picks: Picks) -> None:
        self._is_merged, self._lender = picks.is_merged, picks.lender
        self._layouts = {picks.lender: _layout(picks.lender)}
        self._exports, self._kind, self._text_key = self._layouts[picks.lender]
        works = (own.entry for own in picks.lender.export.documents if own.entry)
        self._model: _Record = next((work.entry for work in works if work.entry), {})
        self._forms = self._forms_of(picks)

    def _forms_of(self, picks: Picks) -> dict[str, Form]:
        """By layer, as the lender writes it, or else as its picks' file does."""
        lender, models = self._lender, dict[str, Result]()
        target = lender.parsed.survey.commonest(f"{self._kind} marks") or self._text_key
        for layer, items in lender.rows.items():
            if items:
                models[layer] = items[0].entry
        attributes = {name for part in picks.draft.parts for name in attribute_layers(part)}
        forms: dict[str, Form] = {}
        for pick in (pick for own in picks.documents for pick in own.picks):
            layer, ends = pick.key.layer, pick.key.ends
            if layer not in forms and len(ends) < 2:
                model: Any = models.get(layer) or pick.entry_in("label-studio") or {}
                usual = "labels" if ends and layer not in attributes else "choices"
                name = model.get("from_name") or layer
                to_name = target if ends else model.get("to_name", target)
                forms[layer] = Form(name, to_name, model.get("type", usual).lower())
        regions = (own["from_name"] for own in models.values() if own.get("type") == "labels")
        return forms | {"": forms.get("span") or Form(next(regions, "span"), target, "labels")}

    def of(self, document: Resolved) -> _Record:
        file, base = document.file, document.base
        record: _Record
        if file and base and self._is_like_the_lender(file):
            record, work = file.parsed.records[base.record].value, base.entry
            own = work.results if work else []
        else:
            record, work, own = self._blank(document), None, None
        results = Results(document, own, self._forms).patched() if document.is_seen else None
        if self._is_merged and isinstance(record.get("id"), str):
            record = {**record, "id": without_address(record["id"])}
        if isinstance(record.get("data"), Mapping) and not is_minimal(record):
            return self._full(record, work and work.entry, results)
        return self._minimal(record, own or [], results)

    def _is_like_the_lender(self, file: Traced) -> bool:
        if file.export.format != "label-studio":
            return False
        if file not in self._layouts:
            self._layouts[file] = _layout(file)
        names = self._lender.export.controls
        has_other_controls = any(
            names.get(x, own) != own for x, own in file.export.controls.items()
        )
        return self._layouts[file] == self._layouts[self._lender] and not has_other_controls

    def _blank(self, document: Resolved) -> _Record:
        name, data = as_written(document.id), {self._text_key: document.text}
        if "full" in self._exports:
            return ({"id": name} if document.id else {}) | {"data": data, self._kind: []}
        return data | {
            "id": name if document.id else None,
            "annotator": None,
            "annotation_id": None,
        }

    def _full(self, task: _Record, work: _Record | None, results: list[Result] | None) -> _Record:
        key = self._kind
        if key == "annotations":
            key = first_key(task, "annotations", "completions") or key
        works = list(task.get(key) or [])
        new = {name: x for name, x in self._model.items() if name == "completed_by"}
        new = dict(work or new)
        if results or "result" not in new or new["result"]:
            new["result"] = results
        if not self._is_merged:
            if results is None:
                return task
            return {
                **task,
                key: [new if x is work else x for x in works] if work else [*works, new],
            }

        new = _without(new, _OF_ONE_ANNOTATION, "result")
        merged = _without(task, _OF_THE_ANNOTATORS, "data", "predictions", key)
        merged[key] = [] if results is None else [new]
        fresh: dict[str, Any] = dict.fromkeys(_COUNTERS, 0) | {"drafts": []}
        fresh[f"total_{self._kind}"] = len(merged[key])
        if self._kind == "predictions":
            fresh["annotations"] = []
        merged |= {name: value for name, value in fresh.items() if name in task}
        return {name: merged[name] for name in (*task, key) if name in merged}

    def _minimal(
        self, task: _Record, own: Sequence[Result], results: list[Result] | None
    ) -> _Record:
        """JSON-MIN has a key for each control, between `id` and `annotator`."""
        before, after = _by_control(own), _by_control(results if results is not None else own)
        changed = {
            name: _minimal_value(after[name], task.get(name))
            for name in (*before, *after)
            if before[name] != after[name]
        }
        new: dict[str, Any] = {}
        for key, value in task.items():
            if key == "annotator":
                new |= {name: x for name, x in changed.items() if name not in task}
            new[key] = changed.get(key, value)
        new = {key: x for key, x in (new | changed).items() if x is not None or key not in changed}
        if self._is_merged:
            new |= {x: None for x in ("annotator", "lead_time", "updated_by") if x in new}
            new |= {x: None for x in ("agreement", "reviewer", "created_username") if x in new}
        is_done = new.get("annotator") not in (None, "") or new.get("annotation_id") not in (
            None,
            "",
        )
        if results is not None and new.get("was_cancelled"):
            new["was_cancelled"] = False
        if results is not None and not is_done and (changed or not own):
            new["annotation_id"] = 0
        return new


def _without(record: _Record, unwanted: set[str], *spared: str) -> dict[str, Any]:
    """Versions and editions differ in their keys, so any other with an address in it goes too."""
    return {
        key: value
        for key, value in record.items()
        if key in spared or not (key in unwanted or holds_address(value))
    }


def _by_control(results: Sequence[Result]) -> dict[str, list[Any]]:
    found = defaultdict[str, list[Any]](list)
    for result in results:
        if "from_name" in result:
            found[result["from_name"]].append(result["value"])
    return found


def _minimal_value(values: list[Any], old: Any) -> Any:
    if len(values) != 1 or not isinstance(values[0], Mapping) or list(values[0]) != ["choices"]:
        return values or None
    labels = values[0]["choices"]
    if len(labels) == 1 and isinstance(labels[0], str):
        return labels[0]
    return values if isinstance(old, list) else values[0]
