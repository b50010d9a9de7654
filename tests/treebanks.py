"""Writes CoNLL-U for tests, and runs the official scorer on it as a black box."""

import contextlib
import io
import sys
from importlib.metadata import entry_points
from unittest import mock

LAYERS = "tokens sentences words upos xpos ufeats alltags lemmas uas las clas mlas blex".split()
RELATIONS = ["nsubj", "obl", "obl:arg", "nmod", "det", "case", "aux:pass", "punct", "cc", "odd"]
FEATURES = ["_", "Case=Nom", "Number=Sing|Case=Nom", "Case=Nom|Number=Sing", "Case=Nom|Typo=Yes"]


def word(number, form, head=0, deprel="root", upos="X", lemma="l", xpos="_", feats="_", deps="_"):
    return f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\t{deprel}\t{deps}\t_\n"


def token(ids, form):
    return f"{ids}\t{form}" + "\t_" * 8 + "\n"


def counts(result):
    return {
        name: (layer.counts.matched, layer.counts.hypothesis, layer.counts.reference)
        for name, layer in result.layers.items()
    }


def official_counts(hyp, ref, enhanced=False):
    """What the command `udeval --counts` prints."""
    (command,) = entry_points(group="console_scripts", name="udeval")
    arguments = ["udeval", "--counts", "--multiple-roots-okay", str(ref), str(hyp)]
    arguments += [] if enhanced else ["--no-enhanced"]
    with (
        mock.patch.object(sys, "argv", arguments),
        contextlib.redirect_stdout(io.StringIO()) as out,
    ):
        command.load()()
    rows = [line.split("|") for line in out.getvalue().splitlines()[2:]]
    return {row[0].strip().lower(): (int(row[1]), int(row[3]), int(row[2])) for row in rows}


def random_cuts(rng, size, share):
    inner = [n for n in range(1, size) if rng.random() < share]
    return list(zip([0, *inner], [*inner, size], strict=True))


def random_tokens(rng, text, cut_share, multiword_share):
    """Pairs of a form and its words, or None for a plain token. Forms recur, to confuse."""
    tokens = []
    for start, end in random_cuts(rng, len(text), cut_share):
        form = text[start:end]
        if len(form) > 1 and rng.random() < 0.15:
            form = form[0] + rng.choice(" \u00a0\u3000") + form[1:]
        pool = [form, form.upper(), form[0], form[-1], *text[:3], text[end : end + 1] or "z"]
        words = [rng.choice(pool) for _ in range(rng.choice([1, 2, 2, 2, 3, 4]))]
        tokens.append((form, words if rng.random() < multiword_share else None))
    return tokens


def retokenised(rng, tokens, change_share, multiword_share):
    """The same text, with most tokens kept and some stretches cut anew."""
    result = []
    for start, end in random_cuts(rng, len(tokens), 0.5):
        stretch = tokens[start:end]
        if rng.random() < change_share:
            text = "".join("".join(form.split()) for form, _ in stretch)
            stretch = random_tokens(rng, text, rng.choice([0.2, 0.6]), multiword_share)
        result += stretch
    return result


def random_treebank(rng, tokens):
    """Annotations lean to one default, so that two files often agree."""

    def mostly(values):
        return values[0] if rng.random() < 0.75 else rng.choice(values)

    lines = []
    for start, end in random_cuts(rng, len(tokens), rng.choice([0, 0.1, 0.3])):
        number = 0
        for form, words in tokens[start:end]:
            if words:
                lines.append(token(f"{number + 1}-{number + len(words)}", form))
            for own in words or [form]:
                relation = mostly([RELATIONS[ord(own[0]) % len(RELATIONS)], *RELATIONS])
                head = mostly([number, *range(number + 1)])
                number += 1
                tags = mostly("XYZ"), mostly(["l", "_", "m", "L"]), mostly("_pq"), mostly(FEATURES)
                lines.append(word(number, own, head, relation, *tags))
        lines.append("\n")
    return "".join(lines)


def random_sentence(rng, tokens):
    return next(t for t in iter(lambda: random_treebank(rng, tokens), 0) if t.count("\n\n") == 1)
