"""Label ranking by pairwise comparison: each row gets its own order of the same labels."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.sparse.csgraph import connected_components, laplacian

from roughevalkit.arrays import Floats, Ints, Mask, ints
from roughevalkit.errors import InputError
from roughevalkit.ranking.learn import models
from roughevalkit.ranking.learn.ensemble import BootstrapRanker, check_lengths
from roughevalkit.ranking.learn.rankings import read_rankings
from roughevalkit.ranking.measures import MeanAgreement, mean_agreement
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.preferences import Preferences

# Equal sums of votes differ in their last digits when added in another order.
_DECIMALS = 10


@dataclass(eq=False, repr=False, kw_only=True)
class LabelRanker(BootstrapRanker):
    """Learns from rows with a ranking of labels, and orders the labels for each new row.

    `y` has a column per label that holds its position: 1 is best, equal is a tie, and NaN is not
    ranked. Or it is a list of PartialOrders. `labels` names the columns of an array.

    Attributes: `labels_`; `estimators_`, the members.
    """

    labels: Sequence[Hashable] | None = None

    def fit(self, X: Any, y: Any) -> Self:
        X = self._start_fit(X)
        models.refuse_class_weights(self.estimator)
        names, precedes = read_rankings(y, self.labels)
        check_lengths(X, len(precedes))
        if not precedes.any():
            raise InputError("no row of y puts one label above another")
        self.labels_ = tuple(names)
        if len(apart := np.flatnonzero(~_linked(np.asarray(precedes.any(axis=0)))[0])):
            warnings.warn(
                f"no ranking in y links the labels {names[0]!r} and {names[apart[0]]!r}, even "
                "through others; such labels stay incomparable",
                stacklevel=2,
            )
        self._fit_members(partial(_fit_member, self.estimator, X, precedes), len(precedes))
        return self

    def predict(self, X: Any) -> list[PartialOrder]:
        """Each row's order of the labels at its α*, or at `threshold` if that is stricter."""
        return [self._order(preferences) for preferences in self._preferences(X)]

    def predict_preferences(self, X: Any) -> list[Preferences]:
        """For each row, the share of the members that put one label above another."""
        return list(self._preferences(X))

    def predict_total(self, X: Any) -> list[PartialOrder]:
        """The orders by `decision_function`: bagging with no abstention, but for equal scores."""
        return [PartialOrder.from_scores(row, self.labels_) for row in self.decision_function(X)]

    def decision_function(self, X: Any) -> Floats:
        """The members' mean score for each row and each of `labels_`. Higher is better."""
        return np.asarray(self._member_scores(X).mean(axis=0).round(_DECIMALS))

    def evaluate(self, X: Any, y: Any) -> MeanAgreement:
        """CR and CP of each row, and their means."""
        predicted = self.predict(X)
        names, precedes = read_rankings(y, self.labels_)
        check_lengths(X, len(precedes))
        return mean_agreement(predicted, [PartialOrder.from_matrix(x, names) for x in precedes])

    def _preferences(self, X: Any) -> Iterator[Preferences]:
        scores = self._member_scores(X).swapaxes(0, 1)
        linked = np.stack([_linked(member.compared) for member in self.estimators_])
        for own in scores:
            votes = (own[:, :, None] - own[:, None, :] > 10.0**-_DECIMALS) & linked
            yield Preferences.from_matrix(votes.sum(axis=0), self.labels_, voters=len(linked))


@dataclass(frozen=True)
class LabelMember:
    models: dict[tuple[int, int], Any]
    """By pair of labels that the sample orders both ways, a model of whether the first wins."""
    wins: Mask
    """True where the row's label precedes the column's somewhere in the sample."""

    @property
    def compared(self) -> Mask:
        return self.wins | self.wins.T

    def scores(self, X: Any) -> Floats:
        """The scores whose differences fit the pairs' margins best, by least squares.

        With every pair compared they rise with the sum of soft votes. Otherwise that sum would
        favour the labels that were compared with many weak ones.
        """
        net_wins = self.wins.sum(axis=1) - self.wins.sum(axis=0)
        margins = np.tile(net_wins.astype(np.float64), (models.row_count(X), 1))
        for (first, second), model in self.models.items():
            margin = 2 * models.chance(model, models.take_rows(X)) - 1
            margins[:, first] += margin
            margins[:, second] -= margin
        meetings = laplacian(self.compared.astype(np.float64))
        return np.asarray(margins @ np.linalg.pinv(meetings, rtol=1e-9, hermitian=True))


def _fit_member(estimator: Any, X: Any, precedes: Mask, sample: Ints, seed: int) -> LabelMember:
    own = precedes[sample]
    wins = np.asarray(own.any(axis=0))
    fitted = {}
    for first, second in combinations(range(len(wins)), 2):
        if wins[first, second] and wins[second, first]:
            won = own[:, first, second]
            decided = won | own[:, second, first]
            rows = models.take_rows(X, sample[decided])
            fitted[first, second] = models.fit_copy(estimator, rows, ints(won[decided]), seed)
    return LabelMember(fitted, wins)


def _linked(compared: Mask) -> Mask:
    """True for two labels that a path of comparisons joins. Other scores share no scale."""
    group = connected_components(compared, directed=False)[1]
    return np.asarray(group[:, None] == group)
