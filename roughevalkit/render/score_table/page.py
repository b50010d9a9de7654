"""Fills the template of the page of a table of scores."""

from __future__ import annotations

from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render import campaign_cautions, campaign_tables, campaign_words, wide_tables
from roughevalkit.render.html import downloads, pictures
from roughevalkit.render.html.environment import environment
from roughevalkit.render.plots import plot_order
from roughevalkit.render.records import to_csv
from roughevalkit.render.score_table import figures, tables, words
from roughevalkit.render.score_table.numbers import number_style


def page(campaign: TableCampaign) -> str:
    """The whole report. One campaign always gives the same text."""
    bars, hasse = figures.bars(campaign), pictures.hasse(campaign)
    drawn = {"leaderboard": figures.plot_means(campaign)}
    if hasse:
        drawn["order"] = plot_order(campaign)
    template = environment().get_template("score_table.html.jinja")
    return template.render(
        campaign=campaign,
        bars=bars,
        scale=figures.scale_of(bars),
        shown=number_style(campaign),
        hasse=hasse,
        saved={name: downloads.of_figure(name, figure) for name, figure in drawn.items()},
        unrounded=downloads.of_csv("leaderboard", to_csv(tables.records(campaign))),
        care=campaign_cautions.HEADING,
        words=words,
        shared_words=campaign_words,
        own_tables=tables,
        tables=campaign_tables,
        wide_tables=wide_tables,
    )
