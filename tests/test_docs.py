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


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
