"""Scores annotators against each other with the engine, where items cannot just be counted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Copies, renumbered
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Index, Ints, add_up, batches, count, joined, number_rows
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import run
from roughevalkit.scoring.match import Matcher

_ROWS_PER_BATCH = 300_000


def neighbouring_seats(panel: Panel) -> Iterator[tuple[Ints, Ints]]:
    """All ordered pairs of two seats in one sentence, for a few first annotators at a time."""
    rows = panel.viewers + count(panel.seat_sentence[panel.entry_seat], len(panel.viewers))
    cost = add_up(panel.seat_annotator, rows[panel.seat_sentence], panel.annotators)
    by_annotator = Index(panel.seat_annotator, panel.annotators)
    for batch in batches(cost, _ROWS_PER_BATCH):
        _, own = by_annotator.join(np.arange(batch.start, batch.stop))
        position, other = panel.seats_by_sentence.join(panel.seat_sentence[own])
        is_other = own[position] != other
        yield own[position][is_other], other[is_other]


def compare(
    panel: Panel,
    hyp: Copies,
    ref: Copies,
    ref_choices: ItemChoices,
    group: Ints,
    groups: int,
    keep_top: bool = False,
    matcher: Matcher | None = None,
) -> Outcomes:
    """Items match only within their copy. `group` goes by position in `hyp`, and then in `ref`.

    With `keep_top`, each choice of the reference keeps only its heaviest alternatives. A
    `matcher` takes the place of the rules for annotators.
    """
    copy, item = joined([hyp.copy, ref.copy]), joined([hyp.item, ref.item])
    number, first = number_rows(copy, item)
    own, other = renumbered(hyp.choices, number), renumbered(ref_choices, number[len(hyp.item) :])
    if keep_top:
        other = replace(other, weight=other.top_chances())
    graph = Graph.of_keys(np.arange(len(first)), len(first))
    if matcher is None and not panel.matches_by_identity:
        # Widening a relation's words to chunks needs a reference, and no annotator is one.
        matcher = Matcher(panel.options, panel.text, None, panel.meeting.files[0].source)
    if matcher and not matcher.by_identity(panel.items):
        in_use = np.unique(own.everything), np.unique(other.everything)
        graph = matcher.graph(panel.items.take(item[first]), *in_use, copy[first])
    return run(graph, own, other, group[first], groups, accept=False).outcomes
