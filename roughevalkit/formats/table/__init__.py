"""Tables with one row per item."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roughevalkit.formats.record import Format, Matches, Ratio

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

# Both names are whole cells, on a line that is neither a comment nor a token with a span tag.
_CELL = rb"""(?=(?:.*[,;\t])?[ "\xc2\xa0]*%b[ "\xc2\xa0]*(?:[,;\t]|$))"""
_HEADER = rb"(?im)^(?!#.*=|.*[ \t](?-i:O|[BI]-\S+)$)" + _CELL % b"sentence" + _CELL % b"label"


class Table(Format):
    names = ("table",)
    family = "table"
    extensions = (".csv", ".tsv")
    # A table may hold the items of any other format.
    default_layers = ("las", "relation", "span", "reading", "upos")

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_HEADER, head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.table.build import read

        return read(source, data, options, log)

    def statistics(self, block: Matches) -> dict[str, Ratio]:
        from roughevalkit.formats.table.label_sets import statistics

        return statistics(block)
