"""Fills the template of the page on agreement."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from roughevalkit.agreement.figures import letters
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.render import agreement_tables, agreement_words
from roughevalkit.render.html.environment import environment

# These keep the page small, whatever the size of the project. `by` lifts the limit on rows.
_MOST_ROWS = {"label": 20, "annotator": 20, "document": 10, "pair": 10}
_MOST_DISPUTES, _FEWEST_PER_LAYER = 60, 5
# With no text to show, more disputes would tell the reader little.
_MOST_WITHOUT_TEXT = 10


def agreement_html(result: AgreementResult, by: Sequence[str] = (), **workers: Any) -> str:
    """The whole report. One result always gives the same text."""
    layers = {name: own for name, own in result.layers.items() if own.f.worst is not None}
    each = max(_MOST_DISPUTES // max(len(layers), 1), _FEWEST_PER_LAYER)
    # All layers at once, since large files are read again for them.
    disputes, every = {}, result.disputes(most=each, **workers)
    for name in layers:
        found = [own for own in every if own.layer == name]
        disputes[name] = found if any(x.passage for x in found) else found[:_MOST_WITHOUT_TEXT]
    template = environment().get_template("agreement.html.jinja")
    return template.render(
        result=result,
        layers=layers,
        disputes=disputes,
        totals={name: result.count_disputes(name) for name in layers},
        most={part: None if part in by else rows for part, rows in _MOST_ROWS.items()},
        axis_start=_axis_start(result),
        several_files=agreement_words.has_several_files(result),
        words=agreement_words,
        tables=agreement_tables,
        letters=letters,
    )


def _axis_start(result: AgreementResult) -> float:
    """Where the scale of alpha starts: at 0, or as far below as any layer needs."""
    alphas = [layer.alpha for layer in result.layers.values()]
    ends = [end for own in alphas for end in (own.worst or 0, *(own.interval or ()))]
    return math.floor(4 * min([0, *ends])) / 4
