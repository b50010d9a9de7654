"""The exact output of `resolve` in brat."""

import json

import pytest

import roughevalkit
from roughevalkit.errors import OptionError

TEXT = "Ana sold Bo old\nand new cars"
ANA, SOLD, BO = "T1\tPER 0 3\tAna\n", "T2\tSale 4 8\tsold\n", "T3\tPER 9 11\tBo\n"
CARS = "T4\tItem 24 28\tcars\n"


@pytest.fixture
def vote(write, tmp_path):
    """Resolve some `.ann` files, of which a later one outweighs all before it."""

    def run(*texts, out="out.ann", **options):
        files = [write(f"{n}/doc.ann", text) for n, text in enumerate(texts)]
        for n in range(len(texts)):
            write(f"{n}/doc.txt", TEXT)
        if len(files) > 1:
            options.setdefault("alt_weights", [3**n for n in range(len(files))])
        done = roughevalkit.resolve(files, tmp_path / out, **options)
        return (tmp_path / out).read_bytes().decode(), "\n".join(done.warnings)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeffT1 PER  0 4\tAna \r\n\nT1\tX 3 4\nT5\tX 12 19\told\nand\nR1\tr Arg2:T1 Arg1:T9",
        ANA + SOLD + BO + "E1\tSale:T2 To2:T1 To:T3 \nE2\tSale:T2 Cause:E1 X:T9\nA1\tNeg E2\n",
        ANA
        + BO
        + CARS
        + "*\tSame T3 T1\n*\tSame T4 T3\nR1\tr A:T1 B:T3\t\nM1\tSure R1 very much\n",
        ANA + "N1\tRef T1 Wiki:1\tAna B\n#1\tAnnotatorNotes T1\thm\n# free\nA1\tNeg T7\n",
    ],
)
def test_oddities_come_back(vote, tmp_path, text):
    assert vote(text)[0] == vote(text, text)[0] == text
    assert (tmp_path / "out.txt").read_text() == TEXT


def test_a_relabelled_span_keeps_its_id_and_its_note(vote):
    note = "#1\tAnnotatorNotes T1\thm\n"
    own = ANA + note + BO + "#2\tAnnotatorNotes T3\tgone\nA1\tNeg T3\n"
    found, warnings = vote(own.replace("\n", "\r\n"), "T7\tORG 0 3\tAna\nT1\tX 12 19;24 28\n")
    wanted = "T1\tORG 0 3\tAna\n" + note + "T4\tX 12 15;16 19;24 28\told and cars\n"
    assert found == wanted.replace("\n", "\r\n")
    assert "note is left out" in warnings


def test_events_lose_and_gain_arguments(vote):
    spans = ANA + SOLD + BO + CARS
    own = spans + "E1\tSale:T2 To:T1 To2:T3\nA1\tNeg E1\n"
    other = spans + "E5\tSale:T2 To:T3 What:T4\nA1\tNeg E5\nN2\tRef T4 Wiki:1\tCar\n"
    wanted = spans + "E1\tSale:T2 To:T3 What:T4\nA1\tNeg E1\nN1\tRef T4 Wiki:1\tCar\n"
    assert vote(own, other) == (wanted, "")


def test_a_new_trigger_brings_its_events(vote):
    other = ANA + SOLD + "E1\tSale:T2 By:T1\nE2\tSale:T2 To:T1\nA1\tNeg E1\n"
    assert vote(ANA, other) == (other, "")
    assert vote(other, ANA) == (ANA, "")


def test_equivalents_are_a_set_only_if_every_two_are_picked(vote):
    spans = ANA + BO + CARS
    assert vote(spans + "*\tSame T1 T3\n", spans + "*\tSame T4 T3 T1\n")[0] == (
        spans + "*\tSame T1 T3 T4\n"
    )
    chain = "R1\tSame Arg1:T1 Arg2:T3\nR2\tSame Arg1:T3 Arg2:T4\n"
    assert vote(spans + "*\tSame T1 T3 T4\n", spans + chain) == (spans + chain, "")


def test_an_attribute_of_a_relation_brings_all_that_it_rests_on_if_its_layer_leads(vote):
    whole = ANA + BO + "R1\tr Arg1:T1 Arg2:T3\nA1\tNeg R1\n"
    other = whole.replace("\tr ", "\ts ").replace("PER 9", "ORG 9")
    found, warnings = vote(ANA, whole, other, alt_weights=[4, 3, 2])
    assert found == ANA
    assert "attribute: annotation rests on one that was not picked" in warnings
    found, _ = vote(ANA, whole, other, alt_weights=[4, 3, 2], layer="attribute")
    assert found == whole.replace("T3", "T2")


def test_plain_lines_hold_attributes_but_no_fragments(vote):
    found, warnings = vote(ANA + "T2\tX 12 15;24 28\nA1\tSure T1 very\n", out="out.jsonl")
    record = json.loads(found)
    assert [x["label"] for x in (*record["entities"], *record["spans"]["attribute"])] == [
        "PER",
        "Sure=very",
    ]
    assert "hold no span in fragments" in warnings


def test_a_project_gives_a_folder_or_one_file(write, tmp_path):
    for who, label in zip("abc", ("ORG", "PER", "PER"), strict=True):
        for name in ("x/doc", "y/doc"):
            write(f"project/{who}/{name}.txt", TEXT)
            write(f"project/{who}/{name}.ann", ANA.replace("PER", label))
    write("project/annotation.conf", "[entities]\n")
    for out in ("gold", "gold.jsonl"):
        roughevalkit.resolve(tmp_path / "project", tmp_path / out)
    assert (tmp_path / "gold/y/doc.ann").read_text() == ANA
    assert (tmp_path / "gold/annotation.conf").exists()
    lines = (tmp_path / "gold.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["x/doc", "y/doc"]
    assert (
        roughevalkit.score(tmp_path / "gold.jsonl", tmp_path / "gold").layers["span"].f.worst == 1
    )


def test_one_file_holds_one_document(write, tmp_path):
    write("a/doc.txt", TEXT)
    own = write("a/doc.ann", ANA)
    other = write("b.jsonl", json.dumps([{"text": x, "label": []} for x in (TEXT, "More text")]))
    for first in (own, own.parent):
        with pytest.raises(OptionError, match=r"one document; end the name after -o in \.jsonl"):
            roughevalkit.resolve([first, other], tmp_path / "out.ann")
        roughevalkit.resolve([first, other], tmp_path / "out.jsonl")
        assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2
