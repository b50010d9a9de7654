"""The numbers that ranking files lead to."""

import math
import random
from fractions import Fraction

import pandas as pd
import pytest

from roughevalkit import InputError, OptionError, rank_consensus, rank_score

pytestmark = pytest.mark.filterwarnings("error")


def counts(result):
    return result.concordant, result.discordant, result.comparable


@pytest.mark.parametrize(
    ("name", "unranked", "voters", "pairs"),
    [
        ("00006-00000003.soc", "incomparable", 9, 91),
        ("00006-00000001.toc", "incomparable", 9, 434),
        ("00005-00000002.toi", "incomparable", 8980, 4),
        ("00005-00000002.toi", "last", 8980, 12),
    ],
)
def test_known_preflib_values(shared, name, unranked, voters, pairs):
    result = rank_consensus(shared / "data/ranking/preflib" / name, unranked=unranked)
    data = result.to_dict()
    assert (data["voters"], len(data["pairs"])) == (voters, pairs)
    assert voters != 9 or data["threshold"] == data["alpha_star"] == 5 / 9
    assert len(result.warnings) == (pairs == 4)


@pytest.mark.parametrize("unranked", ["incomparable", "last"])
@pytest.mark.parametrize("size", [2, 4])
def test_each_format_counts_the_votes_as_defined(write, unranked, size):
    rng = random.Random(size)
    ballots = [rng.sample("12345", size) for _ in range(40)]
    ranks = [f"r{n},{x},{k}" for n, own in enumerate(ballots) for k, x in enumerate(own)]
    steps = [
        f"r{n},{own[k]},{own[k + 1]}" for n, own in enumerate(ballots) for k in range(size - 1)
    ]
    files = [
        map(" > ".join, ballots),
        ("1: " + ",".join(own) for own in ballots),
        ["ranker,item,rank", *rng.sample(ranks, len(ranks))],
        ["ranker,better,worse", *rng.sample(steps, len(steps))],
        *([["better,worse", *map(",".join, ballots)]] if size == 2 else []),
    ]

    def prefers(own, a, b):
        return a in own and (own.index(a) < own.index(b) if b in own else unranked == "last")

    pairs = [(a, b) for a in "12345" for b in "12345"]
    due = [sum(prefers(own, *pair) for own in ballots) / 40 for pair in pairs]
    for lines in files:
        result = rank_consensus(write("votes", "\n".join(lines)), unranked=unranked)
        assert [result.only.preferences.support(*pair) for pair in pairs] == due
        assert ["(40 times" in warning for warning in result.warnings] == [True] * (
            unranked != "last"
        )


@pytest.mark.parametrize(
    ("threshold", "needed"),
    [("5/7", 5), (5 / 7, 5), (Fraction(6, 7), 6), ("0.7143", 6), (" 6 / 7", 6), (1, 7)],
)
def test_thresholds_become_whole_votes(corpora, threshold, needed):
    found = rank_consensus(corpora / "rankings/ballots.txt", threshold=threshold).only
    assert (found.votes_needed, found.order.pair_count) == (needed, {5: 6, 6: 3, 7: 2}[needed])


@pytest.mark.parametrize(
    ("unranked", "due"), [("incomparable", (0, 1, 3)), ("last", (2, 4, 6))], ids=str
)
def test_items_on_one_side_only(write, unranked, due):
    result = rank_score(write("p", "x > b > a"), write("t", "a > b > c"), unranked=unranked)
    assert counts(result) == due
    assert [warning[-5:] for warning in result.warnings] == ["('c')", "('x')"]


def test_queries_on_one_side_only(write):
    pred = write("p", "query,better,worse\nq1,a,b\nextra,a,b\nq3,a,b\n")
    truth = write("t", "query,item,rank\nq1,a,1\nq1,b,2\nq2,a,1\nq2,b,2\nq3,a,1\nq3,b,1\n")
    for options in ({}, {"unranked": "last"}, {"threshold": 1}):
        data = rank_score(pred, truth, **options).to_dict()
        assert [data[key] for key in ("cr", "cp", "undefined_cr", "undefined_cp")] == [1, 0.5, 2, 1]
        rows = [(row["query"], row["cr"], row["cp"]) for row in data["queries"]]
        assert rows == [("q1", 1, 1), ("q2", None, 0), ("q3", None, None)]
        assert [warning.split("(")[-1] for warning in data["warnings"]] == ["'extra')", "'q2')"]


@pytest.mark.parametrize(
    ("pred", "truth", "message"),
    [
        ("A > B", "a > b", "no item in common"),
        ("query,better,worse\n1,a,b", "query,better,worse\nq1,a,b", "no query in common"),
        ("a > b", "query,better,worse\n1,a,b\n2,a,b", "give both a query column"),
    ],
)
def test_files_that_do_not_pair_are_refused(write, pred, truth, message):
    with pytest.raises(InputError, match=message):
        rank_score(write("p", pred), write("t", truth))


def test_one_query_pairs_with_a_file_that_names_none(write):
    named, plain = write("p", "query,better,worse\nq,a,b"), write("t", "b > a")
    assert counts(rank_score(named, plain)) == counts(rank_score(plain, named)) == (0, 1, 1)


def test_the_tradeoff_is_the_score_at_each_threshold(corpora):
    files = corpora / "rankings/ensemble.csv", corpora / "rankings/truth.csv"
    curve = rank_score(*files).tradeoff()
    assert list(curve) == [0.6, 0.8, 1]
    for level, point in curve.items():
        alone = rank_score(*files, threshold=level)
        assert (point.cr, point.cp) == (alone.cr, alone.cp)


def test_each_query_has_its_own_alpha_star():
    votes = {"sure": ["ab", "ab", "ab"], "split": ["ab", "ab", "ba"]}
    rows = [(q, n, *own) for q in votes for n, own in enumerate(votes[q])]
    frame = pd.DataFrame(rows, columns=["query", "ranker", "better", "worse"])
    data = rank_consensus(frame).to_dict()
    assert (data["threshold"], data["pairs"]) == (None, None)
    assert [row["threshold"] for row in data["queries"]] == [1 / 3, 2 / 3]
    with pytest.raises(OptionError, match="2/3 in query 'split'"):
        rank_consensus(frame, threshold="1/3")
    truth = frame[frame.ranker == 0]
    curve = rank_score(frame, truth).tradeoff()
    assert {level: point.cp for level, point in curve.items()} == {1 / 3: 1, 2 / 3: 1, 1: 0.5}


def test_scores_need_no_table_of_all_pairs(write):
    size, turned = 30_000, 1234
    truth = write("t", "item,score\n" + "".join(f"i{n},{n}\n" for n in range(size)))
    rows = (f"i{(n + turned) % size},{n}\n" for n in range(size))
    wrong, pairs = turned * (size - turned), math.comb(size, 2)
    pred, few = write("p", "item,score\n" + "".join(rows)), write("few", "i5 > i3\ni3 > i4")
    assert counts(rank_score(pred, truth)) == (pairs - wrong, wrong, pairs)
    assert counts(rank_score(few, truth)) == (2, 1, pairs)
    assert counts(rank_score(truth, few)) == (2, 1, 3)
