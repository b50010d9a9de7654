"""What `campaign` prints: blocks for people, and records for CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from roughevalkit.campaigns.campaign import Campaign, leaderboard_row
from roughevalkit.render import campaign_cautions as cautions
from roughevalkit.render import campaign_examples as examples
from roughevalkit.render import campaign_humans as humans
from roughevalkit.render import campaign_tables as tables
from roughevalkit.render import campaign_words as words
from roughevalkit.render.blocks import Block, Heading, Paragraph
from roughevalkit.render.formats import Report
from roughevalkit.render.score_notes import LABELS_DO_NOT_ADD_UP
from roughevalkit.render.wide_tables import upright


def campaign_report(campaign: Campaign, by: Sequence[str] = ()) -> Report:
    """`by` adds the breakdowns by `layer`, `label` or `subcorpus`, the widest `choices`, and
    the `examples`."""
    return Report(
        blocks=lambda: _blocks(campaign, by),
        data=campaign.to_dict,
        records=lambda: _records(campaign),
        own={"html": lambda: _html(campaign)},
    )


def _html(campaign: Campaign) -> str:
    # Only the page needs jinja2, which is slow to import.
    from roughevalkit.render.html import campaign_html

    return campaign_html(campaign)


def _blocks(campaign: Campaign, by: Sequence[str]) -> list[Block]:
    return [
        *([Heading(campaign.title)] if campaign.title else []),
        *_findings(campaign),
        *_cautions(campaign),
        *_figures(campaign),
        *_annotators(campaign),
        *(block for part in dict.fromkeys(by) for block in _breakdown(campaign, part)),
        *[Paragraph(examples.POINTER)] * bool(campaign.examples and "examples" not in by),
        tables.inputs(campaign, digits=12),
        *words.how_read(campaign),
        Paragraph(f"Signature: {campaign.signature}"),
    ]


def _findings(campaign: Campaign) -> Iterator[Block]:
    yield Heading("Who is ahead")
    yield Paragraph(" ".join([words.headline(campaign), *words.open_choice_note(campaign)]))
    if campaign.duels:
        yield Paragraph(" ".join(words.tally(campaign)))
        yield from (Paragraph(words.standing(campaign, name)) for name in campaign.systems)
        yield Paragraph(words.method(campaign))
    yield from map(Paragraph, words.top_picks(campaign))
    for name, error in campaign.failures.items():
        yield Paragraph(f"{name} could not be scored: {error}")


def _cautions(campaign: Campaign) -> list[Block]:
    found = [Paragraph(f"{text}.") for text in cautions.cautions(campaign)]
    return [Heading(cautions.HEADING), *found] if found else []


def _figures(campaign: Campaign) -> Iterator[Block]:
    yield Heading("Leaderboard")
    if notes := words.column_notes(campaign):
        yield Paragraph(" ".join(f"{term} {meaning}" for term, meaning in notes.items()))
    yield tables.leaderboard(campaign)
    yield Paragraph(words.sampling_note(campaign))
    yield from tables.precision_and_recall(campaign)
    yield from humans.pointer(campaign)
    if tables.has_votes(campaign):
        yield tables.support(campaign)
    if campaign.nested:
        yield from (tables.nested(campaign), Paragraph(words.NESTING_NOTE))
    for table in tables.agreements(campaign):
        yield from (table, Paragraph(words.AGREEMENT_NOTE))


def _annotators(campaign: Campaign) -> Iterator[Block]:
    if campaign.agreement or campaign.human_baseline:
        yield Heading(humans.HEADING)
    if campaign.human_baseline:
        yield humans.finding(campaign, campaign.human_baseline)
    yield from humans.details(campaign)


def _breakdown(campaign: Campaign, by: str) -> list[Block]:
    found: list[Block]
    if by == "examples":
        return list(examples.blocks(campaign))
    if by == "choices" and campaign.secret:
        return [Paragraph("The widest choices are withheld, as the test set is secret.")]
    if by == "choices":
        found = [tables.widest(campaign, name) for name, x in campaign.details.items() if x.widest]
        return found or [Paragraph("No choice widens a system's bounds.")]
    found = [upright(table, by) for table in tables.breakdowns(campaign, by)]
    if found and by == "label" and words.has_open_reference(campaign):
        found.append(Paragraph(LABELS_DO_NOT_ADD_UP))
    return found or [Paragraph(f"There is no breakdown by {by}, since there are not several.")]


def _records(campaign: Campaign) -> list[dict[str, Any]]:
    """The leaderboard, and a row with its error for each system that could not be scored."""
    rows = [leaderboard_row(campaign, name) | {"failure": None} for name in campaign.systems]
    rows += [{"system": name, "failure": error} for name, error in campaign.failures.items()]
    return [row | {"signature": campaign.signature} for row in rows]


def all_warnings(campaign: Campaign, every_layer: bool = False) -> list[str]:
    """A warning that all systems have is about the reference: it comes once, with no name."""
    common = set.intersection(*(set(result.warnings) for result in campaign.systems.values()))
    own = (
        warning if warning in common else f"{name}: {warning}"
        for name, result in campaign.systems.items()
        for warning in result.warnings
        if every_layer or warning not in campaign.other_layer_warnings.get(name, ())
    )
    return [*dict.fromkeys(own), *campaign.warnings]
