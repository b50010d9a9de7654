"""All that is kept of a batch of files, or of one portion of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from roughevalkit.agreement.annotators import Batch
from roughevalkit.agreement.chance.numeric import NUMERIC_LEVELS
from roughevalkit.agreement.gathering import Gathered
from roughevalkit.agreement.lookalikes import parting_columns
from roughevalkit.agreement.packed import Keep, Kept
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.panel_counts import PanelCounts
from roughevalkit.agreement.rated import Rated
from roughevalkit.arrays import Ints
from roughevalkit.scoring.inputs_read import InputRead

Rates = Mapping[str, str | None]
"""By layer, what each annotator gives one rating to. See `Panel.rates`."""


@dataclass(frozen=True, eq=False)
class LayerPart:
    """What is kept of a panel."""

    counts: Kept[PanelCounts]
    rated: Rated | None
    rates: str | None
    """What it was counted by."""
    seems_to_rate: str | None
    has_items: bool
    has_labels: bool
    parting_columns: set[str]
    rated_labels: Sequence[str]
    """Only at a level that reads them as numbers."""

    @classmethod
    def of(cls, panel: Panel, level: str, keep: Keep) -> LayerPart:
        is_numeric = level in NUMERIC_LEVELS
        return cls(
            keep(PanelCounts.of(panel)),
            Rated.of(panel, is_numeric, keep) if panel.rates else None,
            panel.rates,
            panel.seems_to_rate,
            panel.has_items,
            panel.items.rules.has_label_rows,
            parting_columns(panel),
            panel.items.label.used() if is_numeric and panel.seems_to_rate else [],
        )


def common_rates(parts: Iterable[Mapping[str, Sequence[Panel | LayerPart]]]) -> Rates:
    """A file with no item cannot show what a layer rates, and a table may show it by chance."""
    kinds = defaultdict[str, set[str | None]](set)
    for name, own in (layer for layers in parts for layer in layers.items()):
        kinds[name] |= {part.seems_to_rate for part in own if part.has_items}
    return {name: own.pop() if len(own) == 1 else None for name, own in kinds.items()}


def settle_rates(gathered: Gathered, rates: Rates) -> None:
    """A layer that `rates` does not name goes by what each of its panels shows."""
    for name, panels in gathered.panels.items():
        for panel in panels:
            panel.rates = rates.get(name, panel.seems_to_rate)


@dataclass(frozen=True, eq=False)
class Findings:
    batch: str
    annotators: Sequence[str]
    """Those of the batch, sorted. The counts go by their places here."""
    layers: Mapping[str, Sequence[LayerPart]]
    offered: Sequence[str]
    seen: Ints
    documents: int
    shared: int
    """As in `Gathered`."""
    inputs: Sequence[InputRead]
    unused_entries: Sequence[frozenset[str]]
    """By file that was read."""

    @classmethod
    def of(cls, batch: Batch, gathered: Gathered, level: str, keep: Keep) -> Findings:
        return cls(
            batch.name,
            sorted(batch.names()),
            {
                name: [LayerPart.of(panel, level, keep) for panel in panels]
                for name, panels in gathered.panels.items()
            },
            gathered.offered,
            gathered.seen,
            gathered.documents,
            gathered.shared,
            [InputRead.of("annotator", replace(x, annotator=None), {}, None) for x in batch.read],
            [file.unused_entries for file in batch.read],
        )

    @classmethod
    def of_portions(cls, parts: Sequence[Findings]) -> Findings:
        """From those of a batch's portions, which have the same annotators and layers."""
        first = parts[0]
        return replace(
            first,
            layers={name: [x for own in parts for x in own.layers[name]] for name in first.layers},
            seen=sum((own.seen for own in parts[1:]), first.seen),
            documents=sum(own.documents for own in parts),
            shared=sum(own.shared for own in parts),
            inputs=[
                replace(own[0], sentences=sum(x.sentences for x in own))
                for own in zip(*(x.inputs for x in parts), strict=True)
            ],
            unused_entries=[x for own in parts for x in own.unused_entries],
        )
