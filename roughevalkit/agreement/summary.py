"""From the panels of one layer to its figures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.agreement import chance
from roughevalkit.agreement.against_others import against_others
from roughevalkit.agreement.chance.bootstrap import divide
from roughevalkit.agreement.confusions import commonest_confusions
from roughevalkit.agreement.figures import (
    AnnotatorAgreement,
    Approximation,
    Bounds,
    Coefficient,
    Documents,
    LabelAgreement,
    LayerAgreement,
    Pairs,
)
from roughevalkit.agreement.pair_counts import PairCounts, pair_counts
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.rated import not_a_number, ratings_of
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.annotations import Codes
from roughevalkit.arrays import Floats, Mask, add_up, count, filled, joined, number_rows
from roughevalkit.measures import measure_named
from roughevalkit.scoring.bounds import Space
from roughevalkit.scoring.engine.components import HYP, REF, TP
from roughevalkit.scoring.engine.outcomes import Outcomes

MOST_CONFUSIONS = 100
_F = measure_named("f", 0.5, None)
_NOT_RATED = (
    "this layer has no single rating for each document or word, which chance is modelled on"
)
_NO_KAPPA = "both annotators use one and the same category, or one leaves a rating open"


def layer_agreement(
    panels: Sequence[Panel], names: Sequence[str], settings: AgreementSettings
) -> LayerAgreement:
    kinds = {panel.rates for panel in panels if len(panel.items)}
    rates = kinds.pop() if len(kinds) == 1 else None
    for panel in panels:
        # A file with no item cannot show this, and a table's file may show it by chance.
        panel.rates = rates
    counts = list(map(pair_counts, panels))
    ratings = ratings_of(panels) if rates else None
    viewers = joined([panel.viewers for panel in panels])
    shared = np.flatnonzero(viewers > 1)
    above = np.concatenate([own.twice_matched for own in counts])[shared]
    below = np.concatenate([own.compared for own in counts])[shared]
    pairs, overall = _pairs(counts, names, ratings)
    if overall.worst is not None:
        overall = replace(overall, interval=chance.ratio_interval(above, below, settings))

    bounds = list(map(_approximations, panels))
    lower, upper = (
        joined(
            [
                count(x.items.sentence[own[n]], len(x.viewers))
                for x, own in zip(panels, bounds, strict=True)
            ]
        )[shared]
        for n in (0, 1)
    )
    has_labels = panels[0].items.rules.has_label_rows
    found = _coefficients(panels, ratings, settings, has_labels)
    return LayerAgreement(
        unit="word" if rates == "word" else "document",
        units=int((count(ratings.unit, 0) > 1).sum()) if ratings else len(shared),
        f=overall,
        approximation=Approximation(
            int(lower.sum()),
            int(upper.sum()),
            chance.ratio_interval(lower.astype(np.float64), upper.astype(np.float64), settings),
        ),
        alpha=found.alpha,
        fleiss=found.fleiss,
        ac1=found.ac1,
        pairs=pairs,
        labels=dict(_labels(panels, bounds, found)) if has_labels else {},
        annotators=_annotators(panels, names, ratings),
        confusions=commonest_confusions(panels, MOST_CONFUSIONS),
        documents=Documents(
            *_document_names(panels), viewers[shared], lower, upper, divide(above, below)
        ),
    )


def _document_names(panels: Sequence[Panel]) -> tuple[list[str], list[str]]:
    files: list[str] = []
    names: list[str] = []
    for panel in panels:
        ids, shared = panel.sentences.ids, np.flatnonzero(panel.viewers > 1).tolist()
        files += [panel.batch] * len(shared)
        names += [ids[n] or str(panel.sentences.before + n + 1) for n in shared]
    return files, names


def _pairs(
    counts: Sequence[PairCounts], names: Sequence[str], ratings: Ratings | None
) -> tuple[Pairs, Bounds]:
    """Each pair's figures, and the F of all pairs together."""
    keys = joined([own.pair for own in counts])
    pair, example = number_rows(keys)
    first, second = np.divmod(keys[example], len(names))
    outcomes = Outcomes.concat([own.outcomes for own in counts]).regroup(pair, len(example))
    worst, best = _f_bounds(outcomes)
    kappa = chance.pair_kappas(ratings, first, second) if ratings else np.full(len(first), np.nan)
    units = add_up(pair, joined([own.units for own in counts]), len(first))
    reason = _NO_KAPPA if ratings else _NOT_RATED
    pairs = Pairs(names, first, second, units, worst, best, outcomes.inexact == 0, kappa, reason)

    (low,), (high,) = _f_bounds(outcomes.total())
    if np.isnan(low):
        return pairs, Bounds(None, None, reason="no annotator has an item where two saw the text")
    # Each pair resolves its choices for itself, though an annotator is in several pairs.
    is_exact = not outcomes.inexact.any() and (len(first) == 1 or low == high)
    return pairs, Bounds(float(low), float(high), bool(is_exact))


def _f_bounds(outcomes: Outcomes) -> tuple[Floats, Floats]:
    """NaN where no resolution has an item."""
    space, means = Space.of(outcomes), outcomes.fixed + outcomes.expected
    has_items = means[:, HYP] + means[:, REF] > 0
    worst, best = space.worst(_F).value, space.best(_F).value
    return np.where(has_items, worst, np.nan), np.where(has_items, best, np.nan)


def _approximations(panel: Panel) -> tuple[Mask, Mask]:
    """By item: whether it is in the lower approximation, and in the upper."""
    viewers = panel.viewers[panel.items.sentence]
    sure = count(panel.entry_item[panel.is_decided], len(viewers))
    return (sure == viewers) & (viewers > 1), viewers > 1


def _coefficients(
    panels: Sequence[Panel], ratings: Ratings | None, settings: AgreementSettings, has_labels: bool
) -> chance.Coefficients:
    if ratings is None:
        undefined = Coefficient(None, reason=_NOT_RATED)
        return chance.Coefficients(Bounds(None, None, reason=_NOT_RATED), undefined, undefined, {})
    try:
        return chance.coefficients(ratings, settings, has_labels)
    except chance.NotNumbersError as fault:
        raise not_a_number(panels, ratings.values[fault.value], settings.level) from None


def _labels(
    panels: Sequence[Panel], bounds: Sequence[tuple[Mask, Mask]], found: chance.Coefficients
) -> Iterator[tuple[str, LabelAgreement]]:
    label = Codes.concat([panel.items.label for panel in panels]).sorted()
    lower, upper = (
        count(label.codes[np.concatenate(own)], len(label.values))
        for own in zip(*bounds, strict=True)
    )
    for name, low, high in zip(label.values, lower.tolist(), upper.tolist(), strict=True):
        if high:
            alpha = found.labels.get(name) or Bounds(None, None, reason=found.alpha.reason)
            yield name, LabelAgreement(low, high, alpha)


def _annotators(
    panels: Sequence[Panel], names: Sequence[str], ratings: Ratings | None
) -> dict[str, AnnotatorAgreement]:
    units, items = filled(len(names), 0), filled(len(names), 0)
    for panel in panels:
        is_shared = panel.viewers[panel.seat_sentence] > 1
        units += count(panel.seat_annotator[is_shared], len(names))
        items += count(
            panel.seat_annotator[panel.entry_seat[is_shared[panel.entry_seat]]], len(names)
        )
    if ratings:
        units = count(ratings.annotator[count(ratings.unit, 0)[ratings.unit] > 1], len(names))
    counts = np.sum(list(map(against_others, panels)), axis=0)
    f = divide(2 * counts[:, TP], counts[:, HYP] + counts[:, REF]).clip(0, 1)
    rows = zip(names, units.tolist(), items.tolist(), f.tolist(), strict=True)
    return {
        name: AnnotatorAgreement(seen, given, x if x == x else None)
        for name, seen, given, x in rows
    }
