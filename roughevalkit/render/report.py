"""The report of each result that the library returns, to print, to show or to save."""

from __future__ import annotations

import os
from functools import singledispatch

from roughevalkit.agreement.result import AgreementResult
from roughevalkit.audits.result import Consistency
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.comparisons.result import Comparison
from roughevalkit.errors import OptionError
from roughevalkit.explanations.explanation import Explanation
from roughevalkit.files.output import write_file
from roughevalkit.ranking.results import RankConsensus, RankScore
from roughevalkit.render import agreement, campaign, explanation, ranking, resolution, scores, sweep
from roughevalkit.render.comparison import comparison_report
from roughevalkit.render.consistency import consistency_report
from roughevalkit.render.formats import FORMATS, Report, format_of
from roughevalkit.render.notebook import to_notebook
from roughevalkit.render.score_table import table_campaign_report
from roughevalkit.resolving.result import Resolution
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.sweep_result import Sweep


@singledispatch
def report_of(found: object) -> Report:
    raise TypeError(f"a {type(found).__name__} has no report")


report_of.register(Result, scores.score_report)
report_of.register(Sweep, sweep.sweep_report)
report_of.register(Campaign, campaign.campaign_report)
report_of.register(TableCampaign, table_campaign_report)
report_of.register(Comparison, comparison_report)
report_of.register(Consistency, consistency_report)
report_of.register(AgreementResult, agreement.agreement_report)
report_of.register(Explanation, explanation.short_report)
report_of.register(Resolution, resolution.resolution_report)
report_of.register(RankScore, ranking.rank_score_report)
report_of.register(RankConsensus, ranking.consensus_report)


def display(found: object, in_notebook: bool) -> str:
    report = report_of(found)
    if in_notebook and report.blocks:
        return to_notebook(report.blocks())
    return report.text("terminal").removesuffix("\n")


def write_report(
    campaign: Campaign | TableCampaign | AgreementResult | Comparison | Consistency,
    path: str | os.PathLike[str],
) -> None:
    """Save a result as `.html`, `.json`, `.csv`, `.md` or `.tex`, by the name."""
    report, chosen = report_of(campaign), format_of(os.fspath(path))
    if chosen is None or chosen not in report.formats:
        known = " ".join(end for name in report.formats for end in FORMATS[name].extensions)
        raise OptionError(f"{os.fspath(path)}: the name must end in one of {known}")
    write_file(path, report.text(chosen))
