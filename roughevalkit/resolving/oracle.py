"""The picks that reach the best or the worst score against a reference."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from roughevalkit.annotations import Side
from roughevalkit.arrays import Ints, joined, marked
from roughevalkit.errors import RoughEvalError
from roughevalkit.explanations.picks import LayerPicks, Picked
from roughevalkit.inputs.pairing import pair_up
from roughevalkit.inputs.survey import survey
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.shelf import Shelf
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.running_total import RunningTotal
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import collect


def reach_bound(
    hyps: Sequence[Any],
    refs: Sequence[Any],
    shelf: Shelf,
    aim: tuple[str, str, str],
    options: Options,
    log: Log,
) -> tuple[Override, float]:
    """The picks, and the bound. `aim` is the layer, the measure, and `best` or `worst`."""
    layer, measure, bound = aim
    picks = LayerPicks(layer, measure_named(measure, options.alpha, options.universe))

    running, pipelines = RunningTotal(Log()), list(_pipelines(hyps, refs, shelf, options, log))
    for pipeline in pipelines:
        running.add(collect(pipeline, picks.add, wanted=[layer]))
    whole = running.total()
    whole.check_layers([layer])
    log.absorb(whole.log)
    scores = summarise(whole, {}, options, "", [layer]).layers[layer]
    if not scores.exact:
        raise RoughEvalError(
            f"layer {quote(layer)} has outer bounds, which no resolution may reach; "
            "`roughevalkit score` names the sentences"
        )
    blocks = picks.picked(own for own in pipelines if layer in own.aligned.names)
    override = Override.concat([_override(picked, bound) for picked in blocks])
    return override, getattr(getattr(scores, measure), bound)


def _pipelines(
    hyps: Sequence[Any], refs: Sequence[Any], shelf: Shelf, options: Options, log: Log
) -> Iterator[Pipeline]:
    """As `score` makes them, but from the files that have been read and numbered."""
    for pair in survey(pair_up(hyps, refs, options, log), options):
        read = [
            own if own is None else shelf.contents_of(n, own) for n, own in enumerate(pair.hyps)
        ]
        sides: list[Any] = [contents and Side([contents]) for contents in read]
        yield Pipeline(
            pair.name, *replace(pair, hyps=sides).load(options), options, renumber=shelf.renew
        )


def _override(picked: Picked, bound: str) -> Override:
    block, own = picked.block, picked.block.hyp
    touched = joined([_serials(file.layer.serial) for file in block.hyp_layers])
    serials = block.listed_values("hypothesis", touched)
    choices = replace(own, decided=serials[own.decided], item=serials[own.item])
    return Override(
        touched, choices, marked(len(own.choice), picked.alternatives("hypothesis", bound))
    )


def _serials(serial: Ints | None) -> Ints:
    """A layer that stands in for a missing one has no rows, and so no numbers."""
    return joined([]) if serial is None else serial
