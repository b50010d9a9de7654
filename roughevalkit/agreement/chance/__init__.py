"""Agreement corrected for chance. docs/coefficients.md defines the figures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from roughevalkit.agreement.chance.alpha import alpha
from roughevalkit.agreement.chance.bootstrap import ratio_interval
from roughevalkit.agreement.chance.cohen import pair_kappas
from roughevalkit.agreement.chance.gwet import fleiss_and_ac1
from roughevalkit.agreement.chance.labels import label_alphas
from roughevalkit.agreement.chance.numeric import NUMERIC_LEVELS, NotNumbersError, as_numbers
from roughevalkit.agreement.chance.tally import Tallies
from roughevalkit.agreement.figures import Bounds, Coefficient
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.agreement.settings import AgreementSettings

__all__ = ["Coefficients", "NotNumbersError", "coefficients", "pair_kappas", "ratio_interval"]


class Coefficients(NamedTuple):
    alpha: Bounds
    fleiss: Coefficient
    ac1: Coefficient
    labels: dict[str, Bounds]
    """Nominal alpha of having each label or not."""


def coefficients(
    runs: Iterable[Ratings], settings: AgreementSettings, with_labels: bool
) -> Coefficients:
    """`runs` are gone through several times. There is at least one."""
    tallies, first = Tallies(runs), next(iter(runs))
    labels = label_alphas(tallies.paired, first.labels) if with_labels else {}
    numbers = None
    if settings.level in NUMERIC_LEVELS:
        runs, numbers = as_numbers(runs, settings.level)
        tallies = Tallies(runs)
    return Coefficients(
        alpha(tallies.paired, first.values, numbers, settings),
        *fleiss_and_ac1(tallies.rated, settings),
        labels,
    )
