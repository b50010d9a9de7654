"""The automaton that reads any tag sequence as spans.py reads the tags of a plain file."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from roughevalkit.annotations.lattice import FORBIDDEN, ROLES, Grammar
from roughevalkit.formats.columns.schemes import Scheme

Rule = Literal["repair", "strip", "seqeval", "forbid"]
"""What becomes of an ill-formed span. `seqeval` strips it, with quirks for IOB1 and IOE1."""


class _State(NamedTuple):
    """Only what bears on the tags to come, so that there are few states."""

    can_go_on: bool = False
    in_span: bool = False
    needs_link: bool = False
    is_lone_b: bool = False
    """IOB1: seqeval drops this span if a B of another type follows."""
    skipped_b: bool = False
    """IOB1: seqeval skips a B that follows no span of its type, and keeps the rest of that span."""


class _Step(NamedTuple):
    state: _State
    starts: bool
    keeps: bool


def _step(scheme: Scheme, rule: Rule, state: _State, role: str, same_type: bool) -> _Step | None:
    same_type &= role != "O"
    goes_on = same_type and state.can_go_on and role in "IE"
    is_linked = same_type if scheme.marks_only_touching else goes_on
    left_fails = state.needs_link and not is_linked
    right_fails = rule != "repair" and role in scheme.needs_before and not is_linked
    if rule == "forbid" and (left_fails or right_fails):
        return None
    quirks = scheme.name if rule == "seqeval" else ""
    right_fails |= quirks == "IOE1" and role == "E" and not same_type
    left_fails |= state.is_lone_b and role == "B" and not same_type
    starts = state.skipped_b if goes_on else role != "O" and not right_fails
    in_span = starts or (goes_on and state.in_span)
    is_iob1_b = quirks == "IOB1" and role == "B"
    after = _State(
        can_go_on=role in "BI",
        in_span=in_span,
        needs_link=in_span and rule != "repair" and role in scheme.needs_after,
        is_lone_b=is_iob1_b and in_span,
        skipped_b=is_iob1_b and not in_span,
    )
    return _Step(after, starts, keeps=state.in_span and not goes_on and not left_fails)


@cache
def grammar_of(scheme: Scheme, rule: Rule, roles: frozenset[str]) -> Grammar:
    """It has only the states that tags of these roles, and O, can lead to."""
    used = [(n, role) for n, role in enumerate(ROLES) if role in roles or role == "O"]
    states, rows = [_State()], []
    for number, state in enumerate(states):  # The list grows as states are found.
        for (code, role), same_type in product(used, (0, 1)):
            if step := _step(scheme, rule, state, role, bool(same_type)):
                if step.state not in states:
                    states.append(step.state)
                rows.append((number, code, same_type, states.index(step.state), *step[1:]))
    tables = np.zeros((3, len(states), len(ROLES), 2), dtype=np.int64)
    tables[0] = FORBIDDEN
    for number, code, same_type, *found in rows:
        tables[:, number, code, same_type] = found
    return Grammar(
        target=tables[0],
        starts=tables[1] > 0,
        keeps=tables[2] > 0,
        in_span=np.array([state.in_span for state in states]),
        ties=np.array(
            [[[_ties(scheme, rule, a, b, same) for same in (0, 1)] for b in ROLES] for a in ROLES]
        ),
        forbids=rule == "forbid",
    )


def _ties(scheme: Scheme, rule: Rule, before: str, after: str, same_type: int) -> bool:
    looks_around = rule != "repair" and scheme.marks_only_touching
    if not same_type:
        return looks_around and before == after == "B"
    return "O" not in (before, after) and (looks_around or (before in "BI" and after in "IE"))
