"""Groups the lines of a Constraint Grammar (CG-3) stream into cohorts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from roughevalkit.annotations import Codes, Spans
from roughevalkit.arrays import Ints, count, ints, number_sequences
from roughevalkit.files.lines import Lines
from roughevalkit.formats.cohorts.cg3_line import LEMMA, Kind, Line, parse_line
from roughevalkit.formats.cohorts.survey import usual_indent
from roughevalkit.formats.cohorts.tags import Traced, trace_tags
from roughevalkit.formats.cohorts.units import NO_UNIT, Notes, Part, Stream, Unit, make_unit
from roughevalkit.problems import Log, quote


def read(source: str, data: bytes, log: Log, folder_indents: Counter[str] | None) -> Stream:
    texts = _texts(source, data)
    parsed, code = _parse_lines(source, texts, log)
    kind = np.array([line.kind for line in parsed], dtype=np.int8)[code]
    _check_order(source, texts, kind, log)
    log.stop_on_error()
    comments = [
        (row + 1, texts[row].strip("\0")) for row in np.flatnonzero(kind == Kind.COMMENT).tolist()
    ]

    empty = np.flatnonzero(kind == Kind.BLANK)
    rows = np.flatnonzero(kind >= Kind.COHORT)
    code, kind = code[rows], kind[rows]
    starts = np.flatnonzero(kind <= Kind.REMOVED_COHORT)
    sizes = np.diff(starts, append=len(rows))
    unit, first = number_sequences(code, sizes)
    indents = _indents(parsed, code[1:][(kind[:-1] == Kind.COHORT) & (kind[1:] == Kind.READING)])
    usual = usual_indent(folder_indents or indents)
    notes, distinct = Notes(), []
    blocks = zip(starts[first].tolist(), sizes[first].tolist(), strict=True)
    for notes.code, (start, size) in enumerate(blocks):
        lines = [parsed[n] for n in code[start : start + size].tolist()]
        distinct.append(parse_cohort(lines, usual, notes))
    line = rows[starts] + 1
    notes.report(source, unit, line, log)
    log.stop_on_error()
    is_inside = np.append(kind >= Kind.READING, False)[np.searchsorted(rows, empty)]
    extent = Spans(line - 1, rows[starts + sizes - 1] + 1)
    stream = Stream(distinct, unit, line, texts, extent, comments, empty[~is_inside] + 1, indents)
    return stream.with_forms_only(source, '"<form>"')


def _texts(source: str, data: bytes) -> Codes:
    lines = Lines(source, data)
    return lines.fields(lines.start, lines.end)


def _parse_lines(source: str, texts: Codes, log: Log) -> tuple[list[Line], Ints]:
    """The distinct lines, in which traces make no difference, and each line's place among them."""
    notes, codes = Notes(), []
    parsed: dict[Line, int] = {}
    for notes.code, text in enumerate(texts.values):
        codes.append(parsed.setdefault(parse_line(text, notes), len(parsed)))
    notes.report(source, texts.codes, np.arange(1, len(texts) + 1), log)
    return list(parsed), ints(codes)[texts.codes]


def _check_order(source: str, texts: Codes, kind: np.ndarray, log: Log) -> None:
    """A mistyped form reads as text, and would hand its readings to the cohort before it."""
    rows = np.flatnonzero(kind >= Kind.TEXT)
    kind = kind[rows]
    is_reading = kind >= Kind.READING
    in_cohort = np.logical_or.accumulate((kind == Kind.COHORT) | (kind == Kind.REMOVED_COHORT))
    early = rows[is_reading & ~in_cohort]
    message = 'reading comes before any form; start its cohort with a line "<form>"'
    log.each("error", source, message, early + 1, lambda n: quote(texts[early[n]].strip()))
    amid = rows[:-1][((kind == Kind.TEXT) & in_cohort)[:-1] & is_reading[1:]]
    message = "line is skipped as text, so the readings after it go to the form before it"
    log.each("warning", source, message, amid + 1, lambda n: quote(texts[amid[n]].strip()))


def _indents(parsed: Sequence[Line], first_readings: Ints) -> Counter[str]:
    indents = Counter[str]()
    times = count(first_readings, 0)
    for code in np.flatnonzero(times).tolist():
        indents[parsed[code].indent] += int(times[code])
    return indents


def width_of(line: Line, usual: str) -> int:
    if line.kind == Kind.READING:
        return len(line.indent)
    # People who remove a reading by hand may type over its indent, or add a space to it.
    return max(sum(map(line.indent.count, set(usual))), len(usual))


def parse_cohort(lines: Sequence[Line], usual: str, notes: Notes) -> Unit:
    form = lines[0].part.lemma
    if lines[0].kind == Kind.REMOVED_COHORT:
        # Output without traces does not have it either.
        notes.warn("removed cohort is left out, with its text", form)
        return NO_UNIT
    readings: list[list[Part]] = []
    # The indent of each line that the next may be under, and whether that line is kept.
    above: list[tuple[int, bool]] = []
    for line in lines[1:]:
        is_kept = line.kind == Kind.READING
        width = width_of(line, usual)
        while above and above[-1][0] >= width:
            above.pop()
        if is_kept and not above:
            readings.append([line.part])
        elif is_kept and above[-1][1]:
            if len(readings[-1]) > len(above):
                notes.warn("sub-readings of one depth are taken as parts, not as rivals", form)
            readings[-1].append(line.part)
        elif is_kept:
            notes.warn("sub-reading of a removed reading is left out with it", form)
            is_kept = False
        above.append((width, is_kept))
    if len({blank for line in lines if line.kind == Kind.READING for blank in line.indent}) > 1:
        notes.warn("indents mix tabs and spaces; as in CG-3, each indents by one", form)
    return make_unit(form, [tuple(parts) for parts in readings], notes)


def traced_readings(texts: Sequence[str], usual: str) -> Iterator[Traced]:
    """Each reading in the lines of a cohort that has been parsed before."""
    form, *lines = (parse_line(text, Notes()) for text in texts)
    # Each reading's own line, and then those of its sub-readings.
    groups: list[list[tuple[Line, str]]] = []
    for line, text in zip(lines, texts[1:], strict=True):
        if line.kind >= Kind.READING:
            if not groups or width_of(line, usual) <= width_of(groups[-1][0][0], usual):
                groups.append([])
            groups[-1].append((line, text.strip("\0").strip().removeprefix(";").strip()))
    for group in groups:
        tags = [trace_tags(LEMMA.sub("", text, count=1).split()) for _, text in group]
        removed = None
        if group[0][0].kind == Kind.REMOVED_READING:
            parts = tuple(parse_line(f"\t{text}", Notes()).part for _, text in group)
            removed = make_unit(form.part.lemma, [parts], Notes())
        yield Traced(tags, removed)
