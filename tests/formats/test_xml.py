"""The quirks of real EASy and PASSAGE files."""

import pytest
from xml_corpus import both_counts, counts, warned

import roughevalkit

WORDS = """<Groupe id="g1" type="GN"><F id="a">Le</F><F id="b">chat</F></Groupe>
<F id="c">et</F><Groupe id="g2" type="NV"><F id="d">dort</F></Groupe>"""
ROLES = '<sujet xlink:href="g1"/><verbe xlink:href="d"/>'
TOKENS = '<T id="t1">près</T><T id="t2">du</T><T id="t3">port</T>'


def relation(roles=ROLES, kind="SUJ-V"):
    return f'<relation xlink:type="extended" type="{kind}" id="r1">{roles}</relation>'


def easy(relations=None, words=WORDS):
    """The words are on lines 2 and 3, and the relations on line 4. xlink is not declared."""
    relations = relation() if relations is None else relations
    return f'<DOCUMENT><E id="E1">\n{words}\n<relations>{relations}</relations></E></DOCUMENT>'


def passage(body):
    return f"<Document><Sentence>\n{body}</Sentence></Document>"


@pytest.fixture
def score(write):
    def run(hyp, ref, **options):
        return roughevalkit.score(write("hyp.xml", hyp), write("ref.xml", ref), **options)

    return run


@pytest.fixture
def items(write):
    def read(text):
        frame = roughevalkit.read(write("file.xml", text)).items()
        return frame[["label", "start", "end", "words"]].to_numpy().tolist()

    return read


def test_what_is_read(items):
    assert items(easy()) == [
        ["GN", 0, 2, "Le chat"],
        ["NV", 3, 4, "dort"],
        ["SUJ-V", 0, 2, "Le chat → dort"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        easy().replace("<DOCUMENT", '<DOCUMENT xmlns:xlink="http://www.w3.org/1999/xlink"'),
        easy().replace("<DOCUMENT", '<DOCUMENT fichier="a>b" xmlns:xlink="urn:other"'),
        easy(words=f"<constituants>{WORDS}</constituants>"),
        easy(relation(ROLES + '<a-propager booleen="faux"/>')),
        easy(relation('<à-propager booleen="vrai"/>' + ROLES)),
        easy(relation('<verbe xlink:href="d"/><sujet xlink:href="g1"/>')),
        easy(relation(kind="SUJ_V")),
        easy(relation(ROLES.replace('="', '="#'))),
        passage(
            '<T id="1" start="0" end="0">Le</T><T id="2" start="" end="">chat</T>'
            '<T id="3" start="9" end="2">et</T><G id="g1" type="GN"><W id="a" tokens="1"/>'
            '<W id="b" tokens="2" form="chien"/></G><G type="NV"><W id="d" tokens="4"/></G>'
            '<T id="4">dort</T><R type="SUJ-V"><sujet ref="g1"/><verbe ref="d"/></R>'
            '<M id="m">note</M><NE id="n" type="individual" lst="g1"/>'
        ).replace("<Sentence>", '<MSTAG id="x"><fs><f name="n"/></fs></MSTAG><Sentence>'),
    ],
)
def test_other_ways_to_write_the_same_give_no_warning(score, text):
    result = score(text, easy(), arguments="as-written")
    assert (both_counts(result), result.warnings) == (((2, 2, 2), (1, 1, 1)), ())


@pytest.mark.parametrize("options", [{"kind": "COORD"}, {"kind": "CONJ"}])
@pytest.mark.parametrize(
    "empty", ['<coord-g xlink:href="E1F0"/>', '<coord-g xlink:href="vide"/>', "<coord-g/>", ""]
)
def test_empty_coord_arguments_are_all_the_same(score, empty, options):
    rest = '<coordonnant xlink:href="c"/><coord-d xlink:href="g2"/>'
    hyp, ref = easy(relation(empty + rest, **options)), easy(relation(rest, "COORD"))
    result = score(hyp, ref, label_map={"CONJ": "COORD"} if "CONJ" in hyp else {})
    assert (counts(result, "relation"), result.warnings) == ((1, 1, 1), ())


def test_a_word_may_be_called_f0(items):
    text = easy(relation('<coord-g xlink:href="F0"/><coord-d xlink:href="d"/>', "COORD"))
    assert items(text.replace('id="a"', 'id="F0"'))[-1][-1] == "dort → Le"


@pytest.mark.parametrize(
    ("text", "line", "message", "relations"),
    [
        (easy(words=WORDS + '<Groupe type="GN"/>'), 3, "chunk has no word", 1),
        (easy(words=WORDS.replace("GN", "XP")), 2, "'XP': chunk type is not one", 1),
        (easy(words=WORDS.replace('"c"', '"a"')), 3, "'a': id is used twice", 1),
        (easy(words=f"<p>{WORDS}</p>"), 2, "'p': unknown element", 1),
        (easy(relation(kind="SUBJ")), 4, "'SUBJ': relation type is not one", 1),
        (easy(relation(ROLES.replace("g1", "g9"))), 4, "'g9': argument names no word", 1),
        (easy(relation(ROLES.replace("g1", "d"))), 4, "'d': relation has one id in two", 1),
        (easy(relation('<sujet xlink:href="g1"/>')), 4, "'verbe': relation lacks a role", 1),
        (easy(relation(ROLES.replace("sujet", "cod"))), 4, "'cod': unexpected role", 1),
        (easy(relation() + relation(ROLES.replace("g1", "c"))), 4, "'r1': relation id is", 2),
        (easy(relation() + relation().replace("r1", "r2")), 4, "listed twice", 1),
        (easy(relation(ROLES + '<s-o valeur="ind"/>')), 4, "s-o is ignored", 1),
        (easy(relation(ROLES.replace("sujet", "attribut"), "ATB-SO")), 4, "has no s-o", 1),
        (
            easy(relation(ROLES.replace("sujet", "attribut") + '<s-o valeur="a"/>', "ATB-SO")),
            4,
            "'a': s-o is none of",
            1,
        ),
        (easy("", '<F id="a">Bon</F>'), 1, "sentence has no annotation", 0),
        (passage(TOKENS + '<G type="GP"><W tokens="t1 t3"/></G>'), 2, "word skips tokens", 0),
    ],
)
def test_faults_that_are_scored_with_a_warning(score, write, text, line, message, relations):
    [problem] = roughevalkit.validate(write("file.xml", text))
    assert (problem.severity, problem.line) == ("warning", line)
    assert message in problem.message
    result = score(text, text)
    assert counts(result, "relation") == (relations,) * 3
    assert warned(result, message.split(": ")[-1])


def test_a_dangling_reference_is_an_empty_argument(score):
    dangling, other = (easy(relation(ROLES.replace("g1", name))) for name in ("g8", "g9"))
    assert counts(score(dangling, other), "relation") == (1, 1, 1)
    assert counts(score(dangling, easy()), "relation") == (0, 1, 1)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (easy(words=WORDS.replace(' type="NV"', "")), 3, "chunk has no type"),
        (easy(relation(kind="")), 4, "relation has no type"),
        (easy(relation(ROLES * 2)), 4, "over 3 roles"),
        (easy(relation('<s-o valeur="ind"/><s-o valeur="sujet"/>', "ATB-SO")), 4, "two values"),
        (passage(TOKENS + '<W id="a" tokens="t9"/>'), 2, "'t9': word must list ids of tokens"),
        (passage(TOKENS + '<W id="a" form="près"/>'), 2, "word must list ids of tokens"),
        ('<?xml version="1.0"?>\n<html/>', 2, "the root is 'html'"),
        (easy().replace("</Groupe>", "", 1), 4, "not well-formed"),
        (easy(words=WORDS + "<E/>"), 3, "<E> is inside <E>"),
    ],
)
def test_errors_name_the_file_and_the_line(write, text, line, message):
    path = write("bad.xml", text)
    with pytest.raises(roughevalkit.InputError) as caught:
        roughevalkit.read(path)
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert message in str(caught.value)
    assert [p.line for p in roughevalkit.validate(path) if p.severity == "error"] == [line]


def test_validate_lists_every_error(write):
    text = easy(relation(kind=""), WORDS.replace(' type="GN"', "").replace(' type="NV"', ""))
    assert [problem.line for problem in roughevalkit.validate(write("bad.xml", text))] == [2, 3, 4]


def test_words_that_share_a_token_stay_two_words(score):
    text = passage(
        TOKENS + '<G type="GP"><W id="a" tokens="t1"/><W id="de" tokens="t2"/>'
        '<W id="le" tokens="t2"/><W id="b" tokens="t3"/></G>'
        '<R type="MOD-N"><modifieur ref="de"/><nom ref="b"/></R>'
        '<R type="MOD-N"><modifieur ref="le"/><nom ref="b"/></R>'
    )
    result = score(text, text)
    assert (both_counts(result), result.warnings) == (((1, 1, 1), (2, 2, 2)), ())
    ref = easy(
        relation('<modifieur xlink:href="a"/><nom xlink:href="b"/>', "MOD-N"),
        '<Groupe type="GP"><F>près</F><F id="a">du</F><F id="b">port</F></Groupe>',
    )
    assert both_counts(score(text, ref)) == ((1, 1, 1), (1, 2, 1))


def test_a_word_of_several_tokens_is_one_word(items):
    text = passage(TOKENS + '<W tokens="t1 t2"/><G type="GN"><W tokens="t3"/></G>')
    assert items(text) == [["GN", 1, 2, "port"]]


def test_a_chunk_covers_its_words_in_whatever_order(items):
    text = passage(TOKENS + '<G type="GP"><W tokens="t2"/><W tokens="t3"/><W tokens="t1"/></G>')
    assert items(text) == [["GP", 0, 3, "près du port"]]


def test_nested_chunks(items):
    inner = '<G type="GN"><W tokens="t2"/><W tokens="t3"/></G>'
    text = passage(f'{TOKENS}<G type="GP"><W tokens="t1"/>{inner}</G>')
    assert items(text) == [["GP", 0, 3, "près du port"], ["GN", 1, 3, "du port"]]


@pytest.mark.parametrize("doctype", ["", '<!DOCTYPE DOCUMENT SYSTEM "easy.dtd">'])
def test_the_entities_of_the_easy_dtd(items, doctype):
    words = '<Groupe type="GN"><F>ex&nbsp;&aelig;quo</F><F><![CDATA[&nbsp;]]></F></Groupe>'
    assert items(doctype + easy("", words)) == [["GN", 0, 2, "ex aequo &nbsp;"]]
