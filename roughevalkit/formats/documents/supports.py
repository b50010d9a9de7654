"""Settles a relation or an attribute that was picked, though a span that it rests on was not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import CERTAIN, Text
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.traces import Stretch, keys_of
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.problems import Log

_Row = tuple[str, int]
"""A layer, and a row of its offers."""


def with_supports(part: Part, draft: Draft, log: Log) -> Part:
    """The leading layer gets what it rests on. In other layers, what has lost that is left out."""
    attributes = attribute_layers(part)
    relations = [name for name, own in part.layers.items() if own.items.rules.has_dependent]
    resting = [name for name in (*relations, *attributes) if len(part.layers[name].items)]
    if not resting or not _refers_by_id(draft):
        return part
    supports = _Supports(part, relations, attributes)
    added: list[_Row] = []
    for row in supports.picked_in(draft.layer) if draft.layer in resting else ():
        added += supports.restore(row)
    dropped = []
    for row in (row for name in resting for row in supports.picked_in(name)):
        if next(supports.lacking(row), None):
            supports.picked.remove(row)
            dropped.append(row)

    layers = dict(part.layers)
    for name, offers in part.layers.items():
        more, fewer = ([n for own, n in rows if own == name] for rows in (added, dropped))
        if not more and not fewer:
            continue
        for rows, message in (
            (more, f"was not picked, but is written, since a pick of {draft.layer} rests on it"),
            (fewer, f"rests on one that was not picked, and is left out; --layer {name} keeps it"),
        ):
            sentences, file = offers.items.sentence[rows], part.contents
            file.sentences.warn(sentences, file.source, f"{name}: annotation {message}", log)
        alternative = offers.items.alternative.copy()
        alternative[more] = CERTAIN
        whole = replace(offers, items=replace(offers.items, alternative=alternative))
        layers[name] = whole.take(np.delete(np.arange(len(alternative)), fewer))
    return replace(part, layers=layers)


def attribute_layers(part: Part) -> list[str]:
    exports = [file for file in part.files if isinstance(file, Documents)]
    named = {name for x in exports for name, own in x.controls.items() if own.layer == "attribute"}
    return [name for name in part.layers if name in named or name == "attribute"]


def _refers_by_id(draft: Draft) -> bool:
    """Other JSON Lines than doccano's, and tables, give a relation its own offsets."""
    first = draft.parts[0].contents
    is_doccano = first.format == draft.format and first.layout.get("dialect") == "doccano"
    return is_doccano or draft.format in ("brat", "label-studio")


class _Supports:
    def __init__(self, part: Part, relations: list[str], attributes: list[str]) -> None:
        self._part, self._attributes = part, attributes
        self.picked = set[_Row]()
        self._ends: dict[_Row, list[tuple[int, Stretch]]] = {}
        self._spans = defaultdict[tuple[int, Stretch], list[_Row]](list)
        self._relations = defaultdict[tuple[int, Stretch], list[_Row]](list)
        for name, offers in part.layers.items():
            items = offers.items
            is_picked = np.append(offers.kept, True)[items.alternative].tolist()
            sentences = items.sentence.tolist()
            for n, key in enumerate(keys_of(name, items, cast("Text", part.contents.text))):
                if key is None or not key.ends:
                    continue
                if is_picked[n]:
                    self.picked.add((name, n))
                if name in relations:
                    self._relations[sentences[n], covering(*key.ends)].append((name, n))
                if name in relations or name in attributes:
                    self._ends[name, n] = [(sentences[n], end) for end in key.ends]
                else:
                    self._spans[sentences[n], key.ends[0]].append((name, n))

    def picked_in(self, layer: str) -> list[_Row]:
        """Without those of open choices, which JSON Lines write with their own offsets."""
        offers = self._part.layers[layer]
        is_open = np.append(offers.is_open[offers.items.alternatives.choice], False)
        rows = np.flatnonzero(~is_open[offers.items.alternative]).tolist()
        return [(layer, n) for n in rows if (layer, n) in self.picked]

    def lacking(self, row: _Row) -> Iterator[list[_Row]]:
        """For each end at which nothing is picked, what was offered there."""
        for end in self._ends.get(row, ()):
            offered = self._spans.get(end, [])
            if row[0] in self._attributes:
                offered = offered + self._relations.get(end, [])
            if offered and self.picked.isdisjoint(offered):
                yield offered

    def restore(self, row: _Row) -> Iterator[_Row]:
        for offered in self.lacking(row):
            # The heaviest alternative of a choice comes first.
            best = min(offered, key=lambda x: self._part.layers[x[0]].items.alternative[x[1]])
            self.picked.add(best)
            yield best
            yield from self.restore(best)


def covering(*stretches: Stretch) -> Stretch:
    """Where an attribute of a relation stands: on both its ends."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(pair for own in stretches for pair in own):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return tuple(joined)
