import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.tree import DecisionTreeClassifier

from roughevalkit.errors import InputError
from roughevalkit.ranking import Agreement, agreement
from roughevalkit.ranking.learn import ObjectRanker, objects, pair_targets

RANDOM = np.random.default_rng(3)
X = RANDOM.normal(size=(40, 2))
LINE = np.arange(4, dtype=np.uint8)[:, None]
STEPS = [(1, 0), (2, 1), (3, 2)]


def ranker(estimator=None, **options):
    return ObjectRanker(Ridge() if estimator is None else estimator, random_state=0, **options)


def pairs_by(merit):
    return np.argwhere(merit[:, None] > merit)


def test_a_linear_member_ranks_by_the_model_of_differences():
    pairs = pairs_by(X[:, 0] + RANDOM.normal(size=40))
    gaps = X[pairs[:, 0]] - X[pairs[:, 1]]
    plain = Ridge().fit(np.vstack([gaps, -gaps]), np.repeat([1, 0], len(gaps)))
    single = ranker(n_estimators=1, bootstrap=False).fit(X, pairs)
    assert agreement(single.predict(X), plain.predict(X)) == Agreement(780, 0, 780)


def test_a_tree_learns_that_the_middle_is_best():
    fitted = ranker(DecisionTreeClassifier()).fit(X[:, :1], pairs_by(-abs(X[:, 0])))
    assert set(fitted.predict([[-1.5], [0], [1.5]]).pairs()) >= {(1, 0), (1, 2)}


def test_one_pair_is_enough():
    assert ranker(LogisticRegression()).fit(LINE, [(0, 3)]).predict(LINE).hasse() == [
        (0, 1),
        (1, 2),
        (2, 3),
    ]


def test_a_score_depends_on_neither_the_other_rows_nor_the_batches(monkeypatch):
    fitted = ranker().fit(X, pairs_by(X[:, 0]))
    scores = fitted.decision_function(X)
    monkeypatch.setattr(objects, "_CELLS_PER_BATCH", 200)
    assert fitted.decision_function(X[5:12]) == pytest.approx(scores[5:12])


def test_pairs_are_scored_as_listed():
    fitted = ranker().fit(LINE, STEPS)
    assert fitted.evaluate(LINE, [*STEPS, (0, 3), (1, 0)]) == Agreement(4, 1, 5)


def test_a_part_of_the_targets_keeps_the_pairs_within_it():
    frame = pd.DataFrame(LINE, index=list("abcd"))
    y = pair_targets(pd.DataFrame([list("ba"), list("cb"), list("dc"), list("ad")]), frame.index)
    fitted = ranker().fit(frame.iloc[:3], y[:3])
    assert fitted.predict(frame).precedes("d", "a")
    assert fitted.evaluate(frame.iloc[[3, 0, 1]], y[[3, 0, 1]]) == Agreement(1, 1, 2)


def test_plain_pairs_are_refused_beside_an_index():
    with pytest.raises(InputError, match="names or positions"):
        ranker().fit(pd.DataFrame(LINE, index=[3, 1, 0, 2]), STEPS)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([], "no pair"),
        ([(0, 4)], "from 0 to 3"),
        ([(0, -1)], "from 0 to 3"),
        ([(0.5, 1)], "from 0 to 3"),
        ([("a", "b")], "pair_targets"),
        ([(1, 1)], "row 1 is preferred to itself"),
        ([0, 1, 1, 0], "two items"),
        ([{0, 1}], "two items"),
        (None, "list of"),
    ],
)
def test_bad_pairs(pairs, message):
    with pytest.raises(InputError, match=message):
        ranker().fit(LINE, pairs)


@pytest.mark.parametrize(
    ("pair", "message"), [(("a", "z"), "'z' is not among"), ("ab", "two items")]
)
def test_bad_named_pairs(pair, message):
    with pytest.raises(InputError, match=message):
        pair_targets([pair], ["a", "b"])
