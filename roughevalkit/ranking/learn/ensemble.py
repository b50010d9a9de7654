"""What the three rankers share: the options, the bootstrap, and the threshold."""

from __future__ import annotations

import math
from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.utils import check_random_state, indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from roughevalkit.arrays import Floats, Ints
from roughevalkit.errors import InputError, OptionError
from roughevalkit.ranking.learn.models import check_estimator, row_count
from roughevalkit.ranking.measures import Agreement, MeanAgreement
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.preferences import Preferences


# A dataclass writes the `__init__` that scikit-learn asks for: one that only stores its arguments.
@dataclass(eq=False, repr=False)
class BootstrapRanker(MetaEstimatorMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """Members that are fitted on bootstrap samples, and vote with their rankings.

    A member has a method `scores(X)`, in whose result higher is better.
    """

    estimator: Any
    _: KW_ONLY
    n_estimators: int = 10
    threshold: float | None = None
    bootstrap: bool = True
    random_state: Any = None
    n_jobs: int | None = None
    estimators_: list[Any] = field(init=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")

    @abstractmethod
    def evaluate(self, X: Any, y: Any) -> Agreement | MeanAgreement:
        """CR and CP of the prediction for `X`, against a truth in the form that `fit` takes."""

    def score(self, X: Any, y: Any) -> float:
        """CR × CP, averaged over queries: a search on CR alone would favour abstaining.

        A query with no compared pair counts 0. NaN if the truth orders no pair.
        """
        found = self.evaluate(X, y)
        queries = found.queries.values() if isinstance(found, MeanAgreement) else [found]
        gains = [(x.concordant - x.discordant) / x.comparable for x in queries if x.comparable]
        return math.fsum(gains) / len(gains) if gains else math.nan

    def _start_fit(self, X: Any) -> Any:
        # A fit that fails must not leave the old members beside new classes or labels.
        if hasattr(self, "estimators_"):
            del self.estimators_
        check_estimator(self.estimator)
        if not isinstance(self.n_estimators, Integral) or self.n_estimators < 1:
            raise OptionError(f"n_estimators is {self.n_estimators!r}; it must be 1 or more")
        self._least_support()
        return self._features(X, reset=True)

    def _features(self, X: Any, reset: bool = False) -> Any:
        """Columns are checked, but values are left to the estimator, which may take text."""
        if not reset:
            check_is_fitted(self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if not row_count(X):
            raise InputError("X has no rows")
        return indexable(X)[0]

    def _fit_members(
        self,
        fit_member: Callable[[Ints, int], object],
        size: int,
        is_usable: Callable[[Ints], bool] = lambda sample: True,
    ) -> None:
        """All that is random is drawn here, so that `n_jobs` changes nothing."""
        random = check_random_state(self.random_state)
        tasks: list[Any] = []
        while len(tasks) < self.n_estimators:
            sample = random.randint(size, size=size) if self.bootstrap else np.arange(size)
            if is_usable(sample):
                tasks.append(delayed(fit_member)(sample, int(random.randint(2**31 - 1))))
        self.estimators_ = Parallel(n_jobs=self.n_jobs)(tasks)

    def _member_scores(self, X: Any, *options: Any) -> Floats:
        """The first axis is that of the members."""
        rows = self._features(X)
        tasks = (delayed(member.scores)(rows, *options) for member in self.estimators_)
        return np.stack(Parallel(n_jobs=self.n_jobs, prefer="threads")(tasks))

    def _least_support(self) -> float:
        if self.threshold is None:
            return 0
        if not isinstance(self.threshold, Real) or not 0 < float(self.threshold) <= 1:
            raise OptionError(f"threshold is {self.threshold!r}; it must be above 0 and at most 1")
        return float(self.threshold)

    def _order(self, preferences: Preferences) -> PartialOrder:
        """α* differs from query to query, so the threshold is a floor and never gives a cycle."""
        least = self._least_support()
        return preferences.order(least if least > preferences.threshold else None)


def check_lengths(X: Any, targets: int) -> None:
    if row_count(X) != targets:
        raise InputError(f"X has {row_count(X)} rows and y has {targets}; give one for each")
