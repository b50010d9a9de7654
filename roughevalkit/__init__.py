"""Scores ambiguous annotations, with exact bounds over every way of resolving them."""

import importlib
from typing import TYPE_CHECKING, Any

from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.version import __version__

if TYPE_CHECKING:
    from roughevalkit import ranking, rough
    from roughevalkit.agreement.result import AgreementResult
    from roughevalkit.api.agreement import agree
    from roughevalkit.api.auditing import consistency
    from roughevalkit.api.campaigns import campaign
    from roughevalkit.api.comparing import compare
    from roughevalkit.api.explaining import explain
    from roughevalkit.api.memory import score_sets, score_spans, score_tags
    from roughevalkit.api.ranking import rank_consensus, rank_score
    from roughevalkit.api.reading import read, validate
    from roughevalkit.api.resolving import resolve
    from roughevalkit.api.score_tables import campaign_from_scores
    from roughevalkit.api.scoring import score
    from roughevalkit.api.sweeping import sweep
    from roughevalkit.audits.result import Consistency
    from roughevalkit.campaigns.campaign import (
        Campaign,
        Duel,
        Examples,
        InputFile,
        Member,
        Nesting,
        SystemDetails,
        WideChoice,
    )
    from roughevalkit.campaigns.humans import HumanBaseline, ReferenceAgreement, SameTest
    from roughevalkit.campaigns.score_tables.campaign import TableCampaign
    from roughevalkit.campaigns.settings import CampaignSettings
    from roughevalkit.comparisons.result import Comparison
    from roughevalkit.explanations.explanation import Explanation
    from roughevalkit.inputs.annotations import Annotations
    from roughevalkit.problems import Problem
    from roughevalkit.ranking.results import RankConsensus, RankScore
    from roughevalkit.render.plots import campaign_figures, plot_sweep, plot_triangle
    from roughevalkit.render.report import write_report
    from roughevalkit.resolving.result import Resolution
    from roughevalkit.scoring.inputs_read import InputRead
    from roughevalkit.scoring.result import AlphaTp, Counts, Decision, Range, Result, Scores
    from roughevalkit.scoring.sweep_result import Sweep

__all__ = [
    "AgreementResult",
    "AlphaTp",
    "Annotations",
    "Campaign",
    "CampaignSettings",
    "Comparison",
    "Consistency",
    "Counts",
    "Decision",
    "Duel",
    "Examples",
    "Explanation",
    "HumanBaseline",
    "InputError",
    "InputFile",
    "InputRead",
    "Member",
    "Nesting",
    "OptionError",
    "Problem",
    "Range",
    "RankConsensus",
    "RankScore",
    "ReferenceAgreement",
    "Resolution",
    "Result",
    "RoughEvalError",
    "SameTest",
    "Scores",
    "Sweep",
    "SystemDetails",
    "TableCampaign",
    "WideChoice",
    "__version__",
    "agree",
    "campaign",
    "campaign_figures",
    "campaign_from_scores",
    "compare",
    "consistency",
    "explain",
    "plot_sweep",
    "plot_triangle",
    "rank_consensus",
    "rank_score",
    "ranking",
    "read",
    "resolve",
    "rough",
    "score",
    "score_sets",
    "score_spans",
    "score_tags",
    "sweep",
    "validate",
    "write_report",
]

# Names load on first use, so that `--help` does not wait for numpy.
_HOMES = {
    "inputs.annotations": "Annotations",
    "agreement.result": "AgreementResult",
    "api.agreement": "agree",
    "api.auditing": "consistency",
    "audits.result": "Consistency",
    "api.campaigns": "campaign",
    "api.score_tables": "campaign_from_scores",
    "campaigns.score_tables.campaign": "TableCampaign",
    "api.comparing": "compare",
    "comparisons.result": "Comparison",
    "api.memory": "score_sets score_spans score_tags",
    "api.ranking": "rank_consensus rank_score",
    "ranking.results": "RankConsensus RankScore",
    "api.reading": "read validate",
    "api.resolving": "resolve",
    "resolving.result": "Resolution",
    "api.explaining": "explain",
    "api.scoring": "score",
    "api.sweeping": "sweep",
    "scoring.sweep_result": "Sweep",
    "campaigns.campaign": (
        "Campaign Duel Examples InputFile Member Nesting SystemDetails WideChoice"
    ),
    "campaigns.humans": "HumanBaseline ReferenceAgreement SameTest",
    "campaigns.settings": "CampaignSettings",
    "problems": "Problem",
    "render.plots": "campaign_figures plot_sweep plot_triangle",
    "render.report": "write_report",
    "explanations.explanation": "Explanation",
    "scoring.inputs_read": "InputRead",
    "scoring.result": "AlphaTp Counts Decision Range Result Scores",
}
_PACKAGES = ("ranking", "rough")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
