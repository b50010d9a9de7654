"""Scores two systems as a campaign would, but on every layer, and finds what changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.corpus import goes_by_file, reference_pairs, subcorpora, system_pairs
from roughevalkit.campaigns.entries import Entry, SystemTotals
from roughevalkit.campaigns.hashes import Digests, contents_of, digest_of, file_of_system
from roughevalkit.campaigns.settings import CampaignSettings, choose_layer
from roughevalkit.campaigns.twins import warnings_of_twins
from roughevalkit.campaigns.weights import Weights
from roughevalkit.comparisons.changes import SYSTEMS
from roughevalkit.comparisons.layers import Differences, LayerCampaign
from roughevalkit.comparisons.listing import Lister
from roughevalkit.comparisons.packing import Spool
from roughevalkit.comparisons.parts import (
    Asked,
    Part,
    ScoredPair,
    add_portions,
    corrected,
    how_to_take,
    score_pair,
    usual_main_layer,
    wrong_guesses,
)
from roughevalkit.comparisons.result import Comparison
from roughevalkit.errors import InputError
from roughevalkit.files.stream import Stream
from roughevalkit.inputs.loading import Input, signature
from roughevalkit.inputs.pairing import Pair
from roughevalkit.inputs.survey import survey
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.file_means import averages_files
from roughevalkit.streaming.job import Job, Progress
from roughevalkit.streaming.run import each_pair

Systems = Mapping[str, Sequence[Input]]
"""By the names in SYSTEMS. One with several inputs is an ensemble."""


def compare_systems(
    systems: Systems,
    refs: Sequence[Input],
    wanted: Sequence[str],
    order_by: str | None,
    options: Options,
    settings: CampaignSettings,
    log: Log,
    workers: Workers,
    progress: Progress,
) -> Comparison:
    """With no `order_by`, each layer gets its own."""
    asked = Asked(options, wanted, order_by, len(systems["old"]))
    corpus = _score(systems, refs, asked, settings.average, workers, progress)
    of_refs = contents_of(refs, corpus.digests["ref"])
    contents = {name: contents_of(own, corpus.digests[name]) for name, own in systems.items()}
    files = {name: file_of_system(own) for name, own in contents.items()}
    references = tuple(own.file for own in of_refs)

    main = _main_layers(wanted, corpus, references[0], files, log)
    entries = {}
    for name, hyps in systems.items():
        weighted = corpus.weights.for_system(options, len(hyps) > 1, len(hyps))
        entry = corpus.totals[name].entry(main[0], signature(weighted, hyps, refs))
        entries[name] = files[name], entry
    results = {name: entry.result for name, (_, entry) in entries.items()}
    for name, other in (SYSTEMS, SYSTEMS[::-1]):
        if lacked := [x for x in results[other].layers if x not in results[name].layers]:
            message = f"has no layer {listing(lacked)}, which only {other.upper()} is scored on"
            log.warn(files[name].source, message)

    totals = [own.whole for own in corpus.totals.values()]
    names = [name for name in results["old"].layers if name in results["new"].layers]
    taken = {layer: how_to_take(layer, totals, order_by) for layer in names}
    only_top = {layer: items == "top" for layer, (_, items) in taken.items()}
    # One small file is done before a worker would have started.
    workers = workers if len(corpus.parts) > 1 else SERIAL
    parts = _with_right_guesses(corpus, order_by, only_top, main, workers, progress)

    tasks = (
        LayerCampaign.of(replace(settings, layer=layer, order_by=by), entries, parts)
        for layer, (by, _) in taken.items()
    )
    work = partial(
        LayerCampaign.concluded, references=references, sizes=corpus.sizes, options=options
    )
    campaigns = {}
    progress("comparing", 0, len(names))
    with workers.results(work, tasks) as concluded:
        for done, campaign in enumerate(concluded, 1):
            campaigns[campaign.settings.layer] = campaign
            progress("comparing", done, len(names))
    measure = measure_named(settings.measure, options.alpha, options.universe)
    differences = Differences(parts, results, measure, log, workers, progress)
    layers = {x: differences.of(campaigns[x], taken[x][1], x in main) for x in names}

    first = campaigns[main[0]]
    is_mixed = len({own.order_by for own in layers.values()}) > 1
    warnings = (
        *_warnings_of(entries, hides_other_layers=len(wanted) == 1),
        *(warning for layer in main for warning in campaigns[layer].warnings),
        *log.warnings(),
        *warnings_of_twins(contents, of_refs),
    )
    return Comparison(
        signature=first.signature + "|other-layers:own-order" * is_mixed,
        settings=first.settings,
        main_layers=tuple(main),
        systems=files,
        references=references,
        sentences=first.sentences,
        units_needed=first.units_needed,
        warnings=tuple(dict.fromkeys(warnings)),
        layers=layers,
        results=results,
        _lister=Lister(parts, only_top),
    )


@dataclass(eq=False)
class _Corpus:
    """What is kept of the pairs that have been scored."""

    totals: Mapping[str, SystemTotals]
    digests: Mapping[str, dict[str, Digests]]
    """For "ref" and for each system, by file."""
    spool: Spool = field(default_factory=Spool)
    parts: list[Part] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    layers: dict[str, None] = field(default_factory=dict)
    usual_layers: Sequence[str] = ()
    """The last three are the reference's."""
    weights: Weights = field(default_factory=Weights)

    def add(self, pair: Pair, scored: ScoredPair, old_members: int) -> None:
        for part in scored.parts:
            part.move_to(self.spool)
        self.parts += scored.parts
        for name, totals in scored.totals.items():
            self.totals[name].add(pair.name, totals, scored.covered[name])
        refs, hyps = scored.digests[: len(pair.refs)], scored.digests[len(pair.refs) :]
        for name, own in {
            "ref": refs,
            "old": hyps[:old_members],
            "new": hyps[old_members:],
        }.items():
            self.digests[name][pair.name] = own
        self.usual_layers = self.usual_layers if self.sizes else scored.usual_layers
        self.sizes[pair.name], self.weights = scored.sentences, scored.weights
        self.layers |= dict.fromkeys(scored.layers)


def _score(
    systems: Systems,
    refs: Sequence[Input],
    asked: Asked,
    average: str,
    workers: Workers,
    progress: Progress,
) -> _Corpus:
    options, by_file = asked.options, goes_by_file(refs, systems.values())
    averages_files(average, options, by_file)
    logs, pairs = {name: Log() for name in systems}, reference_pairs(refs, by_file, options)
    for name, hyps in systems.items():
        pairs = _with_system(pairs, system_pairs(hyps, refs, by_file, options, logs[name]))
    pairs, subcorpus = survey(pairs, options, workers), subcorpora([own.name for own in pairs])
    corpus = _Corpus(
        {name: SystemTotals(subcorpus, options, average, own) for name, own in logs.items()},
        {name: {} for name in ("ref", *SYSTEMS)},
    )
    work, add = partial(score_pair, asked=asked), partial(add_portions, spool=corpus.spool)
    job = Job(options, work, add, _with_digests, is_one_score=False, heft=3)
    results = each_pair(pairs, job, workers, progress)
    progress("scoring", 0, len(pairs))
    for done, (pair, scored) in enumerate(zip(pairs, results, strict=True), 1):
        corpus.add(pair, scored, asked.old_members)
        progress("scoring", done, len(pairs))
    return corpus


def _with_system(pairs: Sequence[Pair], own: Sequence[Pair]) -> list[Pair]:
    """With the hypotheses of a system's `own` pairs after those that are there."""
    hyps, lacked = {pair.name: pair.hyps for pair in own}, [None] * len(own[0].hyps)
    folders = [*pairs[0].folders, *own[0].folders[len(own[0].refs) :]]
    return [replace(x, hyps=[*x.hyps, *hyps.get(x.name, lacked)], folders=folders) for x in pairs]


def _with_digests(scored: ScoredPair, files: Sequence[Stream]) -> ScoredPair:
    return replace(scored, digests=list(map(digest_of, files)))


def _main_layers(
    wanted: Sequence[str],
    corpus: _Corpus,
    reference: InputFile,
    files: Mapping[str, InputFile],
    log: Log,
) -> list[str]:
    """A layer that only one system lacks is an error, or a gate would pass by testing another."""
    layers, usual, source = corpus.layers, corpus.usual_layers, reference.source
    main = [choose_layer(name, layers, usual, source) for name in wanted]
    if not main:
        lacked = [own.whole.left_out for own in corpus.totals.values()]
        main = [usual_main_layer(layers, usual, lacked, source)]
        if (first := choose_layer(None, layers, usual, source)) != main[0]:
            message = f"neither system has its layer {first!r}, so {main[0]!r} is the main one"
            log.warn(source, message)
    for name, own in corpus.totals.items():
        for layer in (layer for layer in main if layer not in own.whole.layers):
            message = f"has no layer {layer!r} to compare; name another with --layer"
            raise InputError(message, files[name].source)
    return main


def _with_right_guesses(
    corpus: _Corpus,
    order_by: str | None,
    only_top: Mapping[str, bool],
    main: Sequence[str],
    workers: Workers,
    progress: Progress,
) -> list[Part]:
    parts = list(corpus.parts)
    due = [n for n, part in enumerate(parts) if wrong_guesses(part, only_top, main)]
    work = partial(corrected, order_by=order_by, only_top=only_top, main=main)
    with workers.results(work, (corpus.parts[n] for n in due)) as results:
        for done, (number, part) in enumerate(zip(due, results, strict=True), 1):
            parts[number] = replace(parts[number], changed=part.changed)
            parts[number].move_to(corpus.spool)
            progress("counting changes", done, len(due))
    return parts


def _warnings_of(
    entries: Mapping[str, tuple[InputFile, Entry]], hides_other_layers: bool
) -> Iterator[str]:
    """One that both systems have is about the reference, and so names neither."""
    common = set.intersection(*(set(own.result.warnings) for _, own in entries.values()))
    hidden = {x for _, own in entries.values() for x in own.other_layer_warnings}
    for name, (file, own) in entries.items():
        for warning in own.result.warnings:
            if not (hides_other_layers and warning in hidden):
                is_clear = warning in common or warning.startswith(f"{file.source}:")
                yield warning if is_clear else f"{name.upper()}: {warning}"
