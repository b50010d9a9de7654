"""Tables with one row per item."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from roughevalkit.formats.record import Format, Matches, Ratio

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.formats.draft import Draft
    from roughevalkit.formats.table.survey import Survey
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

# Both names are whole cells, on a line that is neither a comment nor a token with a span tag.
_CELL = rb"""(?=(?:.*[,;\t])?[ "\xc2\xa0]*%b[ "\xc2\xa0]*(?:[,;\t]|$))"""
_HEADER = rb"(?im)^(?!#.*=|.*[ \t](?-i:O|[BI]-\S+)$)" + _CELL % b"sentence" + _CELL % b"label"
# Under Excel's `sep=|`, the header may have any delimiter.
_DECLARED = rb"""(?i)"?sep=(\W)"?\n(?=(?:.*\1)?"?sentence\b)(?=(?:.*\1)?"?label\b)"""


def _is_wrapped(head: bytes) -> bool:
    """Whether a quoted line break in another cell of the header stands between the two names."""
    if b'"' not in head or not all(name in head.lower() for name in (b"sentence", b"label")):
        return False
    from roughevalkit.files.delimited import find_header

    header = find_header(head, {"sentence", "label"}.issubset)
    return bool(header and header.breaks)


class Table(Format):
    names = ("table",)
    family = "table"
    extensions = (".csv", ".tsv")
    # A table may hold the items of any other format.
    default_layers = ("las", "relation", "span", "reading", "upos")
    own_options = ("wide", "na", "rename", "annotators", "sets", "separator")
    guesses_layout = True

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_HEADER, head) or re.match(_DECLARED, head)) or _is_wrapped(head)

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.table.build import read

        return read(source, data, options, log)

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Survey:
        from roughevalkit.formats.table.headers import header_of, is_wide
        from roughevalkit.formats.table.survey import Survey, survey
        from roughevalkit.problems import Log

        header = header_of(source, data, options, Log())
        return Survey() if is_wide(header.names, options) else survey(source, data, header)

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Survey
    ) -> Contents:
        from roughevalkit.formats.table.build import read

        return read(source, data, options, log, survey)

    def stand_in(self, blank: Contents, survey: Survey) -> Contents:
        from roughevalkit.formats.table.build import in_folder

        return in_folder(blank, survey)

    def marks_held(self, name: str, layer: str) -> Literal["weights"]:
        return "weights"

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.table.write import write

        return {"": write(draft, log)}

    def statistics(self, block: Matches) -> dict[str, Ratio]:
        from roughevalkit.formats.table.label_sets import statistics

        return statistics(block)
