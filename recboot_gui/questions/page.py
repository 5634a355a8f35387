"""Several titles asked at once, and how the three groups of people who answer them are named."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Answer
from recboot_gui.questions.question_set import BRANCHES, Branch, QuestionSet
from recboot_gui.questions.vocabulary import Vocabulary

_NONE_KNOWN = 0.25  # Titles known on average, below which a branch knew none.
_FEW_KNOWN = 0.4  # The share of a page below which it knew few.
_COMMON = 0.4  # An answer names a branch if this share gave it,
_APART = 0.15  # and this much more than in a sibling.
_SHORT = 24
_SUBTITLE = re.compile(r"(?<=.{4}): .*")
_SEQUEL = re.compile(r"(?<=.{8}) and the .*")
_WEIGHTS = np.array([1, 1, 0.5, 0.75])  # How much each Answer, and knowing at all, says in a name.


@dataclass(frozen=True)
class Page(QuestionSet):
    """Two pages of the same titles are equal, whatever their branches."""

    items: tuple[int, ...]
    votes: Floats = field(compare=False)
    shares: Floats = field(compare=False)
    slots: int = 0

    def without_small_groups(self, users: Ints) -> "Page":
        """Add the shares of a branch with too few `users` to those of the largest branch."""
        small, largest = users < LEAST_GROUP, users.argmax()
        shares = self.shares.copy()
        if users[small].any():
            weights = np.where(small | (np.arange(BRANCHES) == largest), users, 0)
            shares[largest] = np.average(shares, axis=0, weights=weights)
            shares[small] = 0
        return replace(self, shares=shares)

    def named_branches(self, words: Vocabulary) -> tuple[Branch, ...]:
        full = list(map(words.name, self.items))
        short = list(map(_shortened, full))
        titles = [a if short.count(a) == 1 else b for a, b in zip(short, full, strict=True)]
        known = self.shares.sum(axis=2)
        shares = np.dstack((self.shares, 1 - known, known))
        blank = self.blank_branch

        def name(branch: int, most: int) -> Branch:
            count = known[branch].sum()
            if branch == blank and count < _NONE_KNOWN:
                return Branch(f"{words.knew} none", Answer.UNKNOWN)
            few = count < _FEW_KNOWN * len(known[branch]) and count <= known.sum(axis=1).min()
            lead = known[branch] - np.delete(known, branch, axis=0).max(axis=0)
            if branch == blank and few and not ((lead > 0) & (known[branch] >= 0.5)).any():
                return Branch(f"{words.knew} few", Answer.UNKNOWN)
            if not count:
                return Branch("answered otherwise")
            telling = _telling_answers(shares, branch, most)
            said = words.said((titles[place], answer) for place, answer in telling)
            rare = any(shares[branch, place, answer] < _COMMON for place, answer in telling)
            return Branch("often " * rare + said)

        for most in (2, 3, 4):
            named = [name(branch, most) for branch in range(BRANCHES)]
            if len({each.name for each in named}) == BRANCHES:
                return tuple(named)
        return tuple(Branch(f"{b.name} (group {k + 1})", b.answer) for k, b in enumerate(named))


def _telling_answers(shares: Floats, branch: int, most: int) -> list[tuple[int, int]]:
    """Choose up to `most` answers that tell a branch from both its siblings.

    `shares` is (branches, items, 4): who gave each Answer, and who knew the item. Each result is
    a place on the page with one of those four.
    """
    own = shares[branch]
    leads = own - np.delete(shares, branch, axis=0)
    scores = leads.mean(axis=0) * _WEIGHTS + (own >= _COMMON)
    scores[own == 0] = scores[:, Answer.UNKNOWN] = -np.inf  # A name opens with what was known.
    chosen, apart = list[tuple[int, int]](), np.zeros(len(leads))
    while len(chosen) < most and np.isfinite(scores.max()):
        place, answer = map(int, np.unravel_index(scores.argmax(), scores.shape))
        chosen.append((place, answer))
        apart += leads[:, place, answer]
        lead = leads[apart.argmin()]  # Over the sibling that is still most alike.
        scores = np.where((own >= _COMMON) & (lead >= _APART), lead * _WEIGHTS, -np.inf)
        if apart.min() >= 2 * _APART:  # What they did not know is told only where it must be.
            scores[:, Answer.UNKNOWN] = -np.inf
        scores[[place for place, _ in chosen]] = -np.inf
    return chosen


def _shortened(title: str) -> str:
    title = _SUBTITLE.sub("", title)
    if len(title) > _SHORT:
        title = _SEQUEL.sub("", title)
    return title if len(title) <= _SHORT else title[:_SHORT].rsplit(" ", 1)[0].rstrip(",") + "…"
