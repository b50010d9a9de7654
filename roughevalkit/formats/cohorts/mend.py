"""Makes the picked readings agree with the picked lemmas and parts of speech."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN, Contents
from roughevalkit.arrays import count, ints, offsets
from roughevalkit.errors import InputError
from roughevalkit.formats.cohorts.joins import Cohorts, Joins, is_bottom_up
from roughevalkit.formats.cohorts.transcript import Transcript
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.formats.sentence_picks import as_one_choice, grouped
from roughevalkit.problems import Log

_Item = tuple[int, int, str]


class _Demand(NamedTuple):
    """What one choice of lemmas, or of parts of speech, asks of one choice of readings."""

    is_settled: bool
    met: Mapping[int, frozenset[_Item]]
    """The alternatives of the readings that meet it, each with what it gives in that layer."""


def mend(part: Part, draft: Draft, log: Log) -> Part:
    offers = _in_agreement(part, draft, log)
    part = replace(part, layers={"reading": offers})
    if draft.format == "table":
        return part
    if offers.is_open.any():
        part = _with_lists(part, draft)
    return replace(part, contents=_to_compare_with(part, draft))


def _in_agreement(part: Part, draft: Draft, log: Log) -> Offers:
    offers, contents = part.layers["reading"], part.contents
    demands = defaultdict[int, list[_Demand]](list)
    for layer in sorted(part.layers.keys() - {"reading"}):
        for choice, demand in _demands(part, layer, layer == draft.layer):
            demands[choice].append(demand)
    known = offers.items.alternatives
    first = offsets(count(known.choice, known.choices)).tolist()
    sentence = np.zeros(known.choices + 1, dtype=np.int64)
    sentence[np.append(known.choice, -1)[offers.items.alternative]] = offers.items.sentence
    kept, changed = offers.kept.copy(), []
    for choice, own in sorted(demands.items()):
        ways = range(first[choice], first[choice + 1])
        before = [way for way in ways if kept[way]]
        is_bound = bool(offers.is_settled[choice])
        after = _meeting(before if is_bound else ways, own, is_bound or len(before) > 1)
        if not after:
            raise InputError(
                "the decisions on a unit of this sentence contradict each other: no reading has "
                "all that they pick for reading, lemma and pos; change one, or leave it blank",
                contents.source,
                int(contents.sentences.lines[sentence[choice]]),
            )
        kept[before], kept[after] = False, True
        changed += [choice] * (before[0] != after[0])
    if draft.pick == "top":
        message = "reading: the pick gives way to the heaviest that has the picked lemma or pos"
        contents.sentences.warn(sentence[ints(changed)], contents.source, message, log)
    return replace(offers, kept=kept)


def _meeting(ways: Sequence[int], demands: Sequence[_Demand], keeps_all: bool) -> list[int]:
    """The ways that meet the demands: all, or the heaviest for each lemma or pos that is kept."""
    left, heeded = list(ways), []
    for demand in sorted(demands, key=lambda own: not own.is_settled):
        fitting = [way for way in left if way in demand.met]
        if fitting or demand.is_settled:
            left = fitting
            heeded.append(demand)
    if keeps_all:
        return left
    return sorted({tuple(x.met[way] for x in heeded): way for way in reversed(left)}.values())


def _demands(part: Part, layer: str, leads: bool) -> Iterator[tuple[int, _Demand]]:
    """By choice of readings. A layer's vote makes demands only if it `leads`."""
    readings, other = part.layers["reading"], part.layers[layer]
    files = {file.serial: file.layers[layer].label for file in part.files}
    # The three layers of a file have the same rows.
    rows = zip(readings.file.tolist(), readings.row.tolist(), strict=True)
    gives = _by_choice(readings, [files[file][row] for file, row in rows])
    givers = defaultdict[_Item, set[int]](set)
    for choice, ways in gives.items():
        for item in set().union(*ways.values()):
            givers[item].add(choice)
    for choice, ways in _by_choice(other, other.items.label.texts()).items():
        is_settled, offered = bool(other.is_settled[choice]), frozenset().union(*ways.values())
        for giver in {x for item in offered for x in givers[item]} if is_settled or leads else ():
            shared = offered & set().union(*gives[giver].values())
            wanted = {shared & items for way, items in ways.items() if other.kept[way]}
            given = {way: shared & items for way, items in gives[giver].items()}
            yield giver, _Demand(is_settled, {n: x for n, x in given.items() if x in wanted})


def _by_choice(offers: Offers, labels: Sequence[str]) -> dict[int, dict[int, set[_Item]]]:
    """By choice and by alternative, the items under these labels."""
    items, choice = offers.items, offers.items.alternatives.choice.tolist()
    found = defaultdict[int, dict[int, set[_Item]]](dict)
    for way, own in enumerate(choice):
        found[own][way] = set()
    columns = (
        own.tolist() for own in (items.alternative, items.spans[0].start, items.spans[0].end)
    )
    for way, start, end, label in zip(*columns, labels, strict=True):
        if way != CERTAIN:
            found[choice[way]][way].add((start, end, label))
    return found


def _with_lists(part: Part, draft: Draft) -> Part:
    """An n-best list that stays one is a single choice."""
    contents = part.contents
    if not any(contents.sentences.ids):
        return part
    is_listed = Transcript(draft.originals[contents.serial], contents).is_listed
    picked = draft.picked(part, "reading")
    picks = grouped(picked, picked.items.sentence, is_listed)
    lists = [sentence for sentence, own in picks.items() if own.fits_a_list]
    offers = as_one_choice(part.layers["reading"], lists, len(is_listed), contents.source)
    return replace(part, layers={"reading": offers})


def _to_compare_with(part: Part, draft: Draft) -> Contents:
    """The picked labels have the first part of a join first, as those of an Apertium file do.

    Saying so makes output that runs bottom up be read that way when it is checked.
    """
    assert isinstance(part.contents, Cohorts)
    labels = part.layers["reading"].items.label.used()
    joins = frozenset(("reading", x) for x in labels if is_bottom_up(draft.parts[0].contents))
    return replace(part.contents, format="apertium", joins=Joins(joins))
