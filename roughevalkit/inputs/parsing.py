"""From bytes or a DataFrame to contents, through the record of their format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from roughevalkit.annotations import Contents
from roughevalkit.errors import InputError
from roughevalkit.files.source import Source
from roughevalkit.formats.record import Format
from roughevalkit.formats.registry import FORMATS, format_named, format_names, recognise
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Folder:
    """What the files of an input show together."""

    name: str
    format: str | None = None
    """For a file that is too small to be recognised alone."""
    surveys: Mapping[str, Any] = field(default_factory=dict)
    """By the first name of each format that guesses a layout."""
    is_uniform: bool = False
    """Whether every file that could be read is in `format`."""


def parse(
    original: Source | pd.DataFrame,
    options: ReadOptions,
    log: Log,
    frame_name: str,
    folder: Folder | None = None,
) -> Contents:
    # A copy, which has looked up nothing in the label map yet.
    options = replace(options)
    if isinstance(original, Source) and (known := format_of_pair(original, options)):
        contents = known.read_pair(original, options, log)
    elif isinstance(original, Source):
        data = text_of(original, options, log)
        known, survey = format_in_folder(original.name, data, options, folder)
        if survey is None:
            contents = known.read(original.name, data, options, log)
        else:
            contents = known.read_part(original.name, data, options, log, survey)
        log.stop_on_error()
    else:
        from roughevalkit.formats.table.build import read_frame

        contents = read_frame(frame_name, original, options, log)
    warn_of_idle_options(contents, options, log)
    return as_read(contents, options, folder)


def parse_both(
    source: Source, options: ReadOptions, log: Log, folder: Folder | None
) -> tuple[Contents, Contents]:
    """The hypothesis and the reference of a file that holds both."""
    if known := format_of_pair(source, options):
        return known.read_both(source.name, source.raw, options, log, None)
    data, options = text_of(source, options, log), replace(options)
    known, survey = format_in_folder(source.name, data, options, folder)
    hyp, ref = known.read_both(source.name, data, options, log, survey)
    log.stop_on_error()
    return as_read(hyp, options, folder), as_read(ref, options, folder)


def warn_of_idle_options(contents: Contents, options: ReadOptions, log: Log) -> None:
    heeded = format_named(contents.format).own_options
    for option in dict.fromkeys(name for x in FORMATS for name in x.own_options):
        if option not in heeded and getattr(options, option):
            owners = " or ".join(x.names[0] for x in FORMATS if option in x.own_options)
            message = f"--{option} is for {owners}, and is ignored in the {contents.format} format"
            log.warn(contents.source, message)


def as_read(contents: Contents, options: ReadOptions, folder: Folder | None) -> Contents:
    name = folder.name if folder else None
    unused = options.unused_entries()
    return replace(contents, folder=name, unused_entries=unused, is_ranked=options.ranked)


def text_of(source: Source, options: ReadOptions, log: Log) -> bytes:
    def allows_nul(data: bytes) -> bool:
        known = format_of(data, options, None)
        return known is not None and known.allows_nul and known.recognises(data)

    return source.utf8(options.encoding, log, allows_nul)


def format_of_pair(source: Source, options: ReadOptions) -> Format | None:
    return next((known for known in FORMATS if known.takes_pair(source, options)), None)


def format_of(data: bytes, options: ReadOptions, folder: Folder | None) -> Format | None:
    if options.input_format:
        return format_named(options.input_format)
    found, columns = recognise(data), format_named("columns")
    # Almost any text with tabs or spaces may pass for columns.
    if options.asks_for_table() and found in (None, columns):
        return format_named("table")
    if found:
        return found
    if folder and folder.format:
        return format_named(folder.format)
    return columns if any(getattr(options, name) for name in columns.own_options) else None


def format_in_folder(
    source: str, data: bytes, options: ReadOptions, folder: Folder | None
) -> tuple[Format, Any]:
    """A file's format, and the survey of its folder for that format, if there is one."""
    if folder and folder.format and folder.format in folder.surveys and not options.input_format:
        usual, survey = format_named(folder.format), folder.surveys[folder.format]
        if usual.continues(data, survey):
            return usual, survey
    if found := format_of(data, options, folder):
        return found, folder.surveys.get(found.names[0]) if folder else None
    text, names = data.lstrip(), ", ".join(format_names())
    start = text[:1000].split(b"\n")[0].decode(errors="replace")
    raise InputError(
        f"starts with {quote(start)}, which is in no known format (a table needs the columns "
        f"`sentence` and `label`, or --rename or --wide); name the format with "
        f"--input-format ({names}), or the column that holds the tags with --column",
        source,
        data.count(b"\n", 0, len(data) - len(text)) + 1,
    )
