"""What a user should know about a block's scores."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Layer
from roughevalkit.arrays import Ints
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.engine.solve import MOST_RESOLUTIONS
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.walked_block import WalkedBlock


def warn_of_outer_bounds(block: MatchedBlock, log: Log) -> None:
    hard = np.flatnonzero(block.solved.outcomes.inexact)
    if isinstance(block, WalkedBlock):
        hard = np.setdiff1d(hard, block.warn_of_long_runs(log))
    log.each(
        "warning",
        block.ref_layers[0].contents.source,
        f"{block.name} choices are tied together in over {MOST_RESOLUTIONS:,} ways, so worst "
        "and best are outer bounds, and expected is an estimate",
        block.sentences.lines[hard],
        lambda n: f"sentence {quote(block.sentences.name(int(hard[n])))}",
    )


def warn_of_case(block: MatchedBlock, log: Log) -> None:
    """Report the misses that --ignore-case would turn into matches."""
    values, options = block.label.values, block.options
    if (
        options.unlabelled
        or options.ignore_case
        or len({*map(str.casefold, values)}) == len(values)
    ):
        return
    hyp, ref = block.in_use
    hyp_can, ref_can = block.can_match(hyp, ref)
    hyp, ref = hyp[~hyp_can], ref[~ref_can]
    misses = block.take(np.append(hyp, ref))
    folded = replace(misses, label=misses.label.map(str.casefold))
    own, other = np.arange(len(hyp)), len(hyp) + np.arange(len(ref))
    graph = block.matcher.graph(folded, own, other)
    rows = own[graph.matchable(graph.hyp_rows(own), graph.ref_rows(other))[0]]
    log_case(block.name, block.hyp_layers[0].contents.source, misses, rows, log)


def log_case(name: str, source: str, items: Layer, rows: Ints, log: Log) -> None:
    message = f"{name} differs from the reference only by case; --ignore-case would accept it"
    log.each("warning", source, message, items.line[rows], lambda n: quote(items.label[rows[n]]))
