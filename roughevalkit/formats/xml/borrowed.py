"""Sentences that the first file lacks, made fit to stand in it."""

from __future__ import annotations

import re
from typing import cast

from roughevalkit.annotations import Text
from roughevalkit.formats.xml.house_style import HouseStyle
from roughevalkit.formats.xml.markup import Entry, Markup
from roughevalkit.formats.xml.nodes import FOREIGN_ENTITY, Node, escaped

_REFERENCES = ("ref", "href", "tokens", "from", "to", "lst", "objs")


def can_be_copied(root: Node, style: HouseStyle) -> bool:
    """Whether it is in the first file's format, and needs nothing that its own file defines."""
    if root.tag != style.prefix + ("E" if style.is_easy else "Sentence"):
        return False
    names = {name for own in (root, *root.descendants()) for name in (own.tag, *own.attributes())}
    prefixes = {name.rpartition(":")[0] for name in names}
    text = str(root)
    return (
        prefixes <= {"", "xml", style.xlink, style.prefix[:-1]}
        and "mstag" not in names
        and not FOREIGN_ENTITY.search(text)
        and (style.encodable(text) == text or ("".join(names).isascii() and "<![" not in text))
    )


def bare_entry(markup: Markup, sentence: int, style: HouseStyle) -> Entry:
    """The words of a sentence alone, in the first file's format."""
    text, name = cast("Text", markup.contents.text), markup.contents.sentences.ids[sentence]
    root = Node.new(style.prefix + ("E" if style.is_easy else "Sentence"), {})
    is_free = re.fullmatch(r"[A-Za-z_][\w.-]*", name, re.ASCII) and name not in style.used
    root.set("id", name if is_free else style.fresh_id(root, ""))
    style.used.add(name)
    own = slice(*text.first_tokens[sentence : sentence + 2].tolist())
    tokens, words = [], []
    for form in map(escaped, text.tokens.take(own).texts()):
        word = {"id": style.fresh_id(root, "F")}
        if style.is_easy:
            words.append(Node.new(f"{style.prefix}F", word, [form]))
            continue
        token = {"id": style.fresh_id(root, "T"), "start": "", "end": ""}
        tokens.append(Node.new(f"{style.prefix}T", token, [form]))
        words.append(Node.new(f"{style.prefix}W", word | {"tokens": token["id"]}))
    root.insert(0, [*(x for node in tokens + words for x in ("\n  ", node)), "\n"])
    spans = text.token_spans.take(own)
    extents = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
    return Entry(root, words, extents, {}, {}, {}, {})


def with_wrappers(root: Node, style: HouseStyle) -> None:
    """One DTD of EASy demands both wrappers, and the other forbids `constituants`."""
    wrapper = next((own for own in root.elements() if own.name == "constituants"), None)
    if wrapper and not style.wraps_words:
        wrapper.unwrap()
    if not style.wraps_words:
        return
    relations = next((own for own in root.elements() if own.name == "relations"), None)
    if not wrapper:
        end = relations.where()[1] if relations else len(root.children)
        wrapper = Node.new(f"{style.prefix}constituants", {}, root.children[:end])
        del root.children[:end]
        root.insert(0, ["\n", wrapper, "\n"])
    if not relations:
        wrapper.add_after(Node.new(f"{style.prefix}relations", {}))


def with_unused_ids(root: Node, taken: set[str], style: HouseStyle) -> None:
    """Rename the ids that the output has already, wherever the sentence uses them."""
    nodes = [root, *root.descendants()]
    own = list(dict.fromkeys(filter(None, (node.get("id") for node in nodes))))
    style.used.update(own)
    new = {name: style.fresh_id(Node.new("", {"id": name}), ".") for name in own if name in taken}
    for node in nodes if new else ():
        for key, value in node.attributes().items():
            if key == "id" or key.rpartition(":")[2] in _REFERENCES:
                renamed = re.sub(r"[^\s#]+", lambda name: new.get(name[0], name[0]), value)
                node.set(key, new.get(value, renamed))
    taken.update(own)
