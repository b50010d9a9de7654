"""What an oracle gains for how much ambiguity, in two panels for each layer."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.errors import InputError
from roughevalkit.render.sweep import measure_name, shown_layers
from roughevalkit.scoring.sweep_result import Sweep, SweepRow

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_TICKS = 10


def plot_sweep(sweep: Sweep) -> Figure:
    """For each layer, the worst, top and best score by setting, above the mean set size and D."""
    names = shown_layers(sweep)
    if not names:
        raise InputError("neither side has any item")
    rows = sorted(sweep.rows, key=lambda row: row.setting, reverse=sweep.over == "threshold")
    columns = min(len(names), 3)
    lines = math.ceil(len(names) / columns)
    with drawing.new_figure(max(4.9 * columns, 5.6), 4.4 * lines) as figure:
        grid = figure.add_gridspec(2 * lines, columns, height_ratios=[2, 1] * lines)
        for number, name in enumerate(names):
            line, column = divmod(number, columns)
            above = figure.add_subplot(grid[2 * line, column])
            below = figure.add_subplot(grid[2 * line + 1, column], sharex=above)
            _draw_scores(above, sweep, rows, name)
            _draw_ambiguity(below, sweep, rows, name)
    return figure


def _draw_scores(axes: Axes, sweep: Sweep, rows: list[SweepRow], name: str) -> None:
    ranges = [row.layers[name].measures[sweep.measure] for row in rows]
    best, top, worst = ([100 * getattr(x, end) for x in ranges] for end in ("best", "top", "worst"))
    axes.fill_between(range(len(rows)), worst, best, color=drawing.PALE_BLUE)
    axes.plot(best, "^-", color=drawing.BLUE, markersize=5, label="best")
    axes.plot(top, "o-", color=drawing.INK, markersize=3.5, label="top")
    axes.plot(worst, "v-", color=drawing.ORANGE, markersize=5, label="worst")
    is_exact = all(row.layers[name].exact for row in rows)
    axes.set_title(
        drawing.label(name) + " (outer bounds)" * (not is_exact), loc="left", weight="bold"
    )
    axes.set_ylabel(f"{measure_name(sweep)} (%)")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, columnspacing=1)
    axes.tick_params(labelbottom=False)
    axes.grid()
    _keep_to_percentages(axes)


def _draw_ambiguity(axes: Axes, sweep: Sweep, rows: list[SweepRow], name: str) -> None:
    sizes = [row.mean_set_size[name] for row in rows]
    decided = [row.layers[name].decision.value for row in rows]
    axes.plot(
        [math.nan if x is None else x for x in sizes], "s-", color=drawing.INK, markersize=3.5
    )
    axes.set_ylabel(f"set size per\n{sweep.set_units[name]} (solid)")
    axes.set_xlabel(sweep.over)
    # Settings stand at equal steps, as no one scale suits 0.5, 0.001 and 0.
    ticks = range(0, len(rows), math.ceil(len(rows) / _MOST_TICKS))
    axes.set_xticks(ticks, [f"{rows[n].setting:g}" for n in ticks])
    axes.grid()
    right = axes.twinx()
    shares = [math.nan if x is None else 100 * x for x in decided]
    right.plot(shares, "o--", color=drawing.MUTED, markersize=3.5, fillstyle="none")
    right.set_ylabel("D (%, dashed)", color=drawing.MUTED)
    right.spines["right"].set_visible(True)
    _keep_to_percentages(right)


def _keep_to_percentages(axes: Axes) -> None:
    low, high = axes.get_ylim()
    axes.set_yticks([x for x in axes.get_yticks() if max(low, 0) <= x <= min(high, 100 + 1e-9)])
