"""A layer in which each annotator gives one rating to a unit: a document, or a word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from roughevalkit.arrays import Ints


@dataclass(frozen=True, eq=False)
class Ratings:
    """Numbers are dense, and the order of units, annotators and values does not depend on the
    order in which the annotators were given. An annotator rates a unit at most once.

    A large layer comes in runs of whole sentences. Each run numbers its own units and ratings, but
    all share the numbers of annotators, sentences and values, which may then have gaps.
    """

    unit: Ints
    annotator: Ints
    """By rating."""

    rating: Ints
    value: Ints
    """By offer, sorted by rating. A rating with several offers is open: one of them holds."""

    sentence: Ints
    """By unit. The bootstrap resamples whole sentences."""
    values: Sequence[tuple[str, ...]]
    """By value, its categories: most have one, "nothing" has none, and a set of which all hold has
    several. An arc's category is its head's signed distance with its label, such as `nsubj +2`."""
    labels: Sequence[frozenset[str]]
    """By value, the labels of its categories, such as `nsubj`."""

    @property
    def is_open(self) -> bool:
        return len(self.rating) > len(self.unit)
