"""What the exports of annotation tools share: documents with annotations at character offsets."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from roughevalkit.formats.record import Format

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.files.source import Source
    from roughevalkit.formats.documents.records import Export
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log


class DocumentFormat(Format):
    """The rules of the family. A member parses a file into records for `build.contents_of`."""

    family = "documents"
    other_families = ("columns",)
    default_layers = ("span", "item")

    def name_layers(self, files: Sequence[Contents]) -> list[Contents]:
        from dataclasses import replace

        from roughevalkit.formats.documents.contents import Documents
        from roughevalkit.formats.documents.controls import with_common_names

        named = with_common_names(files)
        return [replace(x, keeps_layers=True) if isinstance(x, Documents) else x for x in named]

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        return self.reconcile_sides(files, [], log)

    def reconcile_sides(
        self, refs: Sequence[Contents], hyps: Sequence[Contents], log: Log
    ) -> list[Contents]:
        from roughevalkit.formats.documents.one_list import on_one_list
        from roughevalkit.formats.documents.shared_layers import with_shared_layers

        files = with_shared_layers([*refs, *hyps], len(refs), log)
        return on_one_list(files, len(refs), log)

    @abstractmethod
    def reread(self, source: Source, options: ReadOptions, survey: Any) -> tuple[Export, Any]:
        """For `resolve`: the records of a file that was read, and what else its writer needs."""

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        from roughevalkit.formats.documents.supports import with_supports

        return with_supports(part, draft, log)
