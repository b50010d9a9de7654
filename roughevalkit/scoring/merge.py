"""Makes one ambiguous side out of several files: an ensemble, or several annotators."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import (
    Index,
    Ints,
    count,
    filled,
    joined,
    largest,
    marked,
    offsets,
    owners,
    ranges,
    smallest,
)
from roughevalkit.combinations import Combinations, combinations, product_by
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_ALTERNATIVES, MOST_EXPANDED_ITEMS
from roughevalkit.scoring.align.aligned import Voice


def merge(
    voices: Sequence[Voice],
    listed: Sequence[Ints],
    sides: Sequence[ItemChoices],
    extent: Spans,
    sentence: Ints | None,
) -> ItemChoices:
    """One choice per region. The origin of each alternative is the number of its file.

    `listed` is the item on each row of each file. `extent` and `sentence` go by item.
    With `sentence`, the regions are the sentences.
    """
    used = np.flatnonzero(marked(len(extent), joined([side.everything for side in sides])))
    places = extent if sentence is None else Spans(sentence, sentence + 1)
    region = filled(len(extent), 0)
    region[used], regions = places.take(used).regions()
    reach = Spans(
        smallest(region[used], extent.start[used], regions),
        largest(region[used], extent.end[used], regions),
    )
    items, alternatives, choices, weights = [], [], [], []
    before = 0
    for voice, own, whole in zip(voices, listed, sides, strict=True):
        # A choice of the file's own that reaches several regions has its say in each.
        side = whole.split_by(region)
        choice_region = filled(side.choices, 0)
        choice_region[side.choice[side.alternative]] = region[side.item]
        options = count(side.choice, side.choices)
        sizes = combinations(options, choice_region, regions)
        _check_size(voice, sizes, region[side.everything], region[own])
        ways = Combinations(options, offsets(options)[:-1], choice_region, regions)
        votes = marked(regions, region[side.everything]) | ~reach.touch(voice.silent)
        sizes = ways.sizes * votes
        choice = owners(sizes)
        way, pick = ways.picks(choice, ranges(0, sizes))
        of_pick, picked = Index(side.alternative, len(side.choice)).join(pick)
        of_way, certain = Index(region[side.decided], regions).join(choice)
        items += [side.decided[certain], side.item[picked]]
        alternatives += [before + of_way, before + way[of_pick]]
        choices.append(choice)
        weights.append(voice.weight * product_by(way, side.chances()[pick], len(choice)))
        before += len(choice)
    return ItemChoices(
        filled(0, 0),
        joined(items),
        joined(alternatives),
        joined(choices),
        np.concatenate(weights),
        owners(np.array([len(choice) for choice in choices])),
    ).simplified()


def _check_size(voice: Voice, ways: Ints, item_region: Ints, row_region: Ints) -> None:
    items = count(item_region, len(ways))
    extra = int(((ways - 1) * items)[ways > 1].astype(float).sum())
    if ways.max(initial=0) > MOST_ALTERNATIVES or extra > MOST_EXPANDED_ITEMS + 20 * items.sum():
        inside = ways[row_region] == ways.max()
        raise InputError(
            f"its own choices combine in too many ways (the limit is {MOST_ALTERNATIVES:,} in one "
            "region); use --alt-unit region, or score this file without alternative files",
            voice.contents.source,
            int(voice.layer.line[inside].min()),
        )
