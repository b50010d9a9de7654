"""The examples in the README and the docs do what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from roughevalkit.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=name_of)


@pytest.fixture(autouse=True)
def scratch_root(tmp_path, monkeypatch):
    """Examples run from the project's root, and some write files."""
    for folder in ("corpora", "schemas"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples(page):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert outcome.attempted
    assert not outcome.failed


@pages_with("console")
def test_commands(page):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = step.replace("\\\n", " ").partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "roughevalkit"
        ran = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert shown.strip() or ran.exit_code == 0, ran.output
        matches = doctest.OutputChecker().check_output(shown, ran.output, FLAGS)
        assert matches or not shown.strip(), f"{command}\n{ran.output}"


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    pages = [page.name for page in PAGES[1:] if page != index]
    assert [name for name in pages if f"]({name})" not in index.read_text()] == []


def test_the_readme_leads_to_each_guide_and_topic_of_the_index():
    readme, index = PAGES[0].read_text(), (ROOT / "docs/README.md").read_text()
    guides = re.findall(r"^\| An? [\w ]+ \| \[.*?\]\((.*?)\)", index, re.MULTILINE)
    topics = re.findall(r"^### (.*)", index, re.MULTILINE)
    assert guides
    assert topics
    assert [name for name in guides if f"(docs/{name})" not in readme] == []
    assert [name for name in topics if f"[{name}](docs/README.md#" not in readme] == []
