"""How strictly the textbook's definitions are read."""

from __future__ import annotations

from numbers import Real
from typing import Literal, get_args

from roughevalkit.errors import OptionError, check_choice

MissingValues = Literal["own", "any"]


def checked_beta(beta: object) -> float:
    if isinstance(beta, bool) or not isinstance(beta, Real) or not 0.5 < float(beta) <= 1:
        raise OptionError(f"beta is {beta!r}; give a share above 0.5 and up to 1, as in 0.9")
    return float(beta)


def is_tolerant(missing_values: str) -> bool:
    check_choice("missing_values", missing_values, get_args(MissingValues))
    return missing_values == "any"
