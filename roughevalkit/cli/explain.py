"""`roughevalkit explain`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    layers_option,
    measure_option,
    output_options,
    scoring_options,
)
from roughevalkit.cli.output import emit, show_notes, show_warnings
from roughevalkit.explanations.selection import BREAKDOWNS, STATUSES


@click.command(
    cls=SectionedCommand,
    short_help="Show the mistakes and the choices behind a score.",
    sections={
        Section.EVERYDAY: "--layer --by -o",
        Section.FILTERS: "--status --sentence --label --word",
        Section.REPORT: "--top --limit --all",
    },
)
@click.argument("hyp", type=INPUT)
@click.argument("ref", type=INPUT, required=False)
@layers_option
@measure_option("The measure whose bounds the picks reach.")
@click.option(
    "--status",
    type=click.Choice(STATUSES),
    multiple=True,
    help="Only the items with this status. Repeatable.",
)
@click.option("--sentence", multiple=True, metavar="ID", help="Only this sentence. Repeatable.")
@click.option("--label", multiple=True, metavar="NAME", help="Only this label. Repeatable.")
@click.option(
    "--word",
    multiple=True,
    metavar="WORD",
    help="Only the items on this word, in any case. Repeatable.",
)
@click.option(
    "--by",
    type=click.Choice(BREAKDOWNS),
    multiple=True,
    help="Count by the length of the sentence, of the span or of the arc, by word, or by the "
    "rule of a Constraint Grammar. Repeatable.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help="How many confusions, widest choices, words and rules to show per layer.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help="How many examples, items and picks to show per layer.",
)
@click.option("--all", "everything", is_flag=True, help="Show every row of every table and layer.")
@output_options
@scoring_options
def explain(
    hyp: str,
    ref: str | None,
    by: tuple[str, ...],
    top: int | None,
    limit: int | None,
    everything: bool,
    output_format: str,
    output: str | None,
    **options: Any,
) -> None:
    """Sum up the mistakes of HYP against REF, with examples in their sentences.

    --status, --sentence, --label and --word narrow every table, and list the
    items as matched, wrong, missed or undecided. JSON holds every item. So does
    CSV, unless --by asks for another table. With no REF, the last two columns of
    HYP are reference and hypothesis.

    \b
    Examples:
      roughevalkit explain parser.conllu gold.conllu --layer las --label obl
      roughevalkit explain traced.cg gold.cg --by rule
    """
    import roughevalkit
    from roughevalkit.render.explanation import explanation_report
    from roughevalkit.render.explanation_rules import rule_notes
    from roughevalkit.render.explanation_text import Wishes

    filters = {name: options.pop(name) for name in ("status", "sentence", "label", "word")}
    found = roughevalkit.explain(hyp, ref, **options).where(**filters)
    show_warnings([*found.result.warnings, *found.warnings])
    wishes = Wishes(tuple(dict.fromkeys(by)), top, limit, everything, bool(options["layers"]))
    text = explanation_report(found, wishes).text(output_format)
    if output_format == "csv" and "rule" in by:
        show_notes(rule_notes(found))
    emit(text, output)
