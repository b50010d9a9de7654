"""Finds a table's header, and names its columns as `--rename` and `--wide` say."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Header, find_header
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

REQUIRED = {"sentence", "label"}
NUMERIC = ("start", "end", "weight")
RESERVED = REQUIRED | {"layer", "choice", "alternative", *NUMERIC}
NO_HEADER = (
    "has no header with the columns `sentence` and `label`; add one, or rename the columns with "
    "--rename OLD=NEW, or pass --wide if each column is an annotator"
)
UNNAMED_ITEMS = "(item)"


def is_wide(names: Collection[str], options: ReadOptions) -> bool:
    """The gold standard beside a wide table stays an ordinary one."""
    return options.wide and not REQUIRED.issubset(names)


def header_of(source: str, data: bytes, options: ReadOptions, log: Log) -> Header:
    new = {old: name.lower() for old, name in options.new_names().items()}
    header = find_header(
        data, lambda names: names >= REQUIRED or {new.get(n, n) for n in names} >= REQUIRED
    )
    if header is None and options.wide:
        # A title fills one cell. So does the header of one annotator beside unnamed items.
        header = find_header(data, lambda names: len(names - {""}) > 1)
        header = header or find_header(data, lambda names: len(names) > 1)
        if header is None:
            message = "has no header for --wide; name the items' column, and then each annotator"
            raise InputError(message, source, 1)
    if header is None:
        raise InputError(NO_HEADER, source, 1)
    return with_new_names(header, source, options, log)


def with_new_names(header: Header, source: str, options: ReadOptions, log: Log) -> Header:
    written = header.names
    new = {old: name for old, name in options.new_names().items() if old in written}
    after = [new.get(name, name).lower() for name in written]
    if REQUIRED.issubset(written) and any(after.count(name) != 1 for name in REQUIRED):
        # These entries are meant for another input, such as the ratings beside this gold standard.
        for old in [old for old in new if REQUIRED & {old, new[old].lower()}]:
            message = "has `sentence` and `label` already, so this part of --rename is not applied"
            log.warn(source, message, header.line or None, quote(f"{old}={new.pop(old)}"))
    titles = [new.get(name, title) for name, title in zip(written, header.titles, strict=True)]
    names = [title.lower() for title in titles]
    if names and not names[0] and is_wide(names, options):
        names[0] = UNNAMED_ITEMS
    return replace(header, names=names, titles=titles)
