"""Turns the lines of a `.ann` file into those that were picked.

Lines refer to each other by id, so they are settled in order: spans, events, relations, attributes
and notes. A line that loses its target gets another on the same characters, if there is one.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import cast

from roughevalkit.formats.brat.standoff import Line, label_and_offsets, label_of_role, roles_of
from roughevalkit.formats.documents.picks import Pick, Resolved
from roughevalkit.formats.documents.records import Document
from roughevalkit.formats.documents.supports import covering
from roughevalkit.formats.documents.traces import Key, Stretch, Traced
from roughevalkit.problems import Log, quote

_ID = re.compile(r"(?<![^\s:])([TREAMN#])([0-9]{1,15})(?!\S)")
_NOTE = re.compile(r"\s*#\S*\t\S+ (?P<target>[^\s]+)")
_ON_ONE_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Patch:
    def __init__(self, document: Resolved, written: Sequence[str], log: Log) -> None:
        self._document, self._written, self._log = document, written, log
        self._file, base = cast("Traced", document.file), cast("Document", document.base)
        self._own: Sequence[Line] = base.entry
        self._wanted = {pick.key: pick for pick in document.picks}
        self._done = set[Key]()
        self._edits: dict[int, list[str]] = {}
        """By the number of a line, those that replace it."""
        self._added: list[str] = []
        self._highest = defaultdict[str, int](int)
        for letter, number in _ID.findall("\n".join(written)):
            self._highest[letter] = max(self._highest[letter], int(number))

        self._span_keys = {x.line: self._file.keys.get(x) for x in base.spans if x.layer == "span"}
        self._by_id = {line.id: line for line in reversed(self._own) if line.id[0] in "TER"}
        self._spans: dict[Stretch, tuple[str, str]] = {}
        """The id and the label of a span that is written there."""
        self._labels: dict[str, str] = {}
        """By id, the label of each span that is written anew or changed."""
        self._events: dict[Stretch, list[_Event]] = defaultdict(list)
        self._relations: dict[Stretch, str] = {}
        """By the characters of both its ends, the id of a relation that is written."""
        self._gone = set[str]()
        self._origins: dict[Stretch, Pick] = {}
        """The spans that come from other annotators."""

    def lines(self) -> list[str]:
        self._settle_spans()
        self._keep_events()
        self._settle_relations()
        self._write_events()
        self._settle_attributes()
        self._settle_notes()
        lines = [x for n, old in enumerate(self._written, 1) for x in self._edits.get(n, [old])]
        if not self._added:
            return lines
        while lines and not lines[-1].strip():
            lines.pop()
        return [*lines, *self._added, ""]

    def _of_kind(self, letters: str) -> Iterator[Line]:
        return (line for line in self._own if line.id[0] in letters)

    def _missing(self, layer: str) -> list[Pick]:
        return [
            x for key, x in self._wanted.items() if key.layer == layer and key not in self._done
        ]

    def _takes(self, key: Key) -> bool:
        self._done.add(key)
        return key in self._wanted

    def _new_id(self, letter: str) -> str:
        self._highest[letter] += 1
        return f"{letter}{self._highest[letter]}"

    def _replace(self, line: Line, *new: str) -> None:
        self._edits |= {number: [] for number in range(line.number, line.last + 1)}
        self._edits[line.number] = list(new)
        if not new and self._by_id.get(line.id, line) is line:
            self._gone.add(line.id)

    def _set_fields(self, line: Line, fields: str) -> None:
        if fields.split() != line.fields.split():
            start, _, rest = self._written[line.number - 1].partition(line.id)
            self._edits[line.number] = [start + line.id + rest.replace(line.fields, fields, 1)]

    def _stretch(self, name: str) -> Stretch | None:
        """Where the span or the event with this id stood. None if the reader made nothing of it."""
        line = self._by_id.get(name)
        if line and name[0] == "E":
            line = self._by_id.get(roles_of(line.fields.split())[0][1])
        key = self._span_keys.get(line.number) if line else None
        return key.ends[0] if key else None

    def _target(self, name: str) -> str | None:
        """The id that stands for an old one now."""
        if name not in self._gone:
            return name
        stretch = self._stretch(name)
        return self._spans[stretch][0] if stretch in self._spans and stretch else None

    def _settle_spans(self) -> None:
        lost: dict[Stretch, Line] = {}
        for line in self._of_kind("T"):
            if (key := self._span_keys[line.number]) is None:
                continue
            if not self._takes(key):
                self._replace(line)
                lost.setdefault(key.ends[0], line)
                continue
            old = label_and_offsets(line.fields)[0]
            if (label := self._file.spelled(old)) != old:
                self._labels[line.id] = label
                self._set_fields(line, line.fields.replace(old, label, 1))
            if self._by_id[line.id] is line:
                self._spans.setdefault(key.ends[0], (line.id, label))
        for pick in self._missing("span"):
            stretch = pick.key.ends[0]
            # A span that only gets another label keeps its line and its id.
            old_line = lost.pop(stretch, None)
            name = old_line.id if old_line and old_line.id in self._gone else self._new_id("T")
            text = f"{name}\t{' '.join(pick.label.split())} {self._offsets_and_quote(stretch)}"
            if old_line:
                self._replace(old_line, text)
            else:
                self._added.append(text)
            self._gone.discard(name)
            self._labels[name], self._origins[stretch] = pick.label, pick
            self._spans.setdefault(stretch, (name, pick.label))

    def _offsets_and_quote(self, stretch: Stretch) -> str:
        """brat cuts a span into fragments at each line break."""
        text, counted = self._document.text, self._document.counted
        pieces = [
            x
            for pair in self._document.offsets[stretch]
            for x in _ON_ONE_LINE.finditer(text, *pair)
        ]
        offsets = ";".join(f"{counted[own.start()]} {counted[own.end()]}" for own in pieces)
        return f"{offsets}\t{' '.join(own[0] for own in pieces)}"

    def _keep_events(self) -> None:
        for line in self._of_kind("E"):
            (kind, trigger), *roles = roles_of(line.fields.split())
            if (
                stretch := self._stretch(line.id if self._by_id[line.id] is line else trigger)
            ) is None:
                continue
            if (target := self._target(trigger)) is None:
                self._replace(line)
                continue
            if target != trigger or trigger in self._labels:
                kind = self._labels.get(target, self._spans.get(stretch, ("", kind))[1])
            event = _Event(line.id, kind, target, line)
            self._events[stretch].append(event)
            for role, name in roles:
                label, end = label_of_role(role, roles), self._stretch(name)
                key = end and Key("relation", self._file.compared(label), (end, stretch))
                if not key or (end in self._spans and self._takes(key)):
                    event.arguments.append((self._file.spelled(label), name))
            event.is_intact = event.arguments == [(label_of_role(a, roles), b) for a, b in roles]
        # The trigger of an event needs its event, even one with no argument.
        for stretch, pick in self._origins.items():
            if _events_on(pick):
                self._event_for(stretch, 0)

    def _event_for(self, stretch: Stretch, rank: int) -> _Event:
        events = self._events[stretch]
        if rank >= len(events):
            name, label = self._spans[stretch]
            events.append(_Event(self._new_id("E"), label, name, None))
        return events[min(rank, len(events) - 1)]

    def _settle_relations(self) -> None:
        for line in self._of_kind("R"):
            label, *fields = line.fields.split()
            roles = roles_of(fields)
            ends = [self._stretch(name) for _, name in roles]
            targets = [self._target(name) for _, name in roles]
            ends = ends if [role for role, _ in roles] == ["Arg2", "Arg1"] else ends[::-1]
            key = Key("relation", self._file.compared(label), tuple(filter(None, ends)))
            if None in targets or (all(ends) and not self._takes(key)):
                self._replace(line)
                continue
            new = (f"{role}:{name}" for (role, _), name in zip(roles, targets, strict=True))
            self._set_fields(line, " ".join([_word(self._file.spelled(label)), *new]))
            self._relations.setdefault(covering(*key.ends), line.id)
        self._settle_equivalences()
        for pick in self._missing("relation"):
            if all(end in self._spans for end in pick.key.ends):
                self._add_relation(pick)

    def _add_relation(self, pick: Pick) -> None:
        dependent, head = pick.key.ends
        line = cast("Line | None", pick.entry_in("brat"))
        to_id, from_id = self._spans[dependent][0], self._spans[head][0]
        # What stands for an event's trigger refers to that event.
        if self._events.get(dependent):
            to_id = self._events[dependent][0].id
        if line and line.id[0] == "E":
            others = _events_on(pick)
            event = self._event_for(head, others.index(line) if line in others else 0)
            event.arguments.append((pick.label, to_id))
            event.is_intact = False
            return
        if self._events.get(head):
            from_id = self._events[head][0].id
        roles = ["Arg1", "Arg2"]
        if line and line.id[0] == "R":
            given = [role for role, _ in roles_of(line.fields.split()[1:])]
            roles = roles if given == roles[::-1] else given
        name = self._new_id("R")
        self._added.append(f"{name}\t{_word(pick.label)} {roles[0]}:{from_id} {roles[1]}:{to_id}")
        self._relations.setdefault(covering(dependent, head), name)

    def _settle_equivalences(self) -> None:
        """A set says that every two members are related. Where only some are, those get R lines."""
        base, had = cast("Document", self._document.base), defaultdict[str, set[Key]](set)
        for own in base.relations:
            if own.entry.id == "*" and (key := self._file.keys.get(own)):
                had[key.label].add(key)
        pairs = defaultdict[str, set[Key]](set)
        for key, pick in self._wanted.items():
            line = cast("Line | None", pick.entry_in("brat"))
            is_new = line is not None and line.id == "*" and key not in self._done
            if (is_new or key in had.get(key.label, ())) and all(
                x in self._spans for x in key.ends
            ):
                pairs[key.label].add(key)
        first: dict[str, Line] = {}
        for line in self._of_kind("*"):
            label, *names = line.fields.split()
            name = self._file.compared(label)
            if had[name] == pairs[name]:
                targets = filter(None, map(self._target, names))
                self._set_fields(line, " ".join([self._file.spelled(label), *targets]))
            else:
                first.setdefault(name, line)
                self._replace(line)
        for name, keys in pairs.items():
            if keys == had[name]:
                self._done |= keys
                continue
            new = []
            for members in _linked({cast("tuple[Stretch, Stretch]", key.ends) for key in keys}):
                every = [Key("relation", name, (b, a)) for a, b in combinations(members, 2)]
                if keys.issuperset(every):
                    self._done.update(every)
                    ids = " ".join(self._spans[member][0] for member in members)
                    new.append(f"*\t{_word(self._wanted[every[0]].label)} {ids}")
            if name in first:
                self._replace(first[name], *new)
            else:
                self._added += new

    def _write_events(self) -> None:
        for event in (own for events in self._events.values() for own in events):
            fields, uses = [f"{_word(event.type)}:{event.trigger}"], Counter[str]()
            roles = roles_of(event.line.fields.split()[1:]) if event.line else []
            for number, (label, name) in enumerate(event.arguments):
                uses[label] += 1
                role = label + (str(uses[label]) if uses[label] > 1 else "")
                role = roles[number][0] if event.is_intact else _word(role)
                if target := self._target(name):
                    fields.append(f"{role}:{target}")
            if event.line:
                self._set_fields(event.line, " ".join(fields))
            else:
                self._added.append(f"{event.id}\t{' '.join(fields)}")

    def _settle_attributes(self) -> None:
        for line in self._of_kind("AMN"):
            name, target, *value = line.fields.split(maxsplit=2)
            label, stretch = "=".join([name, *value]), self._stretch(target)
            if target[0] == "R" and target in self._by_id:
                roles = roles_of(self._by_id[target].fields.split()[1:])
                ends = [end for _, own in roles if (end := self._stretch(own))]
                stretch = covering(*ends) if len(ends) == 2 else None
            now = self._target(target) or (stretch and self._relations.get(stretch))
            key = stretch and Key("attribute", self._file.compared(label), (stretch,))
            if not now or (key and not self._takes(key)):
                self._replace(line)
            else:
                new = self._file.spelled(label)
                self._set_fields(
                    line, " ".join([name, now, *value]) if new == label else _attribute(new, now)
                )
        for pick in self._missing("attribute"):
            self._add_attribute(pick)

    def _add_attribute(self, pick: Pick) -> None:
        stretch, line = pick.key.ends[0], cast("Line | None", pick.entry_in("brat"))
        span, events = self._spans.get(stretch, (None,))[0], self._events.get(stretch)
        targets = {
            "T": span,
            "E": events[0].id if events else None,
            "R": self._relations.get(stretch),
        }
        wish = line.fields.split()[1][0] if line else "E"
        if target := targets.get(wish) or span or targets["R"]:
            letter = line.id[0] if line and "=" in pick.label else "A"
            words = f"\t{line.words}" if line and letter == "N" else ""
            self._added.append(f"{self._new_id(letter)}\t{_attribute(pick.label, target)}{words}")

    def _settle_notes(self) -> None:
        for number, text in enumerate(self._written, 1):
            note = _NOTE.match(text)
            if note is None or number in self._edits or note["target"] not in self._gone:
                continue
            if target := self._target(note["target"]):
                self._edits[number] = [text[: note.start(1)] + target + text[note.end(1) :]]
            else:
                self._edits[number] = []
                message = "note is left out, since the annotation that it is about was not picked"
                source = self._file.original.contents.source
                self._log.warn(source, message, number, quote(text[note.end() :].strip()))


class _Event:
    def __init__(self, name: str, kind: str, trigger: str, line: Line | None) -> None:
        self.id, self.type, self.trigger, self.line = name, kind, trigger, line
        self.arguments: list[tuple[str, str]] = []
        """Each one's label and id."""
        self.is_intact = False
        """Whether its arguments are those of its line, whose roles then keep their numbers."""


def _events_on(pick: Pick) -> list[Line]:
    """The events that the pick's own file has on it, or on its head if it is a relation."""
    if pick.entry_in("brat") is None or not pick.file or not pick.item:
        return []
    trigger = getattr(pick.item, "head", pick.item).entry.id
    events = (line for line in pick.file.homes[pick.item].entry if line.id[0] == "E")
    return [line for line in events if line.fields.split()[0].endswith(f":{trigger}")]


def _linked(pairs: set[tuple[Stretch, Stretch]]) -> list[list[Stretch]]:
    """The sets of spans that some pairs join, each in the order of the text."""
    sets: dict[Stretch, set[Stretch]] = {}
    for pair in pairs:
        smaller, larger = sorted((sets.setdefault(end, {end}) for end in pair), key=len)
        if smaller is not larger:
            larger |= smaller
            sets |= dict.fromkeys(smaller, larger)
    return sorted(map(sorted, {id(own): own for own in sets.values()}.values()))


def _attribute(label: str, target: str) -> str:
    name, _, value = label.partition("=")
    return f"{_word(name)} {target} {value}".rstrip()


def _word(label: str) -> str:
    return "_".join(label.split())
