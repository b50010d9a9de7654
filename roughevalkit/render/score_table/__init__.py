"""What `campaign --scores` shows. It is a campaign's report, in the words of tasks and scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render import campaign_tables, campaign_words
from roughevalkit.render.blocks import Block, Heading, Paragraph
from roughevalkit.render.campaign_cautions import HEADING
from roughevalkit.render.formats import Report
from roughevalkit.render.score_table import tables, words


def table_campaign_report(campaign: TableCampaign, by: Sequence[str] = ()) -> Report:
    """`by` adds the scores by `task`."""
    return Report(
        blocks=lambda: _blocks(campaign, by),
        data=campaign.to_dict,
        records=lambda: tables.records(campaign),
        own={"html": lambda: _html(campaign)},
    )


def _html(campaign: TableCampaign) -> str:
    # Only the page needs jinja2, which is slow to import.
    from roughevalkit.render.score_table.page import page

    return page(campaign)


def _blocks(campaign: TableCampaign, by: Sequence[str]) -> Iterator[Block]:
    if campaign.title:
        yield Heading(campaign.title)
    yield Heading("Who is ahead")
    yield Paragraph(" ".join([words.headline(campaign), *words.tally(campaign)]))
    yield from map(Paragraph, words.assumptions(campaign))
    if campaign.duels:
        for name in campaign.systems:
            yield Paragraph(campaign_words.standing(campaign, name, words.REASONS))
    if words.is_tested(campaign):
        yield Paragraph(words.method(campaign))
    if campaign.warnings:
        yield Heading(HEADING)
        yield from (Paragraph(f"{warning}.") for warning in campaign.warnings)
    yield Heading("Leaderboard")
    if notes := words.column_notes(campaign):
        yield Paragraph(" ".join(f"{term} {meaning}" for term, meaning in notes.items()))
    yield tables.leaderboard(campaign)
    if words.is_tested(campaign):
        yield from (tables.duels(campaign), Paragraph(words.duels_note(campaign)))
        yield campaign_tables.support(campaign, words.SUPPORT_TITLE)
    for table in tables.agreements(campaign):
        yield from (table, Paragraph(campaign_words.AGREEMENT_NOTE))
    if "task" in by:
        yield tables.by_task(campaign)
    hashed = f" (SHA-256 {campaign.table.sha256[:12]}...)" if campaign.table.sha256 else ""
    yield Paragraph(f"Read {words.size(campaign)} from {campaign.table.source}{hashed}.")
    yield Paragraph(f"Signature: {campaign.signature}")
