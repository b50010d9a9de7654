"""CR and CP for the `scoring` argument of scikit-learn's model selection."""

from __future__ import annotations

from typing import Any

from sklearn.pipeline import Pipeline

from roughevalkit.errors import OptionError
from roughevalkit.ranking.learn.ensemble import BootstrapRanker
from roughevalkit.ranking.measures import Agreement, MeanAgreement


def cr_scorer(model: Any, X: Any, y: Any) -> float:
    """Correctness of a fitted ranker, or of a pipeline or a search that ends in one."""
    return _evaluate(model, X, y).cr


def cp_scorer(model: Any, X: Any, y: Any) -> float:
    """Completeness of a fitted ranker, or of a pipeline or a search that ends in one."""
    return _evaluate(model, X, y).cp


def _evaluate(model: Any, X: Any, y: Any) -> Agreement | MeanAgreement:
    if isinstance(model, BootstrapRanker):
        return model.evaluate(X, y)
    if isinstance(model, Pipeline):
        return _evaluate(model[-1], model[:-1].transform(X) if len(model) > 1 else X, y)
    if hasattr(model, "best_estimator_"):
        return _evaluate(model.best_estimator_, X, y)
    raise OptionError(f"{type(model).__name__} is no fitted ranker, and does not end in one")
