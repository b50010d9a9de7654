"""The file that renames labels: lines of an old label and a new one, or a JSON object."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import declared_delimiter, unquote
from roughevalkit.files.source import Source, StrPath
from roughevalkit.problems import Log, quote

# JSON starts with `{"` or `{}`. A brace alone may be a label, for punctuation.
_JSON = re.compile(r'\s*\{\s*["}]')
_SEPARATORS = "\t,;"
_EMPTY_ROW = re.compile(r'(?:[\s,;]|"")*+')
_BLANK_LAST_CELL = re.compile(r"(?:\S[,;]|\t) *+$")

_Renaming = tuple[str, str, int | None]


def read_label_map(path: StrPath, encoding: str | None) -> dict[str, str]:
    source = Source.open(path)
    text = nfc(source.utf8(encoding, Log()).decode())
    renamed: dict[str, str] = {}
    for old, new, line in (_json_pairs if _JSON.match(text) else _line_pairs)(source.name, text):
        if renamed.setdefault(old, new) != new:
            raise InputError(f"{quote(old)} is renamed twice; keep one", source.name, line)
    return renamed


def _line_pairs(source: str, text: str) -> Iterator[_Renaming]:
    lines, rows = text.split("\n"), []
    declared = declared_delimiter(lines[0]) or ""
    signs, skipped = declared + _SEPARATORS, 1 if declared else 0
    for number, line in enumerate(lines[skipped:], 1 + skipped):
        # `# SYM` renames the tag `#`, so a comment has more than one word.
        if line.startswith("# ") and len(line.split()) > 2:
            continue
        if readings := _readings(line, signs):
            rows.append((number, line, readings))
        elif not _EMPTY_ROW.fullmatch(line):
            message = f"{quote(line)}: write an old label, a tab or a comma, and the new label"
            raise InputError(message, source, number)
    # A separator that splits every line in two decides the lines that several would split.
    shared = next((sign for sign in signs if all(sign in own for *_, own in rows)), "\t")
    for number, line, readings in rows:
        if shared not in readings and len(set(readings.values())) > 1:
            message = f"{quote(line)} can be split in two ways; put a tab between the labels"
            raise InputError(message, source, number)
        yield *readings.get(shared, next(iter(readings.values()))), number


def _cells(line: str, sign: str) -> list[str]:
    own = re.escape(sign)
    quoted = "" if sign == "\t" else rf' *+"(?:[^"]|"")*+" *+(?={own}|$)|'
    return re.findall(f"{quoted}[^{own}]++", line)


def _readings(line: str, signs: str) -> dict[str, tuple[str, str]]:
    """The two labels of a line, for each separator that gives two."""
    found = {}
    for sign in signs:
        cells = [unquote(cell.strip()).strip() for cell in _cells(line, sign) if cell.strip()]
        if len(cells) == 2 and all(cells):
            found[sign] = cells[0], cells[1]
    words = line.split()
    # `old label,` is a row whose second cell is blank.
    if len(words) == 2 and all(map(unquote, words)) and not _BLANK_LAST_CELL.search(line):
        found[" "] = unquote(words[0]), unquote(words[1])
    return found


def _json_pairs(source: str, text: str) -> Iterator[_Renaming]:
    try:
        pairs = json.loads(text, object_pairs_hook=list, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as fault:
        reason, line = getattr(fault, "msg", "nested too deeply"), getattr(fault, "lineno", 1)
        raise InputError(f"is broken JSON ({reason}); correct it", source, line) from None
    for old, new in pairs:
        if not isinstance(new, str) or not new.strip():
            raise InputError(f"{quote(old)} is not given a label; write one in quotes", source)
        if not old.strip():
            raise InputError(f"a blank label is renamed to {quote(new)}; fill it in", source)
        # The text was normalised, but an escape such as \u0301 is only now a character.
        yield nfc(old).strip(), nfc(new).strip(), None
