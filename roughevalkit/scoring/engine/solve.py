"""Finds the outcomes of every component, by the cheapest exact method that applies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    add_up,
    add_up_steadily,
    batches,
    changes,
    count,
    filled,
    first_largest,
    joined,
    largest,
    marked,
    number_rows,
    offsets,
    owners,
    pack,
    ranges,
)
from roughevalkit.combinations import combinations, product_by
from roughevalkit.scoring.engine.closest import solve_around
from roughevalkit.scoring.engine.contest import Components, Contest, errors_then_misses
from roughevalkit.scoring.engine.hull import sum_by_group
from roughevalkit.scoring.engine.outer import outer_bounds
from roughevalkit.scoring.engine.settle import settle
from roughevalkit.scoring.engine.worlds import (
    ROWS_PER_BATCH,
    Worlds,
    rows_per_world,
)

MOST_RESOLUTIONS = 20_000
"""A component with no more resolutions than this is solved exactly..."""
MOST_WORK = 50_000_000
"""...if its resolutions hold no more items and possible matches than this, all together."""

_FEW_RESOLUTIONS = 64
_DEEPEST_CUT = 3
_WORLDS_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class _Allowance:
    """What each group may still spend. A world inherits a share of its component's."""

    resolutions: Ints
    work: Ints
    depth: int

    def of(self, groups: Ints | Mask) -> _Allowance:
        return _Allowance(self.resolutions[groups], self.work[groups], self.depth)

    def shared_by(self, worlds: Ints) -> _Allowance:
        # Even the longest n-best list may face small choices.
        floor = 1 if self.depth else _FEW_RESOLUTIONS
        resolutions = np.maximum(self.resolutions // worlds, floor)
        return _Allowance(resolutions, self.work // worlds, self.depth + 1)


def solve(contest: Contest) -> tuple[Ints, Components]:
    """The counts that no choice changes, by group, and the components that vary."""
    groups = contest.groups
    return _solve(
        contest, _Allowance(filled(groups, MOST_RESOLUTIONS), filled(groups, MOST_WORK), 0)
    )


def _solve(contest: Contest, allowance: _Allowance) -> tuple[Ints, Components]:
    fixed, c = settle(contest)
    if not c.choices:
        return fixed, Components.concat([])
    tied = marked(c.choices, c.choice[c.alternative[c.is_open]])
    parts = []
    if not tied.all():
        parts.append(_lone(c.keeping(np.zeros(c.clusters, dtype=bool), ~tied) if tied.any() else c))
    if tied.any():
        linked, home = c.keeping(np.ones(c.clusters, dtype=bool), tied).by_component()
        parts.append(_linked(linked, allowance.of(home)).moved_to(home))
    found = Components.concat(parts)

    starts = offsets(found.sizes)[:-1]
    key = pack(*found.counts.T)
    varies = np.cumsum(changes(key))
    steady = found.exact & (varies[starts] == varies[starts + found.sizes - 1])
    if not steady.any():
        return fixed, found
    fixed += add_up(found.group[steady], found.counts[starts[steady]], c.groups)
    return fixed, found.keeping(~steady)


def _lone(c: Contest) -> Components:
    """Choices that depend on no other: each alternative is an outcome."""
    gain = c.gain
    if c.accept and c.choice_is_ref.any():
        closest = first_largest(c.choice, -errors_then_misses(gain), c.choices)
        gain = gain[np.where(c.choice_is_ref[c.choice], closest[c.choice], np.arange(len(gain)))]
    expected = add_up_steadily(c.choice, gain * c.chance[:, None], c.choices)
    top = expected
    if not np.array_equal(c.chance, c.top_chance):
        top = add_up_steadily(c.choice, gain * c.top_chance[:, None], c.choices)
    exact = np.ones(c.choices, dtype=bool)
    outcome = np.arange(len(gain))
    return Components(c.choice_group, exact, expected, top, c.options, gain, outcome, c.origin)


def _linked(c: Contest, allowance: _Allowance) -> Components:
    """Components, one per group, in which choices compete for items."""

    def worlds_and_fit(fixing: Mask) -> tuple[Ints, Mask]:
        worlds = combinations(c.options[fixing], c.choice_group[fixing], c.groups)
        # The alternatives of a single choice are listed in the input, however many they are.
        listed = (count(c.choice_group[fixing], c.groups) == 1) & (allowance.depth == 0)
        few = (worlds <= allowance.resolutions) | listed
        return worlds, few & (worlds * rows_per_world(c, fixing) <= allowance.work)

    resolutions, enumerable = worlds_and_fit(np.ones(c.choices, dtype=bool))
    has_hyp_choice = c.has_choice(of_reference=False)
    # An accepted reference may answer only once the whole hypothesis is known.
    hubs = _hubs(c, ~(c.accept & c.choice_is_ref & has_hyp_choice[c.choice_group]))
    _, cuttable = worlds_and_fit(hubs)
    cuttable &= (allowance.depth < _DEEPEST_CUT) & ~(enumerable & (resolutions <= _FEW_RESOLUTIONS))

    parts = []
    left = np.ones(c.groups, dtype=bool)
    if c.accept and not allowance.depth and (hard := ~enumerable & has_hyp_choice).any():
        ref_hubs = _hubs(c, c.choice_is_ref)
        largest_of_all = _hubs(c, np.ones(c.choices, dtype=bool))
        hard &= count(c.choice_group[ref_hubs], c.groups) == 1
        hard &= ~cuttable | marked(c.groups, c.choice_group[ref_hubs & largest_of_all])
        for group, alone in zip(np.flatnonzero(hard), c.only_groups(hard).apart(), strict=True):
            hub = int(_hubs(alone, alone.choice_is_ref).argmax())
            if solved := solve_around(alone, hub, MOST_RESOLUTIONS, MOST_WORK):
                parts.append(solved.moved_to(filled(1, int(group))))
                left[group] = False
    if (solvable := left & (enumerable | cuttable)).any():
        fixing = (hubs | ~cuttable[c.choice_group])[solvable[c.choice_group]]
        found = _by_worlds(c.only_groups(solvable), fixing, allowance.of(solvable))
        parts.append(found.moved_to(np.flatnonzero(solvable)))
    if (rest := left & ~solvable).any():
        parts.append(outer_bounds(c.only_groups(rest)).moved_to(np.flatnonzero(rest)))
    return Components.concat(parts)


def _hubs(c: Contest, eligible: Mask) -> Mask:
    """The largest choices of each group. Ties stay ties, so that the input's order is moot."""
    size = (pack(c.sizes_in_items(), c.options, ~c.choice_is_ref) + 1) * eligible
    is_largest: Mask = size == largest(c.choice_group, size, c.groups)[c.choice_group]
    return eligible & is_largest


def _by_worlds(c: Contest, fixing: Mask, allowance: _Allowance) -> Components:
    worlds = Worlds(c, fixing)
    sizes = worlds.combinations.sizes
    inner = allowance.shared_by(sizes)
    return Components.concat(
        [
            _gather(worlds, fixing, np.arange(batch.start, batch.stop), inner)
            for batch in batches(sizes, _WORLDS_PER_BATCH)
        ]
    )


def _gather(worlds: Worlds, fixing: Mask, groups: Ints, allowance: _Allowance) -> Components:
    """Solve every world of some components, and unite each component's outcomes."""
    c = worlds.contest
    sizes = worlds.combinations.sizes[groups]
    component, number = owners(sizes), ranges(0, sizes)
    group = groups[component]
    counted, parts = [], []
    for batch in batches(worlds.cost[group], ROWS_PER_BATCH):
        gains, copies = worlds.copies(group[batch], number[batch])
        fixed, varying = _solve(copies, allowance.of(group[batch]))
        counted.append(gains + fixed)
        parts.append(replace(varying, group=varying.group + batch.start))
    fixed, varying = np.concatenate(counted), Components.concat(parts)
    exact = ~marked(len(groups), component[varying.group[~varying.exact]])

    pick_world, pick = worlds.combinations.picks(group, number)
    kept = np.ones(len(group), dtype=bool)
    weighs = np.ones(len(pick), dtype=bool)
    if c.accept and (answering := fixing & c.choice_is_ref).any():
        answers = combinations(c.options[answering], c.choice_group[answering], c.groups)[group]
        question = np.cumsum(changes(component) | (number % answers == 0)) - 1
        closest = first_largest(question, -errors_then_misses(fixed), int(question[-1]) + 1)
        # Without exact counts the closest is unknown, and every answer has to stay in.
        kept = marked(len(group), closest) | ~exact[component]
        weighs = ~c.choice_is_ref[c.choice[pick]] | ~exact[component[pick_world]]

    def mean(chance: Floats, inner: Floats) -> Floats:
        world_chance = product_by(pick_world[weighs], chance[pick[weighs]], len(group)) * kept
        value = fixed + add_up_steadily(varying.group, inner, len(group))
        return add_up_steadily(component, value * world_chance[:, None], len(groups))

    world, counts, inner_outcome, inner_pick = sum_by_group(varying, len(group))
    counts += fixed[world]
    candidates = np.flatnonzero(kept[world])
    outcomes = candidates[number_rows(component[world[candidates]], *counts[candidates].T)[1]]
    renumbered = filled(len(world), -1)
    renumbered[outcomes] = np.arange(len(outcomes))
    inner_kept = renumbered[inner_outcome] >= 0
    outcome, outer_pick = worlds.combinations.picks(group[world[outcomes]], number[world[outcomes]])
    return Components(
        group=groups,
        exact=exact,
        expected=mean(c.chance, varying.expected),
        top=mean(c.top_chance, varying.top),
        sizes=count(component[world[outcomes]], len(groups)),
        counts=counts[outcomes],
        pick_outcome=joined([outcome, renumbered[inner_outcome[inner_kept]]]),
        pick=joined([c.origin[outer_pick], inner_pick[inner_kept]]),
    )
