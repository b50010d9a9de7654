"""The picture of an order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit import drawing
from roughevalkit.arrays import Floats, count, ints, largest
from roughevalkit.errors import InputError
from roughevalkit.ranking.layout import lay_out
from roughevalkit.ranking.order import PartialOrder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ITEMS, MOST_EDGES = 300, 3000
# In inches.
_BOX_HEIGHT, _PADDING, _MARGIN, _PAGE_WIDTH, _LINE = 0.25, 0.2, 0.15, 6.5, 0.18


@dataclass(frozen=True)
class _Placed:
    """Points are x and y in inches from the top left."""

    centres: Floats
    routes: list[Floats]
    size: Floats


def plot_hasse(order: PartialOrder, notes: Sequence[str] = ()) -> Figure:
    """Arrows lead from better to worse: downwards, or to the right if that is narrower.

    `notes` are lines of text to write below.
    """
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.patches import Rectangle

    covers = order._relation.covers if len(order.items) <= MOST_ITEMS else []
    edges = [(upper, lower) for upper, below in enumerate(covers) for lower in below.tolist()]
    if not covers or len(edges) > MOST_EDGES:
        raise InputError(
            f"a picture holds 1 to {MOST_ITEMS} items and at most {MOST_EDGES:,} edges; "
            "for a larger order, use the DOT output"
        )
    names = drawing.labels(order.items)
    boxes = np.array([(drawing.text_width(name) + _PADDING, _BOX_HEIGHT) for name in names])
    placed = _place(edges, boxes, along=1)
    if placed.size[0] > _PAGE_WIDTH:
        placed = min(placed, _place(edges, boxes, along=0), key=lambda own: own.size[0])
    width, height = placed.size
    across = max([width, *(drawing.text_width(note) + 2 * _MARGIN for note in notes)])

    with drawing.new_figure(across, height + _LINE * len(notes), layout="none") as figure:
        for number, note in enumerate(notes):
            top = height + _LINE * (number + 0.2)
            drawing.write(figure, _MARGIN, top, note, size=8, color=drawing.MUTED)
        axes = drawing.add_axes(figure, (across - width) / 2, 0, width, height)
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        axes.add_collection(LineCollection(placed.routes, colors=drawing.MUTED, linewidths=0.7))
        heads = list(map(_arrow_head, placed.routes))
        axes.add_collection(PolyCollection(heads, facecolors=drawing.MUTED, linewidths=0))
        for name, centre, box in zip(names, placed.centres, boxes, strict=True):
            corner = tuple(centre - box / 2)
            axes.add_patch(Rectangle(corner, *box, fc=drawing.PALE_BLUE, ec=drawing.BLUE, lw=0.8))
            axes.text(centre[0], centre[1], name, ha="center", va="center")
    return figure


def _place(edges: list[tuple[int, int]], boxes: Floats, along: int) -> _Placed:
    """`along` is the axis on which levels follow one another."""
    layout = lay_out(edges, boxes[:, 1 - along].tolist(), gap=0.16 if along else 0.08)
    level, items = ints(layout.level), len(boxes)
    depth = largest(level[:items], boxes[:, along], int(level.max()) + 1)
    # Crowded steps get more room, so that their edges can be told apart.
    crossing = count(level[[node for nodes in layout.routes for node in nodes[:-1]]], len(depth))
    step = depth + np.minimum(0.2 + 0.025 * crossing, 0.7)
    middle = np.cumsum(step) - step + depth / 2
    centres = np.zeros((len(level), 2))
    centres[:, along], centres[:, 1 - along] = middle[level], layout.across
    half = np.vstack([boxes / 2, np.zeros((len(level) - items, 2))])
    centres += _MARGIN - (centres - half).min(axis=0)
    axis = np.eye(2)[along]

    def route(nodes: list[int]) -> Floats:
        points = [centres[nodes[0]] + axis * half[nodes[0]]]
        for upper, lower in pairwise(nodes):
            points.append(centres[upper] + axis * depth[level[upper]] / 2)
            points.append(centres[lower] - axis * depth[level[lower]] / 2)
        end = centres[nodes[-1]] - axis * half[nodes[-1]]
        return np.array(points if np.allclose(end, points[-1]) else [*points, end])

    routes = list(map(route, layout.routes))
    return _Placed(centres[:items], routes, (centres + half).max(axis=0) + _MARGIN)


def _arrow_head(route: Floats) -> Floats:
    way = route[-1] - route[-2]
    way = way / np.hypot(*way) * 0.07
    normal = np.array([-way[1], way[0]]) * 0.35
    return np.array([route[-1], route[-1] - way + normal, route[-1] - way - normal])
