"""The inputs that every entry point accepts: paths, DataFrames, and what `read` returned."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from roughevalkit.annotations import Contents, Side
from roughevalkit.annotations.listings import warn_of_repeats
from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.folders import open_input
from roughevalkit.files.label_map import read_label_map
from roughevalkit.files.source import Source, StrPath
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.parsing import Folder, parse, parse_both
from roughevalkit.options import Options, ReadOptions
from roughevalkit.problems import Log, LoggedError, Problem, listing

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame | Annotations"
Settings = TypeVar("Settings", bound=ReadOptions)


def original(given: object) -> Source | pd.DataFrame:
    """The bytes or the DataFrame behind an input."""
    if isinstance(given, Annotations):
        if given._original is None:
            raise OptionError(f"{given.source} keeps the reading options that it was made with")
        return given._original
    if isinstance(given, str | os.PathLike):
        return open_input(given)
    if isinstance(given, Source) or is_pandas(given, "DataFrame"):
        return cast("Source | pd.DataFrame", given)
    hint = "give a path, a DataFrame, or what `read` returns"
    if isinstance(given, list):
        hint += "; `score_tags`, `score_spans` and `score_sets` take lists, and so do "
        hint += "`explain` and `campaign` if the reference is one too"
    raise OptionError(f"cannot read a {type(given).__name__}; {hint}")


def options_for(given: object, options: Settings) -> Settings:
    """The options, and where they are not set, those with which `read` was given an input."""
    if not isinstance(given, Annotations):
        return options
    return replace(options, **{**given._reading, **options.reading()})


def load(
    given: object, options: ReadOptions, frame_name: str = "DataFrame", folder: Folder | None = None
) -> Side:
    options = options_for(given, options)
    if isinstance(given, Annotations) and given._reading == options.reading():
        # `ignore` is no reading option, but decides which columns of a rating table are read.
        is_split = given.format == "table" and given._main.raters is not None
        if not (is_split and isinstance(options, Options) and options.ignore):
            return given._side
    if isinstance(given, Side):
        return given
    contents = parse(original(given), options, Log(), frame_name, folder)
    is_shared = folder and contents.raters and len(contents.raters.names) > 1
    if is_shared and isinstance(options, Options) and options.alt_weights:
        raise OptionError(
            f"--alt-weights cannot weigh the annotators of {contents.source}, since the files of a "
            "folder may each name others; join the files, or give a folder per annotator"
        )
    return Side([contents])


def load_reference(given: object, options: Options, frame_name: str, folder: Folder | None) -> Side:
    """A vote needs voters, so under it a table is split by its column `annotator`."""
    # What has been read is read again only if it is a table, and no resolution.
    is_final = isinstance(given, Annotations) and (
        given.format != "table" or given._original is None
    )
    is_chosen = options_for(given, options).annotators is not None
    if options.ref_alternatives == "vote" and not is_chosen and not is_final:
        options = replace(options, annotators="")
    if not isinstance(given, Annotations) or given._original is not None:
        # Only the hypothesis is ranked. The reference's alternatives are read as always.
        options = replace(options, ranked=False)
    return load(given, options, frame_name, folder)


def load_both(
    given: object, options: ReadOptions, folder: Folder | None
) -> tuple[Contents, Contents]:
    """The hypothesis and the reference of a file that holds both."""
    options = options_for(given, options)
    if options.column is not None:
        raise OptionError("column must be left out with one file: its last two columns are scored")
    if not isinstance(source := original(given), Source):
        raise OptionError("the reference is missing; only a columns file can hold both sides")
    return parse_both(source, options, Log(), folder)


def check(
    given: Input | Source, options: ReadOptions, folder: Folder | None = None
) -> tuple[list[Problem], Contents | None]:
    """A file's problems, and its contents unless an error stopped the reading."""
    log, contents = Log(keep_all=True), None
    try:
        contents = parse(original(given), options_for(given, options), log, "DataFrame", folder)
        for part in contents.by_annotator():
            warn_of_repeats(part, log)
        comparing = Options(subtypes=options_for(given, options).subtypes)
        format_named(contents.format).warn_of_idle_rules(contents, contents.layers, comparing, log)
        # These are only warnings, since the file's other layers can be scored.
        for held in dict.fromkeys(x for name in contents.layers for x in log.faults_of(name)):
            log.warn(held.source, held.message, held.line)
    except LoggedError:
        pass
    except InputError as fault:
        log.error(fault.source or "input", fault.message, fault.line)
    return log.problems(), contents


def signature(options: Options, hyps: Sequence[object], refs: Sequence[object]) -> str:
    """The settings, with those under which some input had been read before."""
    for given in (*hyps, *refs):
        options = options_for(given, options)
    return options.signature(len(hyps), len(refs))


def with_shared_labels(options: Settings, inputs: Iterable[object]) -> Settings:
    """Labels are renamed alike on both sides, also where only one was read with a renaming."""
    earlier = [source._reading for source in inputs if isinstance(source, Annotations)]
    if any(reading.get("ignore_case") for reading in earlier):
        options = replace(options, ignore_case=True)
    if any(reading.get("subtypes") for reading in earlier):
        options = replace(options, subtypes=True)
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
    if "input_format" in settings:
        format_named(settings["input_format"])
    try:
        return kind(**settings)
    except OptionError:
        raise
    except (TypeError, ValueError, AttributeError) as fault:
        raise OptionError(f"an option has a value of the wrong type: {fault}") from None


def layer_names(layers: str | Sequence[str]) -> list[str]:
    given = layers if isinstance(layers, Iterable) and not isinstance(layers, str) else [layers]
    names = [] if layers is None else list(given)
    if not all(isinstance(name, str) for name in names):
        raise OptionError(f"layers is {layers!r}; give a layer's name, or a list of names")
    return list(dict.fromkeys(names))
