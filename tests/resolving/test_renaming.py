"""Under `--ignore-case`, new labels are written as the map spells them."""

import pytest

import roughevalkit

WORD = "1\ta\ta\t{}\t_\t_\t0\troot\t_\t_\n\n"
EASY = '<DOCUMENT><E id="E1"><Groupe type="{}" id="G1"><F id="F1">a</F></Groupe></E></DOCUMENT>\n'
FILES = {
    "bio.conll": "a B-{0}\nb I-{0}\nc O\n",
    "plain.conll": "a\t{}\nb\tDet\n\nc\tDet\nd\tVb\n",
    "tree.conllu": WORD,
    "table.csv": "sentence,label\n1,{}\n2,Other\n",
    "stream.txt": "^a/a<{}><Sg>$\n",
    "easy.xml": EASY,
    "spans.jsonl": '{{"text": "a b", "label": [[0, 1, "{}"]]}}\n',
    "tags.jsonl": '{{"tokens": ["a", "b"], "ner_tags": ["B-{}", "O"]}}\n',
}


@pytest.mark.parametrize("name", FILES)
def test_new_labels_keep_their_case(write, tmp_path, name):
    own, other = (write(f"{x}/{name}", FILES[name].format(x)) for x in ("Per", "Loc"))
    out, options = (
        tmp_path / name,
        {"ignore_case": True, "label_map": write("map", "PER,NewName\n")},
    )
    for given, weights in ((own, ()), ([other, own], [1, 2])):
        roughevalkit.resolve(given, out, alt_weights=weights, **options)
        assert out.read_text() == FILES[name].format("NewName")


@pytest.mark.parametrize("name", [name for name in FILES if name != "easy.xml"])
def test_a_map_may_change_the_case_alone(write, tmp_path, name):
    own, out = write(f"in/{name}", FILES[name].format("Per")), tmp_path / name
    roughevalkit.resolve(own, out, ignore_case=True, label_map={"per": "PER"})
    assert out.read_text() == FILES[name].format("PER")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.conll", "a 1\nb 0\n", "a B-Per\nb O\n"),
        ("a.conll", "a (x*\nb *)\n", "a (NewName*\nb *)\n"),
        ("a.jsonl", '{"tokens": ["a"], "tags": [1]}\n', '{"tokens": ["a"], "tags": ["B-Per"]}\n'),
    ],
)
def test_whole_tags_and_brackets(write, tmp_path, name, before, after):
    label_map = {"0": "O", "1": "B-Per", "X": "NewName"}
    roughevalkit.resolve(
        write(f"in/{name}", before), tmp_path / name, ignore_case=True, label_map=label_map
    )
    assert (tmp_path / name).read_text() == after


def test_a_table_from_another_format(write, tmp_path):
    out = tmp_path / "out.csv"
    roughevalkit.resolve(write("a.conll", "a B-x\n"), out, ignore_case=True, label_map={"X": "New"})
    assert out.read_text().splitlines()[1] == "1,span,New,0,1,a"
