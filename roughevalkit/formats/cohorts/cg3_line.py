"""Parses one line of a Constraint Grammar stream."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from roughevalkit.annotations.codes import nfc
from roughevalkit.formats.cohorts.tags import analysis_tags
from roughevalkit.formats.cohorts.units import Notes, Part


class Kind(IntEnum):
    BLANK = 0
    COMMENT = 1
    TEXT = 2
    COHORT = 3
    REMOVED_COHORT = 4
    READING = 5
    REMOVED_READING = 6


class Line(NamedTuple):
    kind: Kind
    indent: str = ""
    part: Part = Part("", ())
    """For a cohort, its form stands in for the lemma."""


# Quotes inside a word are seldom escaped, so the closing one is known by the space after it.
_FORM = re.compile(r'"<(.*?)>"(?=\s|$)')
LEMMA = re.compile(r'"(.*?)"(?=\s|$)')
# Punctuation, markup and blanks, which nobody meant as a reading.
_PLAINLY_TEXT = re.compile(r"\W*+$|[\[<:]")
# CG-3 ends a window there, as it does where it writes an empty line.
_FLUSH = "<STREAMCMD:FLUSH>"


def parse_line(written: str, notes: Notes) -> Line:
    written = written.strip("\0")
    text = nfc(written).strip()
    if "\0" in text:
        notes.error("line holds a NUL byte, which may stand only between lines", text)
    if not text or text == _FLUSH:
        return Line(Kind.BLANK)
    if text[0] == "#":
        return Line(Kind.COMMENT)
    if text[0] == ";":
        return _removed(written, text[1:].lstrip())
    indent = written[: len(written) - len(written.lstrip())]
    form = _FORM.match(text)
    if form and (not indent or form.end() == len(text)):
        if indent:
            notes.warn("indented form is taken as the start of a cohort", text)
        if analysis_tags(text[form.end() :].split(), notes):
            notes.warn("tags on the line of a form are not scored", text, ("reading",))
        return Line(Kind.COHORT, "", Part(_unescaped(form[1]), ()))
    if indent and (lemma := LEMMA.match(text)):
        tags = analysis_tags(text[lemma.end() :].split(), notes)
        return Line(Kind.READING, indent, Part(_unescaped(lemma[1]), tags))
    if text.startswith('"<'):
        notes.warn('form is not closed, so the line is skipped as text; write "<form>"', text)
    elif (indent or LEMMA.match(text)) and not _PLAINLY_TEXT.match(text):
        notes.warn('line is skipped as text; a reading is indented and starts with "lemma"', text)
    return Line(Kind.TEXT)


def _removed(written: str, rest: str) -> Line:
    if not rest.startswith('"'):
        return Line(Kind.COMMENT)
    indent = written[: written.index('"')].replace(";", "")
    if len(indent) <= 1 and "\t" not in indent and (form := _FORM.match(rest)):
        return Line(Kind.REMOVED_COHORT, "", Part(form[1], ()))
    return Line(Kind.REMOVED_READING, indent)


def _unescaped(word: str) -> str:
    return word.replace('\\"', '"')
