"""CoNLL-U, with the alignment and the comparison keys of the official UD scorer."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, cast

from roughevalkit.formats.conllu import header
from roughevalkit.formats.conllu.needs import ARC_LAYERS, ENHANCED_LAYERS, NEEDS
from roughevalkit.formats.record import Format, PlaceText, WordNumbering

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.annotations.placement import Placement
    from roughevalkit.formats.conllu.words import Treebank
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.formats.portions import Portions
    from roughevalkit.options import Options, ReadOptions
    from roughevalkit.problems import Log


class Conllu(Format):
    names = ("conllu",)
    family = "conllu"
    extensions = (".conllu", ".conllx", ".conllup", ".cupt")
    default_layers = ("las", "upos")
    audited_layers = ("upos", "xpos", "ufeats", "lemmas", "las")
    layers = tuple(NEEDS)
    optional_layers = ENHANCED_LAYERS
    written_layers = ("upos", "xpos", "ufeats", "lemmas", "las")
    # Only `words` has a row for each word, which `mend` needs to undo the shared numbers.
    mending_layers = ("words",)
    write_limits = (
        "CoNLL-U holds one value for each word in each of the first file's columns; bars give "
        "rivals word by word, and an n-best list gives one choice for its whole sentence"
    )
    guesses_layout = True

    def recognises(self, head: bytes) -> bool:
        return header.is_plus(head) or header.has_numbered_words(head)

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        # Alone, a file is judged by its own lines.
        alone = header.Survey(frozenset(), has_heads=False, has_ranges=False, has_deps=False)
        return self.read_part(source, data, options, log, alone)

    def portions(self) -> Portions:
        from roughevalkit.formats.conllu.portions import ConlluPortions

        return ConlluPortions()

    def survey(self, source: str, data: bytes, options: ReadOptions) -> header.Survey:
        return header.survey(source, data)

    def continues(self, data: bytes, survey: header.Survey) -> bool:
        return header.fits_a_header(data, survey.declared)

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: header.Survey
    ) -> Contents:
        from roughevalkit.formats.conllu.layers import read

        return read(source, data, options, log, survey)

    def stand_in(self, blank: Contents, survey: header.Survey) -> Contents:
        lacking = () if survey.has_deps else ENHANCED_LAYERS
        return replace(blank, layers={n: x for n, x in blank.layers.items() if n not in lacking})

    def warn_of_idle_rules(
        self, file: Contents, layers: Collection[str], options: Options, log: Log
    ) -> None:
        if not set(layers).isdisjoint(ARC_LAYERS):
            options = replace(options, punctuation="count")
        if "las" in layers:
            options = replace(options, subtypes=False)
        super().warn_of_idle_rules(file, layers, options, log)

    def restore_texts(
        self, files: Sequence[Contents], place: PlaceText, log: Log
    ) -> Sequence[Contents]:
        from roughevalkit.formats.conllu.lost_ranges import restore_ranges

        return restore_ranges(cast("Sequence[Treebank]", files), place, log)

    def number_words(
        self,
        files: Sequence[Contents],
        placements: Sequence[Placement],
        refs: int,
        options: Options,
        log: Log,
    ) -> WordNumbering:
        from roughevalkit.formats.conllu.numbering import WordNumbers

        return WordNumbers(files, placements, refs, options, log)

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
