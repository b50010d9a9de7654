"""Whether a difference is real. Every test is that of a campaign of the two systems."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from roughevalkit.annotations import Coder, Codes
from roughevalkit.arrays import (
    Index,
    Ints,
    batches,
    count,
    filled,
    ints,
    number_rows,
    owners,
    ranges,
)
from roughevalkit.campaigns import orders
from roughevalkit.campaigns.campaign import Duel, Verdict
from roughevalkit.campaigns.resampling import FIGURES, Reweigher
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import judge
from roughevalkit.campaigns.voting import Poll
from roughevalkit.comparisons.changes import SYSTEMS, FileChanges
from roughevalkit.comparisons.packing import Packed
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import value_at
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import run
from roughevalkit.scoring.result import Scores

ROWS_AT_ONCE = 100_000
"""Of the labels' outcomes. One row takes 300 bytes, and is copied a few times."""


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


@dataclass(frozen=True, eq=False)
class LabelOutcomes:
    """Both systems' outcomes, with a row for each label of each sentence in which any side has it.

    A label is resampled over those sentences alone, as no other moves its score.
    """

    label: Codes
    systems: Sequence[Outcomes]

    @classmethod
    def of(cls, changes: FileChanges, only_top: bool) -> LabelOutcomes | None:
        """The rows of one label are in the order of the sentences. None if there is no item."""
        labels, outcomes, keys = Coder(), [], []
        for system, items in enumerate(changes.systems):
            for block in (block for block in items.blocks if len(block.sentence)):
                label, sentence = labels.recode(block.label), items.sentences(block)
                hyp = block.hyp.voted() if only_top else block.hyp
                row, first = number_rows(label, sentence)
                sides = hyp.split_by(label), block.ref.split_by(label)
                outcomes.append(run(block.graph, *sides, row, len(first), block.accepts).outcomes)
                keys.append(np.stack([filled(len(first), system), label[first], sentence[first]]))
        if not keys:
            return None
        of_system, label, sentence = np.hstack(keys)
        row, first = number_rows(label, sentence)
        both = Outcomes.concat(outcomes).regroup(of_system * len(first) + row, 2 * len(first))
        # An item that no side keeps, such as an outvoted one, must not add a sentence.
        used = np.flatnonzero(both.tallies.reshape(2, len(first), -1).sum(axis=(0, 2)))
        systems = [_take(both, used + before) for before in (0, len(first))]
        return cls(labels.column(label[first[used]]), systems)

    @classmethod
    def concat(cls, parts: Sequence[LabelOutcomes]) -> LabelOutcomes:
        by_system = zip(*(own.systems for own in parts), strict=True)
        return cls(
            Codes.concat([own.label for own in parts]), list(map(Outcomes.concat, by_system))
        )

    def sizes(self) -> Counter[str]:
        """By label, its sentences."""
        sizes = count(self.label.codes, len(self.label.values)).tolist()
        return Counter(dict(zip(self.label.values, sizes, strict=True)))

    def only(self, labels: Collection[str]) -> LabelOutcomes:
        rows = np.flatnonzero(self.label.where(labels.__contains__))
        return LabelOutcomes(self.label.take(rows), [_take(own, rows) for own in self.systems])

    def by_label(self) -> Iterator[tuple[str, list[Outcomes]]]:
        index = Index(self.label.codes, len(self.label.values))
        for code in np.flatnonzero(index.sizes).tolist():
            rows = index.rows_of(code)
            yield self.label.values[code], [_take(own, rows) for own in self.systems]


def outcomes_by_label(
    parts: Sequence[Packed[LabelOutcomes]], sizes: Mapping[str, int]
) -> Iterator[tuple[str, list[Outcomes]]]:
    """For the labels of which `sizes` counts the sentences. Only a few are unpacked at a time."""
    names, rows = list(sizes), ints(list(sizes.values()))
    for batch in batches(rows, max(ROWS_AT_ONCE, int(rows.max(initial=0)))):
        labels = set(names[batch])
        yield from LabelOutcomes.concat([own.unpacked().only(labels) for own in parts]).by_label()


def label_duel(
    label: tuple[str, Sequence[Outcomes], Sequence[float]],
    settings: CampaignSettings,
    measure: Measure,
) -> tuple[str, Duel | None]:
    """`label` has its name, and the outcomes and the score of each system."""
    name, systems, scores = label
    if settings.order_by == "top":
        # The layer's pick, and not the label's own, which weighs it against all others.
        systems = [replace(own, top=own.expected) for own in systems]
    once = filled(systems[0].rows, 1)[None]
    figures = np.vstack([Reweigher(own, measure).figures(once) for own in systems])
    if not np.allclose(figures[:, FIGURES.index(settings.score)], scores, rtol=0, atol=1e-9):
        # These outcomes are not all that the scores rest on, as with long runs of tags.
        return name, None
    found = judge(Poll(systems, measure, settings), np.ones((2, 2), bool), lambda *_: None)
    order, _, direct = orders.confident_order(SYSTEMS, found, settings)
    sign = 1 if measure.higher_is_better else -1
    # Each system's bounds are taken alone here, so an overlap proves no reversal.
    overlap: Verdict = "unproven" if np.ptp(figures[:, :-1]) > 1e-12 else "equal"
    return name, orders.duels(
        SYSTEMS, sign * figures, sign, settings, found, direct, order, lambda *_: overlap
    )[0]


def _take(outcomes: Outcomes, rows: Ints) -> Outcomes:
    """Some rows of outcomes whose entries are sorted by row."""
    start, end = (np.searchsorted(outcomes.row, rows + n) for n in (0, 1))
    entries = ranges(start, end - start)
    by_row = ("fixed", "expected", "top", "inexact", "tallies")
    return replace(
        outcomes,
        **{name: getattr(outcomes, name)[rows] for name in by_row},
        row=owners(end - start),
        shape=outcomes.shape[entries],
        times=outcomes.times[entries],
    )
