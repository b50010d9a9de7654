"""Fills the template of a campaign's page."""

from __future__ import annotations

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render import campaign_humans, campaign_tables, campaign_words
from roughevalkit.render.html import pictures, wide_tables
from roughevalkit.render.html.environment import environment
from roughevalkit.render.plots.bars import annotator_scores, bars, baseline_scale, scale_of
from roughevalkit.render.plots.triangle import system_triangles
from roughevalkit.render.score_notes import LABELS_DO_NOT_ADD_UP


def campaign_html(campaign: Campaign) -> str:
    """The whole report. One campaign always gives the same text."""
    shown, triangles = bars(campaign), system_triangles(campaign)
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
        hasse=pictures.hasse(campaign),
        triangles=triangles,
        plane=pictures.plane(triangles),
        panels=pictures.panels(triangles),
        breakdowns=breakdowns,
        annotators_coverage=campaign_tables.annotators_coverage(campaign),
        labels_note=LABELS_DO_NOT_ADD_UP * campaign_words.has_open_reference(campaign),
        annotator_scores=annotator_scores,
        baseline_scale=baseline_scale,
        humans=campaign_humans,
        words=campaign_words,
        tables=campaign_tables,
        wide_tables=wide_tables,
    )
