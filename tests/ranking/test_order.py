import math
import pickle
from itertools import combinations, islice, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughevalkit import InputError
from roughevalkit.ranking import CycleError, PartialOrder


def closure(pairs):
    pairs = set(pairs)
    while more := {(a, d) for (a, b), (c, d) in product(pairs, pairs) if b == c} - pairs:
        pairs |= more
    return pairs


@st.composite
def orders(draw):
    """An order from each kind of source, with the pairs that it must have."""
    items = draw(st.permutations("abcdefg"))[: draw(st.integers(0, 7))]
    kind = draw(st.sampled_from(["pairs", "scores", "intervals", "chain"]))
    low = {item: draw(st.integers(0, 4)) for item in items}
    if kind == "pairs":
        pairs = [pair for pair in combinations(items, 2) if draw(st.booleans())]
        return PartialOrder.from_pairs(pairs, sorted(items)), closure(pairs)
    if kind == "chain":
        chain = [{item for item in items if low[item] == n} for n in (4, 3, 2, 1)]
        pairs = {(a, b) for a, b in permutations(items, 2) if low[a] > low[b] > 0}
        return PartialOrder.from_chains([chain], items), pairs
    high = {item: low[item] + draw(st.integers(0, 2 * (kind == "intervals"))) for item in items}
    pairs = {(a, b) for a, b in permutations(items, 2) if low[a] > high[b]}
    if kind == "scores":
        return PartialOrder.from_scores(low), pairs
    return PartialOrder.from_intervals({item: (low[item], high[item]) for item in items}), pairs


@given(orders())
def test_every_view_of_an_order_follows_from_its_pairs(case):
    order, pairs = case
    items = order.items
    assert sorted(order.pairs()) == sorted(pairs)
    assert order.pair_count == len(pairs)
    assert order.is_total == (len(pairs) == math.comb(len(items), 2))
    assert order.matrix().tolist() == [[(a, b) in pairs for b in items] for a in items]
    for a, b in product(items, items):
        assert order.precedes(a, b) == ((a, b) in pairs)
        assert order.comparable(a, b) == bool({(a, b), (b, a)} & pairs)
    direct = [(a, b) for a, b in pairs if not any({(a, c), (c, b)} <= pairs for c in items)]
    assert sorted(order.hasse()) == sorted(direct)

    best_first = sorted(items, key=lambda item: sum(b == item for _, b in pairs))
    subsets = (s for size in range(1, len(items) + 1) for s in combinations(best_first, size))
    chains = [subset for subset in subsets if set(combinations(subset, 2)) <= pairs]
    maximal = [chain for chain in chains if not any(set(chain) < set(other) for other in chains)]
    assert sorted(order.maximal_chains()) == sorted(maximal)

    same = PartialOrder.from_matrix(order.matrix(), items).over(items[::-1])
    assert same == order == pickle.loads(pickle.dumps(order))
    assert hash(same) == hash(order)


@given(orders())
def test_other_items_are_incomparable_or_last(case):
    order, pairs = case
    kept = order.items[1:]
    among = {pair for pair in pairs if set(pair) <= set(kept)}
    assert set(order.over(["x", *kept, "y"]).pairs()) == among
    assert set(order.over(["x", *kept, "y"], "last").pairs()) == among | set(product(kept, "xy"))


def test_chains_are_joined_and_ties_are_incomparable():
    order = PartialOrder.from_chains([["a", {"b", "c"}, "d"], ["d", "e"]])
    assert order.hasse() == [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("d", "e")]
    assert order != PartialOrder.from_chains([list("abcde")])


def test_classes_and_ranks():
    wanted = PartialOrder.from_pairs([(1, 0), (2, 0)], range(3))
    assert PartialOrder.from_classes([False, True, True]) == wanted
    assert PartialOrder.from_classes(["no", "ok", "ok"], best_first=["ok", "no"]) == wanted
    for kind in (np.uint8, float):
        ranks = np.array([2, 0, 0], dtype=kind)
        assert PartialOrder.from_scores(ranks, higher_is_better=False) == wanted


def test_large_integers_do_not_tie():
    order = PartialOrder.from_scores({"a": 2**60 + 1, "b": 2**60})
    assert order.over("abc").precedes("a", "b")


def test_a_frame_is_read_by_its_names():
    frame = pd.DataFrame([[1, 0], [0, 0]], index=["a", "b"], columns=["b", "a"])
    assert list(PartialOrder.from_matrix(frame).pairs()) == [("a", "b")]


def test_an_order_cannot_be_changed():
    scores = np.array([2.0, 1.0])
    order = PartialOrder.from_scores(scores)
    scores[0] = 0
    closed = PartialOrder.from_pairs([(0, 1)])
    closed.matrix()[:] = False
    assert order.precedes(0, 1) and closed.precedes(0, 1)
    with pytest.raises(AttributeError):
        order.items = ()


def test_chains_come_lazily():
    order = PartialOrder.from_scores(np.arange(4000) // 2)
    assert [len(chain) for chain in islice(order.maximal_chains(), 3)] == [2000] * 3


def test_a_cycle_is_named():
    with pytest.raises(CycleError, match="b > c > d > b") as caught:
        PartialOrder.from_pairs([("a", "b"), ("b", "c"), ("c", "d"), ("d", "b"), ("d", "e")])
    assert caught.value.cycle == ("b", "c", "d")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: PartialOrder.from_pairs([("a", "a")]), "a > a"),
        (lambda: PartialOrder.from_pairs(["ab"]), "two items"),
        (lambda: PartialOrder.from_pairs([("a", "b")], ["a"]), "not among"),
        (lambda: PartialOrder.from_chains(["abc"]), "not a str"),
        (lambda: PartialOrder.from_chains([["a", "b", "a"]]), "listed twice"),
        (lambda: PartialOrder.from_scores([1, math.nan]), "NaN at position 1"),
        (lambda: PartialOrder.from_scores(["10", "9"]), "numbers"),
        (lambda: PartialOrder.from_scores([1, 2], "abc"), "3 items for 2"),
        (lambda: PartialOrder.from_classes(["low", "high"]), "best_first"),
        (lambda: PartialOrder.from_intervals([(2, 1)]), "low end"),
        (lambda: PartialOrder.from_matrix([[0, 0.5], [0.5, 0]]), "0 and 1"),
        (lambda: PartialOrder.from_matrix([[0, 1]]), "square"),
        (lambda: PartialOrder.from_scores(np.arange(30_000)).matrix(), "too many"),
    ],
)
def test_bad_input_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_names_stay_text_in_dot():
    dot = PartialOrder.from_pairs([('"]; x -> y [', "a\\N&lt;\n")]).to_dot().splitlines()
    assert dot[2:5] == [
        r'  n0 [label="\"]; x -> y ["];',
        r'  n1 [label="a\\N&amp;lt;\\n"];',
        "  n0 -> n1;",
    ]
