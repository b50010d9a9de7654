"""InformationSystem against a literal, set-based reading of the definitions."""

from fractions import Fraction

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from roughevalkit.rough import InformationSystem, PrecisionBand

COLUMNS = ["x", "y", "z"]


@st.composite
def cases(draw):
    """A system, its rows as plain dicts, some attributes and two sets of objects."""
    labels = draw(st.lists(st.integers(0, 12), unique=True, max_size=9))
    values = st.fixed_dictionaries(dict.fromkeys(COLUMNS, st.sampled_from(["p", "q", None])))
    rows = {label: draw(values) for label in labels}
    dtype = draw(st.sampled_from([object, "string", "category"]))
    frame = pd.DataFrame(list(rows.values()), index=labels, columns=COLUMNS).astype(dtype)
    attributes = draw(st.lists(st.sampled_from(COLUMNS), max_size=3))
    first, second = ({label for label in labels if draw(st.booleans())} for _ in range(2))
    return InformationSystem(frame), rows, attributes, first, second


def class_of(rows, attributes, universe):
    return {
        x: frozenset(y for y in universe if all(rows[x][a] == rows[y][a] for a in attributes))
        for x in universe
    }


def lower_and_upper(classes, target):
    return {x for x in classes if classes[x] <= target}, {x for x in classes if classes[x] & target}


def share(part, whole):
    return len(part) / len(whole) if whole else None


@given(cases())
def test_partition_and_decision(case):
    system, rows, attributes, _, _ = case
    classes = list(dict.fromkeys(class_of(rows, attributes, rows).values()))
    assert [list(members) for members in system.partition(attributes)] == [
        [x for x in rows if x in members] for members in classes
    ]
    assert system.decision(attributes) == share([c for c in classes if len(c) == 1], classes)


@given(cases())
def test_approximations_with_every_form_of_target(case):
    system, rows, attributes, target, _ = case
    classes = class_of(rows, attributes, rows)
    lower, upper = lower_and_upper(classes, target)
    index = system.table.index
    mask = index.isin(target)
    backwards = pd.Series(mask, index=index).iloc[::-1]
    for form in (target, list(target), index[mask], mask, mask.tolist(), backwards):
        assert set(system.lower(form, attributes)) == lower
        assert set(system.upper(form, attributes)) == upper
        assert set(system.boundary(form, attributes)) == upper - lower
        assert system.accuracy(form, attributes) == share(lower, upper)
        assert system.quality(form, attributes) == share(lower, target)
        assert system.membership(form, attributes).to_dict() == {
            x: share(classes[x] & target, classes[x]) for x in rows
        }


@given(cases())
def test_precision_band(case):
    system, rows, attributes, hypothesis, reference = case
    band = system.precision_band(hypothesis, reference, attributes)
    if not hypothesis:
        assert band == PrecisionBand(
            precision=0, relaxed_precision=0, alpha=None, low=None, high=None, holds=None
        )
        return
    classes = class_of(rows, attributes, hypothesis | reference)
    lower, upper = lower_and_upper(classes, hypothesis)
    # Under an equivalence, pairing greedily gives a maximum matching.
    unpaired = set(reference)
    for x in hypothesis:
        if partners := classes[x] & unpaired:
            unpaired.remove(min(partners))
    alpha = Fraction(len(lower), len(upper))
    strict = Fraction(len(hypothesis & reference), len(hypothesis))
    relaxed = Fraction(len(reference - unpaired), len(hypothesis))
    assert band == PrecisionBand(
        precision=float(strict),
        relaxed_precision=float(relaxed),
        alpha=float(alpha),
        low=float(strict * (1 - alpha)),
        high=float(strict * (1 + alpha)),
        holds=strict * (1 - alpha) <= relaxed <= strict * (1 + alpha),
    )
