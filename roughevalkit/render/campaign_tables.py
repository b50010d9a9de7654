"""The tables of a campaign, for every format that shows blocks."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from roughevalkit.campaigns.campaign import Campaign, Standings
from roughevalkit.inputs.pairing import frame_name
from roughevalkit.ranking import Agreement
from roughevalkit.render import campaign_words as words
from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import UNDEFINED, bounds, decimal, percent, points
from roughevalkit.scoring.result import AVERAGED, Average, Counts, Scores

_ABSENT = "-"


def leaderboard(campaign: Campaign) -> Table:
    rows = [_leaderboard_cells(campaign, name) for name in campaign.systems]
    title = words.leaderboard_title(campaign)
    if words.has_outer_bounds(campaign):
        title += " (*: outer bounds, and an estimate)"
    return Table.numbers(list(rows[0]), [list(row.values()) for row in rows], title)


def _leaderboard_cells(campaign: Campaign, name: str) -> dict[str, str]:
    scores, own = campaign.scores(name), campaign.range(name)
    cells = {"system": name + " *" * (not scores.exact)}
    if campaign.duels:
        cells["place"] = words.places(campaign, name)
    interval = {"sampling interval": words.interval(campaign, name)}
    if not words.is_ambiguous(campaign):
        others = {key: percent(scores.measures[key].expected) for key in _beside(campaign)}
        return cells | {words.measure_name(campaign): percent(own.expected)} | interval | others
    values = vars(own) | {"pooled": campaign.details[name].pooled}
    shown = dict.fromkeys(["worst", "expected", "best", campaign.settings.score])
    cells |= {key: percent(values[key]) for key in shown}
    if words.has_open_systems(campaign):
        cells |= {"D": percent(scores.decision.value), "alpha_tp": percent(scores.alpha_tp.value)}
    return cells | interval


def _beside(campaign: Campaign) -> list[str]:
    return [key for key in ("precision", "recall") if key != campaign.settings.measure]


def precision_and_recall(campaign: Campaign) -> list[Table]:
    """With nothing ambiguous, the leaderboard has room for them."""
    if not words.is_ambiguous(campaign):
        return []
    rows = []
    for name in campaign.systems:
        scores = campaign.scores(name)
        row = [name + " *" * (not scores.exact)]
        for own in (scores.precision, scores.recall):
            row += [percent(own.expected), bounds(own.worst, own.best)]
        rows.append(row)
    headers = ["system", "expected precision", "precision, worst-best"]
    headers += ["expected recall", "recall, worst-best"]
    title = f"Precision and recall{words.per_file(campaign)}, in percent"
    return [Table.numbers(headers, rows, title)]


def support_cell(campaign: Standings, better: str, worse: str) -> str:
    """Rounded down, so that a support just short of the threshold does not seem to reach it."""
    if campaign.duel(better, worse).verdict == "few":
        return "few"
    found = campaign.support(better, worse)
    return UNDEFINED if math.isnan(found) else f"{math.floor(1000 * found + 1e-9) / 10:g}"


def implied_pairs(campaign: Standings) -> set[tuple[str, str]]:
    return {(duel.first, duel.second) for duel in campaign.duels if duel.verdict == "implied"}


def has_votes(campaign: Campaign) -> bool:
    return any(duel.verdict not in (*words.NOT_COMPARED, "few") for duel in campaign.duels)


def borderline_mark(campaign: Standings, row: str, column: str) -> str:
    leads = campaign.support(row, column) >= campaign.support(column, row)
    return "?" * (leads and campaign.duel(row, column).borderline)


def support_key(campaign: Standings) -> list[str]:
    """What the table of supports has beside numbers."""
    verdicts = {duel.verdict for duel in campaign.duels}
    key = {
        "?: the verdict is borderline": any(duel.borderline for duel in campaign.duels),
        f"few: the two differ on too few {campaign.unit}s for a verdict": "few" in verdicts,
        f"{UNDEFINED}: the two are not compared": not verdicts.isdisjoint(words.NOT_COMPARED),
    }
    return [meaning for meaning, is_used in key.items() if is_used]


def named_support(campaign: Standings) -> Table:
    """To be saved: with names for columns, and no marks."""
    names = list(campaign.systems)
    rows = [[a, *("" if a == b else support_cell(campaign, a, b) for b in names)] for a in names]
    return Table.numbers(["system", *names], rows, "Support of the row against the column")


def support(campaign: Standings, meaning: str = words.SUPPORT_TITLE) -> Table:
    names = list(campaign.systems)

    implied = implied_pairs(campaign)

    def cell(row: str, column: str) -> str:
        if row == column:
            return _ABSENT
        mark = "+" if (row, column) in implied else "*" * campaign.confident.precedes(row, column)
        return support_cell(campaign, row, column) + mark + borderline_mark(campaign, row, column)

    rows = [
        [f"{n} {row}", *(cell(row, other) for other in names)] for n, row in enumerate(names, 1)
    ]
    marks = "*: it is ahead" + "; +: only through other systems" * bool(implied)
    marks = "; ".join([marks, *support_key(campaign)])
    title = f"{meaning} ({marks})"
    return Table.numbers(["system", *map(str, range(1, len(names) + 1))], rows, title)


def decisions(campaign: Campaign) -> Table:
    """The figures that each system's triangle is drawn from, and its share of decided items."""
    rows = []
    for name in campaign.systems:
        own = campaign.scores(name)
        shares = [own.decision.value, own.decided_share, own.decision.precision]
        shares += [own.micro["precision"].worst, own.micro["precision"].best]
        rows.append([name + " *" * (not own.exact), *map(percent, shares)])
    headers = ["D", "decided share", "precision of decisions", "worst precision", "best precision"]
    together = " over all files together" * bool(words.per_file(campaign))
    return Table.numbers(
        ["system", *headers], rows, f"Decision and precision{together}, in percent"
    )


def nested(campaign: Campaign) -> Table:
    rows = [
        [pair.inner, pair.outer, percent(pair.more_decided), str(pair.right_lost)]
        for pair in campaign.nested
    ]
    headers = ["narrower", "wider", "gain in the share of items decided", "right answers lost, net"]
    return Table.numbers(headers, rows, "Bounds that nest", keys=2)


def bounds_cell(campaign: Campaign, scores: Scores | Average | None) -> str:
    if scores is None:
        return _ABSENT
    found = scores.measures[campaign.settings.measure]
    return bounds(found.worst, found.best) + "*" * (not scores.exact)


def breakdowns(campaign: Campaign, by: str) -> list[Table]:
    """The scores by `layer`, `label` or `subcorpus`, if there are several. Labels have counts."""
    layer = campaign.settings.layer
    parts = {
        name: {
            "layer": result.layers,
            "label": result.layers[layer].labels,
            "subcorpus": {part: own[layer] for part, own in result.files.items() if layer in own},
        }[by]
        for name, result in campaign.systems.items()
    }
    columns = list(dict.fromkeys(part for own in parts.values() for part in own))
    columns = columns if by == "layer" else sorted(columns)
    rows = [[n, *(bounds_cell(campaign, own.get(c)) for c in columns)] for n, own in parts.items()]
    cells = [scores for own in parts.values() for scores in own.values()]
    averages = _label_averages(campaign) if by == "label" else {}
    for column in averages.values():
        for row, average in zip(rows, column, strict=True):
            row.append(bounds_cell(campaign, average))
    marked: list[Scores | Average] = [
        *cells,
        *(own for column in averages.values() for own in column if own),
    ]
    ranges = [scores.measures[campaign.settings.measure] for scores in cells]
    title = words.measure_name(campaign) + f" of {layer}" * (by != "layer") + f" by {by}"
    if words.per_file(campaign):
        title += ", over all files together" if by == "label" else words.per_file(campaign)
    title += ", worst-best" * any(own.worst != own.best for own in ranges)
    title += " (*: outer bounds)" * any(not scores.exact for scores in marked)
    if len(columns) < 2:
        return []
    if by != "label":
        return [Table.numbers(["system", *columns], rows, title)]
    sizes = ["(reference items)", *(_reference_items(parts.values(), c) for c in columns)]
    return [
        Table.numbers(
            ["system", *columns, *averages], [sizes + [""] * len(averages), *rows], title
        ),
        _label_counts(campaign, sizes, columns),
    ]


def _reference_items(systems: Iterable[Mapping[str, Scores]], label: str) -> str:
    """A range where systems are scored on different sentences."""
    sizes = [own[label].counts.reference if label in own else 0 for own in systems]
    return " to ".join(map(str, dict.fromkeys((min(sizes), max(sizes)))))


def _label_counts(campaign: Campaign, sizes: list[str], labels: list[str]) -> Table:
    rows = [sizes]
    for name in campaign.systems:
        own = campaign.scores(name).labels
        counts = [own[label].counts if label in own else Counts(0, 0, 0) for label in labels]
        rows.append([name, *(f"{x.matched} of {x.hypothesis}" for x in counts)])
    title = "Right items of those that a system gives, by label"
    if any(campaign.scores(name).ambiguous for name in campaign.systems):
        title += " (every alternative is counted)"
    return Table.numbers(["system", *labels], rows, title)


def _label_averages(campaign: Campaign) -> dict[str, list[Average | None]]:
    """A column for each kind, with a cell for each system."""
    found = [campaign.scores(name).averages for name in campaign.systems]
    if campaign.settings.measure not in AVERAGED or not any(found):
        return {}
    return {
        "macro avg": [own.macro if own else None for own in found],
        "weighted avg": [own.weighted if own else None for own in found],
    }


def agreements(campaign: Campaign) -> list[Table]:
    others = {f"expected scores on {name}": found for name, found in campaign.subcorpora.items()}
    if campaign.given_order:
        others["the given order"] = campaign.given_order
    return agreement_tables(others)


def agreement_tables(others: Mapping[str, Agreement]) -> list[Table]:
    rows = [
        [name, *(decimal(x, 2) for x in (found.cr, found.cp))]
        + [str(n) for n in (found.concordant, found.discordant, found.comparable)]
        for name, found in others.items()
    ]
    headers = ["against", "CR", "CP", "concordant", "discordant", "comparable"]
    return [Table.numbers(headers, rows, "Agreement of the confident order")] if rows else []


def widest(campaign: Campaign, name: str) -> Table:
    rows = [
        [
            f"{choice.file} {choice.sentence}" if campaign.subcorpora else choice.sentence,
            points(choice.width),
            choice.best_items,
            choice.worst_items,
        ]
        for choice in campaign.details[name].widest
    ]
    title = f"{name}: the choices that widen its bounds most, in points"
    return Table(["sentence", "width", "best", "worst"], rows, {1}, title)


def annotators_coverage(campaign: Campaign) -> list[float | None]:
    """By reference, the share of the leading system's scored sentences on which it has a say."""
    shares: dict[Path, float] = {}
    inputs = [x for x in next(iter(campaign.systems.values())).inputs if x.side == "reference"]
    # A file of several annotators has no one coverage. The line "Read as" gives theirs.
    annotators = Counter(source for source, _ in {(own.source, own.annotator) for own in inputs})
    for own in inputs:
        if own.coverage is not None and annotators[own.source] == 1:
            shares[Path(own.source)] = shares.get(Path(own.source), 0) + own.coverage
    return [
        shares.get(Path(file.source), shares.get(Path(frame_name("reference", number))))
        for number, file in enumerate(campaign.references)
    ]


def inputs(campaign: Campaign, digits: int = 64) -> Table:
    files: list[tuple[str, str, str | None, float | None]]
    annotators = zip(campaign.references, annotators_coverage(campaign), strict=True)
    files = [("(reference)", file.source, file.sha256, share) for file, share in annotators]
    for name, own in campaign.details.items():
        source = f"an ensemble of {len(own.members)}" if own.members else own.source
        files.append((name, source, own.sha256, own.coverage))
        files += [("(member)", member.source, member.sha256, None) for member in own.members]
    rows = [
        [name, source, (sha256 or _ABSENT)[:digits], _ABSENT if share is None else percent(share)]
        for name, source, sha256, share in files
    ]
    headers = ["system", "input", "SHA-256" + "..." * (digits < 64), "coverage"]
    return Table(
        headers, rows, {3}, "Inputs, and the percent of the reference's sentences that each has"
    )
