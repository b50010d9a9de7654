"""The outcomes of a block by label, and by the kind of a relation's arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from roughevalkit.annotations import Coder, Codes
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Floats, add_up_steadily, joined
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.item_or_nothing import count_item_or_nothing
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import run
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.walked_block import WalkedBlock


@dataclass(frozen=True, eq=False)
class Breakdown:
    names: Sequence[str]
    outcomes: Outcomes
    """A row per name."""
    top_pick: Floats
    """By row, its mean counts in the layer's top pick.

    They can differ from `outcomes.top`. Of "A 0.4, B 0.3 or C 0.3" the layer picks A, but A's row
    is "A 0.4 or nothing 0.6", and picks nothing.
    """

    @classmethod
    def add(cls, parts: Sequence[Breakdown]) -> Breakdown:
        coder = Coder()
        row = joined([coder.codes(part.names) for part in parts])
        together = Outcomes.concat([part.outcomes for part in parts])
        top_pick = add_up_steadily(row, np.concatenate([x.top_pick for x in parts]), len(coder))
        return cls(list(coder), together.regroup(row, len(coder)), top_pick)


def by_label(block: MatchedBlock) -> Breakdown | None:
    if block.options.unlabelled or not block.rules.has_label_rows:
        return None
    if isinstance(block, WalkedBlock):
        column = Codes(block.label.codes, block.label_names())
        score = partial(_outcomes_by_part, block, block.graph, column)
        return Breakdown(column.values, *block.by_label(score))
    return _by_part(block, block.graph, block.label)


def by_arguments(block: MatchedBlock) -> Breakdown | None:
    """A right relation goes in the row where the reference has it."""
    if not block.matcher.arguments:
        return None
    (hyp, ref), kinds = block.in_use, block.matcher.arguments.kinds(block.items)
    written = kinds.codes
    finds = np.array(
        [block.can_match(hyp, ref[written[ref] == n])[0] for n in range(len(kinds.values))]
    )
    part = written.copy()
    part[hyp] = np.where(finds.sum(axis=0) == 1, finds.argmax(axis=0), written[hyp])
    # An item in both files finds itself, so it keeps its kind on both sides.
    part[ref] = written[ref]
    graph = block.matcher.graph(block.items, hyp, ref, part) if len(part) else block.graph
    return _by_part(block, graph, Codes(part, kinds.values))


def _by_part(block: MatchedBlock, graph: Graph, column: Codes) -> Breakdown:
    """Each part is scored as if the items of the other parts were not there."""
    outcomes = picked = _outcomes_by_part(block, graph, column, block.hyp, block.ref)
    # Where all alternatives tie, the top pick is the random one.
    if not block.hyp.is_top().all():
        picked = _outcomes_by_part(block, graph, column, block.hyp.voted(), block.ref)
    return Breakdown(column.values, outcomes, picked.fixed + picked.expected)


def _outcomes_by_part(
    block: MatchedBlock, graph: Graph, column: Codes, hyp: ItemChoices, ref: ItemChoices
) -> Outcomes:
    part, parts = column.codes, len(column.values)
    found = []
    if hyp.choices:
        simple, hyp = count_item_or_nothing(graph, hyp, ref, part, parts)
        found.append(simple)
    found.append(
        run(graph, hyp.split_by(part), ref.split_by(part), part, parts, block.accepts).outcomes
    )
    rows = np.tile(np.arange(parts), len(found))
    return Outcomes.concat(found).regroup(rows, parts)
