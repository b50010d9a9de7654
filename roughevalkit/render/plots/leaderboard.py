"""The leaderboard as range bars, each with its sampling interval on a line of its own."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from roughevalkit import drawing
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render import campaign_humans as humans
from roughevalkit.render import campaign_words as words
from roughevalkit.render.figures import percent
from roughevalkit.render.plots.bars import Bar, annotator_scores, bars, baseline_scale, scale_of
from roughevalkit.render.plots.scale import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches.
_WIDTH, _ROW, _COLUMN, _TOP, _LINE = 4.0, 0.36, 0.72, 0.65, 0.19
_BOUNDS: dict[str, Any] = {"color": "#8fb4e0", "lw": 8, "solid_capstyle": "butt"}
_EXPECTED: dict[str, Any] = {"color": drawing.INK, "marker": "o", "ms": 5, "ls": ""}
_SAMPLING: dict[str, Any] = {"color": drawing.ORANGE, "lw": 1, "marker": "|", "ms": 5}
_OTHER_SCORE: dict[str, Any] = {"color": drawing.ORANGE, "marker": "D", "ms": 4, "ls": ""}
_MARKS: dict[str, dict[str, Any]] = {
    "bounds": _BOUNDS,
    "expected": _EXPECTED,
    "sampling": _SAMPLING,
    "score": _OTHER_SCORE,
    "baseline": {"color": "#1d7044", "lw": 1.5, "ls": "--"},
    "annotator": {"color": "#1d7044", "marker": "o", "ms": 5, "mfc": "none", "ls": ""},
    "same-test": {"color": drawing.INK, "marker": "s", "ms": 5, "ls": ""},
}


def plot_leaderboard(campaign: Campaign) -> Figure:
    """The human baseline is on another test than the leaderboard, so it gets axes of its own."""
    shown, ambiguous = bars(campaign), words.is_ambiguous(campaign)
    score, baseline = campaign.settings.score, campaign.human_baseline
    other_score = ambiguous and score != "expected"
    plain = drawing.labels(bar.name for bar in shown)
    names = [name + " *" * (not bar.exact) for name, bar in zip(plain, shown, strict=True)]
    headers = ["worst", "expected", "best"] if ambiguous else [words.measure_name(campaign)]
    headers += [score] * other_score + ["place"] * bool(campaign.duels)
    rows = []
    for name, bar in zip(names, shown, strict=True):
        own = campaign.range(bar.name)
        values = [own.worst, own.expected, own.best] if ambiguous else [own.expected]
        place = [words.places(campaign, bar.name)] * bool(campaign.duels)
        rows.append([name, *map(percent, values + [bar.score] * other_score), *place])
    title = drawing.label(words.leaderboard_title(campaign), 60)
    title += ", against the whole reference" * bool(baseline)
    panels = [Panel(title, headers, rows, scale_of(shown), words.bar_legend(campaign))]
    if baseline:
        tests = [baseline.systems[bar.name] for bar in shown]
        rows = [["(annotators)", percent(baseline.value)]]
        rows += [
            [name, percent(x.score if x else None)] for name, x in zip(plain, tests, strict=True)
        ]
        title, scale = drawing.label(humans.title(campaign), 90), baseline_scale(baseline)
        panels.append(Panel(title, ["mean"], rows, scale, humans.legend(baseline)))

    left = max(drawing.text_width(row[0]) for panel in panels for row in panel.rows) + 0.25
    width = left + _WIDTH + _COLUMN * len(headers) + 0.15
    if baseline:
        # A bold title, and a legend with its marks, take more room than their plain text.
        texts = [text for panel in panels for text in (panel.title, *panel.legend.values())]
        width = max(width, 1.2 * max(map(drawing.text_width, texts)))
    with drawing.new_figure(width, sum(own.height for own in panels), layout="none") as figure:
        axes = panels[0].draw(figure, left, 0)
        for number, bar in enumerate(shown):
            _draw(axes, number, bar, ambiguous, other_score)
        if baseline:
            axes = panels[1].draw(figure, left, panels[0].height)
            scores = annotator_scores(baseline)
            axes.plot(scores, [0.5] * len(scores), gid="annotators", **_MARKS["annotator"])
            # Row by row, since a system that is scored on less has a baseline of its own.
            line = [baseline.value, *(x.baseline if x else math.nan for x in tests)]
            ends = [(x, y) for row, x in enumerate(line) for y in (row, row + 1)]
            axes.plot(*zip(*ends, strict=True), gid="baseline", **_MARKS["baseline"])
            for row, test in enumerate(tests, 1):
                if test:
                    axes.plot(test.score, row + 0.5, gid=f"same-test-{row}", **_MARKS["same-test"])
    return drawing.with_title(figure, campaign.title)


def plot_bars(panel: Panel, shown: list[Bar]) -> Figure:
    """One panel alone, with the marks that its legend names."""
    left = max(drawing.text_width(row[0]) for row in panel.rows) + 0.25
    width = left + _WIDTH + panel.column * len(panel.headers) + 0.15
    with drawing.new_figure(width, panel.height, layout="none") as figure:
        axes = panel.draw(figure, left, 0)
        for number, bar in enumerate(shown):
            _draw(axes, number, bar, "bounds" in panel.legend, False, "sampling" in panel.legend)
    return figure


@dataclass(frozen=True)
class Panel:
    title: str
    headers: list[str]
    rows: list[list[str]]
    """A name, and then a figure for each header."""
    scale: Scale
    legend: dict[str, str]

    @property
    def column(self) -> float:
        """The width of a column of figures."""
        return max(_COLUMN, *(drawing.text_width(x) + 0.1 for row in self.rows for x in row[1:]))

    @property
    def height(self) -> float:
        return _TOP + _ROW * len(self.rows) + 0.5 + _LINE * len(self.legend)

    def draw(self, figure: Figure, left: float, top: float) -> Axes:
        """Everything but the marks."""
        from matplotlib.lines import Line2D

        drawing.write(figure, 0.1, top + 0.2, self.title, weight="bold")
        axes = drawing.add_axes(figure, left, top + _TOP, _WIDTH, _ROW * len(self.rows))
        axes.set_xticks(self.scale.ticks, self.scale.labels)
        axes.set(xlim=self.scale.limits(0.02), ylim=(len(self.rows), 0), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        for row in range(0, len(self.rows), 2):
            axes.axhspan(row, row + 1, color="#f5f7f9", lw=0, zorder=0)
        heights = [-0.12, *(_ROW * (row + 0.5) for row in range(len(self.rows)))]
        step = self.column
        for y, (name, *cells) in zip(heights, [["", *self.headers], *self.rows], strict=True):
            drawing.write(figure, left - 0.1, top + _TOP + y, name, ha="right")
            for column, cell in enumerate(cells, 1):
                x = left + _WIDTH + step * column
                drawing.write(figure, x, top + _TOP + y, cell, ha="right")
        handles = [Line2D([], [], label=text, **_MARKS[mark]) for mark, text in self.legend.items()]
        corner = 0, 1 - (top + self.height) / figure.get_figheight()
        figure.legend(
            handles=handles, loc="lower left", bbox_to_anchor=corner, fontsize=8, numpoints=1
        )
        return axes


def _draw(
    axes: Axes, row: int, bar: Bar, two_lines: bool, other_score: bool, sampling: bool = True
) -> None:
    upper, lower = (row + 0.36, row + 0.7) if two_lines else (row + 0.5, row + 0.5)
    if bar.bounds[0] < bar.bounds[1]:
        axes.plot(bar.bounds, [upper] * 2, gid=f"bounds-{row}", **_BOUNDS)
    if sampling:
        axes.plot(bar.sampling, [lower] * 2, gid=f"sampling-{row}", **_SAMPLING)
    axes.plot(bar.expected, upper, gid=f"expected-{row}", **_EXPECTED)
    if other_score:
        axes.plot(bar.score, lower, **_OTHER_SCORE)
