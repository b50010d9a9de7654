"""Names the alternatives of an accepted reference that lie closest to a decided hypothesis.

Scoring needs only the counts of the closest reference, and its shortcuts never name the picks. So
the reference's outcomes are listed here as if it were uncertain. Where they are too many to list,
an integer program finds the closest.
"""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, filled, first_largest, joined, marked, owners
from roughevalkit.scoring.engine.components import errors_then_misses
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.run import choice_groups, run


def closest_picks(
    graph: Graph, hyp: Ints, ref: ItemChoices, item_group: Ints, groups: int, exact: Mask
) -> Ints:
    """By choice of `ref`, its pick. Where the pick makes no difference, it is the heaviest.

    `exact` marks the choices whose score is exact. The others may be too hard for any method, and
    get the best pick that listing finds.
    """
    decided = ItemChoices.certain(hyp)
    parts = run(graph, decided, ref, item_group, groups, False).components
    taken = first_largest(owners(parts.sizes), -errors_then_misses(parts.counts), len(parts.sizes))
    chosen = first_largest(ref.choice, ref.weight, ref.choices)
    pick = parts.pick[np.isin(parts.pick_outcome, taken)]
    chosen[ref.choice[pick]] = pick
    if not parts.exact.all():
        group = choice_groups(graph, decided, ref, item_group, groups)
        for unlisted in np.intersect1d(parts.group[~parts.exact], group[exact]):
            own = group == unlisted
            alternatives = np.flatnonzero(own[ref.choice])
            usual = marked(len(ref.choice), chosen)[alternatives]
            pick = alternatives[_solve_program(graph, hyp, ref.without(~own), usual)]
            chosen[ref.choice[pick]] = pick
    return chosen


def _solve_program(graph: Graph, hyp: Ints, ref: ItemChoices, usual: Mask) -> Mask:
    """By alternative, whether it is picked. A tie goes to the `usual` ones.

    There is a variable for each alternative, 1 if it is picked, and one for each possible match.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    linked = marked(graph.clusters, graph.ref_cluster[ref.item])
    hyp = hyp[linked[graph.hyp_cluster[hyp]]]
    decided = ref.decided[linked[graph.ref_cluster[ref.decided]]]
    # Equal items share a row, so that a long n-best list does not repeat their matches.
    own, own_times = np.unique(hyp, return_counts=True)
    other, place = np.unique(joined([ref.item, decided]), return_inverse=True)
    offered, certain = np.split(place, [len(ref.item)])
    left, right = graph.edges(graph.hyp_rows(own), graph.ref_rows(other))
    picks, size = len(ref.choice), len(ref.choice) + len(left)
    match = np.arange(picks, size)

    def sums(row: Ints, variable: Ints, rows: int) -> coo_array:
        return coo_array((np.ones(len(row)), (row, variable)), shape=(rows, size))

    one_pick_each = LinearConstraint(sums(ref.choice, np.arange(picks), ref.choices), 1, 1)
    hyp_used_once = LinearConstraint(sums(left, match, len(own)), ub=own_times)
    ref_used_if_picked = LinearConstraint(
        sums(right, match, len(other)) - sums(offered, ref.alternative, len(other)),
        ub=np.bincount(certain, minlength=len(other)),
    )
    # As in `errors_then_misses`: an item adds an error, a match takes two away, and one error
    # outweighs all matches. One match in turn outweighs all the usual picks.
    error = len(hyp) + 1
    cost = np.append(
        ref.sizes * error - usual / (ref.choices + 1), filled(len(left), -2 * error - 1)
    )
    found = milp(
        cost,
        constraints=[one_pick_each, hyp_used_once, ref_used_if_picked],
        integrality=np.arange(size) < picks,
        bounds=Bounds(0, np.inf),
        options={"mip_rel_gap": 0},
    )
    assert found.success, found.message
    is_picked: Mask = found.x[:picks] > 0.5
    return is_picked
