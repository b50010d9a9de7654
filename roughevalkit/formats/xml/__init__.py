"""EASy and PASSAGE XML, which differ only in how they name things."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roughevalkit.formats.record import AlignedFiles, Arguments, Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.options import Options, ReadOptions
    from roughevalkit.problems import Log


class Xml(Format):
    names = ("passage", "easy")
    family = "xml"
    extensions = (".xml",)
    default_layers = ("relation",)

    def recognises(self, head: bytes) -> bool:
        return bool(re.match(rb"\s*<(\?xml|!|[\w:]*document)", head, re.IGNORECASE))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.xml.build import read

        return read(source, data, options, log)

    def arguments(
        self, layer: str, files: AlignedFiles, options: Options, log: Log
    ) -> Arguments | None:
        from roughevalkit.formats.xml.arguments import ChunkArguments

        return ChunkArguments(files, options.arguments, log) if layer == "relation" else None
