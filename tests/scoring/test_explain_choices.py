"""What `explain` says of mistakes that stand against open choices."""

import random

import pytest

import roughevalkit
from roughevalkit.scoring.engine import closest_picks, solve

HEADER = "sentence,label,start,end,choice,alternative\n"
OPEN = "s,B,0,1,c,1\ns,C,0,1,c,2\n"


@pytest.fixture
def explain(write):
    return lambda hyp, ref, **options: roughevalkit.explain(
        write("hyp.csv", HEADER + hyp), write("ref.csv", HEADER + ref), **options
    )


def faults(found):
    return found.confusions[["reference", "hypothesis", "fault", "example"]].values.tolist()


def test_a_miss_under_wrong_alternatives_is_not_absent(explain):
    assert faults(explain(OPEN, "s,A,0,1,,\ns,A,1,2,,\n")) == [
        ["A", "B | C", "all alternatives wrong", "B [0:1] | C [0:1] instead of A [0:1]"],
        ["A", "", "absent", "1:2"],
    ]


@pytest.mark.parametrize(("ref", "kind"), [(OPEN, "uncertain"), (OPEN + "s,,,,c,3\n", "accept")])
def test_a_wrong_item_under_a_reference_choice_is_not_extra(explain, ref, kind):
    assert faults(explain("s,A,0,1,,\ns,A,1,2,,\n", ref, ref_alternatives=kind)) == [
        ["B | C", "A", "fits no alternative", "A [0:1] instead of B [0:1] | C [0:1]"],
        ["", "A", "extra", "1:2"],
    ]


def test_an_item_of_a_farther_alternative_is_not_extra(explain):
    ref = "s,A,0,1,c,1\ns,A,1,2,c,1\ns,B,2,3,c,2\n"
    found = explain("s,A,0,1,,\ns,A,1,2,,\ns,B,2,3,,\n", ref)
    assert faults(found) == [["", "B", "other alternative", "2:3"]]


@pytest.mark.parametrize("size", [14, 15, 300])
@pytest.mark.parametrize("other", ["s,y,{},{}", "s,,,"])
def test_a_long_chain_of_accepted_choices_is_explained_as_scored(explain, size, other):
    hyp = "".join(f"s,x,{4 * n},{4 * n + 3},,\n" for n in range(size + 1))
    spans = [(4 * n + 2, 4 * n + 5) for n in range(size)]
    ref = "".join(f"{other.format(a, b)},c{a},bad\ns,x,{a},{b},c{a},good\n" for a, b in spans)
    found = explain(hyp, ref, match="overlap")
    assert found.result.layers["item"].precision.best == pytest.approx(size / (size + 1))
    assert found.items["status"].value_counts().to_dict() == {"matched": size, "wrong": 1}


def test_the_integer_program_reaches_the_counts_of_the_score(explain, monkeypatch):
    rng, calls, program = random.Random(0), [], closest_picks._solve_program
    monkeypatch.setattr(closest_picks, "_solve_program", lambda *x: calls.append(1) or program(*x))

    def item():
        start = rng.randrange(9)
        return f"s,{rng.choice('xxxy')},{start},{start + rng.randint(1, 3)}"

    for _ in range(40):
        hyp = "".join(f"{item()},,\n" for _ in range(5))
        ref = f"{item()},,\n" + "".join(
            f"{row},c{choice},{alternative}\n"
            for choice in range(4)
            for alternative in range(2)
            for row in [item() for _ in range(rng.randrange(1 - alternative, 3))] or ["s,,,"]
        )
        found = explain(hyp, ref, match="overlap")
        with monkeypatch.context() as patch:
            # With no budget, no linked choices can be listed.
            patch.setattr(solve, "MOST_WORK", 0)
            statuses = found.items["status"].tolist()
        layer, matched = found.result.layers["item"], statuses.count("matched")
        assert layer.exact
        assert matched / (matched + statuses.count("wrong")) == pytest.approx(layer.precision.best)
        due = matched + statuses.count("missed")
        assert matched / due == pytest.approx(layer.recall.best)
    assert len(calls) > 20
