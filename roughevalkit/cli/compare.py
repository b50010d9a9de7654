"""`roughevalkit compare`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.campaigns import ORDER_BY, TESTS
from roughevalkit.cli.cluster import workers
from roughevalkit.cli.gates import comparison_failures, comparison_notes, end_if_failed
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    average_option,
    comparing_options,
    layers_option,
    measure_option,
    output_options_for,
    pruning_options,
    worker_options,
)
from roughevalkit.cli.output import emit, show_notes, show_warnings
from roughevalkit.cli.progress import progress_bars
from roughevalkit.comparisons import KINDS
from roughevalkit.render.formats import COMMON_FORMATS


@click.command(
    cls=SectionedCommand,
    short_help="Say what a new version fixed and broke, and if it is better.",
    sections={
        Section.EVERYDAY: "--ref --layer --fail-on -o",
        Section.REPORT: "--change --top --limit --all",
        Section.SAMPLING: "--test --confidence --resamples --seed",
        Section.MEASURES: "--measure --order-by",
    },
)
@click.argument("old", type=INPUT)
@click.argument("new", type=INPUT)
@click.option(
    "--ref", type=INPUT, required=True, metavar="REF", help="The reference: a file or a folder."
)
@layers_option
@click.option(
    "--fail-on",
    "gates",
    type=click.Choice(["worse", "broken"]),
    multiple=True,
    help="Exit with status 3 if NEW is behind, or if it breaks any item. Repeatable.",
)
@click.option(
    "--change",
    "kinds",
    type=click.Choice(KINDS),
    multiple=True,
    help="List only the changes of this kind. Repeatable.",
)
@click.option("--top", type=click.IntRange(0), metavar="N", help="How many labels to show.")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help="How many changes of each kind to show."
)
@click.option(
    "--all", "everything", is_flag=True, help="Show every label and change of each layer."
)
@measure_option("The measure to compare by.")
@average_option
@click.option(
    "--order-by",
    type=click.Choice(ORDER_BY),
    help="What is compared where there are open choices.  [default: pooled, or top with weights]",
)
@click.option(
    "--test",
    type=click.Choice(TESTS),
    default="two-sided",
    help="With one-sided, the confidence holds for each direction alone.",
)
@click.option("--confidence", default=0.95, metavar="SHARE", help="The level of the test.")
@click.option("--resamples", default=1000, metavar="N", help="How often to resample the sentences.")
@click.option("--seed", default=0, metavar="N", help="The seed of the resampling.")
@output_options_for([*COMMON_FORMATS, "html"])
@comparing_options
@pruning_options
@worker_options
def compare(
    gates: tuple[str, ...],
    kinds: tuple[str, ...],
    top: int | None,
    limit: int | None,
    everything: bool,
    output_format: str,
    output: str | None,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Compare two versions of a system, OLD and NEW, against REF.

    Say whether NEW is really ahead or behind, and show the items that it fixed
    and broke in their sentences. The report leads with the usual layer, or with
    those of --layer, and --fail-on tests the same. JSON and CSV hold every change.

    \b
    Examples:
      roughevalkit compare old.conllu new.conllu --ref gold.conllu -o changes.html
      roughevalkit compare old.conll new.conll --ref gold.conll --fail-on worse
    """
    import roughevalkit
    from roughevalkit.comparisons.listing import listing_with
    from roughevalkit.render.comparison import comparison_report
    from roughevalkit.render.comparison_tables import Wishes

    wishes = Wishes(kinds, top, limit, everything)
    with workers(scheduler, jobs) as sharing:
        with progress_bars() as progress:
            found = roughevalkit.compare(progress=progress, **sharing, **options)
        show_warnings(found.warnings)
        with progress_bars() as progress, listing_with(found, progress, **sharing) as shared:
            text = comparison_report(shared, wishes).text(output_format)
    emit(text, output)
    show_notes(comparison_notes(found, gates))
    end_if_failed(list(comparison_failures(found, gates)))
