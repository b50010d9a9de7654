import hashlib
import json
import random
import shutil

import numpy as np
import pandas as pd
import pytest
from oracle import as_frame
from treebanks import random_sentence, random_tokens, retokenised

import roughevalkit
from roughevalkit import Campaign, InputError, OptionError, campaign
from roughevalkit.campaigns import resampling
from roughevalkit.ranking import Agreement, PartialOrder

SAMPLE = ["decisive", "hasty", "cautious", "hedging"]


@pytest.fixture(scope="module")
def french(corpora):
    return {name: corpora / f"french/{name}.xml" for name in [*SAMPLE, "reference"]}


@pytest.fixture(scope="module")
def sample(french):
    return campaign([french[name] for name in SAMPLE], french["reference"])


def tagged(*right, size=200):
    """One label per sentence, which is right in the sentences of some ranges."""
    labels = ["A" if any(n in own for own in right) else "B" for n in range(size)]
    return pd.DataFrame({"sentence": range(size), "label": labels})


GOLD = tagged(range(200))


def verdicts(found):
    return {(duel.first, duel.second): duel.verdict for duel in found.duels}


def test_each_system_has_the_result_of_score(sample, french):
    assert list(sample.systems) == ["cautious", "decisive", "hedging", "hasty"]
    for name, result in sample.systems.items():
        assert result == roughevalkit.score(french[name], french["reference"])
        assert sample.details[name].sha256 == hashlib.sha256(french[name].read_bytes()).hexdigest()
        assert sample.details[name].coverage == 1


def test_the_certain_order_follows_the_bounds(sample):
    ranges = {name: sample.range(name) for name in sample.systems}
    apart = {(a, b) for a in ranges for b in ranges if ranges[a].worst > ranges[b].best}
    assert set(sample.certain.pairs()) == apart == {("cautious", "hasty"), ("decisive", "hasty")}
    assert verdicts(sample)["cautious", "hedging"] == "ambiguity"


def test_nested_bounds_are_explained_and_a_single_score_separates_them(sample, french):
    (pair,) = (x for x in sample.nested if (x.inner, x.outer) == ("cautious", "hedging"))
    assert pair.right_lost == 144 - 141
    assert pair.more_decided == pytest.approx(122 / 164 - 83 / 218)
    systems = [french["cautious"], french["hedging"]]
    for order_by in ("expected", "top", "pooled"):
        found = campaign(systems, french["reference"], order_by=order_by, resamples=200)
        assert found.confident.precedes("cautious", "hedging")
        assert found.certain.pair_count == 0


def test_the_widest_choices_are_those_of_explain(sample, french):
    widest = roughevalkit.explain(
        french["cautious"], french["reference"], layers="relation"
    ).widest(5)
    assert [x.best_items for x in sample.details["cautious"].widest] == widest[
        "best_items"
    ].tolist()
    assert sample.details["decisive"].widest == ()


@pytest.mark.parametrize("order_by", ["bounds", "expected", "top", "pooled"])
@pytest.mark.parametrize("name", ["decisive", "cautious"])
def test_a_system_and_its_copy_are_incomparable(french, name, order_by):
    found = campaign(dict.fromkeys("ab", french[name]), french["reference"], order_by=order_by)
    assert found.certain.pair_count == found.confident.pair_count == 0
    assert found.support("a", "b") == found.support("b", "a") == 0


@pytest.mark.parametrize("measure", ["f", "error"])
def test_each_reason_for_a_verdict(measure):
    systems = {
        "good": tagged(range(150)),
        "same": tagged(range(50, 200)),
        "close": tagged(range(52, 200)),
        "poor": tagged(range(60)),
    }
    found = campaign(systems, GOLD, measure=measure, universe=1000)
    assert verdicts(found) == {
        ("good", "same"): "equal",
        ("good", "close"): "data",
        ("same", "close"): "few",
        **{(name, "poor"): "ahead" for name in ("good", "same", "close")},
    }
    assert found.certain.precedes("good", "close")
    # The two differ in two sentences, so one leads exactly when either is drawn.
    assert found.support("same", "close") == pytest.approx(1 - 0.99**200, abs=0.04)
    assert campaign(systems, GOLD, confidence=0.8, test="one-sided").confident.precedes(
        "same", "close"
    )


def test_the_sampling_interval_is_that_of_a_proportion():
    low, high = campaign({"half": tagged(range(100))}, GOLD).details["half"].intervals["expected"]
    reach = 1.96 * (0.25 / 200) ** 0.5
    assert (low, high) == pytest.approx((0.5 - reach, 0.5 + reach), abs=0.012)


def test_a_seed_fixes_the_result_whatever_the_order_of_the_systems(sample, french):
    backwards = [french[name] for name in reversed(SAMPLE)]
    assert json.dumps(campaign(backwards, french["reference"]).to_dict()) == json.dumps(
        sample.to_dict()
    )
    assert campaign(backwards, french["reference"], seed=1).details != sample.details


def assert_resampling_is_rescoring(found, sentences, rescore):
    draws = np.concatenate(list(resampling.draws(sentences, found.settings.resamples, 0, 1)))
    layer, measure = found.settings.layer, found.settings.measure
    ranges = [
        rescore(np.repeat(range(sentences), times)).layers[layer].measures[measure]
        for times in draws
    ]
    for figure in ("worst", "expected", "top", "best"):
        values = [getattr(own, figure) for own in ranges]
        assert found.details["x"].intervals[figure] == pytest.approx(
            (min(values), max(values)), abs=1e-12
        )


@pytest.mark.parametrize("seed", range(12))
def test_resampled_bounds_of_tables_equal_those_of_scoring_afresh(seed):
    rng = random.Random(seed)

    def side(choices):
        def item(sentence):
            start = rng.randrange(4)
            return str(sentence), "item", rng.choice("AB"), start, start + rng.choice([1, 2]), "x"

        certain = [[({item(s)}, 1)] for s in range(6)]
        return as_frame(certain + [
            [({item(s) for _ in range(rng.randrange(3))}, rng.randint(1, 3)) for _ in range(3)]
            for s in rng.choices(range(6), k=choices)
        ])  # fmt: skip

    hyp, ref = side(9), side(seed % 4)
    options = {
        "match": rng.choice(["exact", "overlap"]),
        "ref_alternatives": rng.choice(["accept", "uncertain"]),
    }

    def rescore(drawn):
        copies = (
            pd.concat([x[x["sentence"] == str(s)].assign(sentence=n) for n, s in enumerate(drawn)])
            for x in (hyp, ref)
        )
        return roughevalkit.score(*copies, **options)

    measure = rng.choice(["f", "precision", "jaccard"])
    found = campaign({"x": hyp}, ref, measure=measure, resamples=2, confidence=1, **options)
    assert_resampling_is_rescoring(found, 6, rescore)


def test_resampled_bounds_of_n_best_parses_equal_those_of_scoring_afresh(write):
    rng = random.Random(0)

    cuttings = [random_tokens(rng, "".join(rng.choices("abAB", k=20)), 0.4, 0.2) for _ in range(8)]
    hyp = [
        [random_sentence(rng, retokenised(rng, tokens, 0.2, 0.2)) for _ in range(3)]
        for tokens in cuttings
    ]
    ref = [[random_sentence(rng, tokens)] for tokens in cuttings]

    def files(drawn):
        for name, side in (("hyp", hyp), ("ref", ref)):
            yield write(
                name, "".join(f"# sent_id = {n}\n{x}" for n, s in enumerate(drawn) for x in side[s])
            )

    own, gold = files(range(8))
    found = campaign({"x": own}, gold, resamples=2, confidence=1)
    assert found.settings.layer == "las"
    assert_resampling_is_rescoring(found, 8, lambda drawn: roughevalkit.score(*files(drawn)))


def test_sentences_without_a_reference_item_are_paired_by_their_id():
    extra = pd.DataFrame({"sentence": [f"x{n}" for n in range(50)], "label": "A"})
    noisy = pd.concat([GOLD, extra])
    found = campaign({"a": noisy, "b": noisy[::-1], "clean": GOLD}, GOLD)
    assert (found.sentences, found.support("a", "b"), found.support("b", "a")) == (250, 0, 0)
    assert found.confident.precedes("clean", "a")


def test_a_broken_submission_is_listed_and_the_others_are_scored(french, write, corpora):
    broken = write("broken.xml", french["hasty"].read_text()[:2000])
    others = [broken, broken.with_name("absent.xml"), corpora / "trees/first.conllu"]
    found = campaign([french["decisive"], *others], french["reference"])
    assert list(found.systems) == ["decisive"]
    assert list(found.failures) == ["broken", "absent", "first"]
    assert "broken.xml:" in found.failures["broken"]
    with pytest.raises(InputError, match="no system can be scored"):
        campaign(others, french["reference"])


def test_folders_give_subcorpora(tmp_path):
    corpus = {
        "gold": (GOLD, GOLD),
        "a": (GOLD, tagged(range(90))),
        "b": (tagged(range(9)), tagged(range(99))),
    }
    for name, (news, web) in corpus.items():
        (tmp_path / name / "web").mkdir(parents=True)
        news.to_csv(tmp_path / name / "news.csv", index=False)
        web[:100].to_csv(tmp_path / name / "web/1.csv", index=False)
        web[100:].to_csv(tmp_path / name / "web/2.csv", index=False)
    shutil.copytree(tmp_path / "b", tmp_path / "short")
    (tmp_path / "short/web/1.csv").unlink()
    found = campaign([tmp_path / name for name in ("a", "b", "short")], tmp_path / "gold")
    assert list(found.confident.maximal_chains()) == [("a", "b", "short")]
    assert found.subcorpora == {"news.csv": Agreement(2, 0, 2), "web": Agreement(2, 1, 3)}
    assert found.systems["a"].files["web"]["item"].f.best == 0.45
    assert (found.sentences, found.details["short"].coverage) == (400, 0.75)


def test_a_given_order_is_compared(french, write):
    systems = [french[name] for name in SAMPLE]
    chain = ["decisive", "hasty", "cautious"]
    for given in (PartialOrder.from_chains([chain]), write("order.txt", " > ".join(chain))):
        found = campaign(systems, french["reference"], given_order=given)
        assert found.given_order == Agreement(1, 1, 3)
        assert "leaves out 'hedging'" in found.warnings[0]
    with pytest.raises(InputError, match="names 'nobody'"):
        campaign(systems, french["reference"], given_order=write("order.txt", "hasty > nobody"))


def test_choices_of_different_grain_get_a_warning():
    words = pd.DataFrame(
        {"sentence": 0, "start": [0, 1, 2] * 2, "end": [1, 2, 3] * 2, "label": list("AAABBB")}
    )
    systems = {
        "fine": words.assign(choice=words["start"]),
        "coarse": words.assign(choice=0, alternative=words["label"]),
    }
    assert "differ in grain" in campaign(systems, words[:3]).warnings[0]


def test_a_saved_campaign_opens_whole(sample):
    assert Campaign.from_dict(json.loads(json.dumps(sample.to_dict()))) == sample
    with pytest.raises(InputError, match="not a saved result"):
        Campaign.from_dict(sample.systems["hasty"].to_dict())


@pytest.mark.parametrize(
    "options",
    [
        {"layer": "las"},
        {"confidence": 95},
        {"resamples": 0},
        {"order_by": "best"},
        {"seed": -1},
        {"compete": "x"},
    ],
)
def test_wrong_options_are_refused(french, options):
    with pytest.raises(OptionError):
        campaign([french["hasty"], french["decisive"]], french["reference"], **options)


def test_two_files_cannot_share_a_name(french):
    with pytest.raises(OptionError, match="NAME=PATH"):
        campaign([french["hasty"]] * 2, french["reference"])


def test_the_wnut_17_taggers(shared):
    cases = json.loads((shared / "data/expected.json").read_text())["spans"]
    found = campaign(
        [shared / "data" / case["hyp"] for case in cases], shared / "data" / cases[0]["ref"]
    )
    names = ("uh_ritual", "drexel_cci", "sjtu_adapt", "arcada")
    assert [round(100 * found.range(name).best, 2) for name in names] == [
        41.86,
        26.30,
        40.42,
        39.98,
    ]
    assert found.confident.precedes("uh_ritual", "drexel_cci")
    assert verdicts(found)["sjtu_adapt", "arcada"] == "data"


def test_systems_that_skip_different_sentences_are_not_compared():
    whole = tagged(range(100))
    systems = {"whole": whole, "easy half": whole[:100], "poor": tagged(range(9))}
    found = campaign(systems, GOLD, missing="skip")
    assert list(found.confident.pairs()) == list(found.certain.pairs()) == [("whole", "poor")]
    assert verdicts(found)["easy half", "whole"] == "coverage"
