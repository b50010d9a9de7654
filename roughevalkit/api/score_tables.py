"""`campaign_from_scores`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from roughevalkit.campaigns.given import against_given_order, read_given_order
from roughevalkit.campaigns.presentation import check_presentation
from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.campaigns.score_tables.conclude import conclude
from roughevalkit.campaigns.score_tables.settings import TableSettings
from roughevalkit.files.source import StrPath
from roughevalkit.formats.score_tables import read_scores
from roughevalkit.inputs.loading import make_options
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.ranking import PartialOrder

if TYPE_CHECKING:
    import pandas as pd


def campaign_from_scores(
    table: StrPath | pd.DataFrame,
    *,
    wide: bool = False,
    rename: Mapping[str, str] | str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    na: str | None = None,
    encoding: str | None = None,
    lower_is_better: bool = False,
    score_range: tuple[float, float] | None = None,
    missing: str = "count",
    order_by: str = "bounds",
    test: str = "two-sided",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    given_order: PartialOrder | StrPath | None = None,
    title: str | None = None,
) -> TableCampaign:
    """Rank systems by their mean over tasks, and say which are really ahead.

    The table has the columns `system`, `task` and `score`, or if `wide`, a row for each system and
    a column for each task. A missing score may be anything within `score_range`, or else between
    the lowest and the highest on its task. `missing="skip"` drops such tasks instead.
    """
    settings = TableSettings(
        lower_is_better=lower_is_better,
        score_range=score_range,
        missing=missing,
        order_by=order_by,
        test=test,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
    )
    check_presentation(title, 0)
    reading = {"wide": wide, "rename": rename, "ignore": ignore, "na": na, "encoding": encoding}
    options, log = make_options(Options, reading), Log()
    read = read_scores(table, options, settings.score_range, log)
    truth = read_given_order(given_order, read.systems, options, log)
    found = conclude(read, settings, options, log)
    compared = against_given_order(found.confident, truth, log)
    title = (title or "").strip() or None
    return replace(found, given_order=compared, title=title, warnings=tuple(log.warnings()))
