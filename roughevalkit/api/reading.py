"""`read` and `validate`."""

from __future__ import annotations

from typing import Unpack

from roughevalkit.api.keywords import ReadingKeywords
from roughevalkit.files.source import Source
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import Input, load, make_options, options_for, original
from roughevalkit.inputs.validation import Validator
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Problem


def read(source: Input, **options: Unpack[ReadingKeywords]) -> Annotations:
    """Read a file, `-` for standard input, or a DataFrame. Takes the reading options of `score`."""
    settings = options_for(source, make_options(ReadOptions, options))
    if isinstance(source, Annotations):
        return Annotations(load(source, settings), source._original, settings.reading())
    kept = original(source)
    # A later change to the caller's frame must not reach these annotations.
    kept = kept if isinstance(kept, Source) else kept.copy()
    return Annotations(load(kept, settings), kept, settings.reading())


def validate(source: Input, **options: Unpack[ReadingKeywords]) -> list[Problem]:
    """Every problem of a file of annotations or rankings, in the order of its lines."""
    return Validator(options).check(source)[0]
