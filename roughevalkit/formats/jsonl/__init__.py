"""The JSON that annotation tools and models write."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roughevalkit.formats.documents import DocumentFormat

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.formats.jsonl.survey import Survey
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

# An Apertium stream may start with brackets too, so what is inside them decides.
_START = re.compile(
    rb"""\s*+(?:\[\s*+){8}
    |[\s\[\],]*+(?:
        \{\s*+(?:"(?:[^"\\\n]|\\.)*+"|'\w+')\s*+:       # a key, also as Python prints it
        |(?<=[\[\s])"(?:[^"\\\n]|\\.)*+"\s*+,\s*+\{     # a text, and then its annotations
        |(?<=[\[\s])\d++\s*+,\s*+\d++\s*+,\s*+"         # a span
    )""",
    re.VERBOSE,
)


class Json(DocumentFormat):
    """One record serves two formats, since the keys that tell them apart may follow a long text."""

    names = ("jsonl", "label-studio")
    extensions = (".jsonl", ".json", ".ndjson")
    own_options = ("strict", "separator", "notation", "sets")
    guesses_layout = True

    def recognises(self, head: bytes) -> bool:
        return head.lstrip()[:1] in (b"[", b"{") and bool(_START.match(head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        return self.read_part(source, data, options, log, None)

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Survey:
        from dataclasses import replace

        from roughevalkit.formats.jsonl.build import reading_of_file
        from roughevalkit.problems import Log

        log = Log()
        reading = reading_of_file(source, data, replace(options), log)
        log.stop_on_error()
        return reading.survey

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Survey | None
    ) -> Contents:
        from roughevalkit.formats.documents.build import contents_of
        from roughevalkit.formats.jsonl.build import reading_of_file

        reading = reading_of_file(source, data, options, log)
        # The folder's survey lacks a file that was piped in, or that has an error.
        whole = survey + reading.survey.missing_from(survey) if survey else reading.survey
        return contents_of(source, reading.export(whole), options, log)

    def stand_in(self, blank: Contents, survey: Survey) -> Contents:
        from dataclasses import replace

        from roughevalkit.formats.documents.contents import Documents
        from roughevalkit.formats.label_studio.read import controls_of

        if not isinstance(blank, Documents):
            return blank
        return replace(blank, projects=blank.projects | {controls_of(survey)})
