"""A saved campaign that was edited or damaged is shown soundly, or refused by name."""

import json
from functools import reduce
from operator import getitem
from random import Random

import pytest
from robustness.mutants import mutants
from robustness.trials import CORPORA, check_result, sound_or_refused

import roughevalkit
from roughevalkit.campaigns.given import load_campaign
from roughevalkit.render.campaign import campaign_report

TEXT_FORMATS = ("terminal", "json", "csv", "markdown", "latex")
GONE = object()
ODD = [GONE, None, True, -1, 0, 2, 0.5, 10**400, float("nan"), "", "x", "\ud800", [], [1], {}]


@pytest.fixture(scope="module")
def saved():
    folder = CORPORA / "entities"
    systems = [folder / f"{name}.conll" for name in ("careful", "hasty", "alternatives")]
    return json.dumps(
        roughevalkit.campaign(systems, folder / "reference.conll", resamples=20).to_dict()
    )


def places(data, above=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*above, key)
        yield from places(data[key], (*above, key))


def edited(saved, place, value):
    data = json.loads(saved)
    holder = reduce(getitem, place[:-1], data)
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value
    return json.dumps(data)


def try_showing(path, formats):
    """Whether the file is accepted."""
    with sound_or_refused(path):
        found = load_campaign(path)
        for result in found.systems.values():
            check_result(result)
        for name in formats:
            assert campaign_report(found, ["layer", "label", "subcorpus", "choices"]).text(name)
        return True
    return False


def test_an_odd_value_anywhere(saved, write):
    random = Random(0)
    # Rows by label are most of the file, and have the fields of their layer.
    some = [own for own in places(json.loads(saved)) if "labels" not in own[:-2]]
    texts = [edited(saved, place, random.choice(ODD)) for place in random.sample(some, 120)]
    accepted = [text for text in texts if try_showing(write("saved.json", text), TEXT_FORMATS)]
    assert 2 <= len(accepted) < len(texts) / 2
    assert all(try_showing(write("saved.json", text), ["html"]) for text in accepted[:2])


def test_damaged_bytes(saved, write):
    lines = json.dumps(json.loads(saved), indent=2).encode()
    found = mutants(lines, Random(0), 32)
    accepted = [try_showing(write("saved.json", data), TEXT_FORMATS) for _, data in found]
    assert not all(accepted)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("systems.hasty.layers.span.f.best", "0.9", r"f\.best is not a number"),
        ("systems.hasty.layers.span.f.best", 0.01, "impossible figures"),
        ("systems.hasty.layers.span.exact", "false", "exact is not true or false"),
        ("details.hasty.intervals.expected", [0.9, 0.1], "impossible interval"),
        ("details.hasty.intervals.expected", GONE, "lacks its sampling interval"),
        ("layer", "other", "has no layer 'other'"),
        ("measure", "error", "has no measure 'error'"),
        ("duels", [], "duels are not those of the systems"),
        ("order.confident", [["hasty", "careful"]], "differs from the verdicts"),
    ],
)
def test_the_damage_is_named(saved, write, place, value, message):
    path = write("saved.json", edited(saved, place.split("."), value))
    with pytest.raises(roughevalkit.InputError, match=rf"saved\.json: .*{message}"):
        load_campaign(path)
