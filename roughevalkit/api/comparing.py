"""`compare`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from roughevalkit.api.keywords import ValueKeywords
from roughevalkit.campaigns.given import named_systems
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import Progress
from roughevalkit.campaigns.submissions import Reference
from roughevalkit.campaigns.twins import warnings_of_twins
from roughevalkit.comparisons.result import Comparison
from roughevalkit.comparisons.run import compare_systems
from roughevalkit.errors import RoughEvalError
from roughevalkit.inputs.in_memory import take_inputs
from roughevalkit.inputs.loading import Input, layer_names, with_shared_labels
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.measures import measure_named
from roughevalkit.problems import Log
from roughevalkit.scoring.file_means import averages_files


def compare(
    old: Any,
    new: Any,
    ref: Any,
    *,
    alt_ref: Input | Sequence[Input] = (),
    layers: str | Sequence[str] = (),
    measure: str = "f",
    average: str = "items",
    order_by: str | None = None,
    test: str = "two-sided",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Unpack[ValueKeywords],
) -> Comparison:
    """Say what a new version of a system fixed and broke, and whether the difference is real.

    The inputs are files, folders, DataFrames or values in memory, as for `explain`. `layers`
    limits the work to some layers. The test and its options are those of `campaign`.

    With no `order_by`, a hypothesis with open choices is taken pooled, and one with weights or
    `ranked` at its top pick.
    """
    taken, log = take_inputs({"old": old, "new": new}, ref, options, several(alt_ref)), Log()
    for unread in taken.faults.values():
        raise unread
    named, given = named_systems(taken.hyps), [taken.ref, *several(alt_ref)]
    hyps = [hyp for own in named.values() for hyp in own]
    refs = with_projects_opened(given, hyps, log)
    named = {name: with_projects_opened(own, given, log) for name, own in named.items()}
    scoring = with_shared_labels(taken.options, [*hyps, *refs])
    measure_named(measure, scoring.alpha, scoring.universe)
    settings = CampaignSettings(
        layer="",
        measure=measure,
        order_by="bounds" if order_by is None else order_by,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
        average=average,
        test=test,
    )
    check_stdin_once([*refs, *hyps])
    reference = Reference(refs, scoring, named.values())
    averages_files(average, scoring, reference.by_file)
    submissions, contents = {}, {}
    for name, own in named.items():
        submission, contents[name] = reference.submission(own)
        if isinstance(submission, RoughEvalError):
            raise submission
        submissions[name] = submission
    wanted, tell = layer_names(layers), progress or (lambda *_: None)
    found = compare_systems(submissions, reference, wanted, order_by, scoring, settings, log, tell)
    twins = warnings_of_twins(contents, reference.contents)
    return replace(found, warnings=(*found.warnings, *twins))
