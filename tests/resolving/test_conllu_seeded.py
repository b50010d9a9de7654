"""`resolve` on random treebanks, against the scores, a brute force and the official scorer."""

import random
from itertools import product

import pytest
from resolution_checks import MEASURES, check_bound, check_open, check_top
from seeds import SCALE
from treebanks import LAYERS, official_counts, random_sentence, random_tokens, retokenised, word
from udtools.udeval import load_conllu_file

import roughevalkit
from roughevalkit.formats.conllu.mending.arborescence import Arc, heaviest_tree

WRITTEN = ["upos", "xpos", "ufeats", "lemmas", "las"]


def is_tree(heads):
    """Words count from 1, and the root's head is 0."""

    def reaches_root(own):
        for _ in heads:
            own = own and heads[own - 1]
        return not own

    return list(heads).count(0) == 1 and all(map(reaches_root, heads))


def random_tree(rng, size):
    order, heads = rng.sample(range(1, size + 1), size), {}
    for place, own in enumerate(order):
        heads[own] = rng.choice(order[:place] or [0])
    return [(heads[n], rng.choice(["obj", "det"]) if heads[n] else "root") for n in sorted(heads)]


def sentence(rng, name, arcs, bars=False):
    def one(*values):
        return rng.choice(values[:1] * 2 + values)

    lines = []
    for n, (head, relation) in enumerate(arcs, 1):
        if bars and head and rng.random() < 0.4:
            head, relation = f"{head}|{rng.randint(1, n)}", f"{relation}|obl:arg"
        tags = one("X", "Y|Z" if bars else "Y"), one("l", "m"), one("p", "q"), one("_", "Case=Nom")
        lines.append(word(n, f"w{name}{n}", head, relation, *tags))
    return f"# sent_id = {name}\n{''.join(lines)}\n"


def treebank(rng, kind="plain"):
    def entry(name):
        weight = f"# weight = {rng.random()}\n" * (kind == "list")
        arcs = random_tree(random.Random(rng.randrange(3)), 4)
        return weight + sentence(rng, name, arcs, kind == "bars")

    return "".join(entry(name) for name in "ab" for _ in range(3 if kind == "list" else 1))


def inputs(rng, write, kind):
    if kind in ("bars", "list"):
        return [write("0.conllu", treebank(rng, kind))], {}
    paths = [write(f"{n}.conllu", treebank(rng)) for n in range(3)]
    return paths, {"alt_unit": kind, "alt_weights": [rng.uniform(1, 2) for _ in paths]}


KINDS = ["region", "sentence", "bars", "list"]


def pairings(layers):
    """Each layer meets two kinds of input, and in a longer search all. Bars give no mlas."""
    return [
        (kind, layer)
        for (k, kind), (n, layer) in product(enumerate(KINDS), enumerate(layers))
        if (kind, layer) != ("bars", "mlas") and (SCALE > 1 or (k + n) % 2 == 0)
    ]


@pytest.mark.parametrize(("kind", "layer"), pairings(LAYERS[3:]))
def test_bounds_are_reached(write, tmp_path, kind, layer):
    for seed in range(SCALE):
        bound = ("best", "worst")[(seed + KINDS.index(kind) // 2 + LAYERS.index(layer)) % 2]
        rng = random.Random(f"{seed} {kind} {layer} {bound}")
        paths, options = inputs(rng, write, kind)
        ref = write("ref.conllu", treebank(rng, "list" if layer == "mlas" else rng.choice(KINDS)))
        options["ref_alternatives"] = rng.choice(["accept", "uncertain"])
        out, measure = tmp_path / "out.conllu", rng.choice(MEASURES)
        if (kind, layer) == ("region", "mlas"):
            done = roughevalkit.resolve(paths, out, pick=bound, ref=ref, layer=layer, **options)
            if any("excludes another" in warning for warning in done.warnings):
                continue
            measure = "f"
        done = check_bound(paths, ref, out, layer, bound, measure, **options)
        assert not any(
            "cannot all be" in warning or "may not be" in warning for warning in done.warnings
        )
        assert "weight" not in out.read_text() and "|" not in out.read_text()


@pytest.mark.parametrize("kind", KINDS)
def test_the_vote_scores_top(write, tmp_path, kind):
    checked = []
    layers = [layer for own, layer in pairings(WRITTEN) if own == kind]
    for seed, layer in product(range(SCALE), layers):
        rng = random.Random(f"{seed} {layer}")
        paths, options = inputs(rng, write, kind)
        if kind == "bars":
            # Bars alone always tie.
            paths += [write(f"{n}.conllu", treebank(rng)) for n in (1, 2)]
            options["alt_weights"] = [1.1, 1.3, 1.7]
        ref = write("ref.conllu", treebank(rng))
        checked.append(check_top(paths, ref, tmp_path / "out.conllu", layer, **options))
    assert sum(checked) > len(checked) / 2


@pytest.mark.parametrize("kind", KINDS[1:])
def test_open_choices_score_as_before(write, tmp_path, kind):
    for seed in range(SCALE):
        rng = random.Random(seed)
        paths, options = inputs(rng, write, kind)
        ref = write("ref.conllu", treebank(rng))
        done = check_open(paths, ref, tmp_path / "out.conllu", ["upos", "las"], **options)
        assert not any("cannot all be written" in warning for warning in done.warnings)


def test_the_heaviest_tree_is_that_of_a_brute_force():
    rng, found = random.Random(0), 0
    for _ in range(400 * SCALE):
        size = rng.randint(1, 6)
        offers = [
            [Arc(n, rng.randrange(-1, size), rng.randrange(9)) for _ in range(rng.randint(1, 4))]
            for n in range(size)
        ]
        trees = [own for own in product(*offers) if is_tree([arc.head + 1 for arc in own])]
        arcs = [arc for own in offers for arc in own]
        tree = heaviest_tree(size, arcs)
        assert (tree is None) == (not trees)
        if trees:
            found += 1
            assert tuple(sorted(arcs[n] for n in tree)) in trees
            assert sum(arcs[n].weight for n in tree) == max(sum(x[2] for x in t) for t in trees)
    assert found > 100


def test_written_trees_are_those_of_a_brute_force(write, tmp_path):
    rng, out = random.Random(0), tmp_path / "out.conllu"
    for weights in ([1, 1, 1], [1, 1, 1, 1], [2, 3, 1, 3]):
        sizes = [rng.randint(2, 5) for _ in range(40 * SCALE)]
        parses = [[random_tree(rng, size) for size in sizes] for _ in weights]
        texts = ["".join(sentence(rng, *own) for own in enumerate(trees)) for trees in parses]
        paths = [write(f"{n}.conllu", text) for n, text in enumerate(texts)]
        done = roughevalkit.resolve(paths, out, alt_weights=weights)
        assert any("mended" in warning and "times" in warning for warning in done.warnings)
        for block, *given in zip(out.read_text().split("\n\n")[:-1], *parses, strict=True):
            rows = [line.split("\t") for line in block.splitlines()[1:]]
            offers = list(zip(*given, strict=True))

            def merit(tree, offers=offers, weights=weights):
                pairs = list(zip(tree, offers, strict=True))
                votes = sum(w for arc, own in pairs for n, w in enumerate(weights) if own[n] == arc)
                return votes, sum(arc == own[0] for arc, own in pairs)

            trees = [x for x in product(*map(set, offers)) if is_tree([head for head, _ in x])]
            written = tuple((int(row[6]), row[7]) for row in rows)
            assert written in trees
            assert merit(written) == max(map(merit, trees))


def test_files_that_are_cut_differently_give_trees_on_the_first_one_s_words(write, tmp_path):
    out = tmp_path / "out.conllu"
    for seed in range(6 * SCALE):
        rng = random.Random(seed)
        tokens = random_tokens(rng, "abcabdeafg", 0.6, 0.2)
        texts = []
        for _ in range(3):
            own = retokenised(rng, tokens, 0.3, 0.2)
            cut = rng.randrange(len(own))
            texts.append("".join(random_sentence(rng, x) for x in (own[:cut], own[cut:]) if x))
        paths = [write(f"{n}.conllu", text) for n, text in enumerate(texts)]
        done = roughevalkit.resolve(paths, out, alt_unit=rng.choice(KINDS[:2]))
        assert not any("cannot all be written" in warning for warning in done.warnings)
        for own, first in zip(
            *(x.split("\n\n")[:-1] for x in (out.read_text(), texts[0])), strict=True
        ):
            rows = [[line.split("\t") for line in x.splitlines()] for x in (own, first)]
            assert [row[:2] for row in rows[0]] == [row[:2] for row in rows[1]]
            heads = [[int(row[6]) for row in x if row[6] != "_"] for x in rows]
            assert is_tree(heads[0]) or not is_tree(heads[1])


@pytest.mark.parametrize("folder", ["fr_sequoia-same-words", "fr_sequoia"])
def test_the_official_scorer_accepts_a_real_vote(shared, tmp_path, folder):
    gold, out = shared / "data/ud" / folder / "gold.conllu", tmp_path / "out.conllu"
    roughevalkit.resolve(sorted(set(gold.parent.glob("*.conllu")) - {gold}), out)
    # Unlike `official_counts`, this refuses several roots.
    load_conllu_file(str(out), {})
    matched, written, wanted = official_counts(out, gold)["las"]
    assert 2 * matched / (written + wanted) > 0.89


def test_a_real_treebank_comes_back(shared, tmp_path):
    path = shared / "data/ud/en_ewt-r2.16/gold.conllu"
    roughevalkit.resolve(path, tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == path.read_bytes()
