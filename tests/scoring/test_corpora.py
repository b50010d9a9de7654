"""The project's sample corpora and the public EASy guide, as they are and rewritten."""

import hashlib
import json
from dataclasses import replace
from itertools import pairwise, permutations

import pytest
from xml_corpus import (
    all_right,
    both_counts,
    counts,
    easy,
    merged,
    parse,
    passage,
    sizes,
    warned,
    with_arguments,
)

import roughevalkit

ARGUMENTS = ["within", "as-written", "chunk"]


@pytest.fixture(params=["french", "guide"])
def files(request, corpora):
    if request.param == "french":
        return [corpora / "french/reference.xml"]
    return sorted((request.getfixturevalue("shared") / "data/easy/guide").iterdir())


def as_passage(corpus):
    return passage([replace(made, id="") for made in corpus])


def with_other_ids(corpus):
    def opaque(number, local):
        return "x" + hashlib.sha1(f"{number}{local}".encode()).hexdigest()[:8]

    ids = [made.id for made in reversed(corpus)]
    return easy([replace(made, id=id) for made, id in zip(corpus, ids, strict=True)], opaque)


def with_sorted_roles(corpus):
    def reordered(made):
        return [(kind, dict(sorted(roles.items()))) for kind, roles in reversed(made.relations)]

    return easy([replace(made, relations=reordered(made)) for made in corpus])


def as_one_sentence(corpus):
    return passage([merged(corpus)])


def with_word_arguments(made):
    return with_arguments(made, lambda a: f"w{made.chunks[int(a[1:])][2] - 1}" if "g" in a else a)


@pytest.mark.parametrize("arguments", ARGUMENTS)
def test_a_file_scores_one_against_itself(files, arguments):
    for path in files:
        result = roughevalkit.score(path, path, arguments=arguments)
        assert both_counts(result) == all_right(parse(path))
        assert [layer.f.worst for layer in result.layers.values()] == [1, 1]


@pytest.mark.parametrize(
    "rewrite", [as_passage, with_other_ids, with_sorted_roles, as_one_sentence]
)
def test_a_rewritten_file_scores_one_both_ways(files, write, rewrite):
    for path in files:
        corpus = parse(path)
        other = write("other.xml", rewrite(corpus))
        assert both_counts(roughevalkit.score(other, path)) == all_right(corpus)
        back = roughevalkit.score(path, other, arguments="as-written")
        assert both_counts(back) == all_right(corpus)


@pytest.mark.parametrize("arguments", ["within", "chunk"])
def test_words_in_place_of_chunks_score_one(files, write, arguments):
    for path in files:
        corpus = parse(path)
        words = write("words.xml", passage(map(with_word_arguments, corpus)))
        for hyp, ref in ((words, path), (path, words)):
            result = roughevalkit.score(hyp, ref, arguments=arguments)
            assert result.layers["chunk"].f.worst == result.layers["relation"].f.worst == 1


@pytest.mark.parametrize("arguments", ARGUMENTS)
def test_a_sentence_wide_chunk_earns_almost_nothing(files, write, arguments):
    corpus = [made for path in files for made in parse(path)]
    greedy = [
        replace(with_arguments(made, lambda _: "g0"), chunks=[("GN", 0, len(made.words))])
        for made in corpus
    ]
    hyp, ref = write("hyp.xml", easy(greedy)), write("ref.xml", easy(corpus))
    matched, _, wanted = counts(roughevalkit.score(hyp, ref, arguments=arguments), "relation")
    assert matched <= wanted / 100
    assert wanted == sizes(corpus)[1]


def test_the_guide_is_read_whole(shared):
    folder = shared / "data/easy/guide"
    assert sum(roughevalkit.read(path).sentences for path in folder.iterdir()) == 150
    assert both_counts(roughevalkit.score(folder, folder)) == ((630,) * 3, (677,) * 3)


def test_two_versions_of_a_guide_file(shared):
    result = roughevalkit.score(
        shared / "data/easy/Guide.1.ph2.IR.xml",
        shared / "data/easy/guide/Guide.1.easyref.xml",
        arguments="as-written",
    )
    assert both_counts(result) == ((74, 74, 81), (84, 85, 90))
    assert "(3 times: " in warned(result, "text differs")[0]
    assert "(2 times: " in warned(result, "counts as missed")[0]


def test_any_two_guide_files_are_unrelated(shared):
    files = map(roughevalkit.read, (shared / "data/easy/guide").iterdir())
    for hyp, ref in permutations(files, 2):
        with pytest.raises(roughevalkit.InputError, match="unrelated"):
            roughevalkit.score(hyp, ref)


@pytest.fixture
def poster(corpora):
    result = roughevalkit.score(corpora / "poster/hypothesis.xml", corpora / "poster/reference.xml")
    return result.to_dict()["layers"]["chunk"]


def test_the_poster_figures(poster):
    assert (poster["decision"]["decided"], poster["decision"]["classes"]) == (2, 4)
    assert (poster["alpha_tp"]["lower"], poster["alpha_tp"]["upper"]) == (4, 7)
    precision = [poster["precision"][name] for name in ("worst", "expected", "best")]
    assert precision == pytest.approx([3 / 4, 5 / 6, 1])


def test_the_poster_equals_its_public_case(poster, shared):
    def check(found, wanted):
        for key, value in wanted.items():
            if isinstance(value, dict):
                check(found[key], value)
            else:
                assert found[key] == pytest.approx(value, abs=1e-9), key

    with open(shared / "cases/bounds.jsonl") as cases:
        check(poster, json.loads(cases.readline())["expected"])


def test_the_french_reference_is_as_described(corpora):
    path = corpora / "french/reference.xml"
    corpus = parse(path)
    assert (len(corpus), sum(len(s.words) for s in corpus), *sizes(corpus)) == (30, 299, 150, 144)
    assert [len(x.labels) for x in roughevalkit.score(path, path).layers.values()] == [6, 14]


def test_the_french_hypotheses_differ_as_described(corpora):
    names = ["decisive", "hasty", "cautious", "hedging"]
    paths = [corpora / f"french/{name}.xml" for name in names]
    results = [roughevalkit.score(path, corpora / "french/reference.xml") for path in paths]
    assert [result.warnings for result in results] == [()] * 4
    for layer in ("chunk", "relation"):
        decisive, hasty, cautious, hedging = (result.layers[layer] for result in results)
        assert decisive.decision.value == hasty.decision.value == 1
        assert 1 > cautious.decision.value > hedging.decision.value
        precisions = [x.decision.precision for x in (hedging, cautious, decisive, hasty)]
        assert all(a > b for a, b in pairwise(precisions))
        assert hedging.f.worst < cautious.f.worst < cautious.f.best < hedging.f.best == 1
    choices = [
        len(roughevalkit.read(path).items()[["sentence", "choice"]].dropna().drop_duplicates())
        for path in paths
    ]
    assert choices == [0, 0, 19, 85]
