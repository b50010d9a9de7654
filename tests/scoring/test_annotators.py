"""Annotators who saw only a part of the corpus."""

import shutil
from itertools import permutations

import pandas as pd
import pytest

from roughevalkit import Result, campaign, explain, score
from roughevalkit.render.campaign_tables import inputs
from roughevalkit.render.html import campaign_html
from roughevalkit.render.inputs_read import inputs_note


def rated(**labels):
    return pd.DataFrame({"sentence": list(labels), "label": list(labels.values())})


def coverage(result, side="reference"):
    return [own.coverage for own in result.inputs if own.side == side]


@pytest.mark.parametrize(("absent", "recall"), [(None, 1 / 3), ("unseen", 1 / 3), ("nothing", 1)])
def test_the_order_of_annotators_makes_no_difference(absent, recall):
    hyp = rated(a="x", z="x")
    for main, *others in permutations([rated(a="x"), rated(a="y", b="y"), rated(a="x", c="y")]):
        result = score(hyp, main, alt_ref=others, absent=absent)
        layer = result.layers["item"]
        assert (layer.recall.best, layer.precision.best) == pytest.approx((recall, 0.5))
        assert any("--absent" in warning for warning in result.warnings) == (absent is None)
        shares = [1, 1, 1] if absent == "nothing" else [0.25, 0.5, 0.5]
        assert sorted(coverage(result)) == shares


def test_coverage_is_shown_saved_and_not_needed_to_open_a_result():
    full = rated(a="x", b="y")
    result = explain(full, full, alt_ref=rated(a="x")).result
    assert "(1 sentence, coverage 50.0%)" in inputs_note(result.inputs)[0].text
    saved = result.to_dict()
    assert coverage(Result.from_dict(saved)) == [1, 0.5]
    assert coverage(result, "hypothesis") == [None]
    for own in saved["inputs"]:
        del own["coverage"], own["covered"]
    assert coverage(Result.from_dict(saved)) == [None, None]


def test_a_campaign_counts_the_sentences_of_every_annotator():
    systems = {"full": rated(a="x", b="y"), "half": rated(b="y")}
    found = campaign(systems, rated(a="x"), alt_ref=systems["full"], resamples=10)
    assert [own.coverage for own in found.details.values()] == [1, 0.5]
    assert [float(row[-1].rstrip("%")) for row in inputs(found).rows] == [50, 100, 100, 50]
    assert "50.0% of the scored sentences" in campaign_html(found)


@pytest.mark.parametrize("main_lacks", [False, True])
def test_a_file_that_an_annotator_lacks_is_unseen_in_every_format(corpora, tmp_path, main_lacks):
    samples = sorted(corpora.glob("*/reference.*"))
    assert len(samples) > 3
    for number, sample in enumerate(samples):
        full, part = tmp_path / f"full{number}", tmp_path / f"part{number}"
        for path in (full / "a", full / "b", part / "a"):
            path.parent.mkdir(exist_ok=True)
            shutil.copy(sample, path)
        main, other = (part, full) if main_lacks else (full, part)
        result, alone = score(part, main, alt_ref=other), score(part, full, alt_ref=full)
        assert result.layers == alone.layers, sample
        shares = {own.source: own.coverage for own in result.inputs if own.side == "reference"}
        assert shares == {str(full): 1, str(part): 0.5}
        assert any("not seen by this one ('b')" in warning for warning in result.warnings)
        assert len(explain(part, main, alt_ref=other).items)
        found = campaign({"part": part, "full": full}, main, alt_ref=other, resamples=5)
        assert found.systems["part"].layers == result.layers
        assert found.details["part"].coverage == 0.5


def test_weights_stay_with_their_annotators_where_the_main_one_lacks_a_file(write, tmp_path):
    for name, label in {"hyp/b": "x", "main/a": "x", "one/b": "x", "two/b": "y"}.items():
        write(name, f"sentence,label\n1,{label}\n")
    write("hyp/a", "sentence,label\n1,x\n")
    hyp, main, *others = (tmp_path / name for name in ("hyp", "main", "one", "two"))
    options = {"alt_weights": [9, 3, 1], "ref_alternatives": "uncertain", "by": "file"}
    assert score(hyp, main, alt_ref=others, **options).files["b"]["item"].f.expected == 0.75
