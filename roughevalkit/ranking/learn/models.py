"""Fits copies of the caller's estimator, and reads numbers from whichever method they have."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.utils import _safe_indexing, get_tags

from roughevalkit.arrays import Floats, Ints
from roughevalkit.errors import InputError, OptionError

Reading = Callable[[Any, Any], Floats]
"""From a fitted model and X to a number for each row."""


def check_estimator(estimator: Any) -> None:
    if not isinstance(estimator, BaseEstimator) or (
        get_tags(estimator).estimator_type not in ("classifier", "regressor", None)
    ):
        raise OptionError(f"estimator is {estimator!r}; give a classifier or a regressor")
    # A bootstrap sample of a kernel's rows is square too, so the estimator would not notice.
    if get_tags(estimator).input_tags.pairwise:
        raise OptionError("a precomputed kernel or distance cannot be resampled; give features")


def refuse_class_weights(estimator: Any) -> None:
    """For models that see other classes than the caller's, where a weight would go astray."""
    for name, value in estimator.get_params().items():
        if name.rpartition("__")[2] == "class_weight" and isinstance(value, dict):
            raise OptionError(
                f"{name} names classes, but each model sees only 0 (worse) and 1 (better); "
                "use 'balanced'"
            )


def row_count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: Ints | None = None) -> Any:
    """A copy, also of all rows: a step with `copy=False` overwrites what it is given."""
    return _safe_indexing(X, np.arange(row_count(X)) if rows is None else rows)


def fit_copy(estimator: Any, X: Any, y: Any, seed: int) -> Any:
    model = clone(estimator)
    seeded = [name for name in model.get_params() if name.rpartition("__")[2] == "random_state"]
    model.set_params(**dict.fromkeys(seeded, seed))
    model.fit(X, y)
    return model


def strength(model: Any, X: Any) -> Floats:
    """Grows with the belief in class 1. Margins come first, since probabilities round to 1."""
    if hasattr(model, "decision_function"):
        return _per_row(model.decision_function(X), X)
    if hasattr(model, "predict_proba"):
        return chance(model, X)
    return _per_row(model.predict(X), X)


def chance(model: Any, X: Any) -> Floats:
    """The belief in class 1, from 0 to 1."""
    if hasattr(model, "predict_proba"):
        return _per_row(model.predict_proba(X)[:, 1], X)
    found = strength(model, X)
    return np.asarray(expit(found) if hasattr(model, "decision_function") else found.clip(0, 1))


def estimate(model: Any, X: Any) -> Floats:
    """A regression or a probability, to average over members. Margins have no common scale."""
    return strength(model, X) if is_regressor(model) else chance(model, X)


def _per_row(given: Any, X: Any) -> Floats:
    values = np.asarray(given, dtype=np.float64).ravel()
    if len(values) != row_count(X) or not np.isfinite(values).all():
        raise InputError("the estimator must predict one finite number for each row of X")
    return values
