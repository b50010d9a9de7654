"""The tables of a campaign on scores, for every format that shows blocks."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from roughevalkit.campaigns.campaign import Duel
from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render import campaign_tables
from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import UNDEFINED
from roughevalkit.render.score_table import words
from roughevalkit.render.score_table.numbers import number_style

# With more systems than this, only the neighbours on the leaderboard get a row.
_MOST_FOR_ALL_DUELS = 8


def records(campaign: TableCampaign) -> list[dict[str, Any]]:
    return [row | {"signature": campaign.signature} for row in campaign.rows()]


def means(campaign: TableCampaign) -> dict[str, dict[str, str]]:
    """By system, its cells under their headers."""
    shown = number_style(campaign)
    headers = {"mean": "expected"}
    if words.gaps(campaign):
        headers = {key: key for key in ("worst", "expected", "best")}
    return {
        name: {header: shown(getattr(own, key)) for header, key in headers.items()}
        for name, own in campaign.systems.items()
    }


def leaderboard(campaign: TableCampaign) -> Table:
    shown, has_gaps = number_style(campaign), words.gaps(campaign)
    rows = []
    for name, figures in means(campaign).items():
        own, row = campaign.systems[name], {"system": name}
        if campaign.duels:
            row["place"] = words.places(campaign, name)
        row |= figures
        if has_gaps:
            row["missing"] = str(len(own.missing))
        if words.has_intervals(campaign):
            row["sampling interval"] = _interval(own.interval, shown)
        rows.append(row)
    cells = [list(row.values()) for row in rows]
    return Table.numbers(list(rows[0]), cells, words.leaderboard_title(campaign))


def _interval(ends: tuple[float, float] | None, shown: Callable[[float], str]) -> str:
    """With no dash, since a score may be negative."""
    return " to ".join(map(shown, ends)) if ends else UNDEFINED


def duels(campaign: TableCampaign) -> Table:
    chosen, title = list(campaign.duels), "Duels"
    if len(campaign.systems) > _MOST_FOR_ALL_DUELS:
        chosen = [campaign.duel(*pair) for pair in pairwise(campaign.systems)]
        title = "Duels of neighbours (the JSON has every pair)"
    shown = number_style(campaign)
    rows = [
        [
            f"{duel.first} vs {duel.second}",
            shown(duel.difference or 0),
            _interval(duel.interval, shown),
            _won_and_lost(campaign, duel),
            f"{duel.p:.2g}",
            words.REASONS.get(duel.verdict, duel.verdict) + ", borderline" * duel.borderline,
        ]
        for duel in chosen
    ]
    headers = ["pair", "difference", "interval", "won:lost", "p", "verdict"]
    return Table(headers, rows, {1, 2, 3, 4}, title)


def _won_and_lost(campaign: TableCampaign, duel: Duel) -> str:
    first, second = (campaign.systems[name].scores.values() for name in (duel.first, duel.second))
    pairs = zip(first, second, strict=True)
    leads = [campaign.settings.sign * (a - b) for a, b in pairs if a is not None and b is not None]
    return f"{sum(lead > 0 for lead in leads)}:{sum(lead < 0 for lead in leads)}"


def by_task(campaign: TableCampaign) -> Table:
    shown = number_style(campaign)
    rows = [
        [name, *("missing" if score is None else shown(score) for score in own.scores.values())]
        for name, own in campaign.systems.items()
    ]
    return Table.numbers(["system", *campaign.tasks], rows, "Scores by task")


def agreements(campaign: TableCampaign) -> list[Table]:
    given = campaign.given_order
    return campaign_tables.agreement_tables({"the given order": given} if given else {})
