"""The annotators' agreement and the human baseline."""

import json
from collections import Counter
from random import Random
from statistics import fmean

import pandas as pd
import pytest

from roughevalkit import Campaign, InputError, agree, campaign, campaign_figures, read
from roughevalkit.render.campaign import campaign_report
from roughevalkit.scoring import blocks

COLUMNS = ["sentence", "label", "start", "end"]


def run(systems, ref, **options):
    return campaign(systems, ref, resamples=5, **options)


def vote(ballots):
    """The chance of each item, where overlapping items make a region and ties share equally."""
    regions = []
    for item in set().union(*ballots):
        near = [x for x in regions if any(o[1] < item[2] and item[1] < o[2] for o in x)]
        regions = [x for x in regions if x not in near] + [{item}.union(*near)]
    chances = Counter()
    for region in regions:
        votes = Counter(frozenset(own & region) for own in ballots)
        winners = [own for own in votes if votes[own] == max(votes.values())]
        for item in (item for own in winners for item in own):
            chances[item] += 1 / len(winners)
    return chances


def against_others(annotators, who, candidate):
    """F of what `candidate` gives in each document, with the chance of each item."""
    matched = size = 0
    for document in annotators[who]:
        rest = [
            own[document] for name, own in annotators.items() if name != who and document in own
        ]
        if rest:
            truth, given = vote(rest), candidate(document)
            matched += sum(chance * truth[item] for item, chance in given.items())
            size += sum(given.values()) + sum(truth.values())
    return 2 * matched / size if size else None


def random_marks(random, documents, least=0):
    def marks():
        starts = random.sample([0, 1, 3], random.randint(least, 2))
        return {(random.choice("AAB"), n, n + random.choice([1, 1, 2])) for n in starts}

    return {document: marks() for document in documents}


def as_table(marks):
    return pd.DataFrame([(d, *x) for d, own in marks.items() for x in sorted(own)], columns=COLUMNS)


def as_export(marks):
    records = (
        {"id": d, "text": f"abcdef {d}", "label": [[a, b, label] for label, a, b in sorted(own)]}
        for d, own in marks.items()
    )
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("seed", range(10))
def test_the_baseline_and_the_systems_equal_a_brute_force(seed, write, monkeypatch):
    random, is_table = Random(seed), seed % 2
    if seed % 3 == 0:
        monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 10)
    annotators = {
        name: random_marks(random, [0, *sorted(random.sample(range(1, 6), 3))], least=is_table)
        for name in "1234"[: random.randint(2, 4)]
    }
    seen = sorted(set().union(*annotators.values()))
    # In a table, a sentence that only the system has is no unit of any annotator.
    members = [random_marks(random, seen + [9] * is_table) for _ in range(3)]

    def saved(name, marks):
        return as_table(marks) if is_table else write(f"{name}.jsonl", as_export(marks))

    refs = [saved(name, own) for name, own in annotators.items()]
    hyps = [saved(f"system{n}", own) for n, own in enumerate(members)]
    options = {"absent": "unseen"} if is_table else {}
    how = random.choice(["accept", "uncertain", "vote"])
    systems = {"one": hyps[0], "three": hyps}
    found = run(systems, refs[0], alt_ref=refs[1:], ref_alternatives=how, **options)

    humans = {
        who: against_others(annotators, who, lambda d, own=own: Counter(own[d]))
        for who, own in annotators.items()
    }
    baseline = found.human_baseline
    assert list(baseline.annotators.values()) == pytest.approx(list(humans.values()))
    scored = [who for who in humans if humans[who] is not None]
    assert baseline.value == pytest.approx(fmean(humans[who] for who in scored))
    for name, voters in (("one", members[:1]), ("three", members)):
        chances = {d: vote([own[d] for own in voters]) for d in seen}
        wanted = fmean(against_others(annotators, who, chances.get) or 0 for who in scored)
        assert baseline.systems[name].score == pytest.approx(wanted)
        assert baseline.systems[name].baseline == pytest.approx(baseline.value)


def assert_is_that_of_agree(found, annotations, **options):
    layer = agree(annotations, resamples=5, **options).layers[found.settings.layer]
    wanted = {name: own.against_others for name, own in layer.annotators.items()}
    assert found.human_baseline.annotators == pytest.approx(wanted)
    for figure in ("units", "f", "alpha", "fleiss", "ac1"):
        assert getattr(found.agreement, figure) == getattr(layer, figure)


@pytest.mark.parametrize(
    ("layer", "match"), [("span", "exact"), ("span", "overlap"), ("item", "exact")]
)
def test_an_export_has_the_figures_of_agree(corpora, layer, match):
    export = corpora / "project/export.json"
    assert_is_that_of_agree(run([export], export, layer=layer, match=match), export, match=match)


@pytest.mark.parametrize(
    "files",
    [
        ["trees/reference.conllu", "trees/first.conllu", "trees/second.conllu"],
        ["entities/reference.conll", "entities/careful.conll", "entities/alternatives.conll"],
    ],
)
def test_several_files_have_the_figures_of_agree(corpora, files):
    paths = [corpora / name for name in files]
    assert_is_that_of_agree(run(paths[:1], paths[0], alt_ref=paths[1:]), paths)


def test_a_brat_project_in_which_the_first_annotator_lacks_a_file(write):
    marks = {"ann/1": "A", "bo/1": "A", "bo/2": "B", "cy/1": "B", "cy/2": "B"}
    for name, label in marks.items():
        write(f"project/{name}.txt", f"word {name[-1]}")
        project = write(f"project/{name}.ann", f"T1\t{label} 0 4\tword\n").parent.parent
    found = run([project / "bo"], project)
    assert_is_that_of_agree(found, project)
    assert found.human_baseline.annotators == {"ann": 0.5, "bo": 0.75, "cy": 0.5}
    assert found.human_baseline.systems["bo"].score == pytest.approx((0.5 + 0.75 + 1) / 3)
    assert any("same content as the reference" in warning for warning in found.warnings)


def labels(text):
    return pd.DataFrame({"sentence": range(len(text)), "label": list(text)})


WIDE = pd.DataFrame({"id": range(4), "ann": list("AAAB"), "bo": list("AABA"), "cy": list("ABAA")})


@pytest.fixture(scope="module")
def found():
    systems = {"majority": labels("AAAA"), "ann": labels("AAAB"), "nobody": labels("CCCC")}
    return run(systems, WIDE, wide=True)


def test_a_system_equal_to_nobody_to_somebody_and_to_their_vote(found):
    baseline = found.human_baseline
    assert baseline.annotators == {"ann": 0.5, "bo": 0.5, "cy": 0.5}
    # Ann's copy has her score in her own place, and meets her own vote in the two others.
    wanted = {"majority": 0.75, "ann": (0.5 + 0.75 + 0.75) / 3, "nobody": 0}
    assert {name: own.score for name, own in baseline.systems.items()} == pytest.approx(wanted)
    assert found.range("ann").worst == 1
    assert found.to_frame().set_index("system").same_test_score.to_dict() == pytest.approx(wanted)


def test_a_system_that_skips_sentences_has_a_baseline_of_its_own():
    systems = {"short": labels("AA"), "full": labels("ABBB")}
    found = run(systems, WIDE, wide=True, missing="skip")
    assert found.human_baseline.value == 0.5
    assert vars(found.human_baseline.systems["short"]) == pytest.approx(
        {"score": (0.75 + 0.75 + 1) / 3, "baseline": (0.75 + 0.75 + 0.5) / 3}
    )
    assert "scored on less" in str(found)


def test_the_baseline_is_in_the_measure_of_the_campaign():
    found = run({"own": labels("AAAA")}, WIDE, wide=True, measure="jaccard", confidence=1)
    assert found.human_baseline.value == pytest.approx(2 / 6)
    assert found.human_baseline.systems["own"].score == pytest.approx(3 / 5)


def test_there_is_no_baseline_without_two_annotators_on_one_unit():
    alone = run({"own": labels("AA")}, labels("AB"))
    assert (alone.agreement, alone.human_baseline) == (None, None)
    assert "baseline" not in str(alone)
    apart = run({"own": labels("AA")}, labels("AB")[:1], alt_ref=labels("AB")[1:], absent="unseen")
    assert (apart.range("own").best, apart.human_baseline) == (0.5, None)
    assert any("no human baseline" in warning for warning in apart.warnings)


@pytest.mark.parametrize("kind", ["terminal", "markdown", "latex", "html"])
def test_every_report_has_it_and_a_saved_campaign_gives_the_same(found, kind):
    text = campaign_report(found).text(kind)
    for part in ("human baseline is 50.00", "no ceiling", "66.67", "alpha", "do not compare"):
        assert part in " ".join(text.split())
    saved = Campaign.from_dict(json.loads(campaign_report(found).text("json")))
    assert saved.to_dict() == found.to_dict()
    assert campaign_report(saved).text(kind) == text


def test_the_line_is_drawn_beside_the_same_test_scores_only(found):
    board, test = campaign_figures(found)["leaderboard"].axes
    assert "baseline" not in [line.get_gid() for line in board.lines]
    drawn = {line.get_gid(): set(line.get_xdata()) for line in test.lines}
    assert drawn["baseline"] == {0.5}
    for row, name in enumerate(found.systems, 1):
        assert drawn[f"same-test-{row}"] == {found.human_baseline.systems[name].score}


@pytest.mark.parametrize(("key", "value"), [("value", 0.6), ("systems", {}), ("annotators", {})])
def test_a_damaged_baseline_is_refused(found, key, value):
    data = found.to_dict()
    data["human_baseline"][key] = value
    with pytest.raises(InputError, match="damaged: the human baseline"):
        Campaign.from_dict(data)


def test_a_system_that_is_also_a_reference_gets_a_warning(write):
    def table(name, text):
        return write(name, labels(text).to_csv(index=False))

    def warned(systems, ref, **options):
        return [x for x in run(systems, ref, **options).warnings if "same content" in x]

    first, second, other = table("a/x.csv", "AB"), table("b/x.csv", "BB"), table("c/x.csv", "AA")
    copy = table("d/x.csv", "BB")
    assert not warned([other], first, alt_ref=second)
    assert not warned([other.parent], first.parent, alt_ref=second.parent)
    for own in (second, copy, read(copy)):
        (warning,) = warned({"own": own, "other": other}, first, alt_ref=second)
        assert warning.startswith("the system 'own'") and str(second) in warning
    (warning,) = warned({"own": [other.parent, copy.parent]}, first.parent, alt_ref=second.parent)
    assert warning.startswith(f"the member {copy.parent} of")
    assert len(warned({"own": labels("AB"), "other": labels("BB")}, labels("AB"))) == 1
