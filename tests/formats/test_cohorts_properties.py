"""What holds for random Apertium and CG files, in every layout that is accepted."""

import random
from copy import deepcopy

import pytest
from folder_cuts import assert_cuts_change_nothing

from roughevalkit import InputError, read, score

# A unit is a form and its readings, a reading a list of parts, and a part a lemma and its tags.


def cg3(indent="\t", trace="", after_cohort="", end="\n", start="", turned=False):
    def spell(sentence, number):
        text = start.format(number)
        for form, readings in sentence:
            text += f'"<{form}>"\n'
            for reading in readings:
                for depth, (lemma, *tags) in enumerate(reading[:: -1 if turned else 1], 1):
                    text += f'{indent * depth}"{lemma}" {" ".join(tags)}{trace}\n'
            text += f';{indent}"gone" x{trace}\n' * bool(trace) + after_cohort
        return text + end

    return spell


def apertium(join="+", end="\n"):
    def spell(sentence, _):
        def reading(parts, join):
            return join.join(lemma + "".join(f"<{x}>" for x in tags) for lemma, *tags in parts)

        units = (
            "/".join([form, *(reading(own, "+" if readings[1:] else join) for own in readings)])
            for form, readings in sentence
        )
        return " ".join(f"^{unit}$" for unit in units) + end

    return spell


# Each with the tag of its full stops.
LAYOUTS = {
    "cg3": (cg3(end=""), "sent"),
    "spaces and traces": (cg3("    ", " SELECT:3"), "sent"),
    "empty lines": (cg3(), "CLB"),
    "double empty lines": (cg3(after_cohort="\n"), "CLB"),
    "flushes": (cg3(end="\n<STREAMCMD:FLUSH>\n\0"), "CLB"),
    "ids": (cg3(start="# sent_id = {}\n", after_cohort="\n"), "CLB"),
    "apertium": (apertium(), "sent"),
    "apertium -f -z": (apertium("+/", "[]\0"), "sent"),
}
SENTENCES = 6
each_layout = pytest.mark.parametrize(("spell", "stop"), LAYOUTS.values(), ids=LAYOUTS)


def corpus(rng, stop, most_readings):
    def part():
        tags = ["<Cap>"] * rng.randrange(2) + [rng.choice("nv")] + ["sg"] * rng.randrange(2)
        return [rng.choice("ab"), *tags, *rng.sample(["@>N", "@<S", "@O>"], rng.randrange(2))]

    def readings():
        return [
            [part() for _ in range(rng.randint(1, 2))] for _ in range(rng.randint(1, most_readings))
        ]

    return [
        [*((f"w{n}x{k}", readings()) for k in range(4)), (".", [[[".", stop]]])]
        for n in range(SENTENCES)
    ]


def texts(spell, sentences):
    return [spell(sentence, number) for number, sentence in enumerate(sentences)]


@each_layout
@pytest.mark.parametrize("seed", range(2))
def test_folders_score_as_their_concatenation(write, tmp_path, spell, stop, seed):
    rng = random.Random(seed)
    hyp, ref = (texts(spell, corpus(rng, stop, most)) for most in (3, 1))
    whole = assert_cuts_change_nothing(write, hyp, ref, seed).to_dict()["inputs"]
    assert [own["sentences"] for own in whole] == [SENTENCES] * 2
    for name in ("few", "all"):
        cut = score(tmp_path / name / "hyp", tmp_path / name / "ref").to_dict()["inputs"]
        assert [(x["sentences"], x["layout"]) for x in cut] == [
            (x["sentences"], x["layout"]) for x in whole
        ]


def test_sub_readings_run_one_way_in_a_whole_folder(write, tmp_path):
    ref = corpus(random.Random(0), "sent", 1)
    hyp = deepcopy(ref)
    # Alone, this sentence would seem to run top down.
    for _, [reading] in hyp[0]:
        reading.reverse()
    whole = assert_cuts_change_nothing(
        write, texts(cg3(turned=True), hyp), texts(apertium(), ref), 0
    )
    assert 0.8 < whole.layers["reading"].f.best < 1
    inputs = score(tmp_path / "all/hyp", tmp_path / "all/ref").to_dict()["inputs"]
    assert [x["layout"]["subreadings"] for x in inputs if x["format"] == "cg3"] == ["bottom up"]


def test_a_sent_tag_in_one_file_decides_for_the_folder(write):
    word = '"<a>"\n\t"a" n\n\n'
    write("cg/1", word * 3)
    folder = write("cg/2", word + '"<.>"\n\t"." sent\n').parent
    assert [x["sentences"] for x in score(folder, folder).to_dict()["inputs"]] == [2, 2]


@each_layout
def test_changing_any_lemma_or_tag_changes_the_counts(write, spell, stop):
    rng = random.Random(1)
    sentences = corpus(rng, stop, 1)
    ref = read(write("ref", "".join(texts(spell, sentences))))
    total = sum(map(len, sentences))
    for _, [reading] in rng.choice(sentences):
        for part in reading:
            pos = 1 + (part[1] == "<Cap>")
            for place, old in enumerate(list(part)):
                part[place] = old[0] + "z" + old[1:]
                layers = score(write("hyp", "".join(texts(spell, sentences))), ref).layers
                part[place] = old
                lost = {name: total - layer.counts.matched for name, layer in layers.items()}
                assert lost == {"reading": 1, "lemma": place == 0, "pos": place == pos}


@each_layout
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_not_taken_for_flushes(write, spell, stop, encoding):
    text = "".join(texts(spell, corpus(random.Random(0), stop, 1)))
    plain = read(write("plain", text))
    wide = read(write("wide", text.encode(encoding)), encoding=encoding, input_format=plain.format)
    assert wide.items("reading").equals(plain.items("reading"))


@pytest.mark.parametrize(
    "data", [b"^a/a<n>$ ^b\0/b<n>$\n", b"\x7fELF\0\0\1\xff", b"Paris\tB-LOC\n\0"]
)
@pytest.mark.parametrize("name", [None, "apertium", "cg3"])
def test_a_nul_that_is_no_flush_is_refused(write, data, name):
    with pytest.raises(InputError, match="NUL"):
        read(write("file", data), input_format=name)
