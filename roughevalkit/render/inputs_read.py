"""Says how the inputs were read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.figures import counted
from roughevalkit.scoring.inputs_read import InputRead


def read_as(format_name: str, layout: Mapping[str, Any]) -> str:
    """For example `columns (token column 1, span column 2, scheme IOB2)`."""
    facts = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in layout.items())
    return f"{format_name} ({facts})" if facts else format_name


def inputs_note(inputs: Iterable[InputRead]) -> list[Paragraph]:
    """One paragraph, in which the inputs that were read alike stand together."""
    by_reading: dict[str, dict[str, None]] = {}
    for own in inputs:
        size = f"{own.files} files, " * (own.files > 1) + counted(own.sentences, "sentence")
        if own.coverage is not None:
            size += f", coverage {own.coverage:.1%}"
        by_reading.setdefault(read_as(own.format, own.layout), {})[f"{own.source} ({size})"] = None
    said = [f"Read as {how}: {', '.join(sources)}." for how, sources in by_reading.items()]
    return [Paragraph(" ".join(said))] if said else []
