"""Builds large inputs by repeating public data.

Every third copy has its letters shifted, so that the vocabulary grows as in a real corpus.
"""

from __future__ import annotations

import copy
import json
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from lxml import etree

TREEBANKS = {
    "fr_sequoia": "Stanford-18",
    "pt_bosque": "HIT-SCIR-18",
    "en_ewt-r2.16": "spacy-en_core_web_sm-3.8.0",
}
_HREF = "{http://www.w3.org/1999/xlink}href"
_WORD_LINE = re.compile(r"^\d+\t", re.MULTILINE)

Counts = tuple[int, int, int]


def _shift(number: int) -> dict[int, int]:
    by = number // 3 % 26
    letters = (ascii_lowercase, ascii_uppercase)
    return str.maketrans("".join(letters), "".join(own[by:] + own[:by] for own in letters))


def _treebank_copies(text: str, copies: int) -> Iterator[str]:
    rows = [line.split("\t") for line in text.splitlines()]
    shifted = ""
    for number in range(copies):
        if number % 3 == 0:
            table = _shift(number)
            lines = ([r[0], *(cell.translate(table) for cell in r[1:3]), *r[3:]] for r in rows)
            shifted = "".join("\t".join(cells) + "\n" for cells in lines)
        yield shifted.replace("# sent_id = ", f"# sent_id = {number}-")


def treebanks(data: Path, folder: Path, words: int) -> list[Path]:
    """Three real parsers' output, each tokenised its own way, and the reference."""
    hyp = "".join(
        (data / f"ud/{name}/{system}.conllu").read_text() for name, system in TREEBANKS.items()
    )
    ref = "".join((data / f"ud/{name}/gold.conllu").read_text() for name in TREEBANKS)
    return _repeated_pair(hyp, ref, folder, words)


def enhanced_graphs(data: Path, folder: Path, words: int) -> list[Path]:
    """A copy of a treebank in which a tenth of the words have another enhanced edge, and itself."""
    ref, rng = (data / "ud/en_ewt-r2.16/gold.conllu").read_text(), random.Random(0)
    rows = [line.split("\t") for line in ref.splitlines(keepends=True)]
    for row in rows:
        if row[0].isdigit() and rng.random() < 0.1:
            row[8] = f"{rng.choice([row[6], 1])}:{row[7]}"
    return _repeated_pair("".join(map("\t".join, rows)), ref, folder, words)


def _repeated_pair(hyp: str, ref: str, folder: Path, words: int) -> list[Path]:
    copies = math.ceil(words / len(_WORD_LINE.findall(ref)))
    paths = [folder / "hyp.conllu", folder / "ref.conllu"]
    for path, text in zip(paths, (hyp, ref), strict=True):
        with path.open("w") as file:
            file.writelines(_treebank_copies(text, copies))
    return paths


def submissions(data: Path, folder: Path, systems: int) -> tuple[list[Path], Path]:
    """Versions of one real parser's output on 25,000 words, each with other relations spoilt."""
    source = data / "ud/en_ewt-r2.16"
    lines = (source / f"{TREEBANKS[source.name]}.conllu").read_text().splitlines(keepends=True)
    paths = [folder / f"system-{number}.conllu" for number in range(systems)]
    for number, path in enumerate(paths):
        rng = random.Random(number)
        rows = (line.split("\t") for line in lines)
        spoilt = (
            [*r[:7], "dep", *r[8:]] if len(r) == 10 and rng.random() < number / 200 else r
            for r in rows
        )
        path.write_text("".join(map("\t".join, spoilt)))
    return paths, source / "gold.conllu"


def entities(data: Path, folder: Path, tokens: int) -> Path:
    """One file as conlleval takes it: a token, the reference's tag and a real tagger's."""
    ref, hyp = (
        (data / f"wnut17/{name}.conll").read_text().splitlines() for name in ("gold", "arcada")
    )
    rows = [gold.split() + own.split()[-1:] for gold, own in zip(ref, hyp, strict=False)] + [[]]
    path = folder / "both.conll"
    with path.open("w") as file:
        for number in range(math.ceil(tokens / sum(map(bool, rows)))):
            table = _shift(number)
            file.writelines(f"{r[0].translate(table)} {r[1]} {r[2]}\n" if r else "\n" for r in rows)
    return path


def entities_apart(data: Path, folder: Path, tokens: int) -> list[Path]:
    """The same, as the tagger's file and the reference's."""
    rows = list(map(str.split, entities(data, folder, tokens).read_text().split("\n")))
    paths = [folder / "hyp.conll", folder / "ref.conll"]
    for path, column in zip(paths, (2, 1), strict=True):
        path.write_text("\n".join(f"{row[0]} {row[column]}" if row else "" for row in rows))
    return paths


def tagged_record(sentence: str) -> dict[str, Any]:
    """A sentence in BIO columns, as doccano would export it."""
    text, spans = "", []
    for token, *_, tag in map(str.split, sentence.strip().split("\n")):
        text += " " * bool(text)
        if tag.startswith("I-") and spans and spans[-1][1:] == [len(text) - 1, tag[2:]]:
            spans[-1][1] += len(token) + 1
        elif tag != "O":
            spans.append([len(text), len(text) + len(token), tag[2:]])
        text += token
    return {"text": text, "label": spans}


def documents(data: Path, folder: Path, tokens: int) -> list[Path]:
    """A real tagger's entities and the reference's, with a record for each sentence."""
    paths = [folder / "hyp.jsonl", folder / "ref.jsonl"]
    for path, name in zip(paths, ("arcada", "gold"), strict=True):
        sentences = re.split(r"\n\s*\n", (data / f"wnut17/{name}.conll").read_text().strip())
        records = list(map(tagged_record, sentences))
        copies = math.ceil(tokens / sum(len(own["text"].split()) for own in records))
        with path.open("w") as file:
            for number in range(copies):
                table = _shift(number)
                for at, own in enumerate(records, number * len(records)):
                    file.write(
                        json.dumps({"id": at, **own, "text": own["text"].translate(table)}) + "\n"
                    )
    return paths


def tables(data: Path, folder: Path, choices: int) -> tuple[list[Path], int]:
    """Three tags a word: as choices, as certain rows, and the reference. Also the most right."""
    blocks = (data / "ud/en_ewt-r2.16/gold.conllu").read_text().split("\n\n")
    sentences = [
        [x.split("\t")[3] for x in block.split("\n") if _WORD_LINE.match(x)] for block in blocks
    ]
    tags, rng = sorted({tag for own in sentences for tag in own}), random.Random(0)
    words = []
    for number, own in enumerate(sentences):
        for position, tag in enumerate(own):
            offered = rng.sample(tags, 3)
            if tag not in offered and rng.random() < 0.9:
                offered[rng.randrange(3)] = tag
            words.append((f"@{number},{position},{position + 1}", f"c{position}", tag, offered))
    texts = {
        "choices": "".join(
            f"{at},{x},{choice}\n" for at, choice, _, offered in words for x in offered
        ),
        "certain": "".join(f"{at},{x}\n" for at, _, _, offered in words for x in offered),
        "reference": "".join(f"{at},{tag}\n" for at, _, tag, _ in words),
    }
    copies = math.ceil(choices / len(words))
    for name, text in texts.items():
        with (folder / f"{name}.csv").open("w") as file:
            file.write("sentence,start,end,label" + ",choice" * (name == "choices") + "\n")
            file.writelines(text.replace("@", f"{number}-") for number in range(copies))
    right = copies * sum(tag in offered for _, _, tag, offered in words)
    return [folder / f"{name}.csv" for name in texts], right


def xml_pair(
    data: Path, folder: Path, words: int, passage: bool
) -> tuple[list[Path], dict[str, Counts]]:
    """The EASy guide, and a version with chunks retyped and relations dropped. Also the counts."""
    parser = etree.XMLParser(remove_comments=True, recover=True)
    files = sorted(data.glob("easy/guide/*.xml"))
    ref = [sentence for path in files for sentence in etree.parse(path, parser).iter("E")]
    hyp = copy.deepcopy(ref)
    chunks = [chunk for sentence in hyp for chunk in sentence.iter("Groupe") if len(chunk)]
    for chunk in chunks[::9]:
        chunk.set("type", "GP" if chunk.get("type") == "GN" else "GN")
    for relation in [x for sentence in hyp for x in sentence.iter("relation")][::7]:
        relation.getparent().remove(relation)
    kept, due = (
        sum(len(set(map(_roles, x.iter("relation")))) for x in side) for side in (hyp, ref)
    )

    copies = math.ceil(words / sum(len(list(sentence.iter("F"))) for sentence in ref))
    root = "Document" if passage else "DOCUMENT"
    paths = [folder / "hyp.xml", folder / "ref.xml"]
    for path, side in zip(paths, (hyp, ref), strict=True):
        written = (etree.tostring(_passage(x) if passage else x, encoding="unicode") for x in side)
        texts = [
            re.sub(r'\bE\d+(?=[A-Z"])', "\0", re.sub(r' xmlns:\w+="[^"]*"', "", x)) for x in written
        ]
        with path.open("w") as file:
            file.write(f'<{root} xmlns:xlink="http://www.w3.org/1999/xlink">\n')
            for number in range(copies):
                if number % 30 == 0:
                    shifted = [_shift_words(text, _shift(number // 10)) for text in texts]
                first = number * len(texts) + 1
                file.writelines(x.replace("\0", f"E{n}") for n, x in enumerate(shifted, first))
            file.write(f"</{root}>\n")
    right = len(chunks) - len(chunks[::9])
    counts = {"chunk": (right, len(chunks), len(chunks)), "relation": (kept, kept, due)}
    return paths, {name: (a * copies, b * copies, c * copies) for name, (a, b, c) in counts.items()}


def _shift_words(text: str, table: dict[int, int]) -> str:
    return re.sub(r"(?<=>)[^<>&]+(?=</[FT]>)", lambda word: word[0].translate(table), text)


def _roles(relation: Any) -> frozenset[Any]:
    roles = ((role.tag, role.get(_HREF), role.get("valeur")) for role in relation)
    return frozenset([relation.get("type"), *(role for role in roles if any(role[1:]))])


def _passage(sentence: Any) -> Any:
    converted = etree.Element("Sentence", id=sentence.get("id"))
    for word in sentence.iter("F"):
        token = etree.SubElement(converted, "T", id=f"{word.get('id')}t", start="0", end="0")
        token.text = word.text
    chunks = {}
    for node in sentence.iter("Groupe", "F", "relation"):
        if node.tag == "F":
            parent = chunks.get(node.getparent(), converted)
            etree.SubElement(parent, "W", id=node.get("id"), tokens=f"{node.get('id')}t")
        elif node.tag == "Groupe":
            chunks[node] = etree.SubElement(
                converted, "G", id=node.get("id"), type=node.get("type")
            )
        else:
            relation = etree.SubElement(converted, "R", id=node.get("id"), type=node.get("type"))
            for role in node:
                own = {"ref": role.get(_HREF), "valeur": role.get("valeur")}
                etree.SubElement(
                    relation, role.tag, {k: v for k, v in own.items() if v is not None}
                )
    etree.indent(converted)
    converted.tail = "\n"
    return converted
