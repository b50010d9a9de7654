"""What a campaign on a table of scores finds, as typed values and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from roughevalkit.campaigns.campaign import Duel, InputFile, Standings, order_faults, saved_ranking
from roughevalkit.campaigns.score_tables.settings import TableSettings
from roughevalkit.problems import quote
from roughevalkit.ranking import Agreement, PartialOrder
from roughevalkit.ranking.results import agreement_data

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
KIND = "scores"
"""The JSON's `kind`, which tells it from a campaign on annotations."""


@dataclass(frozen=True, kw_only=True)
class TaskScores:
    """One system's mean over the tasks, in the table's own unit."""

    worst: float
    expected: float
    best: float
    """With each missing score at its worst, halfway, and at its best."""
    interval: tuple[float, float] | None
    """The sampling interval of `expected`. None with too few tasks."""
    scores: Mapping[str, float | None]
    """By task. None where it is missing."""

    @property
    def missing(self) -> list[str]:
        return [task for task, score in self.scores.items() if score is None]


@dataclass(frozen=True, kw_only=True)
class TableCampaign(Standings):
    """What `campaign_from_scores` finds. What it shares with `Campaign` means the same."""

    signature: str
    settings: TableSettings
    table: InputFile
    tasks: tuple[str, ...]
    skipped_tasks: tuple[str, ...]
    """Those that `missing="skip"` dropped."""
    warnings: tuple[str, ...]
    systems: Mapping[str, TaskScores]
    """The leaderboard, from the top."""
    certain: PartialOrder
    confident: PartialOrder
    threshold: float
    duels: tuple[Duel, ...]
    """A support is the share of the sign flips that shrink a system's lead."""
    exact: bool
    """Whether every flip was tried, so that the seed plays no part."""
    resamples_used: int
    units_needed: int
    """The fewest tasks that two systems must differ on to get a verdict."""
    given_order: Agreement | None = None
    title: str | None = None
    unit = "task"

    def __repr__(self) -> str:
        return f"<Campaign of {len(self.systems)} systems on {len(self.tasks)} tasks>"

    def rows(self) -> list[dict[str, Any]]:
        """The leaderboard, with one row per system."""
        return [self._row(name, own) for name, own in self.systems.items()]

    def _row(self, name: str, own: TaskScores) -> dict[str, Any]:
        (first, last), (low, high) = self.places[name], own.interval or (None, None)
        return {
            "system": name,
            "ahead_of": len(self.systems) - last,
            "behind": first - 1,
            "worst": own.worst,
            "expected": own.expected,
            "best": own.best,
            "sampling_low": low,
            "sampling_high": high,
            "tasks": len(self.tasks),
            "missing": len(own.missing),
            "best_place": first,
            "worst_place": last,
        }

    def to_frame(self) -> pd.DataFrame:
        """The leaderboard, with one row per system."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        orders = {"certain": self.certain, "confident": self.confident}
        data = {
            "schema": SCHEMA,
            "kind": KIND,
            "signature": self.signature,
            "title": self.title,
            **asdict(self.settings),
            "table": asdict(self.table),
            "tasks": self.tasks,
            "skipped_tasks": self.skipped_tasks,
            "warnings": self.warnings,
            "order": {
                **{name: list(order.pairs()) for name, order in orders.items()},
                "threshold": self.threshold,
            },
            "duels": list(map(vars, self.duels)),
            "places": self.places,
            "exact": self.exact,
            "resamples_used": self.resamples_used,
            "units_needed": self.units_needed,
            "given_order": self.given_order and agreement_data(self.given_order),
            "leaderboard": list(self.systems),
            "systems": {name: vars(own) for name, own in self.systems.items()},
        }
        # With lists in place of tuples, as JSON has them.
        return dict(json.loads(json.dumps(data)))

    def _faults(self) -> Iterator[str]:
        return _contradictions(self)

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        return saved_ranking(data, SCHEMA, TableSettings, ["systems"])


def _contradictions(campaign: TableCampaign) -> Iterator[str]:
    """What a saved campaign says that no run can have found."""
    if not campaign.systems or not campaign.tasks:
        yield "there is no system or no task"
    for name, own in campaign.systems.items():
        means = [own.worst, own.expected, own.best][:: campaign.settings.sign]
        if tuple(own.scores) != campaign.tasks:
            yield f"{quote(name)} has other tasks than the table"
        if any(list(ends) != sorted(ends) for ends in (means, own.interval or ())):
            yield f"{quote(name)} has an impossible mean or interval"
    for task in campaign.tasks:
        if all(own.scores[task] is None for own in campaign.systems.values()):
            yield f"no system has a score on {quote(task)}"
    yield from order_faults(campaign, campaign.settings.support_needed)
    for duel in campaign.duels:
        is_whole = None not in (duel.support, duel.against, duel.difference, duel.p)
        if not is_whole or duel.verdict in ("coverage", "unproven"):
            yield f"{quote(duel.first)} against {quote(duel.second)} was not tested on tasks"
