"""Scores ambiguous annotations, with exact bounds over every way of resolving them."""

import importlib
from typing import TYPE_CHECKING, Any

from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.version import __version__

if TYPE_CHECKING:
    from roughevalkit import ranking, rough
    from roughevalkit.annotations import Annotations
    from roughevalkit.api.memory import score_sets, score_tags
    from roughevalkit.api.ranking import RankConsensus, RankScore, rank_consensus, rank_score
    from roughevalkit.api.reading import read, validate
    from roughevalkit.api.scoring import explain, score
    from roughevalkit.problems import Problem
    from roughevalkit.scoring.explain import Explanation
    from roughevalkit.scoring.result import AlphaTp, Counts, Decision, Range, Result, Scores

__all__ = [
    "AlphaTp",
    "Annotations",
    "Counts",
    "Decision",
    "Explanation",
    "InputError",
    "OptionError",
    "Problem",
    "Range",
    "RankConsensus",
    "RankScore",
    "Result",
    "RoughEvalError",
    "Scores",
    "__version__",
    "explain",
    "rank_consensus",
    "rank_score",
    "ranking",
    "read",
    "rough",
    "score",
    "score_sets",
    "score_tags",
    "validate",
]

# Names load on first use, so that `--help` does not wait for numpy.
_HOMES = {
    "annotations": ("Annotations",),
    "api.memory": ("score_sets", "score_tags"),
    "api.ranking": ("RankConsensus", "RankScore", "rank_consensus", "rank_score"),
    "api.reading": ("read", "validate"),
    "api.scoring": ("explain", "score"),
    "problems": ("Problem",),
    "scoring.explain": ("Explanation",),
    "scoring.result": ("AlphaTp", "Counts", "Decision", "Range", "Result", "Scores"),
}
_PACKAGES = ("ranking", "rough")


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
