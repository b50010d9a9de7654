"""Which documents of annotators are the same, wherever they keep them."""

import json
import random

import pytest

from roughevalkit import InputError, agree, score

KIM, ANN, NONE = "Kim met Bob in Riga.", "Ann left Oslo today.", "Nothing is here now."


def jsonl(*documents):
    records = ({"id": name, "text": text, "label": [label]} for name, text, label in documents)
    return "".join(json.dumps({k: v for k, v in x.items() if v}) + "\n" for x in records)


def has_warning(result, words):
    return any(words in warning for warning in result.warnings)


@pytest.mark.parametrize("ids", [(1, 2, 3, 4), (None,) * 4, (1, 2, None, None)])
@pytest.mark.parametrize(
    "texts",
    [
        ("I loved it", "I hated it", "I liked it", "I enjoyed it"),
        ("Order 1 was late", "Order 2 was late", "Order 3 was late", "Order 4 was late"),
    ],
)
def test_annotators_documents_do_not_pair_by_resemblance(write, ids, texts):
    documents = list(zip(ids, texts, "xxyy", strict=True))
    files = [write("a.jsonl", jsonl(*documents[:2])), write("b.jsonl", jsonl(*documents[2:]))]
    with pytest.raises(InputError, match="seen by two annotators"):
        agree(files)
    write("a.jsonl", jsonl(*documents[:2], (ids[0] and 5, KIM, "y")))
    write("b.jsonl", jsonl(*documents[2:], (ids[2] and 15, KIM, "y")))
    result = agree(files, resamples=0)
    assert (result.documents, result.layers["item"].units) == (5, 1)


def test_a_hypothesis_with_another_id_does_not_pair_by_resemblance(write):
    ref = write("ref.jsonl", jsonl((1, "Order 1 was late", "x"), (2, KIM, "y")))
    hyp = write("hyp.jsonl", jsonl((13, "Order 3 was late", "x"), (14, KIM, "y")))
    result = score(hyp, ref)
    assert has_warning(result, "resembles one in another file")
    assert has_warning(result, "is not in the reference")


def project(write, tmp_path, files):
    for name, text in files.items():
        write(f"project/{name}", text)
    return agree(tmp_path / "project", resamples=0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", ["ids", "no ids", "ids restart", "spans", "table", "placed"])
def test_folders_agree_as_their_concatenations(write, tmp_path, kind, seed):
    rng = random.Random(seed)
    ending, header = "jsonl", ""
    if kind in ("table", "placed"):
        ending, header = "csv", "sentence,label" + ",start,end" * (kind == "placed") + "\n"

    def line(number, place, label):
        if header:
            return f"s{number},{label}" + ",0,1" * (kind == "placed") + "\n"
        name = {"no ids": None, "ids restart": place + 1}.get(kind, number + 1)
        text = chr(ord("a") + number) * (3 + number) + " " + chr(ord("A") + number) * 9
        return jsonl((name, text, [0, 3, label] if kind == "spans" else label))

    files, whole = {}, []
    for who in "abc":
        work = [(n, rng.choice("xy")) for n in rng.sample(range(12), 9)]
        for part in range(3):
            own = work[3 * part : 3 * part + 3]
            lines = (line(n, place, label) for place, (n, label) in enumerate(own))
            name = f"{who * (seed % 2 and kind != 'placed')}{part}"
            files[f"{who}/{name}.{ending}"] = header + "".join(lines)
        whole.append(write(f"{who}.{ending}", header + "".join(line(n, n, x) for n, x in work)))
    found, wanted = project(write, tmp_path, files), agree(whole, resamples=0)
    assert found.documents == wanted.documents
    assert found.coverage == wanted.coverage
    for name, layer in wanted.layers.items():
        assert found.layers[name].units == layer.units
        assert found.layers[name].f == layer.f
    assert [(x.files, x.sentences) for x in found.inputs] == [(3, 9)] * 3


def test_files_of_different_names_pair_by_their_documents(write, tmp_path):
    files = {f"{who}/batch_{who}.jsonl": jsonl((1, KIM, "x")) for who in "ab"}
    result = project(write, tmp_path, files)
    assert (result.documents, result.layers["item"].units, result.warnings) == (1, 1, ())


def test_brat_documents_of_different_names_pair_by_text(write, tmp_path):
    files = {"a/1.txt": KIM, "a/1.ann": "T1\tP 0 3\tKim\n", "b/one.txt": KIM, "b/one.ann": ""}
    result = project(write, tmp_path, files)
    assert (result.documents, result.warnings) == (1, ())


def test_ids_that_start_anew_in_each_table_do_not_pair_across_files(write, tmp_path):
    short, long = "sentence,label\n1,x\n", "sentence,label\n1,x\n2,y\n"
    files = {"a/1.csv": long, "a/2.csv": short, "b/1.csv": short, "b/2.csv": long}
    result = project(write, tmp_path, files)
    assert (result.documents, result.layers["item"].units) == (4, 2)
    assert has_warning(result, "may be one that another annotator has")


def test_a_sentence_of_columns_in_another_file_gets_a_warning(write, tmp_path):
    one, two, three = (f"{x} B-PER\n{y} O\n\n" for x, y in ("Ax", "By", "Cz"))
    files = {"a/1.bio": one + two, "a/2.bio": three, "b/1.bio": one, "b/2.bio": two + three}
    assert has_warning(project(write, tmp_path, files), "may be one that another annotator has")


def label_studio(text, *annotators):
    result = [{"from_name": "t", "to_name": "text", "type": "choices", "value": {"choices": ["x"]}}]
    done = [{"completed_by": who, "result": result} for who in annotators]
    return json.dumps([{"id": len(text), "data": {"text": text}, "annotations": done}])


def test_exports_of_separate_installs_are_named_by_their_stems(write):
    result = agree([write(f"{who}.json", label_studio(KIM, 1)) for who in "ab"], resamples=0)
    assert result.annotators == ("a", "b")
    assert has_warning(result, "every input names the one annotator")


def test_batches_of_one_project_keep_their_annotators(write):
    files = [write("a.json", label_studio(KIM, 1, 2)), write("b.json", label_studio("Hi", 1, 2))]
    result = agree(files, resamples=0)
    assert (result.annotators, result.documents, result.warnings) == (("1", "2"), 2, ())
