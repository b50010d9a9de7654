"""What a hypothesis still offers under `--ranked`, `--threshold`, `--top-k` and `--mass`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Alternatives, FileLayer
from roughevalkit.annotations.item_choices import TIE, ItemChoices
from roughevalkit.annotations.pruning import kept
from roughevalkit.arrays import Ints, Mask, changes
from roughevalkit.options import Options


def first_entries(file: FileLayer, layer: str, options: Options) -> Mask | None:
    """By alternative of a block, what remains if each n-best list is cut to `--top-k` entries.

    Entries are counted as written, before those that agree on this layer are fused. Otherwise
    each layer would reach to another depth of the list.
    """
    as_read, known = _as_read(file, layer), file.layer.alternatives
    if options.top_k is None or not as_read.has_lists or not len(known):
        return None
    rows = np.arange(len(known)) if known.row is None else known.row
    listed, entry, first, weight = as_read.entries(rows)
    rank = rows[first] if options.ranked else None
    stays = np.ones(len(known), dtype=bool)
    stays[listed] = kept(known.choice[first], weight, Options(top_k=options.top_k), rank)[entry]
    return stays


def pruned(
    own: ItemChoices, only_file: FileLayer | None, layer: str, options: Options
) -> ItemChoices:
    """`only_file` is that of a hypothesis with no alternative files, whose lists have been cut."""
    if not options.prunes or not own.choices:
        return own
    rank = None
    if options.ranked:
        rank = own.origin if only_file else _rank_by_votes(own)
    stays = kept(own.choice, own.weight, options, rank)
    if only_file and options.top_k is not None:
        # An entry with choices of its own is several alternatives, which must not count again.
        is_list = _as_read(only_file, layer).in_list(own.origin)
        if is_list.any():
            by_shares = kept(own.choice, own.weight, replace(options, top_k=None), rank)
            stays = np.where(is_list, by_shares, stays)
    return own if stays.all() else own.keeping(stays).simplified()


def _as_read(file: FileLayer, layer: str) -> Alternatives:
    own = file.contents.layers.get(layer)
    return own.alternatives if own else Alternatives.none()


def _rank_by_votes(own: ItemChoices) -> Ints:
    """Among ranked files: by the weight of those that put an alternative first, and then, for
    those that none puts first, by their own weight. Ties share a rank."""
    assert own.top_weight is not None
    is_behind = own.top_weight == 0
    weight = np.where(is_behind, own.weight, own.top_weight)
    order = np.lexsort((-weight, is_behind, own.choice))
    is_lighter = np.append(True, weight[order][1:] < weight[order][:-1] * (1 - TIE))
    return np.cumsum(is_lighter | changes(is_behind[order]))[np.argsort(order)]
