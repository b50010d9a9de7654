"""The disputes file, which a person fills in with a spreadsheet. docs/agreement.md describes it."""

from __future__ import annotations

import csv
import io
from pathlib import Path
from typing import TYPE_CHECKING

from roughevalkit.agreement.figures import DISPUTES_VERSION, letters
from roughevalkit.render.agreement_words import document_name, has_several_files
from roughevalkit.render.records import to_csv

if TYPE_CHECKING:
    from roughevalkit.agreement.figures import Dispute
    from roughevalkit.agreement.result import AgreementResult

_COLUMNS = ("id", "layer", "document", "context", "decision")
# Without it, Excel reads the file in the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"


def disputes_csv(result: AgreementResult) -> str:
    several = has_several_files(result)
    rows = [_row(dispute, several) for dispute in result.disputes()]
    if rows:
        # The widest row names all the columns, so that the version comes last.
        widest = max(rows, key=len)
        rows[0] = dict.fromkeys(widest, "") | rows[0]
    # The version is on every row, since a spreadsheet's user sorts and deletes rows.
    records = [row | {"format": DISPUTES_VERSION} for row in rows]
    return _BYTE_ORDER_MARK + to_csv(records, [*_COLUMNS, "format"])


def _row(dispute: Dispute, several_files: bool) -> dict[str, str]:
    document = document_name(dispute.file, dispute.document, several_files)
    cells = dispute.id, dispute.layer, document, _context(dispute), ""
    row = dict(zip(_COLUMNS, cells, strict=True))
    for letter, reading in zip(letters(), dispute.readings, strict=False):
        # The letter also keeps a spreadsheet from turning a label such as 1-2 into a date.
        row[f"alternative {letter}"] = f"{letter}: {reading.text}"
        row[f"voters {letter}"] = "; ".join(reading.voters)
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
