"""Fills the template of a campaign's page."""

from __future__ import annotations

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render import (
    campaign_cautions,
    campaign_examples,
    campaign_humans,
    campaign_tables,
    campaign_words,
    wide_tables,
)
from roughevalkit.render.campaign import campaign_report
from roughevalkit.render.html import downloads, pictures
from roughevalkit.render.html.environment import environment
from roughevalkit.render.plots import plot_order, plot_pps
from roughevalkit.render.plots.bars import annotator_scores, bars, baseline_scale, scale_of
from roughevalkit.render.plots.leaderboard import plot_leaderboard
from roughevalkit.render.plots.triangle import system_triangles
from roughevalkit.render.score_notes import LABELS_DO_NOT_ADD_UP


def campaign_html(campaign: Campaign) -> str:
    """The whole report. One campaign always gives the same text."""
    shown, hasse = bars(campaign), pictures.hasse(campaign)
    # Where every system decides everything, each triangle is a point that says nothing new.
    triangles = system_triangles(campaign) if campaign_words.has_open_systems(campaign) else {}
    figures = {"leaderboard": plot_leaderboard(campaign)}
    if hasse:
        figures["order"] = plot_order(campaign)
    if triangles:
        figures["pps"] = plot_pps(campaign)
    breakdowns = [
        wide_tables.upright(table, by)
        for by in ("layer", "label", "subcorpus")
        for table in campaign_tables.breakdowns(campaign, by)
    ]
    template = environment().get_template("report.html.jinja")
    return template.render(
        campaign=campaign,
        ambiguous=campaign_words.is_ambiguous(campaign),
        bars=shown,
        scale=scale_of(shown),
        hasse=hasse,
        saved={name: downloads.of_figure(name, figure) for name, figure in figures.items()},
        unrounded=downloads.of_csv("leaderboard", campaign_report(campaign).text("csv")),
        cautions=campaign_cautions,
        triangles=triangles,
        plane=triangles and pictures.plane(triangles),
        panels=pictures.panels(triangles),
        breakdowns=breakdowns,
        annotators_coverage=campaign_tables.annotators_coverage(campaign),
        labels_note=LABELS_DO_NOT_ADD_UP * campaign_words.has_open_reference(campaign),
        annotator_scores=annotator_scores,
        baseline_scale=baseline_scale,
        examples=campaign_examples,
        humans=campaign_humans,
        words=campaign_words,
        tables=campaign_tables,
        wide_tables=wide_tables,
    )
