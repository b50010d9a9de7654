"""`score`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Unpack

from roughevalkit.api.keywords import ScoringKeywords
from roughevalkit.errors import check_choice
from roughevalkit.inputs.loading import Input, layer_names, make_options, signature
from roughevalkit.inputs.pairing import Pair, pair_up, several
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.inputs.survey import survey
from roughevalkit.options import Options
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log
from roughevalkit.scoring.file_means import FileMeans, averages_files
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import BREAKDOWNS, Result
from roughevalkit.scoring.running_total import RunningTotal, add_portions
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import Totals, collect
from roughevalkit.streaming.job import Job
from roughevalkit.streaming.joining import totals_of_folders
from roughevalkit.streaming.run import each_pair


def score(
    hyp: Input,
    ref: Input | None = None,
    *,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    by: str | Sequence[str] = (),
    layers: str | Sequence[str] = (),
    average: str = "items",
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Unpack[ScoringKeywords],
) -> Result:
    """Score a hypothesis against a reference: files, folders, DataFrames or what `read` gave.

    With no `ref`, `hyp` is a columns file whose last two columns are reference and hypothesis.
    `alt_hyp` and `alt_ref` are more files for either side, whose differences become choices.
    Rows by label are always there; `by` adds those by `"file"` and by `"arguments"`.
    `layers` limits the work and the result to some layers.
    For folders, `average="files"` gives the mean of the files' scores.
    The options are those of the command line, such as `match="overlap"` or `alpha=0.3`.

    The files of folders, and the portions of a large file, are shared among `jobs` processes, or
    among the workers of `executor`, which is left running. `progress` is called with a stage's
    name, the steps done and their number.
    """
    settings = make_options(Options, options)
    breakdowns = {by} if isinstance(by, str) else set(by or ())
    for breakdown in breakdowns:
        check_choice("by", breakdown, BREAKDOWNS)
    workers, wanted, log = Workers(executor, jobs), layer_names(layers), Log()
    hyps, refs = opened_sides([hyp, *several(alt_hyp)], [ref, *several(alt_ref)], log)
    pairs = pair_up(hyps, refs, settings, log)
    has_folders = all(pair.folders for pair in pairs)
    means = FileMeans(settings) if averages_files(average, settings, has_folders) else None
    work = partial(_totals, options=settings, arguments="arguments" in breakdowns, wanted=wanted)
    job, tell = Job(settings, work, add_portions), progress or (lambda *_: None)
    running, files = RunningTotal(log), {}
    with workers.kept() as workers:
        pairs = survey(pairs, settings, workers)
        tell("scoring", 0, len(pairs))
        is_by_file = means or "file" in breakdowns
        results = (each_pair if is_by_file else totals_of_folders)(pairs, job, workers, tell)
        for done, (pair, totals) in enumerate(zip(pairs, results, strict=True), 1):
            running.add(totals)
            if means:
                means.add(pair.name, totals)
            if "file" in breakdowns:
                files[pair.name] = Totals(totals.layers)
            tell("scoring", done, len(pairs))
    whole = running.total()
    whole.check_layers(wanted)
    result = summarise(whole, files, settings, signature(settings, hyps, refs), wanted)
    return means.applied_to(result, {}) if means else result


def opened_sides(
    hyps: Sequence[Input], refs: Sequence[Input | None], log: Log
) -> tuple[list[Input], list[Input | None]]:
    return with_projects_opened(hyps, refs, log), with_projects_opened(refs, hyps, log)


def _totals(pair: Pair, options: Options, arguments: bool, wanted: Sequence[str]) -> Totals:
    pipeline = Pipeline(pair.name, *pair.load(options), options)
    return collect(pipeline, wanted=wanted, arguments=arguments)
