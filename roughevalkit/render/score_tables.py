"""The tables that show scores."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import bounds, percent
from roughevalkit.scoring.result import Averages, Range, Scores, SetSize, weighted_mean

OUTER = "*"
ESTIMATE = "~"
PERCENT = " (%)"
_COUNTS = ["matched", "hypothesis", "reference"]
_RANGE_HEADERS = ["measure", "worst", "expected", "top", "best"]
_NOT_SHARES = frozenset({"mean_set_size"})
_WORST = "_worst"
"""Ends the name of a statistic's worst value. The bare name has its best."""
_MOST_SIZES = 10

Rows = Mapping[str, Scores]


def is_plain(scores: Scores) -> bool:
    """Whether one number per measure says everything."""
    return scores.exact and not scores.ambiguous


def has_range(scores: Scores) -> bool:
    """Whether the way in which the choices are resolved can move a score."""
    return not scores.exact or any(own.worst != own.best for own in scores.measures.values())


def open_choices(scores: Scores) -> int:
    """Those of the hypothesis."""
    return scores.decision.classes - scores.decision.decided


def plain_table(key: str, rows: Rows, f_name: str, title: str) -> Table:
    measures = _measures(next(iter(rows.values())), f_name)
    cells = [
        [name, *(percent(found.best) for found in _measures(row, f_name).values()), *_counts(row)]
        for name, row in rows.items()
    ]
    return Table.numbers([key, *measures, *_COUNTS], cells, title)


def settled_table(key: str, rows: Rows, f_name: str, title: str) -> Table:
    """For choices that move no score. Of the pooled counts, which would mislead, it keeps one."""
    plain = plain_table(key, rows, f_name, title)
    cells = [[*row[: -len(_COUNTS)], row[-1]] for row in plain.rows]
    headers = [*plain.headers[: -len(_COUNTS)], "reference, all alternatives"]
    return Table.numbers(headers, cells, title)


def bounds_table(layers: Rows, f_name: str) -> Table:
    lines = [
        _range_lines(name, _measures(layer, f_name), *marks(layer))
        for name, layer in layers.items()
    ]
    if all(line[2:] == own[0][2:] for own in lines for line in own):
        # So it is with one tag or one head for each word.
        lines = [[[own[0][0], " = ".join(line[1] for line in own), *own[0][2:]]] for own in lines]
    cells = [line for own in lines for line in own]
    title = "Scores in percent, once the open choices are resolved"
    return Table.numbers(["layer", *_RANGE_HEADERS], cells, title, keys=2)


def _range_lines(
    name: str, ranges: Mapping[str, Range], outer: str, estimate: str
) -> list[list[str]]:
    lines = []
    for number, (measure, found) in enumerate(ranges.items()):
        marked = zip((outer, estimate, estimate, outer), astuple(found), strict=True)
        lines.append(["" if number else name, measure, *(m + percent(x) for m, x in marked)])
    return lines


def decision_table(layers: Rows) -> Table:
    cells = []
    for name, own in layers.items():
        shares = (own.decision.value, own.decided_share, own.decision.precision, own.alpha_tp.value)
        cells.append([name, *map(percent, shares), *_counts(own)])
    headers = ["layer", "D", "decided", "right", "alpha_tp", *_COUNTS]
    title = "How much is decided, in percent, and counts over all alternatives"
    return Table.numbers(headers, cells, title)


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


def averages_table(layer: str, averages: Averages, f_name: str) -> Table:
    title, kinds = f"{layer}: averages over the labels", averages.by_name()
    names = ["precision", "recall", f_name]
    if all(own.exact for own in kinds.values()):
        cells = [
            [kind, *(percent(x.best) for x in own.measures.values())] for kind, own in kinds.items()
        ]
        return Table.numbers(["average", *names], cells, title)
    cells = []
    for kind, own in kinds.items():
        marks = OUTER * (not own.exact), ESTIMATE * own.expected_is_estimate
        ranges = dict(zip(names, own.measures.values(), strict=True))
        cells += _range_lines(kind, ranges, *marks)
    title += f" ({OUTER}: outer bounds; the true ones lie within)"
    return Table.numbers(["average", *_RANGE_HEADERS], cells, title, keys=2)


def set_sizes_table(layer: str, sizes: Sequence[SetSize]) -> Table:
    """The largest sizes share the last line, as there can be hundreds. JSON has each."""
    lines = [[own] for own in sizes[: _MOST_SIZES - 1]] + [list(sizes[_MOST_SIZES - 1 :])]
    cells = []
    for line in filter(None, lines):
        examples = [own.examples for own in line]
        worst = weighted_mean([own.coverage_worst for own in line], examples)
        best = weighted_mean([own.coverage for own in line], examples)
        name = f"{line[0].size}" + f"-{line[-1].size}" * (len(line) > 1)
        cells.append([name, str(sum(examples)), bounds(worst, best)])
    return Table.numbers(["set size", "examples", "coverage (%)"], cells, f"{layer} by set size")


def statistics_table(layers: Rows) -> Table:
    shown = {name: layer.statistics for name, layer in layers.items() if layer.statistics}
    keys = list(dict.fromkeys(key for statistics in shown.values() for key in statistics))
    keys = [key for key in keys if not key.endswith(_WORST)]
    headers = [key.replace("_", " ") + PERCENT * (key not in _NOT_SHARES) for key in keys]
    cells = [
        [name, *(_statistic(key, statistics) for key in keys)] for name, statistics in shown.items()
    ]
    is_ranged = any("-" in cell for row in cells for cell in row[1:])
    title = "Other figures" + ", worst-best over the reference's choices" * is_ranged
    return Table.numbers(["layer", *headers], cells, title)


def _measures(scores: Scores, f_name: str) -> dict[str, Range]:
    # Jaccard orders systems as F does, so it is left to CSV and JSON.
    found = scores.measures.items()
    return {f_name if name == "f" else name: value for name, value in found if name != "jaccard"}


def _counts(scores: Scores) -> list[str]:
    return [str(count) for count in astuple(scores.counts)]


def marks(scores: Scores) -> tuple[str, str]:
    """What stands before a bound, and before a mean."""
    return ("", "") if scores.exact else (OUTER, ESTIMATE)


def _statistic(key: str, statistics: Mapping[str, float | None]) -> str:
    value, worst = statistics.get(key), statistics.get(key + _WORST)
    if value is not None and worst is not None:
        return bounds(worst, value)
    return f"{value:.2f}" if value is not None and key in _NOT_SHARES else percent(value)
