"""Joins the scored systems into a campaign."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple, replace

import numpy as np

from roughevalkit.arrays import filled
from roughevalkit.campaigns import orders
from roughevalkit.campaigns.campaign import Campaign, InputFile, Member, SystemDetails
from roughevalkit.campaigns.entries import Entry
from roughevalkit.campaigns.one_reference.comparer import Comparer
from roughevalkit.campaigns.resampling import FIGURES, Reweigher, by_sentence, files_of_rows
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import Progress, judge
from roughevalkit.campaigns.voting import Poll
from roughevalkit.measures import Measure, measure_named
from roughevalkit.options import Options
from roughevalkit.problems import listing
from roughevalkit.ranking import Agreement, PartialOrder, agreement
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.bounds import value_at
from roughevalkit.scoring.result import Result, Scores
from roughevalkit.scoring.summary import unused_map_warnings

# A system's grain is the mean number of items in an alternative. Systems whose grains differ by
# more than this factor get a warning.
_OTHER_GRAIN = 1.5
_FEW_SENTENCES = 30


def conclude(
    entries: Mapping[str, tuple[InputFile, Entry]],
    members: Mapping[str, tuple[Member, ...]],
    failures: Mapping[str, str],
    references: tuple[InputFile, ...],
    sizes: Mapping[str, int],
    options: Options,
    settings: CampaignSettings,
    progress: Progress,
) -> Campaign:
    """Resample the scored systems, and order them.

    Each resample is a vote on each pair of systems. The certain order holds the pairs that no
    resolution ties or reverses, and the confident order those that win enough of the votes. `sizes`
    counts the sentences of each file of the reference.
    """
    measure = measure_named(settings.measure, options.alpha, options.universe)
    sign = 1 if measure.higher_is_better else -1
    layers = {name: entry.result.layers[settings.layer] for name, (_, entry) in entries.items()}
    figures = {name: _figures(scores, measure) for name, scores in layers.items()}
    scored = [entry for _, entry in entries.values()]
    outcomes = dict(zip(entries, by_sentence(scored, sizes), strict=True))
    row_file = files_of_rows(scored, sizes) if settings.average == "files" else None
    for name, own in outcomes.items() if row_file is not None else ():
        # A result has no pooled score of each file. The corpus itself is each sentence drawn once.
        once = filled(own.rows, 1)[None]
        figures[name][-1] = float(Reweigher(own, measure, row_file).figures(once)[0, -1])
    listed_by = FIGURES.index(settings.score)
    names = sorted(entries, key=lambda name: (-sign * round(figures[name][listed_by], 12), name))
    # A row of FIGURES for each system, negated if need be so that higher is better.
    merit = sign * np.array([figures[name] for name in names])

    # A system that skips sentences is scored on another corpus, perhaps an easier one.
    corpora = [entries[name][1].covered if options.missing == "skip" else None for name in names]
    paired = np.array([[one == other for other in corpora] for one in corpora])

    systems = [outcomes[name] for name in names]
    comparer = Comparer([entries[n][1] for n in names], sizes, measure, merit, paired, row_file)
    by_bounds = settings.order_by == "bounds"
    poll = Poll(systems, measure, settings, row_file, comparer.proven if by_bounds else None)
    findings = judge(poll, paired, progress)
    if by_bounds:
        findings = replace(findings, apart=comparer.certain)
    confident, threshold, direct = orders.confident_order(names, findings, settings)
    # Only the resamples that all systems got, so that an interval does not depend on the rivals.
    common = [poll.figures(number)[: settings.resamples] for number in range(len(names))]
    tail = (1 - settings.confidence) / 2
    intervals = np.quantile(common, [tail, 1 - tail], axis=1)

    details = {}
    for number, name in enumerate(names):
        file, entry = entries[name]
        details[name] = SystemDetails(
            **asdict(file),
            coverage=ratio(sum(own.count(1) for _, own in entry.covered), sum(sizes.values())),
            grain=entry.grain,
            pooled=figures[name][-1],
            intervals=dict(zip(FIGURES, map(tuple, intervals[:, number].T.tolist()), strict=True)),
            widest=entry.widest,
            members=members[name],
        )
    results = {name: entries[name][1].result for name in names}
    unused = frozenset.intersection(*(entry.unused_entries for _, entry in entries.values()))
    # Only an ensemble's signature has the weights of the members.
    largest = max(names, key=lambda name: len(members[name]))
    return Campaign(
        signature=f"{results[largest].signature}|{settings.signature()}",
        settings=settings,
        references=references,
        sentences=systems[0].rows,
        warnings=(
            *unused_map_warnings(unused),
            *_warnings(layers, details, systems[0].rows, findings.units_needed, options),
            *(_small_files(sizes) if row_file is not None else ()),
        ),
        other_layer_warnings={name: entries[name][1].other_layer_warnings for name in names},
        systems=results,
        details=details,
        failures=failures,
        certain=PartialOrder.from_matrix(comparer.certain, names),
        confident=confident,
        threshold=threshold,
        duels=orders.duels(
            names, merit, sign, settings, findings, direct, confident, comparer.overlap
        ),
        units_needed=findings.units_needed,
        nested=orders.nestings({name: layers[name] for name in names}, merit),
        subcorpora=_subcorpora(results, confident, settings, sign),
    )


def _figures(scores: Scores, measure: Measure) -> list[float]:
    """One system's FIGURES on the whole corpus."""
    pooled = value_at(measure, np.array([astuple(scores.counts)])).clip(0, 1)
    return [*astuple(scores.measures[measure.name]), float(pooled[0])]


def _subcorpora(
    results: Mapping[str, Result], order: PartialOrder, settings: CampaignSettings, sign: int
) -> dict[str, Agreement]:
    """For each file of the corpus, how well `order` agrees with the expected scores there."""
    found = {}
    for part in sorted({part for result in results.values() for part in result.files}):
        expected = {
            name: sign * round(scores.measures[settings.measure].expected, 12)
            for name, result in results.items()
            if (scores := result.files.get(part, {}).get(settings.layer))
        }
        found[part] = agreement(order.over(expected), expected)
    return found


def _small_files(sizes: Mapping[str, int]) -> Iterator[str]:
    if small := [file for file, size in sizes.items() if 0 < size < _FEW_SENTENCES]:
        yield (
            f"--average files resamples within each file, which may overstate support where a file "
            f"has under {_FEW_SENTENCES} sentences: {listing(small)}"
        )


def _warnings(
    layers: Mapping[str, Scores],
    details: Mapping[str, SystemDetails],
    sentences: int,
    needed: int | None,
    options: Options,
) -> Iterator[str]:
    grains = {name: own.grain for name, own in details.items() if own.grain}
    if grains and max(grains.values()) > _OTHER_GRAIN * min(grains.values()):
        fine, coarse = min(grains, key=grains.__getitem__), max(grains, key=grains.__getitem__)
        yield (
            f"choices differ in grain: an alternative holds {grains[fine]:.1f} items in {fine!r} "
            f"and {grains[coarse]:.1f} in {coarse!r}, so compare the decided share rather than "
            "D, which counts each open choice once"
        )
    if options.missing == "skip" and (short := [n for n, x in details.items() if x.coverage != 1]):
        yield f"--missing skip scores {listing(short)} on fewer sentences than the reference has"
    if outer := [name for name in details if not layers[name].exact]:
        yield f"{listing(outer)}: the bounds are outer ones, and may hide that a system is ahead"
    if len(details) > 1 and sentences < (needed or 0):
        yield (
            f"no system can be put ahead: this test needs at least {needed} sentences to resample, "
            f"and there {'is' if sentences == 1 else 'are'} {sentences}"
        )
    elif sentences < _FEW_SENTENCES:
        yield f"with under {_FEW_SENTENCES} sentences, resampling may overstate support"
