"""Files with one token a line and its tag in a column, as in CoNLL-2000 and CoNLL-2003."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from roughevalkit.formats.record import Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class Columns(Format):
    names = ("columns",)
    family = "columns"
    extensions = (".conll", ".bio", ".iob", ".iob2", ".txt")
    own_options = ("column", "strict", "separator", "notation")
    default_layers = ("span",)
    pairs_by_position = True

    def recognises(self, head: bytes) -> bool:
        from roughevalkit.formats.columns.sign import looks_like_columns

        return looks_like_columns(head)

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.columns.build import read

        return read(source, data, options, log)

    def read_both(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Any
    ) -> tuple[Contents, Contents]:
        from roughevalkit.formats.columns.build import read_both

        return read_both(source, data, options, log)

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        from roughevalkit.formats.columns.layers import with_a_shared_layer
        from roughevalkit.formats.columns.tokenless import lend_tokens

        return lend_tokens(with_a_shared_layer(files))
