"""Layers in which ordinary choices stand for the runs of a lattice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Contents, Layer, Spans, Text
from roughevalkit.annotations.lattice import Lattice
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Floats, Ints, count, dense, filled, joined, owners
from roughevalkit.errors import InputError
from roughevalkit.lattices.grid import Targets
from roughevalkit.lattices.runs import Runs, open_runs, with_top_tags
from roughevalkit.lattices.sequences import LEAST_CHANCE, SpanSets, all_sets, top_sets
from roughevalkit.lattices.walk import walk
from roughevalkit.limits import MOST_ALTERNATIVES, MOST_EXPANDED_ITEMS
from roughevalkit.problems import Log

File = TypeVar("File", bound=Contents)


def with_rows(
    layer: Layer,
    text: Text,
    runs: Runs,
    tokens: Spans,
    label: Codes,
    alternative: Ints,
    choices: Alternatives,
) -> Layer:
    """A layer with no lattice, and with these rows in place of its own inside the runs.

    The new choices and their alternatives are numbered after those that the layer has.
    """
    bounds, known = text.token_bounds, layer.alternatives
    outside = layer.take(~text.in_tokens(layer.spans[0]).touch(runs.tokens))
    sentence = np.searchsorted(text.first_tokens, tokens.start, side="right") - 1
    spans = Spans(bounds[tokens.start], bounds[tokens.end])
    alternative = np.where(alternative == CERTAIN, CERTAIN, len(known) + alternative)
    new = Layer(sentence, label, (spans,), runs.lattice.lines[tokens.start], alternative)
    together = replace(
        stack([outside, new]),
        alternative=joined([outside.alternative, alternative]),
        alternatives=known.extended(choices),
    )
    return together.take(np.argsort(together.line, kind="stable")).as_read()


def with_sets(
    layer: Layer, text: Text, runs: Runs, sets: SpanSets, weight: Floats, certain: SpanSets
) -> Layer:
    """Each of `sets` becomes an alternative, and the spans of `certain` are in no choice."""
    return with_rows(
        layer,
        text,
        runs,
        Spans(joined([certain.start, sets.start]), joined([certain.end, sets.end])),
        Codes(joined([certain.label, sets.label]), runs.lattice.labels),
        joined([filled(len(certain.owner), CERTAIN), sets.owner]),
        Alternatives(dense(sets.run)[0], np.maximum(weight, LEAST_CHANCE)),
    )


def written_out(layer: Layer, text: Text, source: str, purpose: str) -> Layer:
    """With each run as a choice among all its span sets. `purpose` says who needs that."""
    if layer.lattice is None:
        return layer
    runs = open_runs(layer.lattice, text.first_tokens)
    spent = np.cumsum(runs.sequences * runs.sizes.astype(np.float64))
    too_long = (runs.sequences > MOST_ALTERNATIVES) | (
        spent > MOST_EXPANDED_ITEMS + 20 * len(runs.tags)
    )
    if too_long.any():
        raise InputError(
            f"{purpose} needs every tag sequence written out, and these combine past the limit of "
            f"{MOST_ALTERNATIVES:,} sequences in one run or {MOST_EXPANDED_ITEMS:,} tags in all; "
            "offer fewer tags. Only a hypothesis that is scored may have runs of any length",
            source,
            int(layer.lattice.lines[runs.tokens.start[too_long.argmax()]]),
        )
    sets = all_sets(runs)
    is_alone = np.bincount(sets.run)[sets.run] == 1
    sets, certain = (sets.take(np.flatnonzero(own)) for own in (~is_alone, is_alone))
    return with_sets(layer, text, runs, sets, sets.chance, certain)


def file_with_top_sequence(file: File, log: Log) -> File:
    """Each token takes its top tag. Of well-formed sequences, which all tie, one is taken."""

    def change(layer: Layer, text: Text) -> Layer:
        runs = open_runs(cast("Lattice", layer.lattice), text.first_tokens)
        is_tie = count(owners(runs.tags)[runs.top_chance > 0], len(runs.tags)) > 1
        if runs.lattice.runs:
            found = walk(runs, Targets.of(*[filled(0, 0)] * 4)[0], by_label=False)
            top, winner = SpanSets.concat([found.top, found.decided]), "the fewest spans"
        else:
            top, winner = top_sets(runs), "the first that is read"
        message = f"tags tie, and the tie goes to {winner}"
        log.each("warning", file.source, message, runs.lattice.lines[runs.token[is_tie]])
        return with_sets(layer, text, runs, SpanSets.concat([]), np.zeros(0), top)

    return _changing_lattices(file, change)


def has_lattice(file: Contents) -> bool:
    return any(layer.lattice for layer in file.layers.values())


def _changing_lattices(file: File, change: Callable[[Layer, Text], Layer]) -> File:
    """The file with each layer that has a lattice replaced."""
    if not has_lattice(file):
        return file
    text = cast("Text", file.text)
    layers = {name: change(x, text) if x.lattice else x for name, x in file.layers.items()}
    return replace(file, layers=layers)


def file_written_out(file: File, purpose: str, only_top: bool = False) -> File:
    """With `only_top`, just the sequences of each token's top tags are alternatives."""

    def change(layer: Layer, text: Text) -> Layer:
        if only_top and layer.lattice:
            layer = replace(layer, lattice=with_top_tags(layer.lattice))
        return written_out(layer, text, file.source, purpose)

    return _changing_lattices(file, change)
