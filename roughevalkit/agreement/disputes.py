"""The disputes of a whole corpus, in their order: the most evenly split first."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from roughevalkit.agreement.figures import Dispute
from roughevalkit.agreement.packed import Keep, Kept, as_it_is
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.regions import Regions
from roughevalkit.arrays import ints, joined, owners
from roughevalkit.parallel.workers import Workers
from roughevalkit.streaming.job import Progress

Leads = Mapping[float, int]
"""By the share of a dispute's heaviest reading, the number of such disputes."""

_DISPUTES_PER_BUNDLE = 5000


@dataclass(frozen=True, eq=False)
class Bundle:
    """Disputes of one layer that are split alike, in the order of the text."""

    layer: str
    lead: float
    most_readings: int
    disputes: Kept[Sequence[Dispute]]


class LayerDisputes:
    """Those of one layer in a batch or a portion. Only the ones that are wanted are worded."""

    def __init__(
        self, panels: Sequence[Panel], names: Sequence[str], repeated: Collection[str] | None = None
    ) -> None:
        self._parts = [Regions(panel, names, repeated) for panel in panels]
        self._lead = np.concatenate([own.lead for own in self._parts])
        leads, times = np.unique(self._lead, return_counts=True)
        self.leads: Leads = dict(zip(leads.tolist(), times.tolist(), strict=True))

    def bundles(self, most: int | None, keep: Keep) -> Iterator[Bundle]:
        parts = self._parts
        chosen = np.argsort(self._lead, kind="stable")[:most]
        part = owners(ints([len(own.disputed) for own in parts]))[chosen]
        region = joined([own.disputed for own in parts])[chosen]
        worded = {n: parts[n].worded(region[part == n]) for n in set(part.tolist())}
        rows = enumerate(zip(self._lead[chosen].tolist(), part.tolist(), strict=True))
        for (lead, _), own in groupby(rows, lambda x: (x[1][0], x[0] // _DISPUTES_PER_BUNDLE)):
            found = [next(worded[n])[0] for _, (_, n) in own]
            yield Bundle(found[0].layer, lead, max(len(x.readings) for x in found), keep(found))


class Listed:
    """Disputes in order, which are unpacked a few at a time."""

    def __init__(self, bundles: Iterable[Bundle], layers: Sequence[str]) -> None:
        """Each layer's bundles come in the order of the text."""
        self._bundles = sorted(bundles, key=lambda own: (own.lead, layers.index(own.layer)))
        self.most_readings = max((own.most_readings for own in self._bundles), default=0)

    def __iter__(self) -> Iterator[Dispute]:
        return (dispute for own in self._bundles for dispute in own.disputes())


class Disputes(ABC):
    """They lie in stretches of the corpus, each of which is a batch or a portion."""

    @abstractmethod
    def leads(self, layer: str) -> Sequence[Leads]:
        """By stretch."""

    @abstractmethod
    def bundles(
        self, quotas: Sequence[Mapping[str, int]], workers: Workers, tell: Progress
    ) -> Iterable[Bundle]:
        """By stretch and layer, `quotas` says how many of the most evenly split are wanted."""

    def count(self, layer: str) -> int:
        return sum(sum(own.values()) for own in self.leads(layer))

    def listed(
        self, layers: Sequence[str], most: int | None, workers: Workers, tell: Progress
    ) -> Listed:
        """`most` limits those of each layer."""
        by_layer = [_quotas(self.leads(name), most) for name in layers]
        quotas = [
            {name: size for name, size in zip(layers, own, strict=True) if size}
            for own in zip(*by_layer, strict=True)
        ]
        return Listed(self.bundles(quotas, workers, tell) if any(quotas) else (), layers)


def _quotas(leads: Sequence[Leads], most: int | None) -> list[int]:
    """By stretch, how many of the `most` most evenly split disputes it has."""
    if most is None:
        return [sum(own.values()) for own in leads]
    quotas = [0] * len(leads)
    for _, stretch, times in sorted((x, n, own[x]) for n, own in enumerate(leads) for x in own):
        quotas[stretch] += min(times, most)
        most -= min(times, most)
    return quotas


class HeldDisputes(Disputes):
    """For files that are in memory. A layer's disputes are found when they are first asked for."""

    def __init__(
        self, batches: Sequence[tuple[Mapping[str, Sequence[Panel]], Sequence[str]]]
    ) -> None:
        """Each batch has its panels by layer, and the names of its annotators."""
        self._batches, self._found = batches, dict[str, list[LayerDisputes | None]]()

    def leads(self, layer: str) -> list[Leads]:
        if layer not in self._found:
            self._found[layer] = [
                LayerDisputes(panels[layer], names) if layer in panels else None
                for panels, names in self._batches
            ]
        return [own.leads if own else {} for own in self._found[layer]]

    def bundles(
        self, quotas: Sequence[Mapping[str, int]], workers: Workers, tell: Progress
    ) -> Iterator[Bundle]:
        for number, own in enumerate(quotas):
            for layer, most in own.items():
                if found := self._found[layer][number]:
                    yield from found.bundles(most, as_it_is)
