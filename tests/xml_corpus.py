"""A plain model of an annotated corpus, with a parser and writers that share no code with ours."""

import re
from dataclasses import dataclass, field, replace
from xml.etree import ElementTree
from xml.sax.saxutils import escape

HREF = "{http://www.w3.org/1999/xlink}href"


@dataclass
class Sentence:
    id: str
    words: list
    chunks: list = field(default_factory=list)
    """Type, first word, and the word after the last."""
    relations: list = field(default_factory=list)
    """Type and roles. A role holds `w2` for a word, `g0` for a chunk, or the value of `s-o`."""


def sentence(text, *relations, id=""):
    """From `sentence("[GN le chat] [NV dort]", "SUJ-V sujet=g0 verbe=w2")`."""
    made = Sentence(id, [])
    for kind, inside, word in re.findall(r"\[(\S+) ([^]]*)]|(\S+)", text):
        start = len(made.words)
        made.words += inside.split() or [word]
        if kind:
            made.chunks.append((kind, start, len(made.words)))
    for kind, *roles in map(str.split, relations):
        made.relations.append((kind, dict(role.split("=") for role in roles)))
    return made


def parse(path):
    """The sentences of an unambiguous file in either format."""
    corpus = []
    for element in ElementTree.parse(path).getroot():
        tokens = {token.get("id"): token.text for token in element.iter("T")}
        made, names = Sentence(element.get("id"), []), {}
        for word in (node for node in element.iter() if node.tag in ("F", "W")):
            names[word.get("id")] = f"w{len(made.words)}"
            made.words.append(word.text or " ".join(map(tokens.get, word.get("tokens").split())))
        for chunk in (node for node in element.iter() if node.tag in ("Groupe", "G")):
            names[chunk.get("id")] = f"g{len(made.chunks)}"
            start = int(names[chunk[0].get("id")][1:])
            made.chunks.append((chunk.get("type"), start, start + len(chunk)))
        for relation in (node for node in element.iter() if node.tag in ("relation", "R")):
            roles = {
                role.tag: role.get("valeur") or names.get(role.get(HREF) or role.get("ref"), "vide")
                for role in relation
                if not role.tag.endswith("propager")
            }
            made.relations.append((relation.get("type"), roles))
        corpus.append(made)
    return corpus


def easy(corpus, name=lambda number, local: local):
    """`name` gives the id to write for a local one such as `w2`, in the sentence of that number."""
    lines = ['<DOCUMENT xmlns:xlink="http://www.w3.org/1999/xlink">']
    for number, made in enumerate(corpus):
        words = [
            f'<F id="{name(number, f"w{n}")}">{escape(word)}</F>'
            for n, word in enumerate(made.words)
        ]
        lines += [f"<E{_id(made)}>", *_grouped(words, made, "Groupe", name, number), "<relations>"]
        lines += [*_relations(made, "relation", "xlink:href", name, number), "</relations></E>"]
    return "\n".join([*lines, "</DOCUMENT>\n"])


def passage(corpus, name=lambda number, local: local):
    """Each part of a compound is a token, and every offset is 0."""
    lines = ["<Document>"]
    for number, made in enumerate(corpus):
        lines.append(f"<Sentence{_id(made)}>")
        words = []
        for n, word in enumerate(made.words):
            parts = {f"t{n}.{k}": part for k, part in enumerate(word.replace("_", " ").split())}
            lines += [f'<T id="{t}" start="0" end="0">{escape(p)}</T>' for t, p in parts.items()]
            words.append(f'<W id="{name(number, f"w{n}")}" tokens="{" ".join(parts)}"/>')
        lines += _grouped(words, made, "G", name, number)
        lines += [*_relations(made, "R", "ref", name, number), "</Sentence>"]
    return "\n".join([*lines, "</Document>\n"])


def _id(made):
    return f' id="{made.id}"' if made.id else ""


def _grouped(words, made, tag, name, number):
    for n, (kind, start, end) in enumerate(made.chunks):
        words[start] = f'<{tag} id="{name(number, f"g{n}")}" type="{kind}">{words[start]}'
        words[end - 1] += f"</{tag}>"
    return words


def _relations(made, tag, pointer, name, number):
    def role(key, value):
        if key == "s-o":
            return f'<s-o valeur="{value}"/>'
        return f'<{key} {pointer}="{value if value == "vide" else name(number, value)}"/>'

    return [
        f'<{tag} type="{kind}">{"".join(role(*pair) for pair in roles.items())}</{tag}>'
        for kind, roles in made.relations
    ]


def with_arguments(made, change):
    """The sentence with `change` applied to each argument that is not empty."""
    relations = [
        (kind, {r: a if r == "s-o" or a == "vide" else change(a) for r, a in roles.items()})
        for kind, roles in made.relations
    ]
    return replace(made, relations=relations)


def merged(corpus, id=""):
    """Several sentences as one."""
    whole = Sentence(id, [])
    for made in corpus:
        before = {"w": len(whole.words), "g": len(whole.chunks)}
        moved = with_arguments(made, lambda a, before=before: f"{a[0]}{int(a[1:]) + before[a[0]]}")
        whole.relations += moved.relations
        whole.chunks += [(kind, a + before["w"], b + before["w"]) for kind, a, b in made.chunks]
        whole.words += made.words
    return whole


def sizes(corpus):
    """The numbers of chunks and of relations."""
    return sum(len(s.chunks) for s in corpus), sum(len(s.relations) for s in corpus)


def counts(result, layer):
    found = result.layers[layer].counts
    return found.matched, found.hypothesis, found.reference


def both_counts(result):
    return counts(result, "chunk"), counts(result, "relation")


def all_right(corpus):
    """What `both_counts` gives when every item of the corpus is found, and nothing else."""
    return tuple((size, size, size) for size in sizes(corpus))


def warned(result, words):
    return [warning for warning in result.warnings if words in warning]
