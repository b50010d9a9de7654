"""Label Studio's full export and JSON-MIN."""

import json

import pytest
from folder_cuts import assert_cuts_change_nothing

from roughevalkit import InputError, agree, campaign, read, score, validate
from roughevalkit.formats.jsonl.build import parse_file
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

TEXT = "Ada left Paris"


def region(name, start, end, label, control="ner"):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": name, "type": "labels", "from_name": control, "to_name": "shown", "value": value}


def whole(kind, control, given):
    return {"type": kind, "from_name": control, "to_name": "shown", "value": {kind: given}}


def task(*results, number=1, **more):
    data = {"source": "A field that is longer than the text", "body": TEXT}
    return {
        "id": number,
        "annotations": [{"completed_by": 4, "result": results}],
        "data": data,
    } | more


def export(*tasks):
    log = Log()
    reading = parse_file("f", json.dumps(tasks).encode(), ReadOptions(), log).reading
    found = reading.export(reading.survey)
    log.stop_on_error()
    return found, " ".join(log.warnings())


def minimal(full):
    """As Label Studio's converter writes a task's first annotation."""
    record, (annotation, *_) = {**full["data"], "id": full["id"]}, full["annotations"]
    for result in annotation["result"]:
        if result["type"] == "choices":
            chosen = result["value"]["choices"]
            record[result["from_name"]] = chosen[0] if len(chosen) == 1 else result["value"]
        elif result["type"] != "relation":
            record.setdefault(result["from_name"], []).append(result["value"])
    return record | {"annotator": annotation["completed_by"], "annotation_id": 1, "lead_time": 2}


ADA, PARIS = region("a", 0, 3, "PER"), region("b", 9, 14, "LOC")
RICH = task(
    ADA,
    PARIS,
    whole("choices", "mood", ["calm"]),
    whole("choices", "topics", ["travel", "people"]),
    whole("taxonomy", "kind", [["news", "short"]]),
    whole("rating", "stars", 4),
)


@pytest.mark.parametrize("form", [dict, minimal])
def test_each_control_has_its_layer(form):
    found, warnings = export(form(RICH))
    (document,) = found.documents
    assert (document.text, document.annotator, warnings) == (TEXT, "4", "")
    assert [(own.layer, own.label) for own in document.spans] == [("span", "PER"), ("span", "LOC")]
    assert [(own.layer, own.label) for own in document.labels] == [
        ("mood", "calm"),
        ("topics", "travel"),
        ("topics", "people"),
        ("kind", "news > short"),
        ("stars", "4"),
    ]
    assert found.multi_label == {"topics"}


def test_data_that_could_be_a_choice_is_told():
    record = {"id": 1, "text": TEXT, "site": "blog", "mood": "calm", "annotator": 1, "lead_time": 2}
    found, warnings = export(record)
    assert (found.documents[0].text, found.layers) == (TEXT, ["mood", "site"])
    assert "'site' is read as a choice" in warnings


@pytest.mark.parametrize(
    ("direction", "heads"), [("right", ["PER"]), ("left", ["LOC"]), ("bi", ["PER", "LOC"])]
)
def test_a_relation_follows_its_arrow(direction, heads):
    relation = {"type": "relation", "from_id": "a", "to_id": "b", "direction": direction}
    (document,) = export(task(relation, ADA, PARIS))[0].documents
    assert [own.head.label for own in document.relations] == heads
    with pytest.raises(InputError, match="task 1: `to_id` is 'b'"):
        export(task(relation, ADA))


def test_only_submitted_annotations_count():
    others = {"drafts": [{"result": [PARIS]}], "predictions": [{"result": [PARIS]}]}
    done, skipped = task(ADA, **others), task(PARIS, number=2, **others)
    skipped["annotations"][0]["was_cancelled"] = True
    found, _ = export(done, skipped)
    assert [(own.is_seen, len(own.spans)) for own in found.documents] == [(True, 1), (False, 0)]
    assert found.layout["predictions"] == "left out"
    found, _ = export(skipped)
    assert (found.documents[0].annotator, found.documents[0].spans[0].label) == (None, "LOC")
    assert found.layout["predictions"] == "read"


def test_other_results_are_counted():
    note = whole("textarea", "note", ["hm"])
    assert "2 times" in export(task(ADA, note, note))[1]


def test_a_folder_names_its_layers_as_one_file_would(write):
    results = [ADA], [region("c", 4, 8, "PAST", "verbs")], [PARIS]
    tasks = [task(*own, number=n) for n, own in enumerate(results)]
    result = assert_cuts_change_nothing(write, tasks, tasks, 0, json.dumps)
    assert set(result.layers) == {"ner", "verbs"}


def test_a_real_project_scores_1_against_its_minimal_form(write, shared):
    folder = shared / "data/projects/label-studio"
    short = write(
        "min.json",
        json.dumps(list(map(minimal, json.loads((folder / "relations.json").read_text())))),
    )
    counts = score(short, folder / "relations.json", layers="span").layers["span"].counts
    assert (counts.matched, counts.hypothesis, counts.reference) == (13, 13, 13)
    assert len(read(folder / "relations.json").items("relation")) == 7
    assert len(read(folder / "relations-min.json").items("span")) == 34


TOPIC, MOOD = whole("choices", "topic", ["travel"]), whole("choices", "mood", ["calm"])


def saved(write, name, annotator, *results, first=1):
    """An export with one task for each list of results."""
    tasks = [
        {
            "id": number,
            "data": {"text": f"{TEXT} on day {number}"},
            "annotations": [{"completed_by": annotator, "result": own}],
        }
        for number, own in enumerate(results, first)
    ]
    return write(name, json.dumps(tasks))


def pair_of(result, layer):
    (pair,) = result.to_dict()["layers"][layer]["pairs"]
    return pair["units"], pair["f"]["best"]


@pytest.mark.parametrize(
    ("shared", "other", "names"),
    [(TOPIC, MOOD, ["topic", "mood"]), (ADA, region("c", 4, 8, "V", "verbs"), ["ner", "verbs"])],
)
def test_a_control_has_one_name_in_all_files(write, shared, other, names):
    both, one = saved(write, "a.json", 1, [shared, other]), saved(write, "b.json", 2, [shared])
    for result in (score(both, one), score(one, both)):
        assert set(result.layers) == set(names)
        assert result.layers[names[0]].counts.matched == 1
    result = agree([both, one])
    assert (set(result.layers), pair_of(result, names[0])) == (set(names), (1, 1))
    # Marking no span says "nothing", but an unanswered single choice is no rating.
    assert result.layers[names[1]].units == (names[1] == "verbs")


def test_a_control_keeps_its_name_where_a_folder_lacks_a_file(write):
    a = saved(write, "a/1.json", 1, [TOPIC, MOOD]).parent
    for name, annotator in (("b", 2), ("c", 3)):
        saved(write, f"{name}/1.json", annotator, [TOPIC])
        saved(write, f"{name}/2.json", annotator, [TOPIC], first=2)
    b, c = a.with_name("b"), a.with_name("c")
    result = score(a, b)
    assert (set(result.layers), result.layers["topic"].counts.reference) == ({"topic", "mood"}, 2)
    assert set(agree([a, b, c]).layers) == {"topic", "mood"}


def test_lone_controls_of_different_names_are_compared_with_a_warning(write):
    result = score(saved(write, "a.json", 1, [TOPIC]), saved(write, "b.json", 2, [MOOD]))
    assert list(result.layers) == ["item"]
    assert "'topic' is compared with 'mood'" in " ".join(result.warnings)


def test_the_reference_names_the_layers_of_a_campaign(write):
    both, one = saved(write, "a.json", 1, [TOPIC, MOOD]), saved(write, "b.json", 2, [TOPIC])
    systems = campaign([both, one], one, resamples=100).systems
    assert [own.layers["item"].f.best for own in systems.values()] == [1, 1]


@pytest.mark.parametrize("rest", [[], [MOOD], [ADA]])
@pytest.mark.parametrize("is_one_file", [False, True])
def test_a_skipped_single_choice_is_no_rating(write, rest, is_one_file):
    full = saved(write, "a.json", 1, [TOPIC, *rest], [TOPIC, *rest])
    gap = saved(write, "b.json", 2, [TOPIC, *rest], rest)
    both = write(
        "both.json", json.dumps(json.loads(full.read_text()) + json.loads(gap.read_text()))
    )
    given, layer = [both] if is_one_file else [full, gap], "topic" if MOOD in rest else "item"
    result = agree(given)
    assert pair_of(result, layer) == (1, 1)
    assert "counts as not rated" in " ".join(result.warnings)
    assert [pair_of(result, x) for x in result.layers if x != layer] == [(2, 1)] * len(rest)
    assert pair_of(agree(given, sets="all"), layer) == (2, pytest.approx(2 / 3))

    def counts(hyp, ref, **options):
        return tuple(vars(score(hyp, ref, **options).layers[layer].counts).values())

    assert counts(full, gap) == counts(gap, full, missing="skip") == (1, 1, 1)
    assert counts(gap, full) == (1, 1, 2)
    assert counts(full, both) == (2, 2, 2)


def test_validate_lists_the_faults_of_every_task(write):
    outside, unlabelled = region("a", 0, 99, "PER"), {**ADA, "value": {"start": 0, "end": 3}}
    tasks = [task(ADA), {"data": {}, "annotations": 3}, task(unlabelled), task(outside, number=2)]
    path = write("f.json", "[" + ",\n".join(map(json.dumps, tasks)) + "]")
    assert [x.line for x in validate(path) if x.severity == "error"] == [2, 3, 4]
