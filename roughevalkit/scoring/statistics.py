"""Figures that the users of one kind of data expect beside the scores."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, joined, marked
from roughevalkit.scoring.layers import LayerComparison

Ratio = tuple[int, int]
"""A numerator and a denominator, which add up across files."""


def statistics(layer: LayerComparison) -> dict[str, Ratio]:
    if layer.aligned.text is None and _has_no_positions(layer):
        return _label_sets(layer)
    if layer.ref_voices[0].contents.family == "cohorts":
        return {
            "lexical_coverage": _lexical_coverage(layer),
            "no_right_reading": _no_right_reading(layer),
        }
    return {}


def _lexical_coverage(layer: LayerComparison) -> Ratio:
    """Over all units of the hypothesis files: the scored ones lack most unknown words."""
    files = [voice.contents.inventory for voice in layer.hyp_voices]
    units, unknown, empty = (
        sum(file.get(key, 0) for file in files) for key in ("units", "unknown_units", "empty_units")
    )
    return units - unknown - empty, units


def _no_right_reading(layer: LayerComparison) -> Ratio:
    """Units of several files that overlap count as one, as they do in a choice."""
    hyp, ref = layer.hyp.everything, layer.ref.everything
    is_right, _ = layer.graph.matchable(layer.graph.hyp_rows(hyp), layer.graph.ref_rows(ref))
    unit, units = layer.extent.take(hyp).regions()
    return units - int(marked(units, unit[is_right]).sum()), units


def _has_no_positions(layer: LayerComparison) -> bool:
    own = (v.contents.layers.get(layer.name) for v in (*layer.hyp_voices, *layer.ref_voices))
    return not any(found.has_positions for found in own if found is not None)


def _label_sets(layer: LayerComparison) -> dict[str, Ratio]:
    """For set-valued classification, over the examples that the reference labels."""
    hyp, ref = layer.hyp.everything, layer.ref.everything
    size = len(layer.aligned.sentences)
    is_example = marked(size, layer.sentence[ref])
    hyp = np.flatnonzero(marked(len(layer.sentence), hyp) & is_example[layer.sentence])
    _, offered = layer.graph.matchable(layer.graph.hyp_rows(hyp), layer.graph.ref_rows(ref))
    is_missed = marked(len(layer.sentence), ref[~offered])
    uncovered = marked(size, layer.sentence[_unmet(layer.ref, is_missed)])
    examples = int(is_example.sum())
    return {
        "coverage": (examples - int(uncovered.sum()), examples),
        "mean_set_size": (len(hyp), examples),
        "empty_set_share": (examples - int(marked(size, layer.sentence[hyp]).sum()), examples),
    }


def _unmet(ref: ItemChoices, is_missed: Mask) -> Ints:
    """The decided items that are missed, and those of choices with a miss in every alternative."""
    spoilt = marked(len(ref.choice), ref.alternative[is_missed[ref.item]])
    is_met = marked(ref.choices, ref.choice[~spoilt])
    unmet = ref.item[~is_met[ref.choice[ref.alternative]]]
    return joined([ref.decided[is_missed[ref.decided]], unmet])
