"""Says how the inputs were read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.figures import counted
from roughevalkit.scoring.inputs_read import InputRead

_MOST_NAMED = 8


def read_as(format_name: str, layout: Mapping[str, Any]) -> str:
    """For example `columns (token column 1, span column 2, scheme IOB2)`."""
    facts = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in layout.items())
    return f"{format_name} ({facts})" if facts else format_name


def inputs_note(inputs: Iterable[InputRead], unit: str = "sentence") -> list[Paragraph]:
    """One paragraph, in which the inputs that were read alike stand together."""
    by_reading: dict[str, dict[str, None]] = {}
    for own, *others in by_input(inputs):
        size = f"{own.files} files, " * (own.files > 1) + counted(own.sentences, unit)
        if others:
            size = annotators_note([own, *others])
        elif own.coverage is not None:
            size += f", coverage {own.coverage:.1%}"
        by_reading.setdefault(read_as(own.format, own.layout), {})[f"{own.source} ({size})"] = None
    said = [f"Read as {how}: {', '.join(sources)}." for how, sources in by_reading.items()]
    return [Paragraph(" ".join(said))] if said else []


def by_input(inputs: Iterable[InputRead]) -> list[list[InputRead]]:
    """The parts of an input that names its annotators stand together, and the others alone."""
    found: dict[object, list[InputRead]] = {}
    for number, own in enumerate(inputs):
        key = repr((own.side, own.source, own.format, own.layout))
        found.setdefault(number if own.annotator is None else key, []).append(own)
    return list(found.values())


def annotators_note(parts: Sequence[InputRead]) -> str:
    """For example `2 annotators, coverage: Ann 100.0%, Bo 75.0%`. Of many, only the range."""
    said = counted(len(parts), "annotator")
    shares = {own.annotator: own.coverage for own in parts if own.coverage is not None}
    if not shares:
        return said
    if len(shares) <= _MOST_NAMED:
        return f"{said}, coverage: " + ", ".join(f"{n} {x:.1%}" for n, x in shares.items())
    ends = dict.fromkeys(f"{end(shares.values()):.1%}" for end in (min, max))
    return f"{said}, coverage {' to '.join(ends)} each"
