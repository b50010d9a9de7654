import numpy as np
import pandas as pd
import pytest

from roughevalkit.errors import InputError, OptionError
from roughevalkit.rough import InformationSystem

SYMPTOMS = ["noise", "chain"]


@pytest.fixture
def bicycles():
    return pd.DataFrame(
        {
            "noise": ["click", "click", "grind", "quiet", "quiet", "grind", "click"],
            "chain": ["dry", "dry", "dry", "oiled", "oiled", "oiled", "dry"],
            "worn": [True, False, True, False, False, True, True],
        },
        index=list("abcdefg"),
    )


@pytest.fixture
def system(bicycles):
    return InformationSystem(bicycles)


def classes(system, attributes=None):
    return [list(members) for members in system.partition(attributes)]


def test_worked_example(system, bicycles):
    worn = bicycles["worn"]
    assert classes(system, SYMPTOMS) == [["a", "b", "g"], ["c"], ["d", "e"], ["f"]]
    assert list(system.lower(worn, SYMPTOMS)) == ["c", "f"]
    assert list(system.upper(worn, SYMPTOMS)) == ["a", "b", "c", "f", "g"]
    assert list(system.boundary(worn, SYMPTOMS)) == ["a", "b", "g"]
    assert system.accuracy(worn, SYMPTOMS) == 2 / 5
    assert system.quality(worn, SYMPTOMS) == 2 / 4
    assert system.membership(worn, SYMPTOMS).tolist() == [2 / 3, 2 / 3, 1, 0, 0, 1, 2 / 3]
    assert system.decision(SYMPTOMS) == 2 / 4
    with pytest.warns(UserWarning, match="'worn'"):
        assert system.accuracy(worn) == 1


def test_band_fails_when_only_the_relaxed_equality_finds_a_match(system):
    band = system.precision_band({"a", "c"}, {"b"}, SYMPTOMS)
    assert (band.precision, band.low, band.high) == (0, 0, 0)
    assert band.relaxed_precision == 1 / 2
    assert band.holds is False


def test_band_ignores_objects_outside_both_sides(system):
    assert system.accuracy({"a"}, SYMPTOMS) == 0
    band = system.precision_band({"a"}, {"a"}, SYMPTOMS)
    assert (band.alpha, band.low, band.high, band.holds) == (1, 0, 2, True)


def test_relaxed_precision_uses_each_reference_object_once(system):
    assert system.precision_band({"a", "b"}, {"g"}, SYMPTOMS).relaxed_precision == 1 / 2


def test_band_holds_on_its_very_edge():
    # 3/10 · (1 + 2/3) is exactly 1/2, but a little less in floats.
    system = InformationSystem(pd.DataFrame({"kind": list("abcdefghijij")}))
    band = system.precision_band(range(10), {0, 1, 2, 10, 11})
    assert (band.precision, band.alpha) == (3 / 10, 2 / 3)
    assert band.high == band.relaxed_precision == 1 / 2
    assert band.holds is True


def test_the_table_is_a_copy(bicycles):
    original = bicycles.copy()
    system = InformationSystem(bicycles)
    system.table.loc["a", "noise"] = "rattle"
    system.table.index.name = "bicycle"
    pd.testing.assert_frame_equal(bicycles, original)
    bicycles.loc["b", "noise"] = "squeak"
    assert system.table.loc["b", "noise"] == "click"


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([None, "nan", np.nan, pd.NA, pd.NaT], dtype=object),
        pd.Series([np.nan, 0.0, np.nan, np.nan, np.nan]),
        pd.Series([None, 0, None, None, None], dtype="Int64"),
        pd.Series([None, 0, None, None, None], dtype="int64[pyarrow]"),
        pd.Series([None, "2001-02-03", None, None, None], dtype="datetime64[ns]"),
        pd.Categorical([None, "used", None, None, None], categories=["unused", "used"]),
    ],
)
def test_missing_values_are_indiscernible(column):
    system = InformationSystem(pd.DataFrame({"value": column}))
    assert classes(system) == [[0, 2, 3, 4], [1]]
    assert system.decision() == 1 / 2


def test_no_attributes_make_one_class(system):
    assert classes(system, []) == [list("abcdefg")]
    assert classes(InformationSystem(pd.DataFrame(index=["a", "b"]))) == [["a", "b"]]


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame(columns=["x"])])
def test_empty_frame(frame):
    system = InformationSystem(frame)
    assert system.partition() == []
    assert system.decision() is system.accuracy([]) is system.quality([]) is None
    assert system.upper([]).empty
    assert system.membership([]).empty


def test_many_attributes_do_not_overflow():
    assert InformationSystem(pd.DataFrame(np.eye(100))).decision() == 1


@pytest.mark.parametrize("names", [["left", "right"], [1, 0], [("a", "x"), ("a", "y")]])
def test_one_attribute_needs_no_list(names):
    system = InformationSystem(pd.DataFrame([[1, 1], [1, 2]], columns=pd.Index(names)))
    assert classes(system, names[0]) == [[0, 1]]
    assert classes(system, tuple(names)) == [[0], [1]]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ({"x": [1]}, "DataFrame, not dict"),
        (pd.DataFrame({"x": [1, 2, 3]}, index=["a", "b", "a"]), "repeats 'a'.*reset_index"),
        (pd.DataFrame(index=[*range(20), *range(20)]), "7 and 12 more"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "repeat 'x'"),
    ],
)
def test_bad_frame(frame, message):
    with pytest.raises(InputError, match=message):
        InformationSystem(frame)


@pytest.mark.parametrize("attributes", ["colour", ["noise", "colour"], 3, [["noise"]]])
def test_unknown_attribute(system, attributes):
    with pytest.raises(OptionError, match=r"unknown attribute .*; the table has 'noise', 'chain'"):
        system.partition(attributes)


def test_unhashable_values_matter_only_when_their_attribute_is_used():
    system = InformationSystem(pd.DataFrame({"parts": [[1], [2]], "size": [1, 1]}))
    assert system.decision("size") == 0
    with pytest.raises(InputError, match="'parts' cannot be compared"):
        system.decision()


PATIENTS = pd.DataFrame({"age": [20, 20, 30, 40], "ill": ["yes", "no", "yes", "no"]})
ILL = PATIENTS["ill"] == "yes"


@pytest.mark.parametrize("method", "lower upper boundary accuracy quality membership".split())
@pytest.mark.parametrize("target", [ILL, ~ILL.to_numpy(), {0, 2}, PATIENTS["age"] > 25])
def test_a_target_taken_from_a_default_attribute_warns_its_caller(method, target):
    with pytest.warns(UserWarning, match="follows from the column") as caught:
        getattr(InformationSystem(PATIENTS), method)(target)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_named_attributes_and_other_targets_give_no_warning():
    system = InformationSystem(PATIENTS.assign(name=list("abcd")))
    assert (system.accuracy(ILL, "age"), system.accuracy(ILL, ["age", "ill"])) == (1 / 3, 1)
    assert system.accuracy({0}) == 1
    assert InformationSystem(PATIENTS[["age"]]).accuracy(ILL) == 1 / 3
