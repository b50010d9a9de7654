"""The per-label rows of the commonest choice, counted without solving anything.

A choice among single items of different labels is, for each label, "this item or nothing". Where
nothing else competes for its partner, that has two outcomes, which are known in advance.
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

# A wrong item or nothing, and a right item or nothing.
_SHAPES = ints([[0, 0, 0], [0, 1, 0], [0, 0, 0], [1, 1, 0]])


def count_item_or_nothing(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, part: Ints, parts: int
) -> tuple[Outcomes, ItemChoices]:
    """The outcomes of those choices by part, and the hypothesis without them."""
    cluster, choice = graph.hyp_cluster[hyp.item], hyp.choice[hyp.alternative]
    is_other = _are_other(graph, hyp, ref, cluster, choice, part[hyp.item])
    rows = np.flatnonzero(~is_other[choice])
    is_right = marked(graph.clusters, graph.ref_cluster[ref.decided])[cluster[rows]]
    kind = 2 * part[hyp.item[rows]] + is_right
    chance = hyp.chances()[hyp.alternative[rows]]
    top = ints(chance >= (1 - chance) * (1 - TIE)) + (chance * (1 - TIE) > 1 - chance)

    times = count(kind, 2 * parts)
    wrong, right = times.reshape(parts, 2).T
    tallies = np.zeros((parts, len(Tally)), dtype=np.int64)
    tallies[:, Tally.MATCHED] = tallies[:, Tally.UPPER] = right
    tallies[:, Tally.HYPOTHESIS] = tallies[:, Tally.CLASSES] = wrong + right
    means = add_up_steadily(kind, chance, 2 * parts), np.bincount(kind, top, 2 * parts) / 2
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
    return outcomes, hyp.without(~is_other)


def _are_other(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, cluster: Ints, choice: Ints, part: Ints
) -> Mask:
    """By choice: whether it is of any other kind."""
    is_busy = graph.tangled | (count(cluster, graph.clusters) > 1)
    is_busy[graph.hyp_cluster[hyp.decided]] = is_busy[graph.ref_cluster[ref.item]] = True
    is_other = marked(hyp.choices, choice[is_busy[cluster]])
    is_other[hyp.choice[hyp.sizes > 1]] = True
    _, distinct = number_rows(choice, part)
    if len(distinct) < len(choice):
        is_other[choice[~marked(len(choice), distinct)]] = True
    return is_other
