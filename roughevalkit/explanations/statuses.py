"""Sorts a layer's items into matched, wrong, missed and undecided."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, filled, ints, joined, marked, number_rows
from roughevalkit.explanations.picks import BOUNDS, Picked
from roughevalkit.explanations.selection import STATUSES
from roughevalkit.explanations.wording import Wording
from roughevalkit.scoring.matched_block import SIDES

MATCHED, WRONG, MISSED, UNDECIDED = range(4)
COLUMNS = (
    *("file", "sentence", "layer", "status", "side", "label", "words", "start", "end"),
    *("choice", "can_match", "in_best", "in_worst", "source", "line"),
)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One row per item of a side that is worth listing."""

    item: Ints
    status: Ints
    choice: Ints
    """-1 for a decided item."""
    can_match: Mask
    partner: Ints
    """The reference's item that a matched one stands for, and otherwise -1."""

    def keep(self, wanted: Mask) -> Verdicts:
        return Verdicts(*(getattr(self, field.name)[wanted] for field in fields(self)))

    def with_status(self, status: int) -> Ints:
        return ints(self.item[self.status == status])


def judge(picked: Picked) -> tuple[Verdicts, Verdicts]:
    """The hypothesis's items, and those of the reference that no matched item stands for."""
    block, offered = picked.block, picked.block.ref
    (hyp, hyp_choice), (ref, ref_choice) = _pooled(block.hyp), _pooled(offered)
    hyp_can, _ = block.can_match(hyp, ref)
    # The reference's items that must be found: the decided ones, and under `accept` those of the
    # closest alternatives. The others are listed as undecided.
    is_due = ref_choice < 0
    if not picked.has_picks("reference"):
        rows = marked(len(offered.choice), picked.closest_reference)[offered.alternative]
        ref = joined([ref[is_due], offered.item[rows]])
        ref_choice = joined([ref_choice[is_due], offered.choice[offered.alternative[rows]]])
        is_due = np.ones(len(ref), dtype=bool)
    _, ref_can = block.can_match(hyp, ref)
    paired, paired_with = block.pairs(hyp[hyp_choice < 0], ref)
    matched, partner = marked(len(block.hyp.decided), paired), filled(len(hyp), -1)
    partner[paired] = ref[paired_with]
    listed = ~marked(len(ref), np.flatnonzero(is_due)[block.pairs(hyp, ref[is_due])[1]])

    status = filled(len(hyp), UNDECIDED)
    status[hyp_choice < 0] = np.where(matched, MATCHED, WRONG)
    status[block.unsettled("hypothesis")[hyp]] = UNDECIDED
    in_reach = block.unsettled("reference")[ref]
    ref_status, ref_can = np.where(is_due & ~in_reach, MISSED, UNDECIDED), ref_can | in_reach
    return (
        Verdicts(hyp, status, hyp_choice, hyp_can, np.where(status == MATCHED, partner, -1)),
        Verdicts(ref, ref_status, ref_choice, ref_can, filled(len(ref), -1)).keep(listed),
    )


def _pooled(own: ItemChoices) -> tuple[Ints, Ints]:
    """Decided items are sorted, so that the order of a file does not say which one is matched."""
    item, choice = own.pooled
    return joined([np.sort(own.decided), item]), joined([filled(len(own.decided), -1), choice])


def items_frame(picked: Picked, verdicts: Sequence[Verdicts]) -> pd.DataFrame:
    block, frames = picked.block, []
    for side, own in zip(SIDES, verdicts, strict=True):
        wording = Wording(picked, side)
        frame = wording.items(own.item).assign(
            file=picked.file,
            sentence=wording.sentences(block.sentence[own.item]),
            layer=block.name,
            status=np.array(STATUSES)[own.status],
            side=side,
            can_match=own.can_match,
        )
        names = np.array([*wording.names[0], None], dtype=object)
        frame["choice"] = pd.array(names[own.choice], dtype="string")
        unknown = (own.choice < 0) | (not picked.has_picks(side))
        unknown |= np.isin(
            np.append(wording.choice_sentence, -1)[own.choice], picked.unsolved_sentences()
        )
        for bound in BOUNDS:
            frame[f"in_{bound}"] = pd.arrays.BooleanArray(_kept(picked, side, bound, own), unknown)
        frames.append(frame[list(COLUMNS)])
    item = joined([own.item for own in verdicts])
    together = pd.concat([frame for frame in frames if len(frame)] or frames, ignore_index=True)
    return together.iloc[np.lexsort((item, block.sentence[item]))]


def _kept(picked: Picked, side: str, bound: str, verdicts: Verdicts) -> Mask:
    own, rows = picked.block.choices(side), picked.kept_rows(side, bound)
    key, first = number_rows(
        joined([verdicts.choice, own.choice[own.alternative[rows]]]),
        joined([verdicts.item, own.item[rows]]),
    )
    listed = len(verdicts.item)
    return marked(len(first), key[listed:])[key[:listed]]
