"""The comments that name and weigh a sentence in the line-based formats."""

from __future__ import annotations

import re
from collections.abc import Iterable

from roughevalkit.annotations.codes import nfc
from roughevalkit.formats.nbest import EntryWeights

_SETTING = re.compile(r"#\s*([\w.-]+)\s*([=:])(.*)")


def read_comments(
    comments: Iterable[tuple[int, int, str]], entries: int
) -> tuple[list[str], EntryWeights]:
    """Each entry's id and weight, from rows of an entry, a line number and that line's text."""
    ids, weights = [""] * entries, EntryWeights()
    for entry, line, text in comments:
        if entry < entries and (match := _SETTING.match(text)):
            key, sign, value = match.groups()
            if sign != "=":
                weights.note_unused(entry, key + sign, value, line)
            elif key.lower() == "sent_id":
                ids[entry] = nfc(value.strip())
            else:
                weights.note(entry, key, value.strip(), line)
    return ids, weights
