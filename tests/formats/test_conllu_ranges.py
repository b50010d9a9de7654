"""Files that write the words of a multiword token without its range line."""

import random
import re

import pytest
from treebanks import counts, token, word

from roughevalkit import score

SPLIT = {"du": ["de", "le"], "au": ["à", "le"], "des": ["de", "les"], "aux": ["à", "les"]}


def sentence(text, name="", unsplit=(), upos="X"):
    lines, number = [f"# sent_id = {name}\n"] * bool(name), 0
    for form in text.split():
        words = [form] if form in unsplit else SPLIT.get(form, [form])
        lines += [token(f"{number + 1}-{number + 2}", form)] * (len(words) > 1)
        for own in words:
            lines.append(word(number + 1, own, number, "dep" if number else "root", upos))
            number += 1
    return "".join(lines) + "\n"


def dropped(text):
    return re.sub(r"(?m)^\d+-\d+\t.*\n", "", text)


def but_tokens(result):
    return {
        name: (own.f.worst, own.f.expected, own.f.best, own.counts)
        for name, own in result.layers.items()
        if name != "tokens"
    }


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("without", ["hyp", "ref", "alt", "hyp ref", "hyp alt", "ref alt"])
def test_any_files_may_drop_their_ranges(write, seed, without):
    rng = random.Random(seed)
    nouns = "port vent matin jardin marché village bateau chemin soleil rivage".split()
    texts = [
        " ".join(f"{x} {rng.choice([*SPLIT, 'de le'])}" for x in rng.sample(nouns, 4))
        for _ in range(12)
    ]
    named = [(text, f"s{n}") for n, text in enumerate(texts)]
    files = {
        "hyp": "".join(sentence(*x) + sentence(*x, upos="Y") for x in rng.sample(named, 12)),
        "ref": "".join(sentence(*x) for x in named),
        "alt": "".join(sentence(*x, upos="Z") for x in named),
    }

    def scored(lost):
        hyp, ref, alt = (write(n, dropped(x) if n in lost else x) for n, x in files.items())
        return score(hyp, ref, alt_hyp=alt, alt_unit="sentence")

    result = scored(without)
    assert but_tokens(result) == but_tokens(scored(""))
    assert result.layers["las"].f.worst == 1


@pytest.mark.parametrize("side", [0, 1])
def test_a_token_that_only_the_file_without_ranges_splits_matches_nothing(write, side):
    text = "il parle du vent avec des amis au port"
    texts = [sentence(text, unsplit=["des"])] * 2
    texts[side] = dropped(sentence(text))
    found = counts(score(write("hyp", texts[0]), write("ref", texts[1])))
    assert found["words"] == ((10, 12, 11), (10, 11, 12))[side]
    assert found["tokens"] == ((6, 12, 9), (6, 9, 12))[side]


def test_the_repair_is_told(write):
    ref = sentence("il va au port")
    (warning,) = score(write("hyp", dropped(ref)), write("ref", ref), layers=["las"]).warnings
    assert "no range line" in warning and "line 3 'à le' for 'au'" in warning


def test_a_file_may_drop_only_some_ranges(write):
    first, second = sentence("du pain aux noix"), sentence("au bord du lac")
    result = score(write("hyp", first + dropped(second)), write("ref", first + second))
    assert counts(result)["mlas"] == (12, 12, 12)


@pytest.mark.parametrize("corpus", ["fr_sequoia", "pt_bosque"])
@pytest.mark.parametrize("system", ["gold", "Stanford-18", "UDPipe-Future"])
def test_real_files_score_as_with_their_ranges(shared, write, corpus, system):
    hyp, ref = (shared / "data/ud" / corpus / f"{name}.conllu" for name in (system, "gold"))
    expected = but_tokens(score(hyp, ref))
    assert but_tokens(score(write("hyp", dropped(hyp.read_text())), ref)) == expected
    assert but_tokens(score(hyp, write("ref", dropped(ref.read_text())))) == expected
