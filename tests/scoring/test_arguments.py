"""When a relation of an XML file matches one of the reference."""

import pytest
from xml_corpus import counts, easy, passage, sentence

import roughevalkit

TEXT = "[GN le vieux chat] [NV ne dort] pas [GP sur le lit]"


@pytest.fixture
def score(write):
    def run(hyp, ref, writer=easy, **options):
        return roughevalkit.score(
            write("hyp.xml", writer([hyp])), write("ref.xml", writer([ref])), **options
        )

    return run


@pytest.mark.parametrize(
    ("text", "subject", "wanted", "within", "as_written", "chunk"),
    [
        (TEXT, "g0", "g0", 1, 1, 1),
        (TEXT, "w2", "w2", 1, 1, 1),
        (TEXT, "w2", "g0", 1, 0, 1),
        (TEXT, "g0", "w2", 1, 0, 1),
        (TEXT, "w1", "w2", 0, 0, 1),
        (TEXT, "w5", "g0", 0, 0, 0),
        ("[GN le vieux chat ne] dort pas sur le lit", "g0", "w2", 0, 0, 0),
        ("[GN le vieux chat ne] dort pas sur le lit", "w3", "g0", 0, 0, 0),
        ("le vieux [GN chat] ne dort pas sur le lit", "g0", "g0", 0, 0, 0),
        ("le vieux [GN chat] ne dort pas sur le lit", "g0", "w2", 0, 1, 0),
        ("le vieux chat ne dort [GR pas] sur le lit", "g0", "w5", 1, 1, 1),
        ("le vieux chat ne dort [GR pas sur] le lit", "g0", "w5", 0, 0, 0),
    ],
)
def test_words_and_chunks_as_arguments(score, text, subject, wanted, within, as_written, chunk):
    hyp = sentence(text, f"SUJ-V sujet={subject} verbe=w4")
    ref = sentence(TEXT, f"SUJ-V sujet={wanted} verbe=w4")
    found = [
        counts(score(hyp, ref, arguments=value), "relation")[0]
        for value in (None, "as-written", "chunk")
    ]
    assert found == [within, as_written, chunk]


def test_two_words_of_a_chunk_earn_one_match(score):
    hyp = sentence(TEXT, "SUJ-V sujet=w1 verbe=w4", "SUJ-V sujet=w2 verbe=w4")
    ref = sentence(TEXT, "SUJ-V sujet=g0 verbe=g1")
    for arguments in ("within", "chunk"):
        assert counts(score(hyp, ref, arguments=arguments), "relation") == (1, 2, 1)


def test_under_a_vote_an_outvoted_chunk_widens_no_word(score, write):
    def file(name, text):
        return write(name, easy([sentence(text, "SUJ-V sujet=w2 verbe=w4")]))

    narrow = "le vieux [GN chat] [NV ne dort] pas [GP sur le lit]"
    hyp, ref = (sentence(TEXT, f"SUJ-V sujet={word} verbe=w4") for word in ("w1", "w2"))
    for others, matched in (((narrow, narrow), 0), ((TEXT, narrow), 1)):
        alt_ref = [file(f"{n}.xml", text) for n, text in enumerate(others)]
        result = score(hyp, ref, alt_ref=alt_ref, arguments="chunk", ref_alternatives="vote")
        assert counts(result, "relation")[0] == matched
        assert not any("leaves open" in warning for warning in result.warnings)


def test_a_word_that_swallows_the_chunk_does_not_match(score):
    hyp = sentence("le_vieux_chat_ne dort pas sur le lit", "SUJ-V sujet=w0 verbe=w1")
    assert counts(score(hyp, sentence(TEXT, "SUJ-V sujet=g0 verbe=g1")), "relation") == (0, 1, 1)


RULES = ["exact", "fuzzy", "include", "overlap", "barycenter"]
WORDS = ["a", "bb", "tout_à_fait", "d", "e", "f", "g", "h", "i", "j", "k", "fin"]


def with_chunk(start, end):
    text = " ".join([*WORDS[:start], f"[GN {' '.join(WORDS[start:end])}]", *WORDS[end:]])
    return sentence(text, "SUJ-V sujet=g0 verbe=w11")


@pytest.mark.parametrize("writer", [easy, passage])
@pytest.mark.parametrize(
    ("span", "accepted"),
    [
        ((2, 6), RULES),
        ((3, 6), ["fuzzy", "include", "overlap", "barycenter"]),
        ((1, 7), ["fuzzy", "overlap", "barycenter"]),
        ((5, 6), ["include", "overlap", "barycenter"]),
        ((5, 8), ["overlap", "barycenter"]),
        ((5, 9), ["overlap"]),
        ((6, 7), []),
    ],
)
def test_match_rules_count_in_words(score, writer, span, accepted):
    for rule in RULES:
        result = score(with_chunk(*span), with_chunk(2, 6), writer, match=rule)
        assert counts(result, "chunk")[0] == counts(result, "relation")[0] == (rule in accepted)


def test_a_relaxed_rule_compares_a_chunk_with_the_chunk_around_the_word(score):
    ref = sentence(TEXT, "SUJ-V sujet=w0 verbe=w4")
    hyp = sentence("le [GN vieux chat] ne dort pas sur le lit", "SUJ-V sujet=g0 verbe=w4")
    assert counts(score(hyp, ref, match="fuzzy"), "relation")[0] == 1
    assert counts(score(hyp, ref, match="fuzzy", arguments="as-written"), "relation")[0] == 0


@pytest.mark.parametrize("rule", RULES)
def test_an_empty_argument_matches_only_an_empty_one(score, rule):
    full = sentence("lui et elle", "COORD coord-g=w0 coordonnant=w1 coord-d=w2")
    left = sentence("lui et elle", "COORD coordonnant=w1 coord-d=w2")
    right = sentence("lui et elle", "COORD coordonnant=w1 coord-g=w2")
    for hyp in (full, left, right):
        for ref in (full, left, right):
            assert counts(score(hyp, ref, match=rule), "relation")[0] == (hyp is ref)


def test_roles_are_not_interchangeable(score):
    hyp, ref = (sentence(TEXT, f"APPOS premier=g{a} appose=g{b}") for a, b in ("02", "20"))
    assert counts(score(hyp, ref), "relation")[0] == 0


def test_s_o_must_agree_unless_labels_are_dropped(score):
    hyp, ref = (sentence(TEXT, f"ATB-SO attribut=g2 verbe=g1 s-o={x}") for x in ("ind", "sujet"))
    assert counts(score(ref, ref), "relation")[0] == 1
    assert counts(score(hyp, ref), "relation")[0] == 0
    assert counts(score(hyp, ref, unlabelled=True), "relation")[0] == 1


def test_unlabelled_compares_dependent_and_head(score):
    hyp = sentence(TEXT, "MOD-V modifieur=w8 verbe=w4")
    ref = sentence(TEXT, "CPL-V verbe=g1 complement=g2")
    assert counts(score(hyp, ref), "relation")[0] == 0
    assert counts(score(hyp, ref, unlabelled=True), "relation")[0] == 1


def test_rows_by_kind_of_argument(score):
    ref = sentence(TEXT, "SUJ-V sujet=g0 verbe=g1", "MOD-N modifieur=w1 nom=w2")
    hyp = sentence(
        TEXT, "SUJ-V sujet=w2 verbe=w4", "MOD-N modifieur=w0 nom=w2", "COD-V cod=g2 verbe=g1"
    )
    rows = score(hyp, ref, by="arguments").layers["relation"].arguments
    found = {name: tuple(vars(row.counts).values()) for name, row in rows.items()}
    assert found == {"with a word": (0, 1, 1), "chunks only": (1, 2, 1)}


@pytest.mark.parametrize(
    ("compete", "classes", "worst", "best"),
    [(None, 4, 2 / 4, 2 / 4), ("dependent", 2, 1 / 2, 1), ("label,dependent", 3, 1 / 3, 2 / 3)],
)
def test_competing_relations(score, compete, classes, worst, best):
    ref = sentence(TEXT, "SUJ-V sujet=g0 verbe=g1", "MOD-N modifieur=g2 nom=g0")
    hyp = sentence(
        TEXT,
        "SUJ-V sujet=g0 verbe=g1",
        "MOD-N modifieur=g2 nom=g0",
        "MOD-N modifieur=g2 nom=w5",
        "CPL-V complement=g2 verbe=g1",
    )
    result = score(hyp, ref, compete=compete)
    relation = result.layers["relation"]
    assert relation.decision.classes == classes
    assert (relation.precision.worst, relation.precision.best) == pytest.approx((worst, best))
    assert result.layers["chunk"].decision.value == 1


@pytest.mark.parametrize("arguments", ["within", "chunk"])
def test_a_word_in_rival_reference_chunks_is_widened_to_any_of_them(write, arguments):
    def file(name, text, subject):
        return write(name, easy([sentence(text, f"SUJ-V sujet={subject} verbe=w4")]))

    other = "[GN le vieux] [GN chat] [NV ne dort] pas [GP sur le lit]"
    result = roughevalkit.score(
        file("hyp.xml", TEXT, "g0"),
        file("one.xml", TEXT, "w2"),
        alt_ref=file("two.xml", other, "w2"),
        arguments=arguments,
    )
    assert result.layers["relation"].f.worst == 1
    assert any("whose chunk the reference leaves open" in line for line in result.warnings)
