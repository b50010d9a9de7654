"""What would part annotators who agree gets a warning, and addresses stay out of reports."""

import json

import pandas as pd
import pytest

from roughevalkit import agree, score

ADDRESSES = ["first@example.org", "second@example.org"]


@pytest.mark.parametrize("positions", [{}, {"start": 0, "end": 1}])
def test_a_column_that_alone_parts_two_tables_is_named(positions):
    def table(times):
        return pd.DataFrame({"sentence": [1, 2], "label": ["x", "y"], "time": times, **positions})

    given = {"a": table([3, 4]), "b": table([3, 7])}
    result = agree(given)
    assert result.layers["item"].f.best == 0.5
    assert any("'time' makes items differ" in own for own in result.warnings)
    ignoring = agree(given, ignore="time")
    assert (ignoring.layers["item"].f.best, ignoring.warnings) == (1, ())
    assert agree({"a": table([3, 4]), "b": table([3, 4])}).warnings == ()


def test_two_spellings_of_a_number_are_named_at_a_numeric_level(tmp_path):
    (path := tmp_path / "wide.csv").write_text("id,a,b\n1,1.50,1.5\n2,2.5,2.5\n3,4.5,4.5\n")
    (warning,) = agree(path, wide=True, level="interval").warnings
    assert "'1.5' and '1.50'" in warning
    assert agree(path, wide=True).warnings == ()


def test_addresses_in_a_rating_table_are_hidden_and_keep_their_order():
    wide = pd.DataFrame({"item": [1, 2], ADDRESSES[1]: ["x", "x"], ADDRESSES[0]: ["x", "y"]})
    long = wide.rename(columns={"item": "sentence"}).melt(
        "sentence", var_name="annotator", value_name="label"
    )
    system = pd.DataFrame({"sentence": [1, 2], "label": ["x", "y"]})
    for table, options in ((wide, {"wide": True}), (long, {"annotators": "annotator"})):
        result = agree(table, **options)
        assert len(result.annotators) == 2
        assert "@" not in json.dumps(result.to_dict("annotator")) + repr(result.disputes())
        weighted = {"ref_alternatives": "uncertain", "alt_weights": [3, 1], **options}
        scored = score(system, table, **weighted)
        assert scored.layers["item"].recall.expected == 0.875
        assert "@" not in json.dumps(scored.to_dict())


def test_addresses_in_the_names_of_files_are_hidden(tmp_path):
    for address, label in zip(ADDRESSES, ["x", " y"], strict=True):
        (tmp_path / f"{address}.csv").write_text(f"sentence,label\n1,{label}\n")
    for given in (tmp_path, sorted(tmp_path.iterdir())):
        result = agree(given)
        assert len(result.annotators) == 2
        assert "anon-" in result.warnings[0]
        assert "@" not in json.dumps(result.to_dict("annotator")) + repr(result.disputes())
