"""`roughevalkit validate`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from roughevalkit.cli.failures import FAILED
from roughevalkit.cli.options import INPUT, output_options_for, reading_options
from roughevalkit.cli.output import emit
from roughevalkit.errors import InputError, OptionError
from roughevalkit.options import ReadOptions
from roughevalkit.render.records import to_json

if TYPE_CHECKING:
    from roughevalkit.render.validation import CheckedFile


@click.command(short_help="List every problem of a file, with its line.")
@click.argument("paths", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@output_options_for(["terminal", "json"])
@reading_options
def validate(
    paths: tuple[str, ...], output_format: str, output: str | None, **options: Any
) -> None:
    """List every problem of each FILE, with its line. Folders are walked.

    An error stops a file from being scored, and makes the exit status 1.
    A warning does neither.

    \b
    Example:
      roughevalkit validate parser.xml gold/
    """
    from roughevalkit.api.reading import make_options
    from roughevalkit.render.validation import validation_data, validation_text

    if paths.count("-") > 1:
        raise OptionError("standard input can stand for one file only")
    # This reads the label map once, for all the files.
    options = make_options(ReadOptions, options).reading()
    files = [file for path in paths for file in _check_path(path, options)]
    text = to_json(validation_data(files)) if output_format == "json" else validation_text(files)
    emit(text, output)
    if any(file.count("error") for file in files):
        raise SystemExit(FAILED)


def _check_path(path: str, options: dict[str, Any]) -> Iterator[CheckedFile]:
    from roughevalkit.api.pairing import _files

    try:
        names = map(str, _files(Path(path)).values()) if os.path.isdir(path) else [path]
    except InputError as fault:
        yield _unreadable(path, fault)
    else:
        yield from (_check_file(name, options) for name in names)


def _check_file(path: str, options: dict[str, Any]) -> CheckedFile:
    import roughevalkit
    from roughevalkit.files.source import Source
    from roughevalkit.render.validation import CheckedFile

    try:
        # The bytes serve twice, and a pipe gives them once.
        source: Any = Source.open(path)
    except InputError as fault:
        return _unreadable(path, fault)
    checked = CheckedFile(source.name, roughevalkit.validate(source, **options))
    if checked.count("error"):
        return checked
    found = roughevalkit.read(source, **options)
    return CheckedFile(source.name, checked.problems, found.format, found.sentences)


def _unreadable(path: str, fault: InputError) -> CheckedFile:
    from roughevalkit.problems import Problem
    from roughevalkit.render.validation import CheckedFile

    return CheckedFile(path, [Problem("error", fault.source or path, fault.line, fault.message)])
