"""Solves one large accepted reference choice that faces many small hypothesis choices.

Fixing the reference's alternatives in turn would be wrong here, since the closest one depends
on the whole hypothesis. So the counts against every alternative are carried along together.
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
from roughevalkit.combinations import combinations, product_by
from roughevalkit.scoring.engine.additive import count_additive_clusters
from roughevalkit.scoring.engine.branches import ROWS_PER_BATCH, Branches, rows_per_branch
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import HYP, REF, TP, Components, errors_then_misses
from roughevalkit.scoring.engine.hull import sum_by_group

# A state costs far less than a resolution, which needs a matching.
_STATES_PER_RESOLUTION = 5
_LARGEST_WORD = 2**62


@dataclass(frozen=True, eq=False)
class _Part:
    """Small choices that depend on the large alone. One row for each way to resolve them."""

    counts: Ints
    """Against each alternative of the large."""
    chances: Floats
    """By weight, and among the heaviest alternatives."""
    picks: Ints


def solve_against_large_choice(
    table: ChoiceTable, large: int, resolutions: int, work: int
) -> Components | None:
    """The outcomes of a table with one group, or None if the large leaves too large a part."""
    parts = _parts(table, large, resolutions, work)
    if parts is None:
        return None
    steps = sum(len(part.counts) for part in parts)
    most_states = min(
        _STATES_PER_RESOLUTION * resolutions, work // max(steps, 3 * int(table.choice_sizes[large]))
    )
    return _exactly(parts, most_states) or _against_any(parts)


def _parts(table: ChoiceTable, large: int, resolutions: int, work: int) -> list[_Part] | None:
    cut = _cut_at(table, large)
    everything = np.ones(cut.choices, dtype=bool)
    sizes = combinations(cut.choice_sizes, cut.choice_group, cut.groups)
    width = int(table.choice_sizes[large])
    if sizes.max() // width > resolutions or sizes @ rows_per_branch(cut, everything) > work:
        return None
    is_large = np.arange(cut.choices) >= table.choices - 1
    branches = Branches(cut, everything, np.where(cut.choice_is_ref, is_large, 2))
    group, number = owners(sizes), ranges(0, sizes)
    counted = []
    for batch in batches(branches.cost[group], ROWS_PER_BATCH):
        own_counts, copies = branches.copies(group[batch], number[batch])
        counted.append(own_counts + count_additive_clusters(copies)[0])
    hyp = ~cut.choice_is_ref
    ways = combinations(cut.choice_sizes[hyp], cut.choice_group[hyp], cut.groups)

    parts = [
        _Part(
            table.own_counts[table.choice == large][None],
            np.ones((1, 2)),
            np.zeros((1, 0), np.int64),
        )
    ]
    for part, table in enumerate(np.split(np.concatenate(counted), offsets(sizes)[1:-1])):
        size = int(ways[part])
        by_way = table.reshape(size, width, -1, 3)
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
    # Rounding then meets the parts in an order that does not depend on the input's.
    return sorted(parts, key=_fingerprint)


def _fingerprint(part: _Part) -> list[tuple[list[float], list[list[int]]]]:
    return sorted(zip(part.chances.tolist(), map(sorted, part.counts.tolist()), strict=True))


def _exactly(parts: list[_Part], most_states: int) -> Components | None:
    """Add up the parts one by one. Sums that rank the large's alternatives alike share a state.

    The sums of a state differ only in a shift: a number of matches added against every
    alternative. Only the least and the greatest shift can be extreme.
    """
    radix = _Radix([_unshifted(part.counts) for part in parts])
    states = np.zeros((1, radix.words), dtype=np.int64)
    ends = np.zeros((2, 1), dtype=np.int64)
    chances, mean_shift = np.ones((1, 2)), np.zeros(2)
    trail = []
    for part, steps in zip(parts, radix.packed, strict=True):
        sums = (states[:, None] + steps).reshape(-1, radix.words)
        state, first = number_rows(*sums.T)
        # A sum has no fewer states than any of its parts, so this ignores the order of parts.
        if len(first) > most_states:
            return None
        states = sums[first]
        shift = part.counts[:, 0, TP]
        reached = (ends[:, :, None] + shift).reshape(2, -1)
        taken = np.stack(
            [first_largest(state, side, len(first)) for side in (-reached[0], reached[1])]
        )
        ends = np.take_along_axis(reached, taken, axis=1)
        trail.append(taken)
        chances = add_up_steadily(
            state, (chances[:, None] * part.chances).reshape(-1, 2), len(first)
        )
        mean_shift += _total(part.chances * shift[:, None])

    columns = radix.unpack(states)
    width = parts[0].counts.shape[1]
    against = np.stack(np.broadcast_arrays(*np.split(columns, [width, width + 1], axis=1)), axis=2)
    against[:, :, TP] += ends[0][:, None]
    least = against[np.arange(len(against)), errors_then_misses(against).argmin(axis=1)]
    counts = np.concatenate([least, least])
    counts[len(least) :, TP] += ends[1] - ends[0]
    means = [_total(least * chance[:, None]) for chance in chances.T]
    for mean, chance, shifted in zip(means, chances.T, mean_shift, strict=True):
        mean[TP] += shifted - _total(ends[0] * chance)

    _, kept = number_rows(*counts.T)
    end, state = np.divmod(kept, len(least))
    picks = []
    for part, taken in zip(reversed(parts), reversed(trail), strict=True):
        state, way = np.divmod(taken[end, state], len(part.picks))
        picks.append(part.picks[way])
    return _component(True, means, counts[kept], np.hstack(picks))


def _against_any(parts: list[_Part]) -> Components:
    """Outer bounds, which allow any alternative of the large to be the closest."""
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
    """Matches relative to the first alternative's, hypothesis items, and reference items."""
    matches = counts[:, :, TP]
    return np.hstack([matches - matches[:, :1], counts[:, :1, HYP], counts[:, :, REF]])


class _Radix:
    """Packs the rows of some tables into a few words, so that adding words adds the rows."""

    def __init__(self, tables: list[Ints]) -> None:
        lows = [table.min(axis=0) for table in tables]
        self._low = np.sum(lows, axis=0)
        self._base = np.sum([table.max(axis=0) for table in tables], axis=0) - self._low + 1
        self._word, self._unit = filled(len(self._base), 0), filled(len(self._base), 1)
        word, unit = 0, 1
        for column, base in enumerate(self._base.tolist()):
            if unit * base > _LARGEST_WORD:
                word, unit = word + 1, 1
            self._word[column], self._unit[column] = word, unit
            unit *= base
        self.words = word + 1
        starts = np.searchsorted(self._word, np.arange(self.words))
        self.packed = [
            np.add.reduceat((table - low) * self._unit, starts, axis=1)
            for table, low in zip(tables, lows, strict=True)
        ]

    def unpack(self, sums: Ints) -> Ints:
        """The columns of sums of one row from every table."""
        columns: Ints = sums[:, self._word] // self._unit % self._base + self._low
        return columns


def _cut_at(table: ChoiceTable, large: int) -> ChoiceTable:
    """The parts that the large ties together, each with a copy of the large among the last choices."""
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
