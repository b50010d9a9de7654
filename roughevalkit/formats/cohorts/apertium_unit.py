"""Parses one `^form/reading/reading$`."""

from __future__ import annotations

import re
from itertools import takewhile
from operator import eq

from roughevalkit.annotations.codes import nfc
from roughevalkit.formats.cohorts.tags import analysis_tags
from roughevalkit.formats.cohorts.units import NO_UNIT, Notes, Part, Reading, Unit, make_unit

# An escaped sign is hidden while a unit is cut up. No file holds a NUL, so it can be the marker.
_HIDDEN = {sign: f"\0{number}" for number, sign in enumerate("/<>+#$¬")}
_SHOWN = {hidden: sign for sign, hidden in _HIDDEN.items()}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_MARKER = re.compile("\0.")
_TAG = re.compile(r"<(#\d++->\d++|[^<>]++)>")
_TAG_RUN = re.compile(r"((?:<(?:#\d++->\d++|[^<>]++)>)++)")
_REMOVED = "¬"
"""Marks the readings that `cg-proc --trace` has removed."""
_STRAY_SPACE = "space around a lemma or a tag is skipped"


def parse_unit(written: str, notes: Notes) -> Unit:
    text = nfc(written)[1:]
    if "\\" in text:
        text = _ESCAPE.sub(lambda match: _HIDDEN.get(match[1], match[1]), text)
    if text.endswith("$"):
        text = text[:-1]
        if "\n" in text:
            notes.warn("line break inside a unit is taken as a space", written)
            text = " ".join(text.split())
    else:
        written = written.partition("\n")[0].rstrip()
        text = text.partition("\n")[0].rstrip()
        if not text.endswith(">"):
            notes.error("unit is not closed; end it with `$`, or write `\\^` for text", written)
            return NO_UNIT
        notes.warn("unit is not closed by `$`, and is read up to its last tag", written)
    if not text:
        notes.warn("unit is empty, and is left out", written)
        return NO_UNIT
    pieces = text.split("/")
    if len(pieces) == 1 or _TAG.search(pieces[0], 1):
        notes.error(
            "unit is not `^form/reading$`, and units are aligned by their forms; make the "
            "tagger keep them, as `apertium-tagger -g -p` does",
            written,
        )
        return NO_UNIT
    form, texts = _form_and_readings(pieces, written, notes)
    if not form.startswith(_REMOVED):
        texts = [text for text in texts if text[0] != _REMOVED or text[1:2] == "<"]
    readings = [_reading(text, written, notes) for text in texts]
    return make_unit(_shown(form), readings, notes)


def _shown(text: str) -> str:
    return _MARKER.sub(lambda match: _SHOWN[match[0]], text) if "\0" in text else text


def _form_and_readings(pieces: list[str], written: str, notes: Notes) -> tuple[str, list[str]]:
    """A reading ends with tags, so a slash after a piece with none is part of a word."""
    tagged = [bool(_TAG.search(piece)) for piece in pieces]
    head = tagged.index(True, 1) + 1 if any(tagged[1:]) else len(pieces)
    cut = _form_length(pieces[:head])
    form = "/".join(pieces[:cut])
    readings: list[str] = []
    held: list[str] = []
    for number in range(cut, len(pieces)):
        held.append(pieces[number])
        is_star = len(held) == cut and held[0].startswith("*") and "/".join(held)[1:] == form
        if tagged[number] or is_star or number == len(pieces) - 1 or (cut == 1 and held == [""]):
            readings.append("/".join(held))
            held = []
    if cut > 1 or len(readings) < len(pieces) - 1:
        message = "slash is taken as part of a form or a lemma; write `\\/` to be sure"
        notes.warn(message, written)
    if "" in readings and len(readings) > 1:
        notes.warn("empty reading is left out", written)
    return form, list(filter(None, readings))


def _form_length(head: list[str]) -> int:
    """How many of the pieces up to the first tag are the form. The rest is the first lemma."""
    if len(head) == 2 or head[1] == "*" + head[0]:
        return 1

    def likeness(cut: int) -> int:
        form, lemma = "/".join(head[:cut]), "/".join(head[cut:]).removeprefix("*")
        return sum(takewhile(bool, map(eq, form.casefold(), lemma.casefold())))

    # Mostly both have the same slashes. Ties go to the first of these.
    return max(((len(head) + 1) // 2, len(head) // 2, len(head) - 1, 1), key=likeness)


def _reading(text: str, written: str, notes: Notes) -> Reading:
    first, *rest = _TAG_RUN.split(text)
    lemmas, tails = [first], []
    tags: list[list[str]] = [[]]
    for run, after in zip(rest[::2], rest[1::2], strict=True):
        tags[-1] += _TAG.findall(run)
        between, join, lemma = after.partition("+")
        if between.startswith("#"):
            tails.append(between)
        elif between.isspace():
            notes.warn(_STRAY_SPACE, written)
        elif between:
            notes.warn("text after a tag is taken as one more tag; check the reading", written)
            tags[-1].append(between)
        if join:
            lemmas.append(lemma)
            tags.append([])
    if (trimmed := [lemma.strip() or lemma for lemma in lemmas]) != lemmas:
        notes.warn(_STRAY_SPACE, written)
        lemmas = trimmed
    # In `take<vblex>+it<prn># away`, the tail completes the first word.
    lemmas[0] += "".join(tails)
    if any("<" in lemma[1:] or ">" in lemma[1:] for lemma in lemmas):
        notes.warn("`<` or `>` is taken as part of the lemma; check the tags", written)
    return tuple(
        Part(_shown(lemma), analysis_tags(map(_shown, own), notes))
        for lemma, own in zip(lemmas, tags, strict=True)
    )
