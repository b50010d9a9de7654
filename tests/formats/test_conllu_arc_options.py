"""`--punctuation skip` and `--subtypes`."""

import random
from itertools import product

import pytest
from treebanks import counts, token, word

import roughevalkit

ARCS = ["uas", "las", "clas", "mlas", "blex", "elas", "eulas"]
RELATIONS = ["obl", "obl:arg", "aux", "aux:pass", "punct"]


def random_rows(rng, size):
    """The tag, head and relation of each word."""
    return [
        (rng.choice(["X", "X", "PUNCT"]), rng.choice([n, n // 2]), rng.choice(RELATIONS))
        for n in range(size)
    ]


def text_of(rows, forms=None):
    lines = (
        word(n, forms[n - 1] if forms else "w", head, relation, tag, deps=f"{head}:{relation}")
        for n, (tag, head, relation) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def plain_items(rows, skipped, subtypes):
    def main(relation):
        return relation.split(":")[0]

    kept = [(n, *row) for n, row in enumerate(rows, 1) if n not in skipped]
    arcs = [(n, head, rel if subtypes else main(rel), tag) for n, tag, head, rel in kept]
    content = [arc for arc in arcs if main(arc[2]) == "obl"]
    function = [arc for arc in arcs if main(arc[2]) == "aux"]
    return {
        "uas": {arc[:2] for arc in arcs},
        "las": {arc[:3] for arc in arcs},
        "clas": {arc[:3] for arc in content},
        "mlas": {(arc, *(x for x in function if x[1] == arc[0])) for arc in content},
        "blex": {arc[:3] for arc in content},
        "elas": {(n, head, rel) for n, _, head, rel in kept},
        "eulas": {(n, head, main(rel)) for n, _, head, rel in kept},
    }


@pytest.mark.parametrize("seed", range(10))
def test_both_options_against_a_plain_count(write, seed):
    rng = random.Random(seed)
    ref = random_rows(rng, 60)
    hyp = [rng.choice([a, a, b]) for a, b in zip(ref, random_rows(rng, 60), strict=True)]
    files = write("hyp", text_of(hyp)), write("ref", text_of(ref))
    usual = counts(roughevalkit.score(*files))
    for rule, subtypes in product(["count", "skip"], [False, True]):
        skipped = {n for n, row in enumerate(ref, 1) if row[0] == "PUNCT" and rule == "skip"}
        own, right = (plain_items(rows, skipped, subtypes) for rows in (hyp, ref))
        wanted = {x: (len(own[x] & right[x]), len(own[x]), len(right[x])) for x in ARCS}
        options = {"punctuation": rule, "subtypes": subtypes}
        assert counts(roughevalkit.score(*files, **options)) == usual | wanted


def tagged(*words):
    forms, tags = zip(*(own.split("/") for own in words), strict=True)
    return text_of([(tag, min(n, 1), "dep") for n, tag in enumerate(tags)], forms)


def uas(hyp, ref, **options):
    return counts(roughevalkit.score(hyp, ref, punctuation="skip", **options))["uas"]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["go/X", "e-b/X", "./X", "../X"], (2, 2, 2)),
        (["go/X", "e/X", "-/PUNCT", "b/X", ".../PUNCT"], (1, 4, 2)),
        (["go/X", "e-b./PUNCT", "../PUNCT"], (1, 2, 2)),
    ],
)
def test_an_unaligned_word_goes_by_the_words_that_it_touches(write, words, wanted):
    ref = write("ref", tagged("go/X", "e-b/X", ".../PUNCT"))
    assert uas(write("hyp", tagged(*words)), ref) == wanted


def test_a_word_that_the_reference_lacks_counts(write):
    start = ["go/X", "over/X", "there/X", "./PUNCT"]
    ref = write("ref", tagged(*start, "!/PUNCT"))
    assert uas(write("hyp", tagged(*start, "so/PUNCT", "!/PUNCT")), ref) == (3, 4, 3)


def test_punctuation_inside_a_multiword_token(write):
    ref = write("ref", token("1-2", "go.") + tagged("go/X", "./PUNCT"))
    assert uas(write("hyp", tagged("go/X", "./X")), ref) == (1, 1, 1)


def test_a_word_is_skipped_only_if_every_reference_is_sure(write):
    sure, other = tagged("a/X", "-/PUNCT", "./PUNCT"), tagged("a/X", "-/SYM", "./PUNCT")
    one, two = write("one", sure), write("two", other)
    assert uas(one, one) == (1, 1, 1)
    assert uas(one, one, alt_ref=two) == uas(one, two, alt_ref=one) == (2, 2, 2)
    assert uas(one, write("bars", tagged("a/X", "-/PUNCT|SYM", "./PUNCT"))) == (2, 2, 2)
    assert uas(one, write("list", f"# sent_id = 1\n{sure}# sent_id = 1\n{other}")) == (2, 2, 2)
    for files in ([one, two], [two, one]):
        found = roughevalkit.agree(files, punctuation="skip", resamples=0)
        assert (found.layers["uas"].units, found.layers["upos"].units) == (2, 3)


def test_other_tags_get_a_warning_and_can_be_renamed(write):
    own = write("own", tagged("a/X", ",/COMMA"))
    (warning,) = roughevalkit.score(own, own, punctuation="skip").warnings
    assert "no word has the UPOS PUNCT" in warning
    assert uas(own, own, label_map={"COMMA": "PUNCT"}, ignore_case=True) == (1, 1, 1)


RIGHT = [("X", 0, "root"), ("X", 1, "obl:arg"), ("PUNCT", 1, "punct")]
BAD_STOP = [*RIGHT[:2], ("PUNCT", 2, "punct")]
BAD_SUBTYPE = [RIGHT[0], ("X", 1, "obl:mod"), RIGHT[2]]
BOTH = {"punctuation": "skip", "subtypes": True}


@pytest.fixture
def files(write):
    rows = {"subtype": BAD_SUBTYPE, "stop": BAD_STOP, "ref": RIGHT}
    return [write(f"{name}.conllu", text_of(own)) for name, own in rows.items()]


def test_every_command_heeds_and_signs_them(files, tmp_path):
    subtype, stop, ref = files
    out = tmp_path / "out.conllu"
    explained = roughevalkit.explain(subtype, ref, alt_hyp=stop, layers="las", **BOTH)
    assert len(explained.picks) == 1
    ranked = roughevalkit.campaign([subtype, stop], ref, resamples=10, **BOTH)
    assert [ranked.systems[x].layers["las"].f.best for x in ("stop", "subtype")] == [1, 0.5]
    agreed = roughevalkit.agree([subtype, stop], resamples=0, **BOTH)
    assert agreed.layers["las"].f.worst == 0.5
    resolved = roughevalkit.resolve([subtype, stop], out, pick="best", ref=ref, **BOTH)
    assert out.read_text() == text_of(RIGHT)
    for found in (explained.result, ranked.systems["stop"], agreed, resolved):
        assert "|subtypes:yes|punctuation:skip" in found.signature


def test_a_vote_takes_subtypes_and_skips_nothing(files, tmp_path):
    out = tmp_path / "out.conllu"
    roughevalkit.resolve(files, out, subtypes=True)
    assert out.read_text() == text_of(RIGHT)
    roughevalkit.resolve(files, out)
    assert out.read_text() == text_of(BAD_SUBTYPE)
    with pytest.raises(roughevalkit.OptionError, match="a vote writes every arc"):
        roughevalkit.resolve(files, out, punctuation="skip")


def test_subtypes_hold_for_both_sides_if_one_was_read_with_them(files):
    result = roughevalkit.score(files[2], roughevalkit.read(files[2], subtypes=True))
    assert counts(result)["las"] == (3, 3, 3)
    assert "subtypes:yes" in result.signature


def test_they_are_warned_of_where_there_are_no_arcs(write):
    table = write("table.csv", "sentence,label\n1,a\n")
    tagger = write("tagger.conllu", word(1, "a", "_", "_") + "\n")
    for result in (
        roughevalkit.score(table, table, **BOTH),
        roughevalkit.score(tagger, tagger, **BOTH),
        roughevalkit.agree({"a": table, "b": table}, resamples=0, **BOTH),
        roughevalkit.score_tags(hyp=[["a"]], ref=[["a"]], **BOTH),
    ):
        for flag in ("--punctuation", "--subtypes"):
            assert sum(f"{flag} is ignored" in warning for warning in result.warnings) == 1
    assert "--subtypes is ignored" in roughevalkit.validate(table, subtypes=True)[0].message
