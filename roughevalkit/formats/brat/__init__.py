"""brat's standoff format: annotations in a `.ann` file, and their text in the `.txt` beside it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roughevalkit.errors import InputError
from roughevalkit.formats.documents import DocumentFormat

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.files.source import Source
    from roughevalkit.formats.documents.records import Export
    from roughevalkit.formats.draft import Draft
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

_SPAN_LINE = re.compile(rb"^T\d\S*\t[^\t\n]+ -?\d+ -?\d+(;\d+ \d+)*\t", re.MULTILINE)


class Brat(DocumentFormat):
    names = ("brat",)
    extensions = (".ann",)
    write_limits = (
        "brat holds only spans, relations between them and their attributes, and no space in the "
        "label of a relation"
    )

    def recognises(self, head: bytes) -> bool:
        return bool(re.match(rb"\s*[TREAMN#*]\S*\t", head) and _SPAN_LINE.search(head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        raise InputError(
            "holds brat annotations, but their text is missing; a file NAME.ann needs NAME.txt "
            "beside it",
            source,
            1,
        )

    def takes_pair(self, source: Source, options: ReadOptions) -> bool:
        from roughevalkit.files.source import is_ann

        # Every file is asked, and most can be ruled out before the reader's slow import.
        if not (source.members or source.partner or is_ann(source.name)):
            return False
        from roughevalkit.formats.brat.files import holds_brat

        return holds_brat(source, options)

    def read_pair(self, source: Source, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.brat.files import read

        return read(source, options, log)

    def reread(self, source: Source, options: ReadOptions, survey: None) -> tuple[Export, None]:
        from roughevalkit.formats.brat.files import export_of
        from roughevalkit.problems import Log

        return export_of(source, options, Log()), None

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.brat.write import write

        return write(draft, log)
