"""Finds the columns of a wide table that seem to hold something other than ratings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from roughevalkit.files.delimited import Table
from roughevalkit.problems import listing

ENOUGH_TO_TELL = 5
"""Fewer rows than this may all differ in a column by chance."""
_MANY = 20
_ID_NAME = re.compile(r"(.*[ _])?id|index|items?|units?|sentence|text|document|annotator|worker")
_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+(e[-+]?[0-9]+)?")


def id_columns(table: Table, names: Sequence[str]) -> list[str]:
    """Those named like ids, or with a new value in every row while others repeat theirs."""
    used = _used(table, names)
    fewest = min(map(len, filter(None, used.values())), default=0)

    def holds_ids(name: str) -> bool:
        own = used[name]
        if not ENOUGH_TO_TELL <= len(own) == len(table) >= 2 * fewest:
            return False
        if not all(map(_NUMBER.fullmatch, own)):
            return True
        # Scores on a fine scale may all differ too, but then they are few, or fractions.
        if not all(map(str.isdigit, own)):
            return False
        numbers = np.array(table.columns[name].texts(), dtype=float)
        return len(own) >= _MANY or bool((np.diff(numbers) == 1).all())

    return [name for name in names if _ID_NAME.fullmatch(name) or holds_ids(name)]


def warn_of_odd_columns(table: Table, names: Sequence[str]) -> None:
    """`names` are the columns that are read as annotators."""
    used = _used(table, names)
    users = Counter(label for own in used.values() for label in own)
    apart = [
        name
        for name, own in used.items()
        if len(own) >= ENOUGH_TO_TELL
        and len(own) < len(users)
        and all(users[label] == 1 for label in own)
        and not all(map(_NUMBER.fullmatch, own))
    ]
    if odd := sorted({*id_columns(table, names), *apart}):
        table.log.warn(
            table.source,
            f"column {listing(table.titles[name] for name in odd)} is read as an annotator, but "
            "seems to hold no ratings; --ignore drops it",
        )
    first = table.titles[next(iter(table.columns))]
    if any(map(str.isdigit, first)) and all(table.titles[name] in users for name in names):
        table.log.warn(table.source, "the header looks like a row of ratings; add one above it")


def _used(table: Table, names: Sequence[str]) -> dict[str, set[str]]:
    return {name: set(table.columns[name].used()) - {""} for name in names}
