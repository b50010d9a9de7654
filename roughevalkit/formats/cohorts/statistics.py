"""Lexical coverage, and how often no offered reading is right."""

from __future__ import annotations

from roughevalkit.arrays import marked
from roughevalkit.formats.record import Matches, Ratio


def statistics(block: Matches) -> dict[str, Ratio]:
    # Coverage is that of whole files, since the scored units lack most unknown words. So it is
    # counted with a file's first block only.
    files = [] if block.sentences.before else [x.contents.inventory for x in block.hyp_layers]
    units, unknown, empty = (
        sum(file.get(key, 0) for file in files) for key in ("units", "unknown_units", "empty_units")
    )
    # Units of several files that overlap count as one, as they do in a choice.
    hyp = block.hyp.everything
    unit, offered = block.extent.take(hyp).regions()
    has_right = marked(offered, unit[block.can_match(hyp, block.ref.everything)[0]])
    return {
        "lexical_coverage": (units - unknown - empty, units),
        "no_right_reading": (offered - int(has_right.sum()), offered),
    }
