"""Annotators who were given different parts of a corpus, or of a sentence."""

import random

import pytest

import roughevalkit


def columns(*sentences):
    """`Ana=B-PER` is a token with its tag."""
    lines = (
        "".join(f"{word.replace('=', ' ') if '=' in word else word + ' O'}\n" for word in x.split())
        for x in sentences
    )
    return "\n".join(lines) + "\n"


def random_sentences(seed, size):
    rng = random.Random(seed)
    words = ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(5 * size))
    return [" ".join(own) for own in zip(*[words] * 5, strict=True)]


@pytest.fixture
def resolved(write, tmp_path):
    def run(*texts, **options):
        files = [write(f"{n}.conll", columns(*own)) for n, own in enumerate(texts)]
        done = roughevalkit.resolve(files, tmp_path / "out.conll", **options)
        return (tmp_path / "out.conll").read_text(), "\n".join(done.warnings), files

    return run


def test_a_small_overlap_is_voted_on_and_written_once(resolved):
    own, other, (shared,) = random_sentences(1, 12), random_sentences(2, 12), random_sentences(3, 1)
    first = [*own, "Yes=B-X", f"{shared}=B-X", "No"]
    second = ["Yes=B-Y", f"{shared}=B-Y", *other, "No"]
    text, _, files = resolved(first, second, alt_weights=[1, 2])
    # A short sentence is paired beside a shared one, but elsewhere it may recur by chance.
    assert text == columns(*own, "Yes=B-Y", f"{shared}=B-Y", "No", *other, "No")
    for given in (files, files[::-1]):
        assert roughevalkit.agree(given, resamples=0).layers["span"].units == 2


def test_an_id_pairs_a_short_sentence_in_a_small_overlap(write, tmp_path):
    def treebank(seed, tag):
        rows = [
            (f"{seed}-{n}", x.replace(" ", ""), "X")
            for n, x in enumerate(random_sentences(seed, 4))
        ]
        rows.insert(seed, ("both", "Yes", tag))
        line = "# sent_id = {}\n1\t{}\t_\t{}\t_\t_\t0\troot\t_\t_\n\n"
        return write(f"{seed}.conllu", "".join(line.format(*row) for row in rows))

    out = tmp_path / "out.conllu"
    roughevalkit.resolve([treebank(1, "NOUN"), treebank(3, "INTJ")], out, alt_weights=[1, 2])
    assert [x.split("\t")[3] for x in out.read_text().splitlines() if "Yes" in x] == ["INTJ"]
    assert out.read_text().count("sent_id") == 9


@pytest.mark.parametrize("seed", range(4))
def test_every_sentence_is_written_once_whoever_saw_it(resolved, seed):
    rng, pool = random.Random(seed), [f"{own}=B-X" for own in random_sentences(seed, 30)]
    texts = [rng.sample(pool, 8) for _ in range(3)]
    assert resolved(*texts)[0] == columns(*dict.fromkeys(x for own in texts for x in own))


def test_items_on_words_that_a_file_lacks_get_a_warning(resolved):
    start, (before, after) = "She spoke to the fishermen about quotas", random_sentences(1, 2)
    cut = [before, start, after]
    whole = [before, f"{start} and then met the mayor of Bergen=B-LOC in the town hall .", after]
    text, warnings, files = resolved(cut, whole, whole)
    assert text == columns(*cut)
    assert f"{files[1]}: an item is on words that {files[0]} lacks, so it has no place" in warnings
    _, warnings, files = resolved(whole, cut)
    assert f"{files[0]}: an item is on words that {files[1]} lacks, which counts" in warnings
    assert resolved(cut, [x.replace("=B-LOC", "") for x in whole])[1] == ""


def test_texts_that_differ_where_the_first_file_has_none_get_a_warning(resolved):
    own, other = random_sentences(1, 2)
    _, warnings, files = resolved([own], [own, f"{other} colour"], [own, f"{other} color"])
    assert f"{files[2]}: text differs from that of {files[1]}" in warnings
