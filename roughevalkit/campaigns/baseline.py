"""The human baseline: each annotator against the vote of the rest, and a system in their place.

Both are counted from one block of the system's pipeline, so they meet the same votes on the same
units, under the same rules of matching.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from roughevalkit.agreement.alignment import Meeting
from roughevalkit.agreement.blocks import blocks_of
from roughevalkit.agreement.matching import compare, neighbouring_seats
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Copies, Votes
from roughevalkit.arrays import Floats, Ints, joined
from roughevalkit.campaigns.annotators import Annotators
from roughevalkit.campaigns.humans import HumanBaseline, SameTest
from roughevalkit.errors import InputError
from roughevalkit.measures import Measure
from roughevalkit.problems import Log
from roughevalkit.scoring.bounds import value_at
from roughevalkit.scoring.engine.components import HYP, REF
from roughevalkit.scoring.match import Matcher
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline

# The system sits on the panel after the annotators, under a name that none of them can have.
_SYSTEM = ""


class LeaveOneOut:
    """Collects one system's counts, and the annotators', on the ranked layer."""

    def __init__(self, annotators: Annotators) -> None:
        self._annotators = annotators
        self.human, self.system = np.zeros((2, len(annotators.names), 3))
        """By annotator, the mean counts against the vote of the others."""
        self.exact = True
        self.fault: str | None = None

    def add(self, pipeline: Pipeline, block: MatchedBlock) -> None:
        numbers = {name: n for n, name in enumerate([*self._annotators.names, _SYSTEM])}
        meeting = _meeting(pipeline, block, self._annotators.by_file[pipeline.name])
        try:
            for part in blocks_of(meeting, block.name, numbers, block.options.absent):
                panel = Panel(pipeline.name, block.name, part, len(numbers), block.options, Log())
                # A vote is a reference here, so its wildcard counts as in any other score.
                panel.items = replace(panel.items, rules=block.rules)
                self._add_panel(panel, block.matcher)
        except InputError as fault:
            # A limit that only this test reaches must not cost the system its ordinary scores.
            self.fault = str(fault)

    def _add_panel(self, panel: Panel, matcher: Matcher) -> None:
        who, system = panel.seat_annotator, len(self.human)
        seat_of_system = np.full(len(panel.viewers), -1)
        seat_of_system[panel.seat_sentence[who == system]] = np.flatnonzero(who == system)

        def counts(votes: Votes, copy: Ints, seats: Ints) -> Floats:
            hyp = Copies.of(panel, copy, seats)
            group = joined([hyp.copy, votes.said.copy])
            found = compare(panel, hyp, votes.said, votes.ballots, group, system, True, matcher)
            self.exact &= not found.inexact.any()
            return found.fixed + found.top

        for own, other in neighbouring_seats(panel):
            are_human = (who[own] != system) & (who[other] != system)
            if are_human.any():
                votes = Votes.of(panel, who[own[are_human]], other[are_human])
                seats = np.unique(own[are_human])
                self.human += counts(votes, who[seats], seats)
                # In a table, the system has no seat where it has no row.
                instead = seat_of_system[panel.seat_sentence[seats]]
                self.system += counts(votes, who[seats[instead >= 0]], instead[instead >= 0])


def _meeting(pipeline: Pipeline, block: MatchedBlock, names: Sequence[str]) -> Meeting:
    """The block's annotators, and last the system with its heaviest alternatives."""
    aligned = pipeline.aligned
    here = block.sentences.before + np.arange(len(block.sentences))
    # The sentences that only the system has come after those of the reference.
    is_unit = aligned.scored[here] & (here < len(aligned.covered))
    real = [number for number, file in enumerate(pipeline.refs) if not file.is_absent]
    files = [replace(pipeline.refs[n], annotator=x) for n, x in zip(real, names, strict=True)]
    layers = [*(block.ref_layers[n].layer for n in real), block.as_layer(block.hyp.voted())]
    system = replace(
        files[0].blank(), layers={block.name: layers[-1].emptied()}, needs_label=frozenset()
    )
    return Meeting(
        [*files, system],
        replace(block.sentences, before=0),
        [*(aligned.has_say[n][here] & is_unit for n in real), is_unit],
        lambda number, _: layers[number],
        aligned.word_extents,
    )


def human_baseline(
    tests: Mapping[str, LeaveOneOut], names: Sequence[str], measure: Measure, log: Log
) -> HumanBaseline | None:
    """The baseline is that of the fullest test, which is every system's unless one skips a part."""
    systems: dict[str, SameTest | None] = dict.fromkeys(tests)
    fullest: dict[str, float | None] = {}
    most = 0.0
    for name, own in tests.items():
        # As in `agree`, an annotator has no score where neither they nor the vote have an item.
        items = (own.human[:, HYP] + own.human[:, REF]).round(9)
        if own.fault or not items.any():
            why = own.fault or "no annotator has an item where two saw what it is scored on"
            log.warn(name, f"is not compared with the human baseline, since {why}")
            continue
        if not own.exact:
            log.warn(name, "has an estimate beside the human baseline, as choices are entangled")
        human, system = (value_at(measure, x).clip(0, 1) for x in (own.human, own.system))
        systems[name] = SameTest(fmean(system[items > 0]), fmean(human[items > 0]))
        if items.sum() > most + 1e-6:
            most, scores = items.sum(), zip(names, human.tolist(), items, strict=True)
            fullest = {who: score if has_items else None for who, score, has_items in scores}
    if not fullest:
        return None
    value = fmean(score for score in fullest.values() if score is not None)
    return HumanBaseline(value=value, annotators=fullest, systems=systems)
