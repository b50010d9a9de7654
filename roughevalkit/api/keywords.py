"""The types of the options, for editors and type checkers. docs/options.md describes each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from roughevalkit.files.source import StrPath

ClassNames: TypeAlias = Iterable[Any] | Mapping[Any, Any]
IgnoreIndex: TypeAlias = int | Literal["auto"] | None


class ReadingKeywords(TypedDict, total=False):
    input_format: str | None
    encoding: str | None
    ignore_case: bool
    label_map: Mapping[Any, Any] | StrPath | None
    column: int | None
    strict: str | type | None
    """The name of a scheme, or seqeval's class for it."""
    separator: str | None
    notation: Literal["prefix", "suffix", "brackets", "io", "raw", "plain"]
    weighted: bool
    sequences: Literal["well-formed", "all"]
    ranked: bool
    wide: bool
    na: str | None
    rename: Mapping[str, str] | str | Sequence[str]
    annotators: str | None
    sets: Literal["rivals", "all"]
    subtypes: bool


class ScoringKeywords(ReadingKeywords, total=False):
    match: Literal["exact", "fuzzy", "include", "overlap", "barycenter"]
    unlabelled: bool
    ref_alternatives: Literal["accept", "uncertain", "vote"]
    arguments: Literal["within", "as-written", "chunk"]
    alpha: float
    universe: int | None
    compete: str | Sequence[str]
    ignore: str | Sequence[str]
    alt_unit: Literal["region", "sentence"]
    alt_weights: str | Sequence[float]
    missing: Literal["count", "skip"]
    punctuation: Literal["count", "skip"]
    absent: Literal["unseen", "nothing"]
    threshold: float | None
    top_k: int | None
    mass: float | None


class ValueKeywords(ScoringKeywords, total=False):
    """With those for values in memory, which docs/training-loops.md describes."""

    read_as: Literal["tags", "sets", "spans"] | None
    classes: ClassNames | None
    logits: bool
    ignore_index: IgnoreIndex
    tokens: Any
