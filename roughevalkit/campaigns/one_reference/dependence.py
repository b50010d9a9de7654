"""How one system's counts depend on the resolution of the reference.

The engine's outcomes say what a component can reach, but not under which picks of the reference.
Here a component with such picks is a *knot*, and keeps its outcomes case by case.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, count, filled, marked, sort_rows
from roughevalkit.campaigns.one_reference import cases
from roughevalkit.campaigns.one_reference.identity import Keys, keyed_reference
from roughevalkit.scoring.engine.additive import count_additive_clusters
from roughevalkit.scoring.engine.components import Components
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import choice_table
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.walked_block import WalkedBlock


@dataclass(frozen=True, eq=False)
class Knots:
    """Every array lists its entries knot after knot."""

    # By knot.
    row: Ints
    choices: Ints
    cases: Ints
    is_sampled: Mask
    """Whether its cases are the SAMPLES, and not all."""

    # By choice of the reference. Of those in one knot, an earlier one varies faster in the cases.
    choice: Ints
    alternatives: Ints

    outcomes: Ints
    """By case, the number of its outcomes."""
    counts: Ints
    """By outcome."""

    @classmethod
    def concat(cls, parts: Sequence[Knots]) -> Knots:
        none = filled(0, 0)
        empty = cls(none, none, none, none > 0, none, none, none, none.reshape(0, 3))
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(x, name) for x in (empty, *parts)]) for name in names))


@dataclass(frozen=True, eq=False)
class Reach:
    """The counts of a resolution: an outcome of the `rest`, and one of each knot's case."""

    rest: Outcomes
    knots: Knots


@dataclass(frozen=True, eq=False)
class Dependence:
    """Of one system, on the sentences of one block."""

    keys: Keys
    covering: Reach
    """Leaves out no resolution that could matter, but may make some up. It is for proofs."""
    reached: Reach | None
    """Makes up no resolution, but may leave some out. It is for counterexamples."""


def dependence_of(block: MatchedBlock) -> Dependence:
    """An accepted reference is resolved for each system apart, so it has no knot."""
    is_shared = block.ref.choices and not block.accepts
    ref, keys = keyed_reference(block) if is_shared else (block.ref, Keys.concat([]))
    bounded = block if isinstance(block, WalkedBlock) and block.has_bounded else None
    if not is_shared:
        covering = Reach(block.solved.outcomes, Knots.concat([]))
        is_reached = not covering.rest.inexact.any()
    elif bounded:
        covering, is_reached = _around_areas(bounded, ref), False
    else:
        covering, is_reached = _reach(block, block.hyp, ref, for_proofs=True)
    if is_reached:
        return Dependence(keys, covering, covering)
    # The top sequence that stands in for a long run of tags is a real one. But among several
    # files it has other regions than the whole run, whose alternatives may not mix in that way.
    if bounded and len(block.hyp_layers) > 1:
        return Dependence(keys, covering, None)
    reached, is_reached = _reach(block, block.hyp, ref, for_proofs=False)
    return Dependence(keys, covering, reached if is_reached else None)


def _around_areas(block: WalkedBlock, ref: ItemChoices) -> Reach:
    """An area with a long run of tags keeps its outer bounds, which cover the choices in it."""
    hyp, outside, kept, areas = block.outside_areas(ref)
    found, _ = _reach(block, hyp, outside, for_proofs=True)
    rest, knots, rows = found.rest, found.knots, found.rest.rows
    both = Outcomes.concat([rest, Outcomes.of(0 * rest.fixed, areas, 0 * rest.tallies)])
    return Reach(
        both.regroup(np.tile(np.arange(rows), 2), rows),
        replace(knots, choice=np.unique(ref.choice[kept])[knots.choice]),
    )


def as_components(group: Ints, sizes: Ints, counts: Ints) -> Components:
    """With no means and no picks, which nothing here needs."""
    means, none = np.zeros((len(group), 3)), filled(0, 0)
    return Components(group, np.ones(len(group), bool), means, means, sizes, counts, none, none)


def _reach(
    block: MatchedBlock, hyp: ItemChoices, ref: ItemChoices, for_proofs: bool
) -> tuple[Reach, bool]:
    """Also says whether every outcome is reached, and under the case that it is filed under."""
    rows, solver = len(block.sentences), cases.covering if for_proofs else cases.reached
    whole = choice_table(block.graph, hyp, ref, block.sentence, rows, block.accepts)
    fixed, table = count_additive_clusters(whole)
    table, row = table.by_component(table.in_choice)
    is_shared = table.choice_is_ref & (not block.accepts)
    is_knot = marked(table.groups, table.choice_group[is_shared])
    is_listed = is_knot & cases.can_list(table)
    # For proofs, a knot with too many cases is left free to take any of its outcomes.
    is_sampled = is_knot & ~is_listed & (not for_proofs)
    is_free = ~is_listed & ~is_sampled

    group, counts, is_reached = solver(table.only_groups(is_free))
    is_reached &= not (is_free & is_knot).any()
    parts = as_components(row[is_free], count(group, 0), counts[sort_rows(group)])
    rest = Outcomes.of(fixed, parts, block.solved.outcomes.tallies)

    found = []
    for wanted, solve in ((is_listed, cases.all_cases), (is_sampled, cases.sampled_cases)):
        if not wanted.any():
            continue
        part = table.only_groups(wanted)
        case, counts, are_reached = solve(part, solver)
        is_reached &= are_reached
        knot, sizes = part.choice_group[part.choice_is_ref], part.choice_sizes[part.choice_is_ref]
        choice = np.flatnonzero(wanted[table.choice_group][table.choice_is_ref])
        order, sampled = sort_rows(knot), is_sampled[wanted]
        knots = Knots(
            row=row[wanted],
            choices=count(knot, 0),
            cases=np.where(sampled, len(cases.SAMPLES), part.resolutions(part.choice_is_ref)),
            is_sampled=sampled,
            choice=choice[order],
            alternatives=sizes[order],
            outcomes=count(case, 0),
            counts=counts[sort_rows(case)],
        )
        found.append(knots)
    return Reach(rest, Knots.concat(found)), is_reached
