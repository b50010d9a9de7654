"""PPS triangles in one plane, with the names in a column beside it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.ranking.layout import spread
from roughevalkit.render.plots.triangle import ACROSS, UP, Triangle, draw, key, set_scales

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Colour, line and marker. More triangles than these would hide one another.
_OPEN_STYLES = [(drawing.BLUE, "-", "s"), (drawing.ORANGE, "--", "^"), ("#1b7355", ":", "D")]
_POINT_STYLE = (drawing.INK, "-", "o")
# In inches.
_LEFT, _LEADER, _ROW, _LINE = 0.55, 0.4, 0.19, 0.17


def fits_one_plane(triangles: Mapping[str, Triangle]) -> bool:
    return sum(own.is_open for own in triangles.values()) <= len(_OPEN_STYLES)


def plot_plane(triangles: Mapping[str, Triangle], title: str | None = None) -> Figure:
    """With no title it is for a page, whose caption and table give the key and the bounds."""
    everyone = list(triangles.values())
    names = drawing.labels(triangles, longest=28)
    any_open = any(own.is_open for own in everyone)
    texts = [
        f"{name} ({own.bounds})" if title or not (any_open and own.corners) else name
        for name, own in zip(names, everyone, strict=True)
    ]
    width = 2.4 if any_open else 1.4
    height = max(2.7, _ROW * (len(everyone) + 1))
    notes = key(everyone) if title else []
    heading = drawing.label(title or "", 55)
    top = 0.45 if title else 0.1
    across = _LEFT + width + _LEADER + 0.2 + max(map(drawing.text_width, texts))
    across = max([across, *(1.2 * drawing.text_width(heading) + 0.2, 4.4) * bool(title)])
    foot = top + height + 0.45

    with drawing.new_figure(across, foot + _LINE * (len(notes) + bool(notes)), "none") as figure:
        axes = drawing.add_axes(figure, _LEFT, top, width, height)
        set_scales(axes, everyone, most_steps=7)
        axes.set(xlabel=ACROSS, ylabel=UP)
        unused = iter(_OPEN_STYLES)
        styles = [next(unused) if own.is_open else _POINT_STYLE for own in everyone]
        heights = _label_heights(everyone, axes.get_ylim(), _ROW / height)
        inch = (axes.get_xlim()[1] - axes.get_xlim()[0]) / width
        for triangle, style, text, y in zip(everyone, styles, texts, heights, strict=True):
            draw(axes, triangle, *style)
            if triangle.corners:
                _lead(axes, triangle, (1 + (_LEADER + 0.06) * inch, y), style)
            axes.text(1 + (_LEADER + 0.16) * inch, y, text, va="center", color=style[0])
        if title:
            drawing.write(figure, 0.1, 0.2, heading, weight="bold")
        for number, note in enumerate(notes, 1):
            drawing.write(figure, 0.1, foot + _LINE * number, note, size=8, color=drawing.MUTED)
    return figure


def _lead(
    axes: Axes, triangle: Triangle, end: tuple[float, float], style: tuple[str, str, str]
) -> None:
    """A line from the best precision to the name, where the apex's marker is repeated."""
    colour, _, marker = style
    axes.plot([1, end[0]], [triangle.best, end[1]], color=drawing.MUTED, lw=0.5, clip_on=False)
    if triangle.is_open and triangle.apex:
        axes.plot(*end, marker=marker, color=colour, ms=5, clip_on=False)


def _label_heights(
    triangles: list[Triangle], limits: tuple[float, float], row_share: float
) -> list[float]:
    """As near each one's best precision as they can be, a row apart and within the limits."""
    low, high = limits
    row = row_share * (high - low)
    wanted = [own.best if own.corners else low for own in triangles]
    upwards = sorted(range(len(wanted)), key=lambda n: (wanted[n], -n))
    spots = spread([wanted[n] for n in upwards], [row] * len(wanted))
    heights = [0.0] * len(wanted)
    for below, (n, spot) in enumerate(zip(upwards, spots, strict=True)):
        above = len(wanted) - 1 - below
        heights[n] = min(max(spot, low + row * (below + 0.5)), high - row * (above + 0.5))
    return heights
