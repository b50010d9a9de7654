"""From all the parts of the corpus to one layer's test, counts and labels."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from roughevalkit.campaigns.campaign import Campaign, Duel, InputFile
from roughevalkit.campaigns.conclude import conclude
from roughevalkit.campaigns.entries import Entry, SentenceOutcomes
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.comparisons import KINDS
from roughevalkit.comparisons.changes import SYSTEMS
from roughevalkit.comparisons.packing import Packed
from roughevalkit.comparisons.parts import Changed, Counted, Part
from roughevalkit.comparisons.result import Difference, LayerDifference
from roughevalkit.comparisons.verdicts import (
    label_duel,
    label_score,
    new_against_old,
    outcomes_by_label,
)
from roughevalkit.measures import Measure
from roughevalkit.options import Options
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log
from roughevalkit.scoring.result import Result
from roughevalkit.streaming.job import Progress


@dataclass(frozen=True, eq=False)
class LayerCampaign:
    """All that a campaign of the two systems on one layer takes, small enough for a worker."""

    settings: CampaignSettings
    entries: Mapping[str, tuple[InputFile, Entry]]
    outcomes: Mapping[str, Mapping[str, Sequence[Packed[SentenceOutcomes]]]]
    """By system and file. They are unpacked only when the layer's turn comes."""

    @classmethod
    def of(
        cls,
        settings: CampaignSettings,
        entries: Mapping[str, tuple[InputFile, Entry]],
        parts: Sequence[Part],
    ) -> LayerCampaign:
        layer, bare = settings.layer, {}
        outcomes: dict[str, dict[str, list[Packed[SentenceOutcomes]]]] = {}
        for name, (file, entry) in entries.items():
            scores = replace(entry.result.layers[layer], labels={})
            result = replace(entry.result, layers={layer: scores}, files={})
            bare[name], outcomes[name] = (file, replace(entry, result=result)), defaultdict(list)
            for part in (part for part in parts if layer in part.outcomes.get(name, ())):
                outcomes[name][part.file].append(part.outcomes[name][layer])
        return cls(settings, bare, outcomes)

    def concluded(
        self, references: tuple[InputFile, ...], sizes: Mapping[str, int], options: Options
    ) -> Campaign:
        entries = {}
        for name, (file, entry) in self.entries.items():
            files = {
                own: SentenceOutcomes.concat([part.unpacked() for part in parts])
                for own, parts in self.outcomes[name].items()
            }
            entries[name] = file, replace(entry, files=files)
        members = dict.fromkeys(SYSTEMS, ())
        return conclude(
            entries, members, {}, references, sizes, options, self.settings, lambda *_: None
        )


@dataclass(frozen=True, eq=False)
class Differences:
    """Gives each layer's row of a comparison."""

    parts: Sequence[Part]
    results: Mapping[str, Result]
    measure: Measure
    log: Log
    workers: Workers
    progress: Progress

    def of(
        self, campaign: Campaign, items: Literal["pooled", "top"], is_main: bool
    ) -> LayerDifference:
        settings, (duel,) = campaign.settings, campaign.duels
        layer = settings.layer
        changed = [part.changed[layer] for part in self.parts if layer in part.changed]
        counted = _add_up(changed)
        if counted.unlisted:
            self.log.warn(
                layer,
                f"wrong items added and removed are not counted in {counted.unlisted} of the "
                "sentences, where a run of tags offers too many spans to list; offer fewer tags, "
                "as --threshold does",
            )
        labels = self._labels(settings, duel, counted)
        if is_main and duel.verdict != "coverage":
            for label, tested in self._label_duels(settings, labels, changed, counted):
                labels[label] = replace(labels[label], **new_against_old(tested))
        old, new = (
            campaign.details[name].pooled
            if settings.score == "pooled"
            else getattr(campaign.range(name), settings.score)
            for name in SYSTEMS
        )
        totals = {x: sum(n for (kind, _), n in counted.changes.items() if kind == x) for x in KINDS}
        return LayerDifference(
            **{"order_by": settings.order_by, **new_against_old(duel), **totals},
            old=old,
            new=new,
            items=items,
            old_matched=counted.matched[0],
            new_matched=counted.matched[1],
            labels=labels,
        )

    def _labels(
        self, settings: CampaignSettings, duel: Duel, counted: Counted
    ) -> dict[str, Difference]:
        rows, labels = [self.results[name].layers[settings.layer].labels for name in SYSTEMS], {}
        for label in sorted({*rows[0], *rows[1]}):
            old, new = (label_score(own.get(label), self.measure, settings.score) for own in rows)
            labels[label] = Difference(
                old=old,
                new=new,
                difference=None if duel.difference is None else round(new - old, 12) + 0.0,
                **dict[str, Any]({kind: counted.changes[kind, label] for kind in KINDS}),
            )
        return labels

    def _label_duels(
        self,
        settings: CampaignSettings,
        labels: Mapping[str, Difference],
        changed: Sequence[Changed],
        counted: Counted,
    ) -> Iterator[tuple[str, Duel]]:
        sizes = {
            name: size
            for name, own in labels.items()
            if (own.changed or own.difference) and (size := counted.label_sentences[name])
        }
        outcomes = outcomes_by_label([own.labels for own in changed if own.labels], sizes)
        tasks = ((name, own, (labels[name].old, labels[name].new)) for name, own in outcomes)
        work = partial(
            label_duel, settings=replace(settings, average="items"), measure=self.measure
        )
        with self.workers.results(work, tasks) as results:
            for done, (name, duel) in enumerate(results, 1):
                self.progress(f"labels of {settings.layer}", done, len(sizes))
                if duel:
                    yield name, duel


def _add_up(parts: Sequence[Changed]) -> Counted:
    changes, sentences, old, new, unlisted = Counter[tuple[str, str]](), Counter[str](), 0, 0, 0
    for own in (part.counted.unpacked() for part in parts):
        changes.update(own.changes)
        sentences.update(own.label_sentences)
        old, new, unlisted = old + own.matched[0], new + own.matched[1], unlisted + own.unlisted
    return Counted(changes, (old, new), unlisted, sentences)
