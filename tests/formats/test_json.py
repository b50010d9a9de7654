"""JSON Lines in each tool's dialect."""

import copy
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from folder_cuts import assert_cuts_change_nothing

from roughevalkit import InputError, agree, campaign, explain, read, score, score_spans, validate
from roughevalkit.cli import main
from roughevalkit.formats.jsonl.build import parse_file
from roughevalkit.limits import DEEPEST_JSON
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

TEXT = "Ada Byron left Paris"
PLAIN = {"text": TEXT, "label": [[0, 9, "PER"], [15, 20, "LOC"]]}
OBJECTS = [{"start": 0, "end": 9, "label": "PER"}, {"start": 15, "end": 20, "label": "LOC"}]
OFFSETS = [
    {"id": 7, "start_offset": 0, "end_offset": 9, "label": "PER", "user": 1},
    {"id": 8, "start_offset": 15, "end_offset": 20, "label": "LOC", "user": 1},
]
PIECES = [
    {"entity": tag, "score": 0.9, "index": index, "word": word, "start": start, "end": end}
    for tag, index, word, start, end in [
        ("B-PER", 1, "Ada", 0, 3),
        ("I-PER", 2, "By", 4, 6),
        ("I-PER", 3, "##ron", 6, 9),
        ("B-LOC", 5, "Paris", 15, 20),
    ]
]
GROUPS = [
    {"entity_group": "PER", "score": 0.9, "word": "ada byron", "start": 0, "end": 9},
    {"entity_group": "LOC", "score": 0.9, "word": " Paris", "start": 14, "end": 20},
]
DIALECTS = [
    ("doccano", {"id": 3, "data": TEXT, "labels": PLAIN["label"], "Comments": []}),
    ("doccano", {"text": TEXT, "entities": OFFSETS, "relations": []}),
    ("doccano", {"text": TEXT, "annotations": OFFSETS, "annotation_approver": None}),
    ("doccano", [TEXT, {"entities": PLAIN["label"]}]),
    ("Prodigy", {"text": TEXT, "spans": OBJECTS, "answer": "accept", "_view_id": "ner_manual"}),
    ("spaCy", {"text": TEXT, "ents": OBJECTS, "tokens": [{"id": 0, "start": 0, "end": 3}]}),
    ("spaCy", {"text": TEXT, "spans": {"sc": OBJECTS}}),
    ("Hugging Face", {"tokens": TEXT.split(), "ner_tags": ["B-PER", "I-PER", "O", "B-LOC"]}),
    ("Hugging Face", {"tokens": TEXT.split(), "labels": ["B-PER", "L-PER", "O", "U-LOC"]}),
    ("Hugging Face", {"text": TEXT, "entities": PIECES}),
    ("Hugging Face", {"text": TEXT, "entities": GROUPS}),
]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def export(*records, **options):
    log = Log()
    reading = parse_file("f", lines(*records).encode(), ReadOptions(**options), log).reading
    found = reading.export(reading.survey)
    log.stop_on_error()
    return found, " ".join(log.warnings())


def counts(result, layer="span"):
    return tuple(vars(result.layers[layer].counts).values())


def ratings(*records, **options):
    documents = export(*records, **options)[0].documents
    return [[own.label for own in x.labels] if x.is_seen else None for x in documents]


@pytest.mark.parametrize(("dialect", "record"), DIALECTS)
def test_every_dialect_gives_the_same_spans_and_no_warning(write, dialect, record):
    path = write("hyp", lines(record))
    assert counts(score(path, write("ref", lines(PLAIN)))) == (2, 2, 2)
    assert counts(score_spans(hyp=[record], ref=[PLAIN])) == (2, 2, 2)
    assert read(path).warnings == ()
    assert export(record)[0].layout["dialect"] == dialect


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (lines(PLAIN) + "\n" + lines(PLAIN), [1, 3]),
        (json.dumps([PLAIN, PLAIN]), [1, 1]),
        (json.dumps([PLAIN, PLAIN], indent=1), [2, 17]),
        (2 * (json.dumps(PLAIN, indent=1) + "\n"), [1, 16]),
    ],
)
def test_each_record_has_its_line(write, text, wanted):
    assert sorted(read(write("f", text)).items()["line"]) == sorted(wanted * 2)


def test_each_broken_line_is_named(write):
    good = lines(PLAIN)
    text = good + good[:30] + "\n" + good + '{"text": "a", "label": [\n' + good + "{'a': 1}\n"
    assert [(x.line, x.severity) for x in validate(write("f", text))] == [
        (line, "error") for line in (2, 4, 6)
    ]
    (cut,) = validate(write("f", f"[\n{good[:-1]},\n{good[:-1]},\n{good[:30]}"))
    assert cut.line == 4


@pytest.mark.parametrize("depth", [DEEPEST_JSON, 1_000_000])
def test_nesting_has_a_limit(write, depth):
    def nested(levels):
        return lines(PLAIN) + '{"text": "a", "label": [], "m": ' + "[" * levels + "]" * levels + "}"

    assert read(write("f", nested(DEEPEST_JSON - 1))).sentences == 2
    with pytest.raises(InputError, match=f"f:2: .*limit of {DEEPEST_JSON}"):
        read(write("f", nested(depth)))
    with pytest.raises(InputError, match="limit"):
        read(write("f", "[" * 100_000))


@pytest.mark.parametrize(
    ("record", "says"),
    [
        ('{"text": "a", "label": [[0, NaN, "X"]]}', "`end` is nan"),
        ('{"text": "a", "label": [[0, 9, "X"]]}', "outside the text"),
        ('{"text": "a", "label": [[0, %s, "X"]]}' % ("9" * 5000), "thousands of digits"),
        ('{"text": "a", "label": [0, 1, "X"]}', "no ids"),
        ('{"text": "a", "label": [0, 1, 0]}', "no ids"),
        ('{"text": "a", "label": 0.3}', "a label is 0.3"),
        ('{"text": "a", "label": "x", "label": "y"}', "key twice"),
        ('{"text": "a", "label": [[0, 1, "X"]], "ents": [[0, 1, "Y"]]}', "both `ents` and `label`"),
        ('{"text": "a", "relations": [{"from_id": 1, "to_id": 2, "type": "r"}]}', "of no span"),
        ('{"tokens": ["a", "b"], "ner_tags": ["O"]}', "one tag per token"),
        ('{"tokens": ["a", "b"], "ner_tags": [0, 1]}', "--map"),
        ('{"tokens": ["a", "b"], "ner_tags": ["DET", "NOUN"]}', "--notation"),
        ('[{"entity_group": "X", "start": 0, "end": 1}]', "no `text`"),
        ('{"text": "a", "label": "x", "choices_version": 2}', "newer"),
        ('{"text": "a", "cats": [{"label": "x", "choice": "c", "weight": 0}]}', "not positive"),
    ],
)
def test_what_is_unclear_is_refused(write, record, says):
    with pytest.raises(InputError, match=f"f:2: .*{says}"):
        read(write("f", lines(PLAIN) + record))


def test_keys_that_are_not_read_are_told():
    assert "'predicted'" in export({"text": "a", "label": "x", "predicted": "y"})[1]
    assert "'model'" in export({**PLAIN, "model": OBJECTS})[1]
    assert "`score`" in export({"text": TEXT, "spans": [{**OBJECTS[0], "score": 0.2}]})[1]
    with pytest.raises(InputError, match="no record has a key"):
        export({"text": "a", "sentiment": "good"})


def test_a_map_names_ids_and_renames_once(write):
    tagged = write("hyp", lines({"tokens": TEXT.split(), "ner_tags": [1, 2, 0, 3]}))
    names = {0: "O", 1: "B-PER", 2: "I-PER", 3: "B-LOC", "PER": "LOC", "LOC": "PER"}
    assert list(read(tagged, label_map=names).items()["label"]) == ["LOC", "PER"]
    assert score(tagged, write("ref", lines(PLAIN)), label_map=names).warnings == ()


def test_pieces_with_a_gap_between_them_stay_apart():
    pieces = [{**own, "entity": "I-PER"} for own in PIECES]
    (document,) = export({"text": TEXT, "entities": pieces})[0].documents
    assert [own.fragments for own in document.spans] == [[(0, 9)], [(15, 20)]]


def test_doccano_and_prodigy_relations_run_the_same_way():
    ours = {
        "text": TEXT,
        "entities": OFFSETS,
        "relations": [{"from_id": 7, "to_id": 8, "type": "r"}],
    }
    for order, matched in ((OBJECTS, 1), (OBJECTS[::-1], 0)):
        relation = {"label": "r", "head_span": order[0], "child_span": order[1]}
        task = {"text": TEXT, "spans": OBJECTS, "relations": [relation], "answer": "accept"}
        assert counts(score_spans(hyp=[task], ref=[ours]), "relation") == (matched, 1, 1)


def test_prodigy_answers():
    def task(answer, accept, style):
        return {"text": "a", "accept": accept, "answer": answer, "config": {"choice_style": style}}

    answers = [("accept", ["x"]), ("accept", []), ("reject", ["x"]), ("ignore", ["x"])]
    assert ratings(*(task(*own, "single") for own in answers)) == [["x"], None, None, None]
    assert ratings(*(task(*own, "multiple") for own in answers)) == [["x"], [], None, None]
    spans = [{"text": TEXT, "spans": OBJECTS, "answer": own} for own in ("accept", "reject")]
    assert ratings(*spans, {"text": "b", "answer": "accept"}) == [[], None, []]
    bare = [{"text": "a", "answer": own} for own in ("accept", "reject", "ignore")]
    assert ratings(*bare) == [["accept"], ["reject"], None]


@pytest.mark.parametrize(
    "questions",
    [
        [{"label": "SPORT"}, {"label": "TRAVEL"}],
        [{"spans": [own], "_view_id": "ner"} for own in OBJECTS],
    ],
)
def test_each_question_is_its_own_unit(questions):
    def tasks(*answers):
        pairs = zip(questions, answers, strict=True)
        return [
            {"text": TEXT, **own, "answer": answer, "_session_id": "a"} for own, answer in pairs
        ]

    result = score_spans(hyp=tasks("accept", "reject")[::-1], ref=tasks("accept", "reject"))
    assert (list(result.layers), counts(result, "item")) == (["item"], (2, 2, 2))
    wrong = score_spans(hyp=tasks("reject", "accept"), ref=tasks("accept", "reject"))
    assert counts(wrong, "item") == (0, 2, 2)


def test_cats_with_scores():
    exclusive = {"text": "a", "cats": {"x": 0.4, "y": 0.35, "z": 0.25}}
    assert ratings(exclusive) == [["x"]]
    assert "scores" in export(exclusive)[1]
    assert ratings(exclusive, {"text": "b", "cats": {"x": 0.9, "y": 0.5}}) == [[], ["x", "y"]]


def test_a_document_with_no_label():
    records = {"text": "a", "label": ["x"]}, {"text": "b", "label": []}
    assert ratings(*records) == [["x"], None]
    assert ratings(*records, sets="all") == [["x"], []]
    assert ratings(*records, {"text": "c", "label": ["x", "y"]}) == [["x"], [], ["x", "y"]]


def test_saved_choices_still_open(write):
    ref = lines(
        {"text": "Jordan joined New York Life.", "ents": [[0, 6, "PER"], [14, 27, "ORG"]]}
        | {"cats": ["business"]},
        {"text": "May came early.", "ents": [], "cats": ["weather"]},
    )
    layers = score(Path(__file__).parents[1] / "saved/choices-1.jsonl", write("ref", ref)).layers
    assert (layers["span"].f.worst, layers["span"].f.best) == (0, 1)
    assert layers["span"].recall.expected == pytest.approx((0.75 + 0.5) / 2)
    assert layers["item"].recall.expected == pytest.approx((1 + 0.6) / 2)


ADDRESS = "ada.byron@example.org"


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "spans": OBJECTS, "answer": "accept", "_session_id": f"ner-{ADDRESS}"},
        {"text": TEXT, "annotations": [{**own, "user": ADDRESS} for own in OFFSETS]},
        {"doc_id": 1, **PLAIN, "username": ADDRESS},
        {"text": TEXT, "id": 1, "topic": "x", "annotator": ADDRESS, "annotation_id": 1},
        {"data": {"text": TEXT}, "annotations": [{"completed_by": {"email": ADDRESS}}]},
    ],
)
def test_no_address_reaches_the_output(write, record):
    (document,) = export(record)[0].documents
    assert document.annotator.startswith("anon-")
    for text in (lines(record, record), lines(record) + lines(record)[:-3]):
        path = str(write("f", text))
        for command in (["score", path, path], ["validate", path], ["explain", path, path]):
            ran = CliRunner().invoke(main, [*command, "--format", "json"], catch_exceptions=False)
            assert "example.org" not in ran.output
            assert "ada.byron" not in ran.output


ODD = [None, True, -1, 10**400, 1.5, float("nan"), "", "\ud83d", "\0", [], [[]], [1], {}, {"a": 1}]


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def test_no_value_of_a_wrong_type_gives_a_traceback(corpora):
    saved = (Path(__file__).parents[1] / "saved/choices-1.jsonl").read_text().splitlines()
    records = [own for _, own in DIALECTS] + [json.loads(saved[1])]
    records.append(json.loads((corpora / "json/label-studio.json").read_text())[0])
    records.append({"text": "a", "id": 1, "t": [{"rating": 2}], "annotator": 1, "lead_time": 1})
    records.append({"text": "a", "label": "q", "accept": ["x"], "answer": "accept", "config": {}})
    outcomes, rng = set(), random.Random(0)
    for record in copy.deepcopy(records):
        for holder, key in list(slots(record)):
            sound = holder[key]
            for holder[key] in rng.sample(ODD, 3):
                try:
                    json.dumps(
                        score_spans(hyp=[record], ref=[record]).warnings, ensure_ascii=False
                    ).encode()
                    outcomes.add("read")
                except InputError as fault:
                    outcomes.add(bool(str(fault).encode()))
            holder[key] = sound
    assert outcomes == {"read", True}


def as_records(path):
    """A BIO file's sentences with offsets, decoded here so as to check the product's decoder."""
    records = []
    for block in path.read_text().replace("\n\t\n", "\n\n").strip().split("\n\n"):
        text, spans, before = "", [], "O"
        for token, *_, tag in map(str.split, block.strip().split("\n")):
            if tag.startswith("I-") and tag[2:] == before[2:]:
                spans[-1][1] = len(text) + len(token)
            elif tag != "O":
                spans.append([len(text), len(text) + len(token), tag[2:]])
            text, before = f"{text}{token} ", tag
        records.append({"text": text[:-1], "label": spans})
    return records


def assert_json_scores_as_bio(write, hyp, ref):
    own, other = (write(x.stem + ".jsonl", lines(*as_records(x))) for x in (hyp, ref))
    wanted = counts(score(hyp, ref))
    assert 0 < wanted[0] < wanted[2]
    assert [counts(score(*pair)) for pair in ((own, other), (own, ref), (hyp, other))] == [
        wanted
    ] * 3
    assert counts(score_spans(hyp=as_records(hyp), ref=as_records(ref))) == wanted


@pytest.mark.parametrize("name", ["careful", "hasty"])
def test_the_samples_score_as_their_bio_files(write, corpora, name):
    folder = corpora / "entities"
    assert_json_scores_as_bio(write, folder / f"{name}.conll", folder / "reference.conll")


@pytest.mark.parametrize("name", ["uh_ritual", "arcada", "mic-cis"])
def test_wnut_scores_as_its_bio_files(write, shared, name):
    folder = shared / "data/wnut17"
    assert_json_scores_as_bio(write, folder / f"{name}.conll", folder / "gold.conll")


def test_alternatives_among_tags_score_as_in_columns(write, corpora):
    hyp, ref = corpora / "entities/alternatives.conll", corpora / "entities/reference.conll"
    blocks = (map(str.split, own.split("\n")) for own in hyp.read_text().strip().split("\n\n"))
    records = [
        dict(zip(["tokens", "ner_tags"], zip(*own, strict=True), strict=True)) for own in blocks
    ]
    assert (
        score(write("f", lines(*records)), ref).layers["span"].f == score(hyp, ref).layers["span"].f
    )


def test_folders_score_as_their_concatenation(write, corpora):
    hyp, ref = (as_records(corpora / f"entities/{x}.conll") for x in ("hasty", "reference"))
    for side, scores in ((hyp, [0.4, 0.35, 0.25]), (ref, [1, 0, 0])):
        side.append({"text": "Nothing here.", "label": []})
        for record in side:
            record["cats"] = dict(zip("xyz", scores, strict=True))
    hyp[0]["cats"]["y"] = 0.9
    whole = assert_cuts_change_nothing(write, list(map(lines, hyp)), list(map(lines, ref)), 0)
    assert counts(whole, "item") == (0, 1, 7)


@pytest.mark.parametrize("seed", range(5))
def test_every_label_counts(seed):
    rng = random.Random(seed)
    _, record = rng.choice(DIALECTS)
    changed = json.loads(json.dumps(record).replace(rng.choice(["PER", "LOC"]), "OTHER"))
    assert counts(score_spans(hyp=[changed], ref=[record])) == (1, 2, 2)


def test_the_public_exports_serve_every_command(shared):
    folders = (shared / "data/projects" / x for x in ("doccano", "prodigy", "label-studio"))
    paths = [path for folder in folders for path in sorted(folder.iterdir())]
    assert len(paths) == 9
    for path in paths:
        assert [x for x in validate(path) if x.severity == "error"] == []
        assert all(layer.f.best == 1 for layer in score(path, path).layers.values()), path
        assert explain(path, path)
        assert len(campaign({"a": path, "b": path}, ref=path, resamples=5).systems) == 2


def test_a_prodigy_task_with_spans_and_no_option_rates_only_the_spans(write):
    tasks = [
        {"text": f"{TEXT} {n}", "spans": OBJECTS, "accept": accept, "answer": "accept"}
        | {"_annotator_id": who}
        for n, who, accept in [(1, "a", ["x"]), (1, "b", ["x"]), (2, "a", ["y"]), (2, "b", [])]
    ]
    layers = agree([write("f", lines(*tasks))]).to_dict()["layers"]
    assert {name: own["pairs"][0]["units"] for name, own in layers.items()} == {
        "span": 2,
        "item": 1,
    }


@pytest.mark.parametrize(
    ("lead", "shift", "span_shift", "says"),
    [
        ("😀😀 ", 2, 2, "UTF-16 units, as the tokens show"),
        ("é ", 1, 1, "UTF-8 bytes, as the tokens show"),
        ("a\r\n", -1, -1, "CRLF line break as one character, as the tokens show"),
        ("😀😀 ", 2, 0, None),
        ("😀😀 ", 0, 0, None),
    ],
)
def test_tokens_show_how_offsets_count(lead, shift, span_shift, says):
    text, at = lead + TEXT, len(lead)
    tokens = [
        {"text": TEXT[start:end], "start": at + start + shift, "end": at + end + shift}
        for start, end in [(0, 3), (4, 9)]
    ]
    span = {"start": at + span_shift, "end": at + 9 + span_shift, "label": "PER"}
    task = {"text": text, "tokens": tokens, "spans": [span], "answer": "accept"}
    result = score_spans(hyp=[task], ref=[{"text": text, "label": [[at, at + 9, "PER"]]}])
    assert counts(result) == (1, 1, 1)
    assert says in " ".join(result.warnings) if says else not result.warnings


def test_a_document_with_spans_and_no_category_rates_only_the_spans(tmp_path):
    for name, second in (("a", []), ("b", ["q"])):
        records = [
            {"text": f"text {n}", "entities": [[0, 4, "X"]], "cats": cats}
            for n, cats in enumerate([["p"], second, ["q"]])
        ]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    result = agree(tmp_path)
    assert (result.layers["item"].units, result.layers["item"].alpha.best) == (2, 1)
    assert result.layers["span"].units == 3
    assert "only its spans and relations are rated" in result.warnings[0]
    assert agree(tmp_path, sets="all").layers["item"].units == 3


def test_prodigy_tasks_that_ask_different_things_stay_apart(write):
    def agreement(key, *questions):
        tasks = [
            {"text": TEXT, "_task_hash": n, "_annotator_id": who, key: questions[n]}
            | {"accept": [answer], "answer": "accept"}
            for who, n, answer in [("a", 0, 1), ("a", 1, 2), ("b", 1, 2), ("b", 0, 0)]
        ]
        result = agree([write("f", lines(*tasks))])
        (pair,) = result.to_dict()["layers"]["item"]["pairs"]
        return pair["units"], pair["f"]["best"], " ".join(result.warnings)

    assert agreement("question", "Fluent?", "True?") == (2, 0.5, "")
    assert "differ in 'html', but count as one" in agreement("html", "Fluent?", "True?")[2]
    options = [{"id": n} for n in range(3)]
    shuffled = agreement("options", options, options[::-1])[2]
    assert "twice" in shuffled
    assert "differ in" not in shuffled


def test_validate_lists_the_faults_of_every_stage(write):
    faulty = [
        '{"text": "b",',
        '{"text": "c", "label": [[0, 9, "X"]]}',
        '{"text": "d", "label": [], "label": []}',
        '{"text": "e", "label": [[0, "1", "X"]]}',
        '{"text": "f", "label": [[1, 0, "X"]]}',
    ]
    path = write("f", lines(PLAIN) + "\n".join(faulty))
    assert [x.line for x in validate(path) if x.severity == "error"] == [2, 3, 4, 5, 6]
    with pytest.raises(InputError, match=r"f:2: .*4 more"):
        read(path)


@pytest.mark.parametrize(("label", "layer"), [(PLAIN["label"], "span"), (["x"], "item")])
@pytest.mark.parametrize(
    "blank",
    [{"text": TEXT, "label": []}, {"data": {"text": TEXT}, "annotations": [{"result": []}]}],
)
def test_a_file_that_marks_nothing_adds_no_layer(write, blank, label, layer):
    empty, full = write("a", lines(blank)), write("b", lines({"text": TEXT, "label": label}))
    for result in (score(empty, full), score(full, empty), agree([empty, full])):
        assert list(result.layers) == [layer]
    assert counts(score(empty, full), layer) == (0, 0, len(label))


@pytest.mark.parametrize(("end", "warnings"), [(3, 1), (4, 0)])
def test_a_span_that_cuts_off_an_accent_is_told(write, end, warnings):
    problems = validate(write("f", lines({"text": "Zoe\u0308 left", "label": [[0, end, "PER"]]})))
    assert ["from its accent" in own.message for own in problems] == [True] * warnings
