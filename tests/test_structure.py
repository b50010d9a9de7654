"""The promises of docs/development.md about the shape of the code."""

import ast
import json
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from itertools import product
from operator import mul
from pathlib import Path
from typing import get_type_hints

import pytest

import roughevalkit
from roughevalkit.api.keywords import ReadingKeywords, ScoringKeywords
from roughevalkit.formats.registry import FORMATS, format_names
from roughevalkit.measures import measures
from roughevalkit.options import CHOICES, Options, ReadOptions

PACKAGE = Path(roughevalkit.__file__).parent

# One line of `word/TAG word/TAG` per sentence, under a line that says `slashes`.
TOY_FORMAT = """
class Slashes(Format):
    names = ("slashes",)
    family = "slashes"
    extensions = (".sl",)

    def recognises(self, head):
        return head.startswith(b"slashes\\n")

    def read(self, source, data, options, log):
        import numpy as np
        from roughevalkit.annotations import Codes, Contents, Layer, Sentences, Text

        lines = [line.split() for line in data.decode().splitlines()[1:]]
        words, tags = zip(*(cell.split("/") for line in lines for cell in line))
        sizes, numbers = [len(line) for line in lines], np.arange(len(lines))
        text, sentence = Text.of(Codes.of(words), np.cumsum([0, *sizes])), numbers.repeat(sizes)
        label, certain = Codes.of(tags).map(options.renamed), np.full(len(tags), -1)
        layers = {"tag": Layer(sentence, label, (text.token_spans,), sentence + 2, certain)}
        sentences = Sentences([""] * len(lines), numbers + 2)
        return Contents(source, "slashes", sentences, layers, text, log)

    def statistics(self, block):
        return {"tags_per_sentence": (len(block.hyp.decided), len(block.sentences))}


FORMATS.insert(0, Slashes())
"""


def test_a_format_is_added_in_one_place(tmp_path, write):
    shutil.copytree(PACKAGE, tmp_path / "roughevalkit")
    with (tmp_path / "roughevalkit/formats/registry.py").open("a") as registry:
        registry.write(TOY_FORMAT)
    write("hyp/a.sl", "slashes\ndogs/N bark/N\ncats/N sle/V ep/V\n")
    write("ref/a", "slashes\ndogs/N bark/V\ncats/N sleep/V\n")

    def run(command):
        arguments = [sys.executable, "-m", "roughevalkit", *command.split(), "--format", "json"]
        return json.loads(subprocess.check_output(arguments, cwd=tmp_path))

    for options in ("", "--input-format slashes"):
        layer = run(f"score hyp ref {options}")["layers"]["tag"]
        assert layer["counts"] == {"matched": 2, "hypothesis": 5, "reference": 4}
        assert layer["statistics"] == {"tags_per_sentence": 2.5}
    missed = run("explain hyp ref --status missed")["items"]
    assert [(row["words"], row["line"]) for row in missed] == [("bark", 2), ("sleep", 3)]
    assert run("campaign --ref ref hyp ref --resamples 10")["leaderboard"] == ["ref", "hyp"]
    assert run("validate hyp")["files"][0]["format"] == "slashes"


def named_formats(code):
    """A format's name or its family's as a word, or one of its usual layers as a whole text."""
    # These two are ordinary words as well, so they count only as a whole text.
    ordinary = {"table", "columns"}
    names = {*format_names(), *(known.family for known in FORMATS), "conll", "cohort", "chunk"}
    layers = {layer for known in FORMATS for layer in known.default_layers}
    texts = {node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)}
    words = {word.removesuffix("s") for word in re.findall("[a-z0-9]+", code.lower())}
    return (texts & (names | layers)) | (words & (names - ordinary))


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("scoring/**/*.py")), ids=lambda x: x.name)
def test_scoring_names_no_format(path):
    assert named_formats(path.read_text()) == set()


def test_a_leak_would_be_seen():
    leaks = 'a == "table"; layers["las"]; is_cg3 = 1  # as in PASSAGE'
    assert named_formats(leaks) == {"table", "las", "cg3", "passage"}


def test_the_typed_keywords_are_the_options():
    for keywords, options in ((ReadingKeywords, ReadOptions), (ScoringKeywords, Options)):
        assert keywords.__optional_keys__ == {option.name for option in fields(options)}
    hints = get_type_hints(ScoringKeywords)
    assert {name: hints[name].__args__ for name in CHOICES} == CHOICES


@pytest.mark.parametrize("measure", measures(0.3, 20).values(), ids=lambda measure: measure.name)
def test_every_measure_meets_the_conditions_of_exact_bounds(measure):
    """docs/internals.md says where each is needed."""

    def parts(*counts):
        return (
            sum(map(mul, own, (*counts, 1))) for own in (measure.numerator, measure.denominator)
        )

    def merit(*counts):
        above, below = parts(*counts)
        return above / (below or 1) * (1 if measure.higher_is_better else -1)

    for tp, wrong, missed in product(range(4), repeat=3):
        hyp, ref = tp + wrong, tp + missed
        above, below = parts(tp, hyp, ref)
        assert 0 <= above <= below
        worse = merit(tp, hyp + 1, ref), merit(tp, hyp, ref + 1)
        with_items = ((a, b) for a in (0, 1) for b in (0, 1) if (a or wrong) and (b or missed))
        better = [merit(tp + 1, hyp + a, ref + b) for a, b in with_items]
        assert max(worse) <= merit(tp, hyp, ref) <= min(better)
