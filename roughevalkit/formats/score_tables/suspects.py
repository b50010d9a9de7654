"""Finds what a table holds beside scores: averages, ranks, and numbers in another unit."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from roughevalkit.arrays import Floats, Mask, dense
from roughevalkit.files.delimited import Table
from roughevalkit.problems import Log, quote

_SUMMARY = "average|avg|mean|median|total|sum|overall|rank|std|stdev"
# Signs may stand around the word, as in `Avg.` or `Average ⬆️`, but no other word or number.
_IS_SUMMARY = re.compile(rf"(?i)\W*({_SUMMARY})\W*")
_NAMES_A_MEAN = re.compile(r"(?i)(?<![a-z])(average|avg|mean|overall)(?![a-z])")
_OTHER_UNIT = 20
"""A factor between sizes that is well below the 100 between shares and percentages."""
_CLOSE = 0.05
"""As a share of a task's spread over the systems: what rounding may add to a mean."""


def without_summaries(cells: Table) -> Table:
    """An average is no further task. Counted as one, it would make every lead look surer."""
    task = cells.columns["task"]
    is_summary = task.where(_IS_SUMMARY.fullmatch)
    if is_summary.all():
        return cells
    for row in dense(task.codes)[1].tolist():
        if is_summary[row]:
            message = "summary of the tasks is left out; if it is a task, give it another name"
            cells.log.warn(cells.source, message, int(cells.lines[row]), quote(task[row]))
    return cells.take(np.flatnonzero(~is_summary))


def warn_of_odd_ones(
    source: str, systems: Sequence[str], tasks: Sequence[str], scores: Floats, log: Log
) -> None:
    def warn(names: Sequence[str], odd: Mask | list[bool], message: str) -> None:
        for number in np.flatnonzero(odd).tolist():
            log.warn(source, message, None, quote(names[number]))

    named = np.array([bool(_NAMES_A_MEAN.search(task)) for task in tasks])
    warn(
        tasks,
        (named & ~named.all()) | _are_means_of_others(scores),
        "task looks like a mean of others, and is counted; --ignore TASK drops it",
    )
    warn(
        systems,
        [bool(_IS_SUMMARY.fullmatch(system)) for system in systems],
        "system is named like a summary of the others, and is ranked with them",
    )
    warn(
        tasks,
        _in_another_unit(scores.T),
        "task's scores are of another size than the others', and a mean needs one unit; rescale "
        "them, or drop them with --ignore TASK",
    )
    warn(
        systems,
        _in_another_unit(scores),
        "system's scores are of another size than the others'; check that all are in one unit",
    )


def _are_means_of_others(scores: Floats) -> Mask:
    whole = scores[~np.isnan(scores).any(axis=1)]
    systems, tasks = whole.shape
    if systems < 3 or tasks < 3:
        return np.zeros(tasks, dtype=bool)
    others = (whole.sum(axis=1, keepdims=True) - whole) / (tasks - 1)
    # A median, so that one very weak system does not make every task look close.
    spread = np.median(abs(whole - np.median(whole, axis=0)), axis=0)
    found = abs(whole - others).max(axis=0) < _CLOSE * spread
    # Where the tasks barely differ, as seeds may, several are close to the mean by chance.
    return np.asarray(found & (found.sum() == 1))


def _in_another_unit(rows: Floats) -> Mask:
    sizes = np.nanmax(abs(rows), axis=1)
    usual = np.sort(sizes)[len(sizes) // 2]
    odd = (sizes > _OTHER_UNIT * usual) | (_OTHER_UNIT * sizes < usual)
    return np.asarray(odd & (sizes > 0) & (usual > 0))
