"""Columns files: their tags, their alternatives, and how they are scored."""

import subprocess
import sys

import pytest

from roughevalkit import InputError, OptionError, explain, read, score, validate


@pytest.fixture
def tags(write):
    """A file of one sentence, from its tags."""
    names = iter(range(100))

    def save(text):
        lines = (f"w{n}\t{tag}\n" for n, tag in enumerate(text.split()))
        return write(f"file{next(names)}", "".join(lines))

    return save


def spans(path, **options):
    items = read(path, **options).items().dropna(subset="label")
    return sorted(zip(items.start, items.end, items.label, strict=True))


def counts(result, layer="span"):
    return tuple(vars(result.layers[layer].counts).values())


def bounds(result, layer="span"):
    return result.layers[layer].f.worst, result.layers[layer].f.best


@pytest.mark.parametrize(
    "text",
    [
        "B-X I-X B-X O B-Y",
        "I-X I-X B-X O I-Y",
        "I-X E-X I-X O I-Y",
        "I-X E-X E-X O E-Y",
        "B-X E-X S-X O S-Y",
        "B-X L-X U-X O U-Y",
    ],
)
def test_each_scheme_reads_without_a_warning(tags, text):
    assert spans(tags(text)) == [(0, 2, "X"), (2, 3, "X"), (4, 5, "Y")]
    assert read(tags(text)).warnings == ()


def test_ill_formed_spans_are_counted_and_repaired_or_dropped(tags):
    path = tags("B-X O I-X O B-Y I-X O B-X")
    (warning,) = read(path).warnings
    assert "ill-formed in IOB2" in warning
    assert "2 times: line 3 'I-X'; line 6 'I-X'" in warning
    assert len(spans(path)) == 5
    assert len(spans(path, strict="bio")) == 3
    assert "is dropped (2 times" in read(path, strict="iob2").warnings[0]


def test_strict_refuses_the_prefixes_of_another_scheme_and_plain_tags(tags):
    with pytest.raises(InputError, match=r":2: 'E-X': IOB2 has only"):
        read(tags("B-X E-X"), strict="IOB2")
    with pytest.raises(InputError, match="not a span tag"):
        read(tags("ADJ NOUN"), strict="IOB2")


def test_two_labels_on_one_span_score_alike_in_either_order(tags):
    one, other = (score(tags(cell), tags("B-X")) for cell in ("B-X|B-Y", "B-Y|B-X"))
    assert one.layers == other.layers
    assert bounds(one) == (0, 1)


def test_one_span_never_matches_two(tags):
    assert counts(score(tags("B-X I-X"), tags("B-X B-X"), match="overlap")) == (1, 1, 2)
    assert counts(score(tags("B-X B-X"), tags("B-X I-X"), match="overlap")) == (1, 2, 1)


def test_plain_tags_keep_their_first_letter(tags):
    result = score(tags("ADJ INTJ , NN|UTR BDJ"), tags("ADJ INTJ , NN|UTR ADJ"))
    assert counts(result, "tag") == (4, 5, 5)
    assert list(result.layers["tag"].labels) == [",", "ADJ", "BDJ", "INTJ", "NN|UTR"]


def test_a_type_may_hold_hyphens_or_be_absent(tags):
    assert spans(tags("B-ARGM-LOC I-ARGM-TMP")) == [(0, 1, "ARGM-LOC"), (1, 2, "ARGM-TMP")]
    assert spans(tags("B I O B")) == [(0, 2, "_"), (3, 4, "_")]


@pytest.mark.parametrize("slip", ["PER", "0", "b-PER", "B-PER|LOC", "B-PER|"])
def test_a_slip_among_span_tags_is_an_error(tags, slip):
    (problem,) = validate(tags(f"B-PER O {slip} O"))
    assert (problem.severity, problem.line) == ("error", 3)


@pytest.mark.parametrize("text", ["B:PER I:PER X", "b-PER i-PER o", "O O PER", "_ _"])
def test_plain_tags_that_may_mean_something_else_are_pointed_out(tags, text):
    found = read(tags(text))
    assert (found.layers, len(found.warnings)) == (("tag",), 1)


def test_bare_letters_follow_the_other_file(tags):
    assert counts(score(tags("O O"), tags("B-X O"))) == (0, 0, 1)
    assert counts(score(tags("O O"), tags("N O")), "tag") == (1, 2, 2)


def test_map_and_case_act_on_the_type(tags):
    path = tags("I-PER I-ORG O I-MISC")
    renamed = {"PER": "NAME", "ORG": "NAME", "MISC": "O"}
    assert spans(path, label_map=renamed) == [(0, 1, "NAME"), (1, 2, "NAME")]
    assert spans(path, label_map=renamed, ignore_case=True) == [(0, 1, "name"), (1, 2, "name")]
    assert spans(tags("B-Per I-PER O"), ignore_case=True) == [(0, 2, "per")]
    assert spans(tags("B_P 0 B-Q"), label_map={"B_P": "B-P", "0": "O"}) == [
        (0, 1, "P"),
        (2, 3, "Q"),
    ]


def test_a_type_mapped_to_o_leaves_an_empty_alternative(tags):
    assert bounds(score(tags("B-X|B-Y"), tags("B-X"), label_map={"Y": "O"})) == (0, 1)


def test_separator(tags):
    assert bounds(score(tags("N,V ,"), tags("N ,"), separator=","), "tag") == (0.5, 1)
    assert spans(tags("B-A,B|B-C"), separator="|") == [(0, 1, "A,B"), (0, 1, "C")]
    with pytest.raises(InputError, match="a tag is blank"):
        read(tags("N| V"), separator="|")


def test_an_offered_tag_that_fits_nowhere_is_reported(tags):
    path = tags("O B-X,B-Y I-X")
    assert spans(path) == [(1, 3, "X")]
    assert "no well-formed IOB2 sequence, and is left out (line 2" in read(path).warnings[0]


def test_a_run_with_no_well_formed_sequence_is_repaired(tags):
    path = tags("B-X O B-X O I-X|I-Y")
    assert spans(path)[2:] == [(4, 5, "X"), (4, 5, "Y")]
    assert "is repaired (line 5" in read(path).warnings[0]
    assert spans(path, strict="IOB2")[2:] == []


def test_alternatives_in_iob1(tags):
    result = score(tags("I-X I-X|B-X O I-Y|O"), tags("I-X B-X O I-Y"))
    assert (bounds(result), result.warnings) == ((0, 1), ())


def test_too_many_sequences_are_scored_but_never_listed(tags):
    long = tags("O B-X " + "B-X|I-X|O " * 500)
    with pytest.raises(InputError, match=r":2: items\(\) .*100,000 sequences"):
        read(long).items()
    assert bounds(score(long, tags("O B-X " + "I-X " * 500))) == (0, 1)
    assert bounds(score(tags("B-X|O " * 500), tags("B-X " * 500))) == (0, 1)


def test_n_best_lists(write):
    entry = "# sent_id = s\n# weight = {}\nNew {}\nYork {}\n\n".format
    hyp = write("hyp", entry(3, "B-LOC", "I-LOC") + entry(1, "O", "B-PER|B-ORG") + "Go B-X\n")
    found = score(hyp, write("ref", "New B-LOC\nYork I-LOC\n\nGo B-X\n")).layers["span"]
    assert vars(found.recall) == {"worst": 0.5, "expected": 0.875, "top": 1, "best": 1}
    assert read(hyp).inventory == {"tokens": 3}


def test_several_files_and_compete(tags):
    one, other, ref = tags("B-X I-X B-Y"), tags("B-X O B-Y"), tags("B-X I-X B-Y")
    assert bounds(score(one, ref, alt_hyp=other)) == (0.5, 1)
    assert bounds(score(other, ref, alt_ref=other)) == (1, 1)
    assert score(other, ref, compete="start").layers == score(other, ref).layers


def test_explain_gives_words_and_lines(corpora):
    found = explain(corpora / "entities/careful.conll", corpora / "entities/reference.conll")
    wrong = found.items[found.items.status == "wrong"]
    assert list(zip(wrong.words, wrong.line, strict=True)) == [("Washington", 12), ("Jordan", 27)]


@pytest.mark.parametrize(
    "options",
    [{"column": 0}, {"column": "2"}, {"strict": True}, {"strict": "x"}, {"separator": ""}],
)
def test_senseless_options(tags, options):
    with pytest.raises(OptionError, match=next(iter(options))):
        read(tags("O"), **options)


def test_options_are_signed_and_never_ignored_in_silence(tags, corpora):
    signature = score(tags("O"), tags("O"), column=2, strict="ioe", separator="|").signature
    assert signature.endswith("|column:2|strict:IOE2|separator:%7C")
    assert "--strict is for" in read(corpora / "table/reference.csv", strict="BIO").warnings[0]


def test_scoring_imports_neither_pandas_nor_scipy(corpora):
    code = "import sys, roughevalkit; roughevalkit.score(*sys.argv[1:]); print(*sys.modules)"
    files = [corpora / f"entities/{name}.conll" for name in ("alternatives", "reference")]
    modules = subprocess.check_output([sys.executable, "-c", code, *files], text=True).split()
    assert {"pandas", "scipy", "numpy"} & set(modules) == {"numpy"}
