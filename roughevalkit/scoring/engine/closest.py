"""Solves one large accepted reference choice that faces many small hypothesis choices.

Fixing the reference's alternatives in turn would be wrong here, since the closest one depends
on the whole hypothesis. So the counts against every alternative are carried along together.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up_steadily,
    batches,
    filled,
    joined,
    number_rows,
    offsets,
    owners,
    ranges,
)
from roughevalkit.combinations import combinations, product_by
from roughevalkit.scoring.engine.contest import Components, Contest, errors_then_misses
from roughevalkit.scoring.engine.settle import settle
from roughevalkit.scoring.engine.worlds import (
    ROWS_PER_BATCH,
    Worlds,
    rows_per_world,
)


def solve_around(c: Contest, hub: int, resolutions: int, work: int) -> Components | None:
    """The outcomes of a contest with one group, or None if they exceed the limits."""
    parts = _cut_at(c, hub)
    everything = np.ones(parts.choices, dtype=bool)
    sizes = combinations(parts.options, parts.choice_group, parts.groups)
    if sizes.max() > resolutions or (sizes * rows_per_world(parts, everything)).sum() > work:
        return None
    is_hub = np.arange(parts.choices) >= c.choices - 1
    worlds = Worlds(parts, everything, np.where(parts.choice_is_ref, is_hub, 2))
    group, number = owners(sizes), ranges(0, sizes)
    counted = []
    for batch in batches(worlds.cost[group], ROWS_PER_BATCH):
        gains, copies = worlds.copies(group[batch], number[batch])
        counted.append(gains + settle(copies)[0])
    hyp = ~parts.choice_is_ref
    ways = combinations(parts.options[hyp], parts.choice_group[hyp], parts.groups)
    width = int(c.options[hub])
    # A sum has no fewer states than any of its parts, so this limit ignores the order of parts.
    most_states = min(resolutions, work // (int(ways.sum()) * width * 3))

    states = c.gain[c.choice == hub].reshape(1, -1)
    chances = np.ones((1, 2))
    trail = []
    for part, table in enumerate(np.split(np.concatenate(counted), offsets(sizes)[1:-1])):
        by_way = table.reshape(ways[part], width, -1, 3)
        nearest = errors_then_misses(by_way).argmin(axis=2)[:, :, None, None]
        steps = np.take_along_axis(by_way, nearest, axis=2).reshape(ways[part], -1)
        way, pick = worlds.combinations.picks(
            filled(ways[part], part), np.arange(ways[part]) * (sizes[part] // ways[part])
        )
        way, pick = way[hyp[parts.choice[pick]]], pick[hyp[parts.choice[pick]]]
        step_chances = np.stack(
            [product_by(way, p[pick], len(steps)) for p in (parts.chance, parts.top_chance)], axis=1
        )
        sums = (states[:, None] + steps).reshape(-1, states.shape[1])
        state, first = number_rows(*sums.T)
        if len(first) > most_states:
            return None
        states = sums[first]
        chances = add_up_steadily(
            state, (chances[:, None] * step_chances).reshape(-1, 2), len(first)
        )
        trail.append((first, parts.origin[pick].reshape(len(steps), len(pick) // len(steps))))
    return _component(states.reshape(len(states), width, 3), chances, trail)


def _component(states: Ints, chances: Floats, trail: list[tuple[Ints, Ints]]) -> Components:
    counts = states[np.arange(len(states)), errors_then_misses(states).argmin(axis=1)]
    _, state = number_rows(*counts.T)
    outcomes = counts[state]
    picks = []
    for first, picks_by_way in reversed(trail):
        state, way = np.divmod(first[state], len(picks_by_way))
        picks.append(picks_by_way[way])
    pick = np.hstack(picks)
    expected, top = chances.T @ counts
    return Components(
        group=filled(1, 0),
        exact=np.ones(1, dtype=bool),
        expected=expected[None],
        top=top[None],
        sizes=filled(1, len(outcomes)),
        counts=outcomes,
        pick_outcome=np.repeat(np.arange(len(pick)), pick.shape[1]),
        pick=pick.ravel(),
    )


def _cut_at(c: Contest, hub: int) -> Contest:
    """The parts that the hub ties together, each with a copy of the hub among the last choices."""
    in_hub = np.append(c.choice == hub, False)[c.alternative]
    parted, _ = c.by_component(c.is_open & ~in_hub)
    others = np.flatnonzero(c.choice != hub)
    own = np.flatnonzero(c.choice == hub)
    alternative = joined([others, np.tile(own, parted.groups)])
    renumbered = filled(len(c.choice) + 1, -1)
    renumbered[others] = np.arange(len(others))
    renumbered[own] = len(others) + np.arange(len(own))
    row_part = parted.cluster_group[c.cluster]
    kept = np.arange(c.choices) != hub
    copies = c.choices - 1 + np.repeat(np.arange(parted.groups), len(own))
    return replace(
        parted,
        alternative=renumbered[c.alternative] + in_hub * row_part * len(own),
        choice=joined([(np.cumsum(kept) - 1)[c.choice[others]], copies]),
        chance=c.chance[alternative],
        top_chance=c.top_chance[alternative],
        gain=c.gain[alternative] * (c.choice[alternative] != hub)[:, None],
        origin=c.origin[alternative],
        choice_is_ref=np.append(c.choice_is_ref[kept], np.ones(parted.groups, dtype=bool)),
        choice_group=joined([parted.choice_group[kept], np.arange(parted.groups)]),
    )
