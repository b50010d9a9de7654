"""`roughevalkit score`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.cli.cluster import workers
from roughevalkit.cli.gates import Floor, end_if_failed, floors_option
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    average_option,
    layers_option,
    output_options,
    plot_option,
    scoring_options,
    worker_options,
)
from roughevalkit.cli.output import draw, emit, show_notes, show_warnings
from roughevalkit.cli.progress import progress_bars
from roughevalkit.render.formats import FORMATS


@click.command(
    cls=SectionedCommand,
    short_help="Score a hypothesis against a reference.",
    sections={Section.EVERYDAY: "--by --layer -o --format --plot --fail-under"},
)
@click.argument("hyp", type=INPUT)
@click.argument("ref", type=INPUT, required=False)
@click.option(
    "--by",
    type=click.Choice(["label", "file", "arguments"]),
    multiple=True,
    help="Add rows by label, by file, or by the kind of a relation's arguments. Repeatable.",
)
@layers_option
@average_option
@floors_option
@plot_option("Draw each layer's triangle of decision and precision.")
@output_options
@scoring_options
@worker_options
def score(
    hyp: str,
    ref: str | None,
    by: tuple[str, ...],
    floors: tuple[Floor, ...],
    plot: str | None,
    output_format: str,
    output: str | None,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Score the hypothesis HYP against the reference REF.

    Where either leaves choices open, show the worst and the best score that
    resolving them can give. Each is a file, a folder, or - for standard input.
    With no REF, the last two columns of HYP are reference and hypothesis.

    \b
    Examples:
      roughevalkit score parser.xml gold.xml --by label
      roughevalkit score a.csv gold.csv --alt-hyp b.csv -o scores.json
    """
    import roughevalkit
    from roughevalkit.render.scores import absent_breakdowns, score_report

    with workers(scheduler, jobs) as sharing, progress_bars() as progress:
        result = roughevalkit.score(hyp, ref, by=by, progress=progress, **sharing, **options)
    show_warnings(result.warnings)
    failures = [failure for floor in floors for failure in floor.failures(result)]
    if FORMATS[output_format].part != "blocks":
        # Blocks say this in a note, for which JSON and CSV have no place.
        show_warnings(absent_breakdowns(result, by))
    if output_format == "csv":
        show_notes(result.notes)
    text = score_report(result, by).text(output_format)
    draw(lambda: roughevalkit.plot_triangle(result), plot)
    emit(text, output)
    end_if_failed(failures)
