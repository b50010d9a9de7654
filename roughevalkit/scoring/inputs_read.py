"""How each input was read, so that a wrong guess about its layout shows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from roughevalkit.annotations import Contents


@dataclass(frozen=True, kw_only=True)
class InputRead:
    """A file, or all those files of a folder that were read alike."""

    side: str
    source: str
    format: str
    layout: Mapping[str, Any]
    """What was decided beside the format, such as the column of the tags."""
    files: int
    sentences: int

    @classmethod
    def of(cls, side: str, file: Contents) -> InputRead:
        return cls(
            side=side,
            source=file.folder or file.source,
            format=file.format,
            layout=dict(file.layout),
            files=1,
            sentences=len(file.sentences),
        )


def add_up_inputs(by_file: Iterable[Iterable[InputRead]]) -> list[InputRead]:
    """From the inputs of each pair of files, those of the folders."""
    found: dict[str, InputRead] = {}
    for inputs in by_file:
        # An input that is given twice on one side stays one input.
        for key, own in {repr(replace(x, files=0, sentences=0)): x for x in inputs}.items():
            if known := found.get(key):
                own = replace(
                    own, files=known.files + own.files, sentences=known.sentences + own.sentences
                )
            found[key] = own
    return sorted(found.values(), key=lambda own: own.side)
