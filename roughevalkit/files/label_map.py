"""The file that renames labels: lines of an old label and a new one, or a JSON object."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import unquote
from roughevalkit.files.source import Source, StrPath
from roughevalkit.problems import Log, quote

# A brace alone may be a tag of punctuation.
_JSON = re.compile(r'\s*\{\s*["}]')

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
    for number, line in enumerate(text.split("\n"), 1):
        splits = (line.split("\t"), line.split(","), line.split(";"), line.split())
        cells = [[unquote(cell.strip()) for cell in split] for split in splits]
        pair = next((found for found in cells if len(found) == 2 and all(found)), None)
        # `# SYM` renames the tag `#`, so a comment has more than one word.
        if not line.strip() or (line.startswith("# ") and len(line.split()) > 2):
            continue
        if pair is None:
            message = f"{quote(line)}: write an old label, a tab or a comma, and the new label"
            raise InputError(message, source, number)
        yield pair[0], pair[1], number


def _json_pairs(source: str, text: str) -> Iterator[_Renaming]:
    try:
        pairs = json.loads(text, object_pairs_hook=list, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as fault:
        reason, line = getattr(fault, "msg", "nested too deeply"), getattr(fault, "lineno", 1)
        raise InputError(f"is broken JSON ({reason}); correct it", source, line) from None
    for old, new in pairs:
        if not isinstance(new, str) or not new:
            raise InputError(f"{quote(old)} is not given a label; write one in quotes", source)
        yield old, new, None
