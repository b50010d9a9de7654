"""EASy and PASSAGE files that `resolve` writes."""

import codecs
import gzip
import random
import re
from itertools import pairwise

import pandas as pd
import pytest
import xml_corpus
from click.testing import CliRunner
from lxml import etree
from resolution_checks import MEASURES, check_bound, check_open, check_top
from test_xml_schemas import faults
from xml_corpus import easy, passage, sentence

from roughevalkit import resolve, score
from roughevalkit.cli import main

LAYERS = ("chunk", "relation")
EXTENSION = re.compile(r" (from|to|choice|alternative|optional|weight|logprob)=")


@pytest.fixture
def resolved(write, tmp_path):
    """The text that some documents resolve to, and the warnings."""

    def run(*documents, **options):
        files = [write(f"in{n}.xml", own) for n, own in enumerate(documents)]
        done = resolve(files, tmp_path / "out.xml", **options)
        return (tmp_path / "out.xml").read_text(), "\n".join(done.warnings)

    return run


def random_sentence(rng, number, at_chunks):
    cuts = [0, *sorted(rng.sample(range(1, 5), rng.randint(1, 3))), 5]
    chunks = [(rng.choice(["GN", "NV"]), *own) for own in pairwise(cuts) if rng.random() < 0.8]
    targets = [f"w{n}" for n in range(5)] + [f"g{n}" for n in range(len(chunks))] * 2 * at_chunks
    relations = []
    for _ in range(rng.randint(1, 3)):
        a, b, c = rng.sample(sorted(set(targets)), 3)
        kinds = [
            ("SUJ-V", {"sujet": a, "verbe": b}),
            ("ATB-SO", {"attribut": a, "verbe": b, "s-o": rng.choice(["sujet", "objet"])}),
            ("COORD", {"coordonnant": c, "coord-g": rng.choice([a, "vide"]), "coord-d": b}),
            ("COORD", {"coordonnant": c, "coord-g": a, "coord-d": "vide"}),
        ]
        relations.append(rng.choice(kinds))
    words = [f"{letter}{number}" for letter in "abcde"]
    return xml_corpus.Sentence(f"E{number}", words, chunks, relations)


def random_document(rng, at_chunks, choices=None):
    """With `choices`, either n-best lists or marks on the items."""
    entries = [n for n in range(2) for _ in range(3 if choices == "lists" else 1)]
    text = rng.choice([easy, passage])([random_sentence(rng, n, at_chunks) for n in entries])

    def marked(tag):
        weight = f' weight="{rng.random() + 0.5}"'
        marks = ["", f' optional="true"{weight}', f' choice="{rng.choice("xy")}"{weight}']
        return tag[0] + (weight if choices == "lists" else rng.choice(marks))

    tags = {"lists": "E|Sentence", "marks": "Groupe|G|relation|R"}
    return re.sub(rf"<({tags[choices]})(?= )", marked, text) if choices else text


def random_case(write, seed, at_chunks):
    rng, choices = random.Random(seed), (None, "lists", "marks")[seed % 3]
    texts = [random_document(rng, at_chunks, choices) for _ in range(1 if choices else 3)]
    files = [write(f"h{n}.xml", text) for n, text in enumerate(texts)]
    ref = write("ref.xml", random_document(rng, True, "marks" if seed % 2 else None))
    return files, ref, {} if choices else {"alt_weights": (1, 1.3, 1.7)}


@pytest.mark.parametrize("seed", range(0, 42, 7))
def test_bounds_and_open_choices_score_as_the_inputs(write, tmp_path, seed):
    (files, ref, weights), out = random_case(write, seed, True), tmp_path / "out.xml"
    options = {
        "ref_alternatives": ("accept", "uncertain")[seed // 2 % 2],
        "arguments": ("within", "as-written", "chunk")[seed // 3 % 3],
    }
    layer, bound = LAYERS[seed % 2], ("best", "worst")[seed // 21]
    check_bound(files, ref, out, layer, bound, MEASURES[seed // 4 % 3], **options)
    assert faults(etree.parse(out).getroot()) == []
    done = check_open(files, ref, out, LAYERS, **weights)
    assert not xml_corpus.warned(done, "cannot all be written")
    assert faults(etree.parse(out).getroot()) == []


def vote(write, tmp_path, seed):
    """Relations at words leave the chunks free, so both layers are exact at once."""
    (files, ref, weights), out = random_case(write, seed, False), tmp_path / "out.xml"
    passed = [check_top(files, ref, out, layer, **weights) for layer in LAYERS]
    done = resolve(files, out, **weights)
    assert not xml_corpus.warned(done, "cannot all be written") + xml_corpus.warned(done, "mended")
    assert not re.search(
        " (from|optional|weight)=", re.sub("<[^<]*choice=[^>]*>", "", out.read_text())
    )
    return sum(passed)


def test_the_vote_scores_top(write, tmp_path):
    assert sum(vote(write, tmp_path, seed) for seed in range(3)) >= 5


ODD = """
<?xml version='1.0' encoding='ISO-8859-1'?>
<!DOCTYPE DOCUMENT SYSTEM "easy.dtd" [<!ENTITY me "Léa">]>
<DOCUMENT><!-- <E id="no"> -->
<note>x</note>
<E id = 's1' score="a>b"><Groupe type='GN'  id='g' ><F id='a'>&me;</F></Groupe ><?pi <F>?>
<F id='b'><![CDATA[<dort>]]>&nbsp;</F><Groupe type="EMPTY"/><Groupe type="NV" from="b" to="b"/>
<relations>
<relation type="SUJ_V" weight="2"><verbe xlink:href="#b"/><sujet xlink:href="g"/></relation>
<relation type="SUJ_V"><verbe xlink:href="b"/><sujet xlink:href="g"/></relation></relations></E>
</DOCUMENT><!-- </DOCUMENT> -->"""


@pytest.mark.parametrize(
    "data",
    [
        ODD.encode("latin-1"),
        codecs.BOM_UTF8 + ODD.replace("\n", "\r\n").encode(),
        ODD.encode("utf-16"),
        b"<Document/>",
    ],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_a_file_with_no_choice_comes_back(write, tmp_path, data, copies):
    resolve([write(f"{n}.xml", data) for n in range(copies)], tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_bytes() == data


def test_a_changed_sentence_keeps_its_oddities(write, tmp_path):
    def encoded(text):
        return text.replace("\n", "\r\n").encode("latin-1")

    other = easy(
        [sentence("[GP Léa] [NV <dort>]", "SUJ-V sujet=g0 verbe=w1"), sentence("[GN Œuf]")]
    )
    files = [write("a.xml", encoded(ODD)), write("b.xml", other), write("c.xml", other)]
    resolve(files, tmp_path / "out.xml.gz")
    wanted = (
        ODD.replace("'GN'", "'GP'")
        .replace('<Groupe type="NV" from="b" to="b"/>', "")
        .replace("<F id='b'>", "<Groupe type=\"NV\"><F id='b'>")
        .replace("&nbsp;</F>", "&nbsp;</F></Groupe>")
        .replace(' weight="2"', "")
    )
    found = gzip.decompress((tmp_path / "out.xml.gz").read_bytes())
    kept = wanted.partition("</DOCUMENT>")[0]
    assert found[: len(encoded(kept))].decode("latin-1") == kept.replace("\n", "\r\n")
    assert b">&#338;uf</F>" in found and found.endswith(b"</DOCUMENT><!-- </DOCUMENT> -->")


def test_the_corpora(corpora, tmp_path):
    out, french = tmp_path / "out.xml", corpora / "french"
    for name in ("reference", "decisive", "hasty"):
        resolve(french / f"{name}.xml", out)
        assert out.read_bytes() == (french / f"{name}.xml").read_bytes()
    resolve(french / "hedging.xml", out, pick="best", ref=french / "reference.xml", layer="chunk")
    assert not EXTENSION.search(out.read_text())
    assert score(out, french / "reference.xml").layers["chunk"].f.worst == 1


def test_real_files_come_back_and_votes_stay_valid(shared, corpora, tmp_path):
    out, dtds = tmp_path / "out.xml", shared / "data/easy/dtd"
    for path in (shared / "data/easy").rglob("*.xml"):
        resolve(path, out)
        assert out.read_bytes() == path.read_bytes()
    files = [corpora / f"french/{name}.xml" for name in ("hasty", "hedging", "decisive")]
    for own, name in ((files, "easy.dtd"), (files[1:] + files[:1], "passage.dtd")):
        resolve([*own, corpora / "poster/reference.xml"], out, layer="chunk")
        dtd = etree.DTD(dtds / name)
        assert dtd.validate(etree.parse(out)), dtd.error_log


FIRST = """<DOCUMENT>
<E id="E1">
  <Groupe type="GN" id="E1G1">
    <F id="a">la</F>
    <F id="b">belle</F>
    <F id="c">ferme</F>
  </Groupe>
</E>
</DOCUMENT>
"""
VERB = sentence("[GN la belle] [NV ferme]", "SUJ_V sujet=g0 verbe=g1")


def test_new_items_take_the_first_files_format_and_layout(resolved):
    text, warnings = resolved(FIRST, passage([VERB]), passage([VERB]))
    assert not warnings
    assert (
        text
        == """<DOCUMENT xmlns:xlink="http://www.w3.org/1999/xlink">
<E id="E1">
  <Groupe id="E1G2" type="GN">
    <F id="a">la</F>
    <F id="b">belle</F>
  </Groupe>
  <Groupe id="E1G3" type="NV">
    <F id="c">ferme</F>
  </Groupe>
  <relations>
    <relation id="E1R1" type="SUJ-V"><sujet xlink:href="E1G2"/><verbe xlink:href="E1G3"/></relation>
  </relations>
</E>
</DOCUMENT>
"""
    )


def items(path):
    (own,) = xml_corpus.parse(path)
    return own.chunks, own.relations


RIVALS = """<Document><Sentence>
<T id="1">la</T><W id="a" tokens="1"/><T id="2">belle</T><W id="b" tokens="2"/>
<T id="3">ferme</T><W id="c" tokens="3"/>
<G id="n" type="GN" from="a" to="c" choice="c" weight="3"/>
<G id="s" type="GN" from="a" to="b" choice="c" alternative="v"/>
<G id="v" type="NV" from="c" to="c" choice="c" alternative="v"/>
<R type="SUJ-V"><sujet ref="s"/><verbe ref="v"/></R><NE lst="s"/>
</Sentence></Document>"""


def test_the_leading_layer_wins(resolved, tmp_path):
    text, warnings = resolved(RIVALS)
    assert "mended" in warnings and "cannot all" not in warnings
    assert items(tmp_path / "out.xml") == (VERB.chunks, [("SUJ-V", VERB.relations[0][1])])
    assert '<T id="1">la</T><T id="2">belle</T><G id="s" type="GN"><W id="a"' in text
    text, warnings = resolved(RIVALS, layer="chunk")
    assert "relation: the picks of this sentence cannot all be written" in warnings
    assert items(tmp_path / "out.xml") == (
        [("GN", 0, 3)],
        [("SUJ-V", {"sujet": "g0", "verbe": "w2"})],
    )
    assert '<NE lst="a b"/>' in text


def test_overlapping_picks_name_their_words(resolved):
    text, warnings = resolved(
        RIVALS.replace('choice="c" weight="3"', "").replace('from="a" to="c"', 'from="b" to="c"')
    )
    assert len(re.findall("<G [^>]*from=", text)) == 1
    assert "picks overlap" in warnings and "cannot all" not in warnings


def test_an_n_best_list_gives_each_layer_its_own_entry(resolved, write, tmp_path):
    entries = [
        sentence("[GN a b] c", "SUJ-V sujet=w0 verbe=w2", id="s"),
        sentence("a [NV b c]", "COD-V cod=w0 verbe=w1", id="s"),
    ]
    ref = write("ref.xml", easy([sentence("[GN a b] c", "COD-V cod=w0 verbe=w1")]))
    resolved(easy(entries), pick="best", ref=ref)
    assert items(tmp_path / "out.xml") == items(ref)


def test_competing_relations(resolved, tmp_path):
    text = easy([sentence("a b c", "SUJ-V sujet=w0 verbe=w1", "COD-V cod=w0 verbe=w2")])
    text, _ = resolved(text.replace('type="COD-V"', 'type="COD-V" weight="2"'), compete="dependent")
    assert items(tmp_path / "out.xml")[1] == [("COD-V", {"cod": "w0", "verbe": "w2"})]
    assert "weight" not in text


def test_the_map_renames_types_and_their_roles(resolved):
    text = easy([sentence("[GN a] [nv b]", "SUJ-V sujet=w0 verbe=w1")])
    found, warnings = resolved(text, label_map={"GN": "GP", "SUJ-V": "COD-V"}, ignore_case=True)
    assert found == text.replace("GN", "GP").replace("SUJ-V", "COD-V").replace("sujet", "cod")
    assert not warnings


def test_words_that_are_cut_otherwise(resolved, tmp_path):
    apart = easy([sentence("[GN pomme de terre] [NV cuit]", "SUJ-V sujet=w0 verbe=w3")])
    whole = easy([sentence("[GP pomme_de_terre] [NV cuit]", "SUJ-V sujet=w0 verbe=w1")])
    _, warnings = resolved(apart, whole, whole)
    assert items(tmp_path / "out.xml") == (
        [("GP", 0, 3), ("NV", 3, 4)],
        [("SUJ-V", {"sujet": "g0", "verbe": "w3"})],
    )
    assert "relation: the picks" in warnings and "chunk: the picks" not in warnings


def test_words_that_share_a_token(resolved):
    words = '<T id="t">du</T><T id="u">pain</T>{}<W id="de" tokens="t"/>{}<W id="le" tokens="t"/>'
    text = f'<Document><Sentence>{words}<W id="p" tokens="u"/></G></Sentence></Document>'
    tag = '<G id="EG1" type="GN">'
    other = text.format("", tag)
    assert resolved(text.format(tag.replace("EG1", "g"), ""), other, other)[0] == other


@pytest.mark.parametrize("own", [easy, passage])
@pytest.mark.parametrize("other", [easy, passage])
def test_sentences_that_the_first_file_lacks(write, tmp_path, own, other):
    shared, extra = (
        sentence(f"[GN {x}] [NV dort]", "SUJ-V sujet=g0 verbe=w1") for x in ("Léa", "Marc")
    )
    shared.id, extra.id = "E1", "E2"
    files = [write("a/x.xml", own([shared])), write("b/x.xml", other([shared, extra]))]
    resolve([path.parent for path in files], tmp_path / "gold")
    out = tmp_path / "gold/x.xml"
    assert xml_corpus.both_counts(score(out, files[1])) == xml_corpus.all_right([shared, extra])
    ids = etree.parse(out).xpath("//@id")
    assert len(ids) == len(set(ids)) and faults(etree.parse(out).getroot()) == []


def test_a_decided_chunk_wins_over_the_vote_on_relations(write, tmp_path):
    noun = sentence("[GN la belle ferme]")
    files = [write(f"{n}.xml", easy([own])) for n, own in enumerate([VERB, VERB, noun])]
    CliRunner().invoke(main, ["agree", *map(str, files), "--disputes", str(tmp_path / "d.csv")])
    disputes = pd.read_csv(tmp_path / "d.csv", dtype=str)
    disputes["decision"] = disputes["layer"].map({"chunk": "B"})
    disputes.to_csv(tmp_path / "d.csv", index=False)
    resolve(files, tmp_path / "out.xml", decisions=tmp_path / "d.csv")
    assert items(tmp_path / "out.xml")[0] == noun.chunks
