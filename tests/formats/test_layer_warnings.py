"""A warning about some layers of CoNLL-U or XML is shown only if one of them is asked for."""

import pytest
from click.testing import CliRunner
from treebanks import word

from roughevalkit.cli import main

TREE = word(1, "dogs", 2, "nsubj", lemma="dog", xpos="NNS") + word(2, "bark") + "\n"
XML = (
    '<DOCUMENT><E><Groupe type="GN"><F id="a">il</F></Groupe><F id="b">dort</F>'
    '<relation type="SUJ-V"><sujet ref="a"/><verbe ref="b"/></relation></E></DOCUMENT>'
)


@pytest.mark.parametrize(
    ("text", "old", "new", "says", "shown", "hidden"),
    [
        (TREE, "0\troot", "1\troot", "cycle", "uas", "upos"),
        (TREE, "2\tnsubj", "0\tnsubj", "several roots", "las", "lemmas"),
        (TREE, "2\tnsubj", "_\tnsubj", "no head", "blex", "words"),
        (TREE, "X\tNNS", "X|Y\tNNS", "mlas is left out", None, "las"),
        (TREE, "\tdog\t", "\tde\u0301\t", "NFC", "blex", "las"),
        (TREE, "NNS", "e\u0301", "NFC", "alltags", "upos"),
        (XML, "GN", "NP", "chunk type", "chunk", "relation"),
        (XML, "SUJ-V", "SUBJ", "relation type", "relation", "chunk"),
        (XML, 'ref="b"', 'ref="c"', "names no word", "relation", "chunk"),
        (XML, 'ref="b"', 'ref="a"', "two roles", "relation", "chunk"),
        (XML, '<verbe ref="b"/>', "", "lacks a role", "relation", "chunk"),
        (XML, '"GN"', '"GN" score="3"', "attribute is ignored", "chunk", "relation"),
        (XML, '"SUJ-V"', '"SUJ-V" choise="c"', "attribute is ignored", "relation", "chunk"),
        (XML, "</E>", '<Groupe type="GN"/></E>', "has no word", "chunk", "relation"),
    ],
)
def test_a_warning_goes_with_its_layers(write, text, old, new, says, shown, hidden):
    path = str(write("file", text.replace(old, new)))

    def told(layer):
        ran = CliRunner().invoke(main, ["score", path, path, *["--layer", layer] * bool(layer)])
        assert ran.exit_code == 0, ran.stderr
        return ran.stderr

    assert says in told(shown)
    assert told(hidden) == ""
