"""`score` and `explain`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations import Annotations
from roughevalkit.api.pairing import Pair, pair_up, several
from roughevalkit.api.reading import Input, make_options
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.comparison import Comparison, compare
from roughevalkit.scoring.result import BREAKDOWNS, Result
from roughevalkit.scoring.summary import summarise

if TYPE_CHECKING:
    from roughevalkit.scoring.explain import Explanation


def score(
    hyp: Input,
    ref: Input | None = None,
    *,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    by: str | Sequence[str] = (),
    **options: Any,
) -> Result:
    """Score a hypothesis against a reference: files, folders, DataFrames or what `read` gave.

    With no `ref`, `hyp` is a columns file whose last two columns are reference and hypothesis.
    `alt_hyp` and `alt_ref` are more files for either side, whose differences become choices.
    Rows by label are always there; `by` adds those by `"file"` and by `"arguments"`.
    The options are those of the command line, such as `match="overlap"` or `alpha=0.3`.
    """
    settings = make_options(Options, options)
    breakdowns = {by} if isinstance(by, str) else set(by or ())
    if unknown := breakdowns - set(BREAKDOWNS):
        raise OptionError(f"by is {unknown.pop()!r}; use one of {', '.join(BREAKDOWNS)}")
    hyps, refs = [hyp, *several(alt_hyp)], [ref, *several(alt_ref)]
    log = Log()
    pairs = pair_up(hyps, refs, settings, log)
    files = {pair.name: _compare(pair, settings, "arguments" in breakdowns) for pair in pairs}
    whole = Comparison.add([Comparison({}, log), *files.values()])
    shown = files if "file" in breakdowns else {}
    return summarise(whole, shown, settings, signature(settings, hyps, refs))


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
    from roughevalkit.scoring.explain import explain_files

    settings = make_options(Options, options)
    hyps, refs = [hyp, *several(alt_hyp)], [ref, *several(alt_ref)]
    log = Log()
    files = ((pair.name, *pair.load(settings)) for pair in pair_up(hyps, refs, settings, log))
    names = [layers] if isinstance(layers, str) else list(layers or ())
    return explain_files(files, settings, names, measure, signature(settings, hyps, refs), log)


def signature(settings: Options, hyps: Sequence[Input], refs: Sequence[Input | None]) -> str:
    """The settings, with those under which some input had been read before."""
    for source in (*hyps, *refs):
        if isinstance(source, Annotations):
            settings = replace(settings, **{**source._reading, **settings.reading()})
    return settings.signature(len(hyps), len(refs))


def _compare(pair: Pair, options: Options, arguments: bool) -> Comparison:
    return compare(*pair.load(options), options, arguments)
