"""`explain`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Unpack

from roughevalkit.api.keywords import ValueKeywords
from roughevalkit.api.scoring import opened_sides
from roughevalkit.explanations.explanation import Explanation, explain_files
from roughevalkit.inputs.in_memory import take_inputs
from roughevalkit.inputs.loading import Input, layer_names, signature
from roughevalkit.inputs.pairing import pair_up, several
from roughevalkit.inputs.survey import survey
from roughevalkit.problems import Log
from roughevalkit.scoring.pipeline import Pipeline


def explain(
    hyp: Any,
    ref: Any = None,
    *,
    alt_hyp: Input | Sequence[Input] = (),
    alt_ref: Input | Sequence[Input] = (),
    layers: str | Sequence[str] = (),
    measure: str = "f",
    **options: Unpack[ValueKeywords],
) -> Explanation:
    """Say what lies behind the scores, item by item and choice by choice.

    Takes the inputs and options of `score`. The picks are those that reach the bounds of
    `measure`. `layers` limits the explanation to some layers.

    `hyp` and `ref` may be values too, with the options of `score_tags`, `score_sets` or
    `score_spans`. `read_as` says which, where their shape does not.
    """
    taken = take_inputs({"hyp": hyp}, ref, options, [*several(alt_hyp), *several(alt_ref)])
    hyp, ref, settings, log = taken.hyps["hyp"], taken.ref, taken.options, Log()
    hyps, refs = opened_sides([hyp, *several(alt_hyp)], [ref, *several(alt_ref)], log)
    pairs = survey(pair_up(hyps, refs, settings, log), settings)
    files = (Pipeline(pair.name, *pair.load(settings), settings, shows_all=True) for pair in pairs)
    names = layer_names(layers)
    return explain_files(files, settings, names, measure, signature(settings, hyps, refs), log)
