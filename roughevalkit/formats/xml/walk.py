"""Collects the words, chunks and relations of each sentence into flat lists."""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple

from roughevalkit.annotations import Coder
from roughevalkit.arrays import Ints
from roughevalkit.formats.nbest import EntryWeights, is_score
from roughevalkit.formats.xml.document import local_name
from roughevalkit.formats.xml.scheme import (
    ATTRIBUTE_TARGETS,
    MOST_ROLES,
    RELATION_ROLES,
    ROLE_PLACES,
    type_name,
)
from roughevalkit.problems import Log, quote

EMPTY = -1
"""An argument is a word's number, EMPTY, or `-2 - n` for chunk n."""

# lxml looks up a name in bytes faster than one that it has to encode.
_HREF = b"{http://www.w3.org/1999/xlink}href"
MARKS = frozenset({"choice", "alternative", "weight", "optional"})
IGNORED = frozenset({"MSTAG", "M", "NE"})
_COORD_ROLES = frozenset(RELATION_ROLES["COORD"])
_WRAPPERS = frozenset({"constituants", "relations"})


class Mark(NamedTuple):
    """A chunk or relation with attributes that make it uncertain: one of `MARKS` or more."""

    layer: str
    row: int
    entry: int
    """The sentence as written. An n-best list has several entries for one sentence."""
    element: int
    attributes: dict[str, str]


class Names(dict[str, str]):
    """Element names with no namespace and, for roles such as `à_propager`, no accent or `_`.

    It is asked once per element, and a dict answers twice as fast as `functools.cache`.
    """

    def __missing__(self, tag: str) -> str:
        letters = unicodedata.normalize("NFD", local_name(tag).replace("_", "-"))
        name = self[tag] = "".join(c for c in letters if not unicodedata.combining(c))
        return name


class _Scheme(NamedTuple):
    """What a type of relation expects: each role's place, and the roles that it must have."""

    name: str
    is_known: bool
    places: dict[str, int]
    required: list[tuple[int, str]]


def _scheme_of(written_type: str) -> _Scheme:
    name = type_name(written_type).upper()
    roles = RELATION_ROLES.get(name, ())
    places = {role: n for n, role in enumerate(roles)} or ROLE_PLACES
    return _Scheme(name, bool(roles), places, [] if name == "COORD" else list(enumerate(roles)))


class Walk:
    """Reads sentences one by one into flat arrays, with a fixed number of integers for each row.

    EASy has words `F`, chunks `Groupe` and `relation`. PASSAGE has tokens `T`, words `W`, chunks
    `G` and relations `R`. Elements are known by their number in the file, which `lines` turns into
    a line, so `element` must count the skipped ones too.
    """

    def __init__(self, source: str, lines: Ints, log: Log) -> None:
        self.source, self.lines, self.log = source, lines, log
        self.element = 0
        self.forms, self.types, self.targets = Coder(), Coder(), Coder()
        self.tokens = array("q")
        self.words = array("q")
        """First token, last token."""
        self.chunks = array("q")
        """Type, element, first word, last word. An empty chunk ends before it starts."""
        self.relations = array("q")
        """Type, element, `s-o` value, and one argument per role."""
        self.entries = array("q")
        """By sentence as written: its element, then its first token, chunk and relation."""
        self.entry_ids: list[str] = []
        self.entry_weights = EntryWeights()
        self.marks: list[Mark] = []
        self._names = Names()
        self._plain: set[str] = set()
        """Names of attributes that are known to be no mark, nor a misspelling of one."""
        self._schemes = cache(_scheme_of)

    def _warn(self, kind: str, element: int, found: str = "", layers: Iterable[str] = ()) -> None:
        self.log.warn(self.source, kind, int(self.lines[element]), found and quote(found), layers)

    def _warn_of_relation(self, kind: str, element: int, found: str = "") -> None:
        self._warn(kind, element, found, ["relation"])

    def refuse(self, kind: str, element: int, found: str = "") -> None:
        self.log.error(self.source, kind, int(self.lines[element]), found and quote(found))

    def sentence(self, sentence: Any, element: int) -> None:
        self.element = element
        self._entry = entry = len(self.entry_ids)
        self.entry_ids.append("")
        for key, value in sentence.items():
            if key.lower() == "id":
                self.entry_ids[entry] = value.strip()
            else:
                self.entry_weights.note(entry, key, value, int(self.lines[element]))
        chunks, relations = len(self.chunks), len(self.relations)
        self.entries.extend((element, len(self.tokens), chunks // 4, relations // 6))

        # Ids may be used before they are defined, so whatever refers to one waits for the end.
        self._ids: dict[str | None, int] = {}
        self._token_ids: dict[str | None, int] = {}
        self._waiting_words: list[tuple[int, str, int]] = []
        self._waiting_chunks: list[tuple[int, str | None, str | None, int]] = []
        self._waiting_relations: list[tuple[Any, list[Any], int]] = []
        self._children(sentence)
        last = self.element
        self._resolve_words()
        self._resolve_chunks()
        seen: set[str] = set()
        for relation, roles, number in self._waiting_relations:
            self._relation(relation, roles, number, seen)
        self._waiting_relations.clear()
        self.element = last
        if (chunks, relations) == (len(self.chunks), len(self.relations)):
            self._warn("sentence has no annotation", element)

    def _children(self, parent: Any) -> None:
        """The inner loop of reading, which keeps what it needs in local names."""
        names, ids, tokens, words = self._names, self._ids, self.tokens, self.words
        for child in parent:
            self.element = element = self.element + 1
            name = names[child.tag]
            if name == "F" or name == "W":
                word, token = len(words) >> 1, len(tokens)
                if ids.setdefault(child.get(b"id"), word) != word:
                    self._repeated(child.get("id"))
                if name == "F":
                    tokens.append(self.forms[self._form(child) if len(child) else child.text or ""])
                else:
                    listed = child.get(b"tokens", "")
                    if (token := self._token_ids.get(listed, EMPTY)) == EMPTY:
                        self._waiting_words.append((word, listed, element))
                    if len(child):
                        self._skip(child)
                words.append(token)
                words.append(token)
            elif name == "T":
                token = len(tokens)
                if self._token_ids.setdefault(child.get(b"id"), token) != token:
                    self._repeated(child.get("id"))
                tokens.append(self.forms[self._form(child) if len(child) else child.text or ""])
            elif name == "Groupe" or name == "G":
                self._chunk(child)
            elif name == "relation" or name == "R":
                # Listing the roles here spares lxml making their Python objects twice.
                roles = child[:]
                self._waiting_relations.append((child, roles, element))
                if any(map(len, roles)):
                    self._skip(child)
                else:
                    self.element += len(roles)
            elif name in _WRAPPERS:
                self._children(child)
            elif name in IGNORED:
                self._skip(child)
            else:
                self._warn("unknown element is ignored, but not what it holds", element, name)
                self._children(child)

    def _form(self, token: Any) -> str:
        self._skip(token)
        return "".join(token.itertext())

    def _skip(self, element: Any) -> None:
        self.element += len(list(element.iterdescendants()))

    def _repeated(self, name: str | None) -> None:
        if name is not None:
            self._warn("id is used twice in a sentence; it names the first", self.element, name)

    def _note_marks(self, layer: str, row: int, element: int, node: Any) -> None:
        """Warns of `choise`, say: ignored in silence, it would make all alternatives certain."""
        attributes = {}
        for key, value in node.items():
            if key in MARKS:
                attributes[key] = value
            elif key in self._plain:
                continue
            elif near := get_close_matches(key.lower(), sorted(MARKS), 1, 0.75):
                self._warn_of_attribute(layer, element, key, near[0])
            elif is_score(key):
                self._warn_of_attribute(layer, element, key, "weight")
            else:
                self._plain.add(key)
        if attributes:
            self.marks.append(Mark(layer, row, self._entry, element, attributes))

    def _warn_of_attribute(self, layer: str, element: int, key: str, meant: str) -> None:
        message = f"{layer} attribute is ignored; write {meant} if that is meant"
        self._warn(message, element, key, [layer])

    def _chunk(self, chunk: Any) -> None:
        chunks, element = self.chunks, self.element
        place = len(chunks)
        if self._ids.setdefault(chunk.get(b"id"), -2 - place // 4) != -2 - place // 4:
            self._repeated(chunk.get("id"))
        first = len(self.words) >> 1
        chunks.fromlist([self.types[chunk.get(b"type", "")], element, first, 0])
        self._children(chunk)
        chunks[place + 3] = last = (len(self.words) >> 1) - 1
        keys = chunk.keys()
        if not self._plain.issuperset(keys):
            self._note_marks("chunk", place // 4, element, chunk)
        if "from" in keys or "to" in keys:
            if last >= first:
                self.refuse("chunk has both words and from/to; give one or the other", element)
            else:
                self._waiting_chunks.append((place, chunk.get("from"), chunk.get("to"), element))

    def _resolve_words(self) -> None:
        """Find the tokens of each word that lists several, or one that is defined after it."""
        known, words = self._token_ids, self.words
        for word, names, element in self._waiting_words:
            first = last = known.get(names)
            if first is None or last is None:
                found = [known.get(name, -1) for name in names.split()] or [-1]
                first, last = min(found), max(found)
                if first < 0:
                    message = "word must list ids of tokens of its sentence in `tokens`"
                    self.refuse(message, element, names)
                elif last - first >= len(set(found)):
                    message = "word skips tokens, and is read as covering them too"
                    self._warn(message, element, names)
            words[2 * word], words[2 * word + 1] = first, last

    def _resolve_chunks(self) -> None:
        """Find the first and last word of each chunk that names them by `from` and `to`."""
        self._ids.pop(None, None)
        for place, start, end, element in self._waiting_chunks:
            first, last = self._ids.get(start, EMPTY), self._ids.get(end, EMPTY)
            if not 0 <= first <= last:
                message = "from and to must both name words of the sentence, in that order"
                self.refuse(message, element, f"{start or '?'} to {end or '?'}")
            self.chunks[place + 2], self.chunks[place + 3] = first, last

    def _relation(self, relation: Any, roles: list[Any], element: int, seen: set[str]) -> None:
        written, name = relation.get(b"type", ""), relation.get(b"id")
        if name in seen:
            self._warn_of_relation("relation id is used twice", element, name)
        elif name is not None:
            seen.add(name)
        scheme = self._schemes(written)
        places = scheme.places
        arguments: list[int | None] = [None] * MOST_ROLES
        others: list[tuple[str, int]] = []
        target = None
        # PASSAGE, which has tokens, refers by `ref`, and EASy by `xlink:href`.
        first_key, other_key = (b"ref", _HREF) if self._token_ids else (_HREF, b"ref")
        for position, child in enumerate(roles, element + 1):
            role = self._names[child.tag]
            if role == "s-o":
                target = self._target(child, position, scheme, target)
            elif role != "a-propager":
                name = child.get(first_key) or child.get(other_key)
                argument = self._ids.get(name)
                if argument is None:
                    argument = self._unusual_argument(child, position, role in _COORD_ROLES)
                elif argument in arguments:
                    self._warn_of_relation("relation has one id in two roles", element, name)
                if role in places and arguments[places[role]] is None:
                    arguments[places[role]] = argument
                else:
                    others.append((role, argument))
        if others:
            self._place_others(others, arguments, element, scheme.is_known)
        for place, role in scheme.required:
            if arguments[place] is None:
                self._warn_of_relation(
                    "relation lacks a role, which is read as empty", element, role
                )
        if target is None and scheme.name == "ATB-SO":
            self._warn_of_relation(
                "ATB-SO has no s-o, so it matches only one that has none", element
            )
        if not self._plain.issuperset(relation.keys()):
            self._note_marks("relation", len(self.relations) // 6, element, relation)
        row = [self.types[written], element, self.targets[target or ""]]
        for argument in arguments:
            row.append(EMPTY if argument is None else argument)
        self.relations.fromlist(row)

    def _target(self, node: Any, element: int, scheme: _Scheme, earlier: str | None) -> str | None:
        """The value of `s-o`: whether an ATB-SO is an attribute of the subject or object."""
        target: str = node.get("valeur", "").strip()
        if scheme.is_known and scheme.name != "ATB-SO":
            self._warn_of_relation("s-o is ignored outside ATB-SO", element, target)
            return None
        if earlier not in (None, target):
            self.refuse("relation has two values of s-o; keep one", element, target)
        elif target not in ATTRIBUTE_TARGETS:
            self._warn_of_relation("s-o is none of sujet, objet and ind", element, target)
        return target

    def _unusual_argument(self, role: Any, element: int, may_be_empty: bool) -> int:
        """For an id that is padded, starts with `#`, is in another namespace or is unknown."""
        named = (value for key, value in role.items() if local_name(key) in ("href", "ref"))
        name = next(named, "").strip()
        if (found := self._ids.get(name, self._ids.get(name.removeprefix("#")))) is not None:
            return found
        if not (may_be_empty and (name in ("", "vide") or name.endswith("F0"))):
            message = "argument names no word or chunk of its sentence, and is read as empty"
            self._warn_of_relation(message, element, name)
        return EMPTY

    def _place_others(
        self, others: list[tuple[str, int]], arguments: list[int | None], element: int, warn: bool
    ) -> None:
        """Roles that the type does not have take the free places, in a fixed order."""
        for role, argument in sorted(others, key=lambda o: (ROLE_PLACES.get(o[0], 1), o)):
            if None not in arguments:
                message = f"relation has over {MOST_ROLES} roles; remove this one"
                self.refuse(message, element, role)
                return
            arguments[arguments.index(None)] = argument
            if warn:
                self._warn_of_relation(
                    "unexpected role takes the place of a free one", element, role
                )
