"""The tables that show scores."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import astuple

from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import bounds, percent
from roughevalkit.scoring.result import Range, Scores

OUTER = "*"
ESTIMATE = "~"
_COUNTS = ["matched", "hypothesis", "reference"]
_NOT_SHARES = frozenset({"mean_set_size"})

Rows = Mapping[str, Scores]


def is_plain(scores: Scores) -> bool:
    """Whether one number per measure says everything."""
    return scores.exact and not scores.ambiguous


def plain_table(key: str, rows: Rows, f_name: str, title: str) -> Table:
    measures = _measures(next(iter(rows.values())), f_name)
    cells = [
        [name, *(percent(found.best) for found in _measures(row, f_name).values()), *_counts(row)]
        for name, row in rows.items()
    ]
    return Table.numbers([key, *measures, *_COUNTS], cells, title)


def bounds_table(layers: Rows, f_name: str) -> Table:
    cells = []
    for name, layer in layers.items():
        outer, estimate = marks(layer)
        for number, (measure, found) in enumerate(_measures(layer, f_name).items()):
            marked = zip((outer, estimate, estimate, outer), astuple(found), strict=True)
            cells.append(["" if number else name, measure, *(m + percent(x) for m, x in marked)])
    headers = ["layer", "measure", "worst", "expected", "top", "best"]
    return Table.numbers(
        headers, cells, "Scores in percent, once the open choices are resolved", keys=2
    )


def decision_table(layers: Rows) -> Table:
    cells = []
    for name, own in layers.items():
        shares = (own.decision.value, own.decided_share, own.decision.precision, own.alpha_tp.value)
        cells.append([name, *map(percent, shares), *_counts(own)])
    headers = ["layer", "D", "decided", "right", "alpha_tp", *_COUNTS]
    return Table.numbers(headers, cells, "How much is decided, in percent, and pooled counts")


def ranges_table(key: str, rows: Rows, f_name: str, title: str) -> Table:
    """One line a row, since there can be dozens. CSV and JSON have the other figures."""
    cells = []
    for name, row in rows.items():
        outer, estimate = marks(row)
        ranges = (outer + bounds(x.worst, x.best) for x in (row.precision, row.recall, row.f))
        expected, decision = estimate + percent(row.f.expected), percent(row.decision.value)
        cells.append([name, *ranges, expected, decision, str(row.counts.reference)])
    headers = [key, "precision", "recall", f_name, "expected", "D", "reference"]
    return Table.numbers(headers, cells, f"{title}: from worst to best, and the expected F")


def statistics_table(layers: Rows) -> Table:
    shown = {name: layer.statistics for name, layer in layers.items() if layer.statistics}
    keys = list(dict.fromkeys(key for statistics in shown.values() for key in statistics))
    headers = [key.replace("_", " ") + " (%)" * (key not in _NOT_SHARES) for key in keys]
    cells = [
        [name, *(_statistic(key, statistics.get(key)) for key in keys)]
        for name, statistics in shown.items()
    ]
    return Table.numbers(["layer", *headers], cells, "Other figures")


def _measures(scores: Scores, f_name: str) -> dict[str, Range]:
    # Jaccard orders systems as F does, so it is left to CSV and JSON.
    found = scores.measures.items()
    return {f_name if name == "f" else name: value for name, value in found if name != "jaccard"}


def _counts(scores: Scores) -> list[str]:
    return [str(count) for count in astuple(scores.counts)]


def marks(scores: Scores) -> tuple[str, str]:
    """What stands before a bound, and before a mean."""
    return ("", "") if scores.exact else (OUTER, ESTIMATE)


def _statistic(key: str, value: float | None) -> str:
    return f"{value:.2f}" if value is not None and key in _NOT_SHARES else percent(value)
