"""Both exports in one form: tasks, each with the results of everyone who worked on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from roughevalkit.formats.jsonl import fields
from roughevalkit.formats.jsonl.fields import Place, Unreadable, first_key

_WORK_KEYS = ("annotations", "completions", "predictions")
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_TYPES = ("labels", "choices", "taxonomy", "rating")


@dataclass(eq=False)
class Work:
    """One annotation or prediction."""

    annotator: str | None
    results: list[Mapping[str, Any]]
    entry: Mapping[str, Any] | None = None
    """The object that holds them in the full export."""


@dataclass(eq=False)
class Task:
    place: Place
    id: str
    data: dict[str, str]
    """The fields that could be its text."""
    annotations: list[Work] = field(default_factory=list)
    predictions: list[Work] = field(default_factory=list)
    unclear: dict[str, str] = field(default_factory=dict)
    """In JSON-MIN, the fields that may be data or a single choice."""


def is_task(record: Any) -> bool:
    return is_full(record) or is_minimal(record)


def is_full(record: Any) -> bool:
    if not isinstance(record, Mapping) or not isinstance(record.get("data"), Mapping):
        return False
    return "text" not in record and any(key in record for key in _WORK_KEYS)


def is_minimal(record: Any) -> bool:
    if not isinstance(record, Mapping):
        return False
    return "annotator" in record and ("annotation_id" in record or "lead_time" in record)


def task_of(value: Any, place: Place) -> Task:
    record = fields.keyed(value, "a task")
    name = place.identity(record.get("id"), "a task's `id`") or ""
    place.name = f"task {name}" if name else place.name
    if isinstance(record.get("data"), Mapping) and not is_minimal(record):
        return _full(record, Task(place, name, _texts(record["data"])))
    if not any(key in record for key in _BOOKKEEPING[1:]):
        raise Unreadable(
            "the record has neither a task's `data` nor JSON-MIN's `annotator`; if the file is no "
            "export of Label Studio, give --input-format jsonl"
        )
    return _minimal(record, Task(place, name, {}))


def _texts(data: Mapping[str, Any]) -> dict[str, str]:
    return {key: value for key, value in data.items() if isinstance(value, str)}


def _annotator(who: Any, place: Place) -> str | None:
    if isinstance(who, Mapping):
        who = who.get(first_key(who, "id", "email") or "id")
    return place.identity(who, "an annotator's id")


def _results(work: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    return [fields.keyed(own, "a result") for own in fields.listed(work.get("result"), "`result`")]


def _full(record: Mapping[str, Any], task: Task) -> Task:
    key = first_key(record, "annotations", "completions") or "annotations"
    for entry in fields.listed(record.get(key), f"`{key}`"):
        work = fields.keyed(entry, "an annotation")
        if not (work.get("was_cancelled") or work.get("skipped")):
            annotator = _annotator(work.get("completed_by"), task.place)
            task.annotations.append(Work(annotator, _results(work), work))
    # Some versions export only the ids of the predictions.
    for entry in fields.listed(record.get("predictions"), "`predictions`"):
        if isinstance(entry, Mapping):
            task.predictions.append(Work(None, _results(entry), entry))
    return task


def _minimal(record: Mapping[str, Any], task: Task) -> Task:
    """A single choice is a bare text, as data is. Only the order of the keys tells them apart.

    The export writes the task's data, `id`, a key for each control, and then `annotator`. Where
    the data has an `id` of its own, that key keeps its earlier place.
    """
    keys, results = list(record), list[Mapping[str, Any]]()
    start = keys.index("id") if "id" in keys else -1
    end = keys.index("annotator") if "annotator" in keys else len(keys)
    is_ordered = 0 < start < end and "text" not in keys[start:end]
    for at, (key, value) in enumerate(record.items()):
        may_be_control = start < at < end or start > end
        if key in _BOOKKEEPING or value is None:
            continue
        if isinstance(value, str) and not (may_be_control and is_ordered):
            task.data[key] = value
            if may_be_control:
                task.unclear[key] = value
        elif may_be_control:
            found = _control_results(key, value)
            results += [own for own in found if is_ordered or own["type"] in _TYPES]
    annotator = _annotator(record.get("annotator"), task.place)
    is_done = annotator is not None or record.get("annotation_id") not in (None, "") or results
    if is_done and not record.get("was_cancelled"):
        task.annotations.append(Work(annotator, results))
    return task


def _control_results(name: str, given: Any) -> list[Mapping[str, Any]]:
    """What the full export would hold for a key of JSON-MIN."""
    if isinstance(given, str):
        return [single_choice(name, given)]
    results: list[Mapping[str, Any]] = []
    for value in given if isinstance(given, list) else [given]:
        kinds = (kind for kind in _TYPES if isinstance(value, Mapping) and kind in value)
        results.append({"from_name": name, "type": next(kinds, "other"), "value": value})
    return results


def single_choice(name: str, label: str) -> Mapping[str, Any]:
    return {"from_name": name, "type": "choices", "value": {"choices": [label]}}
