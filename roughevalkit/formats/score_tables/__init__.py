"""A table of the scores of systems on tasks, long or wide, as a matrix with gaps."""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Floats, Ints, Mask, dense, is_pandas, number_rows
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.delimited import Table
from roughevalkit.files.numbers import may_be_thousands, parse_number
from roughevalkit.files.source import Source
from roughevalkit.formats.rankings import warn_of_lookalikes
from roughevalkit.formats.score_tables import layout, suspects
from roughevalkit.limits import LARGEST_SCORE, MOST_SCORE_CELLS, MOST_SCORED_SYSTEMS
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote


@dataclass(frozen=True, eq=False)
class ScoreTable:
    source: str
    file: Source | None
    """None for a DataFrame."""
    systems: list[str]
    tasks: list[str]
    scores: Floats
    """A row for each system, with NaN where it has no score."""


def read_scores(
    given: object, options: Options, allowed: tuple[float, float] | None, log: Log
) -> ScoreTable:
    """Every system and every task that is kept has a score. All scores lie within `allowed`."""
    file = None
    if isinstance(given, str | os.PathLike):
        file = Source.open(given)
        cells = layout.cells_of_file(file, options, log)
    elif is_pandas(given, "DataFrame"):
        cells = layout.cells_of_frame(given, options, log)
    else:
        raise OptionError(f"cannot read a {type(given).__name__}; give a path or a DataFrame")
    cells = suspects.without_summaries(cells)
    _refuse_repeats(cells)
    values = _numbers(cells, options, allowed)
    scored = ~np.isnan(values)
    if not scored.any():
        raise InputError("has no score; check that the file is whole", cells.source)
    (row, systems), (column, tasks) = (_names(cells, key, scored) for key in ("system", "task"))
    if len(systems) > MOST_SCORED_SYSTEMS or len(systems) * len(tasks) > MOST_SCORE_CELLS:
        raise InputError(
            f"has {len(systems):,} systems and {len(tasks):,} tasks; the limit is "
            f"{MOST_SCORED_SYSTEMS:,} systems, and {MOST_SCORE_CELLS:,} for systems times tasks",
            cells.source,
        )
    scores = np.full((len(systems), len(tasks)), np.nan)
    scores[row, column] = values[scored]
    suspects.warn_of_odd_ones(cells.source, systems, tasks, scores, log)
    return ScoreTable(cells.source, file, systems, tasks, scores)


def _names(cells: Table, key: str, scored: Mask) -> tuple[Ints, list[str]]:
    """The number of each scored cell's system or task, and the names by number."""
    column = cells.columns[key]
    numbers, first = dense(column.codes[scored])
    names = Codes(column.codes[scored][first], column.values).texts()
    kept = set(names)
    for row in dense(column.codes)[1].tolist():
        if column[row] not in kept:
            line, found = int(cells.lines[row]), quote(column[row])
            cells.log.warn(cells.source, f"{key} has no score at all, and is left out", line, found)
    warn_of_lookalikes(cells.source, names, f"{key}s", cells.log)
    return numbers, names


def _refuse_repeats(cells: Table) -> None:
    system, task = cells.columns["system"], cells.columns["task"]
    entry, first = number_rows(system.codes, task.codes)
    for row in np.flatnonzero(first[entry] != np.arange(len(cells)))[:1].tolist():
        raise InputError(
            f"{quote(system[row])} on {quote(task[row])} is also on line "
            f"{cells.lines[first[entry[row]]]}; keep one row, or average the repeated runs first",
            cells.source,
            int(cells.lines[row]),
        )


def _numbers(cells: Table, options: Options, allowed: tuple[float, float] | None) -> Floats:
    """NaN for a missing score. The decimal mark is decided once, for the whole table."""
    texts = cells.columns["score"].map(lambda text: "" if text == options.na else text)
    mark = cells.remade({"score": texts}, np.arange(len(cells))).marks_seen("score")
    decimal = mark.decimal(cells.delimiter)
    values = np.array([parse_number(text, decimal) for text in texts.values])[texts.codes]
    if (wrong := np.isnan(values) & ~texts.equals("")).any():
        fault = _why_no_number(texts[wrong.argmax()], decimal)
        task = cells.columns["task"].codes
        if options.wide and np.isnan(values[task == task[wrong.argmax()]]).all():
            fault += ". If the column is no task, drop it with --ignore COLUMN"
        raise _cell_error(cells, wrong, fault)
    if (huge := abs(values) > LARGEST_SCORE).any():
        raise _cell_error(cells, huge, f"is beyond ±{LARGEST_SCORE:g}; use a larger unit")
    if allowed and (outside := (values < allowed[0]) | (values > allowed[1])).any():
        fault = f"lies outside --range {allowed[0]:g},{allowed[1]:g}; correct one of the two"
        raise _cell_error(cells, outside, fault)
    return np.asarray(values)


def _why_no_number(text: str, decimal: str) -> str:
    if may_be_thousands(text, decimal):
        other = "," if decimal == "." else "."
        return (
            f"may be decimals or thousands; drop the {other!r} if it marks thousands, or else "
            f"write {decimal!r} for it"
        )
    if "±" in text or "+/-" in text or "+-" in text:
        return "holds a spread; keep the score alone"
    if text.endswith("%"):
        return "has a percent sign; drop it, and give all scores in one unit"
    if any(map(str.isdigit, text)):
        return "is not a plain number; keep the score alone"
    return f"is not a number; for a missing score, leave it blank or pass --na={listing([text])}"


def _cell_error(cells: Table, wrong: Mask, fault: str) -> InputError:
    row, others = int(wrong.argmax()), int(wrong.sum()) - 1
    score, system, task = (quote(cells.columns[key][row]) for key in ("score", "system", "task"))
    more = f" ({others} more to correct)" * bool(others)
    message = f"the score {score} of {system} on {task} {fault}{more}"
    return InputError(message, cells.source, int(cells.lines[row]))
