"""Small seeded annotations, written as each annotation tool would export them."""

import json
import random
from itertools import count
from typing import NamedTuple

WORDS = ["Ana", "met", "Bo", "in", "Rīga", "😀", "on", "Monday", "and", "left"]


class Work(NamedTuple):
    """One annotator's work on one document. Spans count words."""

    id: int
    words: list
    spans: list
    relations: list
    label: str

    @property
    def text(self):
        return " ".join(self.words)

    def placed(self):
        """Each span's number, start, end and label."""
        for n, (first, last, label) in enumerate(self.spans, 1):
            start = len(" ".join([*self.words[:first], ""]))
            yield n, start, start + len(" ".join(self.words[first:last])), label


def annotators(seed, people, documents=3, vocabulary=WORDS):
    """Each changes a few things of one annotation."""
    rng = random.Random(seed)
    texts = [[*rng.sample(vocabulary, 6), f"no{n}"] for n in range(documents)]

    def work(number, words):
        spans, own = [], random.Random(f"{seed} {number}")
        for first in (0, 2, 4):
            source = rng if rng.random() < 0.5 else random.Random(own.random())
            if not first or source.random() < 0.8:
                spans.append(
                    (first, first + source.choice([1, 1, 2]), source.choice(["PER", "LOC"]))
                )
        pairs = [(a, a + 1) for a in range(1, len(spans)) if rng.random() < 0.7]
        relations = [(*pair, rng.choice(["at", "at", "with"])) for pair in pairs]
        return Work(number + 1, words, spans, relations, rng.choice(["good", "good", "bad"]))

    return [[work(*text) for text in enumerate(texts)] for _ in range(people)]


def lines(*records):
    return "".join(json.dumps(own, ensure_ascii=False) + "\n" for own in records)


def doccano(work, _):
    spans = [
        {"id": n, "label": x, "start_offset": a, "end_offset": b} for n, a, b, x in work.placed()
    ]
    relations = [{"from_id": a, "to_id": b, "type": x} for a, b, x in work.relations]
    record = {"id": work.id, "text": work.text, "cats": [work.label]}
    return record | {"entities": spans, "relations": relations}


def triples(work, _):
    return {"text": work.text, "label": [list(span[1:]) for span in work.placed()]}


def old_doccano(work, who):
    spans = [
        {"label": x, "start_offset": a, "end_offset": b, "user": who}
        for _, a, b, x in work.placed()
    ]
    return {"id": work.id, "text": work.text, "annotations": spans}


def _tokens(work):
    each = work._replace(spans=[(n, n + 1, word) for n, word in enumerate(work.words)])
    return [{"text": x, "start": a, "end": b, "id": n - 1} for n, a, b, x in each.placed()]


def prodigy(work, who):
    spans = [
        {"start": a, "end": b, "token_start": first, "token_end": last - 1, "label": x}
        for (_, a, b, x), (first, last, _) in zip(work.placed(), work.spans, strict=True)
    ]
    relations = [
        {"head": spans[a - 1]["token_end"], "child": spans[b - 1]["token_end"], "label": x}
        | {"head_span": spans[a - 1], "child_span": spans[b - 1]}
        for a, b, x in work.relations
    ]
    task = {"text": work.text, "tokens": _tokens(work), "spans": spans, "relations": relations}
    return task | {"accept": [work.label], "answer": "accept", "_annotator_id": f"p{who}@x.org"}


def spacy(work, _):
    ents = [{"start": a, "end": b, "label": x} for _, a, b, x in work.placed()]
    cats = {name: 0.8 if name == work.label else 0.2 for name in ("good", "bad")}
    return {"text": work.text, "ents": ents, "cats": cats, "spans": {"sc": ents[:2]}}


def pairs(work, _):
    return [work.text, {"entities": [list(span[1:]) for span in work.placed()]}]


def tags(work, _):
    found = ["O"] * len(work.words)
    for first, last, label in work.spans:
        found[first:last] = [f"B-{label}"] + [f"I-{label}"] * (last - first - 1)
    return {"tokens": work.words, "ner_tags": found}


def pieces(work, who):
    rows = zip(_tokens(work), tags(work, who)["ner_tags"], strict=True)
    found = [
        {"entity": tag, "index": x["id"], "word": x["text"], "start": x["start"], "end": x["end"]}
        for x, tag in rows
        if tag != "O"
    ]
    return {"text": work.text, "entities": found}


def _regions(work):
    """In UTF-16 units, as the browser counts."""
    for _, start, end, label in work.placed():
        a, b = (len(work.text[:at].encode("utf-16-le")) // 2 for at in (start, end))
        yield {"start": a, "end": b, "text": work.text[start:end], "labels": [label]}


def label_studio(work, who):
    control = {"type": "labels", "from_name": "label", "to_name": "text"}
    results = [{"id": f"r{n}", **control, "value": x} for n, x in enumerate(_regions(work), 1)]
    results += [
        {"from_id": f"r{a}", "to_id": f"r{b}", "type": "relation", "labels": [x]}
        for a, b, x in work.relations
    ]
    choice = {"type": "choices", "from_name": "mood", "value": {"choices": [work.label]}}
    annotation = {"completed_by": who, "result": [*results, control | choice]}
    return {"id": work.id, "data": {"text": work.text}, "annotations": [annotation]}


def minimal(work, who):
    task = {"text": work.text, "id": work.id, "label": list(_regions(work)), "mood": work.label}
    return task | {"annotator": f"p{who}@x.org", "annotation_id": 10 * work.id + who}


def standoff(work):
    """The first relation is an R line, and the second an event. The label is an attribute."""
    found = [f"T{n}\t{x} {a} {b}\t{work.text[a:b]}" for n, a, b, x in work.placed()]
    for n, (a, b, label) in zip(count(1), work.relations):
        event = f"E{n}\t{work.spans[a - 1][2]}:T{a} {label}:T{b}"
        found.append(f"R{n}\t{label} Arg1:T{a} Arg2:T{b}" if a == 1 else event)
    return "\n".join([*found, f"A1\tMood T1 {work.label}", ""])


_ALL = ("span", "relation", "item")
LAYERS = {
    doccano: _ALL,
    triples: ("span",),
    old_doccano: ("span",),
    prodigy: _ALL,
    spacy: ("span", "item", "sc"),
    pairs: ("span",),
    tags: ("span",),
    pieces: ("span",),
    label_studio: _ALL,
    minimal: ("span", "item"),
    standoff: ("span", "relation", "attribute"),
}


def save(write, name, dialect, works, who):
    """One annotator's file, or for brat their folder."""
    if dialect is standoff:
        for work in works:
            write(f"{name}/{work.id}.txt", work.text)
            path = write(f"{name}/{work.id}.ann", standoff(work))
        return path.parent
    records = [dialect(work, who) for work in works]
    if dialect in (label_studio, minimal):
        return write(f"{name}.json", json.dumps(records, indent=2))
    return write(f"{name}.jsonl", lines(*records))
