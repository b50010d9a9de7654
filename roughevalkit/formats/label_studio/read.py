"""From tasks to documents, by what all the tasks of the file or the folder show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from roughevalkit.annotations.addresses import without_address
from roughevalkit.errors import InputError
from roughevalkit.files.json_records import Record
from roughevalkit.formats.documents.controls import LAYERS, layer_names
from roughevalkit.formats.documents.records import Control, Document, Export, Label, Relation, Span
from roughevalkit.formats.jsonl import fields, items
from roughevalkit.formats.jsonl.fields import Place, Unreadable, key_name
from roughevalkit.formats.jsonl.survey import Survey
from roughevalkit.formats.label_studio.tasks import Task, Work, is_full, single_choice, task_of
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

NO_LABEL = "relation"
"""For a project whose relations have no labels."""
_NOT_ON_TEXT = ("startOffset", "x", "points", "instant", "ranges", "channel")
"""Keys of a region of HTML, a dialogue, an image, a time series or a sound."""


@dataclass(frozen=True)
class _Result:
    """What a control holds for a region or for the whole task."""

    layer: str
    """The one that it gives if no other control does."""
    control: str
    labels: list[str]
    region: Span | None
    target: str
    """The `to_name`, which tells the texts of a task apart."""
    entry: Mapping[str, Any]


@dataclass
class _Draft:
    annotator: str | None
    results: list[_Result] = field(default_factory=list)
    relations: list[tuple[Relation, set[str]]] = field(default_factory=list)
    """Each with the targets of its ends."""


class Reading:
    """Reads each task and takes the `survey`. `export` then makes the documents.

    Faulty tasks are logged and left out. `contents_of` stops at them, after checking the others.
    """

    def __init__(
        self, source: str, records: Sequence[Record], options: ReadOptions, log: Log
    ) -> None:
        self.options = options
        self.source, self.log, self.survey, self.tasks = source, log, Survey(), list[Task]()
        for number, (line, value, *_) in enumerate(records):
            place = Place(source, log, line, record=number)
            with place.reading():
                self.tasks.append(task_of(value, place))
                self.survey.note("export", "full" if is_full(value) else "JSON-MIN")
        for task in self.tasks:
            self._survey(task)

    def _survey(self, task: Task) -> None:
        """Facts are kept apart for annotations and predictions, since only one kind is read."""
        survey = self.survey
        for key, text in task.data.items():
            if text and (without_address(text) == text or " " in text):
                survey.note("text size", key, len(text))
        for key in task.unclear:
            survey.note("unclear", key)
        # Faults are reported later, and only for the kind that is read.
        quiet = Place(self.source, Log(), task.place.line)
        for kind, works in (("annotations", task.annotations), ("predictions", task.predictions)):
            for work in works:
                survey.note(kind)
                with quiet.reading():
                    draft = _draft_of(work, quiet)
                    if draft.relations:
                        survey.note(f"{kind} relation", "relation")
                    for result in draft.results:
                        _note(result, task, kind, survey)

    def export(self, survey: Survey) -> Export:
        kind = kind_of(survey)
        if not survey.has(kind):
            self.log.stop_on_error()
            message = "no task has an annotation or a prediction; export the project once it has"
            raise InputError(message, self.source, self.tasks[0].place.line)
        text_key, target = text_key_of(survey, kind), survey.commonest(f"{kind} marks")
        names = layer_names(controls_of(survey))
        several = survey.values(f"{kind} several")
        multi_label = frozenset(names[Control("item", control)] for control in several)
        choices = frozenset(name for control, name in names.items() if control.layer == "item")
        single = frozenset() if self.options.sets == "all" else choices - multi_label
        controls = {name: control for control, name in names.items()}
        documents: list[Document] = []
        for task in self.tasks:
            with task.place.reading():
                for document in _documents(task, kind, text_key, target, names):
                    _check_answered(document, single, controls, task.place)
                    documents.append(document)
        layout: dict[str, str | int] = {"export": " and ".join(survey.values("export"))}
        if text_key is not None:
            layout["text from"] = without_address(text_key)
        for (layer, control), name in names.items():
            if name == layer != "relation":
                layout[f"{layer} from"] = control
        if survey.has("predictions"):
            layout["predictions"] = "read" if kind == "predictions" else "left out"
        layers = list(names.values()) or ["span", "item"]
        return Export(
            "label-studio",
            documents,
            layers,
            multi_label,
            layout,
            controls,
            single,
            shows_no_layer=not names,
        )


def _note(result: _Result, task: Task, kind: str, survey: Survey) -> None:
    survey.note(f"{kind} {result.layer}", result.control)
    if result.layer == "item" and len(result.labels) > 1:
        survey.note(f"{kind} several", result.control)
    if result.target in task.data:
        survey.note(f"{kind} target", result.target)
    if result.region:
        survey.note(f"{kind} marks", result.target)
    if result.region and (quote := result.region.quote):
        for key, text in task.data.items():
            # Offsets that count UTF-16 leave the quote near its place.
            if text.startswith(quote, result.region.fragments[0][0]):
                survey.note(f"{kind} quoted", key, 3 + (key == result.target))
            elif quote in text:
                survey.note(f"{kind} quoted", key)


def text_key_of(survey: Survey, kind: str) -> str | None:
    """The export does not say which field of `data` was shown, but spans quote it."""
    usual = "text" if survey.has("text size", "text") else None
    quoted = survey.commonest(f"{kind} quoted")
    return quoted or survey.commonest(f"{kind} target") or usual or survey.commonest("text size")


def kind_of(survey: Survey) -> str:
    return "annotations" if survey.has("annotations") else "predictions"


def controls_of(survey: Survey) -> frozenset[Control]:
    kind = kind_of(survey)
    text_key = text_key_of(survey, kind)
    guessed = (_control_name(key) for key in survey.values("unclear") if key != text_key)
    sure = (Control(layer, name) for layer in LAYERS for name in survey.values(f"{kind} {layer}"))
    return frozenset([*sure, *(Control("item", name) for name in guessed)])


def _control_name(key: str) -> str:
    return without_address(key.encode(errors="replace").decode().strip()) or "_"


def _documents(
    task: Task,
    kind: str,
    text_key: str | None,
    target: str | None,
    names: Mapping[Control, str],
) -> list[Document]:
    place, found = task.place, []
    text = place.text(task.data.get(text_key or "", ""), "the text")
    guessed = {key: own for key, own in task.unclear.items() if key != text_key and own.strip()}
    for work in task.annotations if kind == "annotations" else task.predictions:
        for key in guessed:
            place.warn(f"{key_name(key)} is read as a choice, but may be data; use the full export")
        more = [single_choice(key, without_address(own)) for key, own in guessed.items()]
        whole = replace(work, results=[*work.results, *more])
        draft = _draft_of(whole, place)
        document = Document(text, place.line, task.id, draft.annotator)
        document.record, document.entry = place.record, whole
        for result in draft.results:
            layer = names[Control(result.layer, result.control)]
            if result.region is None:
                document.labels += [Label(own, layer, entry=result.entry) for own in result.labels]
            elif result.target != target:
                place.warn("a region of a second text is left out", key_name(result.target))
            else:
                labelled = (replace(result.region, label=own, layer=layer) for own in result.labels)
                document.spans += labelled
        document.relations = [own for own, targets in draft.relations if targets == {target}]
        found.append(document)
    return found or [Document(text, place.line, task.id, is_seen=False, record=place.record)]


def _check_answered(
    document: Document, single: frozenset[str], controls: Mapping[str, Control], place: Place
) -> None:
    """A single choice that was skipped is no rating, as in the other tools' exports."""
    skipped = single - {label.layer for label in document.labels} if document.is_seen else ()
    for name in sorted(skipped):
        message = (
            f"document has no label for {quote(controls[name].name)}, and counts as not rated "
            "there; with --sets all, no label is a rating"
        )
        place.warn(message)
    if skipped and len(skipped) == len(controls):
        document.is_seen = False


def _draft_of(work: Work, place: Place) -> _Draft:
    draft, regions = _Draft(work.annotator), dict[str, _Result | None]()
    for entry in work.results:
        if entry.get("type") != "relation":
            result = _result_of(entry, place)
            draft.results += [result] if result else []
            if entry.get("id") is not None:
                # The controls of one region share its id.
                name = place.word(entry["id"], "a result's `id`")
                regions[name] = regions.get(name) or result
    for entry in work.results:
        if entry.get("type") == "relation":
            draft.relations += _relations_of(entry, regions, place)
    return draft


def _result_of(entry: Mapping[str, Any], place: Place) -> _Result | None:
    kind, value = place.word(entry.get("type"), "a result's `type`").lower(), entry.get("value")
    control = _control_name(place.text(entry.get("from_name", "_"), "`from_name`"))
    is_read = kind in ("labels", "choices", "taxonomy", "rating")
    if not is_read or not _is_on_text(entry, fields.keyed(value, "a result's `value`")):
        place.warn(
            "only labels on text, choices, taxonomies, ratings and relations are read, so a result "
            "is left out",
            f"{key_name(kind)} of {key_name(control)}",
        )
        return None
    value = entry["value"]
    if kind == "rating":
        labels = [] if value.get(kind) is None else [place.word(value[kind], "a `rating`")]
    elif kind not in value:
        raise Unreadable(f"a result of the type {kind} has no `{kind}` in its `value`; add it")
    else:
        labels = [path_of(own, place) for own in fields.listed(value[kind], f"`{kind}`")]
    target = place.text(entry.get("to_name", ""), "`to_name`")
    if kind != "labels" and "start" not in value:
        return _Result("item", control, labels, None, target, entry)
    if not labels and kind == "labels":
        place.warn("a region has no label, and is left out")
    quote = value["text"] if isinstance(value.get("text"), str) else None
    # The editor writes a line break in a quote as a backslash and an n.
    quote = None if quote is None or "\\n" in quote else place.text(quote, "a region's `text`")
    region = Span("", [items.extent(value)], quote, entry=entry)
    layer = "span" if kind == "labels" else "attribute"
    return _Result(layer, control, labels, region, target, entry)


def _is_on_text(entry: Mapping[str, Any], value: Mapping[str, Any]) -> bool:
    is_timed = "original_length" in entry or "original_length" in value
    return not is_timed and not any(key in value for key in _NOT_ON_TEXT)


def path_of(label: Any, place: Place) -> str:
    """A taxonomy, or nested choices, give a label as the steps that lead to it."""
    steps = label if fields.is_list(label) and label else [label]
    return " > ".join(place.word(step, "a label") for step in steps)


def _relations_of(
    entry: Mapping[str, Any], regions: Mapping[str, _Result | None], place: Place
) -> list[tuple[Relation, set[str]]]:
    ends, targets = [], set()
    for key in ("from_id", "to_id"):
        if (name := place.word(entry.get(key), f"a relation's `{key}`")) not in regions:
            message = f"`{key}` is {key_name(name)}, the id of no region in its annotation"
            raise Unreadable(f"{message}; correct it")
        if (result := regions[name]) and result.region:
            ends.append(replace(result.region, label=next(iter(result.labels), "")))
            targets.add(result.target)
    if len(ends) < 2:
        place.warn("a relation of a region that is not on text is left out")
        return []
    direction = entry.get("direction") or "right"
    if direction not in ("right", "left", "bi"):
        raise Unreadable("a relation's `direction` is none of right, left and bi; correct it")
    ways = {"right": [ends], "left": [ends[::-1]], "bi": [ends, ends[::-1]]}[direction]
    labels = [path_of(own, place) for own in fields.listed(entry.get("labels"), "`labels`")]
    return [
        (Relation(label, head, dependent, entry=entry), targets)
        for label in labels or [NO_LABEL]
        for head, dependent in ways
    ]
