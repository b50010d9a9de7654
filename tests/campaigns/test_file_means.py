"""`--average files`, in `score` and in `campaign`."""

import itertools
import json
import random
import shutil
from dataclasses import astuple
from statistics import fmean

import numpy as np
import pytest
from oracle import as_frame, resolutions, restrict

from roughevalkit import Campaign, InputError, OptionError, Result, campaign, score, score_sets
from roughevalkit.campaigns import resampling
from roughevalkit.render.campaign import campaign_report
from roughevalkit.render.plots.triangle import Triangle


@pytest.fixture
def folder(write, tmp_path):
    """Each file is a list of sentences. A sentence's letters are rival labels."""

    def make(name, files):
        for file, sentences in files.items():
            rows = [f"{n},{label},c\n" for n, labels in enumerate(sentences) for label in labels]
            write(f"{name}/{file}.csv", "sentence,label,choice\n" + "".join(rows))
        return tmp_path / name

    return make


def test_each_file_counts_the_same_and_a_missing_one_as_zero(folder):
    ref, hyp = (
        folder("ref", {"a": "A", "b": "AAAA", "c": "A"}),
        folder("hyp", {"a": "A", "b": "ABBB"}),
    )
    result, summed = score(hyp, ref, average="files"), score(hyp, ref)
    layer = result.layers["item"]
    assert (layer.f.top, layer.file_mean.files) == (1.25 / 3, 3)
    assert layer.micro == summed.layers["item"].measures
    assert Triangle.of(layer) == Triangle.of(summed.layers["item"])
    assert result.signature == summed.signature + "|average:files"
    assert result.to_metrics()["f1"] == layer.f.top
    assert "means of the scores of 3 files" in " ".join(str(result).split())
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    assert score(hyp, ref, average="files", missing="skip").layers["item"].f.top == 1.25 / 2


def test_a_file_with_nothing_to_find_is_left_out_and_named(folder):
    ref = folder("ref", {"a": "AA", "b": ""})
    for hyp in (ref, folder("hyp", {"a": "AA", "b": "B"})):
        result = score(hyp, ref, average="files")
        assert result.layers["item"].f.worst == 1
        assert any("leaves out 'b.csv'" in warning for warning in result.warnings)


def test_the_bounds_are_the_extremes_of_the_mean(write, tmp_path):
    def side(rng):
        def items():
            return {("s", "x", "A", n, n + 1, "") for n in rng.sample(range(4), rng.randint(1, 2))}

        return [[(items(), 1) for _ in range(2)] for _ in range(rng.randint(1, 2))]

    def f(hyp, ref):
        return 2 * sum(min(hyp.count(x), ref.count(x)) for x in set(hyp)) / (len(hyp) + len(ref))

    for rng in map(random.Random, range(8)):
        values = []
        for file in "ab":
            sides = {"hyp": side(rng), "ref": side(rng)}
            for name, own in sides.items():
                write(f"{name}/{file}.csv", as_frame(own).to_csv(index=False))
            hyps, refs = (
                [x for x, _ in resolutions(restrict(own, bool))] for own in sides.values()
            )
            values.append([f(hyp, ref) for hyp in hyps for ref in refs])
        means = list(map(fmean, itertools.product(*values)))
        layer = score(
            tmp_path / "hyp", tmp_path / "ref", average="files", ref_alternatives="uncertain"
        ).layers["x"]
        assert layer.exact
        assert (layer.f.worst, layer.f.best) == pytest.approx((min(means), max(means)))


def test_it_is_refused_where_it_has_no_sense(folder):
    ref = folder("ref", {"a": "A"})
    for run in (score, lambda hyp, *rest, **options: campaign([hyp], *rest, **options)):
        with pytest.raises(OptionError, match="needs a folder"):
            run(ref / "a.csv", ref / "a.csv", average="files")
        with pytest.raises(OptionError, match="whole corpus"):
            run(ref, ref, average="files", universe=9)
        with pytest.raises(OptionError, match="items, files"):
            run(ref, ref, average="macro")
    with pytest.raises(OptionError, match="unknown option"):
        score_sets(hyp=["A"], ref=["A"], average="files")


def test_the_leaderboard_and_both_orders_follow_the_mean(folder):
    ref = folder("ref", {"small": "A" * 5, "large": "A" * 60})
    systems = [
        folder("big", {"small": "B" * 5, "large": "A" * 60}),
        folder("even", {"small": "A" * 5, "large": "AB" * 30}),
    ]
    for average, order in (("items", ("big", "even")), ("files", ("even", "big"))):
        found = campaign(systems, ref, average=average, resamples=50)
        assert tuple(found.systems) == order
        assert list(found.certain.pairs()) == list(found.confident.pairs()) == [order]
    assert found.details["big"].intervals["expected"] == (0.5, 0.5)
    assert found.signature.count("average:files") == 1
    assert any("under 30 sentences: 'small.csv'" in warning for warning in found.warnings)
    assert "F of item, averaged over files" in campaign_report(found).text("html")
    data = json.loads(json.dumps(found.to_dict()))
    assert Campaign.from_dict(data) == found
    with pytest.raises(InputError, match="not averaged over items"):
        Campaign.from_dict(data | {"average": "items"})


def test_means_that_differ_only_by_rounding_are_equal(folder):
    ref = folder("ref", dict.fromkeys("ab", "A" * 10))
    systems = [
        folder(name, {"a": "A" * a + "B" * (10 - a), "b": "A" * b + "B" * (10 - b)})
        for name, a, b in (("one", 1, 2), ("two", 3, 0))
    ]
    found = campaign(systems, ref, average="files", resamples=20)
    assert found.range("one").worst != found.range("two").best
    assert (found.certain.pair_count, found.duels[0].verdict) == (0, "equal")


@pytest.mark.parametrize("seed", range(4))
def test_a_resample_is_the_resampled_files_scored_afresh(folder, seed):
    rng, sizes = random.Random(seed), {"a": 3, "b": 6, "c": 2}
    hyp = {file: rng.choices(["A", "B", "AB", "BC", "ABC"], k=n) for file, n in sizes.items()}
    ref = {file: rng.choices(["A", "A", "AB"], k=n) for file, n in sizes.items()}
    del hyp["c"]
    options = {"average": "files", "ref_alternatives": "uncertain", "resamples": 1, "seed": seed}
    details = campaign([folder("hyp", hyp)], folder("ref", ref), **options).details["hyp"]

    file = np.repeat(range(3), list(sizes.values()))
    ((times,),) = resampling.draws(len(file), 1, seed, 1, file)
    assert np.bincount(file, times).tolist() == list(sizes.values())
    drawn = {name: times[file == n] for n, name in enumerate(sizes)}
    hyp, ref = ({x: np.repeat(own[x], drawn[x]) for x in own} for own in (hyp, ref))
    afresh = campaign([folder("hyp2", hyp)], folder("ref2", ref), **options)
    wanted = [*astuple(afresh.range("hyp2")), afresh.details["hyp2"].pooled]
    assert [details.intervals[x][0] for x in resampling.FIGURES] == pytest.approx(wanted)


def test_subcorpora_pooled_scores_and_widths_are_those_of_the_mean(folder):
    ref = folder("ref", {"x/a": "A", "x/b": "AAAA", "y/c": "AA"})
    hyp = folder("hyp", {"x/a": ["AB"], "x/b": ["A", "A", "A", "AB"], "y/c": "AB"})
    found = campaign([hyp], ref, average="files", resamples=1)
    result, details = found.systems["hyp"], found.details["hyp"]
    assert result.layers == score(hyp, ref, average="files").layers
    assert result.files["x"]["item"].f.worst == (0 + 3 / 4) / 2
    assert details.pooled == pytest.approx(fmean([2 / 3, 8 / 9, 1 / 2]))
    assert [own.width for own in details.widest] == pytest.approx([1 / 3, 1 / 4 / 3])


def test_the_mean_is_that_of_udeval(shared, tmp_path):
    from udtools.udeval import evaluate, load_conllu_file

    official = []
    for treebank in ("fr_sequoia", "pt_bosque"):
        paths = []
        for name in ("gold", "Stanford-18"):
            (tmp_path / name).mkdir(exist_ok=True)
            source = shared / "data/ud" / treebank / f"{name}.conllu"
            paths.append(str(shutil.copy(source, tmp_path / name / f"{treebank}.conllu")))
        official.append(evaluate(*map(load_conllu_file, paths)))
    layers = score(tmp_path / "Stanford-18", tmp_path / "gold", average="files").layers
    for (
        name
    ) in "Tokens Sentences Words UPOS XPOS UFeats AllTags Lemmas UAS LAS CLAS MLAS BLEX".split():
        for own, key in (("precision", "precision"), ("recall", "recall"), ("f", "f1")):
            wanted = fmean(getattr(scores[name], key) for scores in official)
            assert layers[name.lower()].measures[own].top == pytest.approx(wanted, abs=1e-12)
