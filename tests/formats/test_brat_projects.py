"""A brat project has a folder for each annotator; a corpus may have subfolders too."""

import json

import pytest

from roughevalkit import agree, campaign, explain, read, score

KIM, ANN = "Kim met Bob in Riga.", "Ann left Oslo today."


@pytest.fixture
def brat(write, tmp_path):
    def folder(name, documents):
        for path, (text, is_marked) in documents.items():
            write(f"{name}/{path}.txt", text)
            write(f"{name}/{path}.ann", f"T1\tP 0 3\t{text[:3]}\n" * is_marked)
        return tmp_path / name

    return folder


@pytest.fixture
def project(brat):
    first = {f"{who}/1": (KIM, True) for who in "abc"}
    return brat("project", first | {"a/2": (ANN, True), "b/2": (ANN, False)})


@pytest.fixture
def system(write):
    records = ({"id": n, "text": x, "label": [[0, 3, "P"]]} for n, x in enumerate((KIM, ANN), 1))
    return write("system.jsonl", "\n".join(map(json.dumps, records)))


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_project_reads_as_if_each_folder_were_an_alternative(project, system, is_folder):
    a, b, c = (project / who for who in "abc")
    hyp = b if is_folder else system
    found = score(hyp, project)
    assert found.to_dict() == score(hyp, a, alt_ref=[b, c]).to_dict()
    assert [x.source for x in found.inputs if x.side == "reference"] == list(map(str, (a, b, c)))
    assert score(project, hyp).to_dict() == score(a, hyp, alt_hyp=[b, c]).to_dict()
    assert explain(hyp, project).items.equals(explain(hyp, a, alt_ref=[b, c]).items)
    systems = {"one": hyp, "other": c}
    wanted = campaign(systems, a, alt_ref=[b, c], resamples=20).to_dict()
    together = campaign(systems, project, resamples=20).to_dict()
    # The command for more examples names the reference as it was given.
    for own in (*wanted["examples"].values(), *together["examples"].values()):
        del own["command"]
    assert together == wanted


def test_a_project_that_is_read_names_its_annotators(project, system):
    annotations = read(project)
    assert annotations.sentences == 2
    assert sorted(annotations.items()["annotator"]) == ["a", "a", "b", "c"]
    assert score(system, annotations).layers == score(system, project).layers


@pytest.mark.parametrize(
    "documents",
    [
        {"news/1": (KIM, True), "web/1": (ANN, True)},
        {"train/1": (KIM, True), "test/1": (KIM, True)},
    ],
)
def test_the_parts_of_a_corpus_are_no_annotators(brat, system, documents):
    corpus = brat("corpus", documents)
    for hyp in (system, brat("copy", documents)):
        refs = [x for x in score(hyp, corpus).inputs if x.side == "reference"]
        assert [(x.source, x.sentences) for x in refs] == [(str(corpus), 2)]


def test_two_projects_pair_by_their_paths(project):
    assert [x.sentences for x in score(project, project).inputs] == [5, 5]


def test_a_text_with_no_annotations_gets_one_warning(project, write):
    write("project/c/2.txt", ANN)
    for result in (agree(project, resamples=0), score(project / "a", project)):
        (warning,) = result.warnings
        assert "has no .ann beside it" in warning
