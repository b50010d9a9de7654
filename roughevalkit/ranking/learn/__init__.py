"""Bootstrap ensembles that turn a scikit-learn estimator into a ranker that can abstain."""

try:
    import sklearn  # noqa: F401
except ImportError as fault:
    raise ImportError(
        "roughevalkit.ranking.learn needs scikit-learn: pip install 'roughevalkit[learn]'"
    ) from fault

from roughevalkit.ranking.learn.instances import InstanceRanker
from roughevalkit.ranking.learn.labels import LabelRanker
from roughevalkit.ranking.learn.objects import ObjectRanker
from roughevalkit.ranking.learn.pairs import pair_targets
from roughevalkit.ranking.learn.scorers import cp_scorer, cr_scorer

__all__ = [
    "InstanceRanker",
    "LabelRanker",
    "ObjectRanker",
    "cp_scorer",
    "cr_scorer",
    "pair_targets",
]
