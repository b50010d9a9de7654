"""Decides what a column of tags means, and gives its layer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from roughevalkit.annotations import Contents, Layer
from roughevalkit.formats.columns.cells import are_span_tags, check_span_tags, span_cell
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.plain import plain_layer, warn_of_doubtful_tags
from roughevalkit.formats.columns.spans import span_layer
from roughevalkit.options import ReadOptions

Layers = dict[str, Layer]


@dataclass(frozen=True, eq=False)
class Tagged(Contents):
    as_plain_tags: Mapping[str, Layer] = field(default_factory=dict)
    """The layer `tag` of a file that was read as spans, but holds only bare letters such as O."""


def with_a_shared_layer(files: list[Contents]) -> list[Contents]:
    """Bare letters are plain tags after all, if another file has plain tags."""
    if set.intersection(*(set(file.layers) for file in files)):
        return files
    return [
        replace(file, layers={**file.layers, **file.as_plain_tags})
        if isinstance(file, Tagged)
        else file
        for file in files
    ]


def tag_layers(column: Column, options: ReadOptions) -> tuple[Layers, Layers]:
    """The layer `span` or `tag`, and the other reading where bare letters allow both."""
    cells = [span_cell(cell, options) for cell in column.cells]
    if not options.strict and not are_span_tags(cells, column.uses()):
        warn_of_doubtful_tags(column)
        return {"tag": plain_layer(column, options)}, {}
    check_span_tags(column, cells, options.strict)
    spans = {"span": span_layer(column, cells, options)}
    if options.strict or any(cell.has_type for cell in cells):
        return spans, {}
    return spans, {"tag": plain_layer(column, options)}
