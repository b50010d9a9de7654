"""Apertium's and CG-3's own programs write one analysis in many ways, which must read alike."""

import shutil
import subprocess

import pytest

import roughevalkit

PROGRAMS = ("vislcg3", "cg-comp", "cg-proc", "cg-conv", "lt-comp", "lt-proc", "apertium-tagger")
MISSING = [name for name in PROGRAMS if not shutil.which(name)]
pytestmark = pytest.mark.skipif(
    bool(MISSING), reason=f"needs {', '.join(MISSING)} (Debian: apertium, cg3, lttoolbox-dev)"
)

SENTENCES = ("a fish cant swim.", "zorp fish.", "jos fish swim.")
WORDS = {
    "a": ["a<det>"],
    "fish": ["fish<n>", "fish<v>"],
    "swim": ["swim<v>"],
    "cant": ["can<v>+not<adv>"],
    "jos": ["jo<n>+be<v>", "jo<n>+so<adv>"],
    ".": [".<sent>"],
}
TAGS = ("det", "n", "v", "adv")
GRAMMAR = """
DELIMITERS = "<.>" ;
SUBREADINGS = LTR ;
SECTION
REMOVE:noun (v) IF (-1 (det)) ;
MAP (@>N) (det) ;
MAP (@<SUBJ @OBJ>) ("fish" n) ;
MAP (@+FV @X) ("can") OR ("swim") ;
SECTION
REMOVE (@X) IF (1 (sent)) ;
"""
FISH = ["fish<n><@<SUBJ>", "fish<n><@OBJ>>"]
AFTER_GRAMMAR = [
    ["a<det><@\\>N>", *FISH, "can<v><@+FV>+not<adv>", "can<v><@X>+not<adv>", "swim<v><@+FV>"],
    [*FISH, "fish<v>"],
    [*WORDS["jos"], *FISH, "fish<v>", "swim<v><@+FV>"],
]


def entry(form, reading):
    analysis = reading.translate(str.maketrans({"<": '<s n="', ">": '"/>', "+": "<j/>"}))
    return f"<e><p><l>{form}</l><r>{analysis}</r></p></e>"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a pipeline on the sentences, with a NUL after each if the analyser has `-z`."""
    folder = tmp_path_factory.mktemp("programs")

    def pipeline(commands):
        end = "[]\0" if "lt-proc -z" in commands else "\n"
        data = "".join(sentence + end for sentence in SENTENCES).encode()
        for command in commands.split("|"):
            data = subprocess.run(
                command.split(), input=data, cwd=folder, capture_output=True, check=True, timeout=60
            ).stdout
        return data

    symbols = "".join(f'<sdef n="{tag}"/>' for tag in (*TAGS, "sent"))
    entries = "".join(entry(form, own) for form, readings in WORDS.items() for own in readings)
    classes = "".join(
        f'<def-label name="{x.upper()}"><tags-item tags="{x}"/></def-label>' for x in TAGS
    )
    (folder / "words.dix").write_text(
        f"<dictionary><alphabet>abcdefghijklmnopqrstuvwxyz</alphabet><sdefs>{symbols}</sdefs>"
        f'<section id="main" type="standard">{entries}</section></dictionary>'
    )
    (folder / "tags.tsx").write_text(f'<tagger name="tiny"><tagset>{classes}</tagset></tagger>')
    (folder / "rules.cg3").write_text(GRAMMAR)
    pipeline("lt-comp lr words.dix words | cg-comp rules.cg3 rules")
    (folder / "corpus").write_bytes(pipeline("lt-proc words"))
    pipeline("apertium-tagger -t 0 corpus corpus tags.tsx model")
    return pipeline


def readings(write, output):
    """By sentence, without the full stop."""
    found = roughevalkit.read(write("output", output))
    assert found.warnings == ()
    assert (found.sentences, found.inventory["unknown_units"]) == (len(SENTENCES), 1)
    by_sentence = found.items("reading").groupby("sentence", sort=False, observed=True)["label"]
    return [sorted(x for x in labels if x != ".<sent>") for _, labels in by_sentence]


@pytest.mark.parametrize("flush", ["", "-z"])
@pytest.mark.parametrize("rest", ["", "| cg-conv -a -l", "| apertium-tagger -g -f {} model"])
def test_the_analyses_read_as_the_dictionary_has_them(run, write, flush, rest):
    expected = [
        sorted(reading for word in sentence[:-1].split() for reading in WORDS.get(word, []))
        for sentence in SENTENCES
    ]
    assert readings(write, run(f"lt-proc {flush} words {rest.format(flush)}")) == expected


@pytest.mark.parametrize("flush", ["", "-z"])
@pytest.mark.parametrize(
    "grammar",
    [
        "cg-proc {} rules",
        "cg-proc {} -t rules",
        "cg-conv -a -l | cg-proc {} -f 0 rules",
        "cg-conv -a -l | vislcg3 -g rules",
        "cg-conv -a -l | vislcg3 -g rules --trace",
        "cg-conv -a -l | vislcg3 -g rules --split-mappings",
        "cg-conv -a -l | vislcg3 -g rules --split-mappings --trace",
    ],
)
def test_a_grammar_leaves_the_same_readings_however_it_is_run(run, write, flush, grammar):
    output = run(f"lt-proc {flush} words | {grammar.format(flush)}")
    assert readings(write, output) == list(map(sorted, AFTER_GRAMMAR))


def test_the_windows_of_vislcg3_are_sentences(run, write):
    output = run("lt-proc words | cg-conv -a -l | vislcg3 -g rules").replace(b" sent", b" CLB")
    assert roughevalkit.read(write("output", output)).sentences == len(SENTENCES)


def test_the_tagger_s_choice_is_among_the_analyses(run, write):
    chosen = write("chosen", run("lt-proc words | apertium-tagger -g -p model"))
    listed = write("listed", run("lt-proc words | apertium-tagger -g -f model"))
    f = roughevalkit.score(listed, chosen).layers["reading"].f
    assert f.worst < f.best == 1
