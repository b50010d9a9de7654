"""Apertium streams and Constraint Grammar, in which each unit is a choice among its readings."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from roughevalkit.formats.record import Format, Matches, Ratio

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents
    from roughevalkit.options import ReadOptions
    from roughevalkit.problems import Log

# A form with a reading under it. A token of a columns file has nothing indented after it.
_COHORT = rb'(?m)^"<(?=.*>").*+\n++;?[ \t]++"'
# A unit with a tag or a star, and no word beside it as in a row of columns or of a table.
_STREAM_UNIT = (
    rb"(?m)(?:^[^\w\n^]*+|[\]$] *+)\^(?=[^\t\n^$]*?(?:<[^\s<>^$]++>|/\*))[^\t\n^$]++\$"
    rb"[^\w\n^\[#]*+(?:$|[\^\[#])"
)


class _Cohorts(Format):
    family = "cohorts"
    default_layers = ("reading",)

    def reconcile(self, files: list[Contents], log: Log) -> list[Contents]:
        from roughevalkit.formats.cohorts.joins import with_parts_in_order

        return with_parts_in_order(files, log)

    def statistics(self, block: Matches) -> dict[str, Ratio]:
        from roughevalkit.formats.cohorts.statistics import statistics

        return statistics(block)


class ConstraintGrammar(_Cohorts):
    names = ("cg3",)
    extensions = (".cg", ".cg3")

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_COHORT, head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.cohorts.cg3 import read

        return read(source, data, options, log)


class Apertium(_Cohorts):
    names = ("apertium",)
    extensions = (".txt",)

    def recognises(self, head: bytes) -> bool:
        return bool(re.search(_STREAM_UNIT, head))

    def read(self, source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
        from roughevalkit.formats.cohorts.apertium import read

        return read(source, data, options, log)
