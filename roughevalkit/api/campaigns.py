"""`campaign`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Unpack

from roughevalkit.api.keywords import ScoringKeywords
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.conclude import Progress, conclude
from roughevalkit.campaigns.given import named_systems, read_given_order
from roughevalkit.campaigns.settings import CampaignSettings, choose_layer
from roughevalkit.campaigns.submissions import Reference, score_submission
from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.files.source import StrPath
from roughevalkit.inputs.loading import Input, make_options, with_shared_labels
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log, listing
from roughevalkit.ranking import PartialOrder, agreement


def campaign(
    systems: Mapping[str, Input] | Sequence[StrPath],
    ref: Input,
    *,
    alt_ref: Input | Sequence[Input] = (),
    layer: str | None = None,
    measure: str = "f",
    order_by: str = "bounds",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    given_order: PartialOrder | StrPath | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScoringKeywords],
) -> Campaign:
    """Score many systems against one reference, and say which are really ahead.

    `systems` maps names to inputs, or lists paths, which are named by their stems. One that
    cannot be scored is listed in `failures`. The other options are those of `score`; `executor`
    and `jobs` share out the systems.
    """
    named, workers = named_systems(systems), Workers(executor, jobs)
    log = Log()
    refs = with_projects_opened([ref, *several(alt_ref)], named.values(), log)
    scoring = with_shared_labels(make_options(Options, options), [*named.values(), *refs])
    measure_named(measure, scoring.alpha, scoring.universe)
    settings = CampaignSettings(
        layer="",
        measure=measure,
        order_by=order_by,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
    )
    check_stdin_once([*refs, *named.values()])
    truth = read_given_order(given_order, named, scoring, log)
    reference = Reference(refs, scoring, named.values())
    usual, source = reference.default_layers, reference.files[0].source
    settings = replace(settings, layer=choose_layer(layer, reference.layers, usual, source))
    tell = progress or (lambda *_: None)

    entries, faults = {}, {}
    tell("scoring", 0, len(named))
    submissions = map(reference.submission, named.values())
    with workers.results(partial(score_submission, settings=settings), submissions) as results:
        for done, (name, result) in enumerate(zip(named, results, strict=True), 1):
            if isinstance(result, RoughEvalError):
                faults[name] = result
            else:
                entries[name] = result
            tell("scoring", done, len(named))
    if not entries:
        if len(faults) == 1 or all(isinstance(x, OptionError) for x in faults.values()):
            raise next(iter(faults.values()))
        raise InputError("no system can be scored: " + "; ".join(map(str, faults.values())))
    failures = {name: str(fault) for name, fault in faults.items()}
    found = conclude(entries, failures, reference.files, reference.sizes, scoring, settings, tell)
    if truth is None:
        return replace(found, warnings=(*found.warnings, *log.warnings()))
    if left_out := [name for name in found.systems if name not in truth.items]:
        log.warn("the given order", f"leaves out {listing(left_out)}, whose pairs are not compared")
    return replace(
        found,
        given_order=agreement(found.confident, truth.over(found.confident.items)),
        warnings=(*found.warnings, *log.warnings()),
    )
