"""`resolve` on Apertium streams and CG-3 files."""

import gzip
import random
import shutil
import subprocess

import pytest
from filled_disputes import filled_in
from resolution_checks import MEASURES, check_bound, check_open, check_top

import roughevalkit
from roughevalkit.errors import InputError

UNWRITTEN = "cannot all be written"
LAYERS = ("reading", "lemma", "pos")


@pytest.fixture
def resolved(write, tmp_path):
    def run(*texts, **options):
        files = [write(f"{n}.txt", text) for n, text in enumerate(texts)]
        run.warnings = "\n".join(roughevalkit.resolve(files, tmp_path / "out", **options).warnings)
        data = (tmp_path / "out").read_bytes()
        return data if isinstance(texts[0], bytes) else data.decode()

    return run


def random_text(rng, words, as_cg, most=2, entries=1, recuts=True):
    """Units may be unknown, have no reading, be joined with the next, or have sub-readings."""

    def reading():
        parts = [(rng.choice("xy"), [rng.choice("nv"), *rng.choice([[], ["pl"], ["@A"]])])]
        return parts + [("z", ["p"])] * (rng.random() < 0.2)

    def unit(form, readings):
        if as_cg:
            lines = (
                "\t" * n + " ".join([f'"{a}"', *b])
                for x in readings
                for n, (a, b) in enumerate(x, 1)
            )
            return "\n".join([f'"<{form}>"', *lines]) + "\n"
        texts = ("+".join(a + "".join(f"<{t}>" for t in b) for a, b in x) for x in readings)
        return f"^{form}/{'/'.join(texts)}$ "

    text = ""
    for number, sentence in enumerate(words):
        for _ in range(rng.randint(1, entries)):
            text += f"# sent_id = {number}\n# weight = {rng.random()}\n" * (entries > 1)
            for form in (
                "".join(x + rng.choice("||| " if recuts else "|") for x in sentence)
                .strip("| ")
                .split("|")
            ):
                known = [reading() for _ in range(rng.randint(1, most))]
                text += unit(form, rng.choice([known] * 8 + [[], [[(f"*{form}", [])]]] * recuts))
            text += unit(".", [[(".", ["sent"])]]) + "\n"
    return text


def random_case(seed, write):
    rng = random.Random(seed)
    words = [[f"w{s}{n}" for n in range(rng.randint(1, 3))] for s in range(3)]
    as_cg, kind = seed % 2, seed // 2 % 3
    if kind:
        files = [write("h.txt", random_text(rng, words, as_cg, 3 // kind, 2 * kind - 1))]
    else:
        files = [write(f"h{n}.txt", random_text(rng, words, as_cg ^ n // 2)) for n in range(3)]
    return files, write("ref.txt", random_text(rng, words, 0, recuts=not kind)), rng


# Each kind of input meets each layer, in one of the two formats.
@pytest.mark.parametrize("seed", [0, 3, 4, 7, 8, 11, 13, 14, 17])
def test_picks_score_as_their_bounds(seed, write, tmp_path):
    files, ref, rng = random_case(seed, write)
    bound = ("best", "worst")[(seed // 2 + seed // 6) % 2]
    layer, measure, kind = (
        LAYERS[seed // 6 % 3],
        rng.choice(MEASURES),
        rng.choice(["accept", "uncertain"]),
    )
    done = check_bound(files, ref, tmp_path / "out", layer, bound, measure, ref_alternatives=kind)
    assert UNWRITTEN not in str(done.warnings)


@pytest.mark.parametrize("layer", LAYERS)
def test_the_vote_scores_as_top(layer, write, tmp_path):
    checked = 0
    for seed in (0, 1, 4, 5):
        rng, words = random.Random(seed), [["a", "b", "c"], ["d", "e"]]
        texts = [random_text(rng, words, (seed + n) % 2, 1) for n in range(3)]
        options = {"alt_weights": [1, 1.25, 1.5]}
        if seed > 3:
            texts, options = [random_text(rng, words, seed % 2, 1, 3)], {}
        files = [write(f"{n}.txt", text) for n, text in enumerate(texts)]
        ref = write("ref.txt", random_text(rng, words, 0, recuts=False))
        checked += check_top(files, ref, tmp_path / "out", layer, **options)
    assert checked >= 3


@pytest.mark.parametrize("seed", [2, 4, 5])
def test_a_lone_file_left_open_scores_the_same(seed, write, tmp_path):
    files, ref, _ = random_case(seed, write)
    assert UNWRITTEN not in str(check_open(files, ref, tmp_path / "out", LAYERS).warnings)


ODD = (
    "[<p>]^a/a<n>/a<n>$ \\^ ^and/or/and/or<cnj>$\0^b/*b$^c/$ ^d/d<n>/¬d<v>$\n^e/e<n>\n^./.<sent>$",
    '<s>\n"<a>" static\n# why\n  "a" n SELECT:1 #1->2\n;\t"a" v\n  "a" n\n; "<x>"\n;\t"x" n\n'
    '\0"<b>"\n"<c>"\n\t"c" n\n\t\t"d" v\n\n\n"<e>"\n\t"e" ?',
)


@pytest.mark.parametrize("text", ODD)
@pytest.mark.parametrize("options", [{}, {"ignore_case": True, "label_map": {"q": "r"}}])
def test_a_file_with_no_choice_comes_back(text, options, resolved):
    assert resolved(text, **options) == resolved(text, text, **options) == text
    assert UNWRITTEN not in resolved.warnings


def test_the_samples_come_back(corpora, resolved):
    for name in ("reference.txt", "reference.cg"):
        data = (corpora / "readings" / name).read_bytes()
        assert resolved(data) == data


def test_public_files_left_open_come_back(shared, resolved):
    for name in ("apertium/sunday1.consensus.txt", "cg3/makhambet.gold.cg", "cg3/traces/trace.cg"):
        data = (shared / "data" / name).read_bytes()
        assert resolved(data, decide_at=1) == data


@pytest.mark.parametrize(
    ("first", "other", "wanted"),
    [
        # Superblanks, escapes, traces and removed readings.
        (
            r"[x]^a\/b/a\/b<n>/¬c<n>/d<v><SELECT:1>$[y]",
            r"^a\/b/d<v>$",
            r"[x]^a\/b/¬c<n>/d<v><SELECT:1>$[y]",
        ),
        ("^a/a<n>/¬a<v>$", r"^a/a<v><MAP:2>$", "^a/a<v><MAP:2>$"),
        (
            '"<a>" s\n  "a" n\n    "b" v\n# why\n; "a" adj REMOVE:1\n; "a" v\n',
            '"<a>"\n\t"a" v SELECT:3\n',
            '"<a>" s\n  "a" v SELECT:3\n# why\n; "a" adj REMOVE:1\n',
        ),
        # Mapping tags.
        ('"<a>"\n\t"a" @A n @B MAP:1\n', "^a/a<n><@B>$", '"<a>"\n\t"a" n @B MAP:1\n'),
        ("^a/a<v>$", '"<a>"\n\t"a" n @<B\n', r"^a/a<n><@\<B>$"),
        ("^a/a<n><@<A><@B>$", "^a/a<n><@B>$", "^a/a<n><@B>$"),
        # Joins and tails, between the formats and in the lender's direction.
        ("^a/a<n>$", '"<a>"\n\t"go# on" v\n\t\t"i/t" p\n', r"^a/go<v>+i\/t<p># on$"),
        (
            '"<a>"\n\t"y" p\n\t\t"x" v\n"<b>"\n\t"b" n\n',
            "^a/x<v>+y<p>$ ^b/b<v>+c<p>$",
            '"<a>"\n\t"y" p\n\t\t"x" v\n"<b>"\n\t"c" p\n\t\t"b" v\n',
        ),
        # Nothing.
        ("^a/*a$ ^b/b<n>$ ^c/c<n>$", "^a/a<n>$ ^b/*b$ ^c/$", "^a/a<n>$ ^b/*b$ ^c/$"),
        ('"<a>"\n\t"a" n\n"<b>"\n\t"b" n\n', "^a/*a$ ^b/$ ", '"<a>"\n\t"*a"\n"<b>"\n'),
        # Other cuts.
        ("^a/a<n>$[<b>]^b/b<n>$ ^c/c<n>$", "^a b/ab<n>$ ^c/c<n>$", "^a b/ab<n>$[<b>] ^c/c<n>$"),
        ("^a bc/x<n>$", "^a/a<n>$ ^b/*b$ ^c/c<n>$", "^a/a<n>$ ^b/*b$^c/c<n>$"),
        ('"<ab>"\n\t"x" n\n', "^a/a<n>$^b/b<n>$", '"<a>"\n\t"a" n\n"<b>"\n\t"b" n\n'),
        # A unit that the reader has to repair.
        ("^a/b/a/b<n>/a/b<v>$ ", r"^a\/b/a\/b<v>$", r"^a\/b/a\/b<v>$ "),
    ],
)
def test_the_winning_readings_are_patched_in(first, other, wanted, resolved):
    assert resolved(first, other, other) == wanted
    assert UNWRITTEN not in resolved.warnings


def test_case_is_kept_and_a_map_renames_everywhere(resolved):
    other = "^a/A<N>$ ^b/B<Vb>$"
    assert resolved("^a/a<n>$ ^b/b<n>$", other, other, ignore_case=True) == "^a/a<n>$ ^b/B<Vb>$"
    swap = {"n": "v", "<v>": "<n>"}
    assert resolved("^n/n<n>$ ^b/b<v>/b<x>/¬b<n>$", label_map=swap) == "^n/n<v>$ ^b/b<n>/¬b<v>$"
    assert resolved('"<n>"\n\t"n" n\n;\t"n" v\n', label_map=swap) == '"<n>"\n\t"n" v\n;\t"n" n\n'


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_are_kept(codec, resolved):
    wanted = '"<é>"\r\n\t"é" n\r\n'
    assert resolved((wanted + '\t"é" v\r\n').encode(codec)) == wanted.encode(codec)


def test_folders_and_gzip(write, tmp_path):
    for name, tag in zip("abc", "nvv", strict=True):
        write(f"{name}/1.txt.gz", gzip.compress(f"^a/a<{tag}>$".encode()))
        write(f"{name}/2.cg", f'"<b>"\n  "b" {tag}\n')
    roughevalkit.resolve([tmp_path / name for name in "abc"], tmp_path / "out")
    assert gzip.decompress((tmp_path / "out/1.txt.gz").read_bytes()) == b"^a/a<v>$"
    assert (tmp_path / "out/2.cg").read_text() == '"<b>"\n  "b" v\n'


def test_a_list_leaves_its_heaviest_entry_and_no_weight(resolved):
    entry = "# sent_id = 1\n# logprob = {}\n{}\n"
    text = entry.format(-2, "^a/a<n>$ ^b/b<n>$") + entry.format(-1, "^a b/ab<n>$")
    assert resolved(text) == "# sent_id = 1\n^a b/ab<n>$\n"


def test_open_readings_are_listed_and_other_choices_are_warned_of(resolved):
    assert resolved("^a/a<n>$", "^a/a<v>$", decide_at=1) == "^a/a<n>/a<v>$"
    assert UNWRITTEN not in resolved.warnings
    assert resolved("^a/*a$", "^a/a<v>$", decide_at=1) == "^a/a<v>$"
    assert UNWRITTEN in resolved.warnings
    assert resolved("^a b/x<n>$", "^a/a<v>$ ^b/b<v>$", decide_at=1) == "^a b/x<n>$"
    assert UNWRITTEN in resolved.warnings


def test_sentences_that_the_first_file_lacks_are_added(resolved):
    first = '"<Hello>"\n\t"hello" ij\n"<.>"\n\t"." sent\n'
    other = "^Hello/hello<ij>$^./.<sent>$ ^Bye/bye<ij>/bye<n>$ ^now/*now$^!/!<sent>$"
    added = '\n"<Bye>"\n\t"bye" ij\n"<now>"\n\t"*now"\n"<!>"\n\t"!" sent\n'
    assert resolved(first, other) == first + added
    assert UNWRITTEN not in resolved.warnings


def test_a_leading_layer_has_its_own_vote(resolved):
    texts = "^a/x<n>$", "^a/y<v>$", "^a/y<adj>$"
    assert resolved(*texts) == "^a/x<n>$"
    assert resolved(*texts, layer="lemma") == "^a/y<v>$"


def test_decisions_on_any_layer_pick_the_reading(write, tmp_path):
    texts = ["^a/x<n>$", "^a/x<n>$", "^a/x<n>$", "^a/y<adj>$", "^a/y<v>$", "^a/y<v>$"]
    files, out = [write(f"{n}.txt", text) for n, text in enumerate(texts)], tmp_path / "out"

    def decided(**by_layer):
        disputes = filled_in(files, tmp_path, lambda _, row: by_layer.get(row["layer"], ""), LAYERS)
        roughevalkit.resolve(files, out, decisions=disputes)
        return out.read_text()

    assert decided(lemma="B") == "^a/y<v>$"
    assert decided(lemma="B", pos="C") == decided(reading="C") == "^a/y<adj>$"
    assert decided(lemma="A B") == "^a/x<n>/y<v>$"
    for clash in ({"lemma": "B", "pos": "A"}, {"lemma": "B", "reading": "A"}):
        with pytest.raises(InputError, match="contradict each other"):
            decided(**clash)


@pytest.mark.skipif(not shutil.which("cg-conv"), reason="needs CG-3")
def test_cg_conv_reads_a_vote_of_both_formats(corpora, tmp_path):
    folder = corpora / "readings"
    for names, flags in (
        ("analyser.txt reference.cg", "-aCl"),
        ("grammar.cg reference.txt", "-cAl"),
    ):
        out, back = tmp_path / "out", tmp_path / "back"
        roughevalkit.resolve([folder / name for name in names.split()], out, alt_weights=[1, 2])
        back.write_bytes(subprocess.check_output(["cg-conv", flags], input=out.read_bytes()))
        assert roughevalkit.score(back, folder / "reference.txt").layers["reading"].f.worst == 1
