"""Hands the records of a file, or of a list in memory, to the reader of their format."""

from __future__ import annotations

from collections.abc import Sequence

from roughevalkit.errors import InputError
from roughevalkit.files.json_records import Record, json_records
from roughevalkit.formats.jsonl.drafts import is_one_record
from roughevalkit.formats.jsonl.read import FOR_TAGS, Reading
from roughevalkit.formats.label_studio.read import Reading as TaskReading
from roughevalkit.formats.label_studio.tasks import is_task
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


def reading_of_file(
    source: str, data: bytes, options: ReadOptions, log: Log
) -> Reading | TaskReading:
    records = json_records(source, data, log, is_one_record)
    if all(record.value == [] for record in records):
        log.stop_on_error()
        raise InputError("holds no record; check that the export finished", source, 1)
    return reading_of(source, records, options, log)


def reading_of(
    source: str, records: Sequence[Record], options: ReadOptions, log: Log
) -> Reading | TaskReading:
    are_tasks = any(is_task(record.value) for record in records)
    if options.input_format == "label-studio" or (are_tasks and not options.input_format):
        if options.strict or options.separator or options.notation:
            log.warn(source, FOR_TAGS)
        return TaskReading(source, records, options, log)
    return Reading(source, records, options, log)
