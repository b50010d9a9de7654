"""Whether a difference is real. Every test is that of a campaign of the two systems."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from roughevalkit.annotations import Coder
from roughevalkit.arrays import Ints, count, filled, number_rows, offsets
from roughevalkit.campaigns import orders
from roughevalkit.campaigns.campaign import Duel, Verdict
from roughevalkit.campaigns.resampling import FIGURES, Reweigher
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import judge
from roughevalkit.campaigns.voting import Poll
from roughevalkit.comparisons.changes import SYSTEMS, FileChanges
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import value_at
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import run
from roughevalkit.scoring.result import Scores


def new_against_old(duel: Duel) -> dict[str, Any]:
    """The fields of a `Difference` that the test gives."""
    sign = 1 if duel.first == "new" else -1

    def turned(value: float) -> float:
        return sign * value + 0.0  # Adding 0 turns -0.0 into 0.0.

    return {
        "difference": None if duel.difference is None else turned(duel.difference),
        "interval": duel.interval and tuple(sorted(map(turned, duel.interval))),
        "p": duel.p,
        "verdict": "behind" if duel.verdict == "ahead" and sign < 0 else duel.verdict,
        "borderline": duel.borderline,
        "resamples": duel.resamples,
        "differing": duel.differing,
    }


def label_score(row: Scores | None, measure: Measure, figure: str) -> float:
    """One of FIGURES. A system has no row for a label that only the other uses."""
    if row is None or figure == "pooled":
        counts = astuple(row.counts) if row else (0, 0, 0)
        return float(value_at(measure, np.array([counts])).clip(0, 1)[0])
    own: float = getattr(row.measures[measure.name], figure)
    return row.top_pick.get(measure.name, own) if figure == "top" else own


class LabelTests:
    """Collects one layer's outcomes by label and sentence.

    A label is resampled over the sentences in which any side has it, as no other moves its score.
    """

    def __init__(self, settings: CampaignSettings, measure: Measure) -> None:
        self._settings, self._measure = settings, measure
        self._labels, self._files = Coder(), 0
        self._outcomes: list[Outcomes] = []
        self._keys: list[Ints] = []
        """For each row of the outcomes: its system, label, file and sentence."""

    def add(self, changes: FileChanges) -> None:
        is_top = self._settings.order_by == "top"
        for system, items in enumerate(changes.systems):
            for block in (block for block in items.blocks if len(block.sentence)):
                label, sentence = self._labels.recode(block.label), items.sentences(block)
                hyp = block.hyp.voted() if is_top else block.hyp
                row, first = number_rows(label, sentence)
                sides = hyp.split_by(label), block.ref.split_by(label)
                found = run(block.graph, *sides, row, len(first), block.accepts).outcomes
                # The layer's pick, and not the label's own, which weighs it against all others.
                self._outcomes.append(replace(found, top=found.expected) if is_top else found)
                of_all = filled(len(first), system), filled(len(first), self._files)
                self._keys.append(np.stack([of_all[0], label[first], of_all[1], sentence[first]]))
        self._files += 1

    def duels(self, scores: Mapping[str, Sequence[float]]) -> Iterator[tuple[str, Duel]]:
        """For the labels whose old and new `scores` are given."""
        if not scores:
            return
        system, label, file, sentence = np.hstack(self._keys)
        row, first = number_rows(label, file, sentence)
        both = Outcomes.concat(self._outcomes).regroup(system * len(first) + row, 2 * len(first))
        # An item that no side keeps, such as an outvoted one, must not add a sentence.
        is_used = both.tallies.reshape(2, len(first), -1).sum(axis=(0, 2)) > 0
        starts = offsets(count(label[first], len(self._labels)))
        for name, wanted in scores.items():
            start, end = starts[self._labels[name] :][:2]
            rows = start + np.flatnonzero(is_used[start:end])
            if not len(rows):
                continue
            systems = [_take(both, rows + before) for before in (0, len(first))]
            if duel := self._duel(systems, wanted):
                yield name, duel

    def _duel(self, systems: Sequence[Outcomes], scores: Sequence[float]) -> Duel | None:
        settings, measure = self._settings, self._measure
        once = filled(systems[0].rows, 1)[None]
        figures = np.vstack([Reweigher(own, measure).figures(once) for own in systems])
        if not np.allclose(figures[:, FIGURES.index(settings.score)], scores, rtol=0, atol=1e-9):
            # These outcomes are not all that the scores rest on, as with long runs of tags.
            return None
        found = judge(Poll(systems, measure, settings), np.ones((2, 2), bool), lambda *_: None)
        order, _, direct = orders.confident_order(SYSTEMS, found, settings)
        sign = 1 if measure.higher_is_better else -1
        # Each system's bounds are taken alone here, so an overlap proves no reversal.
        overlap: Verdict = "unproven" if np.ptp(figures[:, :-1]) > 1e-12 else "equal"
        return orders.duels(
            SYSTEMS, sign * figures, sign, settings, found, direct, order, lambda *_: overlap
        )[0]


def _take(outcomes: Outcomes, rows: Ints) -> Outcomes:
    """Some rows, in order, of outcomes whose entries are sorted by row."""
    entries = slice(*np.searchsorted(outcomes.row, [rows[0], rows[-1] + 1]))
    by_row = ("fixed", "expected", "top", "inexact", "tallies")
    return replace(
        outcomes,
        **{name: getattr(outcomes, name)[rows] for name in by_row},
        row=np.searchsorted(rows, outcomes.row[entries]),
        shape=outcomes.shape[entries],
        times=outcomes.times[entries],
    )
