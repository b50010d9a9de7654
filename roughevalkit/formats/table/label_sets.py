"""The figures of set-valued classification, for tables whose items have no position."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, joined, marked
from roughevalkit.formats.record import Matches, Ratio


def statistics(block: Matches) -> dict[str, Ratio]:
    """Over the examples that the reference labels."""
    if any(
        block.name in x.contents.placed_layers() for x in (*block.hyp_layers, *block.ref_layers)
    ):
        return {}
    example, ref, size = block.sentence, block.ref.everything, len(block.sentences)
    is_labelled = marked(size, example[ref])
    hyp = np.flatnonzero(marked(len(example), block.hyp.everything) & is_labelled[example])
    is_missed = marked(len(example), ref[~block.can_match(hyp, ref)[1]])
    uncovered = marked(size, example[_unmet(block.ref, is_missed)])
    examples = int(is_labelled.sum())
    return {
        "coverage": (examples - int(uncovered.sum()), examples),
        "mean_set_size": (len(hyp), examples),
        "empty_set_share": (examples - int(marked(size, example[hyp]).sum()), examples),
    }


def _unmet(ref: ItemChoices, is_missed: Mask) -> Ints:
    """The decided items that are missed, and those of choices with a miss in every alternative."""
    spoilt = marked(len(ref.choice), ref.alternative[is_missed[ref.item]])
    is_met = marked(ref.choices, ref.choice[~spoilt])
    unmet = ref.item[~is_met[ref.choice[ref.alternative]]]
    return joined([ref.decided[is_missed[ref.decided]], unmet])
