"""Prediction for the rankers that order the rows of X among themselves."""

from __future__ import annotations

from typing import Any

import numpy as np

from roughevalkit.arrays import Floats, is_pandas
from roughevalkit.errors import InputError
from roughevalkit.ranking.inputs import item_list
from roughevalkit.ranking.learn.ensemble import BootstrapRanker
from roughevalkit.ranking.learn.models import estimate, row_count
from roughevalkit.ranking.order import Names, PartialOrder
from roughevalkit.ranking.preferences import Preferences

_ROUNDING = 1e-12


class RowRanker(BootstrapRanker):
    """The rows are named by `items`, else by a pandas index, else by their positions."""

    def predict(self, X: Any, items: Names = None) -> PartialOrder:
        """The order of the rows at α*, or at `threshold` if that is stricter."""
        return self._order(self.predict_preferences(X, items))

    def predict_preferences(self, X: Any, items: Names = None) -> Preferences:
        """For each pair of rows, the share of the members that put one above the other."""
        scores, names = self._member_scores(X), _names(X, items)
        return Preferences.from_rankings(
            [PartialOrder.from_scores(_restore_ties(own), names) for own in scores], names
        )

    def predict_total(self, X: Any, items: Names = None) -> PartialOrder:
        """The order by `decision_function`: bagging with no abstention, but for equal scores."""
        # Probabilities round to 0 and 1, and such ties would be abstentions. Margins break them.
        keys = [self.decision_function(X), _restore_ties(self._member_scores(X).mean(axis=0))]
        ranks = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
        return PartialOrder.from_scores(ranks, _names(X, items))

    def decision_function(self, X: Any) -> Floats:
        """For each row, the members' mean of probabilities or regressions. Higher is better."""
        return _restore_ties(self._member_scores(X, estimate).mean(axis=0))

    def _predict_positions(self, X: Any) -> PartialOrder:
        return self.predict(X, range(row_count(X)))


def index_of(X: Any) -> Any:
    """The pandas index, unless it only counts the rows."""
    if not (is_pandas(X, "DataFrame") or is_pandas(X, "Series")):
        return None
    return None if X.index.tolist() == list(range(len(X))) else X.index


def _names(X: Any, items: Names) -> Any:
    if items is None and (items := index_of(X)) is not None and not items.is_unique:
        raise InputError("the index of X names a row twice; reset it, or give `items`")
    return item_list(items, row_count(X))


def _restore_ties(scores: Floats) -> Floats:
    """A matrix product can give equal rows different last digits, which must not count as votes."""
    distinct, which = np.unique(scores, return_inverse=True)
    is_new = np.append(True, np.diff(distinct) > _ROUNDING * np.abs(distinct[1:]))
    return np.asarray(distinct[is_new][np.cumsum(is_new) - 1][which])
