"""Copies of annotators' choices, and their votes region by region."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.agreement.panel import Panel
from roughevalkit.annotations import Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.write_out import write_out
from roughevalkit.arrays import (
    Index,
    Ints,
    count,
    joined,
    number_rows,
    offsets,
    owners,
    ranges,
    smallest,
)
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_ALTERNATIVES


@dataclass(frozen=True, eq=False)
class Copies:
    """What some seats say, each within a numbered copy of the panel, such as one for each pair."""

    choices: ItemChoices
    """Among positions in the arrays below."""
    copy: Ints
    item: Ints
    listed: Ints
    """The position, among the seats that were given, of the one that says it."""

    @classmethod
    def of(cls, panel: Panel, copy: Ints, seat: Ints) -> Copies:
        listed, entry = panel.entries_by_seat.join(seat)
        own, copy, entries = panel.own, copy[listed], len(panel.entry_item)
        decided, _ = Index(own.decided, entries).join(entry)
        position, row = Index(own.item, entries).join(entry)
        old = own.choice[own.alternative[row]]
        choice, first = number_rows(copy[position], old)
        old_sizes = count(own.choice, 0)
        sizes, old_starts = old_sizes[old[first]], offsets(old_sizes)
        alternative = offsets(sizes)[choice] + own.alternative[row] - old_starts[old]
        origin = ranges(old_starts[old[first]], sizes)
        choices = ItemChoices(
            decided, position, alternative, owners(sizes), own.weight[origin], origin
        )
        return cls(choices.simplified(), copy, panel.entry_item[entry], listed)


def renumbered(choices: ItemChoices, number: Ints) -> ItemChoices:
    """With each item under its new number."""
    return replace(choices, decided=number[choices.decided], item=number[choices.item]).simplified()


def by_ballot(
    panel: Panel, own: ItemChoices, ballot: Ints, ballots: int, item: Ints
) -> ItemChoices:
    """One choice per ballot, among every way in which its annotator's own choices resolve there.

    `ballot` and `item` go by the items of `own`.
    """

    def too_many(number: int) -> InputError:
        file, row = panel.sources(item[ballot == number][:1])
        contents = panel.meeting.files[file[0]]
        return InputError(
            f"an annotator's choices combine in over {MOST_ALTERNATIVES:,} ways here, the limit",
            contents.source,
            int(contents.layers[panel.name].line[row[0]]),
        )

    return write_out(own.split_by(ballot), ballot, np.ones(ballots, dtype=bool), too_many)


@dataclass(frozen=True, eq=False)
class Votes:
    """Items that overlap, directly or through others, form a region, as for `--alt-ref`.

    Everyone who saw a region has a ballot there, which is empty if they marked nothing.
    """

    said: Copies
    region: Ints
    """By position in `said`."""
    ballots: ItemChoices
    """A choice per region. Its alternatives are the ballots, or their ways, and are not fused."""
    voter: Ints
    """By alternative."""

    @classmethod
    def of(cls, panel: Panel, copy: Ints, seat: Ints, by_sentence: bool = False) -> Votes:
        """With `by_sentence`, each sentence is one region."""
        said, sentence = Copies.of(panel, copy, seat), panel.items.sentence
        places = Spans(sentence, sentence + 1) if by_sentence else panel.extent
        extent = places.take(said.item)
        shift = said.copy * (int(places.end.max(initial=0)) + 1)
        region, regions = Spans(extent.start + shift, extent.end + shift).regions()
        home = smallest(region, panel.items.sentence[said.item], regions)
        where, _ = number_rows(
            joined([copy, smallest(region, said.copy, regions)]),
            joined([panel.seat_sentence[seat], home]),
        )
        seen_region, viewer = Index(where[: len(seat)], len(where)).join(where[len(seat) :])
        ballot_region = joined([region, seen_region])
        annotator = panel.seat_annotator[seat[joined([said.listed, viewer])]]
        ballot, first = number_rows(ballot_region, annotator)
        ways = by_ballot(panel, said.choices, ballot[: len(region)], len(first), said.item)
        ballots = replace(ways, choice=ballot_region[first][ways.choice])
        return cls(said, region, ballots, annotator[first][ways.choice])
