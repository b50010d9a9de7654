"""What `resolve` writes in CoNLL-U, on small cases."""

import csv
import gzip

import pytest
from click.testing import CliRunner
from resolution_checks import check_bound, check_open
from treebanks import token, word

import roughevalkit
from roughevalkit.cli import main


def parse(*arcs, forms="abcdef", **cells):
    """A sentence from arcs such as "2 det". Other cells are given for all words, with spaces."""
    lines = [
        word(n + 1, forms[n], *arc.split(), **{k: x.split()[n] for k, x in cells.items()})
        for n, arc in enumerate(arcs)
    ]
    return "".join(lines) + "\n"


@pytest.fixture
def files(write):
    return lambda *texts: [write(f"{n}.conllu", text) for n, text in enumerate(texts)]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.conllu"


@pytest.fixture
def resolved(files, out):
    """The output's text, and the warnings."""

    def run(*texts, **options):
        done = roughevalkit.resolve(files(*texts), out, **options)
        return out.read_text(), "\n".join(done.warnings)

    return run


@pytest.fixture
def decided(files, resolved, tmp_path):
    """Each decision is a layer, the word in dispute, and the files whose alternatives are kept."""

    def run(texts, *decisions):
        sheet, layers = tmp_path / "disputes.csv", [f"--layer={own[0]}" for own in decisions]
        ran = CliRunner().invoke(
            main, ["agree", *map(str, files(*texts)), "--disputes", str(sheet), *layers]
        )
        assert ran.exit_code == 0, ran.output
        rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
        for layer, form, voters in decisions:
            (row,) = (
                x
                for x in rows
                if x["layer"] == layer and f"[[{form}]]" in x["context"].replace(" ", "")
            )
            letters = [x for x in "ABCD" if set(voters) & set(row.get(f"voters {x}", ""))]
            row["decision"] = " ".join(letters)
        with (tmp_path / "decided.csv").open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return resolved(*texts, decisions=tmp_path / "decided.csv")

    return run


ODD = (
    "\n# newdoc\n# weight = 2\n"
    + token("1-2", "ab")
    + word(1, "a", " +2", "OBL:arg", feats="Z=1|Case=Nom", xpos="p|q")[:-1]
    + "\t\t\n"
    + token("1.1", "e")
    + word(2, "b", "_", "dep")
    + " \n\n# a comment alone\n\n"
    + parse("2 det", "1 det", forms="éç")
    + "# the end"
)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(
    "data",
    [
        ODD.encode(),
        ODD.replace("\n", "\r\n", 3).encode("utf-8-sig"),
        ODD.encode("utf-16"),
        word(1, "a", "_", "_").encode()[:-1],
        b"# global.columns = UPOS FORM X:Y\nA\ta\t*\n\n# global.columns = FORM UPOS\n#\tB\n",
    ],
)
def test_a_file_with_no_choice_comes_back(files, out, data, copies):
    done = roughevalkit.resolve(files(*[data] * copies), out, ignore_case=copies > 1)
    assert out.read_bytes() == data
    assert not any("written" in warning for warning in done.warnings)


def test_the_samples_come_back(corpora, out):
    for name in ("first", "second", "reference"):
        roughevalkit.resolve(corpora / f"trees/{name}.conllu", out)
        assert out.read_bytes() == (corpora / f"trees/{name}.conllu").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_changed_file_keeps_its_encoding(files, tmp_path, encoding):
    first, other = (parse("0 root", upos=tag, forms="é") for tag in "AB")
    packed = gzip.compress(first.replace("\n", "\r\n").encode(encoding))
    roughevalkit.resolve(files(packed, other, other), tmp_path / "out.conllu.gz")
    found = gzip.decompress((tmp_path / "out.conllu.gz").read_bytes())
    assert found == other.replace("\n", "\r\n").encode(encoding)


def test_an_item_is_spelled_as_by_the_first_file_that_has_it(resolved):
    first = "# note\n" + parse("0 root", "1 nmod", "1 obl:a", upos="x X X", feats="_ _ Own=1")
    second = parse("0 root", "3|1 obl:b|obl:c", "1 obl:b", feats="Number=Sing|Own=2 _ _")
    third = parse("0 root", "1 OBL:d", "1 obl:b", feats="Number=Sing _ _")
    text, _ = resolved(first, second, third, ignore_case=True)
    wanted = parse("0 root", "1 obl:c", "1 obl:a", upos="x X X", feats="Number=Sing|Own=2 _ Own=1")
    assert text == "# note\n" + wanted


def with_deps(text, *deps):
    lines = text.splitlines()[:-1]
    return "".join(f"{x[:-4]}\t{own}\t_\n" for x, own in zip(lines, deps, strict=True)) + "\n"


def test_a_map_renames_every_label(resolved):
    def text(obl, noun, feats):
        own = parse("0 root", f"1 {obl}:arg", upos=f"{noun} V", feats=f"{feats} _")
        return with_deps(own, "0:root", f"1:{obl}:on")

    renamed = {"obl": "nmod", "N": "NOUN", "A=1": "Number=Sing"}
    found = resolved(text("obl", "N", "A=1|Case=Nom"), label_map=renamed)
    assert found == (text("nmod", "NOUN", "Case=Nom|Number=Sing"), "")


def test_enhanced_dependencies_follow_a_changed_arc(resolved):
    first, other = parse("0 root", "1 obj", "1 obl"), parse("0 root", "1 obj", "2 nmod:of")
    text, warnings = resolved(with_deps(first, "0:root", "1:obj", "1:obl:of|1.1:dep"), other, other)
    assert text == with_deps(other, "0:root", "1:obj", "1.1:dep|2:nmod:of")
    assert "may no longer fit (line 3)" in warnings


# The vote has b under c and c under b.
CYCLE = [
    parse("0 root", "3 dep", "1 obj"),
    parse("0 root", "3 dep", "1 obl"),
    parse("0 root", "1 obj", "2 dep"),
    parse("0 root", "1 obl", "2 dep"),
]


def test_a_tie_between_trees_goes_to_the_first_file(resolved):
    for texts in (CYCLE, CYCLE[::-1]):
        text, warnings = resolved(*texts)
        assert text == texts[0]
        assert "mended" in warnings


def test_only_a_sentence_with_a_choice_is_mended(resolved):
    no_tree = parse("2 dep", "1 dep", forms="xy")
    text, warnings = resolved(no_tree + parse("0 root", "0|1 root|obj"))
    assert text == no_tree + parse("0 root", "1 obj")
    assert "heaviest tree of offered arcs (line 4 '2')" in warnings


def test_picks_stay_if_no_tree_is_offered(resolved):
    text, warnings = resolved(parse("0 root", "0 root", "1|2 root"))
    assert text == parse("0 root", "0 root", "1 root")
    assert "allow none" in warnings and "mended" not in warnings
    assert "has the relation root, though it has a head" in warnings


def test_a_bound_is_not_mended(files, write, out):
    ref = write("ref.conllu", parse("0 root", "3 dep", "2 dep"))
    done = check_bound(files(*CYCLE), ref, out, "las", "best")
    assert out.read_text() == ref.read_text()
    assert any("no tree, and is left so" in warning for warning in done.warnings)


def test_a_whole_analysis_is_taken_before_a_mixture(resolved):
    broken, tree = parse("0 root", "3 dep", "2 dep"), parse("0 root", "1 obj", "1 obl")
    assert resolved(broken, broken, tree, alt_unit="sentence")[0] == tree


def test_decisions_hold_in_a_mended_tree(decided):
    assert decided(CYCLE, ("las", "c", "2"))[0] == CYCLE[2]
    assert decided(CYCLE, ("uas", "c", "2"))[0] == CYCLE[2]


def test_decisions_that_allow_no_tree_are_kept(decided):
    text, warnings = decided(CYCLE, ("las", "c", "2"), ("las", "b", "0"))
    assert text == parse("0 root", "3 dep", "2 dep")
    assert "allow none" in warnings


MAJORITY = parse("0 root", "3 det", "1 obj")
MINORITY = parse("0 root", "1 det", "1 obl", upos="X X N", lemma="l l m", xpos="_ _ n")


@pytest.mark.parametrize(
    ("layer", "wanted"),
    [
        ("clas", parse("0 root", "3 det", "1 obl")),
        ("blex", parse("0 root", "3 det", "1 obl", lemma="l l m")),
        ("alltags", parse("0 root", "3 det", "1 obj", upos="X X N", xpos="_ _ n")),
        ("mlas", parse("0 root", "1 det", "1 obl", upos="X X N")),
    ],
)
def test_a_decision_on_a_derived_layer(decided, layer, wanted):
    assert decided([MAJORITY, MAJORITY, MINORITY], (layer, "c", "2"))[0] == wanted


def test_decisions_that_contradict_each_other_are_refused(decided, out):
    with pytest.raises(roughevalkit.InputError, match="las and uas contradict each other at 'b'"):
        decided([MAJORITY, MINORITY], ("las", "b", "0"), ("uas", "b", "1"))
    assert not out.exists()


@pytest.mark.parametrize("layer", ["las", "uas"])
def test_a_decision_for_several_gives_bars(decided, layer):
    text, _ = decided([MAJORITY, MAJORITY, MINORITY], (layer, "b", "02"))
    assert text == parse("0 root", "3|1 det", "1 obj")


JOINED, SPLIT = parse("0 root", "1 obj", forms=["a", "bc"]), parse("0 root", "3 det", "1 obl")


@pytest.mark.parametrize("layer", ["tokens", "las"])
def test_a_decision_for_the_first_file_s_words_is_followed(decided, layer):
    assert "not followed" not in decided([JOINED, SPLIT], (layer, "bc", "0"))[1]


@pytest.mark.parametrize("layer", ["words", "las", "uas"])
def test_the_words_are_the_first_file_s(decided, layer):
    text, warnings = decided([JOINED, SPLIT, SPLIT], (layer, "bc", "1"))
    assert text == JOINED
    assert f"{layer}: a decision is not followed" in warnings
    assert "upos: a pick is on other words" in warnings


def test_the_sentences_are_the_first_file_s(resolved):
    one, two = parse("0 root", "1 obj"), parse("0 root") + parse("0 root", forms="b")
    assert resolved(one, two, two)[0] == one
    assert resolved(two, one, one)[0] == two


def test_a_bound_on_other_words_is_warned_of(resolved, write):
    _, warnings = resolved(JOINED, SPLIT, pick="best", ref=write("ref.conllu", SPLIT))
    assert "the bound may not be reached" in warnings


def test_a_first_file_with_no_range_line(resolved):
    bare, tagged = parse("0 root", "1 det"), parse("0 root", "1 det", upos="P D")
    assert resolved(bare, *[token("1-2", "xy") + tagged] * 2)[0] == tagged


def test_a_tagger_gets_the_arcs_of_a_parser(resolved):
    assert resolved(parse("_ _", "_ _", "_ _"), MAJORITY)[0] == MAJORITY


def test_sentences_that_the_first_file_lacks_are_added_in_its_columns(resolved):
    header = "# global.columns = FORM ID HEAD DEPREL\n"
    first = header + "hello\t1\t0\troot"
    other = parse("0 root", forms=["hello"]) + "# new\n" + parse("0 root", forms=["world"])
    text, warnings = resolved(first, other)
    assert text == first + "\n\n# new\nworld\t1\t0\troot\n\n"
    assert "lose 'LEMMA', 'UPOS'" in warnings
    assert resolved(parse("0 root", forms=["hello"]), other)[0] == other


def test_heads_with_no_relations_are_warned_of(resolved):
    texts = [f"# global.columns = FORM HEAD\na\t{a}\nb\t{b}\n" for a, b in ("01", "20")]
    assert "no vote on HEAD" in resolved(*texts)[1]


def test_a_folder_shares_its_header(write, tmp_path):
    for name, tag in zip("xyz", "ABB", strict=True):
        write(f"{name}/1.conllup", f"# global.columns = UPOS FORM\n{tag}\ta\n")
        write(f"{name}/2.conllup", f"{tag}\tb\n")
    roughevalkit.resolve([tmp_path / name for name in "xyz"], tmp_path / "out")
    assert (tmp_path / "out/2.conllup").read_text() == "B\tb\n"


def entry(weight, text):
    return f"# sent_id = s\n# weight = {weight}\n{text}"


def test_a_list_gives_the_words_of_the_entry_that_fits(resolved, write):
    listed = "# newdoc\n# rank = 1\n" + entry(1, JOINED) + "# own\n" + entry(3, SPLIT)
    assert resolved(listed)[0] == "# newdoc\n# own\n# sent_id = s\n" + SPLIT
    for layer in ("las", "tokens", "mlas"):
        text, _ = resolved(listed, pick="best", layer=layer, ref=write("ref.conllu", JOINED))
        assert text == "# newdoc\n# sent_id = s\n" + JOINED


def test_each_layer_of_a_list_is_picked_by_itself(resolved):
    tagged = [parse("0 root", f"1 {relation}", upos="N N") for relation in ("obl", "nmod")]
    listed = entry(3, parse("0 root", "1 obj")) + entry(2, tagged[0]) + entry(2, tagged[1])
    assert resolved(listed)[0] == "# sent_id = s\n" + parse("0 root", "1 obj", upos="N N")


def test_a_list_that_stays_open_is_kept(resolved, corpora):
    listed = (corpora / "trees/n-best.conllu").read_text()
    assert resolved(listed, decide_at=1) == (listed, "")
    text, _ = resolved(listed, decide_at=0.7)
    assert (text.count("sent_id"), text.count("logprob")) == (5, 2)


def test_open_choices_get_bars(resolved):
    text, warnings = resolved(MAJORITY, MAJORITY, MINORITY, decide_at=1)
    assert text == parse("0 root", "3|1 det", "1 obj|obl", upos="X X X|N")
    assert "without its weights" in warnings and "cannot all be written" not in warnings


def test_open_choices_of_whole_sentences_become_a_list(files, out):
    other = parse("0 root", "1 det", "1 obl", upos="X X N")
    paths = files("# newpar\n" + MAJORITY, other)
    done = check_open(
        paths, paths[1], out, ["las", "upos"], alt_unit="sentence", alt_weights=[3, 1]
    )
    assert not done.warnings
    wanted = "# newpar\n" + entry(0.75, MAJORITY) + entry(0.25, other)
    assert out.read_text() == wanted.replace("= s", "= 1")
