"""Files that cut, spell, order or sample one text differently."""

from dataclasses import replace

import pytest
from xml_corpus import (
    all_right,
    both_counts,
    counts,
    easy,
    merged,
    parse,
    passage,
    sentence,
    sizes,
    warned,
)

import roughevalkit


@pytest.fixture
def french(corpora):
    return parse(corpora / "french/reference.xml")


@pytest.fixture
def score(write):
    def run(hyp, ref, alt_hyp=(), alt_ref=(), **options):
        return roughevalkit.score(
            write("hyp.xml", easy(hyp)),
            write("ref.xml", passage(ref)),
            alt_hyp=[write(f"hyp{n}.xml", passage(x)) for n, x in enumerate(alt_hyp)],
            alt_ref=[write(f"ref{n}.xml", easy(x)) for n, x in enumerate(alt_ref)],
            **options,
        )

    return run


def numbered(corpus, first=1):
    return [replace(made, id=f"E{n}") for n, made in enumerate(corpus, first)]


def nameless(corpus):
    return [replace(made, id="") for made in corpus]


def respelled(made):
    words = list(made.words)
    words[1] += "x"
    return replace(made, words=words)


def test_compounds_need_no_warning(score):
    joined = sentence("[GN des pommes_de_terre] [GA cuites]", "MOD-N modifieur=g1 nom=w1")
    apart = sentence("[GN des pommes de terre] [GA cui tes]", "MOD-N modifieur=g1 nom=g0")
    for hyp, ref in ((joined, apart), (apart, joined)):
        result = score([hyp], [ref])
        assert both_counts(result) == all_right([ref])
        assert result.warnings == ()


def test_a_chunk_that_cuts_a_reference_word_is_wrong(score):
    hyp, ref = sentence("[GN des pommes] [GP de terre]"), sentence("[GN des pommes_de_terre]")
    assert counts(score([hyp], [ref]), "chunk") == (0, 2, 1)


def test_other_sentence_boundaries(score, french):
    pairs = [merged(french[n : n + 2]) for n in range(0, 30, 2)]
    triples = [merged(french[n : n + 3]) for n in range(0, 30, 3)]
    result = score(numbered(pairs), numbered(triples))
    assert both_counts(result) == all_right(french)
    assert result.warnings == ()


def test_each_spelling_difference_is_reported_and_shifts_nothing(score):
    ref = sentence("[GN Le cœur] [GP du hêtre] [NV reste] [GA très dur] [GP en hiver] …")
    hyp = sentence("[GN Le coeur] [GP du hetre] [NV reste] [GA très dur] [GP en hiver] ...")
    result = score([hyp], [ref])
    assert counts(result, "chunk") == (5, 5, 5)
    assert result.warnings[0].endswith(
        "(3 times: line 2 'coeur' for 'cœur'; line 2 'hetre' for 'hêtre'; line 2 '...' for '…')"
    )


def test_composed_and_decomposed_accents_are_one_text(score):
    result = score([sentence("[GN l' e\u0301te\u0301]")], [sentence("[GN l' été]")])
    assert (counts(result, "chunk"), result.warnings) == ((1, 1, 1), ())


@pytest.mark.parametrize(
    "full",
    [
        "[GR Euh] [GN la vieille lampe] [NV éclaire] [GP de loin] [GN tout le couloir] .",
        "[GN la vieille lampe] [NV éclaire] [GP des côtés] [GP de loin] [GN tout le couloir] .",
        "[GN la vieille lampe] [NV éclaire] [GP de loin] [GN tout le couloir] [GA sombre] .",
    ],
)
def test_extra_words_cost_only_their_own_items(score, full):
    short = sentence("[GN la vieille lampe] [NV éclaire] [GP de loin] [GN tout le couloir] .")
    for hyp, ref, wanted in (
        (sentence(full), short, (4, 5, 4)),
        (short, sentence(full), (4, 4, 5)),
    ):
        result = score([hyp], [ref])
        assert counts(result, "chunk") == wanted
        assert warned(result, "text differs") or warned(result, "words that the reference lacks")


@pytest.mark.parametrize("names", [list, numbered, nameless])
def test_the_reference_is_a_sample(score, french, names):
    sample = french[2::3]
    result = score(french, names(sample))
    assert both_counts(result) == all_right(sample)
    assert "20 times" in warned(result, "not in the reference, and is left out")[0]


def test_a_skipped_sentence_is_left_out_even_when_run_into_its_neighbour(score, french):
    hyp = [merged(french[n : n + 2]) for n in range(0, 30, 2)]
    for sample in (french[::2], french[1::2]):
        result = score(hyp, sample)
        assert both_counts(result) == all_right(sample)
        assert "15 times" in warned(result, "part of a sentence is not in the reference")[0]


@pytest.mark.parametrize("names", [list, numbered, nameless])
def test_reordered_sentences(score, french, names):
    result = score(names(french[::-1]), french)
    assert (both_counts(result), result.warnings) == (all_right(french), ())


def test_missing_sentences_are_missed_or_skipped(score, french):
    kept = french[:10] + french[13:]
    counted = score(numbered(kept), french)
    assert both_counts(counted) == tuple(zip(sizes(kept), sizes(kept), sizes(french), strict=True))
    assert "3 times" in warned(counted, "counts as missed")[0]
    skipped = score(numbered(kept), french, missing="skip")
    assert both_counts(skipped) == all_right(kept)
    assert "3 times" in warned(skipped, "is left out")[0]


def test_a_sentence_with_no_annotation_is_not_missing(score, french):
    hyp = [replace(french[0], chunks=[], relations=[]), french[1]]
    assert counts(score(hyp, french[:2], missing="skip"), "chunk") == (5, 5, 9)


def test_files_with_no_sentence(score, french):
    assert both_counts(score([], french)) == ((0, 0, 150), (0, 0, 144))
    assert both_counts(score([], french, missing="skip")) == all_right([])
    result = score(french, [])
    assert both_counts(result) == all_right([])
    assert "30 times" in warned(result, "left out")[0]


YES = [sentence(f"[{kind} Oui] .") for kind in ("GR", "GN", "GA")]


def test_ids_tell_repeated_sentences_apart(score, french):
    ref = numbered([french[0], *YES, french[1]])
    assert both_counts(score(ref[::-1], ref)) == all_right(ref)
    assert both_counts(score([ref[0], *ref[3:0:-1], ref[4]], ref)) == all_right(ref)
    assert both_counts(score(ref, [ref[0], ref[3]])) == all_right([ref[0], ref[3]])


def test_shifted_ids_do_not_pair_repeated_sentences(score, french):
    ref = numbered([french[0], *YES, french[1]])
    assert both_counts(score(numbered([french[2], *ref]), ref)) == all_right(ref)


@pytest.mark.parametrize("spell", [lambda made: made, respelled])
def test_neighbours_tell_repeated_sentences_apart(score, french, spell):
    ref = nameless([french[0], YES[0], french[1], french[3], YES[1], french[4]])
    hyp = [*ref[:1], ref[2], spell(ref[3]), ref[4], spell(ref[5])]
    assert both_counts(score(hyp, ref, missing="skip")) == all_right(hyp)


def test_short_misspelled_sentences_are_placed_between_their_neighbours(score, french):
    def corpus(*words):
        return nameless([french[0], *(sentence(f"[GR {word}] .") for word in words), french[1]])

    ref = corpus("Là", "Où")
    assert both_counts(score(corpus("La", "Ou"), ref)) == all_right(ref)


def test_a_near_twin_does_not_stand_in_for_the_sentence(score):
    twins = [
        sentence(f"[{kind} Le train numéro {number}] entre en gare sur la voie du fond .")
        for kind, number in (("GN", 12), ("GP", 13))
    ]
    result = score(numbered(twins), numbered(twins[1:]))
    assert counts(result, "chunk") == (1, 1, 1)
    assert not warned(result, "text differs")


def test_unrelated_text_is_an_error(score, french):
    with pytest.raises(roughevalkit.InputError, match=r"hyp.xml:2: .* unrelated .*ref.xml"):
        score(numbered([*french[:15], *YES]), numbered([*french[15:], *YES]))


def test_a_whole_file_as_one_misspelled_sentence(score, french):
    long = french * 10
    whole = [merged(map(respelled, long))]
    for hyp, ref in ((whole, nameless(long)), (nameless(long), whole), (whole, [merged(long)])):
        result = score(hyp, ref)
        assert both_counts(result) == all_right(long)
        assert "300 times" in warned(result, "text differs")[0]


RIGHT = "[GN Le marchand] [NV pèse] [GN des pommes_de_terre] [GP du jardin] ."
SPLIT = "[GN Le marchand] [NV pese] [GN des pommes de terre] [GP du jardin] ."


def test_an_ensemble_whose_words_differ(score):
    ref = sentence(RIGHT, "MOD-N modifieur=g3 nom=g2")
    wrong = sentence(RIGHT, "CPL-V complement=g3 verbe=g1")
    right = sentence(SPLIT, "MOD-N modifieur=g3 nom=g2")
    layers = score([wrong], [ref], alt_hyp=[[right], [right]]).layers
    assert (layers["chunk"].decision.value, layers["chunk"].f.worst) == (1, 1)
    f = layers["relation"].f
    assert (f.worst, f.expected, f.top, f.best) == pytest.approx((0, 2 / 3, 1, 1))


def test_annotators_whose_words_differ(score):
    ref = sentence(RIGHT, "MOD-N modifieur=g3 nom=g2")
    other = sentence(SPLIT, "CPL-V complement=g3 verbe=g1")
    hyp = sentence(RIGHT, "CPL-V complement=w6 verbe=w2")
    assert score([hyp], [ref], alt_ref=[[other]]).layers["relation"].f.worst == 1
    f = score([hyp], [ref], alt_ref=[[other]], ref_alternatives="uncertain").layers["relation"].f
    assert (f.worst, f.expected, f.best) == (0, 0.5, 1)


def test_a_file_that_lacks_a_sentence(score, french):
    ref = french[:2]
    counted = score(ref, ref, alt_hyp=[ref[:1]]).layers["chunk"].recall
    assert (counted.worst, counted.best) == (4 / 9, 1)
    assert score(ref, ref, alt_hyp=[ref[:1]], missing="skip").layers["chunk"].recall.worst == 1
    assert score(ref[:1], ref, alt_ref=[ref[:1]]).layers["chunk"].recall.best == 4 / 9
