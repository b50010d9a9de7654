"""`campaign`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from roughevalkit.api.keywords import ValueKeywords
from roughevalkit.campaigns import EXAMPLES
from roughevalkit.campaigns.baseline import human_baseline
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.conclude import conclude
from roughevalkit.campaigns.examples import (
    SAMPLED_PER_EXAMPLE,
    choose_examples,
    compare_command,
    is_stream,
)
from roughevalkit.campaigns.given import against_given_order, named_systems, read_given_order
from roughevalkit.campaigns.mistakes import Mistakes
from roughevalkit.campaigns.presentation import check_presentation, presented, withheld
from roughevalkit.campaigns.settings import CampaignSettings, choose_layer
from roughevalkit.campaigns.significance import Progress
from roughevalkit.campaigns.submissions import (
    Reference,
    Submission,
    collect_mistakes,
    score_submission,
)
from roughevalkit.campaigns.twins import Content, members_of, warnings_of_twins
from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.files.source import StrPath
from roughevalkit.inputs.in_memory import take_inputs
from roughevalkit.inputs.loading import Input, with_shared_labels
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.measures import measure_named
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log
from roughevalkit.ranking import PartialOrder
from roughevalkit.scoring.file_means import averages_files


def campaign(
    systems: Mapping[str, Any] | Sequence[StrPath],
    ref: Any,
    *,
    alt_ref: Input | Sequence[Input] = (),
    layer: str | None = None,
    measure: str = "f",
    average: str = "items",
    order_by: str = "bounds",
    test: str = "two-sided",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    given_order: PartialOrder | StrPath | None = None,
    title: str | None = None,
    examples: int = EXAMPLES,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ValueKeywords],
) -> Campaign:
    """Score many systems against one reference, and say which are really ahead.

    `systems` maps names to inputs, or lists paths, which are named by their stems. A list in
    place of an input is an ensemble, which is scored as with `alt_hyp`. A system that cannot be
    scored is listed in `failures`. The other options are those of `score`; `executor` and `jobs`
    share out the systems. Each system gets a few `examples`: sentences where it is wrong and the
    leader right. With 0, for a secret test set, the result quotes nothing from any input.

    If `ref` is values in memory, so is each system, as for `explain`. None is then an ensemble.
    """
    check_presentation(title, examples)
    named, workers = named_systems(systems), Workers(executor, jobs)
    sources = {f"systems[{name!r}]": name for name in named}
    written = systems if isinstance(systems, Mapping) else {x: own[0] for x, own in named.items()}
    taken = take_inputs({x: written[n] for x, n in sources.items()}, ref, options, several(alt_ref))
    named = {sources[source]: several(own) for source, own in taken.hyps.items()}
    log = Log()
    given = [taken.ref, *several(alt_ref)]
    hyps = [hyp for own in named.values() for hyp in own]
    refs = with_projects_opened(given, hyps, log)
    named = {name: with_projects_opened(own, given, log) for name, own in named.items()}
    scoring = with_shared_labels(taken.options, [*hyps, *refs])
    ranked_by = measure_named(measure, scoring.alpha, scoring.universe)
    settings = CampaignSettings(
        layer="",
        measure=measure,
        order_by=order_by,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
        average=average,
        test=test,
    )
    check_stdin_once([*refs, *hyps])
    truth = read_given_order(given_order, sources.values(), scoring, log)
    reference = Reference(refs, scoring, named.values())
    is_mean = averages_files(average, scoring, reference.by_file)
    usual, source = reference.default_layers, reference.files[0].source
    settings = replace(settings, layer=choose_layer(layer, reference.layers, usual, source))
    tell = progress or (lambda *_: None)

    among_annotators = reference.meet_annotators(settings, log)
    contents: dict[str, list[Content]] = {}

    def submission(name: str) -> Submission | RoughEvalError:
        own, contents[name] = reference.submission(named[name])
        return own

    entries = {}
    faults: dict[str, RoughEvalError] = {sources[x]: own for x, own in taken.faults.items()}
    tell("scoring", 0, len(named))
    submissions = map(submission, named)
    sampled = SAMPLED_PER_EXAMPLE * int(examples) * (len(named) > 1)
    score = partial(score_submission, settings=settings, sampled=sampled)
    with workers.kept(reference.sides) as sharing, sharing.results(score, submissions) as results:
        for done, (name, result) in enumerate(zip(named, results, strict=True), 1):
            if isinstance(result, RoughEvalError):
                faults[name] = result
            else:
                entries[name] = result
            tell("scoring", done, len(named))
    if not entries:
        if not examples and not all(isinstance(x, OptionError) for x in faults.values()):
            raise InputError("; ".join(f"{n}: {withheld(str(x))}" for n, x in faults.items()))
        if len(faults) == 1 or all(isinstance(x, OptionError) for x in faults.values()):
            raise next(iter(faults.values()))
        raise InputError("no system can be scored: " + "; ".join(map(str, faults.values())))
    failures = {name: str(fault) for name, fault in faults.items()}
    scored = {name: contents[name] for name in entries}
    members = {name: members_of(name, scored) for name in scored}
    found = conclude(
        entries, members, failures, reference.files, reference.sizes, scoring, settings, tell
    )
    if reference.annotators:
        tests = {name: own for name in found.systems if (own := entries[name][1].against_others)}
        baseline = human_baseline(tests, reference.annotators.names, ranked_by, log)
        if is_mean:
            log.warn("the human baseline", "counts all files together, despite --average files")
        found = replace(found, agreement=among_annotators, human_baseline=baseline)
    found = replace(found, given_order=against_given_order(found.confident, truth, log))

    def collect_again(name: str, into: Mistakes) -> Mistakes | None:
        again = None if any(map(is_stream, named[name])) else reference.submission(named[name])[0]
        if not isinstance(again, Submission) or again.file != entries[name][0]:
            return None
        return collect_mistakes(again, settings.layer, into)

    def command(old: str, new: str) -> str | None:
        label_map = options.get("label_map")
        return compare_command(named[old], named[new], given, scoring, label_map, settings)

    mistakes = {name: kept for name in found.systems if (kept := entries[name][1].mistakes)}
    found = replace(found, examples=choose_examples(mistakes, examples, collect_again, command))
    twins = warnings_of_twins(scored, reference.contents)
    found = replace(found, warnings=(*found.warnings, *twins, *log.warnings()))
    return presented(found, title, examples)
