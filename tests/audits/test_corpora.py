"""`consistency` on annotations: what the objects and their attributes are."""

import json
import random
from collections import Counter, defaultdict

import pytest
from seeds import seeds

import roughevalkit
from roughevalkit import OptionError


def conflicts(source, layer, **options):
    """By the values of each conflict, its labels and their counts."""
    slips = roughevalkit.consistency(source, layers=layer, **options).layers[layer].slips
    return {tuple(x.values.values()): {own.label: own.count for own in x.labels} for x in slips}


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def random_sentences(rng):
    """Each is its words, and its spans as (start, end, label)."""
    for _ in range(rng.randint(2, 8)):
        words, spans, at = rng.choices(["a", "A", "bb", "c"], k=rng.randint(1, 7)), [], 0
        while (at := at + rng.randint(0, 3)) < len(words):
            end = min(len(words), at + rng.choice([1, 1, 2, 3]))
            spans.append((at, end, rng.choice(["PER", "LOC"])))
            at = end
        yield words, spans


def as_columns(sentences):
    text = ""
    for words, spans in sentences:
        tags = {n: "BI"[n > a] + f"-{label}" for a, b, label in spans for n in range(a, b)}
        text += "".join(f"{word}\t{tags.get(n, 'O')}\n" for n, word in enumerate(words)) + "\n"
    return text


def as_doccano(sentences):
    def record(number, words, spans):
        starts = [len(" ".join([*words[:n], ""])) for n in range(len(words) + 1)]
        marks = [[starts[a], starts[b] - 1, label] for a, b, label in spans]
        return {"id": number, "text": " ".join(words), "label": marks}

    return jsonl(*(record(number, *own) for number, own in enumerate(sentences)))


def classes_by_definition(sentences, given, fold):
    sentences = [([w.lower() if fold else w for w in words], spans) for words, spans in sentences]
    phrases = {tuple(words[a:b]) for words, spans in sentences for a, b, _ in spans}
    classes = defaultdict(Counter)
    for words, spans in sentences:
        unmarked = [
            (a, b, "(no label)")
            for b in range(len(words) + 1)
            for a in range(b)
            if tuple(words[a:b]) in phrases and not any(x <= a and b <= y for x, y, _ in spans)
        ]
        word = defaultdict(str, enumerate(words))
        for a, b, label in spans + unmarked:
            values = {"previous2": word[a - 2], "previous": word[a - 1], "next": word[b]}
            values["words"] = " ".join(words[a:b])
            classes[tuple(values[name] for name in given)][label] += 1
    return classes


@pytest.mark.parametrize(("writer", "ending"), [(as_columns, "conll"), (as_doccano, "jsonl")])
def test_spans_and_their_unmarked_occurrences_in_a_file_and_in_a_folder(write, writer, ending):
    for seed in seeds(20):
        rng = random.Random(seed)
        sentences = [(["c"], [(0, 1, "PER")]), *random_sentences(rng)]
        given = rng.choice([["words"], ["previous", "words"], ["previous2", "next"]])
        classes = classes_by_definition(sentences, given, seed % 2)
        whole = write(f"whole.{ending}", writer(sentences))
        write(f"parts/1.{ending}", writer(sentences[:2]))
        folder = write(f"parts/2.{ending}", writer(sentences[2:])).parent
        for source in (whole, folder):
            options = {"given": given, "fold_words": bool(seed % 2)}
            found = roughevalkit.consistency(source, **options).layers["span"]
            assert found.objects == sum(own.total() for own in classes.values())
            assert found.classes == len(classes)
            assert found.majority == sum(max(own.values()) for own in classes.values())
            wanted = {values: own for values, own in classes.items() if len(own) > 1}
            assert conflicts(source, "span", **options) == wanted


def test_each_place_has_its_own_line_and_words(corpora):
    path = corpora / "audit/entities.conll"
    lines = path.read_text().split("\n")
    rows = roughevalkit.consistency(path, examples=None).to_frame()
    assert len(rows) == 6
    for row in rows.to_dict("records"):
        assert row["passage"][row["start"] : row["end"]] == row["given words"]
        assert lines[row["line"] - 1].split()[0] == row["given words"].split()[0]


def test_the_likeliest_slips_come_first(write):
    counts = {"even": (2, 2), "rare": (9, 1), "small": (2, 1), "large": (4, 2)}
    text = "".join(f"{w}\tNN\n\n" * a + f"{w}\tVB\n\n" * b for w, (a, b) in counts.items())
    assert list(conflicts(write("a.conll", text), "tag")) == [
        ("rare",),
        ("large",),
        ("small",),
        ("even",),
    ]


def test_open_choices_are_explained_and_are_no_slips(corpora, write):
    found = roughevalkit.consistency(corpora / "audit/treebank.conllu", layers="upos")
    assert (found.layers["upos"].open_choices, found.layers["upos"].objects) == (1, 34)
    assert "undecided" in found.notes[0]
    assert ("duck",) not in conflicts(corpora / "audit/treebank.conllu", "upos")
    # An optional span is no label, and no unmarked occurrence either.
    path = write("a.conll", "Kim\tB-PER\n\nKim\tB-PER|O\n\nKim\tB-PER|B-LOC\n")
    span = roughevalkit.consistency(path).layers["span"]
    assert (span.objects, span.conflicts, span.open_places) == (1, 0, 2)


def test_what_all_entries_of_an_n_best_list_say_is_decided(write):
    entry = "# sent_id = 1\nbig\tJJ\nduck\t{}\n\n"
    path = write("a.conll", entry.format("NN") + entry.format("VB") + "big\tRB\nduck\tNN\n")
    assert conflicts(path, "tag") == {("big",): {"JJ": 1, "RB": 1}}


def test_heads_layers_and_the_words_of_a_multiword_token(corpora):
    path = corpora / "audit/treebank.conllu"
    assert conflicts(path, "las", given="words,head_words") == {
        ("up", "put (left)"): {"advmod": 1, "compound": 2}
    }
    assert conflicts(path, "las", given="words,upos") == {}
    table = roughevalkit.read(corpora / "trees/reference.conllu").information_system("las").table
    (row,) = table[table["dependent_words"] == "n't"].to_dict("records")
    assert (row["previous"], row["upos"], row["lemmas"]) == ("do", "PART", "not")


def test_the_other_columns_of_a_columns_file(write):
    path = write("a.conll", "New NNP B-LOC\nYork NNP I-LOC\n\nKim NNP B-PER\nLee NNP I-PER\n")
    assert conflicts(path, "span", given="column2") == {("NNP NNP",): {"LOC": 1, "PER": 1}}


def test_labels_that_all_hold_are_one_object(write):
    labels = [["news", "sport"], ["sport", "news"], ["news"]]
    records = ({"id": n, "text": "A late goal", "label": own} for n, own in enumerate(labels))
    assert conflicts(write("a.jsonl", jsonl(*records)), "item") == {
        ("A late goal",): {"news": 1, "news + sport": 2}
    }


def test_a_name_is_found_in_a_text_with_no_spaces(write):
    records = {"text": "我住在北京。", "label": [[3, 5, "LOC"]]}, {"text": "北京很大", "label": []}
    assert conflicts(write("a.jsonl", jsonl(*records)), "span") == {
        ("北京",): {"(no label)": 1, "LOC": 1}
    }


def test_an_annotator_misses_nothing_in_a_text_that_they_did_not_see(write):
    def record(number, who, spans):
        return {"id": number, "text": f"Kim ran {number}", "spans": spans, "_annotator_id": who}

    kim = [{"start": 0, "end": 3, "label": "PER"}]
    path = write("a.jsonl", jsonl(record(1, "a", kim), record(1, "b", []), record(2, "a", kim)))
    assert conflicts(path, "span") == {("Kim",): {"(no label)": 1, "PER": 2}}
    assert conflicts(path, "span", given="words,annotator") == {}


def test_a_table_gives_its_columns_and_its_other_layers(write):
    text = "sentence,layer,label,start,end,word\n"
    text += (
        "1,pos,N,0,1,rest\n2,pos,V,0,1,rest\n1,topic,sleep,,,\n2,topic,sleep,,,\n3,pos,V,0,1,go\n"
    )
    path = write("a.csv", text)
    assert conflicts(path, "pos") == {("rest",): {"N": 1, "V": 1}}
    assert conflicts(path, "pos", given="topic") == {("sleep",): {"N": 1, "V": 1}}
    loose = roughevalkit.consistency(path, layers="pos", given="topic", missing_values="any")
    assert loose.layers["pos"].positive == 0


@pytest.mark.parametrize(
    "name",
    "french/reference.xml french/hasty.xml french/hedging.xml readings/grammar.cg "
    "readings/analyser.txt project/export.json json/doccano.jsonl trees/n-best.conllu".split(),
)
def test_every_format_agrees_with_its_information_system(corpora, name):
    read = roughevalkit.read(corpora / name)
    found = roughevalkit.consistency(read, given="previous", examples=None)
    assert found.layers
    for layer, audit in found.layers.items():
        assert audit.objects == sum(own.objects for own in audit.labels.values())
        assert audit.objects - audit.positive == sum(
            len(x.places) for y in audit.slips for x in y.labels
        )
        if not (audit.unmarked or audit.open_choices) and name != "project/export.json":
            assert audit.classes == len(read.information_system(layer).partition("previous"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"given": "word"}, "unknown attribute 'word'; .* have 'words', 'previous', .*'lemmas'"),
        ({"given": "head_words"}, "unknown attribute 'head_words'"),
        ({"given": "upos"}, "cannot hold it"),
        ({"layers": "pos"}, "no layer 'pos'; there are .*'upos'"),
        ({"beta": 0.9, "reducts": True}, "does not go with --reducts"),
        ({"top": -1}, "top is -1"),
        ({"match": "fuzzy"}, "unknown option"),
    ],
)
def test_refusals(corpora, options, message):
    with pytest.raises(OptionError, match=message):
        roughevalkit.consistency(corpora / "audit/treebank.conllu", **{"layers": "upos", **options})


def test_an_information_system_of_all_layers_when_one_is_empty(corpora):
    read = roughevalkit.read(corpora / "poster/reference.xml")
    assert "relation" in read.layers
    assert read.information_system().table["layer"].tolist() == ["chunk"] * 5


def test_a_word_of_a_multiword_token_is_shown_as_that_word(write):
    rest = "\t_\t_\t_\t_\t_\t_\n"
    rows = ["1-2\tdu\t_\t_", "1\tde\t_\tADP", "2\tle\t_\tDET", "3\tpain\t_\tNOUN"]
    path = write("a.conllu", rest.join([*rows, "\n1\tle\t_\tPRON", "\n"]))
    text = str(roughevalkit.consistency(path, layers="upos"))
    assert "line 3  de «le» pain" in text
    assert "line 6  «le»\n" in text


def test_brat_has_an_unmarked_word_in_its_text_and_even_in_a_gap(write):
    write("docs/a.txt", "big\nNew big York\n")
    folder = write("docs/a.ann", "T1\tLOC 4 7;12 16\tNew York\nT2\tSIZE 0 3\tbig\n").parent
    rows = roughevalkit.consistency(folder).to_frame()
    assert rows[["label", "file", "line"]].values.tolist() == [
        ["(no label)", str(folder / "a.txt"), 2],
        ["SIZE", str(folder / "a.ann"), 2],
    ]


def test_a_file_that_lacks_a_layer_or_a_column_is_named(write):
    wide, narrow = write("1.conll", "Kim NNP B-PER\n"), write("2.conll", "Kim B-LOC\n")
    (warning,) = roughevalkit.consistency([wide, narrow], given="column2").warnings
    assert "2.conll: has no 'column2'" in warning
    found = roughevalkit.consistency([wide, write("3.conll", "Kim NNP\n")], layers="span")
    assert "3.conll: has no layer 'span'" in found.warnings[0]


def test_a_document_with_no_relation_gets_no_warning(write):
    for name, more in ("a", "R1\tknows Arg1:T1 Arg2:T2\n"), ("b", ""):
        write(f"docs/{name}.txt", "Kim Lee")
        folder = write(f"docs/{name}.ann", "T1\tPER 0 3\tKim\nT2\tPER 4 7\tLee\n" + more).parent
    found = roughevalkit.consistency(folder)
    assert (found.layers["relation"].objects, found.warnings) == (1, ())


def test_the_default_layers_are_those_that_the_attributes_fit(corpora):
    path = corpora / "audit/treebank.conllu"
    assert list(roughevalkit.consistency(path, given="words,head_words").layers) == ["las"]
    assert "upos" not in roughevalkit.consistency(path, given="UPOS").layers


def test_the_attributes_may_come_from_a_generator(corpora):
    found = roughevalkit.consistency(corpora / "audit/entities.conll", given=iter(["next"]))
    assert found.layers["span"].given == ("next",)


def test_a_table_has_no_words_to_fold(write):
    with pytest.raises(OptionError, match="needs a text"):
        roughevalkit.consistency(write("a.csv", "sentence,label,words\n1,A,X\n"), fold_words=True)


def test_a_frame_with_no_conflict_has_the_same_columns(corpora):
    some, none = (
        roughevalkit.consistency(corpora / "audit/entities.conll", top=top).to_frame()
        for top in (1, 0)
    )
    assert (len(none), list(none)) == (0, list(some))


def test_a_task_of_label_studio_is_named_with_its_annotator(write):
    span = {"start": 0, "end": 3, "labels": ["PER"]}
    result = [{"from_name": "label", "to_name": "text", "type": "labels", "value": span}]
    work = [{"completed_by": 2, "result": result}]
    path = write(
        "a.json", json.dumps([{"id": 77, "data": {"text": "Kim Kim"}, "annotations": work}])
    )
    assert "line 1, annotator 2 77" in " ".join(str(roughevalkit.consistency(path)).split())
