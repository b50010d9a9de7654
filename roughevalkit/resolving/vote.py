"""Takes the vote on one layer, and picks the heaviest alternatives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from roughevalkit.agreement.alignment import Meeting
from roughevalkit.agreement.blocks import blocks_of
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Votes, renumbered
from roughevalkit.annotations import CERTAIN, Alternatives, Layer
from roughevalkit.annotations.item_choices import TIE, ItemChoices
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    changes,
    count,
    filled,
    joined,
    largest,
    marked,
    number_rows,
    sort_rows,
)
from roughevalkit.formats.draft import Offers
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.resolving.overrides import Override, one_after_another
from roughevalkit.resolving.shelf import Shelf

_TRACE = 1e-6


@dataclass(frozen=True, eq=False)
class Voters:
    numbers: Mapping[str, int]
    """By name, from the first file on."""
    weights: Floats


class LayerVote:
    """The items of a layer that any file of a meeting has, numbered in the order of the text."""

    def __init__(self, meeting: Meeting, name: str, written: Mask) -> None:
        self._meeting, self._name = meeting, name
        files = [n for n, file in enumerate(meeting.files) if name in file.layers]
        rows = stack([meeting.layer(number, name) for number in files])
        rows = rows.keep(written[rows.sentence])
        self._item, first = number_rows(*rows.identity())
        self._items = rows.take(first)
        self._serials = cast("Ints", rows.serial)
        self._by_serial = np.argsort(self._serials, kind="stable")

    def _item_of(self, serials: Ints) -> Ints:
        """-1 for a row that this meeting does not write."""
        found = np.searchsorted(self._serials, serials, sorter=self._by_serial)
        row = np.append(self._by_serial, -1)[found]
        is_here = np.append(self._serials, -1)[row] == serials
        return np.where(is_here, np.append(self._item, -1)[row], -1)

    def ballots(self, voters: Voters, options: Options, log: Log) -> ItemChoices:
        """Where weights tie, the lower `origin` is the earlier file, or was written earlier."""
        parts = []
        for block in blocks_of(self._meeting, self._name, voters.numbers, options.absent):
            panel = Panel("", self._name, block, len(voters.numbers), options, log)
            if options.ranked:
                panel.own = _weighed_by_rank(panel.own)
            item = self._item_of(cast("Ints", panel.items.serial))
            if len(voters.numbers) == 1:
                parts.append(renumbered(panel.own, item[panel.entry_item]))
                continue
            seats = np.arange(len(panel.seat_sentence))
            votes = Votes.of(panel, filled(len(seats), 0), seats, options.alt_unit == "sentence")
            weight = votes.ballots.weight * voters.weights[votes.voter]
            own = replace(votes.ballots, weight=weight, origin=np.arange(len(weight)))
            if options.ranked:
                own = replace(own, rank=np.argsort(np.lexsort((-weight, votes.voter))))
            own = renumbered(own, item[votes.said.item])
            parts.append(_weighed_by_rank(own) if options.ranked else own)
        return one_after_another(parts)

    def offers(
        self, ballots: ItemChoices, override: Override, decide_at: float | None, shelf: Shelf
    ) -> tuple[Offers, Mask]:
        """Also gives, by choice, whether its pick had to break a tie."""
        touched = self._item_of(override.touched)
        if (touched >= 0).any():
            is_free = ~marked(len(self._items), touched[touched >= 0])
            ballots = _with_items(ballots, np.where(is_free, np.arange(len(is_free)), -1))
            ballots = ballots.simplified()
        settled, settled_kept = self._here(override)
        every = one_after_another([ballots, settled])
        is_settled = np.arange(every.choices) >= ballots.choices

        share = every.chances() if every.choices else np.zeros(0)
        heaviest = largest(every.choice, share, every.choices)
        is_top = share >= heaviest[every.choice] * (1 - TIE)
        lighter = np.unique(np.where(is_top, -1, -share), return_inverse=True)[1]
        order = sort_rows(every.choice, lighter, every.origin)
        choice = every.choice[order]
        stays_open = heaviest < (decide_at or 0) * (1 - TIE)
        # Rounding may take a share for the whole, though the choice has another alternative.
        stays_open |= decide_at == 1
        kept = changes(choice) | stays_open[choice]
        is_given = is_settled[choice]
        kept[is_given] = settled_kept[order[is_given] - len(ballots.choice)]
        is_tie = (count(every.choice[is_top], every.choices) > 1) & ~stays_open & ~is_settled

        item = joined([every.decided, every.item])
        alternative = np.argsort(order)[every.alternative]
        alternative = joined([filled(len(every.decided), CERTAIN), alternative])
        in_order = np.argsort(item, kind="stable")
        items: Layer = replace(
            self._items.take(item[in_order]).as_read(),
            alternative=alternative[in_order],
            alternatives=Alternatives(choice, share[order]),
        )
        file, row = shelf.trace(cast("Ints", items.serial))
        return Offers(items, file, row, kept, is_settled), is_tie

    def _here(self, override: Override) -> tuple[ItemChoices, Mask]:
        """Those of its choices that lie in this meeting's sentences, and what they keep."""
        own = override.choices
        serials, position = np.unique(joined([own.decided, own.item]), return_inverse=True)
        own = replace(own, decided=position[: len(own.decided)], item=position[len(own.decided) :])
        own = _with_items(own, self._item_of(serials))
        is_elsewhere = ~marked(own.choices, own.choice[own.alternative])
        return own.without(is_elsewhere), override.kept[~is_elsewhere[own.choice]]


def _weighed_by_rank(own: ItemChoices) -> ItemChoices:
    """Formats pick and mend by weight, so the first alternative gets all but a trace of it.

    The others stay on offer, in their order, for where the first picks do not fit each other.
    """
    place = own.places()
    weight = np.where(place == 0, 1, _TRACE / np.maximum(place, 1))
    return replace(own, weight=weight, rank=None)


def _with_items(own: ItemChoices, number: Ints) -> ItemChoices:
    """With each item under its new number, and without those whose number is -1."""
    decided, item = number[own.decided], number[own.item]
    return replace(
        own,
        decided=decided[decided >= 0],
        item=item[item >= 0],
        alternative=own.alternative[item >= 0],
    )
