"""The options that say what values in memory mean. Files have no use for them."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from roughevalkit.errors import OptionError, check_choice
from roughevalkit.inputs.classes import Classes

KINDS = ("tags", "sets", "spans")
USUAL_PADDING = -100
"""What PyTorch's losses ignore, and what its users pad their labels with."""


@dataclass(frozen=True, eq=False)
class ValueOptions:
    """docs/training-loops.md describes each."""

    read_as: str | None = None
    classes: Classes | None = None
    logits: bool = False
    ignore_index: int | str | None = "auto"
    tokens: Any = None

    @classmethod
    def of(cls, classes: Any = None, **given: Any) -> ValueOptions:
        own = cls(classes=None if classes is None else Classes.of(classes), **given)
        if own.read_as is not None:
            check_choice("read_as", own.read_as, KINDS)
        if own.logits not in (True, False):
            raise OptionError(f"logits is {own.logits!r}; use True or False")
        index: object = own.ignore_index
        is_number = isinstance(index, Integral) and not isinstance(index, bool)
        if not is_number and index not in (None, "auto"):
            raise OptionError(f"ignore_index is {index!r}; give a whole number, or None")
        return own

    def given(self) -> list[str]:
        """The names of those that differ from their defaults."""
        unset = {"logits": not self.logits, "ignore_index": self.ignore_index == "auto"}
        return [name for name, own in vars(self).items() if not unset.get(name, own is None)]

    def padding(self, by_default: bool) -> int | None:
        """The label of the positions to drop. `by_default` says whether "auto" drops any."""
        if self.ignore_index == "auto":
            return USUAL_PADDING if by_default else None
        return None if self.ignore_index is None else int(self.ignore_index)
