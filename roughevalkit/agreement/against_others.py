"""Each annotator's counts against the vote of the rest, with ties sharing equally."""

from __future__ import annotations

import numpy as np

from roughevalkit.agreement.matching import compare, neighbouring_seats
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Copies, Votes
from roughevalkit.arrays import Floats, add_up_steadily, count, joined, largest


def against_others(panel: Panel) -> Floats:
    """By annotator: the mean matches, their own items, and the vote's."""
    if panel.is_certain and panel.matches_by_identity and panel.has_one_entry_per_place:
        first = panel.place[1]
        if panel.extent.take(first).regions()[1] == len(first):
            return _by_counting(panel)
    counts = np.zeros((panel.annotators, 3))
    for own, other in neighbouring_seats(panel):
        votes = Votes.of(panel, panel.seat_annotator[own], other)
        seats = np.unique(own)
        hyp = Copies.of(panel, panel.seat_annotator[seats], seats)
        group = joined([hyp.copy, votes.said.copy])
        found = compare(panel, hyp, votes.said, votes.ballots, group, len(counts), keep_top=True)
        counts += found.fixed + found.top
    return counts


def _by_counting(panel: Panel) -> Floats:
    """Where places do not overlap and each has one item or none from everyone, as ratings have.

    Taking one ballot away changes a place's vote only if it was for a leading answer, so the two
    highest counts are all that is needed.
    """
    place, first = panel.place
    places, sentence = len(first), panel.items.sentence[first]
    viewers = panel.viewers[sentence]
    # An answer is an item, or after all items a place's "nothing".
    votes = count(panel.entry_item, len(place))
    blank = viewers - np.bincount(place, votes, places).astype(np.int64)
    votes, at = joined([votes, blank]), joined([place, np.arange(places)])
    most = largest(at, votes, places)[at]
    leads = votes == most
    leaders = count(at[leads], places)[at]
    second = largest(at[~leads], votes[~leads], places)[at]
    runners_up = count(at[votes == second], places)[at]

    # By answer, the vote of the rest when one who gave that answer is taken away.
    leads_alone = leads & (leaders == 1)
    top = np.where(leads_alone, np.maximum(votes - 1, second), most)
    still_leads = votes - 1 == top
    tied = np.where(leads_alone, still_leads + (second == top) * runners_up, leaders - leads)
    is_item = np.arange(len(votes)) < len(place)
    nothing_leads = np.where(is_item, blank[at] == top, still_leads)
    share = 1 / np.maximum(tied, 1)
    is_shared, annotator = viewers[at] > 1, panel.seat_annotator[panel.entry_seat]

    def by_annotator(by_answer: Floats) -> Floats:
        own, for_nothing = by_answer[: len(place)], by_answer[len(place) :] * (blank > 0)
        if not for_nothing.any():
            return add_up_steadily(annotator, own[panel.entry_item], panel.annotators)
        # Everyone who saw a sentence is first taken to say nothing at each of its places.
        silent = add_up_steadily(sentence, for_nothing, len(panel.viewers))[panel.seat_sentence]
        instead = (own - for_nothing[place])[panel.entry_item]
        counts = add_up_steadily(panel.seat_annotator, silent, panel.annotators)
        return counts + add_up_steadily(annotator, instead, panel.annotators)

    columns = still_leads * is_item * share, is_item * 1.0, 1 - nothing_leads * share
    return np.stack([by_annotator(column * is_shared) for column in columns], axis=1)
