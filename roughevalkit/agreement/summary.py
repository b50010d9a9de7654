"""From what is kept of the panels of one layer to its figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.agreement import chance
from roughevalkit.agreement.chance.bootstrap import divide
from roughevalkit.agreement.confusions import Confusions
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
from roughevalkit.agreement.findings import Findings
from roughevalkit.agreement.panel_counts import PanelCounts
from roughevalkit.agreement.rated import Runs
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.arrays import Floats, Ints, add_up, count, filled, ints, joined, number_rows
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


def layer_agreements(
    found: Sequence[Findings], names: Sequence[str], settings: AgreementSettings
) -> dict[str, LayerAgreement]:
    layers: dict[str, LayerAgreement] = {}
    for name in dict.fromkeys(name for own in found for name in own.layers):
        earlier = [own.documents for own in layers.values()]
        layers[name] = _layer_agreement(found, name, names, settings, earlier)
    return layers


def _layer_agreement(
    found: Sequence[Findings],
    layer: str,
    names: Sequence[str],
    settings: AgreementSettings,
    earlier: Sequence[Documents],
) -> LayerAgreement:
    numbers = {name: number for number, name in enumerate(names)}
    total, rated = _Total(len(names)), []
    parts = [(own, part) for own in found for part in own.layers.get(layer, ())]
    for own, part in parts:
        annotators = ints([numbers[name] for name in own.annotators])
        total.add(part.counts(), annotators, own.batch)
        rated += [(part.rated, annotators)] if part.rated else []
    first = parts[0][1]
    runs = Runs(rated) if rated else None
    viewers, above, below, lower, upper = map(np.concatenate, zip(*total.by_sentence, strict=True))
    pairs, overall = _pairs(total.pairs, names, runs)
    if overall.worst is not None:
        overall = replace(overall, interval=chance.ratio_interval(above, below, settings))
    coefficients = _coefficients(runs, settings, first.has_labels)
    units, units_by_annotator = _rated_units(runs, len(names)) if runs else (len(viewers), None)
    documents = Documents(total.files, total.names, viewers, lower, upper, divide(above, below))
    return LayerAgreement(
        unit="word" if first.rates == "word" else "document",
        units=units,
        f=overall,
        approximation=Approximation(
            int(lower.sum()),
            int(upper.sum()),
            chance.ratio_interval(lower.astype(np.float64), upper.astype(np.float64), settings),
        ),
        alpha=coefficients.alpha,
        fleiss=coefficients.fleiss,
        ac1=coefficients.ac1,
        pairs=pairs,
        labels=dict(_labels(total, coefficients)) if first.has_labels else {},
        annotators=_annotators(total, names, units_by_annotator),
        confusions=total.confusions.commonest(MOST_CONFUSIONS),
        documents=_sharing_columns(documents, earlier),
    )


@dataclass(frozen=True, eq=False)
class _SomePairs:
    """The fields of `PairCounts`, with the annotators numbered among all."""

    pair: Ints
    units: Ints
    outcomes: Outcomes


class _Total:
    """Of the counts of a layer's panels so far."""

    def __init__(self, annotators: int) -> None:
        self.pairs: list[_SomePairs] = []
        self.by_sentence: list[tuple[Ints, Floats, Floats, Ints, Ints]] = []
        self.files, self.names = list[str](), list[str]()
        self.lower, self.upper, self.confusions = Counter[str](), Counter[str](), Confusions()
        self.seen, self.items = filled(annotators, 0), filled(annotators, 0)
        self.against_others = np.zeros((annotators, 3))

    def add(self, own: PanelCounts, annotators: Ints, file: str) -> None:
        first, second = (annotators[n] for n in np.divmod(own.pairs.pair, len(annotators)))
        pair = first * len(self.seen) + second
        self.pairs.append(_SomePairs(pair, own.pairs.units, own.pairs.outcomes))
        f_counts = own.pairs.twice_matched, own.pairs.compared
        self.by_sentence.append((own.viewers, *f_counts, own.lower, own.upper))
        self.files += [file] * len(own.names)
        self.names += own.names
        for label, (lower, upper) in own.labels.items():
            self.lower[label] += lower
            self.upper[label] += upper
        self.confusions.add(own.confused)
        self.seen[annotators] += own.seen
        self.items[annotators] += own.items
        self.against_others[annotators] += own.against_others


def _sharing_columns(own: Documents, earlier: Sequence[Documents]) -> Documents:
    """Most layers are of the same documents, whose names would take more room than the counts."""
    for other in earlier:
        is_same = other.name == own.name and other.file == own.file
        if is_same and np.array_equal(other.annotators, own.annotators):
            return replace(own, file=other.file, name=other.name, annotators=other.annotators)
    return own


def _pairs(
    counts: Sequence[_SomePairs], names: Sequence[str], runs: Runs | None
) -> tuple[Pairs, Bounds]:
    """Each pair's figures, and the F of all pairs together."""
    keys = joined([own.pair for own in counts])
    pair, example = number_rows(keys)
    first, second = np.divmod(keys[example], len(names))
    outcomes = Outcomes.concat([own.outcomes for own in counts]).regroup(pair, len(example))
    worst, best = _f_bounds(outcomes)
    kappa = np.full(len(first), np.nan)
    if runs:
        kappa = chance.pair_kappas(runs, len(names), first, second)
    units = add_up(pair, joined([own.units for own in counts]), len(first))
    reason = _NO_KAPPA if runs else _NOT_RATED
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


def _coefficients(
    runs: Runs | None, settings: AgreementSettings, has_labels: bool
) -> chance.Coefficients:
    if runs is None:
        undefined = Coefficient(None, reason=_NOT_RATED)
        return chance.Coefficients(Bounds(None, None, reason=_NOT_RATED), undefined, undefined, {})
    try:
        return chance.coefficients(runs, settings, has_labels)
    except chance.NotNumbersError as fault:
        raise runs.not_a_number(fault.value, settings.level) from None


def _rated_units(runs: Runs, annotators: int) -> tuple[int, Ints]:
    """The number of units with two ratings or more, and by annotator of those that they rated."""
    units, by_annotator = 0, filled(annotators, 0)
    for own in runs:
        is_shared = count(own.unit, 0) > 1
        units += int(is_shared.sum())
        by_annotator += count(own.annotator[is_shared[own.unit]], annotators)
    return units, by_annotator


def _labels(total: _Total, found: chance.Coefficients) -> Iterator[tuple[str, LabelAgreement]]:
    for name in sorted(total.upper):
        alpha = found.labels.get(name) or Bounds(None, None, reason=found.alpha.reason)
        yield name, LabelAgreement(total.lower[name], total.upper[name], alpha)


def _annotators(
    total: _Total, names: Sequence[str], rated: Ints | None
) -> dict[str, AnnotatorAgreement]:
    counts, units = total.against_others, total.seen if rated is None else rated
    f = divide(2 * counts[:, TP], counts[:, HYP] + counts[:, REF]).clip(0, 1)
    rows = zip(names, units.tolist(), total.items.tolist(), f.tolist(), strict=True)
    return {
        name: AnnotatorAgreement(seen, given, x if x == x else None)
        for name, seen, given, x in rows
    }
