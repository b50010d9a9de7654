"""Choices marked on chunks and relations, and n-best lists."""

import math

import pytest
from xml_corpus import warned

import roughevalkit

WORDS = '<F id="a">la</F><F id="b">belle</F><F id="c">ferme</F>'


def chunk(kind, span, **marks):
    marks = " ".join(f'{name}="{value}"' for name, value in marks.items())
    return f'<Groupe type="{kind}" from="{span[0]}" to="{span[-1]}" {marks}/>'


def relation(head, marks=""):
    return f'<relation type="MOD-N" {marks}><modifieur ref="b"/><nom ref="{head}"/></relation>'


def entry(*items, marks='id="E1"', words=WORDS):
    return f"<E {marks}>{words}{''.join(items)}</E>"


def document(*entries):
    return "\n".join(["<DOCUMENT>", *entries, "</DOCUMENT>"])


REFERENCE = entry(chunk("GN", "ac"), relation("c"))


@pytest.fixture
def score(write):
    def run(*entries, ref=(REFERENCE,), **options):
        hyp = write("hyp.xml", document(*entries))
        return roughevalkit.score(hyp, write("ref.xml", document(*ref)), **options)

    return run


def span(found):
    return pytest.approx((found.worst, found.expected, found.top, found.best))


def test_a_weighted_choice_of_relations(score):
    hyp = entry(relation("c", 'choice="x" weight="3"'), relation("a", 'choice="x"'))
    assert span(score(hyp).layers["relation"].f) == (0, 3 / 4, 1, 1)


def test_an_alternative_of_several_items_in_two_layers(score):
    layers = score(
        entry(
            chunk("GN", "ac", choice="x", alternative="noun"),
            relation("c", 'choice="x" alternative="noun"'),
            chunk("GN", "ab", choice="x", alternative="verb", weight=4),
            chunk("NV", "c", choice="x", alternative="verb"),
        )
    ).layers
    assert span(layers["chunk"].precision) == (0, 1 / 9, 0, 1)
    assert span(layers["relation"].recall) == (0, 1 / 5, 0, 1)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([chunk("GN", "ac", optional="true")], 1 / 2),
        ([chunk("GN", "ac", optional="true", weight=3)], 3 / 4),
        ([chunk("GN", "ac", optional="true"), chunk("GN", "ab", optional="true")], 1 / 2),
        ([chunk("GN", end, optional="true", choice="x") for end in ("ac", "ab")], 1 / 3),
        ([chunk("GN", "ac", choice="x"), '<Groupe type="EMPTY" choice="x" weight="4"/>'], 1 / 5),
    ],
)
def test_the_empty_alternative(score, items, expected):
    recall = score(entry(*items)).layers["chunk"].recall
    assert (recall.worst, recall.expected, recall.best) == pytest.approx((0, expected, 1))


def test_optional_false_is_certain(score):
    assert score(entry(chunk("GN", "ac", optional="false"))).layers["chunk"].f.worst == 1


def test_choices_belong_to_their_sentence(score):
    rivals = chunk("GN", "ac", choice="x"), chunk("GN", "ab", choice="x")
    ref = [REFERENCE, REFERENCE.replace("E1", "E2")]
    found = score(entry(*rivals), entry(*rivals, marks='id="E2"'), ref=ref).layers["chunk"]
    assert (found.decision.classes, found.recall.best) == (2, 1)


def test_a_weight_outside_a_choice_serves_compete_or_gets_a_warning(score):
    hyp = entry(relation("c", 'weight="3"'), relation("a"))
    assert warned(score(hyp), "weight outside a choice")
    assert span(score(hyp, compete="dependent").layers["relation"].f) == (0, 3 / 4, 1, 1)


def two_best(first="", second=""):
    return (
        entry(chunk("GN", "ab"), chunk("NV", "c"), marks=f'id="E1" {first}'),
        entry(chunk("GN", "ac"), relation("c"), marks=f'id="E1" {second}'),
    )


@pytest.mark.parametrize(
    ("first", "second", "expected", "top"),
    [
        ("", "", 1 / 2, 1 / 2),
        ('weight="3"', 'weight="1"', 1 / 4, 0),
        ('logprob="-2000"', f'logprob="{math.log(3) - 2000}"', 3 / 4, 1),
    ],
)
def test_an_n_best_list(score, first, second, expected, top):
    result = score(*two_best(first, second))
    for layer in result.layers.values():
        assert span(layer.recall) == (0, expected, top, 1)
        assert layer.decision.classes == 1
    assert not warned(result, "left out")


def test_a_list_shifts_nothing_after_it_and_may_cut_words_differently(score):
    joined = entry(chunk("GN", "ac"), words='<F id="a">la</F><F id="c">belle_ferme</F>')
    later = entry(chunk("NV", "b"), marks='id="E2"', words='<F id="a">il</F><F id="b">pleut</F>')
    found = score(REFERENCE, joined, later, ref=[REFERENCE, later]).layers["chunk"]
    assert (found.decision.value, found.decision.classes, found.f.worst) == (1, 2, 1)


def test_choices_inside_an_entry_share_its_weight(score):
    hedged = entry(chunk("GN", "ac", choice="x", weight=3), chunk("GA", "b", choice="x"))
    recall = score(two_best()[0], hedged).layers["chunk"].recall
    assert span(recall) == (0, 3 / 8, 0, 1)


def test_a_list_as_the_reference(score):
    assert score(REFERENCE, ref=two_best()).layers["chunk"].f.worst == 1
    uncertain = score(REFERENCE, ref=two_best(), ref_alternatives="uncertain")
    assert uncertain.layers["chunk"].f.worst == 0


def test_a_list_needs_one_id_and_one_text(write):
    nameless = entry(chunk("GN", "ac"), marks="")
    assert roughevalkit.read(write("a.xml", document(nameless, nameless))).sentences == 2
    read = roughevalkit.read(write("b.xml", document(REFERENCE, REFERENCE.replace("ll", "l"))))
    assert read.sentences == 2
    assert warned(read, "no n-best entry")


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([entry(chunk("GN", "ac", choice="x", weight=0))], "weight must be above 0"),
        ([entry(chunk("GN", "ac", choice="x", weight="inf"))], "weight is not a number"),
        ([entry(chunk("GN", "ac", optional="maybe"))], "optional must be true or false"),
        ([entry(chunk("GN", "ac", alternative="y"))], "alternative has no choice"),
        (
            [entry(*(chunk("GN", "a", choice="x", alternative="y", weight=w) for w in (1, 2)))],
            "two weights",
        ),
        ([entry(chunk("GN", "ca"))], "from and to must both name words"),
        ([entry(chunk("GN", "az"))], "from and to must both name words"),
        ([entry('<Groupe type="GN" from="a"/>')], "from and to must both name words"),
        ([entry('<Groupe type="GN" from="a" to="b"><F>x</F></Groupe>')], "both words and from"),
        (two_best('weight="-1"'), "must be a number above 0"),
        (two_best('logprob="nan"', 'logprob="0"'), "must be a finite number"),
        (two_best("", 'logprob="-1"'), "give every entry of an n-best list a logprob"),
        (
            [entry(*[chunk("GN", "a", optional="true")] * 70), REFERENCE],
            "combine in too many ways",
        ),
    ],
)
def test_faulty_alternatives_are_errors(score, entries, message):
    with pytest.raises(roughevalkit.InputError, match=rf"hyp\.xml:2: .*{message}"):
        score(*entries)


def test_a_misspelt_mark_gets_a_warning(corpora, write):
    text = (corpora / "poster/hypothesis.xml").read_text().replace('choice="c1"', 'choise="c1"')
    problems = roughevalkit.validate(write("typo.xml", text))
    assert [problem.line for problem in problems] == [20, 21]
    assert "write choice" in problems[0].message
