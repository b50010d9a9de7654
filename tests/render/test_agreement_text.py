"""The report on agreement as text, JSON and CSV."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from render_agreements import NO_ALPHA, NO_RATINGS, agreement, crowd, dispute, layer

import roughevalkit
from roughevalkit.agreement import BREAKDOWNS
from roughevalkit.agreement.figures import Bounds, Coefficient
from roughevalkit.errors import OptionError
from roughevalkit.render.agreement import agreement_report
from roughevalkit.render.agreement_words import coefficient, who_differs

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/agreement.schema.json").read_text())


def said(result, by=()):
    return " ".join(agreement_report(result, by).text("terminal").split())


@pytest.mark.parametrize(
    ("alpha", "verdict"),
    [
        (Bounds(0.85, 0.85, interval=(0.8, 0.9)), "good enough to rely on."),
        (Bounds(0.85, 0.85), "good enough to rely on, as far as this sample shows."),
        (Bounds(0.85, 0.85, interval=(0.7, 0.9)), "enough for tentative conclusions, and may"),
        (Bounds(0.85, 0.85, interval=(0.6, 0.9)), "not settled"),
        (Bounds(0.7, 0.7, interval=(0.667, 0.79)), "enough for tentative conclusions only."),
        (Bounds(0.7, 0.7, interval=(0.6, 0.79)), "not good enough to rely on, though"),
        (Bounds(0.1, 0.1, interval=(-0.1, 0.6)), "too low to rely on."),
        (Bounds(0.5, 0.9), "not settled"),
    ],
)
def test_the_verdict_is_no_firmer_than_the_interval_and_the_bounds(alpha, verdict):
    assert said(agreement({"item": layer(alpha=alpha)})).startswith(f"item: Agreement is {verdict}")


def test_spans_get_their_f_and_no_grade():
    text = said(agreement({"span": layer(alpha=NO_ALPHA)}))
    assert text.startswith("span: F between annotators is 75.00%, with a 95% interval of 70.00 to")
    assert "rely on" not in text


def test_sets_of_labels_get_a_hint_at_the_nominal_level(write):
    sets = write("sets.csv", "item,a,b\n1,x|y,x\n2,y,y\n3,x,x|z\n")
    for options, hinted in [
        ({"sets": "all"}, True),
        ({"sets": "all", "level": "masi"}, False),
        ({"sets": "rivals"}, False),
    ]:
        result = roughevalkit.agree(sets, wide=True, separator="|", **options)
        assert ("--level masi" in said(result)) == hinted


def test_few_documents_give_no_certainty():
    text = said(agreement({"item": layer(alpha=Bounds(1, 1, interval=(1, 1)), files=["f"] * 3)}))
    assert "as far as this sample shows" in text
    assert "only 3 shared documents" in text


def test_rounding_does_not_lift_alpha_over_a_threshold():
    assert list(map(coefficient, [0.7996, 0.66667, 0.8, -1e-9])) == [
        "0.7996",
        "0.6667",
        "0.800",
        "0.000",
    ]


def test_bounds_and_intervals_are_labelled_apart():
    own, undefined = layer(alpha=Bounds(0.5, 0.9, False, (0.4, 0.95))), Coefficient(None)
    text = said(agreement({"item": replace(own, fleiss=undefined, ac1=undefined)}))
    assert "alpha worst alpha best 95% interval" in text
    assert "item 0.500* 0.900* 0.400 to 0.950" in text
    assert "A * marks outer bounds" in text


def test_a_reason_is_given_once():
    spans = layer(alpha=NO_ALPHA)
    text = said(agreement({"span": spans, "relation": spans, "item": layer()}), BREAKDOWNS)
    assert text.count(NO_RATINGS) == 1
    assert "There is no alpha, Fleiss' kappa or AC1 for span, relation:" in text


def test_a_crowd_fits_a_screen_or_two_with_the_lowest_first():
    result = crowd()
    assert len(str(result).splitlines()) < 70
    assert "the lowest 10 of 300" in said(result)
    assert 0 < said(result).index("worker299 50.00 30.20") < said(result).index("worker290")
    assert "296 more inputs" in said(result)
    assert "worker150 60.00" in said(result, ["annotator"])


def test_thirteen_layers_fit_two_screens():
    assert len(str(agreement({f"layer{n}": layer() for n in range(13)})).splitlines()) < 100


def test_one_of_two_annotators_is_not_singled_out():
    assert "three annotators" in who_differs(layer("ab"))
    assert who_differs(layer()).startswith("Annotator c agrees least with the others: F is 50.00")


def test_a_document_is_named_with_its_file_only_among_several():
    one, two = (agreement({"item": layer(files=files)}) for files in (["x", "x"], ["x", "y"]))
    assert " d1 2 1 2 50.00" in said(one, ["document"])
    assert ": d1" not in said(one, ["document"])
    assert " y: d1 2 1 2 50.00" in said(two, ["document"])
    brat = agreement({"item": layer(files=["a/d0.ann", "b/d1.ann"])})
    assert " b/d1.ann 2 1 2 50.00" in said(brat, ["document"])


def test_json_keeps_the_object_of_an_undefined_figure():
    spans = layer(alpha=NO_ALPHA)
    no_item = np.array([np.nan, 1, 1])
    spans = replace(spans, pairs=replace(spans.pairs, worst=no_item, best=no_item))
    result = agreement({"span": spans, "item": layer()}, disputes=None)
    data = json.loads(agreement_report(result, ["document"]).text("json"))
    jsonschema.validate(data, SCHEMA)
    assert data == result.to_dict("document")
    span, item = data["layers"].values()
    assert span["fleiss"] == {"value": None, "interval": [], "reason": NO_RATINGS}
    assert span["pairs"][0]["f"]["reason"].startswith("neither annotator")
    assert item["alpha"] == {"worst": 0.85, "best": 0.85, "exact": True, "interval": [0.81, 0.9]}
    assert item["pairs"][0] == {
        "annotators": ["a", "b"],
        "units": 9,
        "f": {"worst": 0.5, "best": 0.5, "exact": True},
        "kappa": 0.4,
    }
    assert len(item["documents"]) == 40
    assert "documents" not in result.to_dict()["layers"]["item"]


def test_the_json_of_a_crowd_is_compact_and_whole():
    text = agreement_report(crowd(150)).text("json")
    assert text.count("\n") == 1
    assert len(json.loads(text)["layers"]["span"]["pairs"]) == 150 * 149 // 2


@pytest.mark.parametrize(
    ("by", "rows", "column", "first"),
    [
        (None, 1, "alpha_interval_low", 0.81),
        ("label", 2, "accuracy", 0.6),
        ("annotator", 3, "against_others", 0.9),
        ("document", 40, "f", 0.5),
        ("pair", 3, "kappa", 0.4),
    ],
)
def test_csv_and_frames_hold_the_same_rows(by, rows, column, first):
    result = agreement({"item": layer()}, disputes=None)
    records = csv.DictReader(io.StringIO(agreement_report(result, BREAKDOWNS).text("csv")))
    written = [float(row[column]) for row in records if row["by"] == (by or "")]
    assert written == result.to_frame(by)[column].tolist()
    assert (len(written), written[0]) == (rows, first)


def test_names_are_no_formulas_in_csv():
    text = agreement_report(agreement({"item": layer(["=1+1", "@b"])}), ["pair"]).text("csv")
    assert ",'=1+1,'@b," in text


def test_an_unknown_breakdown_is_refused():
    result = agreement({"item": layer()})
    for method in (result.to_dict, result.to_frame):
        with pytest.raises(OptionError, match="labels"):
            method("labels")


@pytest.mark.parametrize("extension", ["html", "json", "csv", "md", "tex"])
def test_write_report(tmp_path, extension):
    roughevalkit.write_report(
        agreement({"item": layer()}, [dispute()]), tmp_path / f"a.{extension}"
    )
    assert "0.85" in (tmp_path / f"a.{extension}").read_text()


def test_a_notebook_shows_names_as_text():
    assert "&lt;b&gt;</td>" in agreement({"item": layer(["<b>", "c"])})._repr_html_()
