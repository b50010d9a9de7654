"""Notes on an order that is not used, and on pruning that has nothing to go by."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import or_

import numpy as np

from roughevalkit.annotations import Alternatives, Contents, Layer
from roughevalkit.annotations.item_choices import TIE
from roughevalkit.arrays import Floats, Ints, largest
from roughevalkit.options import Options

ORDER_NOT_USED = (
    "The hypothesis has lists with no weights, and their order is not used: all entries tie. If "
    "the best comes first, pass --ranked (in Python, ranked=True)."
)
FILES_ARE_RANKED = (
    "Under --ranked, the files of a hypothesis are the entries of an n-best list: top is that of "
    "the first file, and not their vote."
)
NOTHING_TO_PRUNE_BY = (
    "Pruning drops nothing, since no choice of the hypothesis has weights that differ, and ties "
    "stay together. Give weights, or pass --ranked if the best alternative comes first."
)


@dataclass(frozen=True)
class Order:
    """What the files of a hypothesis have that could put their alternatives in order."""

    is_ranked: bool = False
    has_lists: bool = False
    has_weighted_lists: bool = False
    has_weights: bool = False
    has_several_files: bool = False
    weighted_layers: frozenset[str] = frozenset()
    """Those in which the user has put some alternative above another. A mere vote does not."""

    @classmethod
    def of(
        cls, hyps: Sequence[Contents], refs: int, layers: Sequence[str], options: Options
    ) -> Order:
        in_all = options.ranked or len(set(options.file_weights(len(hyps), refs)[0])) > 1
        known = [x.layers[name].alternatives for x in hyps for name in layers if name in x.layers]
        lattices = [x.layers[name].lattice for x in hyps for name in layers if name in x.layers]
        weights = [(x.choice, x.weight) for x in known] + [
            (x.token, x.weight) for x in lattices if x
        ]
        lists = [own for own in known if own.has_lists]
        weighted = [_differ(*entries) for entries in map(_entries, lists) if len(entries[0])]
        return cls(
            options.ranked,
            bool(weighted) or any(file.has_plain_lists for file in hyps),
            any(weighted),
            options.prunes and any(_differ(*own) for own in weights),
            len(hyps) > 1,
            frozenset(
                name
                for name in layers
                if in_all or any(_is_weighted(x.layers[name]) for x in hyps if name in x.layers)
            ),
        )

    def __add__(self, other: Order) -> Order:
        return Order(*map(or_, vars(self).values(), vars(other).values()))

    def notes(self, options: Options) -> Iterator[str]:
        if self.is_ranked:
            yield from [FILES_ARE_RANKED] * self.has_several_files
        elif self.has_lists and not self.has_weighted_lists:
            yield ORDER_NOT_USED
        elif options.prunes and not self.has_weights and not self.has_several_files:
            yield NOTHING_TO_PRUNE_BY


def _is_weighted(layer: Layer) -> bool:
    known, lattice = layer.alternatives, layer.lattice
    if lattice and _differ(lattice.token, lattice.weight):
        return True
    if not len(known) or known.weight.min() == known.weight.max():
        return False
    # An n-best entry with choices of its own shares its weight out among them.
    listed, entry, first, weight = known.entries(np.arange(len(known)))
    rivals = known.choice.copy()
    rivals[listed] = known.choices + entry
    return _differ(rivals, known.weight) or _differ(known.choice[first], weight)


def _entries(known: Alternatives) -> tuple[Ints, Floats]:
    """The list and the weight of each n-best entry."""
    _, _, first, weight = known.entries(np.arange(len(known)))
    return known.choice[first], weight


def _differ(choice: Ints, weight: Floats) -> bool:
    heaviest = largest(choice, weight, int(choice.max(initial=0)) + 1)[choice]
    return bool((weight < heaviest * (1 - TIE)).any())
