"""The JSON that annotation tools and models write."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from roughevalkit.formats.documents import DocumentFormat

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.files.source import Source
    from roughevalkit.formats.documents.records import Export
    from roughevalkit.formats.draft import Draft
    from roughevalkit.formats.jsonl.build import Parsed
    from roughevalkit.formats.jsonl.survey import Survey
    from roughevalkit.formats.portions import Portions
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
    write_limits = "this kind of JSON has no place for them; a name that ends in .csv holds all"

    def recognises(self, head: bytes) -> bool:
        return head.lstrip()[:1] in (b"[", b"{") and bool(_START.match(head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        return self.read_part(source, data, options, log, None)

    def portions(self) -> Portions:
        from roughevalkit.formats.jsonl.portions import JsonPortions

        return JsonPortions()

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Survey:
        from dataclasses import replace

        from roughevalkit.formats.jsonl.build import parse_file
        from roughevalkit.problems import Log

        log = Log()
        parsed = parse_file(source, data, replace(options), log)
        log.stop_on_error()
        return parsed.survey

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Survey | None
    ) -> Contents:
        from roughevalkit.formats.documents.build import contents_of
        from roughevalkit.formats.jsonl.build import parse_file

        parsed = parse_file(source, data, options, log, survey)
        return contents_of(source, parsed.reading.export(parsed.survey), options, log)

    def reread(
        self, source: Source, options: ReadOptions, survey: Survey | None
    ) -> tuple[Export, Parsed]:
        from roughevalkit.formats.jsonl.build import parse_file
        from roughevalkit.problems import Log

        data = source.utf8(options.encoding, Log())
        parsed = parse_file(source.name, data, options, Log(), survey)
        return parsed.reading.export(parsed.survey), parsed

    def marks_held(self, name: str, layer: str) -> Literal["weights", "nothing"]:
        return "weights" if name == "jsonl" else "nothing"

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.jsonl.write import write as write_records
        from roughevalkit.formats.label_studio.write import write as write_tasks

        return {"": (write_records if draft.format == "jsonl" else write_tasks)(draft, log)}

    def stand_in(self, blank: Contents, survey: Survey) -> Contents:
        from dataclasses import replace

        from roughevalkit.formats.documents.contents import Documents
        from roughevalkit.formats.label_studio.read import controls_of

        if not isinstance(blank, Documents):
            return blank
        return replace(blank, projects=blank.projects | {controls_of(survey)})
