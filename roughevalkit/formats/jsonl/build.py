"""Hands the records of a file, or of a list in memory, to the reader of their format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from roughevalkit.errors import InputError
from roughevalkit.files.json_records import Record, json_records
from roughevalkit.formats.jsonl.drafts import is_one_record
from roughevalkit.formats.jsonl.read import FOR_TAGS, Reading
from roughevalkit.formats.jsonl.survey import Survey
from roughevalkit.formats.label_studio.read import Reading as TaskReading
from roughevalkit.formats.label_studio.tasks import is_task
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Parsed:
    records: Sequence[Record]
    reading: Reading | TaskReading
    survey: Survey
    """That of the file's folder, or else its own."""


def parse_file(
    source: str, data: bytes, options: ReadOptions, log: Log, folder: Survey | None = None
) -> Parsed:
    records = json_records(source, data, log, is_one_record)
    if all(record.value == [] for record in records):
        log.stop_on_error()
        raise InputError("holds no record; check that the export finished", source, 1)
    reading = reading_of(source, records, options, log)
    # The folder's survey lacks a file that was piped in, or that has an error.
    whole = folder + reading.survey.missing_from(folder) if folder else reading.survey
    return Parsed(records, reading, whole)


def reading_of(
    source: str, records: Sequence[Record], options: ReadOptions, log: Log
) -> Reading | TaskReading:
    are_tasks = any(is_task(record.value) for record in records)
    if options.input_format == "label-studio" or (are_tasks and not options.input_format):
        if options.strict or options.separator or options.notation:
            log.warn(source, FOR_TAGS)
        return TaskReading(source, records, options, log)
    return Reading(source, records, options, log)
