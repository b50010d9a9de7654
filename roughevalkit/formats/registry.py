"""The list of formats, and which of them a file is in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from roughevalkit.errors import OptionError
from roughevalkit.formats.brat import Brat
from roughevalkit.formats.cohorts import Apertium, ConstraintGrammar
from roughevalkit.formats.columns import Columns
from roughevalkit.formats.conllu import Conllu
from roughevalkit.formats.jsonl import Json
from roughevalkit.formats.record import Format
from roughevalkit.formats.table import Table
from roughevalkit.formats.xml import Xml
from roughevalkit.limits import LONGEST_LINE

if TYPE_CHECKING:
    from roughevalkit.annotations import Contents

FORMATS: list[Format] = [
    Xml(),
    Json(),
    Brat(),
    Conllu(),
    ConstraintGrammar(),
    Apertium(),
    Table(),
    Columns(),
]
"""A file is in the first format that recognises it."""

_HEAD_BYTES = 1 << 16
_HEAD_LINES = 20


def format_names() -> list[str]:
    return [name for known in FORMATS for name in known.names]


def format_named(name: str) -> Format:
    for known in FORMATS:
        if name in known.names:
            return known
    raise OptionError(f"input_format is {name!r}; use one of {', '.join(format_names())}")


def ruling_format(names: Iterable[str]) -> Format:
    """The format whose rules hold among files in these formats. The main reference's is first."""
    first, *others = map(format_named, names)
    return next((known for known in others if first.family in known.other_families), first)


def with_common_layer_names(files: Iterable[Contents]) -> Iterator[Contents]:
    """Alike in all the files, since a layer's name may depend on what else a file holds."""
    every = list(files)
    return iter(ruling_format(file.format for file in every).name_layers(every))


def recognise(data: bytes) -> Format | None:
    # Enough lines to tell the format by, even after the `# text` of a file that is one sentence.
    size = _HEAD_BYTES
    while size < min(len(data), LONGEST_LINE) and data.count(b"\n", 0, size) < _HEAD_LINES:
        size += _HEAD_BYTES + size // 8
    return next((known for known in FORMATS if known.recognises(data[:size])), None)
