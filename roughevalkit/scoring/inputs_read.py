"""How each input was read, so that a wrong guess about its layout shows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from roughevalkit.annotations import Contents
from roughevalkit.rough.classes import ratio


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
    covered: int | None = None
    """Where its side has several inputs, the scored sentences on which this one has a say."""
    coverage: float | None = None
    """Their share of all the scored sentences."""
    annotator: str | None = None
    """Where the input names its annotators, the one whose part this is. Each has an entry, whose
    `sentences` are those that they saw."""

    @classmethod
    def of(
        cls, side: str, file: Contents, decided: Mapping[str, str], covered: int | None
    ) -> InputRead:
        """`decided` is what alignment adds to the file's layout."""
        return cls(
            side=side,
            source=file.folder or file.source,
            format=file.format,
            layout={**file.layout, **decided},
            files=1,
            sentences=len(file.sentences) if file.seen is None else int(file.seen.sum()),
            annotator=file.annotator,
            covered=covered,
        )

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        return {"covered": None, "coverage": None, "annotator": None, **data}


def add_up_inputs(by_file: Iterable[Iterable[InputRead]], scored: int) -> list[InputRead]:
    """From the inputs of each pair of files, those of the folders. `scored` counts sentences."""
    found: dict[str, InputRead] = {}
    for inputs in by_file:
        # An input that is given twice on one side stays one input.
        distinct = {repr((x.side, x.source, x.annotator, x.format, x.layout)): x for x in inputs}
        for key, own in distinct.items():
            if known := found.get(key):
                own = replace(
                    own,
                    files=known.files + own.files,
                    sentences=known.sentences + own.sentences,
                    covered=None if own.covered is None else own.covered + (known.covered or 0),
                )
            found[key] = own
    return [
        own if own.covered is None else replace(own, coverage=ratio(own.covered, scored))
        for own in sorted(found.values(), key=lambda own: own.side)
    ]
