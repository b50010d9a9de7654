"""`roughevalkit campaign`."""

from __future__ import annotations

import inspect
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from roughevalkit.campaigns import EXAMPLES, ORDER_BY, TESTS
from roughevalkit.cli.cluster import workers
from roughevalkit.cli.failures import FAILED
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    average_option,
    comparing_options,
    measure_option,
    number_list,
    output_options_for,
    pruning_options,
    worker_options,
)
from roughevalkit.cli.output import emit, say, show_warnings
from roughevalkit.cli.progress import progress_bars
from roughevalkit.cli.systems import read_systems
from roughevalkit.drawing import FIGURE_FORMATS
from roughevalkit.errors import OptionError
from roughevalkit.render.formats import COMMON_FORMATS

if TYPE_CHECKING:
    from roughevalkit.campaigns.campaign import Campaign
    from roughevalkit.campaigns.score_tables.campaign import TableCampaign

_ONLY_FOR_TABLES = ("scores", "lower_is_better", "score_range")


@click.command(
    cls=SectionedCommand,
    short_help="Say which of many systems are really ahead.",
    sections={
        Section.EVERYDAY: "--ref --layer --measure --order-by -o",
        Section.REPORT: "--by --title --examples --figures --figure-format --given-order --from",
        Section.SAMPLING: "--test --confidence --resamples --seed",
        Section.SCORE_TABLE: "--scores --lower-is-better --range",
    },
)
@click.argument("systems", metavar="[NAME=]HYP...", type=INPUT, nargs=-1)
@click.option("--ref", type=INPUT, metavar="REF", help="The reference: a file or a folder.")
@click.option(
    "--scores",
    type=INPUT,
    metavar="TABLE",
    help="Rank by a table of system,task,score instead, or with --wide of a row per system.",
)
@click.option("--lower-is-better", is_flag=True, help="With --scores: as for an error rate.")
@click.option(
    "--range",
    "score_range",
    callback=number_list,
    metavar="LOW,HIGH",
    help="With --scores: where a missing score may lie.  [default: among its task's scores]",
)
@click.option("--layer", metavar="NAME", help="The layer to rank by. By default the usual one.")
@measure_option("The measure to rank by.")
@average_option
@click.option(
    "--order-by",
    type=click.Choice(ORDER_BY),
    default="bounds",
    help="Where systems leave choices open: ahead means better however they are resolved (bounds), "
    "by a random pick (expected), by the heaviest (top), or counting all alternatives (pooled).",
)
@click.option(
    "--test",
    type=click.Choice(TESTS),
    default="two-sided",
    help="The confidence holds for each pair, for all pairs at once, or for each direction.",
)
@click.option("--confidence", default=0.95, metavar="SHARE", help="The level of the test.")
@click.option("--resamples", default=1000, metavar="N", help="How often to resample the sentences.")
@click.option("--seed", default=0, metavar="N", help="The seed of the resampling.")
@click.option(
    "--given-order", type=INPUT, metavar="FILE", help="An order of the systems to compare with."
)
@click.option(
    "--from",
    "saved",
    type=INPUT,
    metavar="JSON",
    help="Render a saved campaign, with no rescoring.",
)
@click.option(
    "--by",
    type=click.Choice(["layer", "label", "subcorpus", "choices", "examples", "task"]),
    multiple=True,
    help="Add a table to text output. HTML and JSON have them all. Repeatable.",
)
@click.option("--title", metavar="TEXT", help="The title of the report and of the figures.")
@click.option(
    "--examples",
    default=EXAMPLES,
    metavar="N",
    help="Sentences to show for each system. With 0, nothing is quoted from the test set.",
)
@click.option("--figures", metavar="FOLDER", help="Save the figures in this folder.")
@click.option(
    "--figure-format",
    type=click.Choice(FIGURE_FORMATS),
    default="svg",
    help="The format of those figures.",
)
@output_options_for([*COMMON_FORMATS, "html"])
@comparing_options
@pruning_options
@worker_options
def campaign(
    saved: str | None,
    by: tuple[str, ...],
    figures: str | None,
    figure_format: str,
    output_format: str,
    output: str | None,
    **options: Any,
) -> None:
    """Score each system HYP against REF, and order those that can be separated.

    A system is named by its file's stem, or by NAME. One that cannot be scored
    is listed with its error, and makes the exit status 1. NAME=A,B,C or NAME=A+B+C
    is an ensemble of files, or of other systems by their names.

    \b
    Examples:
      roughevalkit campaign --ref gold.conllu runs/*.conllu -o report.html
      roughevalkit campaign --ref gold.csv a.csv b.csv vote=a+b --order-by top
      roughevalkit campaign --scores benchmark.csv --wide --range 0,100
    """
    from roughevalkit.campaigns.score_tables.campaign import TableCampaign
    from roughevalkit.render.campaign import all_warnings, campaign_report
    from roughevalkit.render.score_table import table_campaign_report

    found = _find(saved, by, options)
    if isinstance(found, TableCampaign):
        show_warnings(found.warnings)
        report, failures = table_campaign_report(found, by), {}
    else:
        show_warnings(all_warnings(found, every_layer="layer" in by))
        report, failures = campaign_report(found, by), dict(found.failures)
    text = report.text(output_format)
    if figures is not None:
        _save_figures(found, Path(figures), figure_format)
    emit(text, output)
    for name, error in failures.items():
        say(f"error: {name} is not scored: {error}")
    if failures:
        raise SystemExit(FAILED)


def _find(
    saved: str | None, by: tuple[str, ...], options: dict[str, Any]
) -> Campaign | TableCampaign:
    from roughevalkit.campaigns.score_tables.campaign import TableCampaign

    source = click.get_current_context().get_parameter_source
    typed = {
        name: value
        for name, value in options.items()
        if source(name) is ParameterSource.COMMANDLINE and value != ()
    }
    if saved is not None:
        found = _reopen(saved, typed)
        _check_by(by, isinstance(found, TableCampaign))
        return found
    _check_by(by, "scores" in typed)
    if "scores" in typed:
        return _from_table(typed)
    _refuse([name for name in _ONLY_FOR_TABLES if name in typed], "needs --scores")
    return _run(**{name: own for name, own in options.items() if name not in _ONLY_FOR_TABLES})


def _check_by(by: tuple[str, ...], is_table: bool) -> None:
    if wrong := [part for part in by if (part == "task") != is_table]:
        fault = "does not apply to" if is_table else "needs"
        raise OptionError(f"--by {wrong[0]} {fault} a table of scores")


def _refuse(names: list[str], fault: str) -> None:
    for param in click.get_current_context().command.params:
        if param.name in names:
            raise OptionError(
                f"{param.opts[0] if isinstance(param, click.Option) else 'HYP'} {fault}"
            )


def _from_table(typed: dict[str, Any]) -> TableCampaign:
    from roughevalkit import campaign_from_scores

    table, known = typed.pop("scores"), inspect.signature(campaign_from_scores).parameters
    _refuse([name for name in typed if name not in known], "does not apply to --scores; drop it")
    return campaign_from_scores(table, **typed)


def _run(
    systems: tuple[str, ...],
    ref: str | None,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> Campaign:
    import roughevalkit

    if ref is None or not systems:
        raise OptionError(
            "give --ref and at least one system, or --from and a saved campaign, or --scores "
            "and a table"
        )
    inputs = read_systems(systems)
    with workers(scheduler, jobs) as sharing, progress_bars() as progress:
        return roughevalkit.campaign(inputs, ref, progress=progress, **sharing, **options)


def _reopen(saved: str, typed: dict[str, Any]) -> Campaign | TableCampaign:
    from roughevalkit.campaigns.given import load_campaign
    from roughevalkit.campaigns.presentation import check_presentation, presented
    from roughevalkit.campaigns.score_tables.campaign import TableCampaign

    title, examples = typed.pop("title", None), typed.pop("examples", None)
    check_presentation(title, examples or 0)
    if typed:
        raise OptionError("--from shows a campaign as it was scored; drop the files and settings")
    found = load_campaign(saved)
    if not isinstance(found, TableCampaign):
        return presented(found, title, examples)
    if examples is not None:
        raise OptionError("--examples does not apply to a table of scores; drop it")
    return found if title is None else replace(found, title=title.strip() or None)


def _save_figures(found: Campaign | TableCampaign, folder: Path, extension: str) -> None:
    from roughevalkit.drawing import save_figure
    from roughevalkit.render.plots import campaign_figures

    drawn = campaign_figures(found)
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in drawn.items():
        save_figure(figure, folder / f"{name}.{extension}")
