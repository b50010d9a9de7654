"""`sweep`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, Literal, Unpack, cast, get_args

from roughevalkit.api.keywords import ValueKeywords
from roughevalkit.api.scoring import opened_sides
from roughevalkit.errors import check_choice
from roughevalkit.inputs.in_memory import take_inputs
from roughevalkit.inputs.loading import Input, layer_names, signature
from roughevalkit.inputs.pairing import Pair, pair_up, several
from roughevalkit.inputs.survey import survey
from roughevalkit.inputs.values import in_order
from roughevalkit.measures import measure_named
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.sweep_result import Over, Sweep
from roughevalkit.scoring.sweeping import Plan, Swept, add_swept_portions, conclude, sweep_file
from roughevalkit.streaming.job import Job
from roughevalkit.streaming.run import each_pair


def sweep(
    hyp: Any,
    ref: Any = None,
    *,
    over: Literal["threshold", "top-k", "top_k", "mass"],
    at: Iterable[float] | float | None = None,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    layers: str | Sequence[str] = (),
    measure: str = "f",
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Unpack[ValueKeywords],
) -> Sweep:
    """Score a hypothesis under each setting `at` of the pruning option `over`, from one reading.

    By default the settings are round ones, up to the first that keeps everything. `measure` is
    the one that the table and `plot_sweep` show. The inputs and other options are those of
    `explain`: files, or values in memory.
    """
    taken = take_inputs({"hyp": hyp}, ref, options, [*several(alt_hyp), *several(alt_ref)])
    hyp, ref = taken.hyps["hyp"], taken.ref
    settings, varied = taken.options, str(over).replace("_", "-")
    check_choice("over", varied, get_args(Over))
    measure_named(measure, settings.alpha, settings.universe)
    listed = in_order(at)
    values = listed if listed is not None or at is None else [at]
    plan = Plan.of(cast("Over", varied), values, settings, layer_names(layers))
    workers, log = Workers(executor, jobs), Log()
    hyps, refs = opened_sides([hyp, *several(alt_hyp)], [ref, *several(alt_ref)], log)
    job = Job(settings, partial(_swept, plan=plan), add_swept_portions)
    tell = progress or (lambda *_: None)

    def told(results: Iterable[Swept]) -> Iterator[Swept]:
        tell("scoring", 0, len(pairs))
        for done, own in enumerate(results, 1):
            yield own
            tell("scoring", done, len(pairs))

    with workers.kept() as workers:
        pairs = survey(pair_up(hyps, refs, settings, log), settings, workers)
        results = told(each_pair(pairs, job, workers, tell))
        return conclude(results, plan, measure, signature(settings, hyps, refs), log)


def _swept(pair: Pair, plan: Plan) -> Swept:
    return sweep_file(Pipeline(pair.name, *pair.load(plan.options), plan.options), plan)
