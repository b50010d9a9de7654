"""The picks of each sentence as plain lists, for the formats that are patched line by line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Layer
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.write_out import write_out
from roughevalkit.arrays import Ints, Mask, count, filled, joined, largest, marked, number_rows
from roughevalkit.errors import InputError
from roughevalkit.formats.draft import Offers

_LONGEST_LIST = 1000
_LONGEST_PRODUCT = 64
"""The entries of a written n-best list: for one choice, and for several that it combines."""


class Pick(NamedTuple):
    start: int
    end: int
    label: str
    file: int
    row: int
    """As in `Offers`."""


class Way(NamedTuple):
    """An alternative, or one of each of several choices."""

    share: float
    picks: list[Pick]


@dataclass
class Picks:
    certain: list[Pick] = field(default_factory=list)
    choices: list[list[Way]] = field(default_factory=list)
    """Those that stay open, each with its preferred alternative first."""

    @property
    def fits_a_list(self) -> bool:
        longest = _LONGEST_PRODUCT if len(self.choices) > 1 else _LONGEST_LIST
        return prod(map(len, self.choices)) <= longest

    def ways(self) -> list[Way]:
        """Every way to resolve the choices, with the certain items."""
        return [
            Way(prod(x.share for x in ways), self.certain + [p for x in ways for p in x.picks])
            for ways in product(*self.choices)
        ]

    def by_preference(self) -> list[Pick]:
        return self.certain + [p for ways in self.choices for way in ways for p in way.picks]


def grouped(picked: Offers, group: Ints, wanted: Mask) -> defaultdict[int, Picks]:
    """By wanted group, such as a sentence. `group` goes by item.

    A choice that reaches into several groups is in each, with the items that it has there.
    """
    rows = np.flatnonzero(wanted[group])
    items, known = picked.items.take(rows), picked.items.alternatives
    places = (items.spans[0].start, items.spans[0].end, picked.file[rows], picked.row[rows])
    start, end, file, row = (column.tolist() for column in places)
    picks = map(Pick, start, end, items.label.texts(), file, row)
    share = (known.weight / np.bincount(known.choice, known.weight)[known.choice]).tolist()
    first = np.searchsorted(known.choice, known.choice).tolist()
    last = np.searchsorted(known.choice, known.choice, side="right").tolist()
    found = defaultdict[int, Picks](Picks)
    choices: dict[tuple[int, int], list[Way]] = {}
    for pick, home, way in zip(
        picks, group[rows].tolist(), items.alternative.tolist(), strict=True
    ):
        if way == CERTAIN:
            found[home].certain.append(pick)
            continue
        if (key := (home, first[way])) not in choices:
            choices[key] = [Way(own, []) for own in share[first[way] : last[way]]]
            found[home].choices.append(choices[key])
        choices[key][way - first[way]].picks.append(pick)
    return found


def with_a_choice(items: Layer, sentences: int) -> Mask:
    """By sentence."""
    return marked(sentences, items.sentence[items.alternative != CERTAIN])


def unshared(one: Layer, other: Layer) -> tuple[Mask, Mask]:
    """By row of each layer, whether the other has no item with its span and its label."""
    spans = zip(one.spans[0].columns(), other.spans[0].columns(), strict=True)
    label = Codes.concat([one.label, other.label]).codes
    item, first = number_rows(*(joined(list(pair)) for pair in spans), label)
    mine, theirs = item[: len(one)], item[len(one) :]
    return ~marked(len(first), theirs)[mine], ~marked(len(first), mine)[theirs]


def as_one_choice(offers: Offers, sentences: Sequence[int], size: int, source: str) -> Offers:
    """With the open choices of each of these sentences combined, as an n-best list reads."""
    items, known = offers.items, offers.items.alternatives
    stays = offers.kept & offers.is_open[known.choice]
    rows = np.flatnonzero(np.append(stays, False)[items.alternative])
    choice, sentence = known.choice[items.alternative[rows]], items.sentence[rows]
    wanted = count(sentence[number_rows(choice, sentence)[1]], size) > 1
    wanted &= marked(size, np.array(sentences, dtype=np.int64))
    reaches_on = largest(choice, sentence, known.choices)[choice] != sentence
    wanted[sentence[np.isin(choice, choice[reaches_on])]] = False
    if not wanted.any():
        return offers
    rows = rows[wanted[sentence]]
    number, weight = (np.cumsum(stays) - 1)[items.alternative[rows]], known.weight[stays]
    own = ItemChoices(filled(0, 0), rows, number, known.choice[stays], weight, filled(0, 0))
    fault = InputError("has too many open choices for n-best lists; lower --decide-at", source)
    ways = write_out(own, items.sentence, wanted, lambda _: fault)
    others = np.flatnonzero(~marked(len(items), rows))
    combined = Alternatives(number_rows(ways.choice)[0], ways.weight)
    taken = offers.take(joined([others, ways.item]))
    alternative = joined([items.alternative[others], len(known) + ways.alternative])
    return replace(
        taken,
        items=replace(taken.items, alternative=alternative, alternatives=known.extended(combined)),
        kept=np.append(offers.kept, np.ones(len(combined), dtype=bool)),
        is_settled=np.append(offers.is_settled, np.ones(combined.choices, dtype=bool)),
    )
