"""From span tags to items. Arrays decode the certain tags; only runs with alternatives loop."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Layer, Spans
from roughevalkit.annotations.lattice import Lattice
from roughevalkit.arrays import Ints, Mask, filled, ints, joined, marked
from roughevalkit.formats.columns.cells import SpanCell
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.neighbours import Neighbours
from roughevalkit.formats.columns.offered_spans import lattice_of_long_runs
from roughevalkit.formats.columns.runs import Run
from roughevalkit.formats.columns.schemes import Scheme
from roughevalkit.limits import MOST_ALTERNATIVES, MOST_EXPANDED_ITEMS
from roughevalkit.options import ReadOptions

_FEW_SEQUENCES = 256
"""In a column that needs a walk anyway, only runs with no more than this are written out."""


def span_layer(
    column: Column,
    cells: Sequence[SpanCell],
    scheme: Scheme,
    options: ReadOptions,
    lattice: Lattice | None,
) -> Layer:
    """The spans of a column, whose `cells` are its distinct values.

    The column is cut into runs wherever no offered span crosses. A run with one tag on each token
    is one certain span, or an O. Any other becomes a choice among its sets of spans, unless it is
    left to a lattice: the given one, which takes all sequences, or that of the long runs.
    """
    neighbours = Neighbours(column.codes, [cell.tags for cell in cells], column.text.first_tokens)
    opens = ~neighbours.continued()
    start = np.flatnonzero(opens)
    runs = Spans(start, np.append(start[1:], len(opens)))
    undecided = column.tokens_with([len(cell.tags) > 1 for cell in cells])
    has_alternatives = marked(len(runs), np.searchsorted(start, undecided, side="right") - 1)
    types = Codes.of(cell.tags[0].type for cell in cells).take(column.codes)

    certain = runs.take(~has_alternatives & ~types.equals("")[start])
    strict = bool(options.strict)
    certain = _checked(column, neighbours, certain, scheme, strict)
    uncertain = runs.take(has_alternatives & (lattice is None))
    counted = _counted_runs(column, neighbours, uncertain, scheme)
    _warn_of_runs(column, counted, uncertain, scheme, strict)
    if (is_long := _are_long(counted, len(column.codes))).any():
        long = list(compress(counted, is_long))
        lattice = lattice_of_long_runs(column, uncertain.take(is_long), long, scheme, options)
    short = list(compress(counted, ~is_long))
    offered, label, alternative, choice = _choices(short, uncertain.start[~is_long], strict)
    label = Codes.concat([types.take(certain.start), label])
    alternative = joined([filled(len(certain), CERTAIN), alternative])
    tokens = Spans.concat([certain, offered])
    layer = renamed_spans(column, tokens, label, alternative, choice, options)
    return replace(layer, lattice=lattice)


def renamed_spans(
    column: Column,
    tokens: Spans,
    label: Codes,
    alternative: Ints,
    choice: Ints,
    options: ReadOptions,
) -> Layer:
    """Renaming comes after decoding, so that it never joins two spans into one."""
    is_renamed = label.where(options.label_map.__contains__)
    label = label.map(lambda name: options.label_map.get(name, name))
    layer = column.layer(tokens, label, alternative, Alternatives(choice, np.ones(len(choice))))
    outside = "o" if options.ignore_case else "O"
    kept = np.flatnonzero(~(label.equals(outside) & is_renamed))
    return layer.take(kept[np.argsort(layer.line[kept], kind="stable")]).as_read()


def _checked(
    column: Column, neighbours: Neighbours, spans: Spans, scheme: Scheme, strict: bool
) -> Spans:
    """Report the ill-formed spans, and under `strict` leave them out."""

    def has_role(cell: Ints, roles: str) -> Mask:
        return np.array([all(t.role in roles for t in tags) for tags in neighbours.cells])[cell]

    first, last = column.codes[spans.start], column.codes[spans.end - 1]
    opens, closes = neighbours.allowed(scheme, spans.start, spans.end - 1)
    well_formed = opens & closes & has_role(first, scheme.roles) & has_role(last, scheme.roles)
    if not strict:
        message = f"span is ill-formed in {scheme.name}, and is repaired; --strict drops such spans"
        column.report("warning", message, spans.start[~well_formed])
        return spans
    # For IOB1 and IOE1, seqeval has rules of its own, and published scores follow them.
    is_short = spans.end - spans.start == 1
    shortened = np.zeros(len(spans), dtype=bool)
    if scheme.name == "IOB1":
        # It skips a B that follows no span of its type, and keeps the rest of that span.
        shortened = ~opens & ~is_short
        # It drops a span that ends in B where a B of another type follows.
        before_b = has_role(neighbours.cell_after[spans.end - 1], "B")
        next_token = np.minimum(spans.end, len(column.codes) - 1)
        well_formed &= ~(has_role(last, "B") & before_b & ~neighbours.follows_same_type(next_token))
    elif scheme.name == "IOE1":
        well_formed &= ~has_role(first, "E") | neighbours.follows_same_type(spans.start)
    message = f"span is ill-formed in {scheme.name}, and "
    column.report("warning", message + "is dropped", spans.start[~well_formed & ~shortened])
    column.report("warning", message + "loses its first token", spans.start[shortened])
    return Spans(spans.start + shortened, spans.end).take(well_formed | shortened)


def _choices(runs: Sequence[Run], starts: Ints, strict: bool) -> tuple[Spans, Codes, Ints, Ints]:
    """The offered spans with their types and alternatives, and the choice of each alternative."""
    written = {run: run.write_out(strict) for run in set(runs)}
    rows: list[tuple[int, int, int]] = []
    types: list[str] = []
    choice: list[int] = []
    for run, at in zip(runs, starts.tolist(), strict=True):
        span_sets = written[run]
        number = choice[-1] + 1 if choice else 0
        for spans in span_sets:
            alternative = len(choice) if len(span_sets) > 1 else CERTAIN
            rows += [(at + start, at + end, alternative) for start, end, _ in spans]
            types += [name for _, _, name in spans]
            if alternative != CERTAIN:
                choice.append(number)
    table = ints(rows).reshape(-1, 3)
    return Spans(table[:, 0], table[:, 1]), Codes.of(types), table[:, 2], ints(choice)


def _warn_of_runs(
    column: Column, runs: Sequence[Run], extents: Spans, scheme: Scheme, strict: bool
) -> None:
    fate = "its ill-formed spans are dropped" if strict else "each sequence is repaired"
    column.report(
        "warning",
        f"run of alternatives has no well-formed {scheme.name} sequence; {fate}",
        extents.start[np.array([run.is_ill_formed for run in runs], dtype=bool)],
    )
    unused = {run: run.unused_positions() for run in set(runs)}
    pairs = zip(runs, extents.start.tolist(), strict=True)
    message = f"a tag offered here is in no well-formed {scheme.name} sequence, and is left out"
    column.report("warning", message, ints([at + n for run, at in pairs for n in unused[run]]))


def _counted_runs(
    column: Column, neighbours: Neighbours, extents: Spans, scheme: Scheme
) -> list[Run]:
    """A `Run` for each extent. Those with the same cells share one."""
    runs, known = [], dict[tuple[int, ...], Run]()
    for start, end in zip(extents.start.tolist(), extents.end.tolist(), strict=True):
        before, after = int(neighbours.cell_before[start]), int(neighbours.cell_after[end - 1])
        codes = (before, *column.codes[start:end].tolist(), after)
        if codes not in known:
            known[codes] = Run([neighbours.cells[code] for code in codes], scheme)
        runs.append(known[codes])
    return runs


def _are_long(runs: Sequence[Run], tokens: int) -> Mask:
    """The runs to leave to a walk: none, if all can be written out within the limits."""
    sequences, sizes = ints([run.sequences for run in runs]), ints(list(map(len, runs)))
    fits = sequences.max(initial=0) <= MOST_ALTERNATIVES
    fits &= sequences @ sizes <= MOST_EXPANDED_ITEMS + 20 * tokens
    return sequences > (MOST_ALTERNATIVES if fits else _FEW_SEQUENCES)
