"""The leaderboard of a table of scores as range bars."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render.plots.bars import Bar
from roughevalkit.render.plots.leaderboard import Panel, plot_bars
from roughevalkit.render.score_table import tables, words
from roughevalkit.render.score_table.numbers import ScoreScale

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def bars(campaign: TableCampaign) -> list[Bar]:
    found = []
    for name, own in campaign.systems.items():
        ends, mean = (min(own.worst, own.best), max(own.worst, own.best)), own.expected
        found.append(Bar(name, True, ends, mean, mean, own.interval or (mean, mean)))
    return found


def scale_of(shown: list[Bar]) -> ScoreScale:
    return ScoreScale.around(x for bar in shown for x in (*bar.bounds, *bar.sampling))


def plot_means(campaign: TableCampaign) -> Figure:
    shown, cells = bars(campaign), tables.means(campaign)
    for name, own in cells.items() if campaign.duels else ():
        own["place"] = words.places(campaign, name)
    labelled = zip(drawing.labels(cells), cells.values(), strict=True)
    rows = [[label, *own.values()] for label, own in labelled]
    headers, title = list(cells[shown[0].name]), words.leaderboard_title(campaign)
    panel = Panel(title, headers, rows, scale_of(shown), words.bar_legend(campaign))
    return drawing.with_title(plot_bars(panel, shown), campaign.title)
