"""The exact output of `resolve` as JSON Lines and as Label Studio's exports."""

import json

import pandas as pd
import pytest
from export_writers import lines

import roughevalkit
from roughevalkit.render.agreement_disputes import disputes_csv

TEXT = "Ana met Bo in Riga"


@pytest.fixture
def vote(write, tmp_path):
    """Resolve some texts, of which a later one outweighs all before it."""

    def run(*texts, out="out.json", **options):
        files = [write(f"{n}.json", text) for n, text in enumerate(texts)]
        if len(files) > 1:
            options.setdefault("alt_weights", [3**n for n in range(len(files))])
        done = roughevalkit.resolve(files, tmp_path / out, **options)
        return (tmp_path / out).read_text(), "\n".join(done.warnings)

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def region(name, start, end, *labels, control="label", kind="labels", text=TEXT):
    value = {"start": start, "end": end, "text": text[start:end], kind: list(labels)}
    return {"id": name, "type": kind, "from_name": control, "to_name": "text", "value": value}


def choice(control, value, kind="choices"):
    return {"type": kind, "from_name": control, "to_name": "text", "value": {kind: value}}


def arrow(one, other, *labels, direction="right"):
    result = {"from_id": one, "to_id": other, "type": "relation", "direction": direction}
    return result | {"labels": list(labels)}


def task(*results, number=1, text=TEXT):
    works = [{"completed_by": n, "result": own} for n, own in enumerate(results, 1)]
    return {"id": number, "data": {"text": text}, "annotations": works}


def export(*tasks):
    return json.dumps(tasks)


def results(text):
    ((work,),) = (own["annotations"] for own in json.loads(text))
    return work["result"]


@pytest.mark.parametrize(
    "text",
    [
        '\n {"text":"caf\\u00e9 \\/ x" , "label": [ [0, 5.0, "A "], [4,5,"B"],[0,5,"A"] ],"n":1e3}',
        '[{"text": "a", "label": "x"},\n\n{"text": "b", "label": null}]\n[{"text":"c","label":1}]',
        '["a b", {"entities": [[0, 1, "X"]], "n": NaN}]\n["c", {"entities": []}]\n',
        '{"text": "a \\ud83d", "entities": [{"start": 0, "end": 1, "label": "X", "weight": 2}]}\n',
        '{"text": "a", "cats": {"x": 0.70, "y": 0.3}, "spans": {"sc": []}}\n',
        '{"tokens": ["a", "b", "c"], "ner_tags": ["I-X", "B-X", ["I-Y"]]}\n',
        '{"text": "a", "label": {"label": "x"}}\n{"text": "b", "label": true}\n',
        '{"text": "a", "entities": null, "label": {"start": 0, "end": 1, "label": "x"}}\n',
        lines(
            {"text": "a", "accept": [1], "answer": "accept", "_session_id": "s"},
            {"text": "a", "accept": [2], "answer": "accept", "_session_id": "s"},
            {"text": "b", "accept": [2], "answer": "reject", "_session_id": "s"},
        ),
        lines({"text": "a", "label": "X", "answer": "reject"}, {"text": "b", "answer": "ignore"}),
        lines(
            {
                "text": "a b",
                "spans": [{"start": 0, "end": 1, "label": "X", "answer": "reject"}],
                "answer": "accept",
            }
        ),
        export(
            task(
                [
                    *(region("a", 0, 4, "X", "Y"), region("b", 8, 10), region("c", 3, 4, "X")),
                    *(arrow("a", "b", direction="bi"), arrow("a", "c", "r")),
                    *(choice("note", ["hm"], "textarea"), choice("stars", 3, "rating")),
                    region("z", 14, 18, "big", control="size", kind="choices"),
                ]
            ),
            task(number=2, text="nobody"),
        ),
        export({"data": {"text": TEXT}, "predictions": [{"result": [region("a", 0, 3, "X")]}]}),
        export({"id": 1, "text": TEXT, "mood": "good", "annotator": 1, "annotation_id": 1}),
    ],
)
def test_oddities_come_back(vote, text):
    assert vote(text)[0] == text
    assert vote(text, text)[0] == text


def test_only_what_changes_is_written_anew(vote):
    own = '{"z":1.50,"text":"caf\\u00e9 \\/ Bo","label":[ [0,4,"X"] ],"a":[]}\n'
    other = lines({"text": "café / Bo", "label": [[0, 4, "X"], [7, 9, "É"]]})
    assert vote(own, other)[0] == own.replace('"X"] ]', '"X"], [7,9,"\\u00c9"] ]')


def test_new_records_and_entries_are_indented_like_the_old(vote):
    def file(*documents):
        return json.dumps([{"text": a, "label": b} for a, b in documents], indent=3)

    other = file(("a b", [[0, 1, "X"]]), ("c", [[0, 1, "Y"]]))
    assert vote(file(("a b", [])), other)[0] == other


def test_a_relabelled_span_keeps_its_id_and_a_new_one_gets_a_free_id(vote):
    def file(spans, relations):
        spans = [dict(zip(("id", "start", "end", "label"), x, strict=True)) for x in spans]
        relations = [dict(zip(("from_id", "to_id", "type"), x, strict=True)) for x in relations]
        return lines({"text": TEXT, "entities": spans, "relations": relations})

    own = file([(5, 0, 3, "X"), (6, 8, 10, "X")], [(5, 6, "met")])
    other = file([(1, 0, 3, "Y"), (2, 8, 10, "X"), (5, 14, 18, "Z")], [(1, 2, "met"), (2, 5, "in")])
    wanted = file(
        [(5, 0, 3, "Y"), (6, 8, 10, "X"), (7, 14, 18, "Z")], [(5, 6, "met"), (6, 7, "in")]
    )
    assert vote(own, other)[0] == wanted


def test_prodigy_gets_each_task_once_with_token_offsets_and_no_names(vote):
    text = "😀 Ana Bo"
    tokens = [
        {"text": x, "start": a, "end": b} for x, a, b in [("😀", 0, 2), ("Ana", 3, 6), ("Bo", 7, 9)]
    ]

    def answer(who, end, answer="accept", **more):
        span = {"start": 3, "end": end, "label": "X", "token_start": 1, "token_end": 1 + (end > 6)}
        own = {"text": text, "tokens": tokens, "spans": [span], "answer": answer}
        return own | {"_annotator_id": who, "_session_id": who} | more

    nobody = [answer(who, 6, "ignore", text="😀 Ana Bo!") for who in "ab"]
    found, _ = vote(lines(answer("a", 6), *nobody, answer("b@x.org", 9), answer("c", 9)))
    gold, undone = records(found)
    span = {"start": 3, "end": 9, "label": "X", "token_start": 1, "token_end": 2, "text": "Ana Bo"}
    assert gold == {"text": text, "tokens": tokens, "spans": [span], "answer": "accept"}
    assert undone == {key: x for key, x in nobody[0].items() if not key.startswith("_")}


def test_yes_or_no(vote):
    votes = zip("abc", ("reject", "accept", "accept"), strict=True)
    text = lines(*({"text": "t", "label": "X", "answer": x, "_session_id": n} for n, x in votes))
    assert records(vote(text)[0]) == [{"text": "t", "label": "X", "answer": "accept"}]
    found, warnings = vote(text, decide_at=1)
    assert [own["label"] for own in records(found)[0]["label"]] == ["accept", "reject"]
    assert "plain JSON Lines" in warnings
    assert "cannot all be written" not in warnings


@pytest.mark.parametrize(
    ("own", "wanted"),
    [
        ("B-X I-X O B-X O", "B-X I-X B-X O B-Y"),
        ("I-X B-X O I-X O", "I-X I-X B-X O I-Y"),
        ("I-X E-X O E-X O", "I-X E-X E-X O E-Y"),
        ("E-X I-X O I-X O", "I-X E-X I-X O I-Y"),
        ("B_X L_X O U_X O", "B_X L_X U_X O U_Y"),
        ("X-B X-E O X-S O", "X-B X-E X-S O Y-S"),
        ("(X* *) * (X*) *", "(X* *) (X*) * (Y*)"),
    ],
)
def test_tags_keep_their_scheme(vote, own, wanted):
    other = lines({"text": TEXT, "label": [[0, 7, "X"], [8, 10, "X"], [14, 18, "Y"]]})
    found, _ = vote(lines({"tokens": TEXT.split(), "ner_tags": own.split()}), other)
    assert records(found) == [{"tokens": TEXT.split(), "ner_tags": wanted.split()}]


def test_ids_of_tags_get_their_names_and_a_span_inside_a_token_gets_offsets(vote):
    own = lines({"tokens": ["anti-Bo", "x"], "ner_tags": [1, 0]})
    names = {0: "O", 1: "B-PER"}
    assert records(vote(own, label_map=names)[0])[0]["ner_tags"] == ["B-PER", "O"]
    other = lines({"text": "anti-Bo x", "label": [[5, 7, "PER"]]})
    found, warnings = vote(own, other, label_map=names)
    assert [(x["start"], x["end"]) for x in records(found)[0]["entities"]] == [(5, 7)]
    assert "tags cannot hold" in warnings


def test_cats_become_ones_and_zeros_where_the_pick_changes(vote):
    own = lines(*({"text": x, "cats": {"Good": 0.9, "Bad": 0.1}} for x in "ab"))
    other = lines({"text": "a", "label": "good"}, {"text": "b", "label": "bad"})
    found = [x["cats"] for x in records(vote(own, other, ignore_case=True)[0])]
    assert found == [{"Good": 0.9, "Bad": 0.1}, {"Good": 0, "Bad": 1}]


def test_label_studio_loses_all_that_names_an_annotator(vote):
    own = task(*([region("a", 0, 3, label)] for label in "XYY"))
    own["annotations"][0] |= {"lead_time": 3, "task": 1, "signed": "ann@x.org", "mine": 1}
    own["annotations"].append({"completed_by": {"email": "bo@x.org"}, "was_cancelled": True})
    own |= {"drafts": [{"user": "bo@x.org"}], "total_annotations": 3, "updated_by": 2, "meta": {}}
    (found,) = json.loads(vote(export(own))[0])
    work = {"result": [region("a", 0, 3, "Y")], "task": 1, "mine": 1}
    rest = {"drafts": [], "total_annotations": 1, "meta": {}}
    assert found == {"id": 1, "data": {"text": TEXT}, "annotations": [work], **rest}


def test_each_kind_of_control_is_written_in_its_shape(vote):
    own = [region("a", 0, 3, "X"), choice("stars", 1, "rating"), choice("tags", ["a", "b"])]
    other = [
        *(region("q", 0, 3, "X"), choice("stars", 4, "rating"), choice("tags", ["b", "c"])),
        region("a", 8, 10, "X", "Y"),
        region("a", 8, 10, "big", control="size", kind="choices"),
        choice("kind", [["Animal", "Cat"]], "taxonomy"),
        arrow("q", "a", "met", direction="bi"),
    ]
    found, warnings = vote(export(task(own, other, other)))
    both, size = (result | {"id": "resolved-2"} for result in other[3:5])
    mutual = arrow("resolved-2", "a", "met", direction="bi")
    assert results(found) == [own[0], *other[1:3], both, size, other[5], mutual]
    assert "cannot all be written" not in warnings


def test_a_new_region_counts_utf16_like_the_others(vote):
    text = "😀 Ana Bo"
    late = region("b", 6, 8, "X", text=text)
    late["value"] |= {"start": 7, "end": 9}
    assert results(vote(export(task([], [late], [late], text=text)))[0]) == [late]


@pytest.mark.parametrize("layer", ["span", "relation"])
def test_a_relation_on_a_span_that_lost(vote, layer):
    def work(end):
        return [region("a", 0, 3, "X"), region("b", 8, end, "X")]

    related = [*work(10), arrow("a", "b", "met")]
    one, two = (export(task(own)) for own in (related, work(18)))
    decisions = {"alt_weights": [3, 4, 2], "layer": layer}
    other = [*related[:1], region("b", 8, 10, "Y"), related[2]]
    found, warnings = vote(one, two, export(task(other)), **decisions)
    if layer == "span":
        assert [x["value"] for x in results(found)] == [x["value"] for x in work(18)]
        assert "relation: annotation rests on one that was not picked" in warnings
    else:
        assert results(found)[:3] == related
        assert "span: annotation was not picked, but is written" in warnings


def test_no_label_is_a_rating_that_plain_lines_keep_and_label_studio_warns_of(vote, tmp_path):
    tags = [[choice("tags", own)] for own in (["a", "b"], ["a"], ["a"])]
    text = export(task(*tags), task([], [], tags[1], number=2, text="none"), task(number=3))
    assert "--sets all" in vote(text)[1]
    found, warnings = vote(text, out="out.jsonl")
    assert records(found)[1] == {"id": 2, "text": "none", "cats": {"a": 0}}
    assert "annotated by nobody" in warnings
    assert len(records(found)) == 2


def test_plain_lines_hold_several_controls_of_spans_but_not_of_labels(vote, tmp_path):
    own = [region("a", 0, 3, "X"), region("b", 4, 7, "V", control="pos")]
    found, warnings = vote(
        export(task([*own, choice("p", ["a"]), choice("q", ["b"])])), out="o.jsonl"
    )
    assert list(records(found)[0]["spans"]) == ["label", "pos"]
    assert "p: annotation is left out" in warnings
    result = roughevalkit.score(tmp_path / "o.jsonl", tmp_path / "0.json")
    assert result.layers["pos"].f.worst == result.layers["label"].f.worst == 1


def test_folders_with_documents_in_files_of_other_names(write, tmp_path):
    def document(number, label):
        return {"id": number, "text": f"text {'abc'[number]}", "label": [[0, 4, label]]}

    write("a/x.jsonl", lines(document(0, "X")))
    write("a/y.jsonl", lines(document(1, "X"), document(2, "X")))
    write("b/x.jsonl", lines(document(0, "Y"), document(1, "Y")))
    write("b/y.jsonl", lines(document(2, "Y")))
    for out in ("gold", "gold.jsonl"):
        roughevalkit.resolve([tmp_path / "a", tmp_path / "b"], tmp_path / out, alt_weights=[1, 2])
    wanted = [document(n, "Y") for n in range(3)]
    assert records((tmp_path / "gold/x.jsonl").read_text()) == wanted[:2]
    assert records((tmp_path / "gold/y.jsonl").read_text()) == wanted[2:]
    assert sorted(records((tmp_path / "gold.jsonl").read_text()), key=str) == wanted


def test_the_loop_of_adjudication(corpora, tmp_path):
    project, sheet = corpora / "project/export.json", tmp_path / "disputes.csv"
    sheet.write_text(disputes_csv(roughevalkit.agree(project, resamples=0)))
    table = pd.read_csv(sheet, dtype=str)
    table.assign(decision="B").to_csv(sheet, index=False)
    for name in ("gold.json", "gold.jsonl"):
        done = roughevalkit.resolve(project, tmp_path / name, decisions=sheet)
        assert not done.warnings
    roughevalkit.resolve(project, tmp_path / "vote.json")
    assert (
        roughevalkit.score(tmp_path / "gold.json", tmp_path / "gold.jsonl").layers["span"].f.worst
        == 1
    )
    assert (
        roughevalkit.score(tmp_path / "gold.json", tmp_path / "vote.json").layers["span"].f.best < 1
    )


def test_files_that_disagree_under_one_name_have_no_author(vote):
    one, other = (export(task([region("a", 0, 3, label)])) for label in "XY")
    assert "completed_by" not in vote(one, other)[0]


def test_a_relation_never_refers_to_the_id_of_a_span_in_a_group(vote):
    spans = [region("a", 0, 3, "X"), region("b", 8, 10, "V", control="pos"), arrow("a", "b", "r")]
    (relation,) = records(vote(export(task(spans)), out="o.jsonl")[0])[0]["relations"]
    assert relation["child_span"] == {"start": 8, "end": 10}
