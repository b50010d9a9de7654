"""Texts cut, spelled and sampled at random, with counts that are known by construction."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from seeds import seeds
from xml_corpus import Sentence, both_counts, easy, merged, passage, sizes, with_arguments

import roughevalkit

SMALL_WORDS = ["le", "la", "les", "de", "des", "un", "et", "que"]


def invent(rng, number):
    def word():
        syllables = (rng.choice("bcdflmnprstv") + rng.choice("aeiouéè") for _ in range(4))
        return "".join(syllables)[: rng.randint(5, 8)]

    made = Sentence(f"E{number}", [])
    # With one of them twice in a sentence, a gap could lie in either of two places.
    for small in rng.sample(SMALL_WORDS, rng.randint(4, 8)):
        start = len(made.words)
        made.words += [small, *(word() for _ in range(rng.randint(1, 2)))]
        made.chunks.append((rng.choice(["GN", "GP", "NV"]), start, len(made.words)))
    made.words.append(".")
    for chunk in range(1, len(made.chunks)):
        made.relations.append(("MOD-N", {"modifieur": f"g{chunk}", "nom": f"g{chunk - 1}"}))
    return made


def misspelled(rng, word):
    place = rng.randrange(len(word))
    return (
        word[:place]
        + rng.choice(["", "x", "x" + word[place], word[place] + "x"])
        + word[place + 1 :]
    )


def retold(rng, made):
    """Other words inside the same chunks, and a typo in one or two of them."""
    typos = rng.sample([n for n, word in enumerate(made.words) if len(word) > 4], rng.randint(0, 2))
    source = [misspelled(rng, word) if n in typos else word for n, word in enumerate(made.words)]
    words, chunks = [], []
    for kind, start, end in made.chunks:
        own, luck = source[start:end], rng.random()
        if luck < 0.2:
            own = ["_".join(own)]
        elif luck < 0.4:
            own[-1:] = [own[-1][:2], own[-1][2:]]
        chunks.append((kind, len(words), len(words) + len(own)))
        words += own
    return replace(made, words=[*words, "."], chunks=chunks)


def with_errors(rng, made):
    """The sentence with some types wrong, and the numbers of chunks and relations still right."""
    chunks = [("GA", *c[1:]) if rng.random() < 0.2 else c for c in made.chunks]
    relations = [
        ("JUXT", {"suivant": roles["modifieur"], "premier": roles["nom"]})
        if rng.random() < 0.2
        else (kind, roles)
        for kind, roles in made.relations
    ]
    right = sum(c[0] != "GA" for c in chunks), sum(r[0] != "JUXT" for r in relations)
    return replace(made, chunks=chunks, relations=relations), right


def regrouped(rng, corpus, share):
    edges = [0, *(n for n in range(1, len(corpus)) if rng.random() >= share), len(corpus)]
    return [merged(corpus[a:b], f"E{n}") for n, (a, b) in enumerate(pairwise(edges))]


def expected(rights, shared, reference):
    return tuple(
        (sum(right[layer] for right in rights), sizes(shared)[layer], sizes(reference)[layer])
        for layer in (0, 1)
    )


@pytest.mark.parametrize("seed", seeds(20))
def test_other_words_sentences_and_spellings_change_no_count(write, seed):
    rng = random.Random(seed)
    corpus = [invent(rng, number) for number in range(30)]
    told, rights = zip(*(with_errors(rng, retold(rng, made)) for made in corpus), strict=True)
    if seed % 2:
        told = [with_arguments(s, lambda a, s=s: f"w{s.chunks[int(a[1:])][2] - 1}") for s in told]
    hyp = write("hyp.xml", easy(regrouped(rng, told, rng.choice([0, 0.5, 1]))))
    ref = write("ref.xml", passage(regrouped(rng, corpus, rng.choice([0, 0.5, 1]))))
    assert both_counts(roughevalkit.score(hyp, ref)) == expected(rights, corpus, corpus)


@pytest.mark.parametrize("seed", seeds(15))
def test_a_sample_against_a_hypothesis_with_holes(write, seed):
    rng = random.Random(seed)
    corpus = [invent(rng, number) for number in range(30)]
    told = [with_errors(rng, retold(rng, made)) for made in corpus]
    sampled = sorted(rng.sample(range(30), 15))
    parsed = rng.sample(range(30), 25)
    if seed % 2:
        parsed.sort()
    hyp = write("hyp.xml", easy(regrouped(rng, [told[n][0] for n in parsed], 0.3)))
    ref = write("ref.xml", easy([corpus[n] for n in sampled]))
    both = [n for n in sampled if n in parsed]
    rights, shared = [told[n][1] for n in both], [corpus[n] for n in both]
    found = both_counts(roughevalkit.score(hyp, ref))
    assert found == expected(rights, shared, [corpus[n] for n in sampled])
    found = both_counts(roughevalkit.score(hyp, ref, missing="skip"))
    assert found == expected(rights, shared, shared)


def without_chunk(made, gone):
    _, start, end = made.chunks[gone]
    later = [(kind, a - end + start, b - end + start) for kind, a, b in made.chunks[gone + 1 :]]
    return Sentence(made.id, made.words[:start] + made.words[end:], made.chunks[:gone] + later)


@pytest.mark.parametrize("seed", seeds(10))
def test_dropped_words_cost_only_their_own_chunk(write, seed):
    rng = random.Random(seed)
    corpus = [replace(invent(rng, number), relations=[]) for number in range(30)]
    told = [retold(rng, made) for made in corpus]
    told = [
        without_chunk(made, rng.randrange(1, len(made.chunks))) if len(made.chunks) > 5 else made
        for made in told
    ]
    short, full = write("short.xml", easy(told)), write("full.xml", easy(corpus))
    kept, whole = sizes(told)[0], sizes(corpus)[0]
    assert both_counts(roughevalkit.score(short, full))[0] == (kept, kept, whole)
    assert both_counts(roughevalkit.score(full, short))[0] == (kept, whole, kept)


@pytest.mark.parametrize("seed", range(10))
def test_holes_in_a_file_that_is_one_sentence(write, seed):
    rng = random.Random(seed)
    corpus = [invent(rng, number) for number in range(60)]
    kept = [made for made in corpus if rng.random() > 0.15]
    size = sizes(kept)[0]
    result = roughevalkit.score(write("a.xml", easy(corpus)), write("b.xml", easy([merged(kept)])))
    assert both_counts(result)[0] == (size, size, size)
    # With no sentence edge in the reference, the word next to a hole may go to its other side.
    result = roughevalkit.score(write("a.xml", easy(kept)), write("b.xml", easy([merged(corpus)])))
    matched, _, wanted = both_counts(result)[0]
    assert size - (len(corpus) - len(kept)) <= matched <= size
    assert wanted == sizes(corpus)[0]
