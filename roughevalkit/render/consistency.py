"""The report of `consistency`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from roughevalkit.audits.result import Audit, Conflict, Consistency, Place, place_records
from roughevalkit.errors import place as file_and_line
from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.excerpts import in_context
from roughevalkit.render.figures import counted, percent
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.render.records import to_compact_json
from roughevalkit.render.text import shortened

USUAL_TOP = 10
_LABELS, _REDUCTS, _RIVALS, _LONGEST_VALUE = 10, 10, 4, 60
_LABELS_ON_PAGE = 500
_FIGURES = ("objects", "classes", "conflicts", "positive", "dependency", "majority", "ceiling")
_MEANINGS = {
    "classes": "groups of objects that agree on the given attributes",
    "conflicts": "classes whose objects have different labels",
    "positive": "objects that are in no conflict; dependency is their share",
    "ceiling": "the best accuracy that these attributes allow on this input",
    "lower, upper": "objects that surely, and possibly, have the label, going by the attributes",
}
_WITH_BETA = {
    "conflicts": "classes in which no label has a share of {beta} or more",
    "lower, upper": "objects of the classes in which the label has a share of {beta} or more, "
    "and of more than {rest}",
}
_WITH_TOLERANCE = {
    "class": "of an object, all that match it on the given attributes",
    "positive": "objects whose class counts as consistent; dependency is their share",
}
# Their documents are looked up by id, since one line, or one input, holds many.
_FORMATS_WITH_IDS = ("label-studio", "brat")


def consistency_report(
    found: Consistency, is_brief: bool = True, everything: bool = False
) -> Report:
    """A brief report has the conflicts of the first layer that has any, and few of their places."""

    def page() -> str:
        from roughevalkit.render import consistency as words
        from roughevalkit.render.html.environment import environment

        return (
            environment()
            .get_template("consistency.html.jinja")
            .render(found=found, words=words, most_labels=None if everything else _LABELS_ON_PAGE)
        )

    return Report(
        blocks=lambda: _blocks(found, is_brief, everything),
        records=lambda: _records(found),
        own={"json": lambda: to_compact_json(found.to_dict()), "html": page},
    )


def _records(found: Consistency) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for name, audit in found.layers.items():
        figures = {key: getattr(audit, key) for key in _FIGURES}
        rows.append({"row": "layer", "layer": name, "label": None, **figures})
        rows[-1]["signature"] = found.signature
        rows += (
            {"row": "label", "layer": name, "label": x, **vars(y)} for x, y in audit.labels.items()
        )
        sets = [("core", audit.core)] * (audit.core is not None)
        sets += [("reduct", own) for own in audit.reducts or ()]
        rows += ({"row": x, "layer": name, "attributes": ", ".join(y or ())} for x, y in sets)
    return rows + [{"row": "place", **own} for own in place_records(found)]


def _blocks(found: Consistency, is_brief: bool, everything: bool) -> Iterator[Block]:
    if found.layers:
        yield figures_table(found)
    yield from map(Paragraph, notes(found))
    for name, audit in found.layers.items():
        yield from reduct_blocks(name, audit, None if everything else _REDUCTS)
        if is_brief and name != leading_layer(found):
            continue
        slips = (audit.slips or ())[: USUAL_TOP if is_brief else None]
        if slips:
            yield Paragraph(slips_title(name, audit, len(slips)))
            yield from (_conflict_table(found, own, is_brief) for own in slips)
        if audit.positive < audit.objects or everything:
            yield labels_table(name, audit, None if everything else _LABELS)
    if found.layers:
        yield glossary(found)
    if not everything and any(audit.slips for audit in found.layers.values()):
        other = "--layer NAME shows another layer, " * (len(found.layers) > 1 and is_brief)
        yield Paragraph(f"{other}--top N or --all lists more, and -o FILE.html makes a page.")
    yield from inputs_read(found)
    yield Paragraph(f"Signature: {found.signature}")


def leading_layer(found: Consistency) -> str:
    """The first with a conflict to show, or else the first. There must be a layer."""
    return min(found.layers, key=lambda name: not found.layers[name].slips)


def inputs_read(found: Consistency) -> list[Paragraph]:
    return inputs_note(found.inputs, "sentence" if found.settings.decision is None else "row")


def notes(found: Consistency) -> Iterator[str]:
    if not found.layers:
        yield "The input has no item, so there is nothing to compare."
    if found.settings.beta < 1:
        yield f"A class counts as consistent where {found.settings.beta} of it or more agree."
    if found.settings.tolerant:
        yield "A missing value matches any. Classes then overlap, so none is counted or listed."
    yield from found.notes


def figures_table(found: Consistency) -> Table:
    shown = ("objects", "positive", "dependency") if found.settings.tolerant else _FIGURES
    keys = [key for key in shown if key != "majority"]
    rows = [
        [name, *(_figure(getattr(audit, key)) for key in keys)]
        for name, audit in found.layers.items()
    ]
    given = list(dict.fromkeys(name for audit in found.layers.values() for name in audit.given))
    predicted = f"The column {found.settings.decision}" if found.settings.decision else "Labels"
    said = ", ".join(given) if len(given) <= _LABELS else counted(len(given), "attribute")
    title = f"{predicted} given {said or 'nothing'}, with shares in percent"
    return Table.numbers(["layer", *keys], rows, title)


def _figure(value: float | None) -> str:
    return str(value) if isinstance(value, int) else percent(value)


def glossary(found: Consistency) -> Table:
    beta = found.settings.beta
    meanings = _MEANINGS | (_WITH_BETA if beta < 1 else {})
    if found.settings.tolerant:
        meanings = _WITH_TOLERANCE | {"lower, upper": meanings["lower, upper"]}
    rows = [[x, y.format(beta=beta, rest=f"{1 - beta:.6g}")] for x, y in meanings.items()]
    return Table(["term", "meaning"], rows)


def slips_title(name: str, audit: Audit, shown: int) -> str:
    some = f"{shown} of its " * (shown != audit.conflicts)
    return f"{name}: {some}{counted(audit.conflicts or 0, 'conflict')}, the likeliest slips first"


def label_name(label: str) -> str:
    return label or "(blank)"


def shared_values(conflict: Conflict) -> str:
    """For example `previous "the", words "back"`. The words alone need no name."""
    said = {
        name: "missing" if value is None else f'"{shortened(value, _LONGEST_VALUE)}"'
        for name, value in conflict.values.items()
    }
    if list(said) == ["words"]:
        return said["words"]
    return ", ".join(f"{name} {value}" for name, value in said.items()) or "All objects"


def where(found: Consistency, place: Place) -> str:
    files = {own.source for own in found.inputs}
    is_alone = len(files) == 1 and place.file in files
    line = f"line {place.line}" if is_alone else file_and_line(place.file, place.line)
    if place.file == "DataFrame":
        line = f"row {place.line}"
    who = place.annotator or ""
    return ", ".join(filter(None, [line, f"annotator {who}" if who.isdigit() else who]))


def _need_ids(found: Consistency, places: list[Place]) -> bool:
    """Whether a file and a line are too little to find the places by."""
    if any(own.format in _FORMATS_WITH_IDS for own in found.inputs):
        return any(PurePath(own.file).stem != own.sentence for own in places)
    lines = {(own.file, own.line) for own in places}
    return len(lines) < len({(own.file, own.sentence) for own in places})


def _conflict_table(found: Consistency, conflict: Conflict, is_brief: bool) -> Table:
    usages = conflict.labels
    if is_brief and len(usages) > _RIVALS:
        usages = (*usages[: _RIVALS - 1], usages[-1])
    places = [place for usage in usages for place in usage.places]
    has_text = any(place.passage for place in places)
    has_ids = any(x.sentence for x in places) and (not has_text or _need_ids(found, places))
    rows = []
    for usage in usages:
        shown = usage.places[: 1 if is_brief and usage.count > len(usage.places) else None]
        lead = [label_name(usage.label), str(usage.count)]
        for place in shown:
            said = [*[place.sentence] * has_ids, *[in_context(place)] * has_text]
            rows.append([*lead, where(found, place), *said])
            lead = ["", ""]
        if not shown:
            rows.append(lead)
    headers = [
        "label",
        "count",
        *["where"] * bool(places),
        *["sentence"] * has_ids,
        *["text"] * has_text,
    ]
    more = f", {len(usages)} of {len(conflict.labels)} labels" * (usages != conflict.labels)
    return Table(headers, rows, {1}, f"{shared_values(conflict)}: {conflict.objects} objects{more}")


def labels_table(name: str, audit: Audit, most: int | None) -> Table:
    ordered = sorted(audit.labels.items(), key=lambda x: (x[1].accuracy or 0, -x[1].objects))
    rows = [
        [label_name(label), *map(str, (own.objects, own.lower, own.upper)), percent(own.accuracy)]
        for label, own in ordered[:most]
    ]
    some = f"{len(rows)} of its {len(ordered)} " * (len(rows) < len(ordered))
    title = f"{name}: {some}labels, the roughest first; accuracy is lower / upper, in percent"
    return Table.numbers(["label", "objects", "lower", "upper", "accuracy"], rows, title)


def reduct_blocks(name: str, audit: Audit, most: int | None) -> Iterator[Block]:
    if audit.core is None or audit.reducts is None:
        return
    core = f"is {', '.join(audit.core)}" if audit.core else "is empty"
    yield Paragraph(
        f"{name}: a reduct is a minimal set of attributes that keeps the positive region. "
        f"The core, which every reduct has, {core}."
    )
    rows = [
        [str(len(own)), ", ".join(x for x in own if x not in audit.core) or "nothing"]
        for own in sorted(audit.reducts, key=len)[:most]
    ]
    title = (
        counted(len(audit.reducts), "reduct") if audit.reducts_complete else "One of the reducts"
    )
    title = f"The {len(rows)} smallest of {title}" if len(rows) < len(audit.reducts) else title
    yield Table(["size", "beside the core"], rows, {0}, title)
