"""Apertium streams and Constraint Grammar, in which each unit is a choice among its readings."""

from __future__ import annotations

import re
from abc import abstractmethod
from typing import TYPE_CHECKING, Literal

from roughevalkit.formats.record import Format, Matches, Ratio

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.formats.cohorts.survey import Survey
    from roughevalkit.formats.cohorts.units import Stream
    from roughevalkit.formats.draft import Draft, Part
    from roughevalkit.formats.trace import Trace
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

# A form with a reading under it. A token of a columns file has nothing indented after it.
_COHORT = rb'(?m)^\0*+"<(?=.*>").*+\n++;?[ \t]++"'
# A unit with a tag or a star, and no word beside it as in a row of columns or of a table.
_STREAM_UNIT = (
    rb"(?m)(?:^[^\w\n^]*+|[\]$\0] *+)\^(?=[^\t\n^$]*?(?:<[^\s\0<>^$]++>|<@|/\*))[^\t\n^$]++\$"
    rb"[^\w\n^\[#]*+(?:$|[\^\[#])"
)


class _Cohorts(Format):
    family = "cohorts"
    default_layers = ("reading",)
    written_layers = ("reading",)
    write_limits = (
        "a unit offers only its readings: not none of them, another cut of the text, or a tie to "
        "the next unit's"
    )
    guesses_layout = True
    has_traces = True
    # With `-z`, the programs write a NUL after each stretch of text.
    allows_nul = True

    @abstractmethod
    def _stream(self, source: str, data: bytes, log: Log, survey: Survey | None) -> Stream: ...

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        return self.read_part(source, data, options, log, None)

    def survey(self, source: str, data: bytes, options: ReadOptions) -> Survey:
        from roughevalkit.formats.cohorts.survey import Survey
        from roughevalkit.problems import Log

        return Survey.of(self._stream(source, data, Log(), None), options)

    def read_part(
        self, source: str, data: bytes, options: ReadOptions, log: Log, survey: Survey | None
    ) -> Contents:
        from roughevalkit.formats.cohorts.build import build
        from roughevalkit.formats.cohorts.survey import Survey

        stream = self._stream(source, data, log, survey)
        survey = survey or Survey.of(stream, options)
        return build(source, self.names[0], stream, survey, options, log)

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        from roughevalkit.formats.cohorts.joins import with_parts_in_order

        return with_parts_in_order(files, log)

    def statistics(self, block: Matches) -> dict[str, Ratio]:
        from roughevalkit.formats.cohorts.statistics import statistics

        return statistics(block)

    def trace(self, file: Contents, ref: Contents, layer: str, options: ReadOptions) -> Trace:
        from roughevalkit.formats.cohorts.joins import Cohorts
        from roughevalkit.formats.cohorts.traces import read_trace

        written = file.written if isinstance(file, Cohorts) and not file.is_absent else None
        return read_trace(written, file, layer, options, any_order=file.format != ref.format)

    def marks_held(self, name: str, layer: str) -> Literal["weights", "choices", "nothing"]:
        return "choices"

    def mend(self, part: Part, draft: Draft, log: Log) -> Part:
        from roughevalkit.formats.cohorts.mend import mend

        return mend(part, draft, log)

    def write(self, draft: Draft, log: Log) -> dict[str, bytes]:
        from roughevalkit.formats.cohorts.write import write

        return {"": write(draft, log)}


class ConstraintGrammar(_Cohorts):
    names = ("cg3",)
    extensions = (".cg", ".cg3")

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_COHORT, head))

    def _stream(self, source: str, data: bytes, log: Log, survey: Survey | None) -> Stream:
        from roughevalkit.formats.cohorts.cg3 import read

        return read(source, data, log, survey.indents if survey else None)


class Apertium(_Cohorts):
    names = ("apertium",)
    extensions = (".txt",)

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_STREAM_UNIT, head))

    def _stream(self, source: str, data: bytes, log: Log, survey: Survey | None) -> Stream:
        from roughevalkit.formats.cohorts.apertium import read

        return read(source, data, log)
