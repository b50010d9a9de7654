"""A potential performance space (PPS): decision across, precision up."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render.figures import bounds, percent
from roughevalkit.render.plots.scale import Scale
from roughevalkit.scoring.result import Scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Point = tuple[float, float]
ACROSS, UP = "decision D (%)", "precision (%)"


@dataclass(frozen=True)
class Triangle:
    decision: float | None
    decided_precision: float | None
    worst: float
    best: float
    exact: bool

    @classmethod
    def of(cls, scores: Scores) -> Triangle:
        decision, precision = scores.decision, scores.micro["precision"]
        return cls(
            decision.value, decision.precision, precision.worst, precision.best, scores.exact
        )

    @property
    def apex(self) -> Point | None:
        if self.decision is None or self.decided_precision is None:
            return None
        return self.decision, self.decided_precision

    @property
    def corners(self) -> list[Point]:
        """Empty for a system with no item, whose precision of 0 is only a convention for 0/0."""
        if self.decision is None:
            return []
        return [*filter(None, [self.apex]), (1, self.worst), (1, self.best)]

    @property
    def is_open(self) -> bool:
        """Whether it is more than a point."""
        return len(set(self.corners)) > 1

    @property
    def bounds(self) -> str:
        if self.decision is None:
            return "no item"
        return bounds(self.worst, self.best, "–") + "*" * (not self.exact)

    @property
    def summary(self) -> str:
        if self.decision is None:
            return "no item, so nothing to draw"
        return f"D {percent(self.decision).removesuffix('.00')}, precision {self.bounds}"


def system_triangles(campaign: Campaign) -> dict[str, Triangle]:
    return {name: Triangle.of(campaign.scores(name)) for name in campaign.systems}


def key(triangles: Collection[Triangle]) -> list[str]:
    """Short lines that explain a figure which stands alone."""
    lines = ["Nothing is left open: each triangle is a point at D = 100."]
    if any(own.is_open for own in triangles):
        lines = [
            "D: decided items / (decided items + choices left open).",
            "Marked corner: D, and the precision of the decisions made.",
            "Right edge: worst to best precision, with every choice resolved.",
        ]
    if any(own.decision == 0 for own in triangles):
        lines.append("With nothing decided, there is only a right edge.")
    if not all(own.exact for own in triangles):
        lines.append("* Outer bounds: the true ones lie within.")
    return lines


def set_scales(axes: Axes, triangles: Collection[Triangle], most_steps: int) -> None:
    """Scales that hold all the triangles."""
    corners = [corner for own in triangles for corner in own.corners]
    across = Scale.around((x for x, _ in corners), min(most_steps, 5))
    up = Scale.around((y for _, y in corners), most_steps)
    axes.set_xticks(across.ticks, across.labels, fontsize=8)
    axes.set_yticks(up.ticks, up.labels, fontsize=8)
    axes.set(xlim=across.limits(), ylim=up.limits())
    axes.tick_params(length=2, pad=2)
    axes.grid(visible=True)


def draw(
    axes: Axes, triangle: Triangle, colour: str = drawing.BLUE, line: str = "-", marker: str = "o"
) -> None:
    from matplotlib.patches import Polygon

    if not triangle.corners:
        return
    if triangle.is_open:
        axes.add_patch(Polygon(triangle.corners, fc=(colour, 0.14), ec=colour, ls=line, lw=1.2))
    if triangle.is_open or not triangle.apex:
        ends = [triangle.worst, triangle.best]
        # All right edges lie on one line, so the shorter goes on top.
        depth = 2.9 - (triangle.best - triangle.worst) / 2
        axes.plot([1, 1], ends, color=colour, lw=1.8, marker="_", ms=7, mew=1.4, zorder=depth)
    if triangle.apex:
        axes.plot(*triangle.apex, marker=marker, color=colour, ms=6, mec="white", mew=0.5, zorder=3)
