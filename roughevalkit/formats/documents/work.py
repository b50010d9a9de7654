"""Sorts the records of an export by document and by annotator."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from roughevalkit.arrays import Ints, ints
from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.documents.records import Document
from roughevalkit.problems import Log, quote

_UNNAMED = "(unnamed)"


@dataclass(frozen=True, eq=False)
class Work:
    documents: Sequence[Document]
    """The first record of each document."""
    names: Sequence[str]
    """The annotators, sorted. Empty if the file names none."""
    records: Sequence[Document]
    """The records that count: each annotator's last for a document, if they saw it."""
    document: Ints
    annotator: Ints
    """By record."""
    document_of_all: Sequence[int]
    """By record of the export, also for those that do not count."""


def sort_out(records: Sequence[Document], source: str, log: Log) -> Work:
    numbers: dict[tuple[str, str, int], int] = {}
    documents: list[Document] = []
    last: dict[tuple[int, str], Document] = {}
    copies = Counter[tuple[str, str]]()
    document_of_all = []
    for record in records:
        text, name, copy = bare(record.text), record.annotator or "", 0
        # A corpus may hold one text twice. Only an id or an annotator shows work that was redone.
        if not record.id and not (name and text):
            copy = copies[name, text] = copies[name, text] + 1
        number = numbers.setdefault((record.id, text, max(copy, 1)), len(numbers))
        document_of_all.append(number)
        if number == len(documents):
            documents.append(record)
        if not name and not record.is_seen and (number, name) not in last:
            continue
        if (number, name) in last:
            message = "an annotator did this document twice; the last in the file counts"
            log.warn(source, message, record.line, quote(record.id or record.text))
        last[number, name] = record
    names = sorted({name for _, name in last})
    rank = {name: n for n, name in enumerate(names)}
    kept = sorted(key for key, record in last.items() if record.is_seen)
    return Work(
        documents,
        [name or _UNNAMED for name in names] if any(names) else [],
        [last[key] for key in kept],
        ints([number for number, _ in kept]),
        ints([rank[name] for _, name in kept]),
        document_of_all,
    )
