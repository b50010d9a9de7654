"""How choices are to be settled."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from roughevalkit.errors import OptionError, check_choice
from roughevalkit.files.label_map import read_label_map
from roughevalkit.files.source import StrPath
from roughevalkit.resolving import PICKS


@dataclass(frozen=True)
class GivenMap:
    """The label map as the caller spelled it, before `--ignore-case` folds it."""

    labels: Mapping[str, str]
    path: StrPath | None = None
    """Its file, which must not be overwritten."""

    @classmethod
    def of(cls, given: Mapping[str, str] | StrPath | None, encoding: str | None) -> GivenMap:
        if isinstance(given, str | os.PathLike):
            return cls(read_label_map(given, encoding), given)
        return cls({} if given is None else given)


@dataclass(frozen=True, kw_only=True)
class ResolveSettings:
    pick: str
    layer: str | None
    measure: str
    decide_at: float | None
    has_reference: bool
    has_decisions: bool

    def __post_init__(self) -> None:
        check_choice("pick", self.pick, PICKS)
        share: object = self.decide_at
        if share is not None and not (isinstance(share, Real) and 0 < float(share) <= 1):
            raise OptionError(f"--decide-at is {share!r}; give a share up to 1, as in 0.75")
        if self.pick == "top" and self.has_reference:
            raise OptionError("--ref is for --pick best or worst; a vote needs no reference")
        if self.pick == "top" and self.measure != "f":
            raise OptionError("--measure is for --pick best or worst; a vote reaches no bound")
        if self.pick != "top" and not self.has_reference:
            raise OptionError(f"--pick {self.pick} needs the reference; give it with --ref")
        if self.pick != "top" and (share is not None or self.has_decisions):
            raise OptionError(
                f"--pick {self.pick} makes every pick itself; leave out --decide-at and --decisions"
            )

    def signature(self) -> str:
        shown = {"pick": self.pick, "layer": self.layer, "decide-at": self.decide_at}
        shown["measure"] = self.measure if self.has_reference else None
        return "|".join(f"{name}:{value}" for name, value in shown.items() if value)
