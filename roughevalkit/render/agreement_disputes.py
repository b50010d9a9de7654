"""The disputes file, which a person fills in with a spreadsheet. docs/agreement.md describes it."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roughevalkit.agreement.figures import DISPUTES_VERSION, letters
from roughevalkit.render.agreement_words import document_name, has_several_files
from roughevalkit.render.records import rows_to_csv

if TYPE_CHECKING:
    from roughevalkit.agreement.disputes import Listed
    from roughevalkit.agreement.figures import Dispute
    from roughevalkit.agreement.result import AgreementResult

_COLUMNS = ("id", "layer", "document", "context", "decision")
# Without it, Excel reads the file in the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"


def disputes_csv(result: AgreementResult) -> str:
    return "".join(disputes_lines(result))


def disputes_lines(result: AgreementResult, **workers: Any) -> Iterator[str]:
    """`workers` are as for `AgreementResult.disputes`. Their work is done before this returns."""
    return _lines(result.iter_disputes(**workers), has_several_files(result))


def _lines(disputes: Listed, several_files: bool) -> Iterator[str]:
    named = islice(letters(), disputes.most_readings)
    header = [*_COLUMNS, *(f"{x} {letter}" for letter in named for x in ("alternative", "voters"))]
    yield _BYTE_ORDER_MARK + rows_to_csv([[*header, "format"]])
    for dispute in disputes:
        row = _row(dispute, several_files)
        # The version is on every row, since a spreadsheet's user sorts and deletes rows.
        yield rows_to_csv([[*row, *[""] * (len(header) - len(row)), DISPUTES_VERSION]])


def _row(dispute: Dispute, several_files: bool) -> list[str]:
    document = document_name(dispute.file, dispute.document, several_files)
    row = [dispute.id, dispute.layer, document, _context(dispute), ""]
    for letter, reading in zip(letters(), dispute.readings, strict=False):
        # The letter also keeps a spreadsheet from turning a label such as 1-2 into a date.
        row += f"{letter}: {reading.text}", "; ".join(reading.voters)
    return row


def _context(dispute: Dispute) -> str:
    text, start, end = dispute.passage, dispute.start, dispute.end
    if 0 <= start < end:
        text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return " ".join(text.split())


def holds_decisions(path: Path) -> bool:
    """Whether this is a disputes file in which someone has decided something."""
    # Spreadsheets save in many encodings and with any of these delimiters. Only ASCII matters here.
    text = path.read_bytes().decode("ascii", "ignore").replace("\0", "")
    for delimiter in ",;\t":
        rows = csv.DictReader(io.StringIO(text, newline=None), delimiter=delimiter)
        if {"id", "decision"} <= set(rows.fieldnames or ()):
            return any((row["decision"] or "").strip() for row in rows)
    return False
