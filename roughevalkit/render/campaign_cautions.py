"""What a reader must know before trusting a campaign's figures."""

from __future__ import annotations

import math
from collections.abc import Iterator

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.problems import split_warning
from roughevalkit.render import campaign_words as words
from roughevalkit.render.figures import counted

HEADING = "Read with care"
_MOST_WARNINGS = 8
_REFERENCE = "the reference"
# The line on coverage says this better.
_MISSING_SENTENCE = ": sentence is not in "


def cautions(campaign: Campaign) -> list[str]:
    """Each says what is wrong, and with whose input. Missing sentences cost most, and lead."""
    of_inputs = list(_warnings(campaign))
    if rest := len(of_inputs[_MOST_WARNINGS:]):
        more = f"{counted(rest, 'more warning')}: the HTML and JSON reports list them all"
        of_inputs[_MOST_WARNINGS:] = [more]
    return [*_coverage(campaign), *campaign.warnings, *of_inputs]


def _coverage(campaign: Campaign) -> Iterator[str]:
    short = [
        # Rounded down, so that one missing sentence does not read as 100%.
        f"{name} has only {math.floor(1000 * own.coverage + 1e-9) / 10:g}%"
        for name, own in campaign.details.items()
        if own.coverage is not None and own.coverage < 1
    ]
    if short:
        fate = "The items of the rest count as missed, which lowers recall"
        if "|missing:skip|" in campaign.signature:
            fate = "The rest is skipped, so the scores are not on the same test"
        yield f"{words.and_list(short)} of the reference's sentences. {fate}"


def _warnings(campaign: Campaign) -> Iterator[str]:
    """Those that bear on the ranked layer. Systems that have the same one share a line."""
    references = [f"{own.source}: " for own in campaign.references]
    concerned: dict[str, dict[str, str]] = {}
    for name, result in campaign.systems.items():
        for warning in result.warnings:
            if warning in campaign.other_layer_warnings.get(name, ()):
                continue
            message, occurrences = split_warning(warning)
            if _MISSING_SENTENCE in message and (campaign.details[name].coverage or 1) < 1:
                continue
            is_shared = all(warning in own.warnings for own in campaign.systems.values())
            if is_shared and message.startswith(tuple(references)):
                who = _REFERENCE
                message = message.removeprefix(references[0] * (len(references) == 1))
            else:
                who, message = name, message.removeprefix(f"{campaign.details[name].source}: ")
            concerned.setdefault(message, {})[who] = occurrences
    for message, owners in concerned.items():
        named = [f"{who} ({where})" if where else who for who, where in owners.items()]
        is_everyone = len(owners) > 1 and named == list(campaign.systems)
        yield f"{'every system' if is_everyone else words.and_list(named)}: {message}"
