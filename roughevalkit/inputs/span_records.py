"""Documents in memory as contents. A record's number, from 1, stands for a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import repeat
from numbers import Integral
from typing import Any

from roughevalkit.annotations import Contents
from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError
from roughevalkit.files.json_records import Record
from roughevalkit.formats.documents.build import contents_of
from roughevalkit.formats.documents.records import Export
from roughevalkit.formats.jsonl import drafts
from roughevalkit.formats.jsonl.build import reading_of
from roughevalkit.formats.jsonl.fields import is_list
from roughevalkit.formats.label_studio.tasks import is_task
from roughevalkit.inputs.values import is_gap
from roughevalkit.limits import LONGEST_LINE
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_NO_LETTER = "·"
"""Fills a text that neither side gives. Each is a word, so offsets may count words as well."""


@contextmanager
def naming_the_record() -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        if not fault.line:
            raise
        message = fault.message.replace("; `roughevalkit validate` lists them", "")
        record = f"record {fault.line} (index {fault.line - 1})"
        raise InputError(f"{record}: {message}", fault.source) from None


def span_contents(hyps: Mapping[str, Any], ref: Any, options: ReadOptions) -> list[Contents]:
    """The contents of each hypothesis, and then those of the reference."""
    sides = {source: _records(source, given) for source, given in {**hyps, "ref": ref}.items()}
    unknown = _lend_texts(sides)
    logs, exports = [Log() for _ in sides], []
    for (source, values), log in zip(sides.items(), logs, strict=True):
        records = [Record(number, value) for number, value in enumerate(values, 1)]
        reading = reading_of(source, records, options, log)
        exports.append(reading.export(reading.survey))
    _fill_texts(exports, unknown)
    found = list(map(contents_of, sides, exports, repeat(options), logs))
    for log in logs:
        log.stop_on_error()
    return [replace(own, unused_entries=options.unused_entries()) for own in found]


def _records(source: str, given: Any) -> list[Any]:
    if is_pandas(given, "DataFrame"):
        rows = given.to_dict("records")
        given = [{key: own for key, own in row.items() if not is_gap(own)} for row in rows]
    is_one = isinstance(given, str | bytes | Mapping) or is_doc(given)
    if is_one or not (hasattr(given, "__iter__") or hasattr(given, "__getitem__")):
        message = f"is a {type(given).__name__}; give a list of documents, or a path to `score`"
        raise InputError(message, source)
    found = [_plain(value) for value in given]
    if not found:
        raise InputError("has no document; give at least one", source)
    for number, value in enumerate(found, 1):
        if is_list(value) and value and isinstance(value[0], Integral):
            message = "is no list of spans; give one for each document, as in [[(0, 5, 'PER')], []]"
            raise InputError(message, source, number)
    return [drafts.as_object(value) if is_list(value) else value for value in found]


def is_doc(value: Any) -> bool:
    return all(hasattr(value, name) for name in ("text", "ents", "spans", "cats"))


def _plain(value: Any) -> Any:
    """A record as JSON would hold it."""
    if is_doc(value):
        # `Doc.to_json` would write out every token too.
        record = {"text": value.text, "cats": dict(value.cats)}
        record["spans"] = {name: list(map(_of_spacy, own)) for name, own in value.spans.items()}
        if value.ents or not (value.spans or value.cats) or value.has_annotation("ENT_IOB"):
            record["ents"] = list(map(_of_spacy, value.ents))
        return record
    if isinstance(value, Mapping):
        return {key: _unpacked(own) for key, own in value.items()}
    return _unpacked(value)


def _unpacked(value: Any) -> Any:
    """Arrays and tensors, as a `Dataset` gives them under `with_format`."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return value.tolist() if hasattr(value, "tolist") else value


def _of_spacy(span: Any) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_


def _lacks_text(record: Any) -> bool:
    return isinstance(record, Mapping) and not (drafts.has_text(record) or is_task(record))


def _lend_texts(sides: Mapping[str, list[Any]]) -> set[int]:
    """Gives a text to the records that lack one. Returns the numbers of those that all lack."""
    ref, unknown = sides["ref"], set[int]()
    needy = [name for name, own in sides.items() if any(map(_needs_text, own))]
    if not needy:
        return unknown
    for name, own in sides.items():
        if len(own) != len(ref):
            sizes = f"{name} has {len(own)} documents and ref has {len(ref)}"
            message = f"documents with no text pair by position, but {sizes}; give the same ones"
            raise InputError(message, name)
    for at, records in enumerate(zip(*sides.values(), strict=True)):
        if not all(isinstance(x, Mapping) for x in records) or not any(map(_needs_text, records)):
            continue
        named = zip(sides, records, strict=True)
        ids = {name: own["id"] for name, own in named if own.get("id") is not None}
        shared = ids.get("ref", next(iter(ids.values()), at + 1))
        for name in (name for name, own in ids.items() if str(own) != str(shared)):
            message = "has another `id` than that of ref, and no text; give both in one order"
            raise InputError(message, name, at + 1)
        lender = next((own for own in records[::-1] if not _lacks_text(own)), None)
        if lender is None:
            unknown.add(at + 1)
        elif is_task(lender):
            message = "has no text, and a Label Studio task lends none; add its `text`"
            raise InputError(message, needy[0], at + 1)
        text = "" if lender is None else drafts.text_of(lender)
        for side, own in zip(sides.values(), records, strict=True):
            lent = {"text": text} if _lacks_text(own) else {}
            side[at] = {**own, **lent, "id": shared}
    return unknown


def _needs_text(record: Any) -> bool:
    """An id is enough to pair the labels of a whole document by."""
    if not _lacks_text(record):
        return False
    lists = (record.get(key) for key in drafts.EITHER_KEYS if is_list(record.get(key)))
    has_spans = any(key in record for key in drafts.SPAN_KEYS) or any(map(drafts.has_spans, lists))
    return has_spans or (record.get("id") is None and record.get("_input_hash") is None)


def _fill_texts(exports: list[Export], unknown: set[int]) -> None:
    documents = [own for export in exports for own in export.documents if own.line in unknown]
    sizes = Counter[int]()
    for document in documents:
        ends = (end for own in document.relations for end in (own.head, own.dependent))
        last = (end for span in (*document.spans, *ends) for _, end in span.fragments)
        sizes[document.line] = max(sizes[document.line], *last, 1)
    for document in documents:
        # A span past this length is then refused as lying outside its text.
        document.text = _NO_LETTER * min(sizes[document.line], LONGEST_LINE)
