"""Long and wide tables that hold the ratings of several annotators."""

import os
import random
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from folder_cuts import assert_cuts_change_nothing
from robustness import trials
from robustness.mutants import mutants
from seeds import seeds

from roughevalkit import InputError, OptionError, campaign, explain, read, score, validate
from roughevalkit.cli import main
from roughevalkit.options import Options

GOLD = "sentence,label\n1,x\n2,y\n3,x\n"
WIDE = "item,Bo,Ann\n1,x,x\n2,,y\n3,y,x\n"
LONG = "sentence,annotator,label\n1,Bo,x\n1,Ann,x\n2,Ann,y\n3,Bo,y\n3,Ann,x\n"
SPLIT = {"annotators": "annotator"}


def ratings(path, **options):
    items = read(path, **options).items()
    return sorted(zip(items["annotator"], items["sentence"], items["label"], strict=True))


def said(path, **options):
    return [problem.message for problem in validate(path, **options)]


def assert_same_scores(one, other):
    for by in (None, "label"):
        pd.testing.assert_frame_equal(one.to_frame(by), other.to_frame(by), rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (WIDE, {"wide": True}),
        (WIDE.replace(",", "\t"), {"wide": True}),
        (WIDE.replace(",", ";").replace("item", ""), {"wide": True}),
        (WIDE.replace(",,", ",NA,"), {"wide": True, "na": "NA"}),
        (WIDE.replace("Bo", "r2"), {"wide": True, "rename": "R2=Bo"}),
        (LONG + "2,Bo,\n", SPLIT),
        (LONG + "2,Bo,-\n", {**SPLIT, "na": "-"}),
        (
            LONG.replace("sentence,annotator", "Image,Worker").replace(",", "\t"),
            {"rename": {"image": "sentence"}, "annotators": "WORKER"},
        ),
    ],
)
def test_every_shape_gives_the_same_ratings(write, text, options):
    path = write("r.csv", text)
    expected = [("Ann", "1", "x"), ("Ann", "2", "y"), ("Ann", "3", "x")]
    assert ratings(path, **options) == [*expected, ("Bo", "1", "x"), ("Bo", "3", "y")]
    assert said(path, **options) == []


def random_rows(rng, placed):
    rows = []
    for who in "abc":
        for item in rng.sample(range(8), 5):
            for layer in rng.sample(["one", "two"], rng.choice([1, 2])):
                start = rng.randrange(3)
                span = {"start": start, "end": start + rng.choice([1, 2])} if placed else {}
                labels = rng.sample("xyz", rng.choice([1, 1, 2]))
                choice = layer if len(labels) > 1 else ""
                row = {"annotator": who, "sentence": item, "layer": layer, "choice": choice}
                rows += [row | span | {"label": label} for label in labels]
    return pd.DataFrame(rng.sample(rows, len(rows)))


@pytest.mark.parametrize("seed", seeds(12))
def test_annotators_score_as_their_own_files_do(seed):
    rng = random.Random(seed)
    long, other = (random_rows(rng, placed=seed % 2) for _ in range(2))
    system = other[other["annotator"] == "a"].drop(columns="annotator")
    first, *rest = (own.drop(columns="annotator") for _, own in long.groupby("annotator"))
    options = {
        "ref_alternatives": rng.choice(["accept", "uncertain"]),
        "absent": rng.choice([None, "unseen", "nothing"]),
        "alt_weights": rng.choice([(), (1, 2, 5)]),
        "missing": rng.choice(["count", "skip"]),
    }
    one = score(system, long, **SPLIT, **options)
    apart = score(system, first, alt_ref=rest, **options)
    assert_same_scores(one, apart)
    assert [x.coverage for x in one.inputs] == [x.coverage for x in apart.inputs]


def test_as_a_hypothesis_an_annotator_has_no_say_in_a_gap(write):
    paths = write("r.csv", WIDE), write("gold.csv", GOLD)
    assert score(*paths, wide=True).layers["item"].recall.worst == pytest.approx(2 / 3)
    result = score(*paths, wide=True, absent="nothing")
    assert result.layers["item"].recall.worst == pytest.approx(1 / 3)
    assert result.warnings == ()


def test_the_gold_standard_beside_the_ratings_stays_ordinary(write):
    result = score(write("gold.csv", GOLD), write("r.csv", WIDE), wide=True)
    assert [(x.annotator, x.sentences) for x in result.inputs] == [(None, 3), ("Ann", 3), ("Bo", 2)]
    assert result.warnings == ()
    gold = write("gold.csv", "id,sentence,label\n7,1,x\n")
    assert read(gold, rename="id=sentence").items()["sentence"].tolist() == ["1"]
    assert "is not applied" in said(gold, rename="id=sentence")[0]


def test_an_unsplit_annotator_column_names_the_option(write):
    path = write("r.csv", LONG)
    assert "--annotators annotator" in said(path)[0]
    assert said(path, annotators="") == []
    assert Options(annotators="").signature() == Options().signature()


def test_a_column_that_no_input_has_is_reported(write):
    gold = write("gold.csv", GOLD)
    assert score(gold, gold, rename="answr=x", annotators="who").warnings == (
        "--annotators names the column 'who', which no input has",
        "--rename names the column 'answr', which no input has",
    )


@pytest.mark.parametrize("rename", ["label", "=x", "a=", ["a=b", "A=c"]])
def test_bad_renamings(rename):
    with pytest.raises(OptionError, match="rename"):
        Options(rename=rename)


@pytest.mark.parametrize(
    ("text", "options", "line", "message"),
    [
        (WIDE + "2,x,x\n", {"wide": True}, 5, "has a row already"),
        (WIDE + ",x,x\n", {"wide": True}, 5, "first cell is blank"),
        (WIDE.replace("Bo", "ann"), {"wide": True}, 1, "two columns are named"),
        ("item\n1\n", {"wide": True}, 1, "no header for --wide"),
        (LONG + "4,,x\n", SPLIT, 7, "annotator is blank"),
        ("a\tb\nc\tO\n", {"rename": "a=sentence"}, 1, "has no header"),
        ("sentence,label,choice\n1,x|y,c\n", {"separator": "|"}, 2, "in a choice already"),
    ],
)
def test_errors(write, text, options, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(write("r.csv", text), **options)
    assert caught.value.line == line


def test_a_label_that_looks_like_a_gap(write):
    path = write("r.csv", WIDE.replace(",,", ",N/A,"))
    assert "--na 'N/A'" in said(path, wide=True)[0]
    assert said(path, wide=True, na="") == []
    assert ("Bo", "2", "N/A") in ratings(path, wide=True)


def test_whole_numbers_as_pandas_writes_them_beside_a_gap(write):
    path = write("r.csv", pd.DataFrame({"a": [1, 2], "b": [1, None]}).to_csv())
    assert ratings(path, wide=True) == [("a", "0", "1"), ("a", "1", "2"), ("b", "0", "1")]
    assert "whole number" in said(path, wide=True)[0]


@pytest.mark.parametrize(
    ("sets", "rows", "precision", "warns"),
    [
        (None, "1,a,x|y\n", (0, 1), False),
        (None, "1,a,x\n1,a,y\n", (0, 1), True),
        ("rivals", "1,a,x\n1,a,y|x\n", (0, 1), False),
        ("all", "1,a,x | y\n", (0.5, 0.5), False),
        ("all", "1,a,x\n1,a,y\n", (0.5, 0.5), False),
    ],
)
def test_sets(write, sets, rows, precision, warns):
    paths = write("r.csv", "sentence,annotator,label\n" + rows), write("g.csv", GOLD)
    result = score(*paths, **SPLIT, separator="|", sets=sets)
    found = result.layers["item"].precision
    assert (found.worst, found.expected, found.best) == (precision[0], 0.5, precision[1])
    assert any("--sets" in warning for warning in result.warnings) == warns


def test_rows_of_an_ordinary_table_are_rivals_only_on_request(write):
    paths = write("h.csv", "sentence,label,weight\n1,x,3\n1,y,1\n"), write("g.csv", GOLD)
    assert score(*paths).layers["item"].precision.best == 0.5
    assert score(*paths, sets="rivals").layers["item"].precision.expected == 0.75


def test_a_time_does_not_make_ratings_differ(write):
    rows = [{"sentence": n // 2, "annotator": n % 2, "label": "x", "time": n} for n in range(12)]
    long = pd.DataFrame(rows)
    result = score(long, long, **SPLIT)
    assert result.layers["item"].f.worst == 1
    assert "'time' is no part of a rating" in result.warnings[0]
    assert score(long, long, **SPLIT, ignore="time").warnings == ()
    spans = long.assign(start=0, end=1)
    with pytest.raises(InputError, match="--ignore"):
        score(spans, spans, **SPLIT)
    assert score(read(spans, **SPLIT), spans, **SPLIT, ignore="time").layers["item"].f.worst == 1


def test_a_column_of_text_in_a_wide_table(write):
    rows = "".join(f"{n},photo of {n},x,y\n" for n in range(6))
    paths = write("g.csv", GOLD), write("r.csv", "item,Caption,a,b\n" + rows)
    assert "'Caption' is read as an annotator" in said(paths[1], wide=True)[0]
    result = score(*paths, wide=True, ignore="caption")
    assert [own.annotator for own in result.inputs] == [None, "a", "b"]


def test_an_id_in_full_width_digits_is_pointed_out(write):
    paths = write("g.csv", GOLD), write("r.csv", WIDE.replace("1", "\uff11"))
    assert "pairs with nothing" in score(*paths, wide=True).warnings[0]


def test_reports_name_the_annotators(write):
    gold, wide = write("gold.csv", GOLD), write("r.csv", WIDE)
    picks = explain(gold, wide, wide=True, ref_alternatives="uncertain").picks
    assert picks[["best", "worst"]].values.tolist() == [["Ann", "Bo"]]
    ran = CliRunner().invoke(main, ["score", str(gold), str(wide), "--wide"])
    assert "2 annotators, coverage: Ann 100.0%, Bo 66.7%" in " ".join(ran.output.split())
    options = {"wide": True, "ref_alternatives": "uncertain", "alt_weights": (3, 1)}
    found = campaign({"a": gold, "b": gold}, wide, resamples=5, **options)
    assert found.systems["a"].layers["item"].f.expected == pytest.approx(2.75 / 3)
    assert [own["annotator"] for own in found.to_dict()["inputs"]] == ["Ann", "Bo", None, None]


def test_a_crowd_takes_one_warning_and_a_short_line(write):
    rows = "".join(f"{n % 3 + 1},w{n},x,{n}\n" for n in range(300))
    paths = write("g.csv", GOLD), write("r.csv", "sentence,annotator,label,time\n" + rows)
    assert len(score(*paths, **SPLIT).warnings) == 3
    ran = CliRunner().invoke(main, ["score", *map(str, paths), "--annotators", "annotator"])
    assert "(300 annotators, coverage 33.3% each)" in " ".join(ran.output.split())


def test_weights_are_refused_where_each_file_may_name_others(write):
    paths = write("h/1.csv", GOLD), write("r/1.csv", WIDE)
    with pytest.raises(OptionError, match="folder"):
        score(*(path.parent for path in paths), wide=True, alt_weights=(1, 2))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("wide", [False, True])
def test_cuts_change_nothing_and_every_label_counts(write, seed, wide):
    rng = random.Random(seed)

    def item(n):
        cells = [rng.choice(["x", "y", "x|y"]), *rng.choices(["x", "y", ""], k=2)]
        rng.shuffle(cells)
        rows = (f"{n},{who},{cell}\n" for who, cell in zip("abc", cells, strict=True) if cell)
        return f"{n},{','.join(cells)}\n" if wide else "".join(rows)

    def document(rows):
        return ("id,a,b,c\n" if wide else "id,annotator,label\n") + "".join(rows)

    options = {"separator": "|", "ref_alternatives": "uncertain"}
    options |= {"wide": True} if wide else {**SPLIT, "rename": "id=sentence"}
    hyp, ref = ([item(n) for n in range(6)] for _ in range(2))
    assert_cuts_change_nothing(write, hyp, ref, seed, document, **options)
    text = document(ref)
    for at in (at for at, letter in enumerate(text) if letter in "xy"):
        changed = write("changed.csv", f"{text[:at]}Q{text[at + 1 :]}")
        assert "Q" in score(changed, write("same.csv", text), **options).layers["item"].labels


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (WIDE + "4,x|y,NA\n", {"wide": True, "na": "NA"}),
        (LONG + "3,Ann,y|z\n", SPLIT),
        (random_rows(random.Random(0), placed=True).assign(note="n").to_csv(index=False), SPLIT),
    ],
    ids=["wide", "long", "spans"],
)
def test_mutants(write, text, options):
    sound, options = write("sound.csv", text), {**options, "separator": "|"}
    for edits, mutant in mutants(text.encode(), random.Random(text), 48):
        print(edits)
        path = write("mutant", mutant)
        trials.try_reading(path, **options)
        for pair in (path, sound), (sound, path):
            with trials.sound_or_refused(path):
                trials.check_result(score(*pair, **options))


@pytest.mark.skipif("ROUGHEVALKIT_SHARED" not in os.environ, reason="needs the public data")
def test_bluebirds():
    folder = Path(os.environ["ROUGHEVALKIT_SHARED"], "data/projects/ratings")
    paths = folder / "bluebirds-gold.csv", folder / "bluebirds-long.csv"
    options = {"rename": ["image=sentence", "answer=label"], "annotators": "worker"}
    assert score(*paths, **options).layers["item"].f.expected == 1
    result = score(*paths, **options, ref_alternatives="uncertain")
    assert result.layers["item"].f.expected == pytest.approx(0.636, abs=5e-4)
    assert (len(result.inputs), result.warnings) == (40, ())


def test_exports_take_sets_too_and_columns_do_not(write):
    export = write("e.jsonl", '{"text": "Hi", "label": ["x", "y"]}\n')
    assert said(export, sets="rivals") == []
    assert "is ignored" in said(write("c.conll", "Hi O\nAnn B-PER\n"), sets="rivals")[0]
