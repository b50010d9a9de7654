"""The macro and weighted averages of an ambiguous layer's label rows.

Each row reaches its bounds in a resolution of its own, and a label's weight may move too. Here
every value and every weight goes to its extreme as if it depended on no other. That takes in all
real resolutions and some more, so the bounds are outer ones.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from roughevalkit.arrays import Floats, Ints
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import Space, snap
from roughevalkit.scoring.engine.components import HYP, REF
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally
from roughevalkit.scoring.result import AVERAGED, Average, Averages, Range, Scores, weighted_mean

_REFERENCE_ITEMS = Measure("reference", (0, 0, 1, 0), (0, 0, 0, 1))
_ALL_ITEMS = Measure("items", (0, 1, 1, 0), (0, 0, 0, 1))


def label_averages(rows: Sequence[Scores], outcomes: Outcomes, top_counts: Floats) -> Averages:
    """`outcomes` and `top_counts`, the mean counts of the top pick, have the same rows."""
    (fewest, most), (fewest_items, most_items) = _reach(outcomes)
    expected = (outcomes.fixed + outcomes.expected)[:, REF]
    is_picked = top_counts[:, HYP] + top_counts[:, REF] > 0
    # A label counts in the macro average if either side has it, as in seqeval.
    return Averages(
        macro=_average(rows, fewest_items > 0, most_items > 0, is_picked, most_items > 0),
        weighted=_average(rows, fewest, expected, top_counts[:, REF], most),
    )


def _reach(outcomes: Outcomes) -> list[tuple[Floats, Floats]]:
    """By row, the least and the most of its reference items, and then of both sides' items."""
    space, tallies = Space.of(outcomes), outcomes.tallies
    # Outer bounds make their counts up, so such a row has only its tallies to go by.
    most = tallies[:, Tally.REFERENCE]
    least = most * (tallies[:, Tally.REFERENCE_CHOICES] == 0)
    by_tallies: dict[Measure, tuple[Ints, Ints]] = {
        _REFERENCE_ITEMS: (least, most),
        _ALL_ITEMS: (least + tallies[:, Tally.DECIDED], most + tallies[:, Tally.HYPOTHESIS]),
    }
    return [
        (
            np.where(outcomes.inexact, low, space.worst(counted).value),
            np.where(outcomes.inexact, high, space.best(counted).value),
        )
        for counted, (low, high) in by_tallies.items()
    ]


def _average(rows: Sequence[Scores], *weights: np.ndarray) -> Average:
    """`weights` are the labels' least, expected, top and greatest ones."""
    least, expected, top, most = (own.astype(np.float64) for own in weights)
    ranges = {}
    for name in AVERAGED:
        own = [getattr(row, name) for row in rows]
        worsts, bests = np.array([x.worst for x in own]), np.array([x.best for x in own])
        means = np.array(
            [
                weighted_mean(worsts, _weights_for_largest_mean(-worsts, least, most)),
                weighted_mean([x.expected for x in own], expected),
                weighted_mean([row.top_pick[name] for row in rows], top),
                weighted_mean(bests, _weights_for_largest_mean(bests, least, most)),
            ]
        )
        ranges[name] = Range(*snap(means, means[:1], means[-1:]).tolist())
    return Average(
        exact=all(found.worst == found.best for found in ranges.values()),
        expected_is_estimate=not all(row.exact for row in rows),
        **ranges,
    )


def _weights_for_largest_mean(values: Floats, least: Floats, most: Floats) -> Floats:
    """More weight raises a mean just where the value is above it, so the largest values get it."""
    order = np.argsort(-values, kind="stable")
    extra = (most - least)[order]
    # At n: the mean when the n largest values have their most weight, and the others their least.
    above = values @ least + np.cumsum([0, *(extra * values[order])])
    below = least.sum() + np.cumsum([0, *extra])
    raised = order[: np.argmax(above / np.maximum(below, 1))]
    weights = least.copy()
    weights[raised] = most[raised]
    return weights
