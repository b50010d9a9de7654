"""`read` and `validate`, and the inputs that every entry point accepts."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from roughevalkit.annotations import Annotations, Contents
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.label_map import read_label_map
from roughevalkit.files.source import Source, StrPath
from roughevalkit.formats import read_both_sides, read_source
from roughevalkit.options import COLUMN_OPTIONS, ReadOptions
from roughevalkit.problems import Log, LoggedError, Problem, listing

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame | Annotations"
Settings = TypeVar("Settings", bound=ReadOptions)


def read(source: Input, **options: Any) -> Annotations:
    """Read a file, `-` for standard input, or a DataFrame. Takes the reading options of `score`."""
    settings = make_options(ReadOptions, options)
    # Standard input can be read only once, so its bytes are kept.
    origin = Source.open("-") if isinstance(source, str) and source == "-" else source
    contents = load(origin, settings)
    if isinstance(origin, Annotations):
        return Annotations(contents, origin._origin, origin._reading_with(settings))
    # A later change to the caller's frame must not reach a second reading.
    return Annotations(contents, origin.copy() if _is_frame(origin) else origin, settings.reading())


def validate(source: Input, **options: Any) -> list[Problem]:
    """Every problem of a file, in the order of its lines."""
    return check(source, make_options(ReadOptions, options))[0]


def check(source: Input, settings: ReadOptions) -> tuple[list[Problem], Contents | None]:
    """A file's problems, and its contents unless an error stopped the reading."""
    from roughevalkit.scoring.layers import warn_of_repeats

    log, contents = Log(keep_all=True), None
    origin: object = source
    if isinstance(source, Annotations):
        origin, settings = source._origin, ReadOptions(**source._reading_with(settings))
    try:
        contents = load(origin, settings, log)
        warn_of_repeats(contents, log)
    except LoggedError:
        pass
    except InputError as fault:
        log.error(fault.source or "input", fault.message, fault.line)
    return log.problems(), contents


def load(
    source: object, options: ReadOptions, log: Log | None = None, name: str = "DataFrame"
) -> Contents:
    log = log or Log()
    if isinstance(source, Annotations):
        wanted = source._reading_with(options)
        if wanted == source._reading:
            return source._contents
        return load(source._origin, ReadOptions(**wanted), log, name)
    if isinstance(source, str | os.PathLike):
        source = Source.open(source)
    if isinstance(source, Source):
        contents = read_source(source, options, log)
    elif _is_frame(source):
        from roughevalkit.files.delimited import frame_table
        from roughevalkit.formats.table import table_contents

        contents = table_contents(frame_table(name, source, log), options)
    else:
        hint = "give a path, a DataFrame, or what `read` returns"
        if isinstance(source, list):
            hint += "; `score_tags` and `score_sets` take lists"
        raise OptionError(f"cannot read a {type(source).__name__}; {hint}")
    for option in COLUMN_OPTIONS:
        if contents.format != "columns" and getattr(options, option) is not None:
            message = f"--{option} is for columns, and is ignored in the {contents.format} format"
            log.warn(contents.source, message)
    return contents


def load_both(source: object, options: ReadOptions) -> tuple[Contents, Contents]:
    """The hypothesis and the reference of a file that holds both."""
    if isinstance(source, Annotations):
        return load_both(source._origin, ReadOptions(**source._reading_with(options)))
    if options.column is not None:
        raise OptionError("column must be left out with one file: its last two columns are scored")
    if isinstance(source, str | os.PathLike):
        source = Source.open(source)
    if not isinstance(source, Source):
        raise OptionError("the reference is missing; only a columns file can hold both sides")
    return read_both_sides(source, options, Log())


def _is_frame(source: object) -> TypeGuard[pd.DataFrame]:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def with_shared_labels(options: Settings, inputs: Iterable[object]) -> Settings:
    """Labels are renamed alike on both sides, also where only one was read with a renaming."""
    earlier = [source._reading for source in inputs if isinstance(source, Annotations)]
    if any(reading.get("ignore_case") for reading in earlier):
        options = replace(options, ignore_case=True)
    maps = [replace(options, label_map=r["label_map"]) for r in earlier if "label_map" in r]
    if options.label_map or not maps:
        return options
    if any(other != maps[0] for other in maps):
        raise OptionError("the inputs were read with different label maps; give one for all")
    return maps[0]


def make_options(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    known = [option.name for option in fields(kind)]
    if unknown := sorted(set(given) - set(known)):
        raise OptionError(f"unknown option {listing(unknown)}; there are {', '.join(known)}")
    settings = {name: value for name, value in given.items() if value is not None}
    if isinstance(settings.get("label_map"), str | os.PathLike):
        encoding = make_options(ReadOptions, {"encoding": settings.get("encoding")}).encoding
        settings["label_map"] = read_label_map(settings["label_map"], encoding)
    try:
        return kind(**settings)
    except OptionError:
        raise
    except (TypeError, ValueError, AttributeError) as fault:
        raise OptionError(f"an option has a value of the wrong type: {fault}") from None
