"""Makes one ambiguous side out of several files: an ensemble, or several annotators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from roughevalkit.annotations import FileLayer, Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.write_out import write_out
from roughevalkit.arrays import Ints, filled, joined, largest, marked, offsets, owners, smallest
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.problems import Log


def merge(
    files: Sequence[FileLayer],
    listed: Sequence[Ints],
    said: Sequence[ItemChoices],
    extent: Spans,
    sentence: Ints | None,
    layer: str,
    log: Log,
) -> ItemChoices:
    """One choice per region. The origin of each alternative is the number of its file.

    By file, `listed` is the item on each row, and `said` its own items and choices. `extent` and
    `sentence` go by item. With `sentence`, the regions are the sentences. If the files' own
    choices are ranked, so are the files.
    """
    used = np.flatnonzero(marked(len(extent), joined([own.everything for own in said])))
    places = extent if sentence is None else Spans(sentence, sentence + 1)
    region = filled(len(extent), 0)
    region[used], regions = places.take(used).regions()
    reach = Spans(
        smallest(region[used], extent.start[used], regions),
        largest(region[used], extent.end[used], regions),
    )
    votes, rank = [], filled(len(extent), 0)
    for file, rows, own in zip(files, listed, said, strict=True):
        has_say = marked(regions, region[own.everything]) | ~reach.touch(file.unseen)
        # Only the regions where the file has a say are written out, as a crowd worker has few.
        own_regions = np.flatnonzero(has_say)
        rank[own.everything] = np.searchsorted(own_regions, region[own.everything])
        too_many = partial(_too_many, file, region[rows], own_regions)
        if sentence is None:
            _warn_of_cut_lists(file, own, region, layer, log)
        # A choice of the file's own that reaches several regions has its say in each.
        vote = write_out(own.split_by(region), rank, has_say[own_regions], too_many)
        votes.append(replace(vote, choice=own_regions[vote.choice]))
    sizes = np.array([len(vote.choice) for vote in votes])
    ranks = [x.rank + n for x, n in zip(votes, offsets(sizes), strict=False) if x.rank is not None]
    top_weight = None
    if any(vote.top_weight is not None for vote in votes):
        tops = [x.weight * vote.top_chances() for x, vote in zip(files, votes, strict=True)]
        top_weight = np.concatenate(tops)
    return ItemChoices(
        filled(0, 0),
        joined([vote.item for vote in votes]),
        joined([vote.alternative + n for vote, n in zip(votes, offsets(sizes), strict=False)]),
        joined([vote.choice for vote in votes]),
        np.concatenate([x.weight * vote.weight for x, vote in zip(files, votes, strict=True)]),
        owners(sizes),
        joined(ranks) if ranks else None,
        top_weight,
    ).simplified()


def _warn_of_cut_lists(
    file: FileLayer, own: ItemChoices, region: Ints, layer: str, log: Log
) -> None:
    """Once a list is cut, `best` may join parts of its entries into an analysis that it lacks."""
    if not own.choices:
        return
    as_read = file.contents.layers[layer]
    if not as_read.alternatives.has_lists:
        return
    choice, regions = own.choice[own.alternative], region[own.item]
    is_cut = smallest(choice, regions, own.choices) < largest(choice, regions, own.choices)
    cut = own.origin[is_cut[own.choice]]
    cut = cut[as_read.alternatives.in_list(cut)]
    sentences = np.unique(as_read.sentence[np.isin(as_read.alternative, cut)])
    message = (
        "n-best list is cut into a choice per word or region, to vote with the other files; "
        "--alt-unit sentence keeps its entries whole"
    )
    file.contents.sentences.warn(sentences, file.contents.source, message, log)


def _too_many(file: FileLayer, row_region: Ints, regions: Ints, rank: int) -> InputError:
    return InputError(
        f"its own choices combine in too many ways (the limit is {MOST_ALTERNATIVES:,} in one "
        "region); use --alt-unit region, or score this file without alternative files",
        file.contents.source,
        int(file.layer.line[row_region == regions[rank]].min()),
    )
