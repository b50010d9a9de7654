"""Files with one token a line and its tag in a column, as in CoNLL-2000 and CoNLL-2003."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from roughevalkit.formats.record import Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.formats.portions import Portions
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class Columns(Format):
    names = ("columns",)
    family = "columns"
    extensions = (".conll", ".bio", ".iob", ".iob2", ".txt")
    own_options = ("column", "strict", "separator", "notation", "weighted", "sequences")
    # A file has both only where the last column gives `tag`.
    default_layers = ("tag", "span")
    pairs_by_position = True
    guesses_layout = True
    write_limits = (
        "tags go on whole tokens of the first file, spans must be apart (brackets may nest), and "
        "the alternatives of cells combine freely"
    )

    def recognises(self, head: bytes) -> bool:
        from roughevalkit.formats.columns.sign import looks_like_columns

        return looks_like_columns(head)

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        return self.read_part(source, data, options, log, None)

    def portions(self) -> Portions:
        from roughevalkit.formats.columns.portions import ColumnPortions

        return ColumnPortions()

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Any:
        from roughevalkit.formats.columns.grid import Grid
        from roughevalkit.formats.columns.survey import Survey
        from roughevalkit.problems import Log

        return Survey.of(Grid(source, data, Log()), replace(options))

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Any
    ) -> Contents:
        from roughevalkit.formats.columns.build import read
        from roughevalkit.formats.columns.grid import Grid

        return read(source, Grid(source, data, log), options, log, survey)

    def read_both(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Any
    ) -> tuple[Contents, Contents]:
        from roughevalkit.formats.columns.build import read_both
        from roughevalkit.formats.columns.grid import Grid

        return read_both(source, Grid(source, data, log), options, log, survey)

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        from roughevalkit.formats.columns import tagged
        from roughevalkit.formats.columns.tokenless import lend_tokens

        tagged.warn_of_unscored_differences(files, log)
        tagged.warn_of_no_weights(files, log)
        return lend_tokens(tagged.with_a_shared_layer(files))

    def marks_held(self, name: str, layer: str) -> Literal["weights", "choices", "nothing"]:
        return "choices"

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        from roughevalkit.formats.columns.mend import mend

        return mend(part, draft, log)

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.columns.write import write

        return {"": write(draft, log)}
