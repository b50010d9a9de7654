"""What the reports of a comparison say in sentences."""

from __future__ import annotations

from collections.abc import Iterator

from roughevalkit.comparisons.result import Comparison, Difference
from roughevalkit.measures import LOWER_IS_BETTER
from roughevalkit.render.campaign_words import and_list, share
from roughevalkit.render.figures import counted, percent, points
from roughevalkit.render.inputs_read import inputs_note, read_as

_KINDS = {
    "broken": ("broken", "OLD has these items of the reference, and NEW does not"),
    "fixed": ("fixed", "NEW has these items of the reference, and OLD does not"),
    "wrong_added": ("wrong items added", "Only NEW has these wrong items"),
    "wrong_removed": ("wrong items removed", "Only OLD has these wrong items"),
}
VERDICTS = {"data": "chance", "few": "too few", "ambiguity": "depends", "coverage": "skipped"}
"""The word in a table, where it is not the verdict's own."""
_MEANINGS = {
    "data": "the difference may be due to chance",
    "few": "they differ on too few sentences for a verdict",
    "ambiguity": "who leads depends on how the open choices are resolved",
    "unproven": "neither is proven to lead however the open choices are resolved",
    "coverage": "--missing skip scores them on different sentences",
}
_TAKEN = {
    "pooled": "pooled: all that a system offers counts, as right or as wrong",
    "top": "by their top pick: the heaviest alternatives, or with --ranked the first",
    "expected": "by their expected score, that of a random pick by weight",
    "bounds": "by their bounds: a verdict must hold however they are resolved, and the scores "
    "shown are the expected ones",
}


def measure_name(found: Comparison) -> str:
    measure, alpha = found.settings.measure, found.results["new"].settings.alpha
    name = measure if measure != "f" else "F" if alpha == 0.5 else f"F(alpha={alpha})"
    return f"the files' mean {name}" if found.settings.average == "files" else name


def kind_title(kind: str, with_repeats: bool) -> str:
    return ("other " * _is_partial(kind, with_repeats) + _KINDS[kind][0]).capitalize()


def kind_meaning(kind: str, with_repeats: bool) -> str:
    return _KINDS[kind][1] + ", besides those shown above" * _is_partial(kind, with_repeats) + "."


def _is_partial(kind: str, with_repeats: bool) -> bool:
    return kind.startswith("wrong") and not with_repeats


def signed(value: float) -> str:
    """In points. A tiny change keeps two digits, so that it never reads 0.00."""
    size = percent(abs(value)) if abs(value) >= 5e-5 or not value else points(abs(value))
    return ("+" if value > 0 else "-" if value < 0 else "") + size


def p_value(own: Difference) -> str:
    """Where no resample disagrees, their number gives only a limit."""
    if own.p is None:
        return ""
    is_limit = own.p < 0.001 or (own.p < 1 and own.p * (own.resamples or 0) <= 1)
    return "<" * is_limit + f"{max(own.p, 0.001):.3f}".removeprefix("0")


def verdict(own: Difference) -> str:
    return VERDICTS.get(own.verdict or "", own.verdict or "") + "*" * own.borderline


def is_unchanged(own: Difference) -> bool:
    return not own.changed and own.old == own.new and own.verdict in ("equal", None)


def headline(found: Comparison, name: str) -> str:
    layer = found.layers[name]
    if layer.verdict in ("ahead", "behind"):
        return f"NEW is {'ahead of' if layer.verdict == 'ahead' else 'behind'} OLD on {name}."
    if layer.verdict == "equal":
        return f"NEW and OLD score the same on {name}."
    why = _MEANINGS[layer.verdict or "data"]
    if layer.verdict == "few":
        why += f" ({layer.differing}, where it takes {found.units_needed})"
    if layer.verdict == "coverage":
        return f"NEW and OLD cannot be compared on {name}: {why}."
    return f"NEW is neither ahead of OLD nor behind on {name}: {why}."


def scores(found: Comparison, name: str) -> str:
    layer, settings = found.layers[name], found.settings
    kind = f"{layer.order_by.replace('top', 'top-pick')} " if layer.order_by != "bounds" else ""
    if layer.order_by == "bounds" and _has_bounds(found, name):
        kind = "expected "
    measure = measure_name(found)
    measure = measure.replace("mean ", f"mean {kind}") if "mean " in measure else kind + measure
    measure += ", where lower is better," * (settings.measure in LOWER_IS_BETTER)
    said = (
        f"{measure[0].upper()}{measure[1:]} goes from {percent(layer.old)} to {percent(layer.new)}"
    )
    if layer.difference is None or is_unchanged(layer):
        return f"{said}."
    said += f", by {signed(layer.difference)}"
    if layer.interval and layer.p is not None:
        low, high = map(signed, layer.interval)
        p = f"= {p_value(layer)}".replace("= <", "< ")
        said += f" ({share(settings.confidence)} interval {low} to {high}, p {p})"
    return f"{said}." + " The verdict is borderline: another seed may change it." * layer.borderline


def changes(layer: Difference) -> str:
    if not layer.changed:
        return "No item is fixed or broken, and no wrong one is added or removed."
    return (
        f"NEW fixes {counted(layer.fixed, 'item')} and breaks {layer.broken}. It adds "
        f"{counted(layer.wrong_added, 'wrong item')} and removes {layer.wrong_removed}."
    )


def elsewhere(found: Comparison) -> list[str]:
    """A loss on another layer must not be missed behind a good headline."""
    names = [name for name, own in found.layers.items() if own.verdict == "behind"]
    if all(found.layers[name].verdict == "behind" for name in found.main_layers):
        return []
    others = [name for name in names if name not in found.main_layers]
    return [f"NEW is behind on {and_list(others)}."] if others else []


def inputs(found: Comparison) -> str:
    old, new = (own.source for own in found.systems.values())
    references = and_list([own.source for own in found.references])
    size = counted(found.sentences, "sentence")
    return f"OLD is {old}, NEW is {new}, and the reference is {references} ({size})."


def formats(found: Comparison) -> str:
    read = [own for result in found.results.values() for own in result.inputs]
    ways = {read_as(own.format, own.layout) for own in read}
    if len(ways) == 1 and all(own.coverage is None for own in read):
        return f"All are read as {ways.pop()}."
    return " ".join(own.text for own in inputs_note(read))


def has_files(found: Comparison) -> bool:
    return any(own.files > 1 for result in found.results.values() for own in result.inputs)


def _has_bounds(found: Comparison, name: str) -> bool:
    ranges = (own.layers[name].measures[found.settings.measure] for own in found.results.values())
    return any(own.worst != own.best for own in ranges)


def legend(found: Comparison, rows: list[Difference]) -> str:
    """The columns, and the verdicts that these rows have."""
    said = ["Wrong: the wrong items that NEW adds (+) and removes (-)."]
    if any(own.interval for own in rows):
        said.append(
            f"The interval is that of the difference, at {share(found.settings.confidence)}."
        )
    used = {own.verdict for own in rows}
    for name in (name for name in _MEANINGS if name in used):
        said.append(f"{VERDICTS.get(name, name).capitalize()}: {_MEANINGS[name]}.")
    return " ".join(said + ["* Borderline."] * any(own.borderline for own in rows))


def notes(found: Comparison) -> Iterator[str]:
    """How open choices were taken, on the layers that have any."""
    said: dict[str, list[str]] = {}
    for name, layer in found.layers.items():
        both = [own.layers[name] for own in found.results.values()]
        if any(own.decision.decided < own.decision.classes for own in both):
            text = f"choices are compared {_TAKEN[layer.order_by]}."
            if layer.order_by == "top" and not all(
                name in own.weighted_layers or own.layers[name].decision.value in (None, 1)
                for own in found.results.values()
            ):
                text += " With no weights all tie: they share the score, and all count as items."
            if layer.items != layer.order_by:
                text += f" Changed items are counted {_TAKEN[layer.items].partition(':')[0]}."
            said.setdefault(f"the systems' open {text} See --order-by.", []).append(name)
        if any(own.reference_choices for own in both):
            text = "the reference has choices, and any item that it offers can be fixed or broken."
            if found.results["new"].settings.ref_alternatives == "accept":
                text += " Going from one acceptable answer to another is no change."
            elif layer.order_by == "bounds":
                text += " A verdict must hold whichever alternatives are the true ones."
            said.setdefault(text, []).append(name)
    for text, names in said.items():
        yield f"On {and_list(names)}, {text}"
    yield from dict.fromkeys(note for own in found.results.values() for note in own.notes)
