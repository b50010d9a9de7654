import csv
import io
import json
import math
import shutil
import string
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import roughevalkit
from roughevalkit.render.blocks import Heading, Paragraph, Table
from roughevalkit.render.latex import to_latex
from roughevalkit.render.markdown import to_markdown
from roughevalkit.render.records import to_csv, to_json
from roughevalkit.render.scores import score_blocks


def everywhere(text):
    return [Heading(text), Paragraph(text), Table([text, "n"], [[text, "1"]], {1})]


@given(st.text(string.punctuation + "a1 ", min_size=1).map(str.strip).filter(bool))
@example("<script>a_b&c</script>")
@example("1. *a* _b_ [c](d) `e` ~~f~~ &amp; \\|")
@example("---")
def test_markdown_keeps_text_as_text(text):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    inlines = [t for t in parser.parse(to_markdown(everywhere(text))) if t.type == "inline"]
    found = [[(child.type, child.content) for child in token.children] for token in inlines]
    assert found == [[("text", shown)] for shown in (text, text, text, "n", text, "1")]


def test_markdown_table():
    table = Table(["label", "n"], [["a|b", "1"]], {1}, "Title")
    assert (
        to_markdown([table]) == "**Title**\n\n| label |   n |\n| ----- | --: |\n| a\\|b  |   1 |\n"
    )


def test_latex_escapes():
    shown = to_latex([Table(["x", "n"], [["a_b&c\\input{x}%é名--", "1"]], {1})])
    assert r"a\_b\&c\textbackslash{}input\{x\}\%é\unichr{540D}-{}- & 1 \\" in shown


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page(corpora, write, tmp_path):
    texts = [*string.punctuation, "[1]", "(l)", "\x1b\n\n", "名詞 қазақ 🙂", "many words " * 30]
    codes = [*range(0xA0, 0x400), *range(0x2010, 0x2030), 0x20AC, 0x2190, 0x2192]
    french = corpora / "french/cautious.xml", corpora / "french/reference.xml"
    blocks = [
        *(block for text in texts for block in everywhere(text)),
        Table(["text", "n"], [[text, "1"] for text in texts * 3], {1}, string.punctuation),
        Paragraph(" ".join(map(chr, codes))),
        *score_blocks(roughevalkit.score(*french, by="arguments"), ["label", "arguments"]),
    ]
    write("part.tex", to_latex(blocks))
    write(
        "main.tex",
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{part}\end{document}",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = ran.stdout.decode(errors="replace")
    assert ran.returncode == 0, log[-1500:]
    assert "Overfull" not in log


def cell(value):
    return list(csv.reader(io.StringIO(to_csv([{"x": value}]), newline="")))[1][0]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1", "\t1", "\r=1", "＝1"])
def test_csv_neutralises_formulas(text):
    assert cell(text) == f"'{text}"
    assert to_csv([{text: 1}]).lstrip('"').startswith("'")


@pytest.mark.parametrize("value", [-1, -1e-9, 1 / 3, "-1", 'a,"b"\r\nc', "a=b", "007"])
def test_csv_keeps_the_rest(value):
    assert cell(value) == str(value)


def test_csv_joins_columns_and_leaves_gaps_blank():
    assert to_csv([{"a": True, "b": math.nan}, {"c": 0, "a": None}]) == "a,b,c\ntrue,,\n,,0\n"
    assert to_csv([]) == ""


def test_json_is_strict():
    text = to_json({"a": (math.nan, {"b": -math.inf}), "c": "é\udc80"})
    assert json.loads(text.encode("ascii")) == {"a": [None, {"b": None}], "c": "é\udc80"}
