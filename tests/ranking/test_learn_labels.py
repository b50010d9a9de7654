from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from roughevalkit.errors import InputError
from roughevalkit.ranking import PartialOrder
from roughevalkit.ranking.learn import LabelRanker

RANDOM = np.random.default_rng(2)
X = RANDOM.normal(size=(40, 4))
Y = (-X - RANDOM.normal(size=X.shape)).argsort().argsort() + 1


def ranker(**options):
    return LabelRanker(Ridge(), random_state=0, **options)


def learnt_pairs(chains, **options):
    y = [PartialOrder.from_chains([chain]) for chain in chains] * (40 // len(chains))
    return set(ranker(**options).fit(X, y).predict(X[:1])[0].pairs())


def test_a_member_ranks_by_the_sum_of_soft_votes():
    votes = np.zeros(Y.shape)
    for a, b in combinations(range(4), 2):
        chances = LogisticRegression().fit(X, Y[:, a] < Y[:, b]).predict_proba(X)
        votes[:, [b, a]] += chances
    single = LabelRanker(LogisticRegression(), n_estimators=1, bootstrap=False).fit(X, Y)
    assert (
        single.predict(X) == single.predict_total(X) == list(map(PartialOrder.from_scores, votes))
    )


def test_preferences_are_the_shares_of_the_members():
    fitted = ranker().fit(X, Y)
    scores = np.array([member.scores(X) for member in fitted.estimators_])
    shares = (scores[..., None] > scores[..., None, :]).mean(axis=0)
    preferences = fitted.predict_preferences(X)
    assert np.array([own.matrix() for own in preferences]) == pytest.approx(shares)
    assert fitted.predict(X) == [own.order() for own in preferences]
    assert 0.8 < fitted.evaluate(X, Y).cp < 1


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(Y, columns=list("abcd"))
    fitted = ranker().fit(X, frame)
    assert fitted.labels_ == tuple("abcd")
    assert fitted.predict(X) == ranker(labels=list("abcd")).fit(X, Y).predict(X)
    assert fitted.score(X, frame[list("dcab")]) == fitted.score(X, Y)
    with pytest.raises(InputError, match="unknown label 'e'"):
        fitted.score(X, frame.rename(columns={"a": "e"}))


def test_gaps_and_ties_train_only_on_the_rows_that_order_the_pair():
    y = Y[:, :2].astype(float)
    y[:10, 0], y[10:20] = np.nan, 1
    single = ranker(n_estimators=1, bootstrap=False)
    expected = single.fit(X[20:], y[20:]).decision_function(X)
    for form in (y, pd.DataFrame(y).astype("Int64")):
        assert single.fit(X, form).decision_function(X) == pytest.approx(expected)
    assert single.evaluate(X, y).undefined_cp == 20
    assert single.score(X, y) == single.score(X[20:], y[20:])


def test_a_pair_with_one_class_in_a_sample_votes_for_that_class():
    y = np.array([[2, 1]] * 39 + [[1, 2]])
    fitted = LabelRanker(LogisticRegression(), random_state=0).fit(X, y)
    assert {len(member.models) for member in fitted.estimators_} == {0, 1}
    assert fitted.predict_preferences(np.zeros((1, 4)))[0].support(1, 0) == 1


def test_labels_that_always_tie_are_incomparable():
    fitted = ranker().fit(X, Y[:, [0, 1, 2, 3, 0]])
    orders = fitted.predict(X) + fitted.predict_total(X)
    assert not any(order.comparable(0, 4) for order in orders)


def test_many_weak_rivals_do_not_lift_a_label_above_its_better():
    found = learnt_pairs([["x", "y"], ["y", "p"], ["y", "q"], ["y", "r"]])
    assert found == {("x", "y")} | {(high, low) for high in "xy" for low in "pqr"}


def test_labels_that_no_ranking_links_stay_incomparable():
    with pytest.warns(UserWarning, match="links the labels 'a' and 'c'"):
        found = learnt_pairs([["a", "b"], ["c", "d"]], labels=list("abcde"))
    assert found == {("a", "b"), ("c", "d")}


def test_a_member_that_never_saw_a_label_does_not_vote_on_it():
    y = np.array([[2, 3, np.nan]] * 39 + [[2, 3, 1]])
    preferences = ranker().fit(X, y).predict_preferences(X[:1])[0]
    assert 0 < preferences.support(2, 0) == preferences.support(2, 1) < 1
    assert preferences.support(0, 2) == 0


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y - 1, "where 1 is best"),
        (Y == 1, "where 1 is best"),
        (np.where(Y == 4, -1, Y), "not ranked with NaN"),
        (np.ones((40, 3)), "no row of y"),
        (Y[:, 0], "matrix of numbers"),
        ([["a", "b"]] * 40, "matrix of numbers"),
    ],
)
def test_bad_rankings(y, message):
    with pytest.raises(InputError, match=message):
        ranker().fit(X, y)
