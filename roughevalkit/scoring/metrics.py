"""A result as one flat dict, for a training loop's log.

Loggers and early stopping need the same keys at every step. The reference stays and the hypothesis
changes, so only the reference and the options decide which keys there are.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from roughevalkit.errors import OptionError
from roughevalkit.problems import listing

if TYPE_CHECKING:
    from roughevalkit.scoring.result import Result, Scores, ScoreSettings


def flat_metrics(result: Result, layer: str | None) -> dict[str, float]:
    if layer is None:
        names = [name for name, own in result.layers.items() if own.counts.reference]
        names = names or list(result.layers)
    elif layer in result.layers:
        names = [layer]
    else:
        raise OptionError(f"layer is {layer!r}; the result has {listing(result.layers, 20)}")
    return {
        f"{name}_" * (len(names) > 1) + key: float(value or 0)
        for name in names
        for key, value in _of_layer(result.layers[name], result.settings)
    }


def _of_layer(layer: Scores, settings: ScoreSettings) -> Iterator[tuple[str, float | None]]:
    # With another alpha, F is no F1.
    keys = {
        "precision": "precision",
        "recall": "recall",
        "f": "f1" if settings.alpha == 0.5 else "f",
    }
    measures = {
        keys.get(name, name): found for name, found in layer.measures.items() if name != "jaccard"
    }
    yield from ((key, found.top) for key, found in measures.items())
    # A reference with no item has label rows only at the steps where something is predicted.
    if layer.averages or not (layer.counts.reference or settings.unlabelled):
        for kind in ("macro", "weighted"):
            average = layer.averages.by_name()[kind] if layer.averages else None
            for name, key in keys.items():
                yield f"{kind}_{key}", getattr(average, name).top if average else 0
    for key, found in measures.items():
        yield from ((f"{key}_{name}", x) for name, x in asdict(found).items() if name != "top")
    yield "decision", layer.decision.value
    yield "exact", layer.exact
    yield from layer.statistics.items()
    for label, row in layer.labels.items():
        if layer.averages and row.counts.reference:
            for name, key in keys.items():
                yield f"label_{label}_{key}", row.top_pick.get(name, getattr(row, name).top)
