"""Figures that the users of one kind of data expect beside the scores."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import UNPLACED
from roughevalkit.arrays import marked
from roughevalkit.scoring.layers import LayerComparison

Ratio = tuple[int, int]
"""A numerator and a denominator, which add up across files."""


def statistics(layer: LayerComparison) -> dict[str, Ratio]:
    if layer.aligned.text is None and _has_no_positions(layer):
        return _label_sets(layer)
    return {}


def _has_no_positions(layer: LayerComparison) -> bool:
    own = (v.contents.layers.get(layer.name) for v in (*layer.hyp_voices, *layer.ref_voices))
    return all((found.spans[0].start == UNPLACED).all() for found in own if found is not None)


def _label_sets(layer: LayerComparison) -> dict[str, Ratio]:
    """For set-valued classification, over the examples that the reference labels."""
    hyp, ref = layer.hyp.everything, layer.ref.everything
    size = len(layer.aligned.sentences)
    is_example = marked(size, layer.sentence[ref])
    hyp = np.flatnonzero(marked(len(layer.sentence), hyp) & is_example[layer.sentence])
    right, _ = layer.graph.matchable(layer.graph.hyp_rows(hyp), layer.graph.ref_rows(ref))
    examples = int(is_example.sum())
    return {
        "coverage": (int(marked(size, layer.sentence[hyp[right]]).sum()), examples),
        "mean_set_size": (len(hyp), examples),
        "empty_set_share": (examples - int(marked(size, layer.sentence[hyp]).sum()), examples),
    }
