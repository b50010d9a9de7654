"""`resolve` on columns files."""

import gzip
import json
import random

import pytest
from filled_disputes import filled_in
from resolution_checks import MEASURES, check_bound, check_top

import roughevalkit
from roughevalkit.errors import OptionError

UNWRITTEN = "cannot all be written"
STYLES = ("IOB1", "IOB2", "IOE1", "IOE2", "IOBES", "BILOU", "BMES", "B_X", "X-B", "brackets")
STYLES += ("raw", "plain")


def column(*sentences):
    """`a b=B-X` is the token a with the tag O, and b with B-X."""
    lines = ([x.replace("=", " ") if "=" in x else f"{x} O" for x in s.split()] for s in sentences)
    return "\n\n".join(map("\n".join, lines)) + "\n"


@pytest.fixture
def resolved(write, tmp_path):
    def run(*texts, **options):
        files = [
            write(f"{n}.conll", x) if isinstance(x, str | bytes) else x for n, x in enumerate(texts)
        ]
        run.warnings = "\n".join(roughevalkit.resolve(files, tmp_path / "out", **options).warnings)
        data = (tmp_path / "out").read_bytes()
        return data if isinstance(texts[0], bytes) else data.decode()

    return run


def random_tags(rng, style, size):
    if style in ("raw", "plain"):
        return [rng.choice("XYO" if style == "raw" else "XYZ") for _ in range(size)]
    spans, tags = [], []
    while (left := size - sum(n for n, _ in spans)) > 0:
        spans.append((rng.randint(1, min(3, left)), rng.choice(["X", "X", "Y", ""])))
    for (_, before), (n, kind), (_, after) in zip(
        [(0, ""), *spans], spans, [*spans[1:], (0, "")], strict=False
    ):
        inside = "I" * (n - 1)
        letters = {
            "IOB1": "IB"[before == kind] + inside,
            "IOE1": inside + "IE"[after == kind],
            "IOE2": inside + "E",
            "IOBES": f"B{inside[1:]}E" if inside else "S",
            "BILOU": f"B{inside[1:]}L" if inside else "U",
            "BMES": f"B{'M' * (n - 2)}E" if inside else "S",
        }.get(style, "B" + inside)
        if style == "brackets":
            own = [f"({kind}*", *["*"] * (n - 1)]
            tags += [*own[:-1], own[-1] + ")"] if kind else ["*"] * n
        else:
            shape = {"B_X": "{0}_{1}", "X-B": "{1}-{0}"}.get(style, "{0}-{1}")
            tags += [shape.format(letter, kind) if kind else "O" for letter in letters]
    return tags


def random_case(seed, write):
    """The inputs, two references, the layer and the options. Odd rounds have one n-best file."""
    rng, style = random.Random(seed), STYLES[seed % len(STYLES)]
    sizes = [rng.randint(2, 5) for _ in range(3)]
    # The same last sentence shows the scheme of every file.
    last = random_tags(random.Random(1), style, 25)

    def text(entries):
        blocks = []
        for number, size in enumerate([*sizes, 0]):
            for _ in range(rng.randint(1, entries) if size else 1):
                tags = random_tags(rng, style, size) or last
                head = f"# sent_id = {number}\n# weight = {rng.random()}\n" * (entries > 1)
                blocks.append(head + "".join(f"w{number}{n}a {x}\n" for n, x in enumerate(tags)))
        return "\n".join(blocks)

    options = {"notation": style} if style in ("raw", "plain") else {}
    if seed // len(STYLES) % 2:
        files = [write("h.conll", text(3))]
    else:
        files = [write(f"h{n}.conll", text(1)) for n in range(3)]
        options["alt_weights"] = [1, 1.25, 1.5]
    refs = write("r.conll", text(1)), write("open.conll", text(2))
    return files, refs, "tag" if "notation" in options else "span", options


# Each style once, from several files or from an n-best list.
@pytest.mark.parametrize("seed", [0, 13, 2, 15, 16, 5, 18, 7, 20, 21, 10, 23])
def test_picks_score_as_their_bounds(seed, write, tmp_path):
    files, (_, ref), layer, options = random_case(seed, write)
    rng, out = random.Random(seed), tmp_path / "out.conll"
    bound = ("best", "worst")[seed // 2 % 2]
    kind = rng.choice(["accept", "uncertain"])
    done = check_bound(
        files, ref, out, layer, bound, rng.choice(MEASURES), ref_alternatives=kind, **options
    )
    assert UNWRITTEN not in str(done.warnings)
    assert not any("ill-formed" in x for x in roughevalkit.read(out).warnings)


@pytest.mark.parametrize("seed", [3, 4, 9, 11, 17, 22])
def test_the_vote_scores_as_top_and_open_choices_keep_their_bounds(seed, write, tmp_path):
    files, (ref, _), layer, options = random_case(seed, write)
    out = tmp_path / "out.conll"
    assert check_top(files, ref, out, layer, **options)
    done = roughevalkit.resolve(files, out, decide_at=1, separator="|", **options)
    assert UNWRITTEN not in str(done.warnings)
    wanted = roughevalkit.score(files[0], ref, alt_hyp=files[1:], **options).layers[layer].f
    found = (
        roughevalkit.score(out, ref, separator="|", notation=options.get("notation"))
        .layers[layer]
        .f
    )
    assert (found.worst, found.best) == pytest.approx((wanted.worst, wanted.best))
    if len(files) == 1:
        assert (found.expected, found.top) == pytest.approx((wanted.expected, wanted.top))


ODD = (
    "-DOCSTART- -X- O\n\n\n# note\n# weight = 2\n"
    "Ana  NNP\tI-PER \n#  SYM O\nNew York NNP I-LOC\n \nb X O",
    "token tag\na B_X\nb I-X|I-X\n\ntoken tag\nc L-X\n",
    '"a"\t"B-X"\n"b"\t"O"\n',
    "a b\tB-X\n\tO\nc\tO\nd\tI-X\n",
    "B-X\nI-X\n\nO\n",
    "a (X(Y*\nb *))\nc (X*)\nd (X)\ne *\n",
    "the DET\n, ,\ncat NN|UTR\n",
    "a B-X\r\nb O\nc O\r\n",
)


@pytest.mark.parametrize("text", ODD)
def test_a_file_with_no_choice_comes_back(text, resolved):
    assert resolved(text) == resolved(text, text, ignore_case=True) == text
    assert UNWRITTEN not in resolved.warnings


def test_the_samples_come_back(corpora, resolved):
    for name in ("both", "careful", "hasty", "reference"):
        data = (corpora / f"entities/{name}.conll").read_bytes()
        assert resolved(data) == resolved(data, strict="IOB2") == data


def test_public_files_come_back_and_their_best_pick_reaches_the_bound(shared, resolved, tmp_path):
    folder = shared / "data/wnut17"
    files = [folder / f"{name}.conll" for name in ("arcada", "mic-cis", "spinningbytes")]
    for path in files:
        assert resolved(path.read_bytes()) == path.read_bytes()
    check_bound(files, folder / "gold.conll", tmp_path / "best.conll", "span", "best")


def test_only_sentences_with_a_choice_are_mended(resolved):
    rest = "d=I-X e=B-Y f=B-Y g=B-X h=B-Y"
    other = column("a=B-X b c=B-Y", rest)
    assert resolved(column("a=I-X b c", rest), other, other) == other


def test_cells_resolve_to_the_best_pick_with_no_mark_left(resolved, write):
    ref = write("ref.conll", column("a=B-Y b=I-Y c", "d"))
    cells = column("a=B-X|B-Y b=I-X|I-Y c=O|B-X", "d=O|I-X")
    assert resolved(cells, pick="best", ref=ref) == ref.read_text()


@pytest.mark.parametrize(
    ("first", "other", "wanted", "options"),
    [
        ("a=I-X b c=I-Y", "a=B-X b=B-X c", "a=I-X b=B-X c", {}),
        ("a=U-X b c", "a=B-X b=I-X c=I-X", "a=B-X b=I-X c=L-X", {}),
        ("a=X_B b=X_I c=-", "a b=B-Y c=I-Y", "a=- b=Y_B c=Y_I", {}),
        ("a b c", "a=S-X b=B-Y c=E-Y", "a=S-X b=B-Y c=E-Y", {}),
        ("a=(X) b=* c=*", "a=(X(Y) b=*) c=(Z)", "a=(X(Y) b=*) c=(Z)", {}),
        ("a=X b c", "a=B-Y b=I-Y c", "a=Y b=Y c", {"notation": "io"}),
        ("a=I-X b c", "a b c=B-Y", "a b c=B-Y", {"strict": "IOB2"}),
        ("a=B b c", "a b=B c=I", "a b=B c=I", {}),
        (
            "a=B-Per b c=B-Loc",
            "a=B-PER b=B-LoC c=B-LOC",
            "a=B-Per b=B-LoC c=B-Loc",
            {"ignore_case": True},
        ),
        ("a=Det b=N", "a=DET b=Vb", "a=Det b=Vb", {"ignore_case": True, "column": 2}),
        ("a b c", "a=N b=V c", "a=N b=V c", {}),
    ],
)
def test_picks_are_spelled_as_the_first_file_spells(first, other, wanted, options, resolved):
    assert resolved(column(first), column(other), column(other), **options) == column(wanted)
    assert UNWRITTEN not in resolved.warnings


@pytest.mark.parametrize(
    ("first", "other", "wanted", "options"),
    [
        ('"a"\t"B-X"\n"b"\t"O"\n', "a O\nb B-Y\n", '"a"\t"O"\n"b"\t"B-Y"\n', {}),
        ("B-X\nO\n", "a O\nb B-Y\n", "O\nB-Y\n", {}),
        ("a B-X  N\nb O  V\n", "a O A\nb B-Y V\n", "a O  A\nb B-Y  V\n", {}),
        ("a B-X O\nb O O\n", "a O B-Z\nb B-Y O\n", "a O O\nb B-Y O\n", {"column": 2}),
    ],
)
def test_other_fields_are_kept(first, other, wanted, options, resolved):
    assert resolved(first, other, other, **options) == wanted
    assert UNWRITTEN not in resolved.warnings


@pytest.mark.parametrize(
    ("text", "wanted", "renamed"),
    [
        (
            ("a=I-X b=<PAD> c=B-Z d=B-Y e=B-Y",),
            ("a=I-Y b c d=B-X e=B-X",),
            {"X": "Y", "Y": "X", "Z": "O", "<PAD>": "O"},
        ),
        (("a=I-X b=I-Y",), ("a=I-Y b=B-Y",), {"X": "Y"}),
        (("a=(X* b=*) c=(Z)",), ("a=(Y* b=*) c=*",), {"X": "Y", "Z": "O"}),
        (("a=NN b=VB",), ("a=N b=VB",), {"NN": "N"}),
    ],
)
def test_a_map_renames_everywhere(text, wanted, renamed, resolved):
    assert resolved(column(*text), label_map=renamed) == column(*wanted)


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "latin-1"])
def test_encoding_and_line_ends_are_kept(codec, resolved):
    other = column("é=B-Y b")
    first, wanted = (x.replace("\n", "\r\n").encode(codec) for x in (column("é b=B-X"), other))
    assert resolved(first, other, other, encoding="latin-1") == wanted


def test_gzip(write, tmp_path):
    first = write("a.conll.gz", gzip.compress(b"a B-X|B-Y\n"))
    roughevalkit.resolve(first, tmp_path / "out.conll.gz")
    assert gzip.decompress((tmp_path / "out.conll.gz").read_bytes()) == b"a B-X\n"


def test_a_folder_has_one_scheme(write, tmp_path):
    for name, second in (("a", "c d"), ("b", "c=B-X d=I-X"), ("c", "c=B-X d=I-X")):
        write(f"{name}/1.conll", column("a=S-X b" if name == "a" else "a=B-X b"))
        write(f"{name}/2.conll", column(second))
    roughevalkit.resolve([tmp_path / name for name in "abc"], tmp_path / "out")
    assert (tmp_path / "out/2.conll").read_text() == column("c=B-X d=E-X")


def test_a_list_gives_each_layer_from_its_own_entry(resolved):
    def entry(weight, span, tag):
        return f"# sent_id = s\n# weight = {weight}\n# text = a b\na {span} {tag}\nb O V\n\n"

    text = entry(4, "B-X", "N") + entry(3, "B-Y", "N") + entry(2, "B-Y", "A") + "c O N\n"
    assert resolved(text) == "# sent_id = s\n# text = a b\na B-Y N\nb O V\n\nc O N\n"
    left_open = resolved(text, decide_at=1)
    weights = [float(x.split()[-1]) for x in left_open.splitlines() if "weight" in x]
    assert [x for x in left_open.splitlines() if x[:2] == "a "] == ["a B-Y N", "a B-X N", "a B-X A"]
    assert weights == pytest.approx([5 / 9, 2 / 9, 2 / 9])


def test_open_choices_go_into_cells_or_else_into_a_list(resolved):
    first, other = column("a=B-X b=I-X", "c=B-X d=I-X"), column("a=B-Y b=I-Y", "c d")
    entry = "\n# sent_id = 2\n# weight = 0.5\n"
    wanted = f"a B-X|B-Y\nb I-X|I-Y\n{entry}c B-X\nd I-X\n{entry}c O\nd O\n"
    assert resolved(first, other, decide_at=1) == wanted
    assert "n-best list" in resolved.warnings
    assert UNWRITTEN not in resolved.warnings


def test_too_many_ways_for_a_list_are_cells_with_a_warning(resolved):
    found = resolved(column("a=B-X b=I-X c " * 7), column("a b c " * 7), decide_at=1)
    assert found == column("a=B-X|O b=I-X|O c " * 7)
    assert UNWRITTEN in resolved.warnings


def test_plain_tags_stay_open_only_with_a_separator(resolved):
    files = column("a=N b=V"), column("a=A b=V")
    with pytest.raises(OptionError, match="--separator"):
        resolved(*files, decide_at=1)
    assert resolved(*files, decide_at=1, separator="/") == column("a=N/A b=V")


def test_what_the_tokens_cannot_hold_is_warned_of(resolved):
    other = column("in New - York=B-X")
    assert resolved(column("in=B-Y New-York"), other, other) == column("in New-York=B-X")
    assert UNWRITTEN in resolved.warnings
    other = column("a=B-X b=B-X c")
    assert resolved(column("a=Y b c"), other, other, notation="io") == column("a=X b=X c")
    assert UNWRITTEN in resolved.warnings


def test_sentences_that_the_first_file_lacks_are_added(resolved):
    first = "1\tAna\tN\tS-X\n2\tleft\tV\tO\n"
    alike = first + "\n# sent_id = b\n1\tBob\tN\tB-X\n2\tKim\tA\tE-X\n"
    assert resolved(first, alike) == alike
    found = resolved(first, column("Ana=B-X left", "Bob=B-X Kim=I-X"))
    assert found == first + "\n1\tBob\t_\tB-X\n2\tKim\t_\tE-X\n"
    assert "only its tokens and tags" in resolved.warnings
    assert UNWRITTEN not in resolved.warnings


def test_exports_vote_behind_a_columns_file(resolved, write):
    records = [{"text": "my_dog saw Ana", "label": [[0, 6, "Pet"], [11, 14, "Per"]]}]
    records.append({"text": "Visit Paris.", "label": [[6, 11, "Loc"]]})
    export = write("b.jsonl", "\n".join(map(json.dumps, records)))
    write("c.txt", "my_dog saw Ana\n")
    brat = write("c.ann", "T1\tPet 0 6\tmy_dog\nT2\tPer 11 14\tAna\nR1\tOwns Arg1:T2 Arg2:T1\n")
    wanted = column("my_dog=B-Pet saw Ana=B-Per", "Visit Paris=B-Loc .")
    for ignore_case in (False, True):
        assert (
            resolved(column("my_dog saw=B-X Ana"), export, brat, ignore_case=ignore_case) == wanted
        )
        assert UNWRITTEN not in resolved.warnings


def test_a_label_that_is_no_tag_is_refused(resolved, write):
    export = write("b.jsonl", json.dumps({"text": "a b", "label": [[0, 1, "First name"]]}))
    with pytest.raises(OptionError, match="'First name' cannot be written"):
        resolved(column("a b=B-X"), export, alt_weights=[1, 2])


def test_decisions_override_the_vote(write, tmp_path):
    texts = ("a=B-X b c=B-X", "a=B-X b c=B-X", "a=B-Y b c=B-Y")
    files = [write(f"{n}.conll", column(text)) for n, text in enumerate(texts)]
    disputes = filled_in(files, tmp_path, lambda n, row: ["B", "A B"][n], ["span"])
    roughevalkit.resolve(files, tmp_path / "out.conll", decisions=disputes)
    assert (tmp_path / "out.conll").read_text() == column("a=B-Y b c=B-X|B-Y")
