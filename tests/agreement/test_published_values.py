"""`agree` on public projects, against the values that other tools give."""

import json

import pytest
from click.testing import CliRunner

from roughevalkit.cli import main

INPUTS = [
    "ratings/four-raters-wide.csv",
    "ratings/bluebirds-long.csv",
    "ratings/severity-wide.csv",
    "ratings/generated-open-wide.csv",
    "prodigy/single.jsonl",
    "prodigy/multiple.jsonl",
    "brat-four",
    "label-studio/three-annotators.json",
]
# The rest of a case is figures. The vote against gold is a figure of `score`.
NO_FIGURES = {"input", "options", "source", "layer", "vote_against_gold"}


def close(value):
    return pytest.approx(value, abs=1e-8)


def both_bounds(figure):
    return [figure["worst"], figure["best"]]


@pytest.mark.parametrize("name", INPUTS)
def test_every_figure(shared, name):
    folder = shared / "data/projects"
    cases = json.loads((folder / "expected.json").read_text())["agree"]
    (case,) = (own for own in cases if own["input"] == name)

    def agree(*options):
        arguments = ["agree", str(folder / name), *case["options"], *options, "--format", "json"]
        run = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert run.exit_code == 0, run.output
        return json.loads(run.stdout)["layers"][case["layer"]]

    layer = agree()
    for key in case.keys() - NO_FIGURES:
        right = case[key]
        if key == "alpha":
            assert both_bounds(layer[key]) == close([right] * 2)
        elif key == "alpha_bounds":
            assert both_bounds(layer["alpha"]) == close(both_bounds(right))
            assert layer["alpha"]["exact"]
        elif key == "alpha_by_level":
            for level, value in right.items():
                assert both_bounds(agree("--level", level)["alpha"]) == close([value] * 2)
        elif key == "labels":
            for label, counts in right.items():
                assert {bound: layer[key][label][bound] for bound in counts} == counts
        elif key == "pairs":
            for found, pair in zip(layer[key], right, strict=True):
                assert (found["annotators"], found["units"]) == (pair["annotators"], pair["units"])
                assert both_bounds(found["f"]) == close([pair["f"]] * 2)
                assert found["kappa"] == close(pair.get("kappa"))
        else:
            assert layer[key]["value"] == close(right)
