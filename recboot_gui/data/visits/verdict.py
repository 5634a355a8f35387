"""Whether visitors prefer their own list, by an interval that stays valid while it is watched.

An ordinary 95% interval, looked at after every visitor, would sooner or later show a winner by
chance. This is a confidence sequence (Robbins, 1970): with probability 95%, it holds the true share
at every count at once. A share p is inside while the binomial likelihood, averaged over all shares,
is under 20 times the likelihood at p. Ville's inequality bounds the chance that it ever gets there.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betaln, xlog1py, xlogy

from recboot_gui.core.intervals import CONFIDENCE
from recboot_gui.data.visits.records import BlindTest

_SHARES = np.linspace(0, 1, 2001)


@dataclass(frozen=True)
class Verdict:
    own: int = 0  # Visitors who picked more from their own list.
    rival: int = 0
    ties: int = 0  # They say nothing of which list is better, and are left out of the share.

    @classmethod
    def of(cls, tests: Iterable[BlindTest]) -> "Verdict":
        leads = [test.lead for test in tests]
        return cls(sum(k > 0 for k in leads), sum(k < 0 for k in leads), leads.count(0))

    @property
    def decided(self) -> int:
        return self.own + self.rival

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Of the share who prefer their own list, rounded outward."""
        at_share = xlogy(self.own, _SHARES) + xlog1py(self.rival, -_SHARES)
        averaged = betaln(self.own + 1, self.rival + 1)
        inside = np.flatnonzero(averaged - at_share < -np.log(1 - CONFIDENCE))
        low, high = _SHARES[np.clip((inside[0] - 1, inside[-1] + 1), 0, len(_SHARES) - 1)]
        return float(low), float(high)

    @property
    def winner(self) -> int:
        """1 if their own list wins beyond chance, -1 if the rival's does, and otherwise 0."""
        low, high = self.interval
        return (low >= 0.5) - (high <= 0.5)

    @property
    def headline(self) -> str:
        if not self.decided:
            return "Nobody has preferred either list yet"
        return f"{self.own:,} of {self.decided:,} preferred their own list"

    @property
    def conclusion(self) -> str:
        return ("Too early to tell", "Their own list wins", "The rival wins")[self.winner]
