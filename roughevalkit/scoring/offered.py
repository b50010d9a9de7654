"""What a hypothesis still offers under `--ranked`, `--threshold`, `--top-k` and `--mass`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Alternatives, FileLayer
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.pruning import kept
from roughevalkit.arrays import Mask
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
    own: ItemChoices, files: Sequence[FileLayer], layer: str, options: Options
) -> ItemChoices:
    """For a hypothesis whose lists have been cut to `--top-k` entries, or ranked files."""
    if not options.prunes or not own.choices:
        return own
    stays = kept(own.choice, own.weight, options, own.rank)
    if options.top_k is not None:
        # An entry with choices of its own is several alternatives, which must not count again.
        is_cut = np.full(len(stays), own.is_ranked)
        if len(files) == 1:
            is_cut = _as_read(files[0], layer).in_list(own.origin)
        if is_cut.any():
            by_shares = kept(own.choice, own.weight, replace(options, top_k=None), own.rank)
            stays = np.where(is_cut, by_shares, stays)
    return own if stays.all() else own.keeping(stays).simplified()


def _as_read(file: FileLayer, layer: str) -> Alternatives:
    own = file.contents.layers.get(layer)
    return own.alternatives if own else Alternatives.none()
