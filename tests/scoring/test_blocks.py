"""Scoring a layer in blocks of sentences changes nothing."""

import random

import pandas as pd
import pytest
from oracle import as_frame
from treebanks import random_tokens, random_treebank, retokenised

import roughevalkit
from roughevalkit.scoring import blocks, pipeline


def assert_explained_alike(cut, ref, options, items, confusions, widest, picks):
    def rows(frame, columns=None):
        return sorted(map(repr, frame[columns or frame.columns].to_numpy().tolist()))

    assert rows(cut.items) == rows(items)
    assert rows(cut.picks) == rows(picks)
    assert rows(cut.widest(1000).round(12)) == rows(widest.round(12))
    kinds = ["layer", "reference", "hypothesis", "fault", "count"]
    assert rows(cut.confusions, kinds) == rows(confusions, kinds)
    is_open = options.get("ref_alternatives") == "uncertain"
    if not is_open and all(layer.exact for layer in cut.result.layers.values()):
        alone = {key: value for key, value in options.items() if key not in ("alt_hyp", "missing")}
        again = roughevalkit.score(cut.resolution("best"), ref, **alone)
        for name, layer in cut.result.layers.items() if options.get("missing") != "skip" else ():
            assert again.layers[name].f.best == pytest.approx(layer.f.best)


@pytest.fixture
def check(monkeypatch):
    def compare(hyp, ref, **options):
        whole = roughevalkit.score(hyp, ref, **options)
        told = roughevalkit.explain(hyp, ref, **options)
        tables = told.items, told.confusions, told.widest(1000), told.picks
        seen = []

        def counted(*arguments):
            found = list(blocks.cut_into_blocks(*arguments))
            seen.append(len(found))
            return found

        monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 8)
        monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
        monkeypatch.setattr(pipeline, "cut_into_blocks", counted)
        cut = roughevalkit.score(hyp, ref, **options)
        assert max(seen) > 2
        # The places that a warning shows follow the blocks, which a shuffled file does not.
        assert {w.partition("line")[0] for w in cut.warnings} == {
            w.partition("line")[0] for w in whole.warnings
        }
        for by in (None, "label"):
            pd.testing.assert_frame_equal(cut.to_frame(by), whole.to_frame(by), rtol=1e-12)
        assert_explained_alike(roughevalkit.explain(hyp, ref, **options), ref, options, *tables)

    return compare


@pytest.mark.parametrize("seed", range(12))
def test_shuffled_tables(check, seed):
    rng = random.Random(seed)

    def side():
        def item(sentence):
            start = rng.randrange(4)
            return (
                str(sentence),
                rng.choice("xy"),
                rng.choice("AB"),
                start,
                start + rng.randint(1, 2),
                rng.choice("pq"),
            )

        choices = [
            [
                ({item(s) for _ in range(rng.randrange(3))}, rng.randint(1, 3))
                for _ in range(rng.randint(1, 3))
            ]
            for s in rng.choices(range(15), k=30)
        ]
        return as_frame(choices).sample(frac=1, random_state=seed)

    options = {
        "match": rng.choice(["exact", "overlap"]),
        "ref_alternatives": rng.choice(["accept", "uncertain"]),
        "alt_hyp": [side()] * (seed % 2),
        "missing": rng.choice(["count", "skip"]),
        "ignore": ["start"] * (seed % 3 == 0),
    }
    check(side(), side(), **options)


@pytest.mark.parametrize("seed", range(2))
def test_treebanks_whose_sentences_cross(check, write, seed):
    rng = random.Random(seed)
    tokens = random_tokens(rng, "".join(rng.choices("abAB", k=200)), 0.4, 0.2)

    def treebank(name, tokens):
        return write(
            name,
            next(t for t in iter(lambda: random_treebank(rng, tokens), 0) if t.count("\n\n") > 9),
        )

    hyp, other = (treebank(name, retokenised(rng, tokens, 0.3, 0.2)) for name in "ab")
    check(hyp, treebank("ref", tokens), alt_hyp=other, alt_unit=["region", "sentence"][seed % 2])


def test_an_n_best_list_over_two_sentences_stays_one_choice(check, write):
    def sentence(number, tags):
        return "".join(f"w{number}-{n} {tag}\n" for n, tag in enumerate(tags))

    lists = (
        f"# sent_id = {n}\n{sentence(n, tags)}{sentence(n + 1, tags[::-1])}\n"
        for n in range(0, 20, 2)
        for tags in ("NV", "VN", "NN")
    )
    ref = "".join(sentence(n, "NV") + "\n" for n in range(20))
    check(write("hyp", "".join(lists)), write("ref", ref))


def test_label_sets_keep_their_statistics(check):
    hyp = pd.DataFrame(
        {"sentence": [n // 2 for n in range(50)], "label": list("ABC" * 17)[:50], "choice": 1}
    )
    check(hyp, pd.DataFrame({"sentence": range(30), "label": "A"}))


def test_readings_keep_their_statistics(check, corpora):
    check(corpora / "readings/analyser.txt", corpora / "readings/reference.txt")


def test_a_campaign_is_the_same_in_blocks(corpora, monkeypatch):
    def run():
        systems = [corpora / f"trees/{name}.conllu" for name in ("second", "n-best")]
        return roughevalkit.campaign(systems, corpora / "trees/reference.conllu", resamples=50)

    whole = run()
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 8)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    cut = run()
    assert whole.details["n-best"].widest
    assert (cut.details, cut.duels) == (whole.details, whole.duels)
