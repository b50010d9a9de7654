"""Finds what would part annotators who agree: a column of times, or two spellings of a number."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress

from roughevalkit.agreement.panel import Panel
from roughevalkit.arrays import number_rows
from roughevalkit.problems import Log, listing, quote


def parting_columns(panel: Panel) -> set[str]:
    """The other columns of one annotator's table are part of each item, as they are in `score`."""
    items = panel.items
    if panel.text is not None or len(panel.meeting.files) < 2 or not items.attributes:
        return set()
    place = number_rows(*items.spans[0].columns(), items.label.codes)[0]
    return {
        name
        for name, column in items.attributes.items()
        if len(number_rows(place, column.codes)[1]) > place.max(initial=-1) + 1
    }


def warn_of_parting_columns(parting: Collection[str], source: str, log: Log) -> None:
    if parting:
        message = (
            f"column {listing(sorted(parting))} makes items differ that are otherwise equal; drop "
            "it with --ignore if it is no part of an item"
        )
        log.warn(source, message)


def warn_of_equal_numbers(rated: Mapping[str, Collection[str]], source: str, log: Log) -> None:
    """For the levels at which alpha reads labels as numbers. `rated` has each layer's labels."""
    for name, own in rated.items():
        spellings: dict[float, list[str]] = {}
        for label in sorted(own):
            with suppress(ValueError):
                spellings.setdefault(float(label), []).append(label)
        for labels in (labels for labels in spellings.values() if len(labels) > 1):
            message = (
                "labels are one number for alpha, Fleiss' kappa and AC1, but differ for F, Cohen's "
                "kappa and the disputes; --map makes them one"
            )
            log.warn(source, message, None, " and ".join(map(quote, labels)), layers=[name])
