"""CoNLL-U, with the alignment and the comparison keys of the official UD scorer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, cast

from roughevalkit.formats.conllu import header
from roughevalkit.formats.conllu.needs import NEEDS
from roughevalkit.formats.record import Format, PlaceText, WordNumbering

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.annotations.placement import Placement
    from roughevalkit.formats.conllu.words import Treebank
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class Conllu(Format):
    names = ("conllu",)
    family = "conllu"
    extensions = (".conllu", ".conllx", ".conllup", ".cupt")
    default_layers = ("las", "upos")
    layers = tuple(NEEDS)
    written_layers = ("upos", "xpos", "ufeats", "lemmas", "las")
    write_limits = (
        "CoNLL-U holds one value for each word in each of the first file's columns; bars give "
        "rivals word by word, and an n-best list gives one choice for its whole sentence"
    )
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

    def marks_held(self, name: str, layer: str) -> Literal["weights", "choices", "nothing"]:
        # An n-best list holds weights. Where bars must do, `write` warns that they hold none.
        if layer in ("upos", "las"):
            return "weights"
        return "choices" if layer == "uas" else "nothing"

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        from roughevalkit.formats.conllu.mending.run import mend

        return mend(part, draft, log)

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.conllu.writing.run import write

        return {"": write(draft, log)}
