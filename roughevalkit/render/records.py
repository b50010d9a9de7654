"""Unrounded data for other programs: CSV and JSON."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from roughevalkit.files.formulas import FORMULA_START

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(rf"[\t\r\n]|{FORMULA_START}")
# A label such as `-1` starts like a formula, and is none.
_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def frame_records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows as plain values, with None for a missing one."""
    plain = frame.astype(object).where(frame.notna(), None)
    rows = zip(*(plain[name].tolist() for name in plain.columns), strict=True)
    return [dict(zip(plain.columns, row, strict=True)) for row in rows]


def to_csv(records: Sequence[Mapping[str, Any]], columns: Iterable[str] = ()) -> str:
    """One column per key, in the order first seen. What a record lacks is blank.

    `columns` is the header to write when there is no record.
    """
    names = list(dict.fromkeys(name for record in records for name in record) or columns)
    rows = (_line([record.get(name) for name in names]) for record in records)
    return _line(names) + "".join(rows) if names else ""


def rows_to_csv(rows: Iterable[Sequence[object]]) -> str:
    """The header is the first row, and may repeat a name."""
    return "".join(map(_line, rows))


def columns_to_csv(columns: Mapping[str, Sequence[object]]) -> str:
    """For millions of cells. Each column holds one type, and each of its values is escaped once."""
    cells = (map({x: _cell(x) for x in set(own)}.__getitem__, own) for own in columns.values())
    return _line(list(columns)) + "".join(",".join(row) + "\n" for row in zip(*cells, strict=True))


def _line(values: Sequence[object]) -> str:
    # A row of one blank cell is written as "", since CSV readers skip an empty line.
    return (",".join(map(_cell, values)) or '""') + "\n"


def _cell(value: object) -> str:
    if _finite(value) is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    if isinstance(value, int | float):
        return text
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def to_json(data: object) -> str:
    """Strict JSON, in ASCII so that no terminal's encoding can spoil it. NaN becomes null."""
    return json.dumps(_finite(data), indent=2, allow_nan=False) + "\n"


def to_compact_json(data: object) -> str:
    """For millions of values, none of them NaN. Indenting would take several times as long."""
    return json.dumps(data, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(inner) for inner in value]
    return value
