import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit.cli import main
from roughevalkit.cli.options import RANKING_FORMATS
from roughevalkit.formats.rankings import FORMATS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SIGNATURE = f"Signature: roughevalkit:{roughevalkit.__version__}|unranked:incomparable\n"


@pytest.fixture(autouse=True)
def among_the_samples(corpora, monkeypatch):
    monkeypatch.chdir(corpora / "rankings")


def test_score_in_the_terminal(run):
    ran = run("rank", "score", "predicted.txt", "truth.csv")
    assert (ran.exit_code, ran.stderr) == (0, "")
    assert ran.stdout == (
        "    CR      CP  true pairs  right  wrong  abstained\n"
        "------  ------  ----------  -----  -----  ---------\n"
        "0.7500  0.5714          14      7      1          6\n\n"
        "Correctness CR is (right - wrong) / (right + wrong), from -1 to 1. Completeness\n"
        "CP is the share of the truth's pairs that the prediction orders, rightly or not.\n\n"
        "Read as chains: predicted.txt. Read as scores (best lowest rank): truth.csv.\n\n"
        + SIGNATURE
    )


def test_consensus_in_the_terminal(run):
    ran = run("rank", "consensus", "-", stdin="a>b>c\n" * 3 + "b>c>a\nc>a>b\n" * 2)
    assert (ran.exit_code, ran.stderr) == (0, "")
    assert ran.stdout == (
        "The consensus of 7 votes on 3 items orders 3 of 3 pairs. A pair is ordered if it\n"
        "gets at least 5 votes (α* = 5/7), or follows from such pairs.\n\n"
        "Pairs with no item between them; the others follow from these\n"
        "better  worse  for  against  support %\n"
        "------  -----  ---  -------  ---------\n"
        "a       b        5        2      71.43\n"
        "b       c        5        2      71.43\n\n"
        "Caution: these pairs follow, though more votes are against them\n"
        "better  worse  for  against  support %\n"
        "------  -----  ---  -------  ---------\n"
        "a       c        3        4      42.86\n\n"
        "Support is the share of all votes that put the better item first. α* is the\n"
        "lowest share of the votes at which the pairs that reach it form no cycle.\n\n"
        "Read as chains: <stdin>.\n\n" + SIGNATURE
    )


def test_json_is_what_the_library_gives(run):
    scored = json.loads(run("rank", "score", "run.csv", "relevance.csv", "--format", "json").stdout)
    assert scored == roughevalkit.rank_score("run.csv", "relevance.csv").to_dict()
    keys = ("cr", "cp", "concordant", "discordant", "comparable", "undefined_cr")
    assert [scored[key] for key in keys] == pytest.approx([2 / 3, 5 / 9, 4, 1, 7, 1])
    ran = run("rank", "consensus", "outing.toi", "--threshold", "0.5", "--format", "json")
    voted = json.loads(ran.stdout)
    assert voted == roughevalkit.rank_consensus("outing.toi", threshold=0.5).to_dict()
    assert (voted["threshold"], voted["alpha_star"], voted["voters"]) == (0.5, 0.25, 12)
    assert sorted(voted["pairs"]) == [["forest", "zoo"], ["lake", "zoo"], ["museum", "zoo"]]
    assert ran.stderr == f"warning: {voted['warnings'][0]}\n"


def test_an_undefined_value_is_null_and_explained(run, write):
    files = write("p", "a = b"), write("t", "a > b")
    data = json.loads(run("rank", "score", *files, "--format", "json").stdout)
    assert (data["cr"], data["cp"]) == (None, 0)
    assert "n/a: undefined, since no true pair is ordered." in run("rank", "score", *files).stdout


def test_csv(run):
    assert run("rank", "score", "run.csv", "relevance.csv", "--format", "csv").stdout.endswith(
        "query,q2,0.3333333333333333,1.0,2,1,3,,,,,,\nquery,q3,,0.0,0,0,1,,,,,,\n"
    )
    header = "better,worse,support,votes,against,edge\n"
    for votes, rows in (('"=1+1" > b', "'=1+1,b,1.0,1,0,true\n"), ("a = b", "")):
        assert run("rank", "consensus", "-", "--format", "csv", stdin=votes).stdout == header + rows


@pytest.mark.parametrize(
    ("name", "part"),
    [("a.dot", 'n0 [label="a_b&amp;c"]'), ("a.md", r"| a_b\&c |"), ("a.tex", r"a\_b\&c & d")],
)
def test_the_extension_names_the_format(run, tmp_path, name, part):
    assert run("rank", "consensus", "-", "-o", tmp_path / name, stdin="a_b&c > d").output == ""
    assert part in (tmp_path / name).read_text()


def test_many_queries_with_long_names_fit_the_terminal(run, write):
    rows = (f"{q * 90},{r},{'x' * 90},{'y' * 90}\n" for q in "pq" for r in "12")
    votes = write("votes.csv", "query,ranker,better,worse\n" + "".join(rows))
    for arguments in (["consensus", votes], ["score", votes, votes]):
        assert max(map(len, run("rank", *arguments).stdout.splitlines())) == 80
    assert run("rank", "consensus", votes, "--format", "dot").stdout.count("digraph") == 2


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("consensus ballots.txt", ">cocoa<"),
        ("score predicted.txt truth.csv", ">quince<"),
        ("score pairs.csv classes.csv", ">true positive rate<"),
        ("score ensemble.csv truth.csv", ">completeness CP<"),
        ("score run.csv relevance.csv --threshold 1", ">completeness CP<"),
    ],
)
def test_the_plot_suits_the_inputs(run, tmp_path, line, text):
    assert run("rank", *line.split(), "--plot", tmp_path / "a.svg").exit_code == 0
    assert text in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("consensus ballots.txt --threshold 0.5", 2, "--threshold is 0.5, below α* = 5/7"),
        *(
            (f"consensus ballots.txt --threshold {x}", 2, "as in")
            for x in ("0", "80", "1/0", "nan")
        ),
        ("consensus ballots.txt --encoding nonsense", 2, "not a text encoding"),
        ("consensus absent.txt --plot {out}/a.gif", 2, "must end in .svg"),
        ("consensus ballots.txt --plot {out}/a.svg -o {out}/a.svg", 2, "both name"),
        ("consensus run.csv --plot {out}/a.svg -o {out}/a.json", 2, "3 queries"),
        ("score predicted.txt truth.csv -o {out}/a.dot", 2, "writes no dot"),
        ("score - -", 2, "one file only"),
        (
            "score ballots.txt ballots.txt -o {out}/a.json",
            1,
            "ballots.txt:4: the order has a cycle",
        ),
        ("consensus ballots.txt --plot {out}/no/a.svg -o {out}/a.json", 1, "cannot be written"),
    ],
)
def test_a_failure_is_one_message_and_leaves_no_file(run, tmp_path, line, status, message):
    ran = run("rank", *(word.format(out=tmp_path) for word in line.split()))
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (status, "", 1)
    assert message in ran.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("flag", ["-o", "--plot"])
def test_an_input_is_not_overwritten(run, write, flag):
    votes = write("votes.svg", "a > b")
    ran = run("rank", "consensus", votes, flag, votes)
    assert (ran.exit_code, votes.read_text()) == (2, "a > b")
    assert f"{flag} {votes} would overwrite an input" in ran.stderr


def test_help_needs_no_numpy_and_offers_every_format():
    command = [sys.executable, "-X", "importtime", "-m", "roughevalkit", "rank", "score", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True, cwd="../..")
    assert "click" in ran.stderr and "numpy" not in ran.stderr
    assert RANKING_FORMATS == FORMATS


def test_a_consensus_saved_as_csv_reads_back(write):
    votes = write("votes.txt", "-a > +2 > @c\n")
    saved = votes.with_name("order.csv")
    CliRunner().invoke(main, ["rank", "consensus", str(votes), "-o", str(saved)])
    result = roughevalkit.rank_score(votes, saved)
    assert (result.cr, result.cp, list(result.warnings)) == (1, 1, [])
