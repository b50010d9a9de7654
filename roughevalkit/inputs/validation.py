"""Checks a file of either kind: annotations or rankings."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations import Contents
from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError, check_choice
from roughevalkit.files.folders import open_input
from roughevalkit.files.source import Source
from roughevalkit.formats import rankings
from roughevalkit.formats.columns import Columns
from roughevalkit.formats.rankings.tables import table_kinds
from roughevalkit.formats.registry import format_names, recognise
from roughevalkit.inputs.loading import check, make_options
from roughevalkit.inputs.parsing import Folder, format_of_pair
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, LoggedError, Problem
from roughevalkit.ranking import CycleError

if TYPE_CHECKING:
    import pandas as pd


class Validator:
    """The checked options of one call."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        named = options.get("input_format")
        if named is not None:
            check_choice("input_format", named, [*format_names(), *rankings.FORMATS])
        self._ranking_format = named if named in rankings.FORMATS else None
        if self._ranking_format:
            options = {**options, "input_format": None}
        self.options = make_options(ReadOptions, options)

    def check(
        self, given: Any, folder: Folder | None = None
    ) -> tuple[list[Problem], Contents | rankings.RankingFile | None]:
        """A file's problems, and its contents unless an error stopped the reading."""
        log, found = Log(keep_all=True), None
        try:
            # Opened once, since a pipe cannot be read twice.
            given = open_input(given) if isinstance(given, str | os.PathLike) else given
            if not self._holds_rankings(given):
                return check(given, self.options, folder)
            found = _with_cycle_noted(self._read_rankings(given, log))
        except LoggedError:
            pass
        except InputError as fault:
            log.error(fault.source or "input", fault.message, fault.line)
        return log.problems(), found

    def _holds_rankings(self, given: Any) -> bool:
        is_frame = is_pandas(given, "DataFrame")
        if self.options.input_format or not (is_frame or isinstance(given, Source)):
            return False
        if self._ranking_format:
            return True
        if self.options.asks_for_table():
            return False
        if is_frame:
            names = {str(name).strip().lower() for name in given.columns}
            return bool(table_kinds(names)) and not {"sentence", "label"} <= names
        if format_of_pair(given, self.options):
            return False
        data = given.utf8(self.options.encoding, Log())
        # Every other format has a sign of its own, but `a > b` may pass for three columns.
        return isinstance(recognise(data), Columns | None) and rankings.holds_rankings(data)

    def _read_rankings(self, given: Source | pd.DataFrame, log: Log) -> rankings.RankingFile:
        if isinstance(given, Source):
            return rankings.read_source(given, self.options.encoding, log, self._ranking_format)
        return rankings.read_frame("DataFrame", given, log, self._ranking_format)


def _with_cycle_noted(file: rankings.RankingFile) -> rankings.RankingFile:
    """Lines that contradict each other are no problem in votes, but make no single order."""
    try:
        for own in () if file.has_several_rankers else file.queries.values():
            own.closure()
    except CycleError as fault:
        use = f"votes only: line {fault.line} closes a cycle"
        return replace(file, layout={**file.layout, "usable_as": use})
    return file
