import math
import random

import pytest
from treebanks import (
    LAYERS,
    counts,
    official_counts,
    random_sentence,
    random_tokens,
    retokenised,
    token,
    word,
)

import roughevalkit

REF = (
    word(1, "Il", 2, "nsubj", "PRON", "il")
    + word(2, "parle", 0, "root", "VERB", "parler")
    + token("3-4", "du")
    + word(3, "de", 5, "case", "ADP", "de")
    + word(4, "le", 5, "det", "DET", "le")
    + word(5, "vent", 2, "obl:arg", "NOUN", "vent")
    + "\n"
)
UNSPLIT = (
    "".join(REF.splitlines(True)[:2]) + word(3, "du", 4, "det") + word(4, "vent", 2, "obl") + "\n"
)


@pytest.fixture
def score(write):
    def run(hyp, ref=REF, alt_hyp=(), alt_ref=(), call=roughevalkit.score, **options):
        hyps = [write(f"hyp{n or ''}.conllu", text) for n, text in enumerate([hyp, *alt_hyp])]
        refs = [write(f"ref{n or ''}.conllu", text) for n, text in enumerate([ref, *alt_ref])]
        return call(hyps[0], refs[0], alt_hyp=hyps[1:], alt_ref=refs[1:], **options)

    return run


def span(layer):
    return layer.f.worst, layer.f.best


def is_perfect(result, layers=LAYERS):
    return {name: layer.f.worst for name, layer in result.layers.items()} == dict.fromkeys(
        layers, 1
    )


def without_heads(text):
    rows = [line.split("\t") for line in text.split("\n")]
    return "\n".join("\t".join([*r[:6], "_", "_", *r[8:]] if len(r) > 1 else r) for r in rows)


@pytest.mark.parametrize(
    "saved",
    [
        REF.replace("\n", "\r\n"),
        "\ufeff" + REF,
        REF.rstrip("\n"),
        "\n\n# text = Il parle du vent\n" + REF + "\n \n# the end\n",
        REF.replace("\t_\n", "\t_\t\n"),
        REF.replace("4\tle", token("3.1", "x") + "4\tle"),
        token("0.1", "x") + REF,
    ],
    ids=["crlf", "bom", "no last line", "blank lines", "tabs", "node in a range", "node first"],
)
def test_harmless_variants_change_nothing(score, saved):
    result = score(saved)
    assert is_perfect(result)
    assert result.warnings == ()


def test_a_doubled_blank_line_makes_no_sentence(score):
    assert counts(score(REF + "\n" + REF, REF + REF))["sentences"] == (2, 2, 2)


def test_a_taggers_file_is_scored_on_the_layers_it_has(score):
    result = score(without_heads(REF))
    assert is_perfect(result, LAYERS[:8])
    assert "has no layer 'uas', 'las', 'clas', 'mlas', 'blex'" in result.warnings[0]


def test_the_arcs_of_a_file_with_no_heads_are_missed_in_a_folder_that_has_some(write):
    for name, text in (("a", REF), ("b", without_heads(REF))):
        hyp, ref = write(f"hyp/{name}.conllu", text), write(f"ref/{name}.conllu", REF)
    assert counts(roughevalkit.score(hyp.parent, ref.parent))["las"] == (5, 5, 10)


def test_a_file_that_a_folder_lacks_counts_as_missed(write):
    hyp, ref = write("hyp/a.conllu", REF), write("ref/a.conllu", REF)
    write("ref/b.conllu", REF)
    layers = roughevalkit.score(hyp.parent, ref.parent).layers
    assert {name: layer.recall.best for name, layer in layers.items()} == dict.fromkeys(LAYERS, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "warning", "uas"),
    [
        ("\t2\tnsubj", "\t0\tnsubj", "several roots (line 1)", (4, 5, 5)),
        ("\t0\troot", "\t5\troot", "cycle", (4, 5, 5)),
        ("\t5\tdet", "\t4\tdet", "cycle (line 5)", (4, 5, 5)),
        ("\t5\tdet", "\t_\tdet", "no head, so it has no arc to score (line 5)", (4, 4, 5)),
    ],
)
def test_arcs_that_make_no_tree_are_scored_with_a_warning(score, old, new, warning, uas):
    result = score(REF.replace(old, new))
    assert counts(result)["uas"] == uas
    assert warning in result.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("2\tparle\t", "2 parle\t", 2, "9 columns"),
        ("2\tparle", "two\tparle", 2, "ID 'two'"),
        ("5\tvent", "1\tvent", 6, "out of order"),
        ("3-4", "3-6", 3, "range must be followed"),
        ("3-4", "3-2", 3, "range must be followed"),
        ("4\tle", token("4-5", "x") + "4\tle", 3, "range must be followed"),
        ("\tparle\t", "\t \t", 2, "is blank"),
        ("\t5\tdet", "\t6\tdet", 5, "HEAD '6'"),
        ("\t5\tdet", "\t-1\tdet", 5, "HEAD '-1'"),
        ("\t5\tdet", "\t5|2|1\tdet|obj", 5, "as many values"),
        ("\tDET\t", "\tDET|\t", 5, "a value is blank"),
    ],
)
def test_errors_give_the_line(score, old, new, line, message):
    with pytest.raises(roughevalkit.InputError, match=message) as caught:
        score(REF.replace(old, new))
    assert caught.value.line == line


def test_only_the_references_blank_lemma_accepts_any(score):
    blank = REF.replace("parler", "_")
    assert is_perfect(score(REF, blank))
    assert counts(score(blank, REF))["lemmas"] == (4, 5, 5)
    assert counts(score(blank, REF))["blex"] == (2, 3, 3)


def test_a_blank_lemma_of_one_annotator_is_one_alternative(score):
    files = REF.replace("parler", "other"), REF, (), [REF.replace("parler", "_")]
    assert span(score(*files).layers["lemmas"]) == (1, 1)
    assert span(score(*files, ref_alternatives="uncertain").layers["lemmas"]) == (0.8, 1)


def test_alternatives_in_cells(score):
    hyp = REF.replace("\tNOUN\t", "\tNOUN|VERB\t").replace("2\tobl:arg", "2|2|1\tobl|punct|nmod")
    result = score(hyp)
    layers = result.layers
    assert list(layers) == [name for name in LAYERS if name != "mlas"]
    assert "mlas is left out" in result.warnings[0]
    for name in ("upos", "alltags", "uas", "las"):
        assert span(layers[name]) == (0.8, 1)
        assert layers[name].decision.value == 0.8
    assert math.isclose(layers["uas"].f.expected, (4 + 2 / 3) / 5)
    assert (layers["uas"].f.top, layers["las"].counts.hypothesis) == (1, 7)
    assert (layers["clas"].precision.worst, layers["clas"].recall.worst) == (2 / 3, 2 / 3)
    assert layers["clas"].counts.hypothesis == 4


def test_a_single_value_goes_with_all_and_other_bars_are_data(score):
    layers = score(REF.replace("2\tobl:arg", "2|1\tobl").replace("parler", "a|parler")).layers
    assert layers["las"].labels["obl"].counts.hypothesis == 2
    assert span(layers["lemmas"]) == (0.8, 0.8)


def test_an_n_best_list_may_cut_its_entries_differently(score):
    entries = [(UNSPLIT, -0.1), (REF, -1), (REF.replace("\tNOUN", "\tX"), -2)]
    listed = "".join(f"# sent_id = 1\n# logprob = {p}\n{text}" for text, p in entries)
    result = score(listed)
    assert list(result.layers) == LAYERS
    for name, layer in result.layers.items():
        assert span(layer) == (score(UNSPLIT).layers[name].f.best, 1)
        assert math.isclose(layer.f.top, layer.f.worst)
    assert is_perfect(score(REF, listed))


@pytest.mark.parametrize("seed", range(12))
def test_an_n_best_list_spans_the_official_scores_of_its_entries(write, seed):
    rng = random.Random(seed)
    tokens = random_tokens(rng, "".join(rng.choices("abAB", k=20)), 0.4, 0.3)

    ref = write("ref", random_sentence(rng, tokens))
    cuttings = [retokenised(rng, tokens, 0.3, 0.3) for _ in range(2)]
    entries = [random_sentence(rng, rng.choice(cuttings)) for _ in range(5)]
    official = [official_counts(write("entry", text), ref) for text in entries]
    result = roughevalkit.score(write("hyp", "".join("# sent_id = s\n" + x for x in entries)), ref)
    for name, layer in result.layers.items():
        values = [2 * tp / max(h + r, 1) for tp, h, r in (own[name] for own in official)]
        assert span(layer) == (min(values), max(values))


def test_unaligned_words_join_the_region_of_their_characters(score):
    words = score(UNSPLIT, alt_hyp=[REF]).layers["words"]
    assert (words.decision.decided, words.decision.classes) == (3, 4)
    assert span(words) == (6 / 9, 1)


def test_equal_words_of_one_token_stay_distinct(score):
    twice = token("1-2", "ab") + word(1, "x") + word(2, "x", 1) + "\n"
    assert counts(score(twice, word(1, "ab") + "\n"))["words"] == (0, 2, 1)


def test_resolutions_of_an_ensemble_reach_its_bounds(score):
    others = [REF.replace("\tNOUN", "\tX"), REF.replace("\t5\tdet", "\t2\tdet")]
    found = score(UNSPLIT, alt_hyp=others, call=roughevalkit.explain)
    ref = (
        found.items.query("source.str.endswith('hyp.conllu')")["source"]
        .iloc[0]
        .replace("hyp.", "ref.")
    )
    for bound in ("best", "worst"):
        again = roughevalkit.score(found.resolution(bound), ref).layers
        assert {n: x.f.best for n, x in again.items()} == {
            n: getattr(x.f, bound) for n, x in found.result.layers.items()
        }


def test_explain_shows_words_and_heads(score):
    items = score(UNSPLIT, call=roughevalkit.explain, layers="las").items
    assert items[["status", "label", "words", "start", "line"]].values.tolist() == [
        ["matched", "nsubj", "Il → parle", 0, 1],
        ["matched", "root", "parle → (root)", 1, 2],
        ["missed", "case", "de → vent", 2, 4],
        ["wrong", "det", "du → vent", 2, 3],
        ["missed", "det", "le → vent", 3, 5],
        ["matched", "obl", "vent → parle", 3, 4],
    ]


def test_texts_that_differ_are_aligned(score):
    other = (
        word(1, "Tout", 2, "nsubj") + word(2, "commence") + word(3, "ailleurs", 2, "advmod") + "\n"
    )
    result = score(other + REF.replace("vent\tvent", "vant\tvent"), REF + other)
    assert is_perfect(result)
    assert "'vant' for 'vent'" in result.warnings[0]
    assert counts(score(REF, REF + other))["las"] == (5, 5, 8)
    assert is_perfect(score(REF, REF + other, missing="skip"))
    assert is_perfect(score(other + REF, REF))


def test_lemmas_are_compared_as_written_with_a_warning(score):
    result = score(word(1, "e\u0301", lemma="e\u0301"), word(1, "é", lemma="é"))
    assert (counts(result)["words"][0], counts(result)["lemmas"][0]) == (1, 0)
    assert "not in Unicode NFC" in result.warnings[0]


def test_labels_can_be_renamed_and_folded(score):
    old = REF.replace("obl:arg", "nmod:old").replace("NOUN", "N")
    assert is_perfect(score(old, label_map={"nmod:old": "obl", "N": "NOUN"}))
    assert is_perfect(
        score(REF.replace("NOUN", "noun").replace("nsubj", "NSUBJ"), ignore_case=True)
    )


@pytest.mark.parametrize(
    "options", [{"match": "fuzzy"}, {"match": "overlap"}, {"compete": "dependent"}]
)
def test_options_for_spans_leave_words_alone(score, options):
    assert counts(score(UNSPLIT, **options))["las"] == (3, 4, 5)


def test_closed_label_sets_have_rows(score):
    with_rows = [name for name, layer in score(REF).layers.items() if layer.labels]
    assert with_rows == ["upos", "xpos", "las", "clas", "mlas", "blex"]


def test_classes_of_a_file_give_its_decision(write):
    listed = "".join(f"# sent_id = 1\n{text}" for text in (REF, REF.replace("\tDET", "\tX")))
    read = roughevalkit.read(write("list.conllu", listed))
    assert (read.sentences, read.inventory) == (1, {"tokens": 4, "words": 5})
    for name, layer in roughevalkit.score(read, write("ref.conllu", REF)).layers.items():
        frame = read.information_system(name).table
        assert frame["class"].nunique() == layer.decision.classes


def test_another_references_own_words_get_a_warning(score):
    result = score(REF, UNSPLIT, alt_ref=[REF])
    assert result.layers["las"].f.worst == 1
    assert "ref1.conllu: word is not in the first analysis" in result.warnings[0]
