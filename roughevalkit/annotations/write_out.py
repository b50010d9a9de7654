"""Replaces several small choices by one that lists every way to resolve them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Index, Ints, Mask, add_up, count, filled, joined, owners, ranges
from roughevalkit.combinations import Combinations, combinations, product_by
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_ALTERNATIVES, MOST_EXPANDED_ITEMS


def write_out(
    own: ItemChoices, group: Ints, wanted: Mask, too_many: Callable[[int], InputError]
) -> ItemChoices:
    """A choice for each wanted group of items, numbered as the group and weighted by chance.

    A group with the certain item a and the choices {b, c} and {d, e} gets the alternatives abd,
    acd, abe and ace. `group` goes by item, and no choice may reach into two groups. `too_many`
    makes the error for a group that is past the limit.
    """
    groups, by_choice = len(wanted), Index(own.choice, own.choices)
    home = filled(own.choices, -1)
    home[own.choice[own.alternative]] = group[own.item]
    choices = np.flatnonzero(home >= 0)
    sizes, home = by_choice.sizes[choices], home[choices]
    needed, items = combinations(sizes, home, groups), count(group[own.everything], groups)
    added = ((needed - 1.0) * items).sum()
    if needed.max(initial=0) > MOST_ALTERNATIVES or added > MOST_EXPANDED_ITEMS + 20 * items.sum():
        raise too_many(int(needed.argmax()))

    ways = Combinations(sizes, by_choice.starts[choices], home, groups)
    way_group = owners(ways.sizes * wanted)
    way, pick = ways.picks(way_group, ranges(0, ways.sizes * wanted))
    pick = by_choice.order[pick]
    of_way, certain = Index(group[own.decided], groups).join(way_group)
    of_pick, picked = Index(own.alternative, len(own.choice)).join(pick)
    rank = None
    if own.is_ranked:
        # Ways that take earlier alternatives come first.
        order = np.argsort(add_up(way, own.places()[pick], len(way_group)), kind="stable")
        rank = np.argsort(order)
    return ItemChoices(
        filled(0, 0),
        joined([own.decided[certain], own.item[picked]]),
        joined([of_way, way[of_pick]]),
        way_group,
        product_by(way, own.chances()[pick], len(way_group)),
        np.arange(len(way_group)),
        rank,
        None
        if own.top_weight is None
        else product_by(way, own.top_chances()[pick], len(way_group)),
    )
