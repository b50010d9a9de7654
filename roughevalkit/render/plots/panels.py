"""PPS triangles as small multiples on shared axes, which stay legible however many there are."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.render.plots.triangle import ACROSS, UP, Triangle, draw, key, set_scales

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FAINT = "#c3cad3"
# In inches: the room around each panel, and a line of text.
_LEFT, _RIGHT, _ABOVE, _BELOW, _LINE = 0.4, 0.12, 0.48, 0.28, 0.17


def plot_panels(triangles: Mapping[str, Triangle], title: str, with_others: bool) -> Figure:
    """`with_others` repeats all the triangles in grey behind each."""
    everyone = list(triangles.values())
    columns = len(everyone) if len(everyone) <= 3 else min(5, math.ceil(len(everyone) ** 0.5))
    columns = max(columns, 1)
    width, height = {1: (3.9, 2.8), 2: (2.5, 2.1)}.get(columns, (1.75, 1.3))
    names = drawing.labels(triangles, longest=int(width * 13))
    width = max([width, *map(drawing.text_width, names)])
    cell = (_LEFT + width + _RIGHT, _ABOVE + height + _BELOW)
    notes = key(everyone) if everyone else ["There is no layer to draw."]
    notes += ["Grey: the other systems. All panels have the same axes."] * with_others
    left, top = 0.25, 0.35
    foot = top + math.ceil(len(everyone) / columns) * cell[1]

    size = (left + columns * cell[0], foot + 0.4 + _LINE * len(notes))
    with drawing.new_figure(*size, layout="none") as figure:
        drawing.write(figure, 0.1, 0.2, drawing.label(title, 55), weight="bold")
        for number, (name, triangle) in enumerate(zip(names, everyone, strict=True)):
            row, column = divmod(number, columns)
            x, y = left + column * cell[0] + _LEFT, top + row * cell[1] + _ABOVE
            drawing.write(figure, x, y - 0.28, name)
            drawing.write(figure, x, y - 0.11, triangle.summary, size=7.5, color=drawing.MUTED)
            axes = drawing.add_axes(figure, x, y, width, height)
            _panel(axes, triangle, everyone, with_others)
        if everyone:
            drawing.write(figure, 0.17, (top + foot) / 2, UP, rotation=90, ha="center")
            drawing.write(figure, (left + _LEFT + size[0]) / 2, foot + 0.06, ACROSS, ha="center")
        for number, note in enumerate(notes):
            y = foot + 0.38 + _LINE * number
            drawing.write(figure, 0.1, y, note, size=8, color=drawing.MUTED)
    return figure


def plot_panel(triangle: Triangle, everyone: Collection[Triangle]) -> Figure:
    """One panel with no heading, for a page that arranges the panels itself."""
    with drawing.new_figure(1.9, 1.6, layout="none") as figure:
        axes = drawing.add_axes(figure, 0.47, 0.05, 1.35, 1.18)
        _panel(axes, triangle, everyone, with_others=True)
        drawing.write(figure, 0.07, 0.64, UP, rotation=90, ha="center", size=8)
        drawing.write(figure, 1.15, 1.5, ACROSS, ha="center", size=8)
    return figure


def _panel(
    axes: Axes, triangle: Triangle, everyone: Collection[Triangle], with_others: bool
) -> None:
    from matplotlib.collections import PolyCollection

    set_scales(axes, everyone, most_steps=5)
    if with_others:
        axes.grid(visible=False)
        outlines = [own.corners for own in everyone if own.is_open]
        axes.add_collection(
            PolyCollection(outlines, facecolors="none", edgecolors=_FAINT, linewidths=0.5)
        )
        points = [own.best for own in everyone if own.corners and not own.is_open]
        axes.plot([1] * len(points), points, ".", color=_FAINT, ms=4)
    draw(axes, triangle)
