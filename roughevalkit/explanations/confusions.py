"""Pairs each wrong item with the missed one that it most likely stands for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from roughevalkit.annotations import Spans
from roughevalkit.arrays import Ints, number_rows
from roughevalkit.explanations.picks import Picked
from roughevalkit.explanations.statuses import MISSED, WRONG, judge
from roughevalkit.explanations.wording import Wording
from roughevalkit.scoring.matched_block import MatchedBlock

COLUMNS = ("layer", "reference", "hypothesis", "fault", "count", "example")
_Place = tuple[int, int, int, int]
"""A kind, a start, an end, and the position of the item."""


def mistakes_frame(picked: Picked) -> pd.DataFrame:
    """One row per mistake among the decided items."""
    block, verdicts = picked.block, judge(picked)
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
                rows.append((block.name, wanted[ref], labels[hyp], fault, both))
    rows += [(block.name, "", labels[n], "extra", words[n]) for n in spare]
    rows += [(block.name, wanted[n], "", "absent", wanted_words[n]) for n in lacking]
    return pd.DataFrame(rows, columns=[name for name in COLUMNS if name != "count"])


def count_confusions(mistakes: pd.DataFrame) -> pd.DataFrame:
    """The most frequent first, layer by layer."""
    groups = mistakes.groupby(list(COLUMNS[:4]), sort=False)["example"]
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
