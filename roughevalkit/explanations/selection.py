"""Which items an explanation is narrowed to. `--help` loads this, so it imports little."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from roughevalkit.errors import OptionError, check_choice

STATUSES = ("matched", "wrong", "missed", "undecided")
BREAKDOWNS = ("length", "span-length", "distance", "word", "rule")
Names = str | Iterable[str]
_NO_ITEM = {
    "sentence": "no item is in the sentence",
    "label": "no item has the label",
    "word": "no item stands on the word",
}


def as_tuple(keyword: str, names: Names) -> tuple[str, ...]:
    found = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    if not all(isinstance(name, str) for name in found):
        raise OptionError(f"{keyword} is {names!r}; give a text, or a list of texts")
    return found


@dataclass(frozen=True)
class Selection:
    tests: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Pairs such as `("label", ("obj", "obl"))`. An item needs one value of every pair."""

    def __bool__(self) -> bool:
        return bool(self.tests)

    def has(self, kind: str) -> bool:
        return any(own == kind for own, _ in self.tests)

    def narrowed(self, **wanted: Names) -> Selection:
        more = {kind: as_tuple(kind, names) for kind, names in wanted.items()}
        for status in more.get("status", ()):
            check_choice("status", status, STATUSES)
        return Selection((*self.tests, *(pair for pair in more.items() if pair[1])))

    def warnings(self, met: Collection[tuple[str, str]]) -> list[str]:
        """`met` has each kind and value that some item fits."""
        from roughevalkit.problems import listing

        return [
            f"{_NO_ITEM[kind]} {listing(unmet)}"
            for kind, values in self.tests
            if kind in _NO_ITEM and (unmet := [x for x in values if (kind, x) not in met])
        ]


EVERYTHING = Selection()
