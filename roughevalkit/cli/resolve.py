"""`roughevalkit resolve`."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import click

from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import INPUT, comparing_options, measure_option, named_paths
from roughevalkit.cli.output import emit, say, show_warnings
from roughevalkit.cli.progress import progress_bars
from roughevalkit.render.formats import COMMON_FORMATS
from roughevalkit.resolving import PICKS


def _share(written: str) -> float:
    try:
        return float(Fraction(written))
    except (ValueError, ZeroDivisionError, OverflowError):
        raise ValueError(f"{written!r} is no share; write one as 0.75 or 2/3") from None


@click.command(
    cls=SectionedCommand,
    short_help="Write a gold standard, a vote or an oracle.",
    sections={
        Section.EVERYDAY: "-o --decisions --decide-at --format",
        Section.ORACLE: "--pick --ref --layer --measure",
    },
)
@click.argument("paths", metavar="[NAME=]PATH...", type=INPUT, nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT", required=True, help="The file or folder to write.")
@click.option(
    "--pick",
    type=click.Choice(PICKS),
    default="top",
    help="The heaviest alternatives, or those that reach a bound against --ref.",
)
@click.option("--ref", type=INPUT, metavar="FILE", help="The reference, for best and worst.")
@click.option("--layer", metavar="NAME", help="The layer whose bound is reached.")
@measure_option("The measure whose bound is reached.")
@click.option(
    "--decide-at",
    type=_share,
    metavar="SHARE",
    help="Leave a choice open if its heaviest alternative has less, as in 0.75 or 2/3.",
)
@click.option(
    "--decisions", type=INPUT, metavar="FILE.csv", help="A filled-in disputes file from `agree`."
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(COMMON_FORMATS),
    default="terminal",
    help="The format of the summary that is printed, not of OUT.",
)
@comparing_options
def resolve(paths: tuple[str, ...], output: str, output_format: str, **options: Any) -> None:
    """Write one annotation from several files, or from one with choices.

    OUT is in the format of the first file, and keeps what that has beside its
    annotations. It is a table if it ends in .csv or .tsv. A tie goes to the
    first file.

    \b
    Examples:
      roughevalkit resolve a.conllu b.conllu c.conllu -o vote.conllu
      roughevalkit resolve export.json --decisions disputes.csv -o gold.json
      roughevalkit resolve n-best.xml --pick best --ref gold.xml -o oracle.xml
    """
    import roughevalkit
    from roughevalkit.render.resolution import resolution_report

    with progress_bars() as progress:
        result = roughevalkit.resolve(named_paths(paths), output, progress=progress, **options)
    show_warnings(result.warnings)
    summary = resolution_report(result).text(output_format)
    if output != "-":
        emit(summary, None)
    else:
        for line in summary.splitlines():
            say(line)
