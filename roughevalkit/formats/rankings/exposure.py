"""Warns where a share of all votes says more about how often a pair met than about who won."""

from __future__ import annotations

import math

from roughevalkit.formats.rankings.votes import Rankings
from roughevalkit.problems import Log

# Pairs are seen very unequally if one met twice as often as another, and by more standard errors
# than chance usually gives.
_TIMES, _STANDARD_ERRORS = 2, 2.5


def warn_of_left_out(votes: Rankings, unranked: str, in_query: str, log: Log) -> None:
    """A ballot may leave an item out to reject it. A pairwise vote was never shown the item."""
    if votes.are_pairwise:
        meetings = votes.meetings()
        most = int(meetings.max())
        fewest = int(meetings.min(where=meetings > 0, initial=most))
        if most >= _TIMES * fewest and most - fewest > _STANDARD_ERRORS * math.sqrt(most + fewest):
            fault = "a share of all votes favours the pairs that met most"
            if unranked == "last":
                fault = "putting the unranked last favours the items that were shown most"
            log.warn(
                votes.source,
                f"pairs were compared very unequally, and {fault}; `rank consensus --confidence "
                "0.95` tests each pair on its own votes instead",
                found=f"from {fewest} to {most} votes a pair{in_query}",
            )
            return
    if unranked != "last":
        votes.warn_of_short_votes(log)
