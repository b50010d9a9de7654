"""Pairs each wrong item with the missed one that it most likely stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from roughevalkit.annotations import Spans
from roughevalkit.arrays import Ints, joined, number_rows
from roughevalkit.explanations.picks import Picked
from roughevalkit.explanations.selection import STATUSES
from roughevalkit.explanations.statuses import MISSED, WRONG
from roughevalkit.explanations.view import View
from roughevalkit.explanations.wording import Wording, with_label
from roughevalkit.scoring.matched_block import SIDES, MatchedBlock

KIND = ("layer", "reference", "hypothesis", "fault")
"""The columns in which the mistakes of one confusion agree."""
MISTAKE_COLUMNS = (
    *("reference", "hypothesis", "fault", "example"),
    *("wrong", "missed", "layer", "block", "sentence"),
)
"""`wrong` and `missed` are items of the layer's block with that number, or -1. `sentence`
is a number in that block too."""
_OFFERS_SHOWN = 5
_Place = tuple[int, int, int, int]
"""A kind, a start, an end, and the position of the item."""


class _Offer(NamedTuple):
    """What one side's choices offer at a place, in words."""

    labels: str
    items: str


def mistakes_frame(view: View) -> pd.DataFrame:
    """One row per mistake among the decided items, if the selection has one of its items."""
    picked, block, verdicts = view.picked, view.block, view.verdicts
    wrong, missed = verdicts[0].with_status(WRONG), verdicts[1].with_status(MISSED)
    own = Wording(picked, "hypothesis").items(wrong)
    other = Wording(picked, "reference").items(missed)
    labels, words = own["label"].tolist(), own["words"].tolist()
    wanted, wanted_words = other["label"].tolist(), other["words"].tolist()

    rows = []
    spare, lacking = dict.fromkeys(range(len(wrong))), dict.fromkeys(range(len(missed)))
    for fault, pairs in _pairings(block, wrong, missed, spare, lacking):
        for hyp, ref in pairs:
            if hyp in spare and ref in lacking:
                del spare[hyp], lacking[ref]
                both = " instead of ".join(dict.fromkeys([words[hyp], wanted_words[ref]]))
                rows.append((wanted[ref], labels[hyp], fault, both, hyp, ref))

    # What is left may stand where the other side has an open choice, and so no decided mistake.
    extra, absent = list(spare), list(lacking)
    elsewhere = _in_other_alternatives(picked, wrong[extra])
    offers = _vain_offers(picked, "reference", wrong[extra])
    for n, is_elsewhere, offer in zip(extra, elsewhere, offers, strict=True):
        if is_elsewhere:
            rows.append(("", labels[n], "other alternative", words[n], n, -1))
        elif offer:
            example = f"{with_label(labels[n], words[n])} instead of {offer.items}"
            rows.append((offer.labels, labels[n], "fits no alternative", example, n, -1))
        else:
            rows.append(("", labels[n], "extra", words[n], n, -1))
    for n, offer in zip(absent, _vain_offers(picked, "hypothesis", missed[absent]), strict=True):
        if offer:
            example = f"{offer.items} instead of {with_label(wanted[n], wanted_words[n])}"
            rows.append((wanted[n], offer.labels, "all alternatives wrong", example, -1, n))
        else:
            rows.append((wanted[n], "", "absent", wanted_words[n], -1, n))
    frame = pd.DataFrame(rows, columns=list(MISTAKE_COLUMNS[:6]))
    is_kept = np.zeros(len(frame), dtype=bool)
    for side, items, status in zip(SIDES, (wrong, missed), (WRONG, MISSED), strict=True):
        position = frame[STATUSES[status]].to_numpy(dtype=np.int64)
        is_kept |= np.append(view.selects(side, items, status), False)[position]
        frame[STATUSES[status]] = np.append(items, -1)[position]
    frame["sentence"] = block.sentence[frame["wrong"].where(frame["wrong"] >= 0, frame["missed"])]
    return frame[is_kept].assign(layer=block.name, block=view.number)


def _in_other_alternatives(picked: Picked, wrong: Ints) -> list[bool]:
    """Whether each item would match in an accepted alternative that is not the closest."""
    ref = picked.block.ref
    if picked.has_picks("reference") or not len(wrong):
        return [False] * len(wrong)
    closest = ref.item[np.isin(ref.alternative, picked.closest_reference)]
    return list(picked.block.can_match(wrong, np.setdiff1d(ref.item, closest))[0])


def _vain_offers(picked: Picked, side: str, mistakes: Ints) -> list[_Offer | None]:
    """For each mistake of the other side, the items in choices there that can match nothing."""
    block = picked.block
    offered = np.unique(block.choices(side).item)
    if not len(offered) or not len(mistakes):
        return [None] * len(mistakes)
    if side == "hypothesis":
        offered = offered[~block.can_match(offered, block.ref.everything)[0]]
    else:
        offered = offered[~block.can_match(block.hyp.everything, offered)[1]]
    extent = block.extent
    there = [offered[own] for own in _at_places(extent.take(offered), extent.take(mistakes))]
    shown = np.unique(joined(there))
    said = Wording(picked, side).items(shown)
    pairs = dict(zip(shown.tolist(), zip(said["label"], said["words"], strict=True), strict=True))
    return [_offer(sorted(pairs[n] for n in own.tolist())) if len(own) else None for own in there]


def _at_places(spans: Spans, places: Spans) -> Iterator[Ints]:
    """For each place, the spans that equal it or, with none, those that overlap it."""
    order = np.lexsort((spans.end, spans.start))
    start, end = spans.start[order], spans.end[order]
    lows = np.searchsorted(np.maximum.accumulate(end), places.start, side="right")
    highs = np.searchsorted(start, places.end)
    for low, high, first, last in zip(lows, highs, places.start, places.end, strict=True):
        near = low + np.flatnonzero(end[low:high] > first)
        equal = near[(start[near] == first) & (end[near] == last)]
        # One more than is shown tells that the list goes on.
        yield order[equal if len(equal) else near][: _OFFERS_SHOWN + 1]


def _offer(items: list[tuple[str, str]]) -> _Offer:
    shown, more = items[:_OFFERS_SHOWN], ["..."] * (len(items) > _OFFERS_SHOWN)
    labels = [label for label in dict.fromkeys(label for label, _ in shown) if label]
    return _Offer(
        " | ".join(labels + more if labels else []),
        " | ".join([with_label(*item) for item in shown] + more),
    )


def count_mistakes(mistakes: pd.DataFrame, kind: Sequence[str]) -> pd.DataFrame:
    """By the columns that make a kind. The most frequent come first, layer by layer."""
    groups = mistakes.groupby(list(kind), sort=False)["example"]
    counted = groups.agg(count="size", example="first").reset_index()
    order = np.lexsort((-counted["count"].to_numpy(), pd.factorize(counted["layer"])[0]))
    return counted.iloc[order].reset_index(drop=True)


def _pairings(
    block: MatchedBlock, wrong: Ints, missed: Ints, spare: Iterable[int], lacking: Iterable[int]
) -> Iterator[tuple[str, Iterable[tuple[int, int]]]]:
    """For each fault, the closest first, pairs among the positions that are still unpaired."""
    graph = block.unlabelled_graph(wrong, missed)
    own, other = graph.hyp_rows(wrong), graph.ref_rows(missed)
    left, right = graph.tangled_edges(own, other)
    yield "label", zip(left.tolist(), right.tolist(), strict=True)

    details = (column.codes for column in block.items.label_details.values())
    label, _ = number_rows(block.label.codes, *details)
    extents = block.extent.take(wrong), block.extent.take(missed)
    # Only the edges tell which items of a tangled cluster match.
    clusters = np.where(graph.tangled[own.cluster], -1, own.cluster), other.cluster
    for fault, kinds, spans in (
        ("label", clusters, [Spans(cluster, cluster + 1) for cluster in clusters]),
        ("place", (label[wrong], label[missed]), extents),
        ("label and place", (wrong * 0, missed * 0), extents),
    ):
        places = (
            sorted((int(kind[n]), int(span.start[n]), int(span.end[n]), n) for n in unpaired)
            for kind, span, unpaired in zip(kinds, spans, (spare, lacking), strict=True)
        )
        yield fault, _overlapping(*places)


def _overlapping(own: list[_Place], other: list[_Place]) -> Iterator[tuple[int, int]]:
    """One sweep along both sides, which stays linear however many items overlap."""
    left = right = 0
    while left < len(own) and right < len(other):
        (kind, start, end, hyp), (other_kind, other_start, other_end, ref) = own[left], other[right]
        if (kind, end) <= (other_kind, other_start):
            left += 1
        elif (other_kind, other_end) <= (kind, start):
            right += 1
        else:
            yield hyp, ref
            left, right = left + 1, right + 1
