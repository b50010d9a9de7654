"""Object ranking: learns from pairs of rows of which one is preferred."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, check_random_state

from roughevalkit.arrays import Floats, Ints, batches, filled
from roughevalkit.errors import InputError
from roughevalkit.ranking.learn import models
from roughevalkit.ranking.learn.pairs import read_pairs
from roughevalkit.ranking.learn.rows import RowRanker
from roughevalkit.ranking.measures import Agreement

_MOST_RIVALS = 64
_CELLS_PER_BATCH = 1_000_000


class ObjectRanker(RowRanker):
    """Learns from preferences between rows, and orders new rows where its members agree.

    `X` holds numbers. `y` lists (better, worse) positions of rows, or comes from `pair_targets`.
    Pairs may repeat and contradict each other. The bootstrap resamples the pairs.

    Attributes: `estimators_`, the members.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X = self._start_fit(X)
        models.refuse_class_weights(self.estimator)
        pairs = read_pairs(X, y)
        if not len(pairs):
            raise InputError("y holds no pair of the rows of X")
        table = _numeric(X)
        # All members face the same rivals, so that they differ only in what they learnt.
        rivals = check_random_state(self.random_state).permutation(np.unique(pairs))
        fit_member = partial(_fit_member, self.estimator, table, pairs, rivals[:_MOST_RIVALS])
        self._fit_members(fit_member, len(pairs))
        return self

    def evaluate(self, X: Any, y: Any) -> Agreement:
        """CR and CP on the pairs as listed: a repeat counts again, and none is inferred."""
        precedes = self._predict_positions(X).matrix()
        better, worse = read_pairs(X, y).T
        right, wrong = precedes[better, worse].sum(), precedes[worse, better].sum()
        return Agreement(int(right), int(wrong), len(better))


@dataclass(frozen=True)
class ObjectMember:
    model: Any
    """Predicts whether the first of two objects is preferred."""
    rivals: Any
    """Training objects. Comparing with fixed ones makes a ranking of any pairwise model."""

    def scores(self, X: Any, read: models.Reading = models.strength) -> Floats:
        """The mean lead over the rivals."""
        table = _numeric(X)
        table = _stored_like(self.rivals, table)
        count, width = self.rivals.shape
        found = []
        for batch in batches(filled(table.shape[0], count * width), _CELLS_PER_BATCH):
            rows = np.arange(batch.start, batch.stop)
            rivals = self.rivals[np.tile(range(count), len(rows))]
            features = _pair_features(table[rows.repeat(count)], rivals)
            ahead, behind = read(self.model, features).reshape(2, len(rows), count)
            found.append((ahead - behind).mean(axis=1))
        return np.concatenate(found)


def _fit_member(
    estimator: Any, table: Any, pairs: Ints, rivals: Ints, sample: Ints, seed: int
) -> ObjectMember:
    better, worse = pairs[sample].T
    won = np.repeat([1, 0], len(sample))
    model = models.fit_copy(estimator, _pair_features(table[better], table[worse]), won, seed)
    return ObjectMember(model, table[rivals])


def _pair_features(first: Any, second: Any) -> Any:
    """A row for each pair and then for each reversed pair, so that both classes always occur.

    A linear model needs only the difference. The sum tells other models where the pair lies,
    without which they cannot learn that a middle value is best.
    """
    difference, total = first - second, first + second
    blocks = [[difference, total], [-difference, total]]
    return sparse.bmat(blocks, format="csr") if sparse.issparse(first) else np.block(blocks)


def _numeric(X: Any) -> Any:
    """Floats, since a difference of unsigned integers wraps round."""
    return check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite="allow-nan")


def _stored_like(example: Any, table: Any) -> Any:
    if sparse.issparse(example):
        return type(example)(table)
    return table.toarray() if sparse.issparse(table) else table
