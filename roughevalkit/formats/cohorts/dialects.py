"""A unit as it is written, and how each of the two formats cuts one up and spells a new one."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from roughevalkit.formats.cohorts.apertium_unit import REMOVED, TAG, parse_unit
from roughevalkit.formats.cohorts.cg3 import parse_cohort, width_of
from roughevalkit.formats.cohorts.cg3_line import LEMMA, Kind, parse_line
from roughevalkit.formats.cohorts.labels import TAIL
from roughevalkit.formats.cohorts.units import Notes, Part, Reading, Unit

Retag = Callable[[str], str]
"""From a tag to the one that replaces it. A blank one is left out."""


class Listed(NamedTuple):
    """One reading as the file lists it, with its traces and its sub-readings."""

    text: str
    readings: tuple[Reading, ...]
    """Several if it has several mapping tags. None for the mark of an unknown word."""
    is_removed: bool = False
    notes: str = ""
    """The lines of comments and of text in it, which stay if it goes."""


class Written(NamedTuple):
    head: str
    listed: Sequence[Listed]


class Dialect(ABC):
    name: str

    @abstractmethod
    def parse(self, text: str) -> Unit: ...

    @abstractmethod
    def cut(self, text: str) -> Written: ...

    @abstractmethod
    def join(self, head: str, listed: Iterable[str]) -> str: ...

    @abstractmethod
    def head(self, form: str) -> str: ...

    @abstractmethod
    def spell(self, reading: Reading) -> str: ...

    @abstractmethod
    def retagged(self, listed: str, change: Retag) -> str: ...

    def beside(self, listed: str, neighbour: str | None) -> str:
        """A reading from elsewhere, made fit to stand next to another."""
        return listed

    def unknown(self, form: str) -> str:
        return self.spell((Part(f"*{form}", ()),))

    def anew(self, unit: Unit, turned: bool = False) -> Written:
        """A unit spelled from its parse. With `turned`, the parts of a join change direction."""
        readings = [reading[::-1] if turned else reading for reading in unit.readings]
        listed = [Listed(self.spell(reading), (reading,)) for reading in readings]
        unknown = [Listed(self.unknown(unit.form), ())] * unit.is_unknown
        return Written(self.head(unit.form), listed + unknown)


class ApertiumDialect(Dialect):
    name = "apertium"
    _PIECE = re.compile(r"(?:^\^|/)(?:[^/\\]|\\.)*+", re.DOTALL)
    _RESERVED = re.compile(rf"[\\^$/<>\[\]{{}}@+]|^{REMOVED}")
    _RESERVED_IN_TAGS = re.compile(r"[\\^$/<>]")
    _ESCAPE_OR_TAG = re.compile(rf"\\.|<((?:[^<>\\]*+\\.)++[^<>\\]*+)>|{TAG.pattern}")

    def parse(self, text: str) -> Unit:
        return parse_unit(text, Notes())

    def cut(self, text: str) -> Written:
        """A unit that the reader has to repair, as one with a bare slash, is spelled anew."""
        unit = self.parse(text)
        head, *pieces = self._PIECE.findall(text.removesuffix("$"))
        listed, forms = [], set()
        for piece in pieces:
            own = self.parse(self.join(head, [piece]))
            forms.add(own.form)
            is_removed = not own.listed and piece.startswith(f"/{REMOVED}")
            if is_removed:
                own = self.parse(self.join(head, [piece.replace(REMOVED, "", 1)]))
            listed.append(Listed(piece, own.readings, is_removed))
        live = {reading for x in listed if not x.is_removed for reading in x.readings}
        is_regular = forms == {unit.form} and live == set(unit.readings)
        return Written(head, listed) if is_regular else self.anew(unit)

    def join(self, head: str, listed: Iterable[str]) -> str:
        return f"{head}{''.join(listed) or '/'}$"

    def head(self, form: str) -> str:
        return "^" + self._RESERVED.sub(r"\\\g<0>", form)

    def spell(self, reading: Reading) -> str:
        """A tail goes last, where the analyser writes it."""
        parts, tails = [], ""
        for lemma, tags in reading:
            lemma = self._RESERVED.sub(r"\\\g<0>", lemma)
            if reading[-1].tags and (at := lemma.find(TAIL)) > 0:
                lemma, tails = lemma[:at], tails + lemma[at:]
            parts.append(lemma + "".join(map(self._tag, tags)))
        return "/" + "+".join(parts) + tails

    def _tag(self, tag: str) -> str:
        return "<" + self._RESERVED_IN_TAGS.sub(r"\\\g<0>", tag) + ">"

    def retagged(self, listed: str, change: Retag) -> str:
        def changed(match: re.Match[str]) -> str:
            old = re.sub(r"\\(.)", r"\1", match[1] or match[2] or "")
            new = old and change(old)
            return match[0] if new == old else new and self._tag(new)

        return self._ESCAPE_OR_TAG.sub(changed, listed)


class GrammarDialect(Dialect):
    """Every line but the form's starts with its line break."""

    name = "cg3"

    def __init__(self, indent: str) -> None:
        self._indent = indent or "\t"

    def parse(self, text: str) -> Unit:
        lines = [parse_line(line, Notes()) for line in text.split("\n")]
        return parse_cohort([x for x in lines if x.kind >= Kind.COHORT], self._indent, Notes())

    def cut(self, text: str) -> Written:
        form, *lines = text.split("\n")
        head, top = form, 0
        blocks: list[list[tuple[Kind, str]]] = []
        for written in lines:
            line = parse_line(written, Notes())
            width = width_of(line, self._indent)
            if line.kind >= Kind.READING and (not blocks or width <= top):
                blocks.append([])
                top = width
            if blocks:
                blocks[-1].append((line.kind, f"\n{written}"))
            else:
                head += f"\n{written}"
        return Written(head, [self._listed(form, block) for block in blocks])

    def _listed(self, form: str, block: Sequence[tuple[Kind, str]]) -> Listed:
        text = "".join(line for _, line in block)
        is_removed = block[0][0] == Kind.REMOVED_READING
        live = text.replace("\n;", "\n") if is_removed else text
        notes = "".join(line for kind, line in block if kind < Kind.READING)
        return Listed(text, self.parse(form + live).readings, is_removed, notes)

    def join(self, head: str, listed: Iterable[str]) -> str:
        return head + "".join(listed)

    def head(self, form: str) -> str:
        return f'"<{form}>"'

    def spell(self, reading: Reading) -> str:
        lines = (
            " ".join(['"' + lemma.replace('" ', '\\" ') + '"', *map(_one_word, tags)])
            for lemma, tags in reading
        )
        return self._indented(lines, self._indent)

    def _indented(self, lines: Iterable[str], top: str) -> str:
        return "".join(f"\n{top}{self._indent * depth}{x}" for depth, x in enumerate(lines))

    def beside(self, listed: str, neighbour: str | None) -> str:
        lines = (x for x in listed.split("\n") if parse_line(x, Notes()).kind == Kind.READING)
        top = neighbour and parse_line(neighbour.split("\n")[1], Notes()).indent
        return self._indented((line.strip("\0").strip() for line in lines), top or self._indent)

    def retagged(self, listed: str, change: Retag) -> str:
        def tag(match: re.Match[str]) -> str:
            new = _one_word(change(match[2]))
            return new and match[1] + new

        def changed(line: str) -> str:
            lemma = LEMMA.match(line, len(line) - len(line.lstrip("; \t")))
            if not lemma:
                return line
            return line[: lemma.end()] + re.sub(r"(\s+)([^\s\0]+)", tag, line[lemma.end() :])

        return "\n".join(map(changed, listed.split("\n")))


def _one_word(tag: str) -> str:
    return "_".join(tag.split())
