"""Seeded corpora of some dozens of sentences, as each format that is read in portions writes them.

Each writer takes a text and gives one annotation of it, as a list with a string for each sentence.
"""

import export_writers
import xml_corpus
from treebanks import random_treebank

_SYLLABLES = ["ba", "ko", "mi", "té", "ru", "Sa", "lo", "ни", "we", "zu"]


def random_text(rng, sentences=24, repeats=1):
    """A list of words for each sentence."""

    def word():
        return "".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3)))

    return [[word() for _ in range(rng.randint(2, 7))] for _ in range(sentences)] * repeats


def recut(rng, text):
    """The same characters, with some words and some sentences joined."""
    result = []
    for words in map(list, text):
        if rng.random() < 0.3:
            words[:2] = ["".join(words[:2])]
        if result and rng.random() < 0.2:
            result[-1] += words
        else:
            result.append(words)
    return result


def respelled(rng, text):
    return [[w + "q" * (rng.random() < 0.05 and len(words) > 4) for w in words] for words in text]


def _listed(rng, text, n_best, entry):
    """`entry` writes one analysis of a sentence, given its number."""
    return [
        "".join(entry(number, words) for _ in range(rng.randint(1, 3) if n_best else 1))
        for number, words in enumerate(text, 1)
    ]


def conllu(rng, text, n_best=False, ids=True):
    def entry(number, words):
        tokens = [(x, [x[:2], x[2:]] if x.startswith("ko") and x[2:] else None) for x in words]
        trees = iter(lambda: random_treebank(rng, tokens), None)
        comments = f"# sent_id = s{number}\n" * ids + f"# weight = {rng.randint(1, 3)}\n" * n_best
        return comments + next(own for own in trees if own.count("\n\n") == 1)

    return _listed(rng, text, n_best, entry)


def _tags(rng, words, choices):
    tags = ["B-PER" if word[0] in "Sb" else "O" for word in words]
    for at in range(1, len(words)):
        if rng.random() < 0.2:
            tags[at] = rng.choice(["B-LOC", "I-" + (tags[at - 1][2:] or "LOC"), *choices])
    return tags


def columns(rng, text, n_best=False, ids=False, choices=()):
    def entry(number, words):
        lines = map("{}\t{}\n".format, words, _tags(rng, words, choices))
        return f"# sent_id = s{number}\n" * (ids or n_best) + "".join(lines) + "\n"

    return _listed(rng, text, n_best, entry)


def _spans(rng, words):
    starts = (
        at for at in range(0, len(words) - 1, 2) if words[at][0] in "Sbk" or rng.random() < 0.2
    )
    return [(at, at + rng.choice([1, 1, 2]), rng.choice(["GN", "GN", "NV"])) for at in starts]


def xml(rng, text, n_best=False, ids=True, writer=xml_corpus.easy):
    """`in_document` makes a file of these."""

    def entry(number, words):
        chunks = [(kind, start, end) for start, end, kind in _spans(rng, words)]
        verb = rng.choice(["w0", "g0" if chunks else "w0"])
        relations = [("SUJ-V", {"sujet": f"w{len(words) - 1}", "verbe": verb})]
        made = xml_corpus.Sentence(f"s{number}" * ids, words, chunks, relations)
        return "".join(writer([made]).splitlines(keepends=True)[1:-1])

    return _listed(rng, text, n_best, entry)


def in_document(sentences):
    root = "Document" if sentences[0].startswith("<Sentence") else "DOCUMENT"
    opening = f'<?xml version="1.0"?>\n<!-- <E> -->\n<{root}>\n'
    return opening + "<!-- <E id='x'> -->".join(sentences) + f"</{root}>\n"


def jsonl(rng, text, ids=True, dialect=export_writers.doccano, who="a"):
    def record(number, words):
        spans = _spans(rng, words)
        relations = [(1, 2, "at")] * (len(spans) > 1)
        work = export_writers.Work(number, words, spans, relations, rng.choice(["good", "bad"]))
        found = dialect(work, who)
        if not ids and isinstance(found, dict):
            found.pop("id", None)
        return export_writers.lines(found)

    return [record(number, words) for number, words in enumerate(text, 1)]


def as_file(sentences):
    return in_document(sentences) if sentences[0].startswith("<") else "".join(sentences)
