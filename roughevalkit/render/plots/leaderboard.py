"""The leaderboard as range bars, each with its sampling interval on a line of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from roughevalkit import drawing
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render import campaign_words as words
from roughevalkit.render.figures import percent
from roughevalkit.render.plots.bars import Bar, bars, scale_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# In inches.
_WIDTH, _ROW, _COLUMN, _TOP, _LINE = 4.0, 0.36, 0.72, 0.65, 0.19
_BOUNDS: dict[str, Any] = {"color": "#8fb4e0", "lw": 8, "solid_capstyle": "butt"}
_EXPECTED: dict[str, Any] = {"color": drawing.INK, "marker": "o", "ms": 5, "ls": ""}
_SAMPLING: dict[str, Any] = {"color": drawing.ORANGE, "lw": 1, "marker": "|", "ms": 5}
_OTHER_SCORE: dict[str, Any] = {"color": drawing.ORANGE, "marker": "D", "ms": 4, "ls": ""}


def plot_leaderboard(campaign: Campaign) -> Figure:
    from matplotlib.lines import Line2D

    shown, ambiguous = bars(campaign), words.is_ambiguous(campaign)
    other_score = ambiguous and campaign.settings.score != "expected"
    names = drawing.labels(bar.name for bar in shown)
    names = [name + " *" * (not bar.exact) for name, bar in zip(names, shown, strict=True)]
    headers = ["worst", "expected", "best"] if ambiguous else [words.measure_name(campaign)]
    marks = {"bounds": _BOUNDS, "expected": _EXPECTED, "sampling": _SAMPLING, "score": _OTHER_SCORE}
    legend = words.bar_legend(campaign)
    left, height = max(map(drawing.text_width, names)) + 0.25, _ROW * len(shown)
    size = (left + _WIDTH + _COLUMN * len(headers) + 0.15, _TOP + height + 0.5)

    with drawing.new_figure(size[0], size[1] + _LINE * len(legend), layout="none") as figure:
        title = drawing.label(words.leaderboard_title(campaign), 60)
        drawing.write(figure, 0.1, 0.2, title, weight="bold")
        axes, scale = drawing.add_axes(figure, left, _TOP, _WIDTH, height), scale_of(shown)
        axes.set_xticks(scale.ticks, scale.labels)
        axes.set(xlim=scale.limits(0.02), ylim=(len(shown), 0), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        rows = [(_TOP - 0.12, "", headers)]
        for number, (name, bar) in enumerate(zip(names, shown, strict=True)):
            _draw(axes, number, bar, ambiguous, other_score)
            own = campaign.range(bar.name)
            values = [own.worst, own.expected, own.best] if ambiguous else [own.expected]
            rows.append((_TOP + _ROW * (number + 0.5), name, list(map(percent, values))))
        for y, name, cells in rows:
            drawing.write(figure, left - 0.1, y, name, ha="right")
            for column, cell in enumerate(cells, 1):
                drawing.write(figure, left + _WIDTH + _COLUMN * column, y, cell, ha="right")
        handles = [Line2D([], [], label=text, **marks[mark]) for mark, text in legend.items()]
        figure.legend(handles=handles, loc="lower left", fontsize=8, numpoints=1)
    return figure


def _draw(axes: Axes, row: int, bar: Bar, two_lines: bool, other_score: bool) -> None:
    upper, lower = (row + 0.36, row + 0.7) if two_lines else (row + 0.5, row + 0.5)
    if row % 2 == 0:
        axes.axhspan(row, row + 1, color="#f5f7f9", lw=0, zorder=0)
    if bar.bounds[0] < bar.bounds[1]:
        axes.plot(bar.bounds, [upper] * 2, gid=f"bounds-{row}", **_BOUNDS)
    axes.plot(bar.sampling, [lower] * 2, gid=f"sampling-{row}", **_SAMPLING)
    axes.plot(bar.expected, upper, gid=f"expected-{row}", **_EXPECTED)
    if other_score:
        axes.plot(bar.score, lower, **_OTHER_SCORE)
