"""`roughevalkit agree`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from roughevalkit.agreement import BREAKDOWNS, LEVELS
from roughevalkit.cli.cluster import workers
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    agreeing_options,
    layers_option,
    named_paths,
    output_options_for,
    protect_inputs,
    worker_options,
)
from roughevalkit.cli.output import emit, show_warnings
from roughevalkit.cli.progress import progress_bars
from roughevalkit.errors import OptionError
from roughevalkit.render.formats import COMMON_FORMATS


@click.command(
    cls=SectionedCommand,
    short_help="Measure how far annotators agree.",
    sections={
        Section.EVERYDAY: "--by --layer --level --wide --disputes -o",
        Section.SAMPLING: "--confidence --resamples --seed",
    },
)
@click.argument("paths", metavar="[NAME=]PATH...", type=INPUT, nargs=-1, required=True)
@click.option(
    "--by",
    type=click.Choice(BREAKDOWNS),
    multiple=True,
    help="Add a row for each of these, the lowest agreement first. Repeatable.",
)
@layers_option
@click.option(
    "--level", type=click.Choice(LEVELS), default="nominal", help="How alpha compares two ratings."
)
@click.option("--confidence", default=0.95, metavar="SHARE", help="What an interval should cover.")
@click.option(
    "--resamples",
    default=1000,
    metavar="N",
    help="How often to resample the documents. With 0 there are no intervals.",
)
@click.option("--seed", default=0, metavar="N", help="The seed of the resampling.")
@click.option("--disputes", metavar="FILE.csv", help="List each disagreement, for adjudication.")
@output_options_for([*COMMON_FORMATS, "html"])
@agreeing_options
@worker_options
def agree(
    paths: tuple[str, ...],
    by: tuple[str, ...],
    disputes: str | None,
    output_format: str,
    output: str | None,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Measure how far annotators agree, which of them differs, and on what.

    Give one export or table that names its annotators, a brat project with a
    folder for each, or one file or folder per annotator. Such an annotator is
    named by the file's stem, or by NAME.

    \b
    Examples:
      roughevalkit agree export.json -o report.html --disputes disputes.csv
      roughevalkit agree ratings.csv --wide --level ordinal
      roughevalkit agree first=a.conllu second=b.conllu --by label
    """
    import roughevalkit
    from roughevalkit.files.output import write_file
    from roughevalkit.parallel.workers import Workers
    from roughevalkit.render.agreement import agreement_report
    from roughevalkit.render.agreement_disputes import disputes_lines

    if disputes is not None:
        _check_disputes_path(disputes, output)
    # The same processes serve all the readings below.
    with workers(scheduler, jobs) as own, Workers(own.get("executor"), own["jobs"]).kept() as kept:
        sharing: dict[str, Any] = {"executor": kept.executor, "jobs": kept.jobs}
        with progress_bars() as progress:
            result = roughevalkit.agree(named_paths(paths), progress=progress, **sharing, **options)
        show_warnings(result.warnings)
        # Large files are read again for the disputes of the page and of the file.
        with progress_bars() as progress:
            text = agreement_report(result, by, progress=progress, **sharing).text(output_format)
            if disputes is not None:
                write_file(disputes, disputes_lines(result, progress=progress, **sharing))
    emit(text, output)


def _check_disputes_path(path: str, output: str | None) -> None:
    from roughevalkit.render.agreement_disputes import holds_decisions

    protect_inputs("--disputes", path, click.get_current_context())
    if not path.lower().endswith(".csv"):
        raise OptionError(f"--disputes writes CSV; give a name that ends in .csv, not {path!r}")
    if output and os.path.realpath(output) == os.path.realpath(path):
        raise OptionError(f"--disputes and -o both name {path}; give each its own file")
    if os.path.isfile(path) and holds_decisions(Path(path)):
        raise OptionError(f"--disputes {path} would overwrite its decisions; name another file")
