"""Finds the units of an Apertium stream among its blanks."""

from __future__ import annotations

import re

import numpy as np

from roughevalkit.annotations import Codes, Spans
from roughevalkit.arrays import offsets
from roughevalkit.formats.cohorts.apertium_unit import parse_unit
from roughevalkit.formats.cohorts.units import Notes, Stream
from roughevalkit.problems import Log, quote

# No pattern here gives back what it has consumed, which keeps the time linear.
_ESCAPE = r"\\.?"
_SUPERBLANK = rf"\[(?:[^\]\\]++|{_ESCAPE})*+"
_COMMENT = (
    r"(?<![^\n\0])#[ \t]*+(?:(?i:sent_id|text|weight|logprob)[ \t]*+=[^\n\0]*+"
    # Any other setting with a number may be a score, which gets a warning.
    r"|[\w.-]++[ \t]*+[=:][-+.0-9eE \t]++(?![^\n\0]))"
)
# Some analysers write the words `$` and `^` without their backslash.
_UNIT = rf"\^(?:[$^]/\*?[$^])?(?:[^$^\\]++|{_ESCAPE})*+\$?"
_BLANK = rf"(?:[^^\[\\#]++|{_ESCAPE}|{_SUPERBLANK}\]?|{_COMMENT}|#)++"
_PIECE = re.compile(f"{_UNIT}|{_BLANK}", re.DOTALL)
_IN_BLANK = re.compile(
    rf"{_ESCAPE}|(?P<superblank>{_SUPERBLANK})(?P<closed>\])?|(?P<comment>{_COMMENT})|(?P<end>\$)",
    re.DOTALL,
)
_HIDDEN_UNIT = re.compile(r"(?<!\\)\^[^^$/]*+/[^^$]*+\$")


def read(source: str, data: bytes, log: Log) -> Stream:
    pieces = Codes.of(_PIECE.findall(data.decode()))
    line = 1 + offsets(pieces.numbers(lambda text: text.count("\n")))[:-1]
    is_unit = pieces.where(lambda text: text[0] == "^")
    comments = []
    for row in np.flatnonzero(~is_unit & pieces.where(_needs_a_look)).tolist():
        comments += _check_blank(source, pieces[row], int(line[row]), log)

    used, unit = np.unique(pieces.codes[is_unit], return_inverse=True)
    notes, distinct = Notes(), []
    for notes.code, code in enumerate(used.tolist()):
        distinct.append(parse_unit(pieces.values[code], notes))
    notes.report(source, unit, line[is_unit], log)
    log.stop_on_error()
    rows = np.flatnonzero(is_unit)
    stream = Stream(distinct, unit, line[rows], pieces, Spans(rows, rows + 1), comments)
    return stream.with_forms_only(source, "^form/reading$")


def _needs_a_look(text: str) -> bool:
    return text[0] != "^" and any(map(_is_notable, _IN_BLANK.finditer(text)))


def _is_notable(match: re.Match[str]) -> bool:
    if match["superblank"]:
        return not match["closed"] or bool(_HIDDEN_UNIT.search(match[0]))
    return bool(match["comment"] or match["end"])


def _check_blank(source: str, text: str, line: int, log: Log) -> list[tuple[int, str]]:
    """Report the signs of units lost in a blank. Gives its comments."""
    comments, done = [], 0
    for match in filter(_is_notable, _IN_BLANK.finditer(text)):
        passed = text[done : match.start()]
        line, done = line + passed.count("\n"), match.start()
        if match["comment"]:
            comments.append((line, match[0]))
        elif match["end"]:
            message = "`$` closes no unit, and is skipped with the text before it"
            log.warn(source, message, line, quote(passed.rpartition("\n")[2][-50:] + "$"))
        elif match["closed"]:
            message = "units inside [...] are skipped; write `\\[` if the bracket is text"
            log.warn(source, message, line, quote(match[0]))
        else:
            message = "`[` is never closed; close it, or write `\\[` if it is text"
            log.error(source, message, line, quote(match[0]))
    return comments
