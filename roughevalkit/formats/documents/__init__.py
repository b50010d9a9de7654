"""What the exports of annotation tools share: documents with annotations at character offsets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roughevalkit.formats.record import Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.problems import Log


class DocumentFormat(Format):
    """The rules of the family. A member parses a file into records for `build.contents_of`."""

    family = "documents"
    other_families = ("columns",)
    default_layers = ("span", "item")

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        return files
