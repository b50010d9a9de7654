"""Solves one large accepted reference choice that faces many small hypothesis choices.

An example is two accepted parses of a sentence against a tagger that leaves 40 words open. Fixing
each parse in turn would be wrong, because a hypothesis is scored only against the parse closest to
it, and that depends on all 40 picks.

Without the large choice, the component falls into small parts: here, the words. Each part is
counted against every alternative of the large choice, and the parts are then added up one by one.
Only at the end is the closest alternative taken.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up_steadily,
    batches,
    filled,
    first_largest,
    joined,
    number_rows,
    offsets,
    owners,
    ranges,
)
from roughevalkit.combinations import product_by
from roughevalkit.scoring.engine.additive import count_additive_clusters
from roughevalkit.scoring.engine.branches import ROWS_PER_BATCH, Branches, rows_per_branch
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import HYP, REF, TP, Components, errors_then_misses
from roughevalkit.scoring.engine.hull import sum_by_group

# A state (see _add_up_parts) costs far less than a resolution, which needs a matching.
_STATES_PER_RESOLUTION = 5
_LARGEST_KEY = 2**62


@dataclass(frozen=True, eq=False)
class _Part:
    """Small choices that are linked to each other, and to the rest only by the large choice.

    Each array has one row for each way to resolve the part's hypothesis choices.
    """

    counts: Ints
    """The (tp, h, r) against each alternative of the large choice."""
    chances: Floats
    """Two columns: the chance by weight, and among the heaviest alternatives."""
    picks: Ints


def solve_against_large_choice(
    table: ChoiceTable, large: int, resolutions: int, work: int
) -> Components | None:
    """The outcomes of a table of one component, or None if one of its parts is over the limits."""
    parts = _parts(table, large, resolutions, work)
    if parts is None:
        return None
    steps = sum(len(part.counts) for part in parts)
    most_states = min(
        _STATES_PER_RESOLUTION * resolutions, work // max(steps, 3 * int(table.choice_sizes[large]))
    )
    return _add_up_parts(parts, most_states) or _outer_bounds(parts)


def _parts(table: ChoiceTable, large: int, resolutions: int, work: int) -> list[_Part] | None:
    """List the resolutions of each part, and count them against each alternative of `large`."""
    cut = _split_into_parts(table, large)
    everything = np.ones(cut.choices, dtype=bool)
    sizes = cut.resolutions(everything)
    width = int(table.choice_sizes[large])
    if sizes.max() // width > resolutions or sizes @ rows_per_branch(cut, everything) > work:
        return None
    is_large = np.arange(cut.choices) >= table.choices - 1
    # The reference's small choices vary fastest, then the large one, then the hypothesis's.
    # The reshape below relies on that order.
    branches = Branches(cut, everything, np.where(cut.choice_is_ref, is_large, 2))
    group, number = owners(sizes), ranges(0, sizes)
    counted = []
    for batch in batches(branches.cost[group], ROWS_PER_BATCH):
        own_counts, copies = branches.copies(group[batch], number[batch])
        counted.append(own_counts + count_additive_clusters(copies)[0])
    hyp = ~cut.choice_is_ref
    ways = cut.resolutions(hyp)

    # The own counts of the large choice must count once, so they make a part by themselves.
    own = table.own_counts[table.choice == large]
    parts = [_Part(own[None], np.ones((1, 2)), np.zeros((1, 0), np.int64))]
    for part, counts in enumerate(np.split(np.concatenate(counted), offsets(sizes)[1:-1])):
        size = int(ways[part])
        by_way = counts.reshape(size, width, -1, 3)
        # Given the hypothesis and the large choice's alternative, the parts are independent.
        # So the reference's small choices can take their closest picks now, part by part.
        nearest = errors_then_misses(by_way).argmin(axis=2)[:, :, None, None]
        way, pick = branches.combinations.picks(
            filled(size, part), np.arange(size) * (sizes[part] // size)
        )
        way, pick = way[hyp[cut.choice[pick]]], pick[hyp[cut.choice[pick]]]
        parts.append(
            _Part(
                np.take_along_axis(by_way, nearest, axis=2)[:, :, 0],
                np.stack([product_by(way, p[pick], size) for p in (cut.chance, cut.top_chance)], 1),
                cut.origin[pick].reshape(size, len(pick) // size),
            )
        )
    # Products of floats depend on their order, which must not be that of the input.
    return sorted(parts, key=_sort_key)


def _sort_key(part: _Part) -> list[tuple[list[float], list[list[int]]]]:
    return sorted(zip(part.chances.tolist(), map(sorted, part.counts.tolist()), strict=True))


def _add_up_parts(parts: list[_Part], most_states: int) -> Components | None:
    """The exact outcomes, or None if they need more than `most_states` states.

    A running sum holds (tp, h, r) against each alternative of the large choice. It is split in
    two: the shift is tp against the first alternative, and the state is all the rest, with every
    tp taken relative to the shift. With equal h and r, the matches (5, 3) and (7, 5) against two
    alternatives are both the state (0, -2), with shifts of 5 and 7.

    Sums with the same state can be merged, so that 2**40 resolutions may need only 41 states:
    - A shift adds the same matches against every alternative, and so takes the same errors off
      each. The closest alternative thus depends on the state alone, whatever is added later.
    - The outcomes of a state differ only in tp, so they lie on a line. Only its two ends, the
      least and the greatest shift, can be extreme (hull.py).
    - The mean outcome is the mean over the states plus the mean shift, as both are sums.
    """
    packer = _RowPacker([_unshifted(part.counts) for part in parts])
    states = np.zeros((1, packer.keys), dtype=np.int64)
    # By state: the least shift in row 0, and the greatest in row 1.
    shifts = np.zeros((2, 1), dtype=np.int64)
    chances, mean_shift = np.ones((1, 2)), np.zeros(2)
    history = []
    for part, steps in zip(parts, packer.packed, strict=True):
        sums = (states[:, None] + steps).reshape(-1, packer.keys)
        state, first = number_rows(*sums.T)
        # Adding a part never lowers the number of states, so this limit is passed in every
        # order of the parts or in none.
        if len(first) > most_states:
            return None
        states = sums[first]
        shift = part.counts[:, 0, TP]
        reached = (shifts[:, :, None] + shift).reshape(2, -1)
        taken = np.stack(
            [first_largest(state, end, len(first)) for end in (-reached[0], reached[1])]
        )
        shifts = np.take_along_axis(reached, taken, axis=1)
        history.append(taken)
        chances = add_up_steadily(
            state, (chances[:, None] * part.chances).reshape(-1, 2), len(first)
        )
        mean_shift += _total(part.chances * shift[:, None])

    # Each state takes its closest alternative, at its least shift and then at its greatest.
    columns = packer.unpack(states)
    width = parts[0].counts.shape[1]
    against = np.stack(np.broadcast_arrays(*np.split(columns, [width, width + 1], axis=1)), axis=2)
    against[:, :, TP] += shifts[0][:, None]
    closest = against[np.arange(len(against)), errors_then_misses(against).argmin(axis=1)]
    counts = np.concatenate([closest, closest])
    counts[len(closest) :, TP] += shifts[1] - shifts[0]
    means = [_total(closest * chance[:, None]) for chance in chances.T]
    for mean, chance, shifted in zip(means, chances.T, mean_shift, strict=True):
        # `closest` includes each state's least shift. Put the mean shift in its place.
        mean[TP] += shifted - _total(shifts[0] * chance)

    # Walk back through the parts to find the picks behind each distinct outcome.
    _, kept = number_rows(*counts.T)
    end, state = np.divmod(kept, len(closest))
    picks = []
    for part, taken in zip(reversed(parts), reversed(history), strict=True):
        state, way = np.divmod(taken[end, state], len(part.picks))
        picks.append(part.picks[way])
    return _component(True, means, counts[kept], np.hstack(picks))


def _outer_bounds(parts: list[_Part]) -> Components:
    """Outer bounds, from the outcomes against every alternative of the large choice, close or not.

    The true outcomes are among those, so the true bounds lie inside.
    """
    width = parts[0].counts.shape[1]
    counts = np.concatenate([part.counts for part in parts])
    chances = np.concatenate([part.chances for part in parts])
    sizes = np.tile([len(part.counts) for part in parts], width)
    unused = np.zeros((len(sizes), 3))
    terms = Components(
        group=np.repeat(np.arange(width), len(parts)),
        exact=np.ones(len(sizes), dtype=bool),
        expected=unused,
        top=unused,
        sizes=sizes,
        counts=counts.swapaxes(0, 1).reshape(-1, 3),
        pick_outcome=filled(0, 0),
        pick=filled(0, 0),
    )
    means = []
    for chance in chances.T:
        # The estimate keeps to the alternative that is closest on average.
        mean = add_up_steadily(
            np.repeat(np.arange(width), len(counts)),
            terms.counts * np.tile(chance, width)[:, None],
            width,
        )
        means.append(mean[np.lexsort((-mean[:, TP], mean[:, REF] - 2 * mean[:, TP]))[0]])
    return _component(False, means, sum_by_group(terms, width)[1], np.zeros((0, 0), np.int64))


def _component(exact: bool, means: list[Floats], counts: Ints, picks: Ints) -> Components:
    """A single component. `means` holds expected and top, and `picks` a row for each outcome."""
    return Components(
        group=filled(1, 0),
        exact=np.full(1, exact),
        expected=means[0][None],
        top=means[1][None],
        sizes=filled(1, len(counts)),
        counts=counts,
        pick_outcome=np.repeat(np.arange(len(picks)), picks.shape[1]),
        pick=picks.ravel(),
    )


def _total(values: Floats) -> Floats:
    total: Floats = add_up_steadily(filled(len(values), 0), values, 1)[0]
    return total


def _unshifted(counts: Ints) -> Ints:
    """What each row adds to a state: every tp less the first one, then h, then every r."""
    matches = counts[:, :, TP]
    return np.hstack([matches - matches[:, :1], counts[:, :1, HYP], counts[:, :, REF]])


class _RowPacker:
    """Packs each row of some tables into a few integer keys, so that adding keys adds the rows.

    Each column is a digit. Its base is large enough for a sum of one row from every table, so
    that nothing carries over into the next digit.
    """

    def __init__(self, tables: list[Ints]) -> None:
        lows = [table.min(axis=0) for table in tables]
        self._low = np.sum(lows, axis=0)
        self._base = np.sum([table.max(axis=0) for table in tables], axis=0) - self._low + 1
        self._key, self._unit = filled(len(self._base), 0), filled(len(self._base), 1)
        key, unit = 0, 1
        for column, base in enumerate(self._base.tolist()):
            if unit * base > _LARGEST_KEY:
                key, unit = key + 1, 1
            self._key[column], self._unit[column] = key, unit
            unit *= base
        self.keys = key + 1
        starts = np.searchsorted(self._key, np.arange(self.keys))
        self.packed = [
            np.add.reduceat((table - low) * self._unit, starts, axis=1)
            for table, low in zip(tables, lows, strict=True)
        ]

    def unpack(self, sums: Ints) -> Ints:
        """The columns of sums of one row from every table."""
        columns: Ints = sums[:, self._key] // self._unit % self._base + self._low
        return columns


def _split_into_parts(table: ChoiceTable, large: int) -> ChoiceTable:
    """A table with a group for each part, and in each group a copy of the large choice.

    A copy has only the rows that lie in its part, and no own counts. The copies come last.
    """
    in_large = np.append(table.choice == large, False)[table.alternative]
    parted, _ = table.by_component(table.in_choice & ~in_large)
    others = np.flatnonzero(table.choice != large)
    own = np.flatnonzero(table.choice == large)
    alternative = joined([others, np.tile(own, parted.groups)])
    renumbered = filled(len(table.choice) + 1, -1)
    renumbered[others] = np.arange(len(others))
    renumbered[own] = len(others) + np.arange(len(own))
    row_part = parted.cluster_group[table.cluster]
    kept = np.arange(table.choices) != large
    copies = table.choices - 1 + np.repeat(np.arange(parted.groups), len(own))
    return replace(
        parted,
        alternative=renumbered[table.alternative] + in_large * row_part * len(own),
        choice=joined([(np.cumsum(kept) - 1)[table.choice[others]], copies]),
        chance=table.chance[alternative],
        top_chance=table.top_chance[alternative],
        own_counts=table.own_counts[alternative] * (table.choice[alternative] != large)[:, None],
        origin=table.origin[alternative],
        choice_is_ref=np.append(table.choice_is_ref[kept], np.ones(parted.groups, dtype=bool)),
        choice_group=joined([parted.choice_group[kept], np.arange(parted.groups)]),
    )
