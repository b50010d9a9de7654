"""Keeps the enhanced dependencies in step with a basic arc that changes."""

from __future__ import annotations

import re

from roughevalkit.formats.conllu.cells import NO_HEAD
from roughevalkit.formats.conllu.writing.sheet import Cells
from roughevalkit.formats.conllu.writing.spelling import head_cell, values


def follow_the_arc(old: Cells, new: Cells, subtypes: bool) -> str | None:
    """DEPS with its copy of a dropped arc replaced by the first new arc. None if none is dropped.

    An enhanced relation may add to the basic one, as `obl:into` does to `obl`. The other enhanced
    arcs come from rules of the language, which we cannot apply. With `subtypes`, an arc whose
    subtype changes is dropped too.
    """
    before, after = list(values("las", old)), list(values("las", new))
    dropped = set(map(_key, before)) - set(map(_key, after))
    if subtypes:
        dropped = set(map(_key, set(before) - set(after)))
    if not dropped or old.get("DEPS", "_") == "_":
        return None
    arcs = old["DEPS"].split("|")
    kept = [arc for arc in arcs if _enhanced_key(arc) not in dropped]
    if len(kept) == len(arcs):
        return old["DEPS"]
    head, relation = after[0]
    if head != NO_HEAD and _key(after[0]) not in map(_enhanced_key, kept):
        kept.append(f"{head_cell(head)}:{relation}")
    return "|".join(sorted(kept, key=_by_head)) or "_"


def _key(arc: tuple[int, str]) -> tuple[str, ...]:
    return head_cell(arc[0]), arc[1].partition(":")[0]


def _enhanced_key(arc: str) -> tuple[str, ...]:
    return tuple(arc.split(":")[:2])


def _by_head(arc: str) -> tuple[list[int], str]:
    head, _, relation = arc.partition(":")
    return [int(number) for number in re.findall("[0-9]{1,9}", head)], relation
