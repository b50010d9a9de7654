"""The figures of set-valued classification, for tables whose items have no position."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, count, joined, marked
from roughevalkit.formats.record import AT_SIZE, Matches, Ratio

_UTILITY_OF_TWO = {"u65": Fraction(65, 100), "u80": Fraction(80, 100)}
"""What a set of two labels earns if it covers. A random pick from it would earn 0.5."""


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
    unmet = _unmet(block.ref, is_missed)
    # If nobody knows which alternative is true, any label that is missed may be the true one.
    doubtful = unmet if block.accepts else np.flatnonzero(is_missed)
    set_size = count(example[hyp], size)
    sets = count(set_size[is_labelled], 1)

    def covering(missed: Ints) -> Ints:
        """By size, the sets that cover."""
        return count(set_size[is_labelled & ~marked(size, example[missed])], len(sets))

    examples = int(sets.sum())
    best, worst = (
        _successes(covering(unmet), sets, ""),
        _successes(covering(doubtful), sets, "_worst"),
    )
    sizes = {"mean_set_size": (len(hyp), examples), "empty_set_share": (int(sets[0]), examples)}
    return {"coverage": best["coverage"], **sizes, **best, **worst}


def _successes(covering: Ints, sets: Ints, ending: str) -> dict[str, Ratio]:
    """Both arrays count sets by their size."""
    by_size = {n: (int(covering[n]), int(sets[n])) for n in np.flatnonzero(sets).tolist()}
    examples = int(sets.sum())
    found: dict[str, Ratio] = {f"coverage{ending}": (int(covering.sum()), examples)}
    for name, of_two in _UTILITY_OF_TWO.items():
        earned = sum(hits * _utility(n, of_two) for n, (hits, _) in by_size.items() if n)
        found[name + ending] = earned, examples
    return found | {f"coverage{ending}{AT_SIZE}{n}": own for n, own in by_size.items()}


def _utility(size: int, of_two: Fraction) -> Fraction:
    """The parabola in 1/size that gives 0 at 0, `of_two` at 1/2 and 1 at 1."""
    slope = 4 * of_two - 1
    return slope / size - (slope - 1) / size**2


def _unmet(ref: ItemChoices, is_missed: Mask) -> Ints:
    """The decided items that are missed, and those of choices with a miss in every alternative."""
    spoilt = marked(len(ref.choice), ref.alternative[is_missed[ref.item]])
    is_met = marked(ref.choices, ref.choice[~spoilt])
    unmet = ref.item[~is_met[ref.choice[ref.alternative]]]
    return joined([ref.decided[is_missed[ref.decided]], unmet])
