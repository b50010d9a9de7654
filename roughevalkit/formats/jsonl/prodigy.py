"""What an answer means in Prodigy, which depends on the kind of task."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from roughevalkit.annotations.addresses import digest
from roughevalkit.formats.documents.records import Document, Label
from roughevalkit.formats.jsonl.fields import Place, Unreadable, first_key
from roughevalkit.formats.jsonl.survey import Survey

ANSWERS = ("accept", "reject", "ignore")
_MARKS = ("_input_hash", "_task_hash", "_annotator_id", "_session_id", "_view_id")
_YES_OR_NO_VIEWS = ("classification", "ner", "spans", "pos", "dep", "text", "html", "image")
_MANUAL_VIEWS = ("ner_manual", "spans_manual", "pos_manual", "relations")


def is_task(record: Mapping[str, Any]) -> bool:
    """Sets of questions and answers have the key `answer` too."""
    return _is_among(record.get("answer"), ANSWERS) or first_key(record, *_MARKS) is not None


def _is_among(value: Any, names: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value in names


def _view(task: Mapping[str, Any]) -> Any:
    """A review keeps the name of the reviewed interface under another key."""
    return task.get("view_id" if task.get("_view_id") == "review" else "_view_id")


def is_choice(task: Mapping[str, Any]) -> bool:
    return first_key(task, "options", "accept") is not None


def note_task(task: Mapping[str, Any], survey: Survey) -> None:
    if task.get("answer") is not None:
        if not _is_among(task["answer"], ANSWERS):
            raise Unreadable("`answer` is none of accept, reject and ignore; correct it")
        survey.note("answers")
    if is_choice(task):
        survey.note("layer", "item")
    if _is_among(_view(task), _MANUAL_VIEWS):
        survey.note("layer", "span")
    if isinstance(config := task.get("config"), Mapping):
        for style in ("single", "multiple"):
            if config.get("choice_style") == style:
                survey.note("labels", style)


def is_yes_or_no(task: Mapping[str, Any]) -> bool | None:
    """None for a bare answer, as a span task with no span has. The other tasks tell then."""
    if task.get("answer") is None or is_choice(task) or _is_among(_view(task), _MANUAL_VIEWS):
        return False
    if _is_among(_view(task), _YES_OR_NO_VIEWS):
        return True
    if first_key(task, "spans", "relations"):
        return False
    return True if isinstance(task.get("label"), str) else None


def annotator(task: Mapping[str, Any], place: Place) -> str | None:
    key = first_key(task, "_annotator_id", "_session_id") or "annotator"
    return place.identity(task.get(key), f"`{key}`")


def name_by_question(document: Document, task: Mapping[str, Any], question: list[str]) -> None:
    """Makes each question about a text a unit of its own.

    `_task_hash` would not do: it changes when the options are shuffled for each annotator.
    """
    about = document.id or (digest(document.text) if document.text else "")
    if not about:
        raise Unreadable("the task has no `text`, `id` or `_input_hash`; give it one")
    document.id = f"{about}: {', '.join(question)}" if question else document.id


def rate_by_answer(document: Document, task: Mapping[str, Any]) -> None:
    """What a yes-or-no task shows is its question, and no annotation."""
    question = [label.label for label in document.labels]
    for span in document.spans:
        question += [f"{span.label} {start}-{end}" for start, end in span.fragments]
    for relation in document.relations:
        ends = (*relation.head.fragments, *relation.dependent.fragments)
        question.append(" ".join([relation.label, *(f"{start}-{end}" for start, end in ends)]))
    if isinstance(arcs := task.get("arcs"), list):
        shown = (arc for arc in arcs if isinstance(arc, Mapping))
        question += [ascii([arc.get(key) for key in ("label", "head", "child")]) for arc in shown]
    name_by_question(document, task, sorted(question))
    document.is_seen = task["answer"] != "ignore"
    document.spans, document.relations = [], []
    document.labels = [Label(task["answer"])] if document.is_seen else []
