import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from roughevalkit import rough
from roughevalkit.rough.classes import approximations, decided, ratio


@given(st.lists(st.tuples(st.sampled_from([0, 2, 3, 9]), st.booleans()), max_size=12))
def test_codes_with_gaps_follow_the_definitions(objects):
    classes = np.array([code for code, _ in objects], dtype=np.int64)
    target = np.array([inside for _, inside in objects], dtype=bool)
    peers = [[inside for other, inside in objects if other == code] for code, _ in objects]
    lower, upper = approximations(classes, target)
    assert lower.tolist() == [all(flags) for flags in peers]
    assert upper.tolist() == [any(flags) for flags in peers]
    assert decided(classes).tolist() == [len(flags) == 1 for flags in peers]
    assert lower.dtype == upper.dtype == decided(classes).dtype == bool


def test_ratio_is_a_plain_float_or_none():
    assert ratio(0, 0) is None
    assert ratio(0, 4) == 0.0
    assert repr(ratio(np.int64(1), np.int64(4))) == "0.25"


def test_importing_loads_neither_pandas_nor_scipy():
    code = "import sys, roughevalkit.rough.classes; print({'pandas', 'scipy'} & set(sys.modules))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"


def test_public_names():
    assert rough.__all__ == [
        "InformationSystem",
        "PrecisionBand",
        "accuracy",
        "error",
        "f_measure",
        "jaccard",
        "precision",
        "recall",
    ]
