"""Agreement corrected for chance. docs/coefficients.md defines the figures."""

from __future__ import annotations

from typing import NamedTuple

from roughevalkit.agreement.chance.alpha import alpha
from roughevalkit.agreement.chance.bootstrap import ratio_interval
from roughevalkit.agreement.chance.cohen import pair_kappas
from roughevalkit.agreement.chance.gwet import fleiss_and_ac1
from roughevalkit.agreement.chance.labels import label_alphas
from roughevalkit.agreement.chance.numeric import NUMERIC_LEVELS, NotNumbersError, as_numbers
from roughevalkit.agreement.chance.tally import Tally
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


def coefficients(ratings: Ratings, settings: AgreementSettings, with_labels: bool) -> Coefficients:
    tally = Tally.of(ratings)
    labels = label_alphas(tally.paired(), ratings.labels) if with_labels else {}
    numbers = None
    if settings.level in NUMERIC_LEVELS:
        ratings, numbers = as_numbers(ratings, settings.level)
        tally = Tally.of(ratings)
    return Coefficients(
        alpha(tally.paired(), ratings.values, numbers, settings),
        *fleiss_and_ac1(tally, settings),
        labels,
    )
