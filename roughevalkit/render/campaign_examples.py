"""Each system's examples, in words and tables."""

from __future__ import annotations

from collections.abc import Iterator

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render.blocks import Block, Command, Heading, Paragraph
from roughevalkit.render.excerpts import excerpts_table

HEADING = "Examples of mistakes"
POINTER = "--by examples shows sentences where each system is wrong and the leader right."


def introduction(campaign: Campaign) -> str:
    leader, second = list(campaign.systems)[:2]
    return (
        f"For each system, places where it is wrong and {leader}, which is listed first, is right. "
        f"{leader} itself is set against {second}. They are drawn at random, and do not show who "
        "is ahead."
    )


def title(campaign: Campaign, name: str) -> str:
    return f"{name} is wrong and {campaign.examples[name].rival} right"


def none_found(campaign: Campaign, name: str) -> str:
    rival = campaign.examples[name].rival
    return f"No place was found where {name} is sure to be wrong and {rival} sure to be right."


def before_command(campaign: Campaign, name: str) -> str:
    own = campaign.examples[name]
    if own.command:
        return f"This lists every difference, and calls broken what only {own.rival} finds:"
    if campaign.details[name].members or campaign.details[own.rival].members:
        return "For every difference, write the vote with `resolve`, and give it to `compare`."
    return "For every difference, give the two systems to `compare`."


def has_files(campaign: Campaign) -> bool:
    return any(own.files > 1 for result in campaign.systems.values() for own in result.inputs)


def blocks(campaign: Campaign) -> Iterator[Block]:
    if not campaign.examples:
        why = "the test set is secret" if campaign.secret else "this campaign has none"
        yield Paragraph(f"No examples are shown, as {why}.")
        return
    yield from (Heading(HEADING), Paragraph(introduction(campaign)))
    for name, own in campaign.examples.items():
        if own.excerpts:
            yield excerpts_table(own.excerpts, title(campaign, name), has_files(campaign))
        else:
            yield Paragraph(none_found(campaign, name))
        yield Paragraph(before_command(campaign, name))
        if own.command:
            yield Command(own.command)
