"""Pairs each wrong item with the missed one that it most likely stands for."""

from __future__ import annotations

import numpy as np
import pandas as pd

from roughevalkit.annotations.spans import overlapping_pairs
from roughevalkit.arrays import Ints, joined, number_rows, sort_rows
from roughevalkit.scoring.explain.picks import Picked
from roughevalkit.scoring.explain.statuses import MISSED, WRONG, Verdicts
from roughevalkit.scoring.explain.wording import Wording
from roughevalkit.scoring.layers import LayerComparison

COLUMNS = ("layer", "reference", "hypothesis", "fault", "count", "example")
_PAIRED_FAULTS = ("label", "place", "label and place")


def mistakes_frame(picked: Picked, verdicts: tuple[Verdicts, Verdicts]) -> pd.DataFrame:
    """One row per mistake among the decided items."""
    layer = picked.layer
    wrong, missed = verdicts[0].with_status(WRONG), verdicts[1].with_status(MISSED)
    own = Wording(layer, "hypothesis").items(wrong)
    other = Wording(layer, "reference").items(missed)
    labels, words = own["label"].tolist(), own["words"].tolist()
    wanted, wanted_words = other["label"].tolist(), other["words"].tolist()

    rows = []
    spare, lacking = dict.fromkeys(range(len(wrong))), dict.fromkeys(range(len(missed)))
    for fault, hyp, ref in _candidates(layer, wrong, missed).tolist():
        if hyp in spare and ref in lacking:
            del spare[hyp], lacking[ref]
            both = " instead of ".join(dict.fromkeys([words[hyp], wanted_words[ref]]))
            rows.append((layer.name, wanted[ref], labels[hyp], _PAIRED_FAULTS[fault], both))
    rows += [(layer.name, "", labels[n], "extra", words[n]) for n in spare]
    rows += [(layer.name, wanted[n], "", "absent", wanted_words[n]) for n in lacking]
    return pd.DataFrame(rows, columns=[name for name in COLUMNS if name != "count"])


def count_confusions(mistakes: pd.DataFrame) -> pd.DataFrame:
    """The most frequent first, layer by layer."""
    groups = mistakes.groupby(list(COLUMNS[:4]), sort=False)["example"]
    counted = groups.agg(count="size", example="first").reset_index()
    order = np.lexsort((-counted["count"].to_numpy(), pd.factorize(counted["layer"])[0]))
    return counted.iloc[order].reset_index(drop=True)


def _candidates(layer: LayerComparison, wrong: Ints, missed: Ints) -> Ints:
    """Rows of a fault, a wrong item's position and a missed one's, the closest pairs first."""
    graph = layer.unlabelled_graph(wrong, missed)
    same_place = graph.edges(graph.hyp_rows(wrong), graph.ref_rows(missed))
    near = list(overlapping_pairs(layer.extent.take(wrong), layer.extent.take(missed)))
    hyp = joined([same_place[0], *(left for left, _ in near)])
    ref = joined([same_place[1], *(right for _, right in near)])
    details = (column.codes for column in layer.items.label_details.values())
    label, _ = number_rows(layer.label.codes, *details)
    fault = 1 + (label[wrong[hyp]] != label[missed[ref]])
    fault[: len(same_place[0])] = 0
    return np.stack([fault, hyp, ref], axis=1)[sort_rows(fault, hyp, ref)]
