"""Two curves: correctness against completeness, and the ROC curves of an order's chains."""

from __future__ import annotations

import math
import random
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from roughevalkit import drawing
from roughevalkit.arrays import Floats, changes, offsets
from roughevalkit.errors import InputError
from roughevalkit.ranking.measures import Agreement, MeanAgreement, as_order
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.preferences import evenly_chosen
from roughevalkit.ranking.relations import Intervals, are_scores

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LABELLED_POINTS = 6


def plot_tradeoff(curve: Mapping[float, Agreement | MeanAgreement]) -> Figure:
    """Correctness against completeness, from what `Preferences.tradeoff` gives."""
    points = {(curve[level].cp, curve[level].cr): level for level in sorted(curve, reverse=True)}
    points = {point: level for point, level in points.items() if not math.isnan(sum(point))}
    if not points:
        raise InputError("no threshold orders a pair of the truth, so there is no curve to draw")
    with drawing.new_figure(5, 3.6) as figure:
        axes = figure.add_subplot(xlabel="completeness CP", ylabel="correctness CR")
        axes.plot(*zip(*points, strict=True), marker="o", markersize=4, color=drawing.BLUE)
        for point, level in evenly_chosen(list(points.items()), _LABELLED_POINTS):
            text = f"α = {level:.3g}"
            axes.annotate(text, point, (5, 5), textcoords="offset points", color=drawing.MUTED)
        axes.margins(0.16)
        axes.grid()
        # Neither CR nor CP can pass 1, so no tick should.
        for axis, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
            axis.set_ticks([t for t in axis.get_majorticklocs() if low <= t <= min(high, 1 + 1e-9)])
    return figure


def plot_chain_rocs(order: PartialOrder, truth: Any, total: Any = None, most: int = 30) -> Figure:
    """The ROC curve of each maximal chain, for a truth with two classes.

    Of more than `most` chains, that many are drawn at random, the same ones every time.
    `total` adds the curve of scores that rank all the items.
    """
    is_positive = two_classes(as_order(truth))
    chains, are_all = _some_chains(order, most)
    curves = [_roc([is_positive[x] for x in chain if x in is_positive]) for chain in chains]
    drawn = [curve for curve in curves if curve is not None]
    if not drawn:
        raise InputError("no maximal chain holds both classes, so there is no curve to draw")
    with drawing.new_figure(4.4, 4.6) as figure:
        axes = figure.add_subplot(aspect=1)
        axes.set(xlabel="false positive rate", ylabel="true positive rate")
        axes.plot([0, 1], [0, 1], color=drawing.GRID)
        opacity = max(0.35, 1 / len(drawn))
        for curve in drawn:
            (line,) = axes.plot(*curve, "--", color=drawing.BLUE, lw=1, alpha=opacity)
        name = f"{len(drawn)} maximal chain" + "s" * (len(drawn) > 1)
        name += ", at random" * (not are_all)
        lacking = len(curves) - len(drawn)
        line.set_label(name + f" ({lacking} more lack a class)" * bool(lacking))
        if total is not None:
            axes.plot(*_total_roc(total, is_positive), color=drawing.ORANGE, label="all the items")
        figure.legend(loc="outside lower center")
    return figure


def two_classes(truth: PartialOrder) -> dict[Hashable, bool]:
    """For each item that the truth ranks, whether it is in the higher of its two classes."""
    own = truth._relation
    if isinstance(own, Intervals):
        above, below = own.low > np.nanmin(own.high), own.high < np.nanmax(own.low)
    else:
        above, below = own.matrix.any(axis=1), own.matrix.any(axis=0)
    if not 0 < truth.pair_count == int(above.sum()) * int(below.sum()) or (above & below).any():
        raise InputError("ROC curves need a truth with two classes, one wholly above the other")
    return {truth.items[n]: bool(above[n]) for n in np.flatnonzero(above | below).tolist()}


def _some_chains(order: PartialOrder, most: int) -> tuple[list[tuple[Hashable, ...]], bool]:
    """Up to `most` maximal chains, and whether they are all that there are."""
    first = list(islice(order.maximal_chains(), most + 1))
    if len(first) <= most:
        return first, True
    # The first chains that are listed differ only at their ends, so walk down at random instead.
    covers, rng = order._relation.covers, random.Random(0)
    chains: dict[tuple[Hashable, ...], None] = {}
    for _ in range(20 * most):
        chain = [rng.choice(order._tops)]
        while len(below := covers[chain[-1]]):
            chain.append(int(below[rng.randrange(len(below))]))
        chains[tuple(order.items[node] for node in chain)] = None
        if len(chains) == most:
            break
    return list(chains), False


def _roc(is_positive: Sequence[bool]) -> Floats | None:
    hits = np.array(is_positive, dtype=bool)
    if hits.all() or not hits.any():
        return None
    return np.stack([offsets(own) / own.sum() for own in (~hits, hits)])


def _total_roc(total: Any, is_positive: dict[Hashable, bool]) -> Floats:
    scores = as_order(total).over(is_positive)._relation
    if not (are_scores(scores) and scores.ranked.all()):
        raise InputError("`total` must give a score to every item of the truth")
    order = np.argsort(scores.low)[::-1]
    curve = np.asarray(_roc(np.array(list(is_positive.values()))[order].tolist()))
    # Items that tie make one slanting step.
    return curve[:, np.append(changes(scores.low[order]), True)]
