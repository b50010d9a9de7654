"""Fills the report's template."""

from __future__ import annotations

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render import campaign_tables, campaign_words
from roughevalkit.render.figures import counted, percent
from roughevalkit.render.html import pictures, wide_tables
from roughevalkit.render.plots.bars import bars, scale_of
from roughevalkit.render.plots.triangle import system_triangles
from roughevalkit.render.score_notes import LABELS_DO_NOT_ADD_UP
from roughevalkit.render.text import visible


def campaign_html(campaign: Campaign) -> str:
    """The whole report. One campaign always gives the same text."""
    shown, triangles = bars(campaign), system_triangles(campaign)
    breakdowns = [
        wide_tables.upright(table, by)
        for by in ("layer", "label", "subcorpus")
        for table in campaign_tables.breakdowns(campaign, by)
    ]
    template = _environment().get_template("report.html.jinja")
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
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("roughevalkit.render.html"),
        autoescape=True,
        finalize=_as_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        words=campaign_words, tables=campaign_tables, wide_tables=wide_tables, counted=counted
    )
    environment.filters["percent"] = percent
    return environment


def _as_visible(value: object) -> object:
    """HTML escaping keeps direction overrides, which reverse text, and unencodable surrogates."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
