"""Labels, words, items and file names stay text in every output of every command."""

import csv
import io
import re

import pytest
from click.testing import CliRunner
from lxml import etree, html
from markdown_it import MarkdownIt

from roughevalkit.cli import main

NASTY = "=1+<script>*a*[b](c)\\input{d}$^$&lt;%\x1b[2J\x9b\u202e"
OBEYED = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
BY = "--by layer --by label --by subcorpus --by choices"
COMMANDS = {
    "score": "score hyp ref --by label --by file",
    "explain": "explain hyp ref",
    "explain words": f"explain {NASTY}.conll tags.conll",
    "campaign": f"campaign --ref ref --resamples 5 {NASTY}.system ref {NASTY}.bad {BY}",
    "rank score": "rank score votes.csv votes.csv",
    "rank consensus": "rank consensus votes.csv",
}


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = f"sentence,layer,label,choice,{NASTY}\n"
    rows = [
        f"{NASTY},{NASTY},{NASTY}{n},{choice},{NASTY}\n" for n, choice in enumerate(["", *"cc"])
    ]
    for name in (NASTY, "other"):
        write(f"hyp/{name}.csv", header + "".join(rows) + rows[0])
        write(f"ref/{name}.csv", header + rows[1] + f"{NASTY},{NASTY},{NASTY},,\n")
    write(f"{NASTY}.conll", f"{NASTY}\tB-{NASTY}|O\nb\tI-X\n")
    write("tags.conll", f"{NASTY}\tB-{NASTY}\nb\tO\n")
    write(f"{NASTY}.bad", NASTY)
    write(
        "votes.csv", f"query,item,rank,{NASTY}\n{NASTY},{NASTY},1,\n{NASTY},b,2,\nq,a,1,\nq,b,2,\n"
    )
    write("chain.txt", f'"{NASTY}" > b\n')
    (tmp_path / f"{NASTY}.system").symlink_to("hyp")

    def output(line):
        # Click would drop colour codes, which a real terminal gets.
        ran = CliRunner().invoke(main, line.split(" "), catch_exceptions=False, color=True)
        assert not OBEYED.search(ran.stderr)
        assert ran.stdout, ran.stderr
        return ran.stdout

    return output


def check_terminal(text):
    assert not OBEYED.search(text)


def check_markdown(text):
    check_terminal(text)
    page = html.fromstring(MarkdownIt().enable("table").render(text))
    assert not page.xpath("//script | //a | //em")


def check_latex(text):
    check_terminal(text)
    assert not re.search(r"\\input|(?<!\\)[$^]|(?<!\\)&lt|[^\\\n]%", text)


def check_csv(text):
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row)


CHECKS = {
    "terminal": check_terminal,
    "json": check_terminal,
    "markdown": check_markdown,
    "latex": check_latex,
    "csv": check_csv,
}


@pytest.mark.parametrize("output_format", CHECKS)
@pytest.mark.parametrize("command", COMMANDS)
def test_text_formats(run, command, output_format):
    text = run(f"{COMMANDS[command]} --format {output_format}")
    assert "=1+" in text
    CHECKS[output_format](text)


@pytest.mark.parametrize("output_format", ["terminal", "json"])
def test_validate(run, output_format):
    text = run(f"validate hyp {NASTY}.conll {NASTY}.bad --format {output_format}")
    assert "=1+" in text
    check_terminal(text)


def test_dot(run):
    text = run("rank consensus votes.csv --format dot")
    check_terminal(text)
    assert r"\\input{d}$^$&amp;lt;" in text


def check_markup(root):
    assert not root.xpath("//*[local-name() = 'script']")
    text = "".join(root.itertext())
    assert "=1+<script>" in text
    assert not OBEYED.search(text)


@pytest.mark.parametrize("line", ["score hyp ref", "rank consensus chain.txt"])
def test_plots(run, line):
    run(f"{line} --plot plot.svg")
    check_markup(etree.parse("plot.svg").getroot())


def test_the_report_and_its_figures(run, tmp_path):
    check_markup(html.fromstring(run(f"{COMMANDS['campaign']} --format html --figures drawn")))
    figures = list((tmp_path / "drawn").iterdir())
    assert figures
    for figure in figures:
        check_markup(etree.parse(figure).getroot())
