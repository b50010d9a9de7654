"""The label of a reading in each layer, spelled alike for both formats."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from roughevalkit.formats.cohorts.units import Reading, primary_tags
from roughevalkit.options import ReadOptions

_NO_TAG = "(none)"
# Escaped, so that two different readings never get one label.
_SIGNS = str.maketrans({sign: "\\" + sign for sign in "\\+<>"})
TAIL = "# "


def labels(readings: Iterable[Reading], options: ReadOptions) -> dict[str, list[str]]:
    @cache
    def spelled(tag: str) -> str:
        tag = renamed_tag(tag, options)
        return "<" + tag[:-1].replace(">", "\\>") + tag[-1] + ">"

    @cache
    def pos(tags: tuple[str, ...]) -> str:
        primary = primary_tags(tags)
        return renamed_tag(primary[0], options).replace("+", "\\+") if primary else _NO_TAG

    found: dict[str, list[str]] = {"reading": [], "lemma": [], "pos": []}
    for reading in readings:
        lemmas = [lemma.translate(_SIGNS) for lemma in _lemmas(reading)]
        if options.ignore_case:
            lemmas = [lemma.casefold() for lemma in lemmas]
        tags = ["".join(map(spelled, part.tags)) for part in reading]
        found["reading"].append("+".join(map(str.__add__, lemmas, tags)))
        found["lemma"].append("+".join(lemmas))
        found["pos"].append("+".join([pos(part.tags) for part in reading]))
    return found


def renamed_tag(tag: str, options: ReadOptions) -> str:
    """A map may name a tag bare, or in the brackets that Apertium writes it with."""
    folded = tag.casefold() if options.ignore_case else tag
    if folded not in options.label_map and (new := options.label_map.get(f"<{folded}>")):
        return new.removeprefix("<").removesuffix(">") or new
    return options.renamed(tag)


def _lemmas(reading: Reading) -> list[str]:
    """Tools write the tail of `take# away` with either part of a join. It goes to the first."""
    if len(reading) == 1:
        return [reading[0].lemma]
    cut = [part.lemma.partition(TAIL) for part in reading]
    tails = "".join(sign + tail for _, sign, tail in cut)
    return [cut[0][0] + tails, *(lemma for lemma, _, _ in cut[1:])]
