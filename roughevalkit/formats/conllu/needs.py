"""The layers of CoNLL-U, and the columns that each one compares."""

from __future__ import annotations

NEEDS: dict[str, tuple[str, ...]] = {
    "tokens": (),
    "sentences": (),
    "words": (),
    "upos": ("upos",),
    "xpos": ("xpos",),
    "ufeats": ("feats",),
    "alltags": ("upos", "xpos", "feats"),
    "lemmas": ("lemma",),
    "uas": ("head",),
    "las": ("head", "deprel"),
    "clas": ("head", "deprel"),
    "mlas": ("head", "deprel", "upos", "feats"),
    "blex": ("head", "deprel", "lemma"),
    "elas": ("deps",),
    "eulas": ("deps",),
}
WORD_LAYERS = tuple(name for name in NEEDS if name not in ("tokens", "sentences"))


def layers_with(*columns: str) -> list[str]:
    """The layers that compare any of these columns."""
    return [name for name, needed in NEEDS.items() if set(needed) & set(columns)]


ENHANCED_LAYERS = tuple(layers_with("deps"))
ARC_LAYERS = tuple(layers_with("head", "deps"))
