"""Parses one `^form/reading/reading$`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product, takewhile
from math import prod
from operator import eq

from roughevalkit.annotations.codes import nfc
from roughevalkit.formats.cohorts.tags import Traced, analysis_tags, trace_tags
from roughevalkit.formats.cohorts.units import (
    MOST_COMBINATIONS,
    NO_UNIT,
    Notes,
    Part,
    Reading,
    Unit,
    make_unit,
)

# An escaped sign is hidden while a unit is cut up. No unit holds a NUL, so it can be the marker.
_HIDDEN = {sign: f"\0{number}" for number, sign in enumerate("/<>+#$¬")}
_SHOWN = {hidden: sign for sign, hidden in _HIDDEN.items()}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_MARKER = re.compile("\0.")
# cg-proc does not escape the arrows of a mapping tag, as in <@<SUBJ>, <@>N> and <@OBJ>>.
_MAPPING = r"@[^>]{0,99}+(?:>(?![+#\s])[^<>]{0,99}+(?=>)){0,3}+"
# The second kind is a secondary tag of CG, which has brackets of its own.
_INSIDE = rf"#\d++->\d++|<[^<>]++>|{_MAPPING}|[^<>]++"
TAG = re.compile(rf"<({_INSIDE})>")
_TAG_RUN = re.compile(rf"((?:<(?:{_INSIDE})>)++)")
# `apertium-tagger -f` lists the rivals of each part of a join apart, and writes `+/` between.
_NEXT_PART = re.compile(r"(>(?:#[^<>/+]*+)?)\+/(?![</]|$)")
REMOVED = "¬"
"""Marks the readings that `cg-proc --trace` has removed."""
_STRAY_SPACE = "space around a lemma or a tag is skipped"


def parse_unit(written: str, notes: Notes) -> Unit:
    if (cut := _cut_up(written, notes)) is None:
        return NO_UNIT
    form, texts = cut
    readings = [_reading(text, written, notes) for text in texts if not _is_removed(form, text)]
    return make_unit(_shown(form), readings, notes)


def traced_readings(written: str) -> Iterator[Traced]:
    """Each reading of a unit that has been parsed before, with its problems reported."""
    form, texts = _cut_up(written, Notes()) or ("", [])
    for text in texts:
        tags = [trace_tags(map(_shown, TAG.findall(run))) for run in _TAG_RUN.findall(text)]
        removed = None
        if _is_removed(form, text):
            removed = make_unit(_shown(form), [_reading(text[1:], written, Notes())], Notes())
        yield Traced(tags, removed)


def _is_removed(form: str, text: str) -> bool:
    return text[0] == REMOVED and text[1:2] != "<" and not form.startswith(REMOVED)


def _cut_up(written: str, notes: Notes) -> tuple[str, list[str]] | None:
    """The form and the text of each reading, with escaped signs hidden."""
    if "\0" in written:
        notes.error("unit holds a NUL byte, which may stand only between units", written)
        return None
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
            return None
        notes.warn("unit is not closed by `$`, and is read up to its last tag", written)
    if not text:
        notes.warn("unit is empty, and is left out", written)
        return None
    # No unit holds a line break any more, so that can mark the cuts.
    text, *later_parts = (_NEXT_PART.sub("\\1\n", text) if "+/" in text else text).split("\n")
    pieces = text.split("/")
    if len(pieces) == 1 or TAG.search(pieces[0], 1):
        notes.error(
            "unit is not `^form/reading$`, and units are aligned by their forms; make the "
            "tagger keep them, as `apertium-tagger -g -p` does",
            written,
        )
        return None
    form, texts = _form_and_readings(pieces, written, notes)
    if later_parts:
        texts = _joined([texts, *(part.split("/") for part in later_parts)], written, notes)
    return form, texts


def _joined(rivals_by_part: list[list[str]], written: str, notes: Notes) -> list[str]:
    if prod(map(len, rivals_by_part)) > MOST_COMBINATIONS:
        notes.error(
            f"parts joined by `+/` make over {MOST_COMBINATIONS} readings, the limit", written
        )
        return []
    if any(len(rivals) > 1 for rivals in rivals_by_part[:-1]):
        notes.warn(
            "`apertium-tagger -f` does not say which rivals before `+/` take the part after it, "
            "so all do; score the tagger's input, or its output without -f",
            written,
        )
    return ["+".join(parts) for parts in product(*rivals_by_part)]


def _shown(text: str) -> str:
    return _MARKER.sub(lambda match: _SHOWN[match[0]], text) if "\0" in text else text


def _form_and_readings(pieces: list[str], written: str, notes: Notes) -> tuple[str, list[str]]:
    """A reading ends with tags, so a slash after a piece with none is part of a word."""
    tagged = [bool(TAG.search(piece)) for piece in pieces]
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
        tags[-1] += TAG.findall(run)
        between, join, lemma = after.partition("+")
        if between.startswith("#"):
            tails.append(between)
        elif between.isspace():
            notes.warn(_STRAY_SPACE, written)
        elif between:
            message = "text after a tag is taken as one more tag; check the reading"
            notes.warn(message, written, ("reading",))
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
