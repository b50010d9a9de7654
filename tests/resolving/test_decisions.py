"""The loop from `agree --disputes` over a spreadsheet to `resolve --decisions`."""

import csv
import io

import pytest

import roughevalkit
from roughevalkit import InputError, OptionError
from roughevalkit.render.agreement_disputes import disputes_csv

RATINGS = "item,ann,bo,cy\n1,cat,cat,dog\n2,fox,dog,dog\n3,café,кот,кот\n4,cat,cat,cat\n"


def disputes(given, **options):
    text = disputes_csv(roughevalkit.agree(given, resamples=0, **options))
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def saved(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding, "replace")


@pytest.fixture
def decide(write, tmp_path):
    """Fill in decisions by document, and give the gold's labels by document, and the warnings."""

    def run(cells, edit=lambda rows: rows, later=RATINGS, saving=(), **options):
        rows = disputes(write("ratings.csv", RATINGS), wide=True)
        rows = edit([row | {"decision": cells.get(row["document"], "")} for row in rows])
        decisions, gold = write("disputes.csv", saved(rows, *saving)), tmp_path / "gold.csv"
        ratings = write("ratings.csv", later)
        done = roughevalkit.resolve(ratings, gold, wide=True, decisions=decisions, **options)
        items = roughevalkit.read(gold).items()
        return items.groupby("sentence")["label"].agg(lambda x: "|".join(sorted(x))).tolist(), done

    return run


def test_a_decision_overrides_the_vote(decide):
    labels, done = decide({"1": "B"})
    assert labels == ["dog", "dog", "кот", "cat"]
    assert (done.layers["item"].decided, done.layers["item"].picked) == (1, 2)


@pytest.mark.parametrize("cell", ["A B", "a,b", "B+A", "A; B", "A or B", "A|B", "cat; dog"])
def test_several_alternatives_stay_acceptable(decide, cell):
    assert decide({"1": cell})[0][0] == "cat|dog"


@pytest.mark.parametrize("cell", ["b", " B ", "B: dog", "dog", "Dog"])
def test_ways_to_name_one(decide, cell):
    assert decide({"1": cell})[0][0] == "dog"


def test_what_nobody_settled_stays_open(decide, write, tmp_path):
    labels, done = decide({"1": "B"}, decide_at=1)
    assert labels == ["dog", "dog|fox", "café|кот", "cat"]
    assert done.layers["item"].open == 2
    system = write("system.csv", "sentence,label\n1,dog\n2,dog\n3,owl\n4,cat\n")
    result = roughevalkit.score(system, tmp_path / "gold.csv", ref_alternatives="uncertain")
    f = result.layers["item"].f
    assert (f.worst, f.expected, f.best) == pytest.approx((2 / 4, (2 + 2 / 3) / 4, 3 / 4))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252", "mac-roman"])
def test_the_file_survives_a_spreadsheet(decide, delimiter, encoding):
    def edit(rows):
        rows = sorted(rows, key=lambda row: row["id"], reverse=True)
        return [{"my note": "asked Bo; see, “guide”", **row} for row in rows]

    labels, done = decide({"1": "B", "3": "B"}, edit, saving=(delimiter, encoding))
    assert labels == ["dog", "dog", "café", "cat"]
    assert done.warnings == ()


def test_a_decision_follows_its_alternative_when_the_letters_move(decide):
    later = RATINGS.replace("1,cat,cat,dog", "1,cat,dog,dog")
    assert decide({"1": "A"}, later=later)[0][0] == "cat"


def test_a_new_alternative_gets_a_warning(decide):
    labels, done = decide({"1": "B"}, later=RATINGS.replace("1,cat,cat,dog", "1,cat,owl,dog"))
    assert labels[0] == "dog"
    assert "gained an alternative" in done.warnings[0]


@pytest.mark.parametrize(
    ("cell", "row", "message"),
    [
        ("B", "1,cat,cat,owl", "'dog': is no longer an alternative"),
        ("B", "1,cat,cat,cat", "no such dispute"),
        ("C", "1,cat,cat,dog", "names no alternative"),
        ("owl", "1,cat,cat,dog", "names no alternative"),
    ],
)
def test_a_decision_that_does_not_fit_is_an_error(decide, tmp_path, cell, row, message):
    with pytest.raises(InputError, match=rf"disputes.csv:2: .*{message}"):
        decide({"1": cell}, later=RATINGS.replace("1,cat,cat,dog", row))
    assert not (tmp_path / "gold.csv").exists()


def test_one_dispute_decided_in_two_ways_is_an_error(decide):
    with pytest.raises(InputError, match="decided in another way on line 2"):
        decide({"1": "A"}, lambda rows: [*rows, rows[0] | {"decision": "B"}])


def test_a_later_version_is_refused(decide):
    with pytest.raises(InputError, match="disputes-2"):
        decide({"1": "A"}, lambda rows: [row | {"format": "disputes-2"} for row in rows])


def test_rows_without_their_alternatives_get_a_warning(decide):
    labels, done = decide({"1": "B"}, lambda rows: [{"id": rows[0]["id"], "decision": "B"}])
    assert labels[0] == "dog"
    assert "lists no alternatives" in done.warnings[0]


def test_the_order_of_the_annotators_does_not_matter_to_a_decision(write, tmp_path):
    files = [
        write(f"{name}.conll", f"Ana {first}\nSilva {second}\nleft O\n")
        for name, first, second in [("a", "B-PER", "I-PER"), ("b", "O", "O"), ("c", "O", "O")]
    ]
    (row,) = disputes(files)
    decisions = write("disputes.csv", saved([row | {"decision": "B"}]))
    roughevalkit.resolve(files[::-1], tmp_path / "gold.conll", decisions=decisions)
    assert (tmp_path / "gold.conll").read_bytes() == files[0].read_bytes()


def test_the_saved_disputes_file_still_fits_the_sample(corpora, write, tmp_path):
    text = (corpora.parent / "tests/saved/disputes-1.csv").read_text().replace(",,A:", ",B,A:")
    export, gold = corpora / "project/export.json", tmp_path / "gold.csv"
    done = roughevalkit.resolve(export, gold, decisions=write("disputes.csv", text))
    assert [own.decided for own in done.layers.values()] == [9, 2]
    assert "The Harbour Trust" in gold.read_text()


def test_a_format_with_no_choices_cannot_keep_two(corpora, tmp_path):
    project = corpora / "project"
    with pytest.raises(OptionError, match=r"label-studio holds no choices.*\.jsonl"):
        roughevalkit.resolve(
            project / "export.json", tmp_path / "gold.json", decisions=project / "decisions.csv"
        )
