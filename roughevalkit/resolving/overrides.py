"""Picks that replace the vote in some places: a person's decisions, or those that reach a bound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, ints, joined, offsets


@dataclass(frozen=True, eq=False)
class Override:
    """Items are named by the serial number of any row that holds them."""

    touched: Ints
    """The items on which the vote has no say."""
    choices: ItemChoices
    kept: Mask
    """By alternative."""

    @classmethod
    def concat(cls, parts: Sequence[Override]) -> Override:
        return cls(
            joined([part.touched for part in parts]),
            one_after_another([part.choices for part in parts]),
            np.concatenate([np.zeros(0, dtype=bool), *(part.kept for part in parts)]),
        )


def one_after_another(parts: Sequence[ItemChoices]) -> ItemChoices:
    """The choices of all the parts, whose items are numbered alike."""
    alternatives = offsets(ints([len(part.choice) for part in parts])).tolist()
    choices = offsets(ints([part.choices for part in parts])).tolist()
    return ItemChoices(
        joined([part.decided for part in parts]),
        joined([part.item for part in parts]),
        joined([part.alternative + n for part, n in zip(parts, alternatives, strict=False)]),
        joined([part.choice + n for part, n in zip(parts, choices, strict=False)]),
        np.concatenate([np.zeros(0), *(part.weight for part in parts)]),
        joined([part.origin for part in parts]),
    )
