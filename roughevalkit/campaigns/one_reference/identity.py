"""Gives each choice of the reference a key that is the same in every system's pipeline.

Numbers of items and choices differ between pipelines, and so do positions. What stays is where
each item was read: its file and its source row. A key spells out a choice's alternatives in those
terms. So where two pipelines make different choices of the same rows, as when only one system has
a column that tells two alternatives apart, the keys differ, and the choices are not taken as one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import (
    Ints,
    count,
    filled,
    joined,
    number_rows,
    number_sequences,
    owners,
    smallest,
    sort_rows,
)
from roughevalkit.scoring.matched_block import MatchedBlock


@dataclass(frozen=True, eq=False)
class Keys:
    """A sequence of numbers for each choice, one after the other."""

    sizes: Ints
    values: Ints

    @classmethod
    def concat(cls, parts: Sequence[Keys]) -> Keys:
        return cls(joined([own.sizes for own in parts]), joined([own.values for own in parts]))


def keyed_reference(block: MatchedBlock) -> tuple[ItemChoices, Keys]:
    """The reference with each choice's alternatives in a common order, the fewest items first."""
    ref = block.ref
    file, row = block.sources("reference", ref.item)
    source = row * len(block.ref_layers) + file
    content, _ = number_sequences(source[sort_rows(ref.alternative, source)], ref.sizes)
    order = sort_rows(ref.choice, content)
    alternative = np.argsort(order)[ref.alternative]
    ref = replace(ref, alternative=alternative, weight=ref.weight[order], origin=ref.origin[order])

    alternatives = np.arange(len(ref.choice))
    sentence = smallest(ref.choice[ref.alternative], block.sentence[ref.item], ref.choices)
    # Each alternative is spelled as its sentence, its origin, its size, and then its items.
    # Each portion of a large file counts its rows from 0, so the sentence tells the portions apart.
    before = block.sentences.earlier + block.sentences.before
    fields = [before + sentence[ref.choice], ref.origin, ref.sizes, source]
    owner = joined([alternatives, alternatives, alternatives, ref.alternative])
    values, field = joined(fields), owners(np.array(list(map(len, fields))))
    return ref, Keys(count(ref.choice[owner], 0), values[sort_rows(owner, field, values)])


def number_choices(keys: Sequence[Keys], files: Sequence[int]) -> Ints:
    """A number for each choice of all the `keys`, each of which is of one of the `files`."""
    together = Keys.concat(keys)
    file = joined([filled(len(own.sizes), n) for own, n in zip(keys, files, strict=True)])
    return number_rows(file, number_sequences(together.values, together.sizes)[0])[0]
