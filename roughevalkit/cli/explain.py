"""`roughevalkit explain`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.cli.options import (
    INPUT,
    layers_option,
    measure_option,
    output_options,
    scoring_options,
)
from roughevalkit.cli.output import emit, show_warnings


@click.command(short_help="Show the items and the choices behind a score.")
@click.argument("hyp", type=INPUT)
@click.argument("ref", type=INPUT, required=False)
@layers_option
@measure_option("The measure whose bounds the picks reach.")
@click.option(
    "--status",
    "statuses",
    type=click.Choice(["matched", "wrong", "missed", "undecided"]),
    multiple=True,
    help="List only these items. Repeatable.",
)
@click.option(
    "--sentence",
    "sentences",
    multiple=True,
    metavar="ID",
    help="List only this sentence's items and picks. Repeatable.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=10,
    metavar="N",
    help="How many confusions and widest choices to show per layer.",
)
@output_options
@scoring_options
def explain(
    hyp: str,
    ref: str | None,
    statuses: tuple[str, ...],
    sentences: tuple[str, ...],
    top: int,
    output_format: str,
    output: str | None,
    **options: Any,
) -> None:
    """List each item of HYP and REF as matched, wrong, missed or undecided.

    Then show the alternatives that reach the best and the worst score, the most
    frequent confusions, and the choices that widen the bounds most. CSV holds
    the items alone. With no REF, the last two columns of HYP are reference and
    hypothesis.

    \b
    Example:
      roughevalkit explain parser.xml gold.xml --layer relation --status wrong
    """
    import roughevalkit
    from roughevalkit.problems import listing
    from roughevalkit.render.explanation import explanation_report, in_sentences

    found = roughevalkit.explain(hyp, ref, **options)
    show_warnings(found.result.warnings)
    if unknown := [name for name in sentences if not in_sentences(found.items, [name]).any()]:
        show_warnings([f"no item is in the sentence {listing(unknown)}"])
    emit(explanation_report(found, statuses, sentences, top).text(output_format), output)
