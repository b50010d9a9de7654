"""What a leaderboard draws for each system, in a figure or in HTML."""

from __future__ import annotations

from dataclasses import dataclass

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.humans import HumanBaseline
from roughevalkit.render.plots.scale import Scale


@dataclass(frozen=True)
class Bar:
    name: str
    exact: bool
    bounds: tuple[float, float]
    """The smaller one first: for an error, that is the best."""
    expected: float
    score: float
    """The one by which systems are listed, and which the sampling interval is about."""
    sampling: tuple[float, float]


def bars(campaign: Campaign) -> list[Bar]:
    found, by = [], campaign.settings.score
    for name, details in campaign.details.items():
        own, exact = campaign.range(name), campaign.scores(name).exact
        ends = (min(own.worst, own.best), max(own.worst, own.best))
        score = details.pooled if by == "pooled" else getattr(own, by)
        found.append(Bar(name, exact, ends, own.expected, score, details.intervals[by]))
    return found


def scale_of(shown: list[Bar]) -> Scale:
    return Scale.around((x for bar in shown for x in (*bar.bounds, bar.score, *bar.sampling)), 7)


def annotator_scores(baseline: HumanBaseline) -> list[float]:
    """Sorted, with one mark for those that would be drawn on top of each other."""
    return sorted({round(own, 4) for own in baseline.annotators.values() if own is not None})


def baseline_scale(baseline: HumanBaseline) -> Scale:
    tests = (x for own in baseline.systems.values() if own for x in (own.score, own.baseline))
    return Scale.around([baseline.value, *annotator_scores(baseline), *tests], 7)
