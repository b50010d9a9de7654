"""Loads the paper's data sets, and measures the rankers on them by cross-validation."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.parallel import Parallel, delayed

from roughevalkit.ranking import mean_agreement
from roughevalkit.ranking.learn import InstanceRanker, LabelRanker

# C was chosen after looking at the paper's figures. Newton's method with a small tolerance
# reaches the optimum, so that the figures do not depend on where a solver gives up.
LEARNER = LogisticRegression(C=100, solver="newton-cholesky", tol=1e-8)
MEMBERS, FOLDS, REPEATS = 10, 10, 5


class Measured(NamedTuple):
    cr: float
    single_cr: float
    """Of one model that is fitted on the whole training fold."""
    bagged_cr: float
    cp: float
    concordant: float
    """Concordant / comparable: the share of the true pairs that are ordered, and rightly."""
    undefined: int
    """Orders that compare no pair. The means of CR leave them out."""


class Task(NamedTuple):
    features: Any
    targets: Any
    preparation: Any
    ranker: Any
    splitter: Any


def instance_task(folder: Path, name: str) -> Task:
    schema = json.loads((folder / "instance" / "schema.json").read_text())[name]
    table = pd.read_csv(
        folder / "instance" / f"{name}.csv", dtype=str, keep_default_na=False, na_values=[""]
    )
    is_positive = (table.pop("class") == schema["positive"]).to_numpy(dtype=int)
    for column, levels in schema["nominal"].items():
        if unknown := set(table[column].dropna()) - set(levels):
            raise ValueError(f"{name}: {column} holds {unknown}, which schema.json does not list")
        table[column] = table[column].map({level: n for n, level in enumerate(levels)})
    # The squares stay b, o, x = 0, 1, 2. This too was chosen after looking at the paper's figures.
    nominal = [] if name == "tic-tac-toe" else list(schema["nominal"])
    numeric = [column for column in table if column not in nominal]
    mode = SimpleImputer(strategy="most_frequent", keep_empty_features=True)
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (SimpleImputer(keep_empty_features=True), numeric), (make_pipeline(mode, one_hot), nominal)
    )
    preparation = make_pipeline(columns, StandardScaler())
    return Task(
        table.astype(float), is_positive, preparation, InstanceRanker, RepeatedStratifiedKFold
    )


def label_task(folder: Path, name: str) -> Task:
    table = pd.read_csv(folder / "label" / f"{name}.csv")
    positions = table.filter(regex="^rank_")
    features = table.drop(columns=positions.columns)
    return Task(features, positions.to_numpy(), StandardScaler(), LabelRanker, RepeatedKFold)


def measure(task: Task, seed: int = 0, jobs: int = 1, repeats: int = REPEATS) -> Measured:
    """Means over the test folds."""
    splitter = task.splitter(n_splits=FOLDS, n_repeats=repeats, random_state=seed)
    splits = list(splitter.split(task.features, task.targets))
    seeds = np.random.RandomState(seed).randint(2**31 - 1, size=len(splits)).tolist()
    folds = Parallel(n_jobs=jobs)(
        delayed(_measure_fold)(task, *split, own) for split, own in zip(splits, seeds, strict=True)
    )
    means = Measured(*np.nanmean(folds, axis=0).tolist())
    return means._replace(undefined=sum(fold.undefined for fold in folds))


def _measure_fold(task: Task, train: Any, test: Any, seed: int) -> Measured:
    preparation = clone(task.preparation)
    training = preparation.fit_transform(task.features.iloc[train]), task.targets[train]
    ensemble = task.ranker(LEARNER, n_estimators=MEMBERS, random_state=seed).fit(*training)
    single = task.ranker(LEARNER, n_estimators=1, bootstrap=False).fit(*training)
    X, y = preparation.transform(task.features.iloc[test]), task.targets[test]
    predictions = [ensemble.predict(X), single.predict_total(X), ensemble.predict_total(X)]
    if task.ranker is InstanceRanker:
        found = [mean_agreement([order], [y]) for order in predictions]
    else:
        found = [mean_agreement(orders, -y) for orders in predictions]
    partial, alone, bagged = found
    concordant = partial.pooled.concordant / partial.pooled.comparable
    undefined = sum(own.undefined_cr for own in found)
    return Measured(partial.cr, alone.cr, bagged.cr, partial.cp, concordant, undefined)
