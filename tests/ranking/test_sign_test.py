"""`rank_consensus` with a confidence, and the warning that points to it."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

import pandas as pd
import pytest

from roughevalkit import InputError, OptionError, rank_consensus, rank_score
from roughevalkit.ranking import CycleError, PartialOrder
from roughevalkit.render.ranking import consensus_report


def votes(**wins):
    """`ab=3` is three votes for a over b."""
    rows = [tuple(pair) for pair, times in wins.items() for _ in range(times)]
    return pd.DataFrame(rows, columns=["better", "worse"])


def with_confidence(table, confidence=0.95, **options):
    return rank_consensus(table, confidence=confidence, **options)


def direct(result):
    return {(x["better"], x["worse"]) for x in result.to_dict()["support"] if x["direct"]}


def by_definition(wins, risk):
    p = {}
    for (a, b), won in wins.items():
        if won > (lost := wins.get(b + a, 0)):
            tail = sum(comb(won + lost, k) for k in range(lost + 1))
            p[a, b] = Fraction(2 * tail, 2 ** (won + lost))
    for level in sorted({x for x in p.values() if x <= risk}, reverse=True):
        kept = {pair for pair in p if p[pair] <= level}
        try:
            PartialOrder.from_pairs(kept)
        except CycleError:
            continue
        return kept
    return set()


def test_random_votes_against_the_definition():
    random, raised = Random(0), 0
    for _ in range(60):
        wins = {}
        for pair in combinations("abcd", 2):
            a, b = random.sample(pair, 2)
            wins |= {a + b: random.randrange(1, 16), b + a: random.randrange(3)}
        risk = random.choice([Fraction(1, 20), Fraction(1, 8)])
        result = with_confidence(votes(**wins), float(1 - risk))
        assert direct(result) == by_definition(wins, risk)
        raised += result.only.threshold > 1 - risk
    assert raised > 5


def test_exposure_no_longer_decides():
    table = votes(ab=51, ba=50, cd=50)
    assert with_confidence(table).to_dict()["pairs"] == [["c", "d"]]
    assert with_confidence(table).warnings == []
    for unranked in ("incomparable", "last"):
        (warning,) = rank_consensus(table, unranked=unranked).warnings
        assert "from 50 to 101 votes" in warning
        assert "--confidence" in warning
        assert "--unranked" not in warning


@pytest.mark.parametrize(
    ("wins", "said"),
    [
        ({"ab": 9, "bc": 8, "ca": 7}, "raised to p ≤ 0.0078, which drops 1 pair"),
        ({"ab": 7, "bc": 7, "ca": 7}, "So does every level, which drops 3 pairs"),
        ({"ab": 1300, "bc": 1200, "ca": 1100}, "which drops 1 pair"),
    ],
)
def test_a_cycle_raises_the_level(wins, said):
    result = with_confidence(votes(**wins))
    assert direct(result) == by_definition(wins, Fraction(1, 20))
    assert said in " ".join(str(result).split())


def test_the_report_tells_direct_from_implied(corpora, write):
    result = with_confidence(corpora / "rankings/arena.csv")
    data = result.to_dict()
    keys = ("better", "worse", "votes", "against", "ties", "direct")
    assert [tuple(map(row.get, keys)) for row in data["support"] + data["unordered"]] == [
        ("heron", "kite", 12, 1, 2, True),
        ("heron", "lark", 1, 2, 0, False),
        ("kite", "lark", 9, 0, 1, True),
        ("heron", "ibis", 31, 29, 6, False),
        ("ibis", "lark", 3, 2, 0, False),
    ]
    assert data["support"][2]["p_value"] == pytest.approx(2 / 2**9)
    saved = write("order.csv", consensus_report(result).text("csv"))
    again = rank_score(saved, saved)
    assert (again.comparable, again.warnings) == (3, [])


@pytest.mark.parametrize(
    "text",
    [
        "model_a,model_b,winner\n" + "a,b,model_a\nb,a,model_b\n" * 3 + "b,a,tie (bothbad)\n" * 9,
        "left,right,winner\n" + "a,b,Left\nb,a,a\n" * 3 + "b,a,draw\n" * 9,
        "a > b\n" * 6 + "b = a\n" * 9,
    ],
)
def test_ties_vote_for_neither(write, text):
    (row,) = with_confidence(write("votes", text)).to_dict()["support"]
    assert (row["better"], row["votes"], row["against"], row["ties"]) == ("a", 6, 0, 9)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,b,c", "winner 'c': write left, right, tie"),
        ("a,b,", "winner '': write"),
        (",b,left", "left is blank"),
        ("a,a,left", "is on both sides"),
        ("right,b,right", "both an item's name"),
    ],
)
def test_a_bad_match(write, row, message):
    with pytest.raises(InputError, match=f"arena.csv:3: .*{message}"):
        with_confidence(write("arena.csv", f"left,right,winner\na,b,left\n{row}\n"))


def test_ballots_may_put_the_unranked_last(write):
    path = write("ballots.txt", "a > b > c\n" + "a\n" * 5)
    assert direct(with_confidence(path)) == set()
    assert direct(with_confidence(path, unranked="last")) == {("a", "b"), ("a", "c")}


@pytest.mark.parametrize(
    "options",
    [{"confidence": x} for x in (95, 1, 0.5, float("nan"), "0.9")]
    + [{"threshold": 0.9}, {"unranked": "last"}],
)
def test_wrong_usage(options):
    with pytest.raises(OptionError, match="confidence"):
        with_confidence(votes(ab=2, bc=2), **options)


def test_no_direct_edge_of_the_arena_goes_against_its_votes(shared):
    path = shared / "data/ranking/leaderboards/arena-pairs.csv"
    wins = Counter(map(tuple, pd.read_csv(path).to_numpy()))
    result = with_confidence(path)
    assert len(direct(result)) > 50
    assert all(wins[a, b] > wins[b, a] for a, b in direct(result))
    assert set(result.only.order.hasse()) <= direct(result)
    (warning,) = rank_consensus(path).warnings
    assert "very unequally" in warning
    assert "--unranked" not in warning
