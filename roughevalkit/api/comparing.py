"""`compare`."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any, Unpack

from roughevalkit.api.keywords import ValueKeywords
from roughevalkit.campaigns.given import named_systems
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import Progress
from roughevalkit.comparisons.result import Comparison
from roughevalkit.comparisons.run import compare_systems
from roughevalkit.inputs.in_memory import take_inputs
from roughevalkit.inputs.loading import Input, layer_names, with_shared_labels
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.measures import measure_named
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log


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
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ValueKeywords],
) -> Comparison:
    """Say what a new version of a system fixed and broke, and whether the difference is real.

    The inputs are files, folders, DataFrames or values in memory, as for `explain`. `layers`
    limits the work to some layers. The test and its options are those of `campaign`.

    With no `order_by`, a hypothesis with open choices is taken pooled, and one with weights or
    `ranked` at its top pick.

    `executor`, `jobs` and `progress` are those of `score`. The result keeps what was read in a
    temporary file, and puts changes in words from there when they are asked for.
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
    wanted, tell = layer_names(layers), progress or (lambda *_: None)
    with Workers(executor, jobs).kept() as workers:
        return compare_systems(named, refs, wanted, order_by, scoring, settings, log, workers, tell)
