"""Tests each pair of systems on the votes of the resamples, and draws more where it is close.

Matrices are about a system a against a system b, and higher is better.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask
from roughevalkit.campaigns.settings import MOST_RESAMPLES, CampaignSettings
from roughevalkit.campaigns.voting import ROUNDING, Poll

Progress = Callable[[str, int, int], None]
"""Is told a stage's name, the steps done and their number."""

# A count of votes is close if a support right at the threshold would give one as high, and one as
# low, with more than this chance.
_CLOSE = 0.005
# The resamples of a close pair are doubled, up to this many times the usual or the asked number.
_MOST_GROWTH = 16


@dataclass(frozen=True, eq=False)
class Findings:
    """What the test says of each pair, before the pairs are joined into an order."""

    votes: Ints
    resamples: Ints
    """0 for a pair that is not compared."""
    apart: Mask
    """a is ahead on the corpus itself."""
    passes: Mask
    """a is ahead by the test."""
    p: Floats
    least_lead: Floats
    """The lower end of the interval of a's lead. That of b's lead gives the upper end."""
    borderline: Mask
    differing: Ints
    units_needed: int | None


def units_needed(settings: CampaignSettings, pairs: int) -> int:
    """The fewest differing units with which a result can reach the confidence.

    If two equal systems differ on k units, one of them wins all k with a chance of 2 / 2**k. No
    result is rarer than that, however unanimous its resamples are.
    """
    # A confidence of 1 asks for all of the resamples, which cannot show a smaller risk than this.
    risk = 1 - settings.confidence or 1 / settings.resamples
    return math.ceil(math.log2(2 * _at_once(settings, pairs) / risk) - 1e-9)


def _at_once(settings: CampaignSettings, pairs: int) -> int:
    """The number of pairs that share the risk."""
    return max(pairs, 1) if settings.test == "simultaneous" else 1


def most_resamples(asked: int) -> int:
    return min(_MOST_GROWTH * max(asked, CampaignSettings.resamples), MOST_RESAMPLES)


def is_close(
    hurdles: Iterable[tuple[Ints, Floats | float]], drawn: Ints | int, tested: Mask
) -> Mask:
    """Each hurdle is a number of the `drawn` resamples, and the share that it must reach."""
    from scipy.special import bdtr, bdtrc

    may_pass, may_fail = tested, False
    for votes, share in hurdles:
        may_pass = may_pass & (bdtr(votes, drawn, share) > _CLOSE)
        may_fail = may_fail | (bdtrc(votes - 1, drawn, share) > _CLOSE)
    close: Mask = may_pass & may_fail
    return close | close.T


def judge(poll: Poll, paired: Mask, progress: Progress) -> Findings:
    """Run the poll, and test the `paired` systems: those scored on the same sentences."""
    settings, differing = poll.settings, poll.differing()
    compared = paired & ~np.eye(len(paired), dtype=bool)
    pairs = int(compared.sum()) // 2
    is_one_sided, is_joint = settings.test == "one-sided", settings.test == "simultaneous"
    needed = None if is_one_sided else units_needed(settings, pairs)
    tested = compared & (differing >= (needed or 0))
    test = _Test(poll, tested, _at_once(settings, pairs))

    for done in poll.draw(settings.resamples, compared, tested):
        progress("resampling", done, settings.resamples)
    drawn = settings.resamples
    most = most_resamples(drawn)
    while not is_one_sided and 2 * drawn <= most and (close := test.close()).any():
        # A pair that is settled keeps its votes, so its verdict is the same in any company.
        # The simultaneous test takes the largest of all pairs, and so needs them all.
        for done in poll.draw(drawn, tested if is_joint else close, tested):
            progress(f"close pairs, {2 * drawn:,} resamples", done, drawn)
        drawn *= 2

    p = test.p()
    if not is_one_sided:
        p = np.maximum(p, test.at_once * 0.5 ** (differing - 1.0))
    return Findings(
        votes=poll.votes,
        resamples=poll.resamples,
        apart=poll.apart,
        passes=test.passes(),
        p=np.minimum(p, p.T).clip(max=1),
        least_lead=test.least_lead(),
        borderline=test.close(),
        differing=differing,
        units_needed=needed,
    )


class _Test:
    """Reads the poll as it stands. A pair passes if each of its `_hurdles` has enough resamples."""

    def __init__(self, poll: Poll, tested: Mask, at_once: int) -> None:
        self._poll, self._tested, self.at_once = poll, tested, at_once
        self._settings = poll.settings

    def _sharing(self) -> Ints:
        """Among how many pairs a pair's support must share the risk.

        A lead that takes a proof has no size to standardise. So the simultaneous test falls back
        on Bonferroni's rule there, which is a little stricter.
        """
        return np.where(self._poll.needed_proof, self.at_once, 1)

    def _standardised(self) -> Mask:
        return self._tested & ~self._poll.needed_proof & (self._settings.test == "simultaneous")

    def _hurdles(self) -> list[tuple[Ints, Floats]]:
        """Numbers of resamples in a's favour, each with the share that it must reach."""
        poll, settings = self._poll, self._settings
        hurdles = [(poll.votes, 1 - (1 - settings.support_needed) / self._sharing())]
        if settings.test == "simultaneous":
            # In a's favour is a resample where luck gave no pair as large a lead as a really has.
            smaller = np.searchsorted(poll.largest_luck(), poll.lead / poll.error * (1 - 1e-9))
            in_favour = np.where(self._standardised(), smaller, poll.resamples)
            hurdles.append((in_favour, np.full(smaller.shape, settings.confidence)))
        return hurdles

    def _enough(self, share: Floats) -> Ints:
        return np.ceil(share * (1 - ROUNDING) * self._poll.resamples).astype(np.int64)

    def passes(self) -> Mask:
        reached = [votes >= self._enough(share) for votes, share in self._hurdles()]
        return np.asarray(self._tested & np.all(reached, axis=0))

    def close(self) -> Mask:
        """True both ways for a pair whose verdict lies within the noise of the resamples."""
        tested = self._tested & (self._settings.confidence < 1)
        return is_close(self._hurdles(), self._poll.resamples, tested)

    def p(self) -> Floats:
        """Two-sided, and never 0: the resamples cannot show less than one in their number."""
        drawn = np.maximum(self._poll.resamples, 1)
        (votes, _), *joint = self._hurdles()
        against = [2 * self._sharing() * (drawn - votes), *(drawn - own for own, _ in joint)]
        return np.asarray(np.max(against, axis=0).clip(1) / drawn)

    def least_lead(self) -> Floats:
        """The largest lead that could be taken off with the pair still passing."""
        poll = self._poll
        enough, *joint = (self._enough(share) for _, share in self._hurdles())
        least = np.zeros(enough.shape)
        for a, b in np.argwhere(poll.resamples).tolist():
            least[a, b] = np.partition(poll.leads_of(a, b), -enough[a, b])[-enough[a, b]]
        if joint and (standardised := self._standardised()).any():
            critical = poll.largest_luck()[joint[0][standardised][0] - 1]
            least = np.where(standardised, least.clip(max=poll.lead - critical * poll.error), least)
        # A proof says that there is a lead, but not how large it is.
        return np.where(self.passes(), least.clip(0), least.clip(-1))
