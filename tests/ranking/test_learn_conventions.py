"""What all three rankers owe to scikit-learn's conventions."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from roughevalkit.errors import InputError, OptionError
from roughevalkit.ranking.learn import (
    InstanceRanker,
    LabelRanker,
    ObjectRanker,
    cp_scorer,
    cr_scorer,
    pair_targets,
)

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3))
MERIT = X[:, 0] + RANDOM.normal(scale=0.3, size=60)
PAIRS = [(a, b) for a, b in RANDOM.integers(60, size=(500, 2)).tolist() if MERIT[a] > MERIT[b]]
TARGETS = {
    InstanceRanker: np.digitize(MERIT, [-0.5, 0.5]),
    LabelRanker: (-X - RANDOM.normal(scale=0.3, size=X.shape)).argsort().argsort() + 1,
    ObjectRanker: pair_targets(PAIRS, range(60)),
}


@pytest.fixture(params=TARGETS, ids=lambda kind: kind.__name__)
def ranker(request):
    return request.param(LinearRegression(), n_estimators=3, random_state=0)


@pytest.fixture
def y(ranker):
    return TARGETS[type(ranker)]


@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(),
        RidgeClassifier(),
        GaussianNB(),
        OutputCodeClassifier(DecisionTreeClassifier(max_depth=2), code_size=3),
        make_pipeline(StandardScaler(), Ridge()),
    ],
    ids=["both", "decision_function", "predict_proba", "predict", "regressor in a pipeline"],
)
def test_every_kind_of_estimator_ranks_the_right_way_round(ranker, y, estimator):
    found = ranker.set_params(estimator=estimator).fit(X, y).evaluate(X, y)
    assert found.cr > 0.75
    assert found.cp > 0.6


def test_parameters(ranker, y):
    defaults = type(ranker)(Ridge()).get_params()
    assert (defaults["n_estimators"], defaults["threshold"]) == (10, None)
    copy = clone(ranker.fit(X, y)).set_params(estimator__fit_intercept=False)
    assert ranker.estimator.fit_intercept
    assert not hasattr(ranker.estimator, "coef_")
    assert (len(ranker.estimators_), ranker.n_features_in_) == (3, 3)
    assert not hasattr(copy, "estimators_")


def test_predicting_needs_a_fit_that_succeeded(ranker, y):
    for method in ("predict", "predict_preferences", "predict_total", "decision_function"):
        with pytest.raises(NotFittedError):
            getattr(ranker, method)(X)
    with pytest.raises(InputError, match="59 rows and y has 60"):
        ranker.fit(X, y).fit(X[1:], y)
    with pytest.raises(NotFittedError):
        ranker.score(X, y)


def test_the_seed_decides_the_result_and_the_jobs_do_not(ranker, y):
    ranker.set_params(estimator=ExtraTreeClassifier())
    scores = ranker.fit(X, y).decision_function(X)
    with parallel_config(backend="threading"):
        assert (clone(ranker).set_params(n_jobs=2).fit(X, y).decision_function(X) == scores).all()
    assert (pickle.loads(pickle.dumps(ranker)).decision_function(X) == scores).all()
    assert (ranker.set_params(random_state=1).fit(X, y).decision_function(X) != scores).any()


def test_processes_give_the_same_orders():
    for kind, y in TARGETS.items():
        one, two = (kind(ExtraTreeClassifier(), random_state=0, n_jobs=n) for n in (1, 2))
        assert one.fit(X, y).predict(X[:9]) == two.fit(X, y).predict(X[:9])


@pytest.mark.parametrize(
    "form", [pd.DataFrame, sparse.csr_array, sparse.coo_matrix, np.ndarray.tolist]
)
def test_forms_of_input_agree(ranker, y, form):
    ranker.set_params(estimator=Ridge(tol=1e-12))
    expected = ranker.fit(X, y).decision_function(X)
    assert ranker.decision_function(form(X)) == pytest.approx(expected)
    assert ranker.fit(form(X), y).decision_function(form(X)) == pytest.approx(expected)
    assert ranker.decision_function(X) == pytest.approx(expected)


def test_columns_are_checked(ranker, y):
    frame = pd.DataFrame(X, columns=list("abc"))
    with pytest.raises(ValueError, match="same order"):
        ranker.fit(frame, y).predict(frame[list("bac")])


def test_a_step_that_overwrites_its_input_harms_nothing(ranker, y):
    own, scores = X * 5 + 3, []
    for copy in (True, False):
        ranker.set_params(estimator=make_pipeline(StandardScaler(copy=copy), Ridge()))
        scores.append(ranker.fit(own, y).decision_function(own))
    assert (own == X * 5 + 3).all()
    assert scores[0] == pytest.approx(scores[1])


def test_pipeline_cross_validation_and_search(ranker, y):
    pipeline = make_pipeline(StandardScaler(), ranker)
    scoring = {"cr": cr_scorer, "cp": cp_scorer}
    folds = cross_validate(pipeline, X, y, cv=2, scoring=scoring, error_score="raise")
    assert min(*folds["test_cr"], *folds["test_cp"]) > 0.6
    grid = {"estimator": [Ridge(), DecisionTreeClassifier(min_samples_split=1000)]}
    search = GridSearchCV(ranker, grid, cv=2, error_score="raise").fit(X, y)
    assert isinstance(search.best_estimator_.estimator, Ridge)
    assert cr_scorer(search, X, y) == search.best_estimator_.evaluate(X, y).cr


def test_the_threshold_is_a_floor(ranker, y):
    ranker.set_params(estimator=DecisionTreeClassifier(), n_estimators=5).fit(X, y)
    new = X[::-1] + 0.3
    at_least = ranker.predict(new)
    assert ranker.set_params(threshold=0.01).predict(new) == at_least
    strict, preferences = (
        ranker.set_params(threshold=1).predict(new),
        ranker.predict_preferences(new),
    )
    if not isinstance(strict, list):
        strict, preferences = [strict], [preferences]
    for order, own in zip(strict, preferences, strict=True):
        assert (order.matrix() == (own.matrix() == 1)).all()


@pytest.mark.parametrize(
    "options",
    [
        {"n_estimators": 0},
        {"n_estimators": 2.5},
        {"threshold": 0},
        {"threshold": 80},
        {"threshold": np.nan},
        {"estimator": KMeans()},
        {"estimator": SVC(kernel="precomputed")},
        {"estimator": make_pipeline(LogisticRegression(class_weight={1: 5}))},
    ],
    ids=str,
)
def test_bad_options(ranker, y, options):
    with pytest.raises(OptionError):
        ranker.set_params(**options).fit(X, y)


def test_scorers_refuse_other_models():
    with pytest.raises(OptionError, match="Ridge is no fitted ranker"):
        cr_scorer(Ridge(), X, MERIT)


def test_without_scikit_learn_the_extra_is_named():
    code = (
        "import sys; sys.modules['sklearn'] = None\n"
        "import roughevalkit.ranking; print('core works')\n"
        "import roughevalkit.ranking.learn"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.stdout == "core works\n"
    assert ran.stderr.splitlines()[-1].startswith("ImportError")
    assert "pip install 'roughevalkit[learn]'" in ran.stderr
