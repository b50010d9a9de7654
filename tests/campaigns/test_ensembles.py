"""An ensemble as one system of a campaign."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from click.testing import CliRunner

from roughevalkit import Campaign, OptionError, campaign, score
from roughevalkit.cli.campaign import campaign as command
from roughevalkit.cli.systems import read_systems
from roughevalkit.render.campaign import campaign_report


def wrong_at(*wrong):
    return pd.DataFrame({"sentence": range(90), "label": ["AB"[n % 6 in wrong] for n in range(90)]})


GOLD, MEMBERS = wrong_at(), {"a": wrong_at(0), "b": wrong_at(1, 2), "c": wrong_at(3, 4)}
SYSTEMS = {**MEMBERS, "vote": list(MEMBERS.values())}


def said(found):
    return " ".join(str(found).split())


def test_the_vote_is_tested_by_top_and_the_report_says_so_otherwise():
    found = campaign(SYSTEMS, GOLD, resamples=50, order_by="top")
    assert found.confident.precedes("vote", "a")
    assert "Its vote (100.00) is ahead of its best member, a (83.33)." in said(found)
    assert "not tested" not in said(found)
    saved = Campaign.from_dict(json.loads(json.dumps(found.to_dict())))
    assert [own.system for own in saved.details["vote"].members] == ["a", "b", "c"]
    assert str(saved) == str(found)

    by_bounds = campaign(SYSTEMS, GOLD, resamples=50)
    assert not by_bounds.confident.precedes("vote", "a")
    for kind in ("terminal", "markdown", "html"):
        assert "Its vote is not tested here" in " ".join(
            campaign_report(by_bounds).text(kind).split()
        )
    lone = campaign({"vote": SYSTEMS["vote"]}, GOLD, resamples=5, order_by="top")
    assert "give each as a system too" in said(lone)


@pytest.mark.parametrize(
    ("refs", "weights", "of_ensemble", "of_one"),
    [
        (1, (), (), ()),
        (1, (3, 1, 1), (3, 1, 1), ()),
        (2, (3, 1, 1), (3, 1, 1, 1, 1), ()),
        (2, (1, 2), (1, 1, 1, 1, 2), (1, 2)),
        (3, (3, 1, 1, 1, 1, 4), (3, 1, 1, 1, 1, 4), (1, 1, 4)),
    ],
)
def test_each_system_is_scored_as_score_would(refs, weights, of_ensemble, of_one):
    options = {"alt_ref": [wrong_at(5), wrong_at(1)][: refs - 1], "ref_alternatives": "vote"}
    found = campaign(SYSTEMS, GOLD, resamples=5, alt_weights=weights, **options)
    first, *others = SYSTEMS["vote"]
    together = score(first, GOLD, alt_hyp=others, alt_weights=of_ensemble, **options)
    assert found.systems["vote"].layers == together.layers
    assert found.systems["a"].layers == score(first, GOLD, alt_weights=of_one, **options).layers
    assert f"files:3,{refs}" in found.signature


@pytest.mark.parametrize(
    ("more", "options", "message"),
    [
        ({}, {"alt_ref": [GOLD, GOLD], "alt_weights": [1, 2, 3]}, "would suit both"),
        ({"two": [GOLD, GOLD]}, {"alt_weights": [1, 2, 3]}, "differ in size"),
        ({}, {"alt_weights": [1, 2]}, "2 weights for 3"),
        ({"none": []}, {}, "has no input"),
    ],
)
def test_unclear_ensembles_are_refused(more, options, message):
    with pytest.raises(OptionError, match=message):
        campaign(SYSTEMS | more, GOLD, **options)


@pytest.mark.parametrize("unit", ["region", "sentence"])
def test_folders_hashes_and_workers(corpora, write, unit):
    def folder(name, *parts):
        data = (corpora / f"entities/{name}.conll").read_bytes()
        paths = [write(f"{name}/{part}.conll", data) for part in parts]
        return paths[0].parent

    gold, careful, hasty = (
        folder("reference", *"xy"),
        folder("careful", *"xy"),
        folder("hasty", "y"),
    )
    systems = {"vote": [careful, hasty], "hasty": hasty, "broken": [careful, gold / "x.conll"]}
    with ThreadPoolExecutor(2) as pool:
        found = campaign(systems, gold, resamples=5, alt_unit=unit, executor=pool)
    assert found.systems["vote"].layers == score(careful, gold, alt_hyp=hasty, alt_unit=unit).layers
    assert "x.conll: is no folder" in found.failures["broken"]
    first, second = found.details["vote"].members
    assert (first.system, second.system) == (None, "hasty")
    assert second.sha256 == found.details["hasty"].sha256
    listed = f"{first.sha256}\n{second.sha256}\n".encode()
    assert found.details["vote"].sha256 == hashlib.sha256(listed).hexdigest()


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv", "c++.csv", "a.csv,b.csv", "x=y.csv"):
        write(name, MEMBERS["a"].to_csv(index=False))


@pytest.mark.parametrize(
    ("typed", "name", "paths"),
    [
        ("v=b.csv,a.csv", "v", ["b.csv", "a.csv"]),
        ("v=a.csv+b.csv", "v", ["a.csv", "b.csv"]),
        ("v=a.csv,c++.csv", "v", ["a.csv", "c++.csv"]),
        ("v=first+b", "v", ["a.csv", "b.csv"]),
        ("b.csv,a.csv", "b+a", ["b.csv", "a.csv"]),
        ("v=a.csv,b.csv", "v", ["a.csv,b.csv"]),
        ("x=y.csv", "x=y", ["x=y.csv"]),
        ("v=a.csv,typo.csv", "v", ["a.csv", "typo.csv"]),
        ("v=no+such.csv", "v", ["no+such.csv"]),
    ],
)
def test_how_an_ensemble_is_typed(files, typed, name, paths):
    wanted = {name: paths, "first": ["a.csv"], "b": ["b.csv"]}
    assert read_systems([typed, "first=a.csv", "b.csv"]) == wanted


@pytest.mark.parametrize(
    ("typed", "message"),
    [("v=a.csv+b.csv -o b.csv", "overwrite an input"), ("v=a.csv+", "blank member")],
)
def test_the_command_refuses(files, typed, message):
    result = CliRunner().invoke(command, f"--ref c++.csv {typed}")
    assert isinstance(result.exception, OptionError) and message in str(result.exception)
