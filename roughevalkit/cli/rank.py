"""`roughevalkit rank score` and `roughevalkit rank consensus`."""

from __future__ import annotations

from typing import Any

import click

from roughevalkit.cli.help import JobGroup, Section, SectionedCommand
from roughevalkit.cli.options import (
    INPUT,
    output_options,
    output_options_for,
    plot_option,
    ranking_options,
)
from roughevalkit.cli.output import draw, emit, show_warnings
from roughevalkit.render.formats import COMMON_FORMATS


@click.command(
    cls=SectionedCommand,
    short_help="Score a predicted order against a true one.",
    sections={Section.EVERYDAY: "--threshold --unranked --plot -o"},
)
@click.argument("pred", type=INPUT)
@click.argument("truth", type=INPUT)
@ranking_options
@plot_option(
    "Draw the CR/CP trade-off of a consensus, the ROC curves for a truth of two classes, or else "
    "the predicted order."
)
@output_options
def score(
    pred: str, truth: str, plot: str | None, output_format: str, output: str | None, **options: Any
) -> None:
    """Give the correctness CR and completeness CP of PRED against TRUTH.

    Each is the order that follows from all its lines. If PRED has several
    rankers, or with --threshold, it is the consensus of its votes.

    \b
    Example:
      roughevalkit rank score predicted.txt truth.csv --plot order.svg
    """
    import roughevalkit
    from roughevalkit.render.ranking import rank_score_report, score_figure

    result = roughevalkit.rank_score(pred, truth, **options)
    show_warnings(result.warnings)
    text = rank_score_report(result).text(output_format)
    draw(lambda: score_figure(result), plot)
    emit(text, output)


@click.command(
    cls=SectionedCommand,
    short_help="Find the partial order that some votes support.",
    sections={Section.EVERYDAY: "--threshold --confidence --unranked --plot -o"},
)
@click.argument("file", type=INPUT)
@click.option(
    "--confidence",
    type=float,
    metavar="SHARE",
    help="Order a pair by a sign test on the votes that compared it, as in 0.95.",
)
@ranking_options
@plot_option("Draw the order's Hasse diagram.")
@output_options_for([*COMMON_FORMATS, "dot"])
def consensus(
    file: str, plot: str | None, output_format: str, output: str | None, **options: Any
) -> None:
    """Order the pairs on which enough of the votes in FILE agree.

    Each line, or each value of a ranker column, is one vote. For an arena's
    pairwise votes, give --confidence.

    \b
    Examples:
      roughevalkit rank consensus ballots.txt --threshold 2/3
      roughevalkit rank consensus arena.csv --confidence 0.95
    """
    import roughevalkit
    from roughevalkit.render.ranking import consensus_figure, consensus_report

    result = roughevalkit.rank_consensus(file, **options)
    show_warnings(result.warnings)
    text = consensus_report(result).text(output_format)
    draw(lambda: consensus_figure(result), plot)
    emit(text, output)


@click.group(
    cls=JobGroup,
    jobs={"Commands": [score, consensus]},
    short_help="Score partial orders, or find the consensus of votes.",
)
def rank() -> None:
    """Rankings that may leave pairs undecided.

    \b
    A file holds one of these:
      chains, one a line:  a > b = c > d
      a CSV of pairs:      better,worse
      a CSV of matches:    left,right,winner or model_a,model_b,winner
      a CSV of scores:     item,score (higher is better) or item,rank
      PrefLib votes:       soc, soi, toc or toi
    A CSV may add the columns query and ranker.
    """
