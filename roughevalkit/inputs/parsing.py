"""From bytes or a DataFrame to contents, through the record of their format."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roughevalkit.annotations import Contents
from roughevalkit.errors import InputError
from roughevalkit.files.source import Source
from roughevalkit.formats.record import Format
from roughevalkit.formats.registry import FORMATS, format_named, format_names, recognise
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

if TYPE_CHECKING:
    import pandas as pd


def parse(
    original: Source | pd.DataFrame, options: ReadOptions, log: Log, frame_name: str
) -> Contents:
    if isinstance(original, Source):
        data = original.utf8(options.encoding, log)
        contents = _format_of(original.name, data, options).read(original.name, data, options, log)
        log.stop_on_error()
    else:
        from roughevalkit.files.delimited import frame_table
        from roughevalkit.formats.table.build import table_contents

        contents = table_contents(frame_table(frame_name, original, log), options)
    heeded = format_named(contents.format).own_options
    for owner, option in ((x.names[0], name) for x in FORMATS for name in x.own_options):
        if option not in heeded and getattr(options, option) is not None:
            message = f"--{option} is for {owner}, and is ignored in the {contents.format} format"
            log.warn(contents.source, message)
    return contents


def parse_both(source: Source, options: ReadOptions, log: Log) -> tuple[Contents, Contents]:
    """The hypothesis and the reference of a file that holds both."""
    data = source.utf8(options.encoding, log)
    both = _format_of(source.name, data, options).read_both(source.name, data, options, log)
    log.stop_on_error()
    return both


def _format_of(source: str, data: bytes, options: ReadOptions) -> Format:
    if found := format_named(options.input_format) if options.input_format else recognise(data):
        return found
    text, names = data.lstrip(), ", ".join(format_names())
    start = text[:1000].split(b"\n")[0].decode(errors="replace")
    raise InputError(
        f"starts with {quote(start)}, which is in no known format (a table needs the columns "
        f"`sentence` and `label`); name the format with --input-format: {names}",
        source,
        data.count(b"\n", 0, len(data) - len(text)) + 1,
    )
