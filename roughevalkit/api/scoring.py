"""`score` and `explain`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations import Annotations
from roughevalkit.api.reading import Input, make_options
from roughevalkit.errors import OptionError
from roughevalkit.inputs.pairing import Pair, pair_up, several
from roughevalkit.options import Options
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.comparison import Comparison, compare
from roughevalkit.scoring.result import BREAKDOWNS, Result
from roughevalkit.scoring.running_total import RunningTotal
from roughevalkit.scoring.summary import summarise

if TYPE_CHECKING:
    from roughevalkit.explanations import Explanation


def score(
    hyp: Input,
    ref: Input | None = None,
    *,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    by: str | Sequence[str] = (),
    layers: str | Sequence[str] = (),
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Any,
) -> Result:
    """Score a hypothesis against a reference: files, folders, DataFrames or what `read` gave.

    With no `ref`, `hyp` is a columns file whose last two columns are reference and hypothesis.
    `alt_hyp` and `alt_ref` are more files for either side, whose differences become choices.
    Rows by label are always there; `by` adds those by `"file"` and by `"arguments"`.
    `layers` limits the work and the result to some layers.
    The options are those of the command line, such as `match="overlap"` or `alpha=0.3`.

    The files of folders are shared among `jobs` processes, or among the workers of `executor`,
    which is left running. `progress` is called with a stage's name, the files done and their
    number.
    """
    settings = make_options(Options, options)
    breakdowns = {by} if isinstance(by, str) else set(by or ())
    if unknown := breakdowns - set(BREAKDOWNS):
        raise OptionError(f"by is {unknown.pop()!r}; use one of {', '.join(BREAKDOWNS)}")
    hyps, refs = [hyp, *several(alt_hyp)], [ref, *several(alt_ref)]
    workers, wanted, log = Workers(executor, jobs), _layer_names(layers), Log()
    pairs = pair_up(hyps, refs, settings, log)
    work = partial(_compare, options=settings, arguments="arguments" in breakdowns, wanted=wanted)
    tell = progress or (lambda *_: None)
    # A lone pair has nothing to share, and its bytes need not be kept while it is scored.
    is_lone = len(pairs) == 1
    run = SERIAL.results(work, pairs) if is_lone else workers.results(work, map(Pair.opened, pairs))
    running, files = RunningTotal(log), {}
    tell("scoring", 0, len(pairs))
    with run as comparisons:
        for done, (pair, comparison) in enumerate(zip(pairs, comparisons, strict=True), 1):
            running.add(comparison)
            if "file" in breakdowns:
                files[pair.name] = Comparison(comparison.layers)
            tell("scoring", done, len(pairs))
    whole = running.total()
    _check_layers(wanted, whole)
    return summarise(whole, files, settings, signature(settings, hyps, refs))


def explain(
    hyp: Input,
    ref: Input | None = None,
    *,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    layers: str | Sequence[str] = (),
    measure: str = "f",
    **options: Any,
) -> Explanation:
    """Say what lies behind the scores, item by item and choice by choice.

    Takes the inputs and options of `score`. The picks are those that reach the bounds of
    `measure`. `layers` limits the explanation to some layers.
    """
    from roughevalkit.explanations import explain_files

    settings = make_options(Options, options)
    hyps, refs = [hyp, *several(alt_hyp)], [ref, *several(alt_ref)]
    log = Log()
    files = ((pair.name, *pair.load(settings)) for pair in pair_up(hyps, refs, settings, log))
    names = _layer_names(layers)
    return explain_files(files, settings, names, measure, signature(settings, hyps, refs), log)


def signature(settings: Options, hyps: Sequence[Input], refs: Sequence[Input | None]) -> str:
    """The settings, with those under which some input had been read before."""
    for source in (*hyps, *refs):
        if isinstance(source, Annotations):
            settings = replace(settings, **source._reading_with(settings))
    return settings.signature(len(hyps), len(refs))


def _compare(pair: Pair, options: Options, arguments: bool, wanted: Sequence[str]) -> Comparison:
    return compare(*pair.load(options), options, arguments, wanted)


def _layer_names(layers: str | Sequence[str]) -> list[str]:
    given = layers if isinstance(layers, Iterable) and not isinstance(layers, str) else [layers]
    names = [] if layers is None else list(given)
    if not all(isinstance(name, str) for name in names):
        raise OptionError(f"layers is {layers!r}; give a layer's name, or a list of names")
    return list(dict.fromkeys(names))


def _check_layers(wanted: Sequence[str], whole: Comparison) -> None:
    """Only the last file can show that none has a layer."""
    if unknown := [name for name in wanted if name not in whole.layers]:
        why = ", as some file lacks it" if whole.left_out.issuperset(unknown) else ""
        others = listing([*whole.layers, *whole.unwanted], 20) or "none"
        raise OptionError(f"no layer {listing(unknown)} to score{why}; there are {others}")
