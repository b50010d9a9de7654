"""`roughevalkit consistency`."""

from __future__ import annotations

import csv
from typing import Any

import click

from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import INPUT, layers_option, output_options_for, reading_options
from roughevalkit.cli.output import emit, show_notes, show_warnings
from roughevalkit.render.formats import COMMON_FORMATS

_USUAL_TOP = dict.fromkeys(("json", "csv", "html"), 1000)
_USUAL_EXAMPLES = 3


@click.command(
    cls=SectionedCommand,
    short_help="Find where a corpus or a table contradicts itself.",
    sections={
        Section.EVERYDAY: "--layer --given --decision -o",
        Section.REPORT: "--top --examples --all --reducts",
        Section.CONFLICTS: "--fold-words --beta --missing-values",
    },
)
@click.argument("paths", metavar="FILE...", type=INPUT, nargs=-1, required=True)
@layers_option
@click.option(
    "--given",
    multiple=True,
    metavar="ATTR,...",
    help="What must be equal for two items to look alike: words, previous, next, previous2, "
    "head_words, a layer or a column.  [default: words, or a table's other columns]",
)
@click.option("--decision", metavar="COLUMN", help="Read any CSV, with its labels in this column.")
@click.option("--fold-words", is_flag=True, help="Fold the case of words.")
@click.option(
    "--beta",
    type=float,
    default=1.0,
    metavar="B",
    help="A class counts as consistent when this share of it agrees. Above 0.5.",
)
@click.option(
    "--missing-values",
    type=click.Choice(["own", "any"]),
    default="own",
    help="A missing value is a value of its own, or matches any.",
)
@click.option(
    "--reducts", is_flag=True, help="Find the minimal sets of attributes that do as well."
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="List N conflicts of a layer.  [default: 10; 1000 in JSON, CSV and HTML]",
)
@click.option("--examples", type=int, metavar="N", help="List N places of a label.  [default: 3]")
@click.option("--all", "everything", is_flag=True, help="List every conflict, label and place.")
@output_options_for([*COMMON_FORMATS, "html"])
@reading_options
def consistency(
    paths: tuple[str, ...],
    given: tuple[str, ...],
    top: int | None,
    examples: int | None,
    everything: bool,
    output_format: str,
    output: str | None,
    **options: Any,
) -> None:
    """List the items that look alike but have different labels.

    Each is a true ambiguity or a slip, and the likeliest slips come first.
    Several files, and those of a folder, count as one corpus.

    \b
    Examples:
      roughevalkit consistency gold.conllu --layer upos --given previous,words,next
      roughevalkit consistency entities/ -o slips.html
      roughevalkit consistency patients.csv --decision diagnosis --reducts
    """
    import roughevalkit
    from roughevalkit.render.consistency import USUAL_TOP, consistency_report

    is_brief = top is None and examples is None and not everything
    if top is None and not everything:
        top = _USUAL_TOP.get(output_format, USUAL_TOP)
    if examples is None and not everything:
        examples = _USUAL_EXAMPLES
    # As in a CSV file, a name that holds a comma goes in quotes.
    names = [name for row in csv.reader(given, skipinitialspace=True) for name in row]
    found = roughevalkit.consistency(
        paths, given=names if given else None, top=top, examples=examples, **options
    )
    show_warnings(found.warnings)
    if output_format == "csv":
        show_notes(found.notes)
    if output_format in _USUAL_TOP:
        show_notes(
            f"{name}: {top} of its {audit.conflicts} conflicts are listed; --all lists every one"
            for name, audit in found.layers.items()
            if top is not None and top < (audit.conflicts or 0)
        )
    emit(consistency_report(found, is_brief, everything).text(output_format), output)
