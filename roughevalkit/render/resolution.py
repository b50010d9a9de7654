"""What `resolve` prints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.figures import counted, percent
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.resolving.result import Resolution

_MOST_NAMED = 8


def resolution_report(result: Resolution) -> Report:
    return Report(
        blocks=lambda: _blocks(result),
        data=result.to_dict,
        records=lambda: [{"layer": name, **asdict(own)} for name, own in result.layers.items()],
    )


def _blocks(result: Resolution) -> Iterator[Block]:
    size = f", {counted(result.files, 'file')}" * (result.files > 1)
    said = f"Wrote {result.output} ({result.format}{size})"
    if len(names := result.annotators) > 1:
        few = len(names) <= _MOST_NAMED
        said += " from " + (", ".join(names) if few else counted(len(names), "annotator"))
    if result.bound:
        layer, measure, value = result.bound
        said += f". Its picks are those of the {result.pick} {layer} {measure}, {percent(value)}%"
    yield Paragraph(f"{said}.")
    headers = ["layer", "items", "choices", "picked", "of them ties", "decided", "left open"]
    rows = [
        [name, *map(str, (x.items, x.choices, x.picked, x.ties, x.decided, x.open))]
        for name, x in result.layers.items()
    ]
    yield Table.numbers(headers, rows, "How the choices were settled")
    yield from inputs_note(result.inputs)
    yield Paragraph(f"Signature: {result.signature}")
