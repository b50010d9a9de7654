"""Tables that `resolve` writes, from tables and from the other formats."""

import codecs
import csv
import gzip
import json
import random

import pandas as pd
import pytest
from click.testing import CliRunner
from resolution_checks import MEASURES, check_bound, check_open, check_top

import roughevalkit
from roughevalkit import resolve, score
from roughevalkit.cli import main

HEADER = "sentence,layer,label,start,end,choice,alternative,weight\n"


@pytest.fixture
def resolved(write, tmp_path):
    """The text that some tables resolve to, and the warnings."""

    def run(*tables, out="out.csv", end=".csv", **options):
        files = [write(f"in{n}{end}", table) for n, table in enumerate(tables)]
        done = resolve(files, tmp_path / out, **options)
        return (tmp_path / out).read_bytes().decode(), "\n".join(done.warnings)

    return run


def random_table(rng, choices, repeats=True):
    every = [f"{label},{n},{n + size}" for label in "AB" for n in range(4) for size in (1, 2)]

    def item():
        return rng.choice(every) if repeats else unused.pop()

    rows = ["s0,x,A,0,1,,,", "s0,y,A,0,1,,,"]
    for sentence in rng.sample(["s1", "s2", "s3"], rng.randint(2, 3)):
        unused = rng.sample(every, len(every))
        rows += [f"{sentence},{rng.choice('xxy')},{item()},,," for _ in range(rng.randrange(3))]
        for choice in range(rng.randrange(3) * choices):
            for alternative in range(rng.randint(1, 3)):
                marks = f"c{choice},a{alternative},{rng.random() + 0.1}"
                own = [f"{rng.choice('xxy')},{item()}" for _ in range(rng.randrange(3))]
                rows += [f"{sentence},{cells},{marks}" for cells in own or [",,,"]]
    return HEADER + "\n".join(rows) + "\n"


def random_case(write, seed):
    rng = random.Random(seed)
    # Among several files, an item in two choices of one may stand twice in one alternative.
    tables = [random_table(rng, seed % 3 < 2, seed % 3 != 1) for _ in range(3 if seed % 3 else 1)]
    files = [write(f"h{n}.csv", table) for n, table in enumerate(tables)]
    options = {"alt_weights": (1, 1.3, 1.7), "absent": "nothing"} if seed % 3 else {}
    return files, write("ref.csv", random_table(rng, seed % 2)), options


@pytest.mark.parametrize("seed", range(0, 42, 7))
def test_bounds_and_open_choices_score_as_the_inputs(write, tmp_path, seed):
    files, ref, options = random_case(write, seed)
    out, kind = (
        tmp_path / ("out.csv", "out.tsv")[seed // 6 % 2],
        ("accept", "uncertain")[seed // 2 % 2],
    )
    bound = ("best", "worst")[seed // 21]
    check_bound(files, ref, out, "x", bound, MEASURES[seed // 4 % 3], ref_alternatives=kind)
    check_open(files, ref, out, ["x", "y"], **options)


def test_the_vote_scores_top(write, tmp_path):
    def run(seed):
        files, ref, options = random_case(write, seed)
        return check_top(files, ref, tmp_path / "out.csv", "x", **options)

    assert sum(map(run, range(6))) >= 5


def shared_case(write, tmp_path, case, measures):
    words = [word for word in case["options"] if word != "--unlabelled"]
    options = {a[2:].replace("-", "_"): b for a, b in zip(words[::2], words[1::2], strict=True)}
    options["unlabelled"] = "--unlabelled" in case["options"]
    files, ref = [write("hyp.csv", case["hyp"])], write("ref.csv", case["ref"])
    out, layers = tmp_path / "out.csv", list(score(files[0], ref).layers)
    for layer in layers:
        for measure in measures:
            for bound in ("best", "worst"):
                check_bound(files, ref, out, layer, bound, measure, **options)
    return files, ref, out, layers, options


def test_a_sample_of_the_shared_cases(write, tmp_path, shared):
    for line in (shared / "cases/bounds.jsonl").read_text().splitlines()[::70]:
        files, ref, out, layers, _ = shared_case(write, tmp_path, json.loads(line), ["f"])
        check_top(files, ref, out, layers[0])
        check_open(files, ref, out, layers)


ODD = (
    'sep=;\nMy title;;\n"Sentence"; Label ;start;end;note;;weight\n'
    's1;"a;b";0;1,0;"two\nlines";7;0,5\n\n;;;;;;\n"Sentence"; Label ;start;end;note;;weight\n'
    "s2; =x ;3;4\ns2;=x;3;4;again;;;;\ns1;é;2;3;;;"
)


@pytest.mark.parametrize(
    "data",
    [
        ODD.encode(),
        codecs.BOM_UTF8 + ODD.replace("\n", "\r\n").encode(),
        ODD.encode("utf-16"),
        b'sentence\tlabel\n1\t"\n2\t"a""b"\n\n',
        b"sentence,label,choice,weight\n1,a,,\n",
        b"sentence,label\n",
    ],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_a_table_with_no_choice_comes_back(write, tmp_path, data, copies):
    resolve([write(f"{n}.csv", data) for n in range(copies)], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == data


def test_the_corpus(corpora, tmp_path):
    out = tmp_path / "out.csv"
    resolve(corpora / "table/reference.csv", out)
    assert out.read_bytes() == (corpora / "table/reference.csv").read_bytes()
    resolve(corpora / "table/hypothesis.csv", out)
    assert (
        out.read_text() == "sentence,label,start,end\ns1,person,0,2\ns1,place,5,6\ns2,place,3,5\n"
    )


def test_another_extension_changes_the_delimiter(resolved):
    assert resolved(ODD, out="out.tsv")[0] == (
        "My title\t\t\nSentence\t Label \tstart\tend\tnote\t\tweight\n"
        's1\ta;b\t0\t1.0\t"two\nlines"\t7\t0.5\n\n\t\t\t\t\t\t\n'
        "Sentence\t Label \tstart\tend\tnote\t\tweight\n"
        "s2\t =x \t3\t4\t\t\t\ns2\t=x\t3\t4\tagain\t\t\ns1\té\t2\t3\t\t\t"
    )
    assert (
        resolved('sentence\tlabel\n1\t"\n2\t,\n', end=".tsv")[0]
        == 'sentence,label\n1,""""\n2,","\n'
    )


def test_rows_of_other_files_go_next_to_their_sentence(resolved):
    first = 'sentence;label;start;end;note\n1;"A";2;3;mine\n1;"A";6;7;lost\n2;"B";0;1;kept\n'
    other = "end,start,label,sentence,note,by\n1,0,=a;b,1,x,\n3,2,A,1,y,\n"
    other += "5,4,C,1,z,me\n1,0,B,2,,\n1,0,D,3,,\n"
    text, warnings = resolved(first, other, other, ignore=["note", "by"])
    assert text == (
        'sentence;label;start;end;note\n1;"=a;b";0;1;x\n1;"A";2;3;mine\n1;"C";4;5;z\n'
        '2;"B";0;1;kept\n3;"D";0;1;\n'
    )
    assert "column by is not written" in warnings.replace("'", "")


def test_columns_are_added_where_a_pick_needs_them(resolved):
    other = "sentence,layer,label,start,end\n1,item,A,0,1\n1,role,B,2,4\n"
    text, _ = resolved("sentence,label,start\n1,A,0\n", other, other)
    assert text == "sentence,label,start,layer,end\n1,A,0,item,1\n1,B,2,role,4\n"


def test_an_open_choice_has_its_weights_in_the_files_manner(resolved):
    tables = [f"sentence;label;start;end\r\n1;{label};0;1\r\n2;Z;0;1\r\n" for label in "AAB"]
    text, _ = resolved(*tables, "sentence,label,start,end\n2,Z,0,1\n", decide_at=0.6)
    assert text.split("\r\n") == [
        "sentence;label;start;end;choice;weight",
        "1;A;0;1;c1;0,5",
        "1;B;0;1;c1;0,25",
        "1;;;;c1;0,25",
        "2;Z;0;1;;",
        "",
    ]


def test_a_repeat_keeps_a_choice_of_its_own(resolved):
    text, _ = resolved("sentence,label,choice,weight\n1,a,,\n1,a,c,2\n1,b,c,1\n")
    assert text == "sentence,label,choice,weight\n1,a,,\n1,a,c1,\n"


def test_a_sentence_with_nothing_picked_is_counted(resolved):
    text, warnings = resolved("sentence,label,choice,weight\n1,a,c,1\n1,,c,2\n2,b,,\n")
    assert text == "sentence,label\n2,b\n"
    assert "gets no row" in warnings


def test_competing_rows_lose_their_weights(resolved):
    table = "sentence,label,weight\n1,a,0.2\n1,b,0.8\n2,c,0.9\n"
    assert resolved(table)[0] == table
    assert resolved(table, compete="sentence")[0] == "sentence,label\n1,b\n2,c\n"


def test_spellings_stay_and_the_map_is_applied(resolved):
    tables = ["sentence,label\n1.0,Cat\n2.0,x\n3.0,Pup\n"] + [
        "sentence,label\n1,CAT\n2,Fox\n3,dog\n"
    ] * 2
    text, _ = resolved(*tables, ignore_case=True, label_map={"pup": "dog"})
    assert text == "sentence,label\n1.0,Cat\n2.0,Fox\n3.0,dog\n"
    wide = "id,a,b,c\n1,x,Cat,CAT\n"
    assert resolved(wide, wide=True, ignore_case=True)[0] == "sentence,label\n1,Cat\n"


def test_tabs_and_line_breaks_in_tsv(write, tmp_path):
    other = 'sentence,label\n1,""""\n2,"a\tb"\n3,"c\nd"\n'
    files = [write("a.tsv", 'sentence\tlabel\n1\t"\n'), write("b.csv", other)]
    resolve(files, tmp_path / "out.tsv")
    assert list(roughevalkit.read(tmp_path / "out.tsv").items()["label"]) == ['"', "a\tb", "c\nd"]
    with pytest.raises(roughevalkit.OptionError, match="line break"):
        resolve(write("c.csv", 'sentence,label\n1,"a\nb\tc"\n'), tmp_path / "out.tsv")


def test_rating_tables_give_a_plain_table(resolved):
    long = (
        "photo;who;answer;text;time\n1;a;cat;Hi, you;1\n1;b;cat|dog;Hi, you;2\n"
        "2;a;NA;Bye;3\n2;b;fox;Bye;4\n"
    )
    names = {"photo": "sentence", "answer": "label"}
    text, warnings = resolved(long, rename=names, annotators="who", separator="|", na="NA")
    assert text == 'sentence,label,text\n1,cat,"Hi, you"\n2,fox,Bye\n'
    assert "time is no part of a rating, and is not written" in warnings.replace("'", "")
    wide = "id,text,a,b,c,d\n7,Hi,x,y,y,y\n8,Bye,x,y,,\n"
    assert resolved(wide, wide=True, ignore=["text"], decide_at=0.6)[0] == (
        "sentence,label,text,choice,alternative,weight\n7,y,Hi,,,\n8,x,Bye,c1,,0.5\n8,y,Bye,c1,,0.5\n"
    )
    sets = resolved("sentence,label\n1,a|b\n", separator="|", sets="all")[0]
    assert sets == "sentence,label\n1,a\n1,b\n"


def test_ratings_in_memory(tmp_path):
    out = tmp_path / "out.csv"
    resolve([["a", "b", "b"], [1, 1.0, None], ["-x", None, None]], out)
    assert out.read_text() == "sentence,label\n1,b\n2,1\n3,-x\n"
    frames = [pd.DataFrame({"sentence": [5], "label": [x], "start": 1, "end": 3}) for x in "abb"]
    resolve(frames, out)
    assert out.read_text() == "sentence,label,start,end\n5,b,1,3\n"


def test_folders_and_gzip(write, tmp_path):
    for who, label in zip("abc", "xyy", strict=True):
        write(f"{who}/one.csv.gz", gzip.compress(f"sentence;label\n1;{label}\n".encode()))
        write(f"{who}/two.csv", "sentence,label\n1,z\n")
    folders = [tmp_path / who for who in "abc"]
    resolve(folders, tmp_path / "gold")
    assert gzip.decompress((tmp_path / "gold/one.csv.gz").read_bytes()) == b"sentence;label\n1;y\n"
    resolve(folders, tmp_path / "all.csv")
    assert (tmp_path / "all.csv").read_text() == "sentence,label\none:1,y\ntwo:1,z\n"


def test_decisions(write, tmp_path):
    files = [write(f"{n}.csv", f"sentence,label\n1,{x}\n2,{x}\n") for n, x in enumerate("aab")]
    CliRunner().invoke(main, ["agree", *map(str, files), "--disputes", str(tmp_path / "d.csv")])
    disputes = pd.read_csv(tmp_path / "d.csv", dtype=str)
    disputes["decision"] = disputes["document"].map({"1": "B"})
    disputes.to_csv(tmp_path / "d.csv", index=False)
    resolve(files, tmp_path / "out.csv", decisions=tmp_path / "d.csv")
    assert (tmp_path / "out.csv").read_text() == "sentence,label\n1,b\n2,a\n"


@pytest.mark.parametrize(
    ("hyp", "ref", "options"),
    [
        ("entities/alternatives.conll", "entities/reference.conll", {}),
        ("french/hedging.xml", "french/reference.xml", {"arguments": "as-written"}),
        ("readings/reference.txt", "readings/reference.cg", {"layers": "reading"}),
        ("trees/n-best.conllu", "trees/reference.conllu", {"layers": ["las", "upos"]}),
        ("json/tagger.jsonl", "json/doccano.jsonl", {}),
    ],
)
def test_two_converted_tables_score_as_their_originals(corpora, tmp_path, hyp, ref, options):
    tables = tmp_path / "hyp.csv", tmp_path / "ref.tsv"
    for name, out in zip((hyp, ref), tables, strict=True):
        done = resolve(corpora / name, out, decide_at=1)
        assert sum("holds the items alone" in warning for warning in done.warnings) == 1
    found = score(*tables).layers
    for name, layer in score(corpora / hyp, corpora / ref, **options).layers.items():
        assert found[name].counts == layer.counts
        assert vars(found[name].f) == pytest.approx(vars(layer.f))


def test_converted_sentences_get_unique_ids(write, tmp_path):
    def document(*words):
        own = (f'<E id="s"><Groupe type="GN"><F>{word}</F></Groupe></E>' for word in words)
        return f"<DOCUMENT>{''.join(own)}</DOCUMENT>"

    write("a/x.xml", document("Léa", "Paul"))
    write("b/x.xml", document("Léa", "Paul", "Zoé"))
    for who in "ab":
        write(f"{who}/y.xml", document("Marc"))
    resolve([tmp_path / "a", tmp_path / "b"], tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["sentence"], row["words"]) for row in rows] == [
        ("x:s", "Léa"),
        ("x:s#2", "Paul"),
        ("x:s#3", "Zoé"),
        ("y:s", "Marc"),
    ]


@pytest.mark.parametrize("end", [".conll", ".jsonl"])
def test_an_item_with_no_place_in_the_text_has_no_position(resolved, end):
    def document(words, tags):
        if end == ".jsonl":
            start = " ".join(words).find("Zoé")
            spans = [[start, start + 3, "PER"]] * (start >= 0)
            return json.dumps({"id": 1, "text": " ".join(words), "label": spans})
        return "".join(f"{word} {tag}\n" for word, tag in zip(words, tags, strict=False))

    words = "the old ferry leaves at dawn with all of us".split()
    other = document([*words, "Zoé"], ["O"] * len(words) + ["B-PER"])
    text, warnings = resolved(document(words, ["B-X"] + ["O"] * 9), other, other, end=end)
    (row,) = csv.DictReader(text.splitlines())
    assert (row["label"], row["start"], row["words"]) == ("PER", "", "")
    assert "does not fit the words" in warnings


def test_an_item_that_cuts_a_word_is_counted(resolved):
    other = "New B-LOC\nYork O\nis O\nbig O\n"
    text, warnings = resolved("NewYork O\nis O\nbig B-X\n", other, other, end=".conll")
    assert text == "sentence,layer,label,start,end,words\n1,span,LOC,0,1,NewYork\n"
    assert "does not fit the words" in warnings
