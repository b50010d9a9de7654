"""The tags that Constraint Grammar adds to a reading without their being part of the analysis."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from roughevalkit.formats.cohorts.units import Notes, Unit

_RULE_TYPES = (
    "SELECT|REMOVE|IFF|MAP|UNMAP|ADD|APPEND|COPY|REPLACE|SUBSTITUTE|RESTORE|PROTECT|UNPROTECT"
    "|DELIMIT|MATCH|JUMP|EXECUTE|WITH|ENCL|SWITCH|SETCHILD|(?:SET|REM|SWITCH)PARENT"
    "|(?:ADD|SET|REM)RELATIONS?|(?:SET|REM)VARIABLE|(?:REM|SPLIT)COHORT|MERGECOHORTS"
    "|(?:MOVE|ADDCOHORT|COPYCOHORT)(?:[-_](?:AFTER|BEFORE))?|EXTERNAL(?:[-_](?:ONCE|ALWAYS))?"
)
# As in SELECT:12, SELECT:12:name, SELECT:name and ADDRELATION(name):12.
_TRACE = re.compile(rf"(?:{_RULE_TYPES})(?:\([^()]*+\))?:.")
_LINK = re.compile(r"#\d++(?:->|→)\d++|ID:\d++|R:[^:]++:\d++")
_WEIGHT = re.compile(r"<W:[-+.\deE]++>|W:[-+.\deE]++")


class Traced(NamedTuple):
    """What a trace says of one reading."""

    tags: list[list[str]]
    """By part, the rules that have touched it, in the order in which they ran."""
    removed: Unit | None
    """If the reading was removed: the unit that it would make by itself."""


def trace_tags(tags: Iterable[str]) -> list[str]:
    return [tag for tag in tags if _TRACE.match(tag)]


def analysis_tags(tags: Iterable[str], notes: Notes) -> tuple[str, ...]:
    kept = []
    for tag in tags:
        warning = _reason_to_drop(tag)
        if warning is None:
            kept.append(tag)
        elif warning:
            # Weights would bear on every layer.
            notes.warn(warning, tag, ("reading",) if _LINK.fullmatch(tag) else ())
    return tuple(kept)


@lru_cache(maxsize=4096)
def _reason_to_drop(tag: str) -> str | None:
    """Blank for a trace, whose loss needs no warning."""
    if _TRACE.match(tag):
        return ""
    if _LINK.fullmatch(tag):
        return "dependency and relation tags are not scored"
    if _WEIGHT.fullmatch(tag):
        return "weight tags are not used; the readings of a unit weigh the same"
    return None
