"""`read` and `validate`, and the inputs that every entry point accepts."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from roughevalkit.annotations import Annotations, Contents
from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import Source, StrPath
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, LoggedError, Problem, listing, quote
from roughevalkit.readers import read_source

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame | Annotations"
Settings = TypeVar("Settings", bound=ReadOptions)


def read(source: Input, **options: Any) -> Annotations:
    """Read a file, `-` for standard input, or a DataFrame. Takes the reading options of `score`."""
    settings = make_options(ReadOptions, options)
    # Standard input can be read only once, so its bytes are kept.
    origin = Source.open("-") if isinstance(source, str) and source == "-" else source
    return Annotations(load(origin, settings), origin, settings.reading())


def validate(source: Input, **options: Any) -> list[Problem]:
    """Every problem of a file, in the order of its lines."""
    from roughevalkit.scoring.layers import warn_of_repeats

    settings = make_options(ReadOptions, options)
    log = Log(keep_all=True)
    try:
        contents = load(
            source._origin if isinstance(source, Annotations) else source, settings, log
        )
        warn_of_repeats(contents, log)
    except LoggedError:
        pass
    except InputError as fault:
        log.error(fault.source or "input", fault.message, fault.line)
    return log.problems()


def load(
    source: object, options: ReadOptions, log: Log | None = None, name: str = "DataFrame"
) -> Contents:
    log = log or Log()
    if isinstance(source, Annotations):
        wanted = {**source._reading, **options.reading()}
        if wanted == source._reading:
            return source._contents
        return load(source._origin, ReadOptions(**wanted), log, name)
    if isinstance(source, str | os.PathLike):
        source = Source.open(source)
    if isinstance(source, Source):
        return read_source(source, options, log)
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        from roughevalkit.files.delimited import frame_table
        from roughevalkit.readers.table import table_contents

        return table_contents(frame_table(name, source, log), options)
    raise OptionError(
        f"cannot read a {type(source).__name__}; give a path, a DataFrame, or what `read` returns"
    )


def make_options(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    known = [option.name for option in fields(kind)]
    if unknown := sorted(set(given) - set(known)):
        raise OptionError(f"unknown option {listing(unknown)}; there are {', '.join(known)}")
    settings = {name: value for name, value in given.items() if value is not None}
    if isinstance(settings.get("label_map"), str | os.PathLike):
        settings["label_map"] = _read_label_map(settings["label_map"], settings.get("encoding"))
    try:
        return kind(**settings)
    except OptionError:
        raise
    except (TypeError, ValueError, AttributeError) as fault:
        raise OptionError(f"an option has a value of the wrong type: {fault}") from None


def _read_label_map(path: StrPath, encoding: str | None) -> dict[str, str]:
    """Lines of an old label and a new one, or a JSON object."""
    source = Source.open(path)
    text = nfc(source.utf8(encoding, Log()).decode())
    if (pairs := _json_pairs(text)) is not None:
        return pairs
    renamed: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        splits = (line.split("\t"), line.split(","), line.split(";"), line.split())
        cells = [[cell.strip() for cell in split] for split in splits]
        pair = next((found for found in cells if len(found) == 2 and all(found)), None)
        if not line.strip() or (line.startswith("# ") and not pair):
            continue
        if pair is None:
            message = f"{quote(line)}: write an old label, a tab or a comma, and the new label"
            raise InputError(message, source.name, number)
        if renamed.setdefault(pair[0], pair[1]) != pair[1]:
            raise InputError(f"{quote(pair[0])} is renamed twice; keep one", source.name, number)
    return renamed


def _json_pairs(text: str) -> dict[str, str] | None:
    import json

    try:
        found = json.loads(text) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None
    sound = isinstance(found, dict) and all(isinstance(new, str) and new for new in found.values())
    return found if sound else None
