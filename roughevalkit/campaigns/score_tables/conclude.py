"""From a table of scores to its campaign."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations

import numpy as np

from roughevalkit.arrays import Floats, Mask
from roughevalkit.campaigns.campaign import Duel, InputFile, Verdict
from roughevalkit.campaigns.score_tables.campaign import TableCampaign, TaskScores
from roughevalkit.campaigns.score_tables.settings import TableSettings
from roughevalkit.campaigns.score_tables.sign_flips import SignFlips, tasks_needed
from roughevalkit.campaigns.twins import sha256
from roughevalkit.errors import InputError
from roughevalkit.formats.score_tables import ScoreTable
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import PartialOrder

# Sums differ in their last digits with the order of their terms.
_DIGITS = 14


def conclude(
    table: ScoreTable, settings: TableSettings, reading: Options, log: Log
) -> TableCampaign:
    kept = _kept_tasks(table, settings, log)
    tasks = [table.tasks[n] for n in np.flatnonzero(kept)]
    scores = table.scores[:, kept]
    ends = settings.score_range or (np.nanmin(scores, axis=0), np.nanmax(scores, axis=0))
    low, high = (np.where(np.isnan(scores), end, scores) for end in ends)
    worst, best = (high, low) if settings.lower_is_better else (low, high)
    middle, sign = (low + high) / 2, settings.sign

    # Sorted by name, so that the order of a table's rows and columns changes no random flip.
    columns = sorted(range(len(tasks)), key=tasks.__getitem__)
    rows = sorted(range(len(scores)), key=lambda n: (-sign * _mean(middle[n]), table.systems[n]))
    names = [table.systems[n] for n in rows]
    worst_merit, merit, best_merit = (
        sign * x[np.ix_(rows, columns)] for x in (worst, middle, best)
    )
    voting = (worst_merit, best_merit) if settings.order_by == "bounds" else (merit, merit)
    test = SignFlips(*voting, settings)
    confident = PartialOrder.from_matrix(test.passes(), names)
    systems = {
        table.systems[n]: TaskScores(
            worst=_mean(worst[n]),
            expected=_mean(middle[n]),
            best=_mean(best[n]),
            interval=_interval(sign * ends) if len(tasks) >= tasks_needed(settings) else None,
            scores={
                task: None if math.isnan(score) else score
                for task, score in zip(tasks, scores[n].tolist(), strict=True)
            },
        )
        for n, ends in zip(rows, test.intervals(), strict=True)
    }
    has_width = np.asarray((voting[0] < voting[1]).any(axis=1))
    return TableCampaign(
        signature=f"{reading.signature(always=())}|{_signature(settings)}",
        settings=settings,
        table=InputFile(table.source, sha256(table.file) if table.file else None),
        tasks=tuple(tasks),
        skipped_tasks=tuple(table.tasks[n] for n in np.flatnonzero(~kept)),
        warnings=(),
        systems=systems,
        certain=PartialOrder.from_matrix(test.compare(worst_merit, best_merit), names),
        confident=confident,
        threshold=settings.support_needed,
        duels=tuple(_duels(names, merit, has_width, test, confident.matrix(), settings)),
        exact=test.is_exact,
        resamples_used=test.resamples,
        units_needed=tasks_needed(settings),
    )


def _kept_tasks(table: ScoreTable, settings: TableSettings, log: Log) -> Mask:
    gaps = np.isnan(table.scores)
    has_gap = np.asarray(gaps.any(axis=0))
    if settings.missing == "skip":
        if has_gap.all():
            emptiest = table.systems[int(gaps.sum(axis=1).argmax())]
            raise InputError(
                "every task lacks a score, so --missing skip leaves none; drop that option, or "
                f"the systems that lack most, such as {quote(emptiest)}",
                table.source,
            )
        return ~has_gap
    if settings.score_range is None:
        is_flat = np.nanmin(table.scores, axis=0) == np.nanmax(table.scores, axis=0)
        if narrow := [table.tasks[n] for n in np.flatnonzero(has_gap & is_flat)]:
            message = (
                "task has one known value, so its missing scores are taken to equal that; give "
                "--range LOW,HIGH or --missing skip"
            )
            log.warn(table.source, message, None, listing(narrow))
    return np.ones_like(has_gap)


def _duels(
    names: Sequence[str],
    merit: Floats,
    has_width: Mask,
    test: SignFlips,
    ahead: Mask,
    settings: TableSettings,
) -> Iterator[Duel]:
    """`names` are in the order of their means, so only the first of a pair can be ahead."""
    direct, borderline, p, least = test.passes(), test.close(), test.p(), test.least_leads()
    means, needed = list(map(_mean, merit)), tasks_needed(settings)
    for a, b in combinations(range(len(names)), 2):
        is_few = test.differing[a, b] < needed
        verdict: Verdict = "ambiguity" if has_width[a] or has_width[b] else "equal"
        if ahead[a, b]:
            verdict = "ahead" if direct[a, b] else "implied"
        elif test.apart[a, b]:
            verdict = "few" if is_few else "data"
        ends = settings.sign * np.array([least[a, b], -least[b, a]])
        yield Duel(
            names[a],
            names[b],
            support=int(test.votes[a, b]) / test.flips,
            against=int(test.votes[b, a]) / test.flips,
            verdict=verdict,
            difference=0.0 if verdict == "equal" else settings.sign * (means[a] - means[b]),
            interval=None if is_few else _interval(ends),
            p=float(p[a, b]),
            borderline=bool(borderline[a, b]),
            resamples=test.resamples,
            differing=int(test.differing[a, b]),
        )


def _mean(values: Floats) -> float:
    return _rounded(math.fsum(values) / len(values))


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}") + 0.0  # Adding 0 turns -0.0 into 0.0.


def _interval(ends: Floats) -> tuple[float, float] | None:
    return None if np.isnan(ends).any() else (_rounded(ends.min()), _rounded(ends.max()))


def _signature(settings: TableSettings) -> str:
    shown = {name.replace("_", "-"): value for name, value in asdict(settings).items()}
    shown["lower-is-better"] = "yes" if settings.lower_is_better else "no"
    shown["score-range"] = ",".join(map(str, settings.score_range or ["task"]))
    return "|".join(f"{name}:{value}" for name, value in shown.items())
