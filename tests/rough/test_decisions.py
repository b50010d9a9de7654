"""Decision tables against the textbook's definitions, worked out pair by pair."""

import random
from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest
from seeds import seeds

import roughevalkit
from roughevalkit import OptionError
from roughevalkit.rough import InformationSystem, reducts, tally

BETAS = ["1", "0.9", "0.75", "0.7", "0.6", "0.51"]
READINGS = pytest.mark.parametrize("missing", ["own", "any"])


def random_table(seed, most_rows=14):
    rng = random.Random(seed)
    names, gaps = list("abcde")[: rng.randint(0, 5)], rng.choice([0, 0.1, 0.4])
    rows = [
        {name: None if rng.random() < gaps else rng.choice("xyz"[: 2 + seed % 2]) for name in names}
        | {"d0": rng.choice("pppqr")}
        for _ in range(rng.randint(1, most_rows))
    ]
    return rows, names


def neighbours(rows, row, names, missing):
    def alike(one, other):
        return one == other or (missing == "any" and None in (one, other))

    return [other for other in rows if all(alike(row[name], other[name]) for name in names)]


def share(rows, row, names, missing, label):
    near = neighbours(rows, row, names, missing)
    return Fraction(sum(other["d0"] == label for other in near), len(near))


def positive(rows, names, missing, beta=1):
    return [
        number
        for number, row in enumerate(rows)
        if any(share(rows, row, names, missing, label) >= beta for label in "pqr")
    ]


def all_reducts(rows, names, missing):
    whole = positive(rows, names, missing)
    subsets = (own for size in range(len(names) + 1) for own in combinations(names, size))
    keeping = [set(own) for own in subsets if positive(rows, own, missing) == whole]
    return sorted(sorted(own) for own in keeping if not any(other < own for other in keeping))


@pytest.fixture(params=["compared", "joined"])
def either_way(request, monkeypatch):
    if request.param == "joined":
        monkeypatch.setattr(tally, "_JOIN", 0)
        monkeypatch.setattr(tally, "_JOIN_PER_OBJECT", 2)


@READINGS
def test_regions_and_approximations(missing, either_way):
    for seed in seeds(36):
        rows, names = random_table(seed, 20)
        system, text = InformationSystem(pd.DataFrame(rows)), BETAS[seed % len(BETAS)]
        beta, loose = Fraction(text), {"beta": float(text), "missing_values": missing}
        region = positive(rows, names, missing, beta)
        assert list(system.positive_region("d0", **loose)) == region
        assert system.dependency("d0", names, **loose) == len(region) / len(rows)
        found = roughevalkit.consistency(pd.DataFrame(rows), decision="d0", **loose).layers["table"]
        assert (found.objects, found.positive) == (len(rows), len(region))
        for label, figures in found.labels.items():
            shares = [share(rows, row, names, missing, label) for row in rows]
            lower = [number for number, own in enumerate(shares) if own >= beta]
            upper = [number for number, own in enumerate(shares) if own > 1 - beta]
            target = {number for number, row in enumerate(rows) if row["d0"] == label}
            assert list(system.lower(target, names, **loose)) == lower
            assert list(system.upper(target, names, **loose)) == upper
            assert (figures.lower, figures.upper) == (len(lower), len(upper))
            memberships = system.membership(target, names, missing_values=missing)
            assert list(memberships) == list(map(float, shares))


@READINGS
def test_core_and_reducts(missing):
    for seed in seeds(60):
        rows, names = random_table(seed)
        system, wanted = InformationSystem(pd.DataFrame(rows)), all_reducts(rows, names, missing)
        assert system.reducts("d0", missing_values=missing) == wanted
        core = [name for name in names if all(name in own for own in wanted)]
        assert system.core("d0", missing_values=missing) == core


@READINGS
def test_past_the_limit_one_true_reduct_comes_with_a_warning(missing, monkeypatch):
    monkeypatch.setattr(reducts, "MOST_REDUCT_WORK", 0)
    for seed in seeds(25):
        rows, names = random_table(seed)
        with pytest.warns(UserWarning, match="greedy"):
            (found,) = InformationSystem(pd.DataFrame(rows)).reducts("d0", missing_values=missing)
        assert found in all_reducts(rows, names, missing)
    result = roughevalkit.consistency(pd.DataFrame(rows), decision="d0", reducts=True)
    assert result.layers["table"].reducts_complete is False
    assert "greedy" in str(result)


def test_a_table_with_exponentially_many_reducts_ends():
    # Row n differs from the first in its own three attributes, so there are 3**12 reducts.
    rows = [[int(column // 3 == row) for column in range(36)] + [row < 0] for row in range(-1, 12)]
    with pytest.warns(UserWarning, match="greedy"):
        (found,) = InformationSystem(pd.DataFrame(rows)).reducts(36)
    assert [column // 3 for column in found] == list(range(12))


def test_conflicts_are_the_classes_outside_the_region_by_their_rarest_share():
    for seed in seeds(36):
        rows, names = random_table(seed, 30)
        frame, text = pd.DataFrame(rows), BETAS[seed % len(BETAS)]
        found = InformationSystem(frame).conflicts("d0", beta=float(text))
        outside = set(frame.index) - set(positive(rows, names, "own", Fraction(text)))
        assert sorted(number for own in found for number in own.index) == sorted(outside)
        assert all(
            len(own) == len(neighbours(rows, rows[own.index[0]], names, "own")) for own in found
        )
        rarest = [(own["d0"] == own["d0"].iloc[0]).mean() for own in found]
        assert rarest == sorted(own["d0"].value_counts().min() / len(own) for own in found)
        audit = roughevalkit.consistency(frame, decision="d0", beta=float(text)).layers["table"]
        assert [own.objects for own in audit.slips] == list(map(len, found))


def test_an_empty_table():
    system = InformationSystem(pd.DataFrame({"a": [], "d": []}))
    assert system.dependency("d") is None
    assert (system.conflicts("d"), system.core("d"), system.reducts("d")) == ([], [], [[]])


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (["e"], {}, "unknown attribute 'e'; the table has 'a', 'd'"),
        (["d", ["a", "d"]], {}, "would settle itself"),
        (["d"], {"beta": 0.5}, "above 0.5"),
        (["d"], {"beta": float("nan")}, "above 0.5"),
        (["d"], {"missing_values": "skip"}, "use one of own, any"),
    ],
)
def test_refusals(arguments, keywords, message):
    with pytest.raises(OptionError, match=message):
        InformationSystem(pd.DataFrame({"a": [1], "d": [2]})).dependency(*arguments, **keywords)


def test_the_core_of_a_wide_table_takes_few_partitions(monkeypatch):
    rng, calls, tally_of = random.Random(0), [], tally.Tally.of
    monkeypatch.setattr(tally.Tally, "of", lambda *given: calls.append(1) or tally_of(*given))
    rows = [[*rng.choices("xyz", k=300), n % 2] for n in range(20)]
    # Only the first attribute tells this row from the first row.
    rows.append(["w", *rows[0][1:-1], 1])
    assert InformationSystem(pd.DataFrame(rows)).core(300) == [0]
    assert len(calls) < 30
