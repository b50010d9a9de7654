"""CoNLL-U, with the alignment and the comparison keys of the official UD scorer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from roughevalkit.formats.conllu import header
from roughevalkit.formats.conllu.needs import NEEDS
from roughevalkit.formats.record import Format, PlaceText, WordNumbering

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.annotations.placement import Placement
    from roughevalkit.formats.conllu.words import Treebank
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class Conllu(Format):
    names = ("conllu",)
    family = "conllu"
    extensions = (".conllu", ".conllx", ".conllup", ".cupt")
    default_layers = ("las", "upos")
    layers = tuple(NEEDS)
    written_layers = ("upos", "xpos", "ufeats", "lemmas", "las")
    guesses_layout = True

    def recognises(self, head: bytes) -> bool:
        return header.is_plus(head) or header.has_numbered_words(head)

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        # Alone, a file is judged by its own lines.
        return self.read_part(source, data, options, log, header.Survey(frozenset(), False, False))

    def survey(self, source: str, data: bytes, options: ReadOptions) -> header.Survey:
        return header.survey(source, data)

    def continues(self, data: bytes, survey: header.Survey) -> bool:
        return header.fits_a_header(data, survey.declared)

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: header.Survey
    ) -> Contents:
        from roughevalkit.formats.conllu.layers import read

        return read(source, data, options, log, survey)

    def restore_texts(
        self, files: Sequence[Contents], place: PlaceText, log: Log
    ) -> Sequence[Contents]:
        from roughevalkit.formats.conllu.lost_ranges import restore_ranges

        return restore_ranges(cast("Sequence[Treebank]", files), place, log)

    def number_words(
        self, files: Sequence[Contents], placements: Sequence[Placement], refs: int, log: Log
    ) -> WordNumbering:
        from roughevalkit.formats.conllu.numbering import WordNumbers

        return WordNumbers(files, placements, refs, log)
