import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from roughevalkit.errors import InputError
from roughevalkit.ranking import agreement
from roughevalkit.ranking.learn import InstanceRanker

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(50, 4))
Y = (X[:, 0] + RANDOM.normal(size=50) > 0).astype(int)
LINE = np.arange(9.0)[:, None]
GRADES = ["poor"] * 3 + ["fair"] * 3 + ["top"] * 3


def ranker(estimator=None, **options):
    estimator = LogisticRegression() if estimator is None else estimator
    return InstanceRanker(estimator, random_state=0, **options)


def test_preferences_are_the_shares_of_the_members():
    fitted = ranker().fit(X, Y)
    scores = np.array([member.models[0].decision_function(X) for member in fitted.estimators_])
    shares = (scores[:, :, None] > scores[:, None, :]).mean(axis=0)
    assert fitted.predict_preferences(X).matrix() == pytest.approx(shares)
    assert fitted.predict(X) == fitted.predict_preferences(X).order()
    assert not fitted.predict(X).is_total
    assert fitted.decision_function(X) == pytest.approx(expit(scores).mean(axis=0))
    assert fitted.predict_total(X).is_total
    found = fitted.evaluate(X, Y)
    assert fitted.score(X, Y) == pytest.approx(found.cr * found.cp)


def test_one_member_without_bootstrap_is_the_plain_model():
    area = roc_auc_score(Y, LogisticRegression().fit(X, Y).decision_function(X))
    found = ranker(n_estimators=1, bootstrap=False).fit(X, Y).evaluate(X, Y)
    assert (found.cr, found.cp) == pytest.approx((2 * area - 1, 1))


@pytest.mark.parametrize(
    "estimator", [LogisticRegression(), SVC(kernel="linear"), LinearRegression()]
)
def test_classes_follow_the_stated_order(estimator):
    fitted = ranker(estimator, best_first=["top", "unseen", "fair", "poor"]).fit(LINE, GRADES)
    assert fitted.classes_.tolist() == ["poor", "fair", "top"]
    assert list(fitted.predict([[1], [7], [4]]).maximal_chains()) == [(1, 2, 0)]
    assert fitted.score([[1], [7], [4]], ["poor", "top", "unseen"]) == 1


def test_best_first_can_put_low_numbers_first():
    assert ranker(best_first=[0, 1]).fit(X, Y).predict(X) == ranker().fit(X, 1 - Y).predict(X)


def test_an_ordered_categorical_states_the_order():
    y = pd.Series(pd.Categorical(GRADES, ["poor", "fair", "top"], ordered=True))
    assert ranker().fit(LINE, y).score(LINE, GRADES) == 1


@pytest.mark.parametrize(
    ("y", "best_first", "message"),
    [
        (GRADES, None, "list them in `best_first`"),
        (pd.Categorical(GRADES), None, "list them in `best_first`"),
        (list("111999222"), None, "list them in `best_first`"),
        (GRADES, ["top", "poor"], "'fair' is not in"),
        (GRADES, {"top", "fair", "poor"}, "must be a list"),
        ([1] * 9, None, "one class only"),
        ([0, 1, np.nan] * 3, None, "no class at position 2"),
        (np.ones((9, 2)), None, "flat list"),
    ],
)
def test_bad_classes(y, best_first, message):
    with pytest.raises(InputError, match=message):
        ranker(best_first=best_first).fit(LINE, y)


def test_continuous_targets_need_a_regressor():
    line = np.arange(200.0)[:, None]
    assert ranker(LinearRegression()).fit(line, line.ravel() / 7).score(line, line.ravel()) == 1
    with pytest.raises(InputError, match="use a regressor"):
        ranker().fit(line, line.ravel() / 7)


@pytest.mark.parametrize("y", [[False] * 8 + [True], [0, 0, 0, 0, 1, 2, 2, 2, 2], [0, *[1] * 7, 2]])
def test_every_member_votes_rightly_when_a_class_has_one_row(y):
    preferences = ranker(n_estimators=15).fit(LINE, y).predict_preferences([[0], [8]])
    assert preferences.support(1, 0) == 1


def test_equal_rows_are_incomparable():
    wide = RANDOM.normal(size=(40, 37))
    fitted = ranker().fit(wide, wide[:, 0] > 0)
    for row in wide[:8]:
        copies = np.tile(row, (23, 1))
        assert not fitted.predict_preferences(copies).matrix().any()
        assert fitted.predict_total(copies).pair_count == 0


def test_probabilities_that_round_to_one_still_give_a_total_order():
    fitted, far = ranker().fit(LINE, LINE.ravel() > 4), [[500], [700], [600]]
    assert fitted.decision_function(far).tolist() == [1, 1, 1]
    assert list(fitted.predict_total(far).maximal_chains()) == [(1, 2, 0)]
    assert fitted.predict(far) == fitted.predict_total(far)


def test_abstaining_on_everything_scores_zero():
    fitted = ranker(DummyClassifier()).fit(X, Y)
    assert math.isnan(fitted.evaluate(X, Y).cr)
    assert fitted.score(X, Y) == 0
    assert math.isnan(fitted.score(X, np.ones(50)))


def test_a_pandas_index_names_the_rows():
    frame = pd.DataFrame(X, index=RANDOM.permutation(50))
    y = pd.Series(Y, index=frame.index)
    fitted = ranker().fit(frame, y)
    assert fitted.predict(frame).items == tuple(frame.index)
    assert agreement(fitted.predict(frame), y) == fitted.evaluate(frame, y) == fitted.evaluate(X, Y)
    repeated = frame.set_axis([7] * 50)
    assert fitted.score(repeated, y) == fitted.score(frame, y)
    with pytest.raises(InputError, match="names a row twice"):
        fitted.predict(repeated)


def test_text_reaches_a_pipeline_as_it_is():
    fitted = ranker(make_pipeline(CountVectorizer(), LogisticRegression()))
    fitted.fit(["good film", "bad film", "good book", "bad book"] * 3, [1, 0] * 6)
    assert fitted.predict(["bad", "good"], items=["b", "g"]).hasse() == [("g", "b")]
