"""From records to documents, by what all the records of the file or the folder show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from roughevalkit.errors import InputError
from roughevalkit.files.json_records import Record
from roughevalkit.formats.documents.records import Choice, Document, Export, Label
from roughevalkit.formats.jsonl import prodigy, tags
from roughevalkit.formats.jsonl.drafts import Draft, as_object, draft_of
from roughevalkit.formats.jsonl.fields import Place, Unreadable, key_name
from roughevalkit.formats.jsonl.survey import Survey
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

FOR_TAGS = "--strict, --separator and --notation are for tags, and this file has none"
_USUAL_LAYERS = ("span", "relation", "item")


class Reading:
    """Drafts each record and takes the `survey`. `export` then finishes the documents.

    Faulty records are logged and left out. `contents_of` stops at them, after checking the others.
    """

    def __init__(
        self, source: str, records: Sequence[Record], options: ReadOptions, log: Log
    ) -> None:
        self.source, self.options, self.log = source, options, log
        self.survey, self.drafts = Survey(), list[Draft]()
        are_crowded = len({record.line for record in records}) < len(records)
        for number, (line, value, *_) in enumerate(records):
            place = Place(source, log, line, f"record {number + 1}" if are_crowded else "", number)
            with place.reading():
                self._add(draft_of(as_object(value), place, self.survey))
        self.taggings = [own.tagging for own in self.drafts if own.tagging and own.tagging.tags]
        self.column = None
        if self.taggings:
            self.column = tags.column_of(source, self.taggings, options, log)
            self.survey.tags = tags.survey_of(self.column, options)

    def _add(self, draft: Draft) -> None:
        self.drafts.append(draft)
        if draft.keys:
            self.survey.note("annotations")
        if prodigy.is_task(draft.record) and prodigy.is_yes_or_no(draft.record) is not None:
            self.survey.note("task", "yes or no" if prodigy.is_yes_or_no(draft.record) else "other")

    def export(self, survey: Survey) -> Export:
        tools = [tool for tool in survey.values("tool") if tool]
        if not (tools or survey.has("annotations")):
            self.log.stop_on_error()
            raise InputError(
                "no record has a key with annotations; put spans under `entities`, labels under "
                "`label`, or tags under `ner_tags` beside `tokens`",
                self.source,
                self.drafts[0].place.line,
            )
        layout: dict[str, str | int] = {"dialect": " and ".join(tools) or "doccano"}
        layers = [name for name in _USUAL_LAYERS if survey.has("layer", name)]
        if survey.has("answers") and not survey.has("task", "other"):
            layers, layout["tasks"] = ["item"], "yes or no"
        elif survey.has("task", "yes or no"):
            layers, layout["tasks"] = [*layers, "item"], "some yes or no"
        for topic in ("spans from", "labels from"):
            if survey.values(topic) and "tasks" not in layout:
                layout[topic] = " and ".join(survey.values(topic))
        if survey.values("tags"):
            layout["tags from"] = " and ".join(survey.values("tags"))
        if self.column:
            name, facts = tags.decode(self.column, self.taggings, survey.tags, self.options)
            layers, layout = [name, *layers], layout | facts
        elif survey.values("tags"):
            layers.append("tag" if self.options.notation in ("plain", "raw") else "span")
        elif not survey.tags.cells and (
            self.options.strict or self.options.separator or self.options.notation
        ):
            self.log.warn(self.source, FOR_TAGS)
        groups = group_layers(survey)
        layers += groups.values()
        layout |= {f"layer {layer} from group": name for name, layer in groups.items()}
        is_multiple = survey.has("labels", "multiple") or survey.has("cats", "independent")
        if survey.values("cats"):
            layout["cats"] = "from 0.5" if survey.has("cats", "independent") else "highest"
        if "item" in layers:
            layout["labels per document"] = "several" if is_multiple else "one"
        documents: list[Document] = []
        is_single = "item" in layers and not (is_multiple or self.options.sets == "all")
        needs_label = is_single and set(layers) == {"item"}
        for draft in self.drafts:
            with draft.place.reading():
                draft.document.spans += [replace(x, layer=groups[x.layer]) for x in draft.groups]
                _label_by_scores(draft, survey)
                finished = _finished(draft, survey, needs_label)
                lacks_label = any(own.is_seen and not own.labels for own in finished)
                if is_single and lacks_label and not survey.has("answers"):
                    draft.place.warn(
                        "document has no label, so only its spans and relations are rated; with "
                        "--sets all, no label is a rating"
                    )
                documents += finished
        _warn_of_merged_tasks(self.drafts)
        # An empty `label` shows no layer, and a system may have found nothing.
        shown = list(dict.fromkeys(layers))
        multi_label = frozenset(["item"] if is_multiple else [])
        is_choice = survey.has("answers") and survey.has("layer", "item") and not is_multiple
        single = frozenset(["item"] if is_single or is_choice else [])
        return Export(
            "jsonl",
            documents,
            shown or ["span", "item"],
            multi_label,
            layout,
            needs_label=single,
            shows_no_layer=not shown,
        )


def _warn_of_merged_tasks(drafts: Sequence[Draft]) -> None:
    """Any key may hold the question of a custom recipe, or only a note on the task."""
    last: dict[tuple[str, str, str | None], Draft] = {}
    for draft in drafts:
        document = draft.document
        if prodigy.is_task(draft.record) and (document.id or document.annotator):
            unit = document.id, document.text, document.annotator
            if unit in last and (keys := prodigy.differing_keys(last[unit].record, draft.record)):
                draft.place.warn(
                    f"tasks about one text differ in {', '.join(map(key_name, keys))}, but count "
                    "as one; if they ask different things, give each its own `id` or `question`"
                )
            last[unit] = draft


def group_layers(survey: Survey) -> dict[str, str]:
    names = survey.values("group")
    if len(names) == 1 and not survey.has("layer", "span"):
        return {names[0]: "span"}
    return {name: f"{name} group" if name in _USUAL_LAYERS else name for name in names}


def _label_by_scores(draft: Draft, survey: Survey) -> None:
    """As spaCy scores them: the highest of exclusive labels, and else each from 0.5."""
    scores = draft.scores
    if not scores:
        return
    is_exclusive = not survey.has("cats", "independent")
    least = max(scores.values()) if is_exclusive else 0.5
    names = [name for name, score in scores.items() if score >= least]
    tie = Choice("cats") if is_exclusive and len(names) > 1 else None
    draft.document.labels = [Label(name, choice=tie) for name in names]
    if not set(scores.values()) <= {0, 1}:
        rule = "the highest" if is_exclusive else "each from 0.5"
        draft.place.warn(f"the scores in `cats` only decide the labels: {rule} counts as certain")


def _finished(draft: Draft, survey: Survey, needs_label: bool) -> list[Document]:
    document, place = draft.document, draft.place
    if any(survey.has("tags", key) for key in draft.keys) and draft.tagging is None:
        raise Unreadable("the record has not one tag per token, as the others do; correct it")
    if draft.by_user is not None and survey.values("user"):
        return _of_each_user(draft, survey.values("user"), needs_label)
    if survey.has("answers"):
        _apply_answer(draft, survey)
    elif needs_label and not document.labels:
        document.is_seen = False
        place.warn(
            "document has no label, and counts as not rated; with --sets all, no label is a rating"
        )
    elif not draft.keys and not (survey.has("tool", "spaCy") or survey.has("tool", "Prodigy")):
        place.warn("record has no key with annotations, and counts as marking nothing")
    return [document]


def _apply_answer(draft: Draft, survey: Survey) -> None:
    document, task = draft.document, draft.record
    if task.get("answer") not in prodigy.ANSWERS:
        draft.place.warn("task has no `answer`, as the others do, and counts as not done")
        document.is_seen = False
    elif prodigy.is_yes_or_no(task) or not survey.has("task", "other"):
        prodigy.rate_by_answer(document, task)
    elif task["answer"] != "accept":
        document.is_seen = False
    elif prodigy.is_choice(task) and not document.labels and not survey.has("labels", "multiple"):
        document.is_seen = survey.has("layer", "span")
        if document.is_seen:
            draft.place.warn("task has no option chosen, so only its spans are rated")
    if not document.is_seen:
        document.spans, document.relations, document.labels = [], [], []


def _of_each_user(draft: Draft, users: list[str], needs_label: bool) -> list[Document]:
    document, found = draft.document, draft.by_user or {}
    if document.spans or document.labels or document.relations:
        raise Unreadable("only some annotations name their `user`; name it on all, or on none")
    if len(users) == 1 and not found:
        return [replace(document, annotator=users[0], is_seen=not needs_label)]
    if len(found) < len(users) and not needs_label:
        draft.place.warn(
            "the export does not tell whether a user with no annotation in a document saw it, so "
            "they have no say there"
        )
    return list(found.values()) or [replace(document, is_seen=False)]
