"""A shortcut for the per-label rows of the commonest choice, which needs no solving.

A word tagged "noun or verb" is "this noun or nothing" in the row of nouns, and "this verb or
nothing" in the row of verbs. If no other hypothesis item competes for the noun's partner, and that
partner is certain, the noun is simply right or wrong. The two outcomes are then known in advance.

A part is what a row is about: a label, or any other class of items that match only each other.
"""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.item_choices import TIE, ItemChoices
from roughevalkit.arrays import (
    Ints,
    Mask,
    add_up_steadily,
    count,
    filled,
    ints,
    marked,
    number_rows,
)
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally

# The (tp, h, r) of two shapes: nothing or a wrong item, and nothing or a right item.
_SHAPES = ints([[0, 0, 0], [0, 1, 0], [0, 0, 0], [1, 1, 0]])


def count_item_or_nothing(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, part: Ints, parts: int
) -> tuple[Outcomes, ItemChoices]:
    """The outcomes of those choices by part, and the hypothesis without them.

    Reference items are not counted here: the caller scores the rest against the whole reference.
    """
    cluster, choice = graph.hyp_cluster[hyp.item], hyp.choice[hyp.alternative]
    needs_solving = _need_solving(graph, hyp, ref, cluster, choice, part[hyp.item])
    rows = np.flatnonzero(~needs_solving[choice])
    is_right = marked(graph.clusters, graph.ref_cluster[ref.decided])[cluster[rows]]
    kind = 2 * part[hyp.item[rows]] + is_right
    chance = hyp.chances()[hyp.alternative[rows]]
    # The item's chance among the heaviest, in halves: 2 if it outweighs "nothing", 1 in a tie.
    top_halves = ints(chance >= (1 - chance) * (1 - TIE)) + (chance * (1 - TIE) > 1 - chance)
    top = top_halves / 2 if hyp.top_goes_by_weight else hyp.top_chances()[hyp.alternative[rows]]

    times = count(kind, 2 * parts)
    wrong, right = times.reshape(parts, 2).T
    tallies = np.zeros((parts, len(Tally)), dtype=np.int64)
    tallies[:, Tally.MATCHED] = tallies[:, Tally.UPPER] = right
    tallies[:, Tally.HYPOTHESIS] = tallies[:, Tally.CLASSES] = wrong + right
    means = add_up_steadily(kind, chance, 2 * parts), add_up_steadily(kind, top, 2 * parts)
    expected, heaviest = (mean.reshape(parts, 2) @ _SHAPES[1::2] for mean in means)
    used = np.flatnonzero(times)
    outcomes = Outcomes(
        fixed=np.zeros((parts, 3), dtype=np.int64),
        expected=expected,
        top=heaviest,
        inexact=filled(parts, 0),
        tallies=tallies,
        shape_sizes=filled(2, 2),
        shape_counts=_SHAPES,
        row=used // 2,
        shape=used % 2,
        times=times[used],
    )
    return outcomes, hyp.without(~needs_solving)


def _need_solving(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, cluster: Ints, choice: Ints, part: Ints
) -> Mask:
    """By choice: whether the shortcut does not apply. The arrays are by item of `hyp.item`."""
    # Clusters in which a match depends on more than the item itself.
    is_hard = graph.tangled | (count(cluster, graph.clusters) > 1)
    is_hard[graph.hyp_cluster[hyp.decided]] = is_hard[graph.ref_cluster[ref.item]] = True
    needs_solving = marked(hyp.choices, choice[is_hard[cluster]])
    # Choices with two items in one alternative, or two items in one part.
    needs_solving[hyp.choice[hyp.sizes > 1]] = True
    _, distinct = number_rows(choice, part)
    if len(distinct) < len(choice):
        needs_solving[choice[~marked(len(choice), distinct)]] = True
    return needs_solving
