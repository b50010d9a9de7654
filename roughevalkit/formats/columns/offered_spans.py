"""The lattice of a column of span tags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Coder, Spans
from roughevalkit.annotations.lattice import NO_LABEL, ROLES, Lattice
from roughevalkit.arrays import Floats, Ints, filled, ints, offsets, owners, ranges
from roughevalkit.formats.columns.cells import SpanCell
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.grammar import Rule, grammar_of
from roughevalkit.formats.columns.runs import Run
from roughevalkit.formats.columns.schemes import Scheme, Tag
from roughevalkit.options import ReadOptions


def lattice_of_all_sequences(
    column: Column, cells: Sequence[SpanCell], scheme: Scheme, options: ReadOptions
) -> Lattice:
    """`cells` are the distinct tags of `column.offered`, or without that the distinct cells."""
    offered = column.offered
    codes = offered.tag.codes if offered else column.codes
    sizes = ints([len(cell.tags) for cell in cells])
    rows = owners(sizes[codes])
    token, weight = (offered.token[rows], offered.weight[rows]) if offered else (rows, None)
    tags = [tag for cell in cells for tag in cell.tags]
    tag = ranges(offsets(sizes)[codes], sizes[codes])
    rule: Rule = "seqeval" if options.strict else "repair"
    lattice = _lattice(column, token, tag, tags, weight, scheme, [rule], options)
    return replace(lattice, is_ranked=options.ranked and offered is not None)


def lattice_of_long_runs(
    column: Column, extents: Spans, runs: Sequence[Run], scheme: Scheme, options: ReadOptions
) -> Lattice:
    """Under the rule of well-formed sequences. A run that has none takes them all."""
    cells = [cell for run in runs for cell in run.cells_alone()]
    tags = sorted({tag for cell in cells for tag in cell})
    number = {tag: n for n, tag in enumerate(tags)}
    token = np.repeat(ranges(extents.start, extents.end - extents.start), list(map(len, cells)))
    tag = ints([number[tag] for cell in cells for tag in cell])
    rules: list[Rule] = ["forbid", "strip" if options.strict else "repair"]
    lattice = _lattice(column, token, tag, tags, None, scheme, rules, options)
    return replace(lattice, runs=(extents, ints([run.is_ill_formed for run in runs])))


def _lattice(
    column: Column,
    token: Ints,
    tag: Ints,
    tags: Sequence[Tag],
    weight: Floats | None,
    scheme: Scheme,
    rules: Sequence[Rule],
    options: ReadOptions,
) -> Lattice:
    used = [tags[n] for n in np.flatnonzero(np.bincount(tag)).tolist()]
    types = {name: n for n, name in enumerate(sorted({"", *(own.type for own in used)}))}
    labels, label_of_type = Coder(), filled(len(types), NO_LABEL)
    for name, number in types.items():
        label = options.label_map.get(name, name)
        is_dropped = name in options.label_map and label == ("o" if options.ignore_case else "O")
        if name and not is_dropped:
            label_of_type[number] = labels[label]
    return Lattice(
        token=token,
        role=ints([ROLES.index(own.role) for own in tags])[tag],
        type=ints([types.get(own.type, 0) for own in tags])[tag],
        weight=np.ones(len(token)) if weight is None else weight,
        label_of_type=label_of_type,
        labels=list(labels),
        lines=column.lines,
        grammars=[grammar_of(scheme, rule, frozenset(x.role for x in used)) for rule in rules],
    )
