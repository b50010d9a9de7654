"""Cuts the lines of a file at their tabs, into the columns that its headers name."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Ints, Mask, changes, filled, ints, rank_in_group
from roughevalkit.files.lines import Lines
from roughevalkit.formats.conllu.header import USUAL, Columns, Section
from roughevalkit.problems import Log

_ENTITY = r"(?:(?i:name|ner?|entity)=)?(O|[BIESLU]-[^|\s]+)"
_ENTITY_IN_MISC = re.compile(rf"(?m)\t(?:[^\t\n]*\|)?{_ENTITY}(?:\|[^\t\n]*)?$".encode())
_SAMPLE_BYTES = 1 << 14


def blank_lines(lines: Lines) -> Mask:
    first_byte = lines.bytes[lines.start]
    is_blank: Mask = first_byte == ord("\n")
    for spaced in np.flatnonzero((first_byte == ord(" ")) | (first_byte == ord("\t"))).tolist():
        is_blank[spaced] = lines.text(spaced).isspace()
    return is_blank


def comment_lines(lines: Lines, sections: Sequence[Section]) -> Mask:
    is_comment: Mask = lines.bytes[lines.start] == ord("#")
    for section in sections:
        if section.columns[0] != "ID" and len(section.columns) > 1:
            # The first column may hold a word such as "#1".
            first, last = np.searchsorted(lines.start, [section.start, section.end])
            for row in (first + np.flatnonzero(is_comment[first:last])).tolist():
                text = lines.text(row)
                has_all = text.count("\t") == len(section.columns) - 1
                is_comment[row] = not has_all or text.startswith("# ")
    return is_comment


def read_fields(
    source: str,
    lines: Lines,
    rows: Ints,
    is_blank: Mask,
    sections: Sequence[Section],
    with_deps: bool,
    log: Log,
) -> dict[str, Codes]:
    """By the name of a column, in lower case. Where a section lacks one, it holds `_`."""
    cuts = np.searchsorted(lines.start[rows], [section.start for section in sections[1:]])
    # MISC is read only to point out entity tags there that differ from the reference's.
    with_misc = _ENTITY_IN_MISC.search(lines.data, 0, _SAMPLE_BYTES)
    unread = ("DEPS",) * (not with_deps) + ("MISC",) * (not with_misc)
    parts = [
        (own, _cells(source, lines, own, section.columns, unread, log))
        for section, own in zip(sections, np.split(rows, cuts), strict=True)
    ]
    log.stop_on_error()

    def column(name: str, own: Ints, cells: dict[str, Codes]) -> Codes:
        if name in cells:
            return cells.pop(name)
        if name != "ID":
            return Codes.constant("_", len(own))
        position = rank_in_group(np.cumsum(changes(np.cumsum(is_blank)[own])))
        return Codes(position, [str(n + 1) for n in range(position.max(initial=0) + 1)])

    fields = {}
    for name in dict.fromkeys([*USUAL, *(name for x in sections for name in x.columns)]):
        if name not in unread:
            found = [column(name, *part) for part in parts]
            fields[name.lower()] = Codes.concat(found) if found[1:] else found[0]
    if "misc" in fields:
        fields["misc"] = fields["misc"].map(_entity_tag)
    return fields


def _entity_tag(misc: str) -> str:
    return next((m[1] for part in misc.split("|") if (m := re.fullmatch(_ENTITY, part))), "O")


def _cells(
    source: str, lines: Lines, rows: Ints, columns: Columns, unread: Columns, log: Log
) -> dict[str, Codes]:
    if not len(rows):
        return {name: Codes.of([]) for name in columns if name not in unread}
    start, end, wanted = lines.start[rows], lines.end[rows], len(columns) - 1
    tabs = lines.find("\t", int(start[0]), int(end[-1]))
    first, found = np.arange(len(rows)) * wanted, filled(len(rows), wanted)
    is_regular = len(tabs) == wanted * len(rows) and not (
        wanted and ((tabs[::wanted] < start).any() or (tabs[wanted - 1 :: wanted] > end).any())
    )
    if not is_regular:
        first = np.searchsorted(tabs, start)
        found = np.searchsorted(tabs, end) - first
        if not _are_whole(source, lines, rows, found, columns, log):
            return {}
        tabs = np.append(tabs, end[-1])
    cells = {}
    for number, name in enumerate(columns):
        if is_regular:
            stop = tabs[number::wanted].copy() if number < wanted else end
        else:
            stop = np.minimum(tabs[first + number], end)
        if name not in unread:
            cells[name] = lines.fields(start, stop)
        start = stop + 1
    return cells


def _are_whole(
    source: str, lines: Lines, row: Ints, tabs: Ints, columns: Columns, log: Log
) -> bool:
    wanted = len(columns) - 1

    # Editors and spreadsheets leave tabs at the end of a line.
    def is_padded(n: np.intp) -> bool:
        return bool(tabs[n] > wanted) and lines.text(row[n]).rstrip().count("\t") <= wanted

    odd = ints([n for n in np.flatnonzero(tabs != wanted) if not is_padded(n)])
    rule = "CoNLL-U has" if columns == USUAL else "global.columns names"
    log.each(
        "error",
        source,
        f"{rule} {len(columns)}, separated by tabs; write _ for an empty one",
        row[odd] + 1,
        lambda n: f"{tabs[odd[n]] + 1} column" + "s" * bool(tabs[odd[n]]),
    )
    return not len(odd)
