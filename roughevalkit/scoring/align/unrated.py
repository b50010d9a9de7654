"""Takes an annotator's vote away on a layer where they left a single choice unanswered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from roughevalkit.annotations import Contents
from roughevalkit.arrays import marked
from roughevalkit.scoring.align.say import Say


def say_on_layer(say: Say, name: str, files: Sequence[Contents], refs: int, skip: bool) -> Say:
    """The first `refs` files are references. `skip` leaves out what no hypothesis rated."""
    if not any(name in file.needs_label for file in files):
        return say
    rated = [
        own & marked(len(own), file.layers[name].sentence)
        if name in file.needs_label and file.in_step
        else own
        for file, own in zip(files, say.by_file, strict=True)
    ]
    judged, covered = (reduce(np.logical_or, side) for side in (rated[:refs], rated[refs:]))
    by_file = [
        rated[n] if n < refs or skip or file.annotator is not None else say.by_file[n]
        for n, file in enumerate(files)
    ]
    return replace(say, by_file=by_file, scored=say.scored & judged & (covered | (not skip)))
