"""The XML Schemas in schemas/, and the corpora that they describe."""

import csv
import io
import json
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

SCHEMAS = Path(__file__).parent.parent / "schemas"
XLINK = "http://www.w3.org/1999/xlink"
CHUNKS = {"GN", "GP", "NV", "GA", "GR", "PV"}
RELATIONS = {
    *("SUJ-V", "AUX-V", "COD-V", "CPL-V", "COMP", "ATB-SO", "COORD", "APPOS", "JUXT"),
    *("MOD-V", "MOD-N", "MOD-A", "MOD-R", "MOD-P"),
}
FRENCH = [
    f"french/{name}.xml" for name in ("reference", "decisive", "hasty", "cautious", "hedging")
]
CORPORA = [*FRENCH, "poster/reference.xml", "poster/hypothesis.xml"]

EASY_SENTENCE = """<E id="s1" {sentence}>
  <F id="w1">Léa</F><F id="w2">dort</F><Groupe id="g1" type="GN" {chunk}/>
  <relations><relation id="r1" type="SUJ-V" {relation}>
    <sujet xlink:href="w1"/><verbe xlink:href="w2"/>
  </relation></relations>
</E>"""
PASSAGE_SENTENCE = """<Sentence id="s1" {sentence}>
  <T id="t1">Léa</T><T id="t2">dort</T><W id="w1" tokens="t1"/><W id="w2" tokens="t2"/>
  <G id="g1" type="GN" {chunk}/>
  <R id="r1" type="SUJ-V" {relation}><sujet ref="w1"/><verbe ref="w2"/></R>
</Sentence>"""


def parse(path):
    return etree.parse(path, etree.XMLParser(no_network=True, resolve_entities=False)).getroot()


@cache
def schema(root_tag):
    name = {"DOCUMENT": "easy.xsd", "Document": "passage.xsd"}[root_tag]
    return etree.XMLSchema(parse(SCHEMAS / name))


def faults(root):
    validator = schema(root.tag)
    validator.validate(root)
    return [error.message for error in validator.error_log]


@pytest.fixture(params=["easy", "passage"])
def sample(request):
    """Build a small document in each format, with extra attributes on its elements."""

    def build(sentence="", chunk="", relation="", span='from="w1" to="w1"', copies=1):
        fields = {"sentence": sentence, "chunk": f"{span} {chunk}", "relation": relation}
        if request.param == "easy":
            body = EASY_SENTENCE.format(**fields) * copies
            return etree.fromstring(f'<DOCUMENT xmlns:xlink="{XLINK}">{body}</DOCUMENT>')
        return etree.fromstring(
            f"<Document>{PASSAGE_SENTENCE.format(**fields) * copies}</Document>"
        )

    return build


def test_schemas_load_only_their_neighbours():
    for path in SCHEMAS.glob("*.xsd"):
        for location in parse(path).xpath("//@schemaLocation"):
            assert (SCHEMAS / location).is_file()


@pytest.mark.parametrize("element", ["chunk", "relation"])
@pytest.mark.parametrize(
    "attributes",
    [
        "",
        'choice="c"',
        'choice="c" alternative="a" weight="0.25"',
        'choice="c" weight="1e-9" optional="true"',
        'optional="true"',
        'optional="false"',
    ],
)
def test_alternatives_are_accepted(sample, element, attributes):
    assert faults(sample(**{element: attributes})) == []


@pytest.mark.parametrize("attributes", ["", 'weight="3"', 'logprob="-12.5"'])
def test_an_n_best_list_repeats_its_ids(sample, attributes):
    assert faults(sample(sentence=attributes, copies=3)) == []


@pytest.mark.parametrize("element", ["sentence", "chunk", "relation"])
@pytest.mark.parametrize("weight", ["0", "-1", "heavy", "0,5", "", "NaN", "INF"])
def test_a_weight_is_a_positive_number(sample, element, weight):
    assert "'weight'" in faults(sample(**{element: f'weight="{weight}"'}))[0]


@pytest.mark.parametrize(
    ("place", "attributes", "named"),
    [
        ("chunk", 'optional="yes"', "'optional'"),
        ("chunk", 'choice=""', "'choice'"),
        ("chunk", 'logprob="-1"', "'logprob'"),
        ("relation", 'choice="c" alternative=" "', "'alternative'"),
        ("relation", 'from="w1" to="w2"', "'from'"),
        ("sentence", 'choice="c"', "'choice'"),
        ("sentence", 'logprob="NaN"', "'logprob'"),
        ("sentence", 'weight="1" logprob="-1"', "weight-or-logprob"),
        ("span", 'from="w9" to="w2"', "from-names-a-word"),
        ("span", 'from="w1" to="g1"', "to-names-a-word"),
    ],
)
def test_bad_uses_of_the_extension_are_rejected(sample, place, attributes, named):
    assert named in faults(sample(**{place: attributes}))[0]


def test_easy_as_producers_write_it(write):
    text = f"""<DOCUMENT fichier="a folder/a file" xmlns:xlink="{XLINK}">
      <E id="E1">
        <constituants>
          <F id="1">Or</F><Groupe id="2" type="NV"><F id="3">il pleut</F></Groupe>
          <Groupe id="4" type="EMPTY"/>
        </constituants>
        <relations>
          <relation id="5" type="COORD" xlink:type="extended">
            <coord-d xlink:href="2" xlink:type="locator"/><coord-g/><coordonnant xlink:href="1"/>
          </relation>
          <relation id="5" type="MOD_N">
            <modifieur xlink:href="nowhere"/><nom xlink:href="3"/><à-propager booleen="faux"/>
          </relation>
        </relations>
      </E>
      <E id="E7"/>
    </DOCUMENT>"""
    assert faults(parse(write("easy.xml", text))) == []


def test_passage_as_producers_write_it(write):
    text = """<Document dtdVersion="1.1">
      <MSTAG id="m"><fs><f name="number"><symbol value="singular"/></f></fs></MSTAG>
      <Sentence trust="100">
        <T id="t1" start="0" end="0">au</T><T id="t2" start="" end="">port</T>
        <G id="g1" type="GP">
          <W id="w1" tokens="t1" form="à"/>
          <G id="g2" type="GN"><W id="w2" tokens="t1"/><W id="w3" tokens="t2" head="true"/></G>
        </G>
        <R id="r1" type="COORD"><coord-d ref="g1"/><coord-g ref="vide"/></R>
        <M id="m1" objs="g1">a note</M><NE id="n1" type="location" lst="w3"/>
      </Sentence>
    </Document>"""
    assert faults(parse(write("passage.xml", text))) == []


@pytest.mark.parametrize("number", range(1, 16))
def test_the_public_guide_validates(shared, number):
    found = faults(parse(shared / f"data/easy/guide/Guide.{number}.easyref.xml"))
    if number == 15:
        # A true fault of that file: a word id where sujet, objet or ind belongs.
        assert found
        assert all("'s-o'" in fault and "'E6F1'" in fault for fault in found)
    else:
        assert found == []


@pytest.mark.parametrize("name", CORPORA)
def test_corpora_validate_and_say_who_labelled_them(corpora, name):
    root = parse(corpora / name)
    assert faults(root) == []
    assert "Model-labelled, written for this project" in root.getprevious().text


@pytest.mark.parametrize("name", FRENCH)
def test_french_files_use_every_type(corpora, name):
    root = parse(corpora / name)
    assert set(root.xpath("//G/@type | //Groupe/@type")) == CHUNKS
    assert set(root.xpath("//R/@type | //relation/@type")) == RELATIONS


@pytest.mark.parametrize("name", FRENCH)
def test_french_files_share_one_text(corpora, name):
    def texts(path):
        return [
            "".join(sentence.xpath(".//T/text() | .//F/text()")).replace("_", "")
            for sentence in parse(path).iter("Sentence", "E")
        ]

    assert texts(corpora / name) == texts(corpora / "french/reference.xml")


@pytest.mark.parametrize("name", FRENCH)
def test_french_arguments_name_something_in_their_sentence(corpora, name):
    for sentence in parse(corpora / name).iter("Sentence", "E"):
        targets = sentence.xpath(".//@ref | .//@xlink:href", namespaces={"xlink": XLINK})
        assert set(targets) <= set(sentence.xpath(".//W/@id | .//G/@id | .//F/@id"))


@pytest.mark.parametrize(("name", "side"), [("hypothesis", "hyp"), ("reference", "ref")])
def test_the_poster_files_hold_the_reconstructed_case(corpora, shared, name, side):
    with (shared / "cases/bounds.jsonl").open(encoding="utf-8") as cases:
        table = json.loads(cases.readline())[side]
    expected = defaultdict(list)
    for row in csv.DictReader(io.StringIO(table)):
        expected[row["choice"]].append((row["label"], int(row["start"]), int(row["end"])))

    root = parse(corpora / f"poster/{name}.xml")
    words = root.xpath("//W/@id")
    found = defaultdict(list)
    for chunk in root.iter("G"):
        ids = chunk.xpath("W/@id") or [chunk.get("from"), chunk.get("to")]
        span = words.index(ids[0]), words.index(ids[-1]) + 1
        found[chunk.get("choice", "")].append((chunk.get("type"), *span))

    assert len(words) == 8
    assert found.pop("") == expected.pop("")
    assert list(found.values()) == list(expected.values())
