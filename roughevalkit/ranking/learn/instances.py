"""Instance ranking: rows of higher classes should come first."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import is_regressor

from roughevalkit.arrays import Floats, Ints, ints
from roughevalkit.errors import InputError
from roughevalkit.ranking.inputs import item_list
from roughevalkit.ranking.learn import models
from roughevalkit.ranking.learn.ensemble import check_lengths
from roughevalkit.ranking.learn.models import Reading, strength
from roughevalkit.ranking.learn.rows import RowRanker
from roughevalkit.ranking.measures import Agreement, agreement

_MOST_CLASSES = 100


@dataclass(eq=False, repr=False, kw_only=True)
class InstanceRanker(RowRanker):
    """Learns from rows with ordered classes, and orders new rows where its members agree.

    Higher numbers are better, and so are later categories of an ordered Categorical. Other
    classes need `best_first`, the list of them all.

    Attributes: `classes_`, those seen, worst first; `estimators_`, the members.
    """

    best_first: Sequence[Hashable] | None = None

    def fit(self, X: Any, y: Any) -> Self:
        X = self._start_fit(X)
        self._listed = self._listed_classes(y)
        self.classes_, grades = _grades(y, self._listed)
        check_lengths(X, len(grades))
        top = len(self.classes_) - 1
        if not top:
            raise InputError("y holds one class only; ranking needs two or more")
        if top >= _MOST_CLASSES and not is_regressor(self.estimator):
            raise InputError(f"y holds {top + 1} classes; for over {_MOST_CLASSES} use a regressor")
        if self.classes_.tolist() != [0, 1]:
            models.refuse_class_weights(self.estimator)
        # A sample must hold the lowest and the highest class, so that every model sees both a 0
        # and a 1. At least 2 draws in 5 do.
        self._fit_members(
            partial(_fit_member, self.estimator, X, grades),
            len(grades),
            is_usable=lambda sample: bool(np.ptp(grades[sample]) == top),
        )
        return self

    def evaluate(self, X: Any, y: Any) -> Agreement:
        """CR and CP on the pairs of rows from different classes."""
        predicted = self._predict_positions(X)
        grades = _grades(y, self._listed)[1]
        check_lengths(X, len(grades))
        return agreement(predicted, grades)

    def _listed_classes(self, y: Any) -> list[Hashable] | None:
        """Worst first, if anything states their order."""
        if isinstance(self.best_first, str | set | frozenset):
            raise InputError("`best_first` must be a list of the classes")
        if self.best_first is not None:
            return list(item_list(self.best_first))[::-1]
        kind = getattr(y, "dtype", None)
        is_ordered = isinstance(kind, pd.CategoricalDtype) and kind.ordered
        return list(y.dtype.categories) if is_ordered else None


def _grades(y: Any, worst_first: list[Hashable] | None) -> tuple[Any, Ints]:
    """The classes that occur, worst first, and the position of each row's class among them."""
    column = np.asarray(y, dtype=object)
    if column.ndim != 1:
        raise InputError("y must be a flat list with one class for each row")
    if (missing := pd.isna(column)).any():
        raise InputError(f"y has no class at position {missing.argmax()}; drop that row")
    seen = dict.fromkeys(column.tolist())
    if worst_first is None:
        if not all(isinstance(label, Real | np.bool_) for label in seen):
            raise InputError("the classes are no numbers; list them in `best_first`")
        worst_first = sorted(seen)
    elif unknown := [label for label in seen if label not in worst_first]:
        raise InputError(f"class {unknown[0]!r} is not in `best_first`; add it")
    grade = {label: n for n, label in enumerate(x for x in worst_first if x in seen)}
    return np.array(list(grade)), ints([grade[label] for label in column])


@dataclass(frozen=True)
class InstanceMember:
    models: list[Any]
    """A regressor of the class's position, or a classifier for each split into low and high."""

    def scores(self, X: Any, read: Reading = strength) -> Floats:
        if len(self.models) == 1:
            return read(self.models[0], models.take_rows(X))
        # The chances of lying above each split add up to the expected position of the class.
        above = [models.chance(model, models.take_rows(X)) for model in self.models]
        return np.asarray(np.sum(above, axis=0))


def _fit_member(estimator: Any, X: Any, grades: Ints, sample: Ints, seed: int) -> InstanceMember:
    own = grades[sample]
    targets = [own] if is_regressor(estimator) else [ints(own > low) for low in range(own.max())]
    return InstanceMember(
        [models.fit_copy(estimator, models.take_rows(X, sample), y, seed) for y in targets]
    )
