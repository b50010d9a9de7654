"""EASy and PASSAGE XML, which differ only in how they name things."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from roughevalkit.formats.record import AlignedFiles, Arguments, Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.formats.portions import Portions
    from roughevalkit.options import Options, ReadOptions
    from roughevalkit.problems import Log


class Xml(Format):
    names = ("passage", "easy")
    family = "xml"
    extensions = (".xml",)
    default_layers = ("relation",)
    write_limits = (
        "an item needs words of the first file, all in one sentence, and a relation can point only "
        "at a chunk that is picked (--layer relation picks the chunks that relations need)"
    )

    def recognises(self, head: bytes) -> bool:
        return bool(re.match(rb"\s*<(\?xml|!|[\w:]*document)", head, re.IGNORECASE))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.xml.build import read

        return read(source, data, options, log)

    def portions(self) -> Portions:
        from roughevalkit.formats.xml.portions import XmlPortions

        return XmlPortions()

    def arguments(
        self, layer: str, files: AlignedFiles, options: Options, log: Log
    ) -> Arguments | None:
        from roughevalkit.formats.xml.arguments import ChunkArguments

        return ChunkArguments(files, options.arguments, log) if layer == "relation" else None

    def matches_plainly(self, layer: str) -> bool:
        return layer != "relation"

    def marks_held(self, name: str, layer: str) -> Literal["weights"]:
        return "weights"

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        from roughevalkit.formats.xml.mend import with_needed_chunks

        # A table names an argument by its position, and needs no chunk there.
        return with_needed_chunks(part, draft, log) if draft.format in self.names else part

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.xml.write import write

        return {"": write(draft, log)}
