"""How a campaign is shown: under which title, and with how much of the test set.

A system's file holds the reference's text too, so a secret one may quote from no input at all.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.errors import OptionError
from roughevalkit.problems import split_warning

WITHHELD = (
    "the reason is withheld, as it may quote the test set; `roughevalkit score` on this system "
    "gives it"
)
# What `repr` writes. An apostrophe within or after a word opens nothing.
_QUOTED = r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_QUOTATIONS = re.compile(rf"(?<![\w`]){_QUOTED}(?:, {_QUOTED})*")
_PLACE = re.compile(r".*?:\d+: ")


def check_presentation(title: str | None, examples: int) -> None:
    if title is not None and not isinstance(title, str):
        raise OptionError(f"title is {title!r}; give a text")
    if not (isinstance(examples, Integral) and examples >= 0):
        raise OptionError(f"examples is {examples!r}; give a whole number, or 0 for none")


def presented(campaign: Campaign, title: str | None, examples: int | None) -> Campaign:
    """With at most `examples` for each system. None leaves either as it is."""
    if title is not None:
        campaign = replace(campaign, title=title.strip() or None)
    if examples == 0:
        return _without_text(campaign)
    fewer = {n: replace(x, excerpts=x.excerpts[:examples]) for n, x in campaign.examples.items()}
    return replace(campaign, examples=fewer)


def _without_text(campaign: Campaign) -> Campaign:
    """With no example, no widest choice, and no quotation in a warning or an error."""
    if campaign.secret:
        return campaign
    return replace(
        campaign,
        secret=True,
        examples={},
        warnings=_unquoted(campaign.warnings),
        other_layer_warnings={
            name: _unquoted(own) for name, own in campaign.other_layer_warnings.items()
        },
        systems={
            name: replace(own, warnings=_unquoted(own.warnings))
            for name, own in campaign.systems.items()
        },
        details={name: replace(own, widest=()) for name, own in campaign.details.items()},
        failures={name: withheld(error) for name, error in campaign.failures.items()},
    )


def withheld(error: str) -> str:
    """Only its file and line, since a parser's message can hold text outside any quotes."""
    place = _PLACE.match(error)
    is_plain = place and not re.search(r"""['"]|: .""", place[0])
    return (place[0] if place and is_plain else "") + WITHHELD


def _unquoted(warnings: Iterable[str]) -> tuple[str, ...]:
    found = []
    for warning in warnings:
        message, occurrences = split_warning(warning)
        message = _QUOTATIONS.sub("[withheld]", message)
        found.append(f"{message} ({occurrences})" if occurrences else message)
    return tuple(found)
