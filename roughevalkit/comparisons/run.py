"""Scores two systems as a campaign would, but on every layer, and finds what changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from roughevalkit.campaigns.campaign import Campaign, InputFile
from roughevalkit.campaigns.conclude import conclude
from roughevalkit.campaigns.entries import Entry, SentenceOutcomes, enter
from roughevalkit.campaigns.one_reference.dependence import Dependence, dependence_of
from roughevalkit.campaigns.settings import CampaignSettings, choose_layer
from roughevalkit.campaigns.significance import Progress
from roughevalkit.campaigns.submissions import Reference, Submission, pipelines_of
from roughevalkit.comparisons import KINDS
from roughevalkit.comparisons.changes import SYSTEMS, FileChanges
from roughevalkit.comparisons.result import Change, Comparison, Difference, LayerDifference
from roughevalkit.comparisons.verdicts import LabelTests, label_score, new_against_old
from roughevalkit.errors import InputError
from roughevalkit.measures import Measure, measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result

Files = Mapping[str, Pipeline]


def compare_systems(
    submissions: Mapping[str, Submission],
    reference: Reference,
    wanted: Sequence[str],
    order_by: str | None,
    options: Options,
    settings: CampaignSettings,
    log: Log,
    progress: Progress,
) -> Comparison:
    """`submissions` are by the names in SYSTEMS. With no `order_by`, each layer gets its own."""
    files = {name: {x.name: x for x in pipelines_of(own)} for name, own in submissions.items()}
    main = _main_layers(wanted, reference, submissions, files, log)
    settings = replace(settings, layer=main[0])
    entries = {}
    for done, (name, own) in enumerate(submissions.items()):
        progress("scoring", done, len(submissions))
        entries[name] = _enter(own, files[name], settings, wanted)
    progress("scoring", len(submissions), len(submissions))
    results = {name: own[main[0]].result for name, own in entries.items()}
    for name, other in (SYSTEMS, SYSTEMS[::-1]):
        if lacked := [x for x in entries[other] if x not in entries[name]]:
            message = f"has no layer {listing(lacked)}, which only {other.upper()} is scored on"
            log.warn(submissions[name].file.source, message)
        for layer in (layer for layer in main if layer not in entries[name]):
            raise _lacks(layer, submissions[name].file)

    measure = measure_named(settings.measure, options.alpha, options.universe)
    names = [name for name in entries["old"] if name in entries["new"]]
    lister, layers, campaigns = _Lister(files), {}, {}
    for done, layer in enumerate(names):
        progress("comparing", done, len(names))
        by, items = _how_to_take(layer, list(results.values()), order_by)
        campaigns[layer] = conclude(
            {name: (submissions[name].file, entries[name][layer]) for name in SYSTEMS},
            dict.fromkeys(SYSTEMS, ()),
            {},
            reference.files,
            reference.sizes,
            options,
            replace(settings, layer=layer, order_by=by),
            lambda *_: None,
        )
        layers[layer] = _layer(campaigns[layer], items, lister, measure, layer in main, log)
    progress("comparing", len(names), len(names))

    first = campaigns[main[0]]
    is_mixed = len({own.order_by for own in layers.values()}) > 1
    hidden = {x for own in entries.values() for x in own[main[0]].other_layer_warnings}
    warnings = (
        *_warnings_of(results, submissions, hidden if len(wanted) == 1 else set()),
        *(warning for layer in main for warning in campaigns[layer].warnings),
        *log.warnings(),
    )
    return Comparison(
        signature=first.signature + "|other-layers:own-order" * is_mixed,
        settings=first.settings,
        main_layers=tuple(main),
        systems={name: own.file for name, own in submissions.items()},
        references=reference.files,
        sentences=first.sentences,
        units_needed=first.units_needed,
        warnings=tuple(dict.fromkeys(warnings)),
        layers=layers,
        results=results,
        _lister=lister,
    )


def _main_layers(
    wanted: Sequence[str],
    reference: Reference,
    submissions: Mapping[str, Submission],
    files: Mapping[str, Files],
    log: Log,
) -> list[str]:
    """A layer that only one system lacks is an error, or a gate would pass by testing another."""
    usual, source = reference.default_layers, reference.files[0].source
    lacked = {
        name: {layer for pipeline in own.values() for layer in pipeline.aligned.left_out}
        for name, own in files.items()
    }
    main = [choose_layer(name, reference.layers, usual, source) for name in wanted]
    main = main or [choose_layer(None, reference.layers, usual, source)]
    offered = [name for name in reference.layers if name not in lacked["old"] & lacked["new"]]
    if not wanted and offered and main[0] not in offered:
        instead = choose_layer(None, offered, usual, source)
        log.warn(
            source, f"neither system has its layer {main[0]!r}, so {instead!r} is the main one"
        )
        main = [instead]
    for name, own in lacked.items():
        for layer in (layer for layer in main if layer in own):
            raise _lacks(layer, submissions[name].file)
    return main


def _lacks(layer: str, file: InputFile) -> InputError:
    return InputError(f"has no layer {layer!r} to compare; name another with --layer", file.source)


def _enter(
    given: Submission, files: Files, settings: CampaignSettings, wanted: Sequence[str]
) -> dict[str, Entry]:
    """By layer, the system's entry to a campaign on that layer. The files are scored only once."""
    found: dict[str, dict[str, list[tuple[Outcomes, Dependence]]]]
    found = defaultdict(lambda: defaultdict(list))

    def add_block(pipeline: Pipeline, block: MatchedBlock) -> None:
        if block.name != settings.layer:
            found[block.name][pipeline.name].append((block.solved.outcomes, dependence_of(block)))

    def of_file(name: str, blocks: Sequence[tuple[Outcomes, Dependence]]) -> SentenceOutcomes:
        outcomes, dependence = zip(*blocks, strict=True)
        aligned = files[name].aligned
        extra = aligned.sentences.ids[len(aligned.covered) :]
        return SentenceOutcomes(Outcomes.concat(outcomes), extra, dependence)

    for pipeline in files.values() if wanted else ():
        pipeline.keep_only(wanted)
    own = given.subcorpus, given.options, settings, given.signature, given.log
    entry = enter(files.values(), *own, annotators=None, others=[add_block])
    return {
        layer: entry
        if layer == settings.layer
        else replace(entry, files={x: of_file(x, blocks) for x, blocks in found[layer].items()})
        for layer in entry.result.layers
    }


def _how_to_take(
    layer: str, results: Sequence[Result], order_by: str | None
) -> tuple[str, Literal["pooled", "top"]]:
    """What the test goes by, and which items are counted.

    Bounds would never separate a grammar from one that removes more readings, as they nest. And
    pooling would tell nothing of a softmax, which offers everything.
    """
    is_open = [own for own in results if own.layers[layer].decision.value not in (None, 1)]
    is_weighted = any(layer in own.weighted_layers for own in is_open)
    order_by = order_by or ("top" if is_weighted else "pooled" if is_open else "bounds")
    takes_top = order_by == "top" or (is_weighted and order_by != "pooled")
    return order_by, "top" if takes_top else "pooled"


@dataclass(eq=False)
class _Lister:
    """Keeps the aligned files, to find a layer's changes again when they are wanted in words."""

    files: Mapping[str, Files]
    only_top: dict[str, bool] = field(default_factory=dict)
    kinds: dict[str, dict[str, set[str]]] = field(default_factory=dict)
    """By layer and file, the kinds of change that it has."""

    def of_file(self, layer: str, name: str) -> FileChanges:
        pipelines = tuple(self.files[system].get(name) for system in SYSTEMS)
        return FileChanges(name, pipelines, layer, self.only_top[layer])

    def __call__(
        self, layer: str, kinds: Sequence[str], most: int | None, repeats: bool
    ) -> list[Change]:
        found: dict[str, list[Change]] = {kind: [] for kind in kinds}
        for name, present in self.kinds[layer].items():
            if due := [x for x in kinds if x in present and len(found[x]) != most]:
                changes = self.of_file(layer, name)
                for kind in due:
                    room = None if most is None else most - len(found[kind])
                    found[kind] += changes.listed(kind, room, repeats)
        return [change for own in found.values() for change in own]


def _layer(
    campaign: Campaign,
    items: Literal["pooled", "top"],
    lister: _Lister,
    measure: Measure,
    tests_labels: bool,
    log: Log,
) -> LayerDifference:
    settings, (duel,) = campaign.settings, campaign.duels
    layer, rows = settings.layer, [campaign.scores(name).labels for name in SYSTEMS]
    tests = LabelTests(replace(settings, average="items"), measure)
    tests_labels &= any(rows) and duel.verdict != "coverage"
    counts, matched, unlisted = Counter[tuple[str, str]](), [0, 0], 0
    lister.only_top[layer], lister.kinds[layer] = items == "top", {}
    for name in dict.fromkeys(name for own in lister.files.values() for name in own):
        changes = lister.of_file(layer, name)
        counts += (own := changes.counts())
        lister.kinds[layer][name] = {kind for kind, _ in own}
        matched = [before + more for before, more in zip(matched, changes.matched, strict=True)]
        unlisted += len(changes.unlisted)
        if tests_labels:
            tests.add(changes)
    if unlisted:
        log.warn(
            layer,
            f"wrong items added and removed are not counted in {unlisted} of the sentences, where "
            "a run of tags offers too many spans to list; offer fewer tags, as --threshold does",
        )

    scores = {
        label: [label_score(own.get(label), measure, settings.score) for own in rows]
        for label in sorted({*rows[0], *rows[1]})
    }
    labels = {
        label: Difference(
            old=old,
            new=new,
            difference=None if duel.difference is None else round(new - old, 12) + 0.0,
            **dict[str, Any]({kind: counts[kind, label] for kind in KINDS}),
        )
        for label, (old, new) in scores.items()
    }
    changed = {x: scores[x] for x, own in labels.items() if own.changed or own.difference}
    for label, tested in tests.duels(changed if tests_labels else {}):
        labels[label] = replace(labels[label], **new_against_old(tested))
    old, new = (
        campaign.details[name].pooled
        if settings.score == "pooled"
        else getattr(campaign.range(name), settings.score)
        for name in SYSTEMS
    )
    totals = {kind: sum(n for (own, _), n in counts.items() if own == kind) for kind in KINDS}
    return LayerDifference(
        **{"order_by": settings.order_by, **new_against_old(duel), **totals},
        old=old,
        new=new,
        items=items,
        old_matched=matched[0],
        new_matched=matched[1],
        labels=labels,
    )


def _warnings_of(
    results: Mapping[str, Result], submissions: Mapping[str, Submission], hidden: set[str]
) -> Iterator[str]:
    """One that both systems have is about the reference, and so names neither."""
    common = set.intersection(*(set(own.warnings) for own in results.values()))
    for name, own in results.items():
        for warning in (warning for warning in own.warnings if warning not in hidden):
            is_clear = warning in common or warning.startswith(f"{submissions[name].file.source}:")
            yield warning if is_clear else f"{name.upper()}: {warning}"
