"""What the records of a file show together. Those of a folder's files add up."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from roughevalkit.formats.columns.survey import ColumnSurvey


@dataclass
class Survey:
    facts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each topic had each value, as in ("tool", "Prodigy")."""
    tags: ColumnSurvey = field(default_factory=ColumnSurvey)

    def __add__(self, other: Survey) -> Survey:
        return Survey(self.facts + other.facts, self.tags + other.tags)

    def missing_from(self, other: Survey) -> Survey:
        facts = Counter({key: n for key, n in self.facts.items() if key not in other.facts})
        return Survey(facts, ColumnSurvey() if other.tags.cells else self.tags)

    def note(self, topic: str, value: str = "", times: int = 1) -> None:
        self.facts[topic, value] += times

    def has(self, topic: str, value: str = "") -> bool:
        return (topic, value) in self.facts

    def values(self, topic: str) -> list[str]:
        return sorted(value for own, value in self.facts if own == topic)

    def commonest(self, topic: str) -> str | None:
        return max(self.values(topic), key=lambda value: self.facts[topic, value], default=None)
