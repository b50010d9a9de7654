"""Reads JSON Lines a portion at a time. A file that is one array is read whole."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Contents
from roughevalkit.arrays import filled
from roughevalkit.files.lines import Lines
from roughevalkit.formats.columns.notation import notation_of
from roughevalkit.formats.documents.build import contents_of
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.passages import bare
from roughevalkit.formats.jsonl.build import parse_file
from roughevalkit.formats.jsonl.survey import Survey
from roughevalkit.formats.portions import Frame, Joinable, NotInPortions, Portions, Reading, Skim
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_TASK_KEY = re.compile(rb'"(?:data|result|annotation_id)"\s*:')


class JsonPortions(Portions):
    size, gap = 1 << 20, b"\n"

    def can_be_cut(self, head: bytes) -> bool:
        """Indented objects have a brace alone on their first line."""
        return head.lstrip().partition(b"\n")[0].rstrip().endswith((b"}", b"]"))

    def frame(self, head: bytes, survey: Survey, options: ReadOptions, both: bool) -> Frame:
        if both:
            raise NotInPortions
        return Frame()

    def skim(self, data: bytes, frame: Frame, is_first: bool) -> Skim:
        return _Skim(data)

    def read(
        self,
        source: str,
        data: bytes,
        options: ReadOptions,
        log: Log,
        survey: Survey,
        frame: Frame,
        both: bool,
    ) -> Reading:
        parsed = parse_file(source, data, options, log, survey)
        if any(record.in_array for record in parsed.records):
            raise NotInPortions
        file = contents_of(source, parsed.reading.export(parsed.survey), options, log)
        documents = zip(file.sentences.ids, cast(Documents, file).passages.written, strict=True)
        # Records with one id and one text are one document, and so are an annotator's with no id.
        named = (f"{name}\0{bare(text)}" for name, text in documents if name or file.raters)
        digests = (
            hashlib.blake2b(x.encode(errors="replace"), digest_size=8).digest() for x in named
        )
        keys = np.frombuffer(b"".join(digests), np.int64)
        return Reading([file], parsed.reading.survey, tuple(file.layers), keys=keys)

    def joinable(self, data: bytes) -> Joinable | None:
        lines = filter(None, map(bytes.rstrip, data.split(b"\n")))
        is_plain = all(own.startswith(b"{") and own.endswith(b"}") for own in lines)
        # A Label Studio task among other records would decide how they all are read.
        return Joinable(None, data + b"\n") if is_plain and not _TASK_KEY.search(data) else None

    def is_read_as_apart(self, data: bytes, reading: Reading) -> bool:
        """Equal records of two files would have been merged."""
        (file,) = reading.files
        return file.seen is None and len(file.sentences) == len(_Skim(data).starts)

    def decisions(self, survey: Survey, options: ReadOptions, both: bool) -> object:
        plain = replace(options, label_map={})
        tags = survey.tags.cells and notation_of(survey.tags, plain, options.notation)
        # Label Studio's reader finds the key of the text by a vote.
        voted = {
            x for x, _ in survey.facts if x.endswith((" marks", " quoted", " target", " size"))
        }
        return set(survey.facts), {topic: survey.commonest(topic) for topic in voted}, tags

    def are_in_step(self, files: Sequence[Contents]) -> bool:
        """Texts must be equal, and so must ids, unless a file has none."""
        first, *others = cast("Sequence[Documents]", files)
        ids = {tuple(file.sentences.ids) for file in files if any(file.sentences.ids)}
        return len(ids) < 2 and all(
            own.passages.written == first.passages.written
            or list(map(bare, own.passages.written)) == list(map(bare, first.passages.written))
            for own in others
        )


class _Skim(Skim):
    def __init__(self, data: bytes) -> None:
        lines = self._lines = Lines("", data, whole_only=True)
        self._rows = np.flatnonzero(np.isin(lines.bytes[lines.start], list(b"{[")))
        self.starts, self.sizes = lines.start[self._rows], filled(len(self._rows), 1)

    def ids(self) -> None:
        return None

    def text(self) -> None:
        return None

    def may_cut_before(self, entry: int) -> bool:
        """Each annotator of a document may have a line, and a broken line needs its neighbours."""
        try:
            one, other = (
                json.loads(self._lines.text(row)) for row in self._rows[entry - 1 : entry + 1]
            )
        except (ValueError, RecursionError):
            return False
        texts = [own.get("text") if isinstance(own, dict) else None for own in (one, other)]
        return texts[0] is None or texts[0] != texts[1]
