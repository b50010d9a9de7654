"""`rank_consensus` and `rank_score`: the `rank` commands as functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from roughevalkit.files.source import StrPath
from roughevalkit.inputs.rankings import RankJob, Threshold
from roughevalkit.ranking.results import RankConsensus, RankScore

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame"


def rank_consensus(
    file: Input,
    *,
    threshold: Threshold = None,
    confidence: float | None = None,
    unranked: str = "incomparable",
    encoding: str | None = None,
    input_format: str | None = None,
) -> RankConsensus:
    """The partial order that the votes of a file or DataFrame support, at α* or above.

    With `confidence`, a sign test among the votes that compared a pair orders it instead. That
    suits pairwise votes, where some pairs meet far more often than others.
    """
    return RankJob(threshold, unranked, encoding, input_format).consensus(file, confidence)


def rank_score(
    pred: Input,
    truth: Input,
    *,
    threshold: Threshold = None,
    unranked: str = "incomparable",
    encoding: str | None = None,
    input_format: str | None = None,
) -> RankScore:
    """Correctness and completeness of a predicted order, from files or DataFrames.

    Each order is the transitive closure of its lines. If `pred` has several rankers, or if
    `threshold` is given, it is the consensus of its votes.
    """
    return RankJob(threshold, unranked, encoding, input_format).score(pred, truth)
