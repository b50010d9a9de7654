"""`roughevalkit validate`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from roughevalkit.cli.failures import FAILED
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import INPUT, RANKING_FORMATS, output_options_for, reading_options_for
from roughevalkit.cli.output import emit
from roughevalkit.errors import InputError
from roughevalkit.formats.registry import format_names

if TYPE_CHECKING:
    from roughevalkit.inputs.validation import Validator
    from roughevalkit.render.validation import CheckedFile


@click.command(
    cls=SectionedCommand,
    short_help="List every problem of a file, with its line.",
    sections={Section.EVERYDAY: "-o"},
)
@click.argument("paths", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@output_options_for(["terminal", "json"])
@reading_options_for([*format_names(), *RANKING_FORMATS])
def validate(
    paths: tuple[str, ...], output_format: str, output: str | None, **options: Any
) -> None:
    """List every problem of each FILE, with its line. Folders are walked.

    A file may hold annotations or rankings.
    An error stops a file from being scored, and makes the exit status 1.
    A warning does neither.

    \b
    Example:
      roughevalkit validate parser.xml gold/
    """
    from roughevalkit.inputs.pairing import check_stdin_once
    from roughevalkit.inputs.validation import Validator
    from roughevalkit.render.validation import validation_report

    check_stdin_once(paths)
    # This reads the label map once, for all the files.
    validator = Validator(options)
    files = [file for path in paths for file in _check_path(path, validator)]
    emit(validation_report(files).text(output_format), output)
    if any(file.count("error") for file in files):
        raise SystemExit(FAILED)


def _check_path(path: str, validator: Validator) -> Iterator[CheckedFile]:
    from roughevalkit.formats.rankings import RankingFile
    from roughevalkit.inputs.pairing import files_in
    from roughevalkit.inputs.survey import survey_folder
    from roughevalkit.problems import Log, Problem
    from roughevalkit.render.validation import CheckedFile

    log = Log()
    try:
        names = (
            list(map(str, files_in(Path(path), log).values())) if os.path.isdir(path) else [path]
        )
    except InputError as fault:
        yield CheckedFile(path, [Problem("error", fault.source or path, fault.line, fault.message)])
        return
    yield from (CheckedFile(problem.source, [problem]) for problem in log.problems())
    folder = survey_folder(path, names, validator.options) if os.path.isdir(path) else None
    for name in names:
        problems, found = validator.check(name, folder)
        if found is None:
            yield CheckedFile("<stdin>" if name == "-" else name, problems)
        elif isinstance(found, RankingFile):
            yield CheckedFile(
                found.source, problems, found.format, None, found.inventory, found.layout
            )
        else:
            facts = len(found.sentences), found.inventory, found.layout
            yield CheckedFile(found.source, problems, found.format, *facts)
