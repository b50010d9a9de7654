"""CoNLL-U, with the alignment and the comparison keys of the official UD scorer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from roughevalkit.formats.record import Format, WordNumbering

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.annotations.placement import Placement
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class Conllu(Format):
    names = ("conllu",)
    family = "conllu"
    extensions = (".conllu", ".conllx")
    default_layers = ("las", "upos")

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(rb"(?m)^1(-\d+)?(\t[^\t\n]*){9}", head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.conllu.layers import read

        return read(source, data, options, log)

    def number_words(
        self, files: Sequence[Contents], placements: Sequence[Placement], refs: int, log: Log
    ) -> WordNumbering:
        from roughevalkit.formats.conllu.numbering import WordNumbers

        return WordNumbers(files, placements, refs, log)
