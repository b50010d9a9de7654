"""Brings every file into the reference's coordinates."""

from __future__ import annotations

from collections.abc import Sequence

from roughevalkit.annotations import Contents
from roughevalkit.errors import InputError
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.align.aligned import Aligned
from roughevalkit.scoring.align.tables import align_tables
from roughevalkit.scoring.align.texts import align_texts

__all__ = ["Aligned", "align"]


def align(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    reference = refs[0]
    for other in (*hyps, *refs[1:]):
        if other.family != reference.family:
            raise InputError(
                f"is in the {other.format} format, but {reference.source} is in the "
                f"{reference.format} format; convert one of them, or pass --input-format if "
                "one was recognised wrongly",
                other.source,
            )
    return (align_tables if reference.text is None else align_texts)(hyps, refs, options, log)
