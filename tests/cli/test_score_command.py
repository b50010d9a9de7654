import csv
import io
import json
from dataclasses import fields

import pytest

import roughevalkit
from roughevalkit.cli import main
from roughevalkit.options import CHOICES, Options, ReadOptions
from roughevalkit.scoring.result import BREAKDOWNS

SIGNATURE = f"""\
Signature: roughevalkit:{roughevalkit.__version__}|match:exact|ref-alternatives:accept|
arguments:within|alpha:0.5
"""

POSTER = """\
chunk: F is between 66.67% and 88.89%, depending on how the open choices are
resolved (2 in the hypothesis).

Scores in percent, once the open choices are resolved
layer  measure    worst  expected    top    best
-----  ---------  -----  --------  -----  ------
chunk  precision  75.00     83.33  83.33  100.00
       recall     60.00     66.67  66.67   80.00
       F          66.67     74.07  74.07   88.89

How much is decided, in percent, and counts over all alternatives
layer      D  decided   right  alpha_tp  matched  hypothesis  reference
-----  -----  -------  ------  --------  -------  ----------  ---------
chunk  50.00    28.57  100.00     57.14        5           7          5

Layers with no item on either side: relation.

term         meaning
-----------  --------------------------------------------------------------
worst, best  exact bounds over all resolutions; not confidence intervals
expected     each choice is resolved by a random pick, by weight
top          each choice takes its heaviest alternative; ties share equally
D            decided items / (decided items + open choices)
decided      share of all the items offered that no choice can remove
right        share of the decided items that match: their precision
alpha_tp     items sure to be right / items right or rivalling a right one

A resolution picks one alternative in every open choice.

"""

PLAIN = """\
Scores in percent
layer  precision  recall      F  matched  hypothesis  reference
-----  ---------  ------  -----  -------  ----------  ---------
item       66.67   50.00  57.14        2           3          4

item by label
label  precision  recall      F  matched  hypothesis  reference
-----  ---------  ------  -----  -------  ----------  ---------
LOC        50.00   50.00  50.00        1           2          2
PER       100.00   50.00  66.67        1           1          2

item: averages over the labels
average   precision  recall      F
--------  ---------  ------  -----
macro         75.00   50.00  58.33
weighted      75.00   50.00  58.33

"""


def test_poster(run, corpora, monkeypatch):
    monkeypatch.chdir(corpora / "poster")
    ran = run("score", "hypothesis.xml", "reference.xml")
    read = "Read as passage: hypothesis.xml (1 sentence), reference.xml (1 sentence).\n\n"
    assert (ran.exit_code, ran.stdout, ran.stderr) == (0, POSTER + read + SIGNATURE, "")


def test_nothing_ambiguous_stays_plain(run, tables, monkeypatch):
    monkeypatch.chdir(tables[0].parent)
    ran = run("score", "hyp.csv", "ref.csv", "--by", "label")
    read = "Read as table: hyp.csv (2 sentences), ref.csv (2 sentences).\n\n"
    assert (ran.exit_code, ran.stdout, ran.stderr) == (0, PLAIN + read + SIGNATURE, "")


def test_alpha_and_universe_show(run, tables):
    words = run("score", *tables, "--alpha", "0.3", "--universe", "10").stdout.split()
    assert {"F(alpha=0.3)", "54.05", "error", "30.00", "accuracy", "70.00"} <= set(words)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--match overlap --unlabelled", {"match": "overlap", "unlabelled": True}),
        ("--alpha 0.3 --universe 9000", {"alpha": 0.3, "universe": 9000}),
        ("--arguments chunk --missing skip", {"arguments": "chunk", "missing": "skip"}),
        ("--compete label,dependent", {"compete": ["label", "dependent"]}),
        ("--ignore-case --encoding cp1252", {"ignore_case": True, "encoding": "cp1252"}),
        ("--by file --by arguments", {"by": ["file", "arguments"]}),
        (
            "--alt-hyp hasty.xml --alt-hyp decisive.xml --alt-weights 3,1,1.5",
            {"alt_hyp": ["hasty.xml", "decisive.xml"], "alt_weights": [3, 1, 1.5]},
        ),
        (
            "--alt-ref decisive.xml --ref-alternatives uncertain --alt-unit sentence",
            {"alt_ref": "decisive.xml", "ref_alternatives": "uncertain", "alt_unit": "sentence"},
        ),
    ],
)
def test_command_and_library_agree(run, corpora, monkeypatch, flags, options):
    monkeypatch.chdir(corpora / "french")
    files = "cautious.xml", "reference.xml"
    ran = run("score", *files, "--format", "json", *flags.split())
    assert json.loads(ran.stdout) == roughevalkit.score(*files, **options).to_dict()


def test_map_ignore_and_input_format(run, write):
    hyp = write("hyp", "sentence,label,note\n1,N,a\n")
    ref = write("ref", "sentence,label,note\n1,NOUN,b\n")
    flags = "--map", write("map", "N,NOUN\n"), "--ignore", "note", "--input-format", "table"
    ran = run("score", hyp, ref, *flags, "--format", "json")
    assert json.loads(ran.stdout)["layers"]["item"]["f"]["worst"] == 1


@pytest.mark.parametrize(("command", "settings"), [("score", Options), ("validate", ReadOptions)])
def test_every_option_of_the_library_has_a_flag(command, settings):
    params = {param.name: param for param in main.commands[command].params}
    assert {option.name for option in fields(settings)} <= set(params)
    for name in set(CHOICES) & set(params):
        assert list(params[name].type.choices) == [value for value in CHOICES[name] if value]


def test_every_breakdown_is_offered():
    by = next(param for param in main.commands["score"].params if param.name == "by")
    assert tuple(by.type.choices) == BREAKDOWNS


@pytest.mark.parametrize("command", ["score", "validate"])
def test_every_flag_is_documented(corpora, command):
    page = (corpora.parent / "docs/options.md").read_text(encoding="utf-8")
    flags = [flag for p in main.commands[command].params for flag in p.opts if flag[0] == "-"]
    assert [flag for flag in flags if f"`{flag}" not in page] == []


def test_csv_has_unrounded_rows_for_each_breakdown(run, tables):
    ran = run("score", *tables, "--format", "csv", "--by", "label", "--by", "file")
    rows = list(csv.DictReader(io.StringIO(ran.stdout)))
    assert [(row["label"], row["file"], float(row["precision_best"])) for row in rows] == [
        ("", "", 2 / 3),
        ("LOC", "", 0.5),
        ("PER", "", 1),
        ("", "ref.csv", 2 / 3),
    ]
    assert [row["macro_precision_best"] for row in rows] == ["0.75", "", "", ""]
    assert {row["signature"] for row in rows} == {roughevalkit.score(*tables).signature}


def test_warnings_go_to_standard_error_and_into_the_json(run, write):
    hyp = write("hyp.csv", "sentence,label\n1,a\n2,b\n")
    ran = run("score", hyp, write("ref.csv", "sentence,label\n1,a\n2,a\n"), "--format", "json")
    warnings = json.loads(ran.stdout)["warnings"]
    assert warnings
    assert ran.stderr.splitlines() == [f"warning: {warning}" for warning in warnings]


@pytest.mark.parametrize(
    ("flags", "note"),
    [("--by arguments", "No rows by arguments"), ("--by label --unlabelled", "No rows by label")],
)
def test_a_breakdown_that_does_not_exist_is_named(run, tables, flags, note):
    assert note in run("score", *tables, *flags.split()).stdout
    assert note in run("score", *tables, *flags.split(), "--format", "csv").stderr


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("o.json", "json"),
        ("o.CSV", "csv"),
        ("o.md", "markdown"),
        ("o.tex", "latex"),
        ("o.txt", "terminal"),
    ],
)
def test_the_extension_gives_the_format(run, tables, tmp_path, name, kind):
    assert run("score", *tables, "-o", tmp_path / name).stdout == ""
    assert (tmp_path / name).read_text() == run("score", *tables, "--format", kind).stdout


def test_format_overrides_the_extension(run, tables, tmp_path):
    run("score", *tables, "-o", tmp_path / "o.csv", "--format", "json")
    assert json.loads((tmp_path / "o.csv").read_text())["schema"] == 1


def test_standard_input_and_output(run, tables):
    hyp, ref = tables
    ran = run("score", "-", ref, "-o", "-", stdin=hyp.read_bytes())
    assert "<stdin> (2 sentences)" in ran.stdout
    assert ran.stdout.split("Read as")[0] == run("score", hyp, ref).stdout.split("Read as")[0]
