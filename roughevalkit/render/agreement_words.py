"""The sentences of a report on agreement, for text and HTML alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from statistics import median

import numpy as np

from roughevalkit.agreement.figures import Bounds, Interval, LayerAgreement
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.figures import UNDEFINED, percent
from roughevalkit.render.inputs_read import inputs_note, read_as

RELIABLE, TENTATIVE = 0.8, 0.667
"""Krippendorff's usual thresholds for alpha."""
_GRADES = ("too low to rely on", "enough for tentative conclusions only", "good enough to rely on")
CONVENTION = (
    f"By Krippendorff's convention, data is reliable from an alpha of {RELIABLE}, and allows "
    f"tentative conclusions from {TENTATIVE}."
)
# Resampling so few documents gives intervals that are too narrow.
_FEW_DOCUMENTS = 30
_MOST_INPUTS = 4


def coefficient(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    # An alpha just below a threshold must not read as if it had reached it.
    return next(
        text for n in (3, 4, 6, 17) if _grade(float(text := f"{value:z.{n}f}")) == _grade(value)
    )


def span(ends: Interval | None, in_percent: bool = False) -> str:
    """With "to" between the ends, since a dash would clash with a minus sign."""
    return " to ".join(map(percent if in_percent else coefficient, ends)) if ends else UNDEFINED


def many(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def some(names: Sequence[str], most: int) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + f" and {rest:,} more" if rest > 1 else ", ".join(names)


def interval_name(result: AgreementResult) -> str:
    return f"{100 * result.settings.confidence:g}% interval"


def size(result: AgreementResult) -> str:
    return f"{many(len(result.annotators), 'annotator')} on {many(result.documents, 'document')}"


def document_name(file: str, name: str, several_files: bool) -> str:
    if not (several_files and name):
        return name or file
    # A brat document is named after its file.
    return file if name in (file, PurePosixPath(file).stem) else f"{file}: {name}"


def has_several_files(result: AgreementResult) -> bool:
    return len({file for layer in result.layers.values() for file in layer.documents.file}) > 1


def is_open(figure: Bounds) -> bool:
    return figure.worst != figure.best


def _grade(alpha: float) -> int:
    return int(alpha >= TENTATIVE) + int(alpha >= RELIABLE)


def _grades(alpha: Bounds, sampled: bool) -> tuple[int, int]:
    """The lowest and the highest grade that the bounds allow, or they and the interval."""
    ends = [alpha.worst, alpha.best, *((alpha.interval or ()) if sampled else ())]
    grades = [_grade(end) for end in ends if end is not None]
    return min(grades), max(grades)


def judgement(layer: LayerAgreement) -> str:
    """What the layer's agreement is, as firmly as its bounds and its interval allow."""
    if layer.f.worst is None:
        return "not measured"
    if layer.alpha.worst is None:
        return "measured by F, for which there is no accepted threshold"
    low, high = _grades(layer.alpha, sampled=True)
    if low != high:
        return {
            (0, 1): "not good enough to rely on, though it may allow tentative conclusions",
            (1, 2): "enough for tentative conclusions, and may be good enough to rely on",
            (0, 2): "not settled: it may be too low, or good enough to rely on",
        }[low, high]
    is_firm = layer.alpha.interval and len(layer.documents.name) >= _FEW_DOCUMENTS
    return _GRADES[low] if is_firm else f"{_GRADES[low]}, as far as this sample shows"


def verdict(result: AgreementResult, name: str) -> list[str]:
    """The judgement, and then the sentences that it rests on."""
    layer = result.layers[name]
    said = [f"Agreement is {judgement(layer)}."]
    if layer.f.worst is None:
        return [*said, f"The reason: {layer.f.reason}."]
    if layer.alpha.worst is None:
        counts = layer.approximation
        said = [
            f"F between annotators is {_stated(result, layer.f, in_percent=True)}.",
            "F has no accepted threshold, so judge it by the disputes.",
            f"Of the {many(counts.upper, 'item')} that anyone gave, all agree on {counts.lower:,}.",
        ]
    else:
        said.append(f"Alpha is {_stated(result, layer.alpha)}.")
        if len(set(_grades(layer.alpha, sampled=False))) > 1:
            said.append("Settling the open choices would narrow this.")
        elif len(set(_grades(layer.alpha, sampled=True))) > 1:
            said.append("More shared documents would narrow this.")
        if _compares_whole_sets(result, layer):
            said.append(
                "Two sets of labels agree here only if they are equal; --level masi gives credit "
                "for overlap."
            )
    if (documents := len(layer.documents.name)) < _FEW_DOCUMENTS:
        said.append(f"With only {many(documents, 'shared document')}, these figures are rough.")
    return said


def _compares_whole_sets(result: AgreementResult, layer: LayerAgreement) -> bool:
    # Rival labels also give more items than documents, but leave Fleiss' kappa undefined.
    return (
        (result.settings.level, layer.unit) == ("nominal", "document")
        and layer.fleiss.value is not None
        and any(own.items > own.units for own in layer.annotators.values())
    )


def _with_percent_sign(share: float | None) -> str:
    return f"{percent(share)}%"


def _stated(result: AgreementResult, figure: Bounds, in_percent: bool = False) -> str:
    shown = _with_percent_sign if in_percent else coefficient
    said = shown(figure.worst)
    if is_open(figure):
        kind = "" if figure.exact else " (outer bounds)"
        said += f" at worst and {shown(figure.best)} at best over the open choices{kind}"
    if figure.interval:
        said += f", with a {interval_name(result)} of {span(figure.interval, in_percent)}"
        said += " for a random pick" * (in_percent and is_open(figure))
    return said


def verdicts_in_short(result: AgreementResult) -> list[str]:
    """A sentence for all the layers that are judged alike."""
    graded_first = sorted(result.layers.items(), key=lambda own: own[1].alpha.worst is None)
    groups = _grouped((judgement(layer), name) for name, layer in graded_first)
    return [f"On {', '.join(names)}, agreement is {said}." for said, names in groups.items()]


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def notes(result: AgreementResult) -> Iterator[str]:
    """What the tables of figures need to be read, and why some figures are missing."""
    layers = result.layers.values()
    bounded = [figure for layer in layers for figure in (layer.f, layer.alpha)]
    yield "F is the share of one annotator's items that another gives too, over all pairs."
    yield "Lower counts the items that all give, and upper those that anyone gives."
    yield "Accuracy is their ratio."
    if any(layer.alpha.worst is not None for layer in layers):
        yield CONVENTION
        if result.settings.level != "nominal":
            yield "The level bears on alpha alone: kappa and AC1 count only equal ratings."
    if any(figure.interval for figure in bounded):
        yield "An interval shows sampling error, from resampling whole documents or sentences."
    if any(map(is_open, bounded)):
        yield "Worst and best are bounds over the ways to resolve the open choices."
    if any(is_open(layer.f) and layer.f.interval for layer in layers):
        yield "F's interval is that of a random pick among them."
    if not all(figure.exact for figure in bounded):
        yield "A * marks outer bounds: the exact ones lie within them."
    yield from _undefined(result)


def _undefined(result: AgreementResult) -> Iterator[str]:
    """Each reason once, with the figures and the layers that it holds for."""
    titles = {"f": "F", "alpha": "alpha", "fleiss": "Fleiss' kappa", "ac1": "AC1"}
    by_reason: dict[str, list[tuple[str, str]]] = {}
    for name, layer in result.layers.items():
        reasons = ((getattr(layer, key).reason, title) for key, title in titles.items())
        for reason, figures in _grouped(own for own in reasons if own[0]).items():
            by_reason.setdefault(reason, []).append((_either(figures), name))
    for reason, places in by_reason.items():
        lacking = (f"{what} for {', '.join(names)}" for what, names in _grouped(places).items())
        yield f"There is no {', and no '.join(lacking)}: {reason}."


def _either(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def breakdown_notes(result: AgreementResult, by: str) -> list[str]:
    """Why cells of a breakdown are undefined, unless `notes` has said so for the whole layer."""
    reasons: list[tuple[str, str | None]] = []
    bounded_outside = False
    for layer in result.layers.values():
        own: list[tuple[str, str | None]] = []
        if by == "label":
            own = [("alpha", label.alpha.reason) for label in layer.labels.values()]
            bounded_outside |= not all(label.alpha.exact for label in layer.labels.values())
        elif by == "pair":
            bounded_outside |= not layer.pairs.exact.all()
            if np.isnan(layer.pairs.kappa).any():
                own = [("kappa", layer.pairs.kappa_reason)]
        reasons += [x for x in own if x[1] not in (None, layer.alpha.reason, layer.fleiss.reason)]
    said = [f"Where a {by} has no {what}: {reason}." for what, reason in dict.fromkeys(reasons)]
    return said + ["A * marks outer bounds."] * bounded_outside


def who_differs(layer: LayerAgreement) -> str:
    scores = {n: x.against_others for n, x in layer.annotators.items()}
    known = {name: score for name, score in scores.items() if score is not None}
    if len(known) < 3:
        return "It takes three annotators to say which of them differs."
    lowest = min(known.values())
    last = [name for name, score in known.items() if percent(score) == percent(lowest)]
    if len(last) == len(known):
        return f"No annotator stands out: each has an F of {percent(lowest)}% against the others."
    rest = median(known[name] for name in known.keys() - set(last))
    who = f"Annotator {last[0]} agrees" if len(last) == 1 else f"Annotators {some(last, 5)} agree"
    units = many(max(layer.annotators[name].units for name in last), layer.unit)
    return (
        f"{who} least with the others: F is {percent(lowest)}% on {'up to ' * (len(last) > 1)}"
        f"{units}, where the rest have a median of {percent(rest)}%."
    )


def next_steps(disputes: int) -> str:
    if not disputes:
        return "There is no dispute."
    return (
        f"{many(disputes, 'dispute')}: --disputes FILE.csv lists them, and -o FILE.html shows "
        "them in the text."
    )


def how_read(result: AgreementResult) -> list[Paragraph]:
    """Every way in which an input was read, with the first few inputs of each."""
    seen: Counter[str] = Counter()
    shown = []
    for own in result.inputs:
        seen[how := read_as(own.format, own.layout)] += 1
        if seen[how] <= _MOST_INPUTS:
            shown.append(own)
    rest = len(result.inputs) - len(shown)
    more = f" The JSON lists {many(rest, 'more input')}, read in the same way." * bool(rest)
    return [Paragraph(note.text + more) for note in inputs_note(shown)]
