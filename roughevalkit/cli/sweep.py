"""`roughevalkit sweep`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.cli.cluster import workers
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    layers_option,
    measure_option,
    number_list,
    output_options,
    plot_option,
    scoring_options,
    worker_options,
)
from roughevalkit.cli.output import draw, emit, show_notes, show_warnings
from roughevalkit.cli.progress import progress_bars


@click.command(
    cls=SectionedCommand,
    short_help="Score at each threshold, or each depth of an n-best list.",
    sections={Section.EVERYDAY: "--over --at --layer --measure --plot -o"},
)
@click.argument("hyp", type=INPUT)
@click.argument("ref", type=INPUT, required=False)
@click.option(
    "--over",
    type=click.Choice(["threshold", "top-k", "mass"]),
    required=True,
    help="The option to vary.",
)
@click.option(
    "--at",
    callback=number_list,
    metavar="V,V,...",
    help="Its settings. By default round ones, until all of HYP is kept.",
)
@layers_option
@measure_option("The measure of the table and the plot.")
@plot_option("Draw the scores and the set size at each setting.")
@output_options
@scoring_options
@worker_options
def sweep(
    hyp: str,
    ref: str | None,
    at: tuple[float, ...],
    plot: str | None,
    output_format: str,
    output: str | None,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Prune the alternatives of HYP more and less, and score each setting.

    Shows how much an oracle would gain for how much ambiguity. HYP and REF are
    as for `score`, and are read once.

    \b
    Examples:
      roughevalkit sweep n-best.conllu gold.conllu --over top-k --ranked
      roughevalkit sweep tags.csv gold.csv --over threshold --at 0.3,0.1,0.01
    """
    import roughevalkit
    from roughevalkit.render.sweep import sweep_report

    with workers(scheduler, jobs) as sharing, progress_bars() as progress:
        found = roughevalkit.sweep(hyp, ref, at=at or None, progress=progress, **sharing, **options)
    show_warnings(found.warnings)
    if output_format == "csv":
        show_notes(found.notes)
    text = sweep_report(found).text(output_format)
    draw(lambda: roughevalkit.plot_sweep(found), plot)
    emit(text, output)
