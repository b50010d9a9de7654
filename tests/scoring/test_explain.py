import math

import pandas as pd
import pytest

import roughevalkit
from roughevalkit.scoring.engine import solve

HEADER = "sentence,label,start,end,choice\n"


@pytest.fixture
def explain(write):
    def run(hyp, ref, **options):
        files = write("hyp.csv", HEADER + hyp), write("ref.csv", HEADER + ref)
        return roughevalkit.explain(*files, **options)

    return run


def listed(frame, *columns):
    return list(zip(*(frame[column].tolist() for column in columns), strict=True))


def test_the_poster_example_item_by_item(corpora):
    found = roughevalkit.explain(
        corpora / "poster/hypothesis.xml", corpora / "poster/reference.xml", layers="chunk"
    )
    assert listed(found.items, "status", "label", "words", "can_match") == [
        ("matched", "GN", "Léa", True),
        ("matched", "NV", "porte", True),
        ("undecided", "GN", "une robe", True),
        ("undecided", "GA", "bleue", True),
        ("undecided", "GP", "à pois", True),
        ("undecided", "GP", "à pois .", False),
        ("undecided", "GN", "pois .", False),
    ]
    assert found.items["line"].tolist() == [12, 13, 20, 21, 22, 23, 24]
    assert listed(found.picks, "choice", "best_items")[1] == ("c2", "GP [à pois]")
    assert listed(found.widest(), "choices", "width") == [("c2", pytest.approx(8 / 9 - 6 / 9))]


def test_confusions_pair_wrong_and_missed_items(explain):
    found = explain(
        "1,A,0,1,\n1,A,2,3,\n1,B,4,6,\n1,A,8,10,\n1,C,12,13,\n",
        "1,B,0,1,\n1,B,2,3,\n1,B,4,5,\n1,C,9,10,\n1,C,14,15,\n",
    )
    assert listed(found.confusions, "count", "reference", "hypothesis", "fault", "example") == [
        (2, "B", "A", "label", "0:1"),
        (1, "B", "B", "place", "4:6 instead of 4:5"),
        (1, "C", "A", "label and place", "8:10 instead of 9:10"),
        (1, "", "C", "extra", "12:13"),
        (1, "C", "", "absent", "14:15"),
    ]


def test_one_item_matches_only_once(explain):
    found = explain("1,A,0,4,\n", "1,A,0,1,\n1,A,2,3,\n", match="overlap")
    assert sorted(found.items["status"]) == ["matched", "missed"]


def test_an_accepted_reference_is_taken_at_its_closest(explain):
    either = "{0},A,0,1,x\n{0},B,0,1,x\n"
    found = explain(
        "1,B,0,1,\n2,C,0,1,\n3,A,0,1,\n3,B,0,1,\n",
        "".join(map(either.format, "123")) + "4,A,0,1,x\n4,,,,x\n",
    )
    assert listed(found.items, "sentence", "status", "label") == [
        ("1", "matched", "B"),
        ("2", "missed", "A"),
        ("2", "wrong", "C"),
        ("3", "matched", "A"),
        ("3", "wrong", "B"),
    ]
    assert listed(found.confusions, "reference", "hypothesis", "fault")[0] == ("A", "C", "label")


def test_an_uncertain_reference_stays_open(explain):
    found = explain("1,B,0,1,\n", "1,A,0,1,x\n1,B,0,1,x\n", ref_alternatives="uncertain")
    assert listed(found.items, "side", "status", "can_match") == [
        ("reference", "undecided", False),
        ("hypothesis", "matched", True),
        ("reference", "undecided", True),
    ]


def test_thousands_of_mistakes_in_one_place_are_paired_one_to_one():
    hyp = pd.DataFrame({"sentence": "s", "label": [f"a{n}" for n in range(3000)]})
    confusions = roughevalkit.explain(hyp, hyp.assign(label="b" + hyp["label"])).confusions
    assert listed(confusions, "fault", "count") == [("label", 1)] * 3000


def test_choices_that_move_only_the_worst_value_have_a_width(explain):
    hyp = "1,A,0,1,x\n1,,,,x\n1,A,1,2,y\n1,,,,y\n"
    assert explain(hyp, "1,A,0,1,\n1,A,1,2,\n", measure="precision").widest()["width"].tolist() == [
        1,
        1,
    ]


def test_no_alternative_file_adds_no_choice(explain):
    assert not explain("1,A,0,1,\n", "1,A,0,1,\n", alt_hyp=None, layers=None).picks.size


def test_the_best_pick_depends_on_the_measure(explain):
    hyp = pd.DataFrame(
        [("A", None, None), ("B", "c", "two"), ("X", "c", "two"), (None, "c", "none")],
        columns=["label", "choice", "alternative"],
    ).assign(sentence="1")
    ref = pd.DataFrame({"sentence": "1", "label": ["A", "B"]})
    for measure, best in (("precision", "none"), ("recall", "two")):
        found = roughevalkit.explain(hyp, ref, measure=measure)
        assert found.picks["best"].tolist() == [best]
        assert found.items["in_best"].dropna().tolist() == [best == "two"] * 2


@pytest.mark.parametrize("measure", ["precision", "recall", "f"])
@pytest.mark.parametrize(
    "names", [["cautious"], ["hedging"], ["hasty", "decisive", "cautious"]], ids="+".join
)
def test_scoring_a_resolution_of_xml_files_gives_the_bound(corpora, names, measure):
    hyp, *others = (corpora / f"french/{name}.xml" for name in names)
    ref = corpora / "french/reference.xml"
    found = roughevalkit.explain(hyp, ref, alt_hyp=others, measure=measure)
    for bound in ("best", "worst"):
        resolved = found.resolution(bound)
        again = roughevalkit.score(resolved, ref).layers
        assert len(resolved.items()) == sum(layer.counts.hypothesis for layer in again.values())
        for name, layer in found.result.layers.items():
            assert not again[name].ambiguous
            wanted = getattr(layer.measures[measure], bound)
            assert math.isclose(again[name].measures[measure].best, wanted)


@pytest.mark.parametrize("name", ["hasty", "cautious", "hedging"])
def test_statuses_add_up_to_the_counts(corpora, name):
    found = roughevalkit.explain(corpora / f"french/{name}.xml", corpora / "french/reference.xml")
    for layer, scores in found.result.layers.items():
        statuses = found.items.loc[found.items["layer"] == layer, "status"].tolist()
        assert statuses.count("matched") == scores.decision.matched
        assert statuses.count("wrong") == scores.decision.decided - scores.decision.matched
        assert statuses.count("undecided") == scores.counts.hypothesis - scores.decision.decided
        assert statuses.count("missed") == scores.counts.reference - scores.counts.matched


def test_picks_in_one_file_follow_the_totals_of_the_folder(write):
    header = "sentence,label,choice,alternative\n"
    write("hyp/a.csv", header + "1,A,c,risk\n1,X,c,risk\n1,,c,pass\n")
    write("ref/a.csv", header + "1,A,,\n")
    write("hyp/b.csv", header + "1,A,,\n")
    folder = write("ref/b.csv", header + "1,A,,\n").parent.parent
    alone = roughevalkit.explain(folder / "hyp/a.csv", folder / "ref/a.csv", measure="precision")
    both = roughevalkit.explain(folder / "hyp", folder / "ref", measure="precision")
    assert alone.picks["best"].tolist() == ["risk"]
    assert listed(both.picks, "file", "best") == [("a.csv", "pass")]


def test_alternatives_from_files_are_named_after_them(write):
    a, b, ref = (write(f"{x}.csv", f"{HEADER}1,{x[0]},0,1,\n") for x in ("a", "b", "b-ref"))
    picks = roughevalkit.explain(a, ref, alt_hyp=b).picks
    assert listed(picks, "best", "worst") == [("b.csv", "a.csv")]


def test_outer_bounds_have_no_picks_and_no_resolution(explain, monkeypatch):
    monkeypatch.setattr(solve, "MOST_RESOLUTIONS", 2)
    hyp = "".join(f"1,{label},0,1,c{n}\n" for n in range(6) for label in "AB")
    found = explain(hyp, "1,A,0,1,\n1,B,0,1,\n")
    assert found.picks.empty
    assert found.items["in_best"].isna().all()
    assert "too many" in found.widest()["best_items"][0]
    with pytest.raises(roughevalkit.RoughEvalError, match="outer bounds"):
        found.resolution("best")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"layers": "las"}, "there are 'item'"), ({"measure": "error"}, "needs --universe")],
)
def test_wrong_requests_say_what_is_possible(explain, options, message):
    with pytest.raises(roughevalkit.OptionError, match=message):
        explain("1,A,0,1,\n", "1,A,0,1,\n", **options)
