"""Choices made from unmarked rivals."""

import random
from collections import defaultdict

import pandas as pd
import pytest
from oracle import COLUMNS, as_frame, assert_agrees, brute_force
from seeds import seeds

from roughevalkit import OptionError, Range, read, score


def table(*rows, columns="sentence label start end"):
    return pd.DataFrame(rows, columns=columns.split())


@pytest.mark.parametrize("seed", seeds(13))
def test_rivals_equal_the_marked_choices(seed):
    rng = random.Random(seed)
    names = rng.choice([["start"], ["end"], ["label", "start"], ["extra"], ["sentence"]])

    def item(sentence=None):
        start, layer = rng.randrange(2), rng.choice(["x", "x", "y"])
        span = start, start + rng.randint(1, 2)
        return sentence or rng.choice("sst"), layer, rng.choice("AB"), *span, rng.choice("pq")

    weights = {item(): rng.randint(1, 3) for _ in range(7)}
    marked = [[({item("s")}, 1), ({item("s")}, 2)]]
    ref = [[({item()}, 1)] for _ in range(8)]
    rivals = defaultdict(list)
    for own, weight in weights.items():
        rivals[*own[:2], *(own[COLUMNS.index(name)] for name in names)].append(({own}, weight))
    loose = pd.DataFrame([(*own, None, None, w) for own, w in weights.items()], columns=COLUMNS)
    hyp = pd.concat([loose, as_frame(marked)])
    for name, layer in score(hyp, as_frame(ref), compete=names).to_dict()["layers"].items():
        truth = brute_force([*rivals.values(), *marked], ref, lambda i, name=name: i[1] == name)
        assert_agrees(layer, truth)


def test_it_is_off_by_default():
    hyp, ref = table((1, "A", 0, 1), (1, "B", 0, 2)), table((1, "A", 0, 1))
    assert score(hyp, ref).layers["item"].precision == Range(0.5, 0.5, 0.5, 0.5)
    assert score(hyp, ref, compete="start").layers["item"].precision == Range(0, 0.5, 0.5, 1)


def test_rivals_in_the_reference_stay_certain_and_are_reported():
    both = table((1, "A", 0, 1), (1, "B", 0, 2))
    result = score(both, both, compete="start")
    assert result.layers["item"].recall.best == 0.5
    assert "reference holds both (2 times: line 1; line 2)" in result.warnings[0]


def test_a_repeat_is_not_its_own_rival_and_a_blank_has_none():
    hyp = table((1, "A", 3), (1, "A", 3), (1, "B", ""), (1, "C", ""), columns="sentence label word")
    decision = score(hyp, hyp, compete="word").layers["item"].decision
    assert (decision.decided, decision.classes) == (3, 3)


@pytest.mark.parametrize("names", ["dependent", "label,dependent"])
def test_relations_compete_and_chunks_are_left_alone(corpora, names):
    path = corpora / "french/reference.xml"
    items = read(path).items("relation")
    sizes = items.groupby(["sentence", *names.split(",")]).size()
    layers = score(path, path, compete=names).layers
    assert layers["relation"].decision.classes == len(sizes) + items["dependent"].isna().sum()
    assert layers["relation"].decision.value < 1
    assert layers["chunk"].decision.value == 1


def test_an_unknown_attribute_is_refused():
    with pytest.raises(OptionError, match=r"offer .*'start'"):
        score(table((1, "A", 0, 1)), table((1, "A", 0, 1)), compete="strat")


def test_chunks_that_a_map_merges_add_their_weights(write):
    def document(*kinds):
        groups = "".join(f'<Groupe type="{k}" id="{k}" from="f1" to="f1"/>' for k in kinds)
        return f'<DOCUMENT><E id="E1"><F id="f1">chats</F>{groups}</E></DOCUMENT>'

    hyp, ref = write("hyp.xml", document("GN", "GP", "GA")), write("ref.xml", document("GN"))
    result = score(hyp, ref, compete="start", label_map={"GP": "GN"})
    assert result.layers["chunk"].f.expected == pytest.approx(2 / 3)
