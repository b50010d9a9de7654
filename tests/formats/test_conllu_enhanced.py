"""`elas` and `eulas`, beside the official scorer and in every command."""

import random

import pytest
from filled_disputes import filled_in
from treebanks import (
    LAYERS,
    counts,
    official_counts,
    random_tokens,
    random_treebank,
    retokenised,
    word,
)

import roughevalkit
from roughevalkit import InputError, OptionError

ENHANCED = ["elas", "eulas"]
# No two are equal without their subtypes, unless they are in one list.
KINDS = [["obl", "obl:in", "obl:on:loc"], ["conj>obj", "conj:and>obj:x"], ["conj"], ["ref"]]


def graph(*cells):
    words = (word(n, f"w{n}", n - 1, "dep", deps=cell) for n, cell in enumerate(cells, 1))
    return "".join(words) + "\n"


def with_changed_deps(rng, text, share):
    """Some words get new edges, of which no two compare equal. Some lead to an empty node."""
    blocks = []
    for block in text.strip("\n").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        words = [row for row in rows if row[0].isdigit()]
        for row in words:
            if row[8] == "_":
                row[8] = f"{row[6]}:{row[7]}"
            if rng.random() < share:
                heads = [row[6]] * 4 + ["0", "1.1", str(rng.randint(1, len(words)))]
                edges = [f"{rng.choice(heads)}:{rng.choice(x)}" for x in rng.sample(KINDS, 3)]
                row[8] = "|".join([f"{row[6]}:nsubj:pass", *edges][rng.randrange(5) :]) or "_"
        blocks.append("\n".join(map("\t".join, rows)) + "\n\n")
    return "".join(blocks)


@pytest.mark.parametrize("seed", range(20))
def test_generated_graphs_under_retokenisation(write, seed):
    rng = random.Random(seed)
    tokens = random_tokens(rng, "".join(rng.choices("abAB", k=200)), 0.4, 0.2)
    hyp, ref = (
        write(name, with_changed_deps(rng, random_treebank(rng, own), 0.6))
        for name, own in (("hyp", retokenised(rng, tokens, 0.3, 0.2)), ("ref", tokens))
    )
    assert counts(roughevalkit.score(hyp, ref)) == official_counts(hyp, ref, enhanced=True)


@pytest.mark.parametrize("system", ["gold", "spacy-en_core_web_sm-3.8.0"])
def test_a_real_treebank_with_changed_edges(shared, write, system):
    folder = shared / "data/ud/en_ewt-r2.16"
    text = (folder / f"{system}.conllu").read_text()
    hyp, ref = write("hyp", with_changed_deps(random.Random(0), text, 0.2)), folder / "gold.conllu"
    found = counts(roughevalkit.score(hyp, ref))
    assert found == official_counts(hyp, ref, enhanced=True)
    assert 0 < found["elas"][0] < found["eulas"][0] < found["eulas"][2]


@pytest.mark.parametrize(
    ("hyp", "ref", "elas", "eulas", "official"),
    [
        ("1:obl:in|1:obl:on", "1:obl:on|1:obl:in", (2, 2, 2), (2, 2, 2), 4),
        ("1:obl:in|1:obl:on", "1:obl:on", (1, 2, 1), (1, 2, 1), 2),
        ("1:obl", "1:obl:in|1:obl:on", (0, 1, 2), (1, 1, 2), 2),
        ("1:obl|1:obl|1:obl", "1:obl|1:obl", (2, 3, 2), (2, 3, 2), 6),
    ],
)
def test_equal_edges_are_matched_one_to_one(write, hyp, ref, elas, eulas, official):
    files = write("hyp", graph("_", hyp)), write("ref", graph("_", ref))
    result = roughevalkit.score(*files, layers=ENHANCED)
    assert counts(result) == {"elas": elas, "eulas": eulas}
    assert not any("twice" in warning for warning in result.warnings)
    assert official_counts(*files, enhanced=True)["eulas"][0] == official


def test_equal_edges_match_others_when_labels_are_dropped(write):
    hyp, ref = write("hyp", graph("_", "1:obl:in|1:obl:on")), write("ref", graph("_", "1:a|1:b"))
    assert counts(roughevalkit.score(hyp, ref, unlabelled=True))["eulas"] == (2, 2, 2)


def test_empty_nodes_are_noted_only_when_the_layers_are_scored(write):
    node = "2.1\tx" + "\t_" * 6 + "\t1:conj\t_\n\n"
    ref = write("ref", graph("0:root", "1:dep|2.1:obj")[:-1] + node)
    result = roughevalkit.score(write("hyp", graph("0:root", "1:dep")), ref)
    assert counts(result)["elas"] == (2, 2, 2)
    (note,) = result.warnings
    assert "empty nodes and their edges (2 times: line 2; line 3)" in note
    assert not roughevalkit.score(ref, ref, layers="las").warnings
    assert not roughevalkit.validate(ref)


@pytest.mark.parametrize("cell", ["_", "1"], ids=["empty", "PHEAD of CoNLL-X"])
def test_a_parser_without_deps_is_scored_as_ever(write, cell):
    hyp = write("hyp", "# text = 1:2:3\n" + graph(cell, cell).replace("\tl\t", "\t10:30\t"))
    ref = write("ref", graph("0:root", "1.1:dep|broken"))
    for pair in ((hyp, ref), (ref, hyp)):
        result = roughevalkit.score(*pair)
        assert (list(result.layers), result.warnings) == (LAYERS, ())
        assert list(roughevalkit.agree(list(pair), resamples=0).layers) == LAYERS
        with pytest.raises(OptionError, match="no layer 'elas' to score, as some file lacks it"):
            roughevalkit.score(*pair, layers="elas")


@pytest.mark.parametrize("cell", ["1", "1:", "x:dep", "3:dep", "-1:dep", "1:dep|", "1:dep|_"])
def test_a_malformed_cell_is_an_error_only_for_its_layers(write, cell):
    hyp, ref = write("hyp", graph("0:root", cell)), write("ref", graph("0:root", "1:dep"))
    for run in (roughevalkit.score, roughevalkit.explain, lambda *x: roughevalkit.agree(x)):
        with pytest.raises(InputError, match="elas and eulas need") as caught:
            run(hyp, ref)
        assert (caught.value.source, caught.value.line) == (str(hyp), 2)
    assert counts(roughevalkit.score(hyp, ref, layers="las")) == {"las": (2, 2, 2)}
    assert [(x.severity, x.line) for x in roughevalkit.validate(hyp)] == [("warning", 2)]


def test_a_folder_has_deps_if_any_file_does(write, tmp_path):
    for name in ("hyp", "ref", "bare"):
        (tmp_path / name).mkdir()
    for name in "ab":
        write(f"ref/{name}.conllu", graph("0:root", "1:dep|1.1:dep"))
    write("hyp/a.conllu", graph("_", "_"))
    write("hyp/b.conllu", graph("0:root", "_"))
    write("bare/a.conllu", graph("_", "_"))
    assert counts(roughevalkit.score(tmp_path / "hyp", tmp_path / "ref"))["elas"] == (1, 1, 4)
    bare = roughevalkit.score(tmp_path / "bare", tmp_path / "ref", by="file")
    assert all(list(layers) == LAYERS for layers in (bare.layers, *bare.files.values()))
    assert not any("elas" in warning for warning in bare.warnings)


def test_deps_may_be_the_last_column_and_the_only_one(write):
    own = write("own", "# global.columns = ID FORM DEPS\n1\tw1\t0:root\n2\tw2\t1:obj\n\n")
    assert counts(roughevalkit.score(own, write("ref", graph("0:root", "1:dep"))))["elas"][0] == 1


def test_labels_are_renamed_and_folded_in_each_step(write):
    hyp, ref = write("hyp", graph("0:Conj>dobj:x")), write("ref", graph("0:conj>obj:x"))
    result = roughevalkit.score(hyp, ref, label_map={"dobj": "obj"}, ignore_case=True)
    assert (counts(result)["elas"], result.warnings) == ((1, 1, 1), ())


RIGHT = ("0:root", "1:obl:in|1:obl:on", "2:obj")
RIVALS = [("0:root", "1:obl:in", "2:obj"), ("0:root", "1:obl:in|1:obl:on", "1:obj|0:dep")]


def test_lists_take_whole_graphs_and_ensembles_whole_words(write):
    ref, (one, two) = write("ref", graph(*RIGHT)), (graph(*own) for own in RIVALS)
    listed = write("list", f"# sent_id = 1\n{one}# sent_id = 1\n{two}")
    ensemble = {"hyp": write("one", one), "alt_hyp": write("two", two)}
    for given, worst, best in (({"hyp": listed}, 6 / 9, 6 / 7), (ensemble, 4 / 8, 1)):
        found = roughevalkit.explain(ref=ref, layers=ENHANCED, **given)
        for layer in found.result.layers.values():
            assert (layer.f.worst, layer.f.best) == (worst, best)
        again = roughevalkit.score(found.resolution("best"), ref, layers=ENHANCED)
        assert [layer.f.best for layer in again.layers.values()] == [best, best]


def test_explain_names_the_second_of_two_equal_edges(write):
    hyp, ref = write("hyp", graph(*RIVALS[0])), write("ref", graph(*RIGHT))
    items = roughevalkit.explain(hyp, ref, layers="eulas").items
    assert items[items.status == "missed"].words.tolist() == ["w2 → w1 occurrence=2"]


def test_annotators_agree_on_the_edges_of_those_who_have_some(write):
    texts = {"a": graph(*RIGHT), "b": graph(*RIVALS[0]), "c": graph("_", "_", "_")}
    files = [write(name, text) for name, text in texts.items()]
    found = roughevalkit.agree(files, resamples=0)
    assert found.layers["eulas"].f.worst == pytest.approx(6 / 7)
    assert not found.warnings
    assert "has no layer 'elas'" in roughevalkit.agree(files, layers="elas").warnings[0]


def test_a_campaign_needs_deps_only_to_rank_by_them(write):
    texts = {"good": RIVALS[0], "bare": "___", "broken": ("0:root", "9:dep", "_")}
    systems = {name: write(name, graph(*cells)) for name, cells in texts.items()}
    ref = write("ref", graph(*RIGHT))
    found = roughevalkit.campaign(systems, ref, resamples=10)
    assert {name for name, own in found.systems.items() if "elas" in own.layers} == {"good"}
    assert not found.failures
    assert "elas is left out" in found.systems["broken"].warnings[0]
    found = roughevalkit.campaign(systems, ref, layer="elas", resamples=10)
    assert "has no layer 'elas'" in found.failures["bare"]
    assert "DEPS '9:dep'" in found.failures["broken"]


def test_resolve_keeps_the_first_files_edges_and_picks_none(write, tmp_path):
    first = graph("0:root", "broken", "_")
    files = [write("a", first), write("b", graph(*RIGHT)), write("c", graph(*RIGHT))]
    out = tmp_path / "out.conllu"
    assert not roughevalkit.resolve(files, out).warnings
    assert out.read_text() == first
    with pytest.raises(OptionError, match="makes no picks in elas"):
        roughevalkit.resolve(files[1:], out, pick="best", ref=files[1], layer="elas")


def test_a_decision_on_an_edge_is_refused(write, tmp_path):
    files = [write("a", graph(*RIGHT)), write("b", graph(*RIVALS[0]))]
    decisions = filled_in(files, tmp_path, lambda *_: "A", "elas")
    with pytest.raises(InputError, match="makes no picks in elas") as caught:
        roughevalkit.resolve(files, tmp_path / "out.conllu", decisions=decisions)
    assert caught.value.line == 2
