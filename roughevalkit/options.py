"""Every setting that can move a number."""

from __future__ import annotations

import hashlib
import json
import math
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, cast

from roughevalkit.errors import OptionError, check_choice
from roughevalkit.version import __version__

CHOICES = {
    "match": ("exact", "fuzzy", "include", "overlap", "barycenter"),
    "ref_alternatives": ("accept", "uncertain", "vote"),
    "arguments": ("within", "as-written", "chunk"),
    "alt_unit": ("region", "sentence"),
    "missing": ("count", "skip"),
    "punctuation": ("count", "skip"),
    "sets": ("rivals", "all"),
    "absent": ("unseen", "nothing"),
    "sequences": ("well-formed", "all"),
    "notation": ("prefix", "suffix", "brackets", "io", "raw", "plain"),
}
AVERAGES = ("items", "files")
"""For `--average`, which is no field of `Options`: only some commands take it."""
SCHEME_NAMES = ("IOB1", "IOB2", "IOE1", "IOE2", "IOBES", "BILOU", "BMES")
PRUNING = ("threshold", "top_k", "mass")
_ALWAYS_SIGNED = ("match", "ref_alternatives", "arguments", "alpha")
_SCHEME_SYNONYMS = {"BIO": "IOB2", "IOE": "IOE2", "BIOES": "IOBES", "BIOUL": "BILOU"}

COLUMN_ENTRY = "\t"
"""Starts an unused entry that names a column. No label starts with white space."""


class LabelMap(dict[str, str]):
    """Remembers the entries that were looked up, so that the others can be reported."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(pairs)
        self.used: set[str] = set()

    def get(self, old: str, default: Any = None) -> Any:
        if old in self:
            self.used.add(old)
        return super().get(old, default)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files are read."""

    input_format: str | None = None
    encoding: str | None = None
    ignore_case: bool = False
    label_map: Mapping[str, str] = field(default_factory=dict)
    column: int | None = None
    strict: str | None = None
    separator: str | None = None
    notation: str | None = None
    weighted: bool = False
    sequences: str | None = None
    ranked: bool = False
    wide: bool = False
    na: str | None = None
    rename: tuple[str, ...] = ()
    annotators: str | None = None
    sets: str | None = None
    subtypes: bool = False

    def __post_init__(self) -> None:
        self._check_column_options()
        self._check_table_options()
        for name, allowed in CHOICES.items():
            if getattr(self, name, None) is not None:
                check_choice(name, getattr(self, name), allowed)
        for option in fields(self):
            value = getattr(self, option.name)
            if isinstance(option.default, bool):
                if value not in (True, False):
                    raise OptionError(f"{option.name} is {value!r}; use True or False")
                object.__setattr__(self, option.name, bool(value))
        if self.encoding is not None:
            try:
                b"\0\0\0\0".decode(self.encoding, "ignore")
            except (LookupError, ValueError):
                raise OptionError(f"{self.encoding!r} is not a text encoding") from None
        pairs = [(self._label(old), self._label(new)) for old, new in self.label_map.items()]
        renamed = LabelMap(pairs)
        if any(renamed[old] != new for old, new in pairs):
            raise OptionError("with case ignored, the label map renames one label in two ways")
        object.__setattr__(self, "label_map", renamed)

    def _check_column_options(self) -> None:
        if self.strict is not None:
            # seqeval's users pass its classes, which have the schemes' names.
            scheme = str(getattr(self.strict, "__name__", self.strict)).upper()
            scheme = _SCHEME_SYNONYMS.get(scheme, scheme)
            if scheme not in SCHEME_NAMES:
                known = ", ".join(SCHEME_NAMES)
                raise OptionError(f"strict is {self.strict!r}; use one of {known}")
            object.__setattr__(self, "strict", scheme)
            if self.notation not in (None, "prefix", "suffix"):
                raise OptionError(
                    f"strict is for tags such as B-PER, not the notation {self.notation}"
                )
        column: object = self.column
        if column is not None:
            if isinstance(column, bool) or not isinstance(column, Integral) or not column:
                raise OptionError(f"column is {column!r}; count from 1, or from -1 for the last")
            object.__setattr__(self, "column", int(column))
        if self.separator is not None and self.separator.split() != [self.separator]:
            raise OptionError(f"separator is {self.separator!r}; give a sign such as |, no space")

    def _check_table_options(self) -> None:
        object.__setattr__(self, "rename", _renamings(self.rename))
        na: object = self.na
        if na is not None:
            if isinstance(na, bool) or not isinstance(na, str | Integral):
                raise OptionError(f"na is {na!r}; give the one text that stands for no rating")
            object.__setattr__(self, "na", _trimmed(na))
        if self.annotators is not None:
            if not isinstance(self.annotators, str):
                raise OptionError(f"annotators is {self.annotators!r}; give a column's name")
            object.__setattr__(self, "annotators", _trimmed(self.annotators).lower())
        if self.annotators in ("sentence", "label"):
            raise OptionError(f"annotators is {self.annotators!r}; name the annotators' column")

    def asks_for_table(self) -> bool:
        """Whether an option is set that only a table has."""
        return bool(self.wide or self.rename or self.annotators or self.na)

    def new_names(self) -> dict[str, str]:
        """By a column's name in lower case, the name that `rename` gives it."""
        return {old: new for old, _, new in (entry.rpartition("=") for entry in self.rename)}

    def note_columns(self, written: Collection[str], names: Collection[str]) -> None:
        """Remember a table's columns, before and after renaming, for `unused_entries`."""
        used = cast(LabelMap, self.label_map).used
        used.update(_column_entry("rename", name) for name in written)
        used.update(_column_entry("annotators", name) for name in names)

    def _label(self, given: object) -> str:
        """A label of the map, spelled as the readers spell it."""
        if not isinstance(given, str | Integral) or not str(given).strip():
            raise OptionError(f"the label map holds {given!r}; give a label on both sides")
        label = unicodedata.normalize("NFC", str(given)).strip()
        return label.casefold() if self.ignore_case else label

    def renamed(self, label: str) -> str:
        if self.ignore_case:
            label = label.casefold()
        return self.label_map.get(label, label)

    def unused_entries(self) -> frozenset[str]:
        """The labels of the map that nothing has looked up, and the columns that options name and
        no table had. A copy of the options starts anew."""
        entries = {*self.label_map, *(_column_entry("rename", old) for old in self.new_names())}
        if self.annotators:
            entries.add(_column_entry("annotators", self.annotators))
        return frozenset(entries - cast(LabelMap, self.label_map).used)

    def reading(self) -> dict[str, Any]:
        """The reading options that differ from their defaults."""
        return self._changed_from(ReadOptions())

    def _changed_from(self, default: ReadOptions) -> dict[str, Any]:
        own = vars(self)
        return {name: own[name] for name, value in vars(default).items() if own[name] != value}


@dataclass(frozen=True, kw_only=True)
class Options(ReadOptions):
    """How files are read and compared. docs/options.md describes each setting."""

    match: str = "exact"
    unlabelled: bool = False
    ref_alternatives: str = "accept"
    arguments: str = "within"
    alpha: float = 0.5
    universe: int | None = None
    compete: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    alt_unit: str = "region"
    alt_weights: tuple[float, ...] = ()
    missing: str = "count"
    punctuation: str = "count"
    absent: str | None = None
    threshold: float | None = None
    top_k: int | None = None
    mass: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("compete", "ignore"):
            object.__setattr__(self, name, _names(getattr(self, name)))
        given: Any = self.alt_weights
        weights = given.split(",") if isinstance(given, str) else given
        object.__setattr__(self, "alt_weights", tuple(map(float, weights)))
        object.__setattr__(self, "alpha", float(self.alpha))
        if not 0 < self.alpha < 1:
            raise OptionError(f"alpha is {self.alpha}; it must lie strictly between 0 and 1")
        if self.universe is not None:
            if self.universe < 1 or self.universe % 1:
                raise OptionError(f"universe is {self.universe}; give a positive whole number")
            object.__setattr__(self, "universe", int(self.universe))
        if not all(0 < weight < math.inf for weight in self.alt_weights):
            raise OptionError("alt_weights must be positive numbers")
        self._check_pruning()

    def _check_pruning(self) -> None:
        for name in (name for name in PRUNING if getattr(self, name) is not None):
            given = getattr(self, name)
            is_number = isinstance(given, Real) and not isinstance(given, bool)
            value = float(given) if is_number else math.nan
            fits, wanted = {
                "threshold": (0 <= value <= 1, "a share from 0 to 1, as in 0.05"),
                "top_k": (value >= 1 and value.is_integer(), "a whole number from 1"),
                "mass": (0 < value <= 1, "a share above 0 and up to 1, as in 0.9"),
            }[name]
            if not fits:
                raise OptionError(f"{name} is {given!r}; give {wanted}")
            object.__setattr__(self, name, int(value) if name == "top_k" else value)

    @property
    def prunes(self) -> bool:
        return any(getattr(self, name) is not None for name in PRUNING)

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return self._changed_from(Options())

    def file_weights(self, hyps: int, refs: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The weights of the hypothesis files and of the reference files."""
        given = self.alt_weights
        if not given:
            return (1.0,) * hyps, (1.0,) * refs
        if len(given) == hyps > 1:
            return given, (1.0,) * refs
        if len(given) == refs > 1 and hyps == 1:
            return (1.0,), given
        if len(given) == hyps + refs and min(hyps, refs) > 1:
            return given[:hyps], given[hyps:]
        raise OptionError(
            f"{len(given)} weights for {hyps} hypothesis and {refs} reference files; give one for "
            "each file of the side that has alternative files, the main file first, where a file "
            "of several annotators counts once for each, in the order of their names"
        )

    def signature(
        self, hyps: int = 1, refs: int = 1, always: Iterable[str] = _ALWAYS_SIGNED
    ) -> str:
        """The version and the settings, to publish beside the numbers."""
        settings = {name: getattr(self, name) for name in always} | self.changed()
        if self.label_map:
            listed = json.dumps(sorted(self.label_map.items())).encode()
            settings["label_map"] = hashlib.sha256(listed).hexdigest()[:12]
        if not self.annotators:
            settings.pop("annotators", None)
        for name in settings.keys() & {"separator", "na", "rename", "annotators"}:
            # A bar would read as the end of the setting.
            settings[name] = _show(settings[name]).replace("%", "%25").replace("|", "%7C")
        if max(hyps, refs) > 1:
            settings["files"] = (hyps, refs)
        shown = (f"{name.replace('_', '-')}:{_show(value)}" for name, value in settings.items())
        return "|".join([f"roughevalkit:{__version__}", *shown])


def _column_entry(option: str, column: str) -> str:
    return f"{COLUMN_ENTRY}{option} {column}"


def _trimmed(value: object) -> str:
    return unicodedata.normalize("NFC", str(value)).strip()


def _renamings(given: Any) -> tuple[str, ...]:
    """Sorted entries `old=new`. The new name keeps its capitals, as it may be an annotator's."""
    if isinstance(given, Mapping):
        given = [f"{old}={new}" for old, new in given.items()]
    new_names: dict[str, str] = {}
    for entry in [given] if isinstance(given, str) else given:
        old, _, new = map(_trimmed, entry.rpartition("="))
        if not old or not new:
            raise OptionError(f"rename holds {entry!r}; give OLD=NEW, as in answer=label")
        if new_names.setdefault(old.lower(), new) != new:
            raise OptionError(f"rename gives the column {old!r} two names; keep one")
    return tuple(sorted(f"{old}={new}" for old, new in new_names.items()))


def _names(value: Any) -> tuple[str, ...]:
    parts = [value] if isinstance(value, str) else value
    names = (name.strip().lower() for part in parts for name in part.split(","))
    return tuple(sorted(set(filter(None, names))))


def _show(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "yes" if value is True else str(value)
