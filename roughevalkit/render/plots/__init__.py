"""The figures of a score and of a campaign. matplotlib loads only when one is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.campaigns.campaign import Campaign, Standings
from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.ranking.hasse_plot import plot_hasse
from roughevalkit.render.campaign_words import ORDER_KEY
from roughevalkit.render.plots.leaderboard import plot_leaderboard
from roughevalkit.render.plots.panels import plot_panels
from roughevalkit.render.plots.plane import fits_one_plane, plot_plane
from roughevalkit.render.plots.sweep import plot_sweep
from roughevalkit.render.plots.triangle import Triangle, system_triangles
from roughevalkit.scoring.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["campaign_figures", "plot_sweep", "plot_triangle"]


def plot_triangle(result: Result) -> Figure:
    """One system's potential performance space, in a panel for each layer."""
    triangles = {name: Triangle.of(scores) for name, scores in result.layers.items()}
    return plot_panels(triangles, "Potential performance space", with_others=False)


def campaign_figures(campaign: Campaign | TableCampaign) -> dict[str, Figure]:
    """The `leaderboard`, the Hasse diagram of the confident `order`, and the `pps` triangles.

    A table of scores has no triangles.
    """
    if isinstance(campaign, TableCampaign):
        # It builds on this package, and so cannot be imported before it.
        from roughevalkit.render.score_table.figures import plot_means

        return {"leaderboard": plot_means(campaign), "order": plot_order(campaign)}
    return {
        "leaderboard": plot_leaderboard(campaign),
        "order": plot_order(campaign),
        "pps": plot_pps(campaign),
    }


def plot_order(campaign: Standings) -> Figure:
    return drawing.with_title(plot_hasse(campaign.confident, ORDER_KEY), campaign.title)


def plot_pps(campaign: Campaign) -> Figure:
    triangles = system_triangles(campaign)
    title = f"Potential performance space of {campaign.settings.layer}"
    if fits_one_plane(triangles):
        return drawing.with_title(plot_plane(triangles, title), campaign.title)
    return drawing.with_title(plot_panels(triangles, title, with_others=True), campaign.title)
