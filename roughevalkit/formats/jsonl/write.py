"""Writes a resolution as JSON Lines: in the lender's dialect, or else in our own plain one."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from roughevalkit.annotations.addresses import without_address
from roughevalkit.files.json_edits import JsonText, Manner, encoded
from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.picks import Picks, Resolved
from roughevalkit.formats.documents.traces import Traced
from roughevalkit.formats.draft import Draft
from roughevalkit.formats.jsonl import prodigy
from roughevalkit.formats.jsonl.drafts import Draft as RecordDraft
from roughevalkit.formats.jsonl.fields import as_written, first_key, is_list
from roughevalkit.formats.jsonl.habits import Habits, habits_of
from roughevalkit.formats.jsonl.patching import Patch
from roughevalkit.formats.jsonl.retagging import Tagger
from roughevalkit.problems import Log

_AUTHORS = ("annotator", "annotation_approver")
_OF_PRODIGY = ("_annotator_id", "_session_id", "sessions", "versions")
"""The last two are those of a review, and name whom it compared."""
_DIALECT = ("dialect", "tasks", "tags from", "notation", "scheme", "cats")


def write(draft: Draft, log: Log) -> bytes:
    picks = Picks(draft, log)
    _name_apart(picks, log)
    if draft.parts[0].contents.format != "jsonl":
        return _plain(picks, log)
    if any(_is_beyond_an_answer(own, picks.lender) for own in picks.documents):
        message = (
            "the answer to a yes-or-no task cannot hold an open choice or another label, so the "
            "output is plain JSON Lines, without Prodigy's keys"
        )
        log.warn(draft.parts[0].contents.source, message)
        return _plain(picks, log)
    return _patched(picks, log)


def _name_apart(picks: Picks, log: Log) -> None:
    """In one file, a document's id must also do the work of the name of its file in a folder."""
    taken = set[tuple[str, str]]()
    for own in picks.documents:
        folder = own.part.name.removesuffix(".gz")
        if folder and own.file and own.file.export.format == "brat":
            own.id = without_address(folder.removesuffix(".ann"))
        while own.id and (own.id, bare(own.text)) in taken:
            own.id = without_address(f"{folder}/{own.id}")
            own.warn("document has the id and the text of another, so its id is changed", log)
        taken.add((own.id, bare(own.text)))


def _plain(picks: Picks, log: Log) -> bytes:
    picks.draft.whole.need_at_once()
    layers = {name: x.items for part in picks.draft.parts for name, x in part.layers.items()}
    held = [name for name, x in layers.items() if x.rules.rates != "document" or name == "item"]
    # An empty list under `entities` makes the record one with annotations.
    habits, records = Habits(held or ["span"]), []
    documents = _seen(picks.documents, log)
    labels = [x.label for own in documents for x in own.picks if x.key.layer == "item" and x.label]
    hides_none = "item" in picks.unshown_multi_label(documents)
    for own in documents:
        patch = Patch(own, None, habits, None, log)
        patch.apply()
        if hides_none and labels and not patch.record["label"]:
            # spaCy's scores can say that no label holds, where an empty list would be no rating.
            del patch.record["label"]
            patch.record["cats"] = dict.fromkeys(labels, 0)
        records.append(patch.record)
    if hides_none and not labels:
        picks.warn_of_lost_ratings(documents)
    return encoded("".join(json.dumps(own, ensure_ascii=False) + "\n" for own in records))


def _seen(documents: Sequence[Resolved], log: Log) -> list[Resolved]:
    for own in (own for own in documents if not own.is_seen):
        message = "document was annotated by nobody, which the output cannot say, and is left out"
        own.warn(message, log)
    return [own for own in documents if own.is_seen]


def _patched(picks: Picks, log: Log) -> bytes:
    lender, whole = picks.lender, picks.draft.whole
    alike = [file for file in picks.used_files() if file is not lender and _are_alike(file, lender)]
    # A file that gives nothing in this portion may do so in another, and then its habits count.
    unused = [x for x in picks.every_file() if _are_alike(x, lender)] if whole.is_cut else []
    habits = habits_of(lender, alike, unused, picks.is_merged, whole)
    tagger = Tagger(lender, whole) if habits.tag_key else None
    sources = {lender, *alike}

    def value_of(own: Resolved) -> Any:
        if own.file not in sources or not own.file or not own.base:
            return _record(own, None, habits, tagger, picks.is_merged, log)
        parsed, number = own.file.parsed, own.base.record
        new = _record(own, parsed.reading.drafts[number], habits, tagger, picks.is_merged, log)
        old = parsed.records[number].value
        if not is_list(old):
            return new
        if len(old) == 2 and isinstance(old[0], str):
            rest = {key: x for key, x in new.items() if key != "text"}
            return [new["text"], rest | {key: old[1][key] for key in ("text",) if key in old[1]}]
        return new

    # A file with no name of an annotator reads a record with no annotation as "nothing here".
    can_say_unseen = habits.has_answers or (
        list(habits.layers) == ["item"] and lender.export.needs_label
    )
    is_named = picks.is_merged and habits.user is not None
    documents = [
        own
        for own in picks.documents
        if own.is_seen
        or (own.file in sources and (can_say_unseen or not is_named))
        or _seen([own], log)
    ]
    records = lender.parsed.records
    values: list[tuple[int | None, Any]] = [
        (number, value_of(own) if own else records[number].value)
        for number, own in picks.in_lenders_order(documents)
    ]
    values += [(None, value_of(own)) for own in documents if own.file is not lender]
    says_so = lender.parsed.survey.has("cats", "independent") or (
        habits.has_answers and "item" in lender.export.multi_label
    )
    if not says_so:
        picks.warn_of_lost_ratings(documents)
    if not values or values[-1][0] is None:
        whole.need_at_once()
    text = lender.original.data.decode()
    manner = whole.tell("manner", Manner.of(text, records[0]), Manner.then, Manner.effect)
    data = JsonText(text, records, manner()).rewritten(values)
    if not whole.is_first and (first := values[0][0]):
        # The white space before a record that is left out goes with it.
        whole.drops_space = True
        data = text[records[first - 1].end : records[first].start].encode() + data
    return lender.original.restored(data)


def _are_alike(file: Traced, lender: Traced) -> bool:
    """Whether a file's records can stand among the lender's as they are."""

    def dialect(own: Traced) -> object:
        survey = own.parsed.survey
        facts = bool(survey.values("user")), survey.has("answers"), survey.values("group")
        return facts, [own.export.layout.get(topic) for topic in _DIALECT]

    keys = {own.export.layout.get("spans from") for own in (file, lender)} - {None}
    return file.export.format == "jsonl" and dialect(file) == dialect(lender) and len(keys) < 2


def _record(
    document: Resolved,
    draft: RecordDraft | None,
    habits: Habits,
    tagger: Tagger | None,
    is_merged: bool,
    log: Log,
) -> Mapping[str, Any]:
    patch = Patch(document, draft, habits, tagger, log)
    record = patch.record
    if document.is_seen and draft and document.file and _is_yes_or_no(draft, document.file):
        record["answer"] = document.picks[0].key.label if document.picks else "ignore"
    elif document.is_seen:
        patch.apply()
    key = first_key(record, "id", "doc_id") or "id"
    if document.base and document.id != document.base.id and not _has_question(draft):
        record[key] = as_written(document.id)
    if is_merged and draft:
        if isinstance(record.get(key), str):
            record[key] = without_address(record[key])
        authors = [*_AUTHORS, *_OF_PRODIGY * prodigy.is_task(draft.record)]
        for name in (*authors, *["username"] * ("doc_id" in record)):
            record.pop(name, None)
    return record


def _has_question(draft: RecordDraft | None) -> bool:
    """Such a task's id is made of its own and of the question."""
    own = draft and draft.place.identity(draft.record.get("id"), "`id`")
    return bool(draft and prodigy.is_task(draft.record) and draft.document.id != own)


def _is_yes_or_no(draft: RecordDraft, file: Traced) -> bool:
    survey = file.parsed.survey
    is_asked = prodigy.is_yes_or_no(draft.record) or not survey.has("task", "other")
    return bool(survey.has("answers") and is_asked)


def _is_beyond_an_answer(document: Resolved, lender: Traced) -> bool:
    file, base = document.file, document.base
    if "tasks" not in lender.export.layout or not document.is_seen:
        return False
    if not (file and base and _are_alike(file, lender)):
        return lender.export.layout["tasks"] == "yes or no"
    said = [(pick.key[:2], pick.choice) for pick in document.picks]
    answers = [[(("item", answer), None)] for answer in ("accept", "reject")]
    return _is_yes_or_no(file.parsed.reading.drafts[base.record], file) and said not in answers
