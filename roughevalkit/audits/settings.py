"""What `consistency` is asked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from roughevalkit.errors import OptionError
from roughevalkit.rough.settings import checked_beta, is_tolerant


@dataclass(frozen=True, kw_only=True)
class AuditSettings:
    decision: str | None = None
    fold_words: bool = False
    beta: float = 1.0
    missing_values: str = "own"
    reducts: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "beta", checked_beta(self.beta))
        is_tolerant(self.missing_values)
        if self.reducts and self.beta < 1:
            raise OptionError(
                "beta is below 1, which does not go with --reducts: fewer attributes can then make "
                "the positive region larger; leave out one of the two"
            )
        if self.decision is not None and self.fold_words:
            raise OptionError("fold_words is for annotations; in a table, give --ignore-case")

    @property
    def tolerant(self) -> bool:
        return is_tolerant(self.missing_values)


@dataclass(frozen=True)
class Listing:
    """How much of the conflicts is listed. None is all."""

    top: int | None
    examples: int | None

    def __post_init__(self) -> None:
        for name, most in vars(self).items():
            if most is not None and (
                isinstance(most, bool) or not isinstance(most, int) or most < 0
            ):
                raise OptionError(f"{name} is {most!r}; give a whole number from 0")


def attribute_names(given: Any) -> list[str]:
    """Commas separate names in one text. In a list each text is a name, and may hold commas."""
    parts = given.split(",") if isinstance(given, str) else given
    names = list(parts) if isinstance(parts, Iterable) else [parts]
    if not all(isinstance(name, str) for name in names):
        raise OptionError(f"given is {given!r}; give names, as in previous,words,next")
    return list(dict.fromkeys(filter(None, map(str.strip, names))))
