"""What `explain --by rule` says beside its table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roughevalkit.render.figures import counted

if TYPE_CHECKING:
    from roughevalkit.explanations.explanation import Explanation

FATES = {
    "kept": "a right reading is kept",
    "removed": "a rule removed the last right reading",
    "never_offered": "the analyser never offered a right reading",
    "unknown": "no right reading, and the trace cannot tell why",
}


def rule_notes(found: Explanation) -> list[str]:
    """What the trace cannot tell."""
    rules = found._rules
    if not rules.shows_removals:
        return [
            "The hypothesis lists no removed reading, so no rule can be named. Run vislcg3 or "
            "cg-proc with --trace, and without --trace-no-removed."
        ]
    notes = []
    if rules.units["unknown"]:
        notes.append(
            "The trace cannot tell why where a unit is not in the hypothesis, or where SUBSTITUTE, "
            "MAP or the like has changed a reading: those leave no line with the old one."
        )
    if rules.rules["rule"].str.contains(" or ").any():
        notes.append(
            "'A or B': each removed a right reading of one unit, and the trace does not say which "
            "came last."
        )
    if rules.removed_cohorts:
        notes.append(
            f"Rules that remove a whole cohort are not listed; they removed "
            f"{counted(rules.removed_cohorts, 'cohort')}."
        )
    notes.append(
        "A trace does not name its grammar. If you chain several, their rules on the same line "
        "share a row, unless they have names."
    )
    return notes
