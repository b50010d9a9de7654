"""Spells spans and tags as the cells of one column, in its notation and its scheme."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

from roughevalkit.errors import OptionError
from roughevalkit.formats.columns.cells import BRACKETS, SPELLINGS, alternatives_in, span_cell
from roughevalkit.formats.columns.notation import Notation
from roughevalkit.formats.columns.plain import plain_tags
from roughevalkit.formats.columns.schemes import NO_TYPE, Scheme
from roughevalkit.formats.renaming import Renaming
from roughevalkit.formats.sentence_picks import Pick
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.options import ReadOptions
from roughevalkit.problems import quote

Edges = Collection[tuple[str, int, str]]
"""Where spans "start" or "end", with their labels."""


class Style:
    """Plain tags. Picks count tokens, and have their labels as they are to be spelled."""

    def __init__(self, notation: Notation, cells: Sequence[str], options: ReadOptions) -> None:
        """`cells` are the distinct ones of a column that shows the style."""
        self.notation, self.options = notation, replace(options, label_map={})
        """The options are those with which the output is read."""
        self.outside = "O" if notation.name == "raw" else ""
        """The cell of a token with no item. Blank if every token needs one."""
        self.separator = options.separator
        """Between the alternatives of a cell. None if it cannot have any."""
        self._mapping = options
        self.allows_spaces = any(" " in cell for cell in cells)

    @staticmethod
    def of(notation: Notation, cells: Sequence[str], options: ReadOptions) -> Style:
        kind = Style if notation.layer == "tag" else Prefixes if notation.scheme else Brackets
        return kind(notation, cells, options)

    @staticmethod
    def of_whole_file(
        notation: Notation,
        cells: Sequence[str],
        options: ReadOptions,
        whole: WholeFile,
        merge: Callable[[Sequence[str], Sequence[str]], Sequence[str]],
    ) -> Style:
        """`cells` are those of a portion. `merge` puts them in the order of the whole file's."""

        def habits(own: Sequence[str]) -> object:
            return Style.of(notation, own, options)._habits()

        every = whole.tell(("cells", notation.layer), cells, merge, habits)
        return Style.of(notation, every(), options)

    def _habits(self) -> object:
        """All that was taken from the cells."""
        return self.allows_spaces

    def parts(self, cell: str) -> Sequence[str]:
        """The alternatives in a cell."""
        return plain_tags(cell, self.separator)

    def labels(self, cell: str) -> Sequence[str]:
        """As the cell spells them."""
        return self.parts(cell)

    def meaning(self, cell: str) -> object:
        """Equal for two cells if neither need replace the other."""
        outside = self.options.renamed(self.outside)
        return {"" if self.options.renamed(x) == outside else x for x in self.parts(cell)}

    def is_open(self, cell: str) -> bool:
        return len(set(map(self.options.renamed, self.parts(cell)))) > 1

    def renamed(self, cell: str, renaming: Renaming) -> str:
        """A cell under `--map`. Of several alternatives, the first is taken."""
        tag = self.parts(cell)[0]
        new = renaming(tag)
        return cell if new == tag and not self.is_open(cell) else new

    def fitting(self, picks: Iterable[Pick]) -> list[Pick]:
        """In the order of the text, without those that overlap an earlier or a longer one."""
        kept: list[Pick] = []
        for pick in sorted(picks, key=lambda x: (x.start, -x.end)):
            if not kept or kept[-1].end <= pick.start:
                kept.append(pick)
        return kept

    def edges(self, picks: Iterable[Pick]) -> Edges:
        return ()

    def tagged(self, picks: Iterable[Pick], around: Edges = ()) -> dict[int, str]:
        """By token that has an item, its cell. `around` are the edges of other spans."""
        found: dict[int, str] = {}
        for pick in picks:
            self._check(pick.label, len(self.parts(pick.label)) == 1)
            for token in range(pick.start, pick.end):
                found.setdefault(token, pick.label)
        return found

    def _check(self, label: str, is_readable: bool) -> None:
        spaces = r"[^\S ]" if self.allows_spaces else r"\s"
        if not is_readable or re.search(spaces, label):
            raise OptionError(
                f"the label {quote(label)} cannot be written as a tag in the notation "
                f"{self.notation.name}; rename it with --map, or end the name after -o in .csv"
            )


class Prefixes(Style):
    """The notations `prefix`, `suffix` and `io`."""

    def __init__(self, notation: Notation, cells: Sequence[str], options: ReadOptions) -> None:
        super().__init__(notation, cells, options)
        assert notation.scheme
        self.scheme: Scheme = notation.scheme
        self._pattern = re.compile(SPELLINGS[notation.name], re.IGNORECASE * options.ignore_case)
        self.outside = "-" if notation.name == "suffix" and "-" in cells else "O"
        self.separator = options.separator or "|"
        typed = (x[0] for cell in cells for x in self._matches(cell) if x["type"] and x["letter"])
        self._sign = next(typed, "B-B")[-2 if notation.name == "suffix" else 1]
        self._cell = cache(self._spelled)

    def _habits(self) -> object:
        return self.allows_spaces, self.outside, self._sign

    def parts(self, cell: str) -> Sequence[str]:
        return alternatives_in(cell, self.options)

    def _matches(self, cell: str) -> Iterable[re.Match[str]]:
        return filter(None, map(self._pattern.fullmatch, self.parts(cell)))

    def labels(self, cell: str) -> Sequence[str]:
        return [match["type"] for match in self._matches(cell) if match["type"]]

    def meaning(self, cell: str) -> object:
        return {((x["letter"] or "").upper(), x["type"] or "") for x in self._matches(cell)}

    def is_open(self, cell: str) -> bool:
        return len(span_cell(cell, self.notation.name, self._mapping).tags) > 1

    def renamed(self, cell: str, renaming: Renaming) -> str:
        """The prefix stays, even if it is ill-formed. A cell with alternatives is cleared."""
        read = span_cell(cell, self.notation.name, self._mapping)
        if len(read.tags) > 1:
            return self.outside
        old = read.tags[0].type
        label = renaming(old) if old in renaming else renaming.spelled(old)
        is_spelled = old not in renaming or self.labels(cell) == [label]
        if is_spelled and read == span_cell(cell, self.notation.name, self.options):
            return cell
        folded = self.options.renamed(label)
        is_dropped = folded != old and folded == self.options.renamed("O")
        return self.outside if is_dropped or not old else self._cell(min(read.letters), label)

    def _spelled(self, letter: str, label: str) -> str:
        name = self.notation.name
        signs = [letter] if label == NO_TYPE else [letter, self._sign, label]
        cell = label if name == "io" else "".join(signs[::-1] if name == "suffix" else signs)
        types = [tag.type for tag in span_cell(cell, name, self.options).tags]
        self._check(label, types == [self.options.renamed(label)])
        return cell

    def edges(self, picks: Iterable[Pick]) -> Edges:
        if not self.scheme.marks_only_touching:
            return ()
        folded = [(x, self.options.renamed(x.label)) for x in picks]
        return {
            edge for x, own in folded for edge in (("start", x.start, own), ("end", x.end, own))
        }

    def tagged(self, picks: Iterable[Pick], around: Edges = ()) -> dict[int, str]:
        picks, scheme = self.fitting(picks), self.scheme
        edges, letter = self.edges(picks), dict(zip(scheme.roles, scheme.letters, strict=True))
        found: dict[int, str] = {}
        for start, end, label, *_ in picks:
            opens, closes = "B" in letter, "E" in letter
            if scheme.marks_only_touching:
                folded = self.options.renamed(label)
                opens &= any(("end", start, folded) in own for own in (edges, around))
                closes &= any(("start", end, folded) in own for own in (edges, around))
            roles = ["I"] * (end - start)
            if opens:
                roles[0] = "B"
            if closes:
                roles[-1] = "S" if roles[-1] == "B" else "E"
            found |= {n: self._cell(letter[role], label) for n, role in enumerate(roles, start)}
        return found


class Brackets(Style):
    def __init__(self, notation: Notation, cells: Sequence[str], options: ReadOptions) -> None:
        super().__init__(notation, cells, options)
        self.outside, self.separator = "*", None
        self._has_bare_words = not any("(" in cell and "*)" in cell for cell in cells)

    def _habits(self) -> object:
        return self.allows_spaces, self._has_bare_words

    def labels(self, cell: str) -> Sequence[str]:
        return match["opened"].split("(")[1:] if (match := BRACKETS.fullmatch(cell)) else []

    def meaning(self, cell: str) -> object:
        return cell.replace("*", "")

    def fitting(self, picks: Iterable[Pick]) -> list[Pick]:
        """Spans may nest, but not cross. Of two with one extent, the outer is read last."""
        kept, still_open = [], list[int]()
        for pick in sorted(picks, key=lambda x: (x.start, -x.end, -x.row)):
            while still_open and still_open[-1] <= pick.start:
                still_open.pop()
            if not still_open or pick.end <= still_open[-1]:
                kept.append(pick)
                still_open.append(pick.end)
        return kept

    def tagged(self, picks: Iterable[Pick], around: Edges = ()) -> dict[int, str]:
        found: dict[int, str] = {}
        for start, end, label, *_ in self.fitting(picks):
            self._check(label, self.labels(f"({label}*") == [label])
            found[start] = found.get(start, "*").replace("*", f"({label}*")
            found[end - 1] = found.get(end - 1, "*") + ")"
        if self._has_bare_words:
            return {n: x.replace("*)", ")") if x[0] == "(" else x for n, x in found.items()}
        return found
