"""Checks the figures of a saved campaign's systems, which may have been edited or damaged."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.measures import LOWER_IS_BETTER
from roughevalkit.problems import quote
from roughevalkit.scoring.result import Result, Scores

_ROUNDING = 1e-9


def in_order(*values: float) -> bool:
    return all(a <= b + _ROUNDING for a, b in combinations(values, 2))


def result_faults(result: Result, settings: CampaignSettings) -> Iterator[str]:
    """Each is worded to follow the system's name."""
    if not isinstance(settings.layer, str) or settings.layer not in result.layers:
        yield f"has no layer {quote(str(settings.layer))}"
    elif bool(result.layers[settings.layer].file_mean) != (settings.average == "files"):
        yield f"is not averaged over {settings.average}"
    for layers in (result.layers, *result.files.values()):
        for layer_name, layer in layers.items():
            for scores in (layer, *layer.labels.values(), *layer.arguments.values()):
                if not isinstance(settings.measure, str) or settings.measure not in scores.measures:
                    yield f"has no measure {quote(str(settings.measure))}"
                if not _is_possible(scores):
                    yield f"has impossible figures in the layer {quote(layer_name)}"


def _is_possible(scores: Scores) -> bool:
    counts, decision, alpha_tp = scores.counts, scores.decision, scores.alpha_tp
    for name, found in scores.measures.items():
        low, high = (found.worst, found.best)[:: -1 if name in LOWER_IS_BETTER else 1]
        # Where the bounds are outer ones, expected and top are estimates and may lie outside.
        ends = (low, high) if scores.exact else (0, 1)
        middles = (in_order(ends[0], x, ends[1]) for x in (found.expected, found.top))
        if not (in_order(0, low, high, 1) and all(middles)):
            return False
    return (
        0 <= counts.matched <= min(counts.hypothesis, counts.reference)
        and 0 <= decision.matched <= decision.decided <= min(decision.classes, counts.hypothesis)
        and 0 <= alpha_tp.lower <= alpha_tp.upper
    )
