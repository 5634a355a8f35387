"""What to call the branches of a node, and the people who take them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.model import Model
from recboot_gui.interview.yardsticks import NDCG, RMSE, Yardstick
from recboot_gui.questions.nouns import Nouns, nouns_for, shown_title
from recboot_gui.questions.question_set import BRANCHES, Page, QuestionSet
from recboot_gui.trees.tree import ROOT, Route, Tree

EVERYONE = "Everyone"

_NONE_KNOWN = 0.25  # Titles known on average, below which a branch knew none.
_FEW_KNOWN = 0.4  # The share of a page below which it knew few.
_COMMON = 0.4  # An answer names a branch if this share gave it,
_APART = 0.15  # and this much more than in a sibling.
_SHORT = 24
_SUBTITLE = re.compile(r"(?<=.{4}): .*")
_SEQUEL = re.compile(r"(?<=.{8}) and the .*")

_KNEW = len(Answer)  # A like or a dislike.
_WORTH = np.array([1, 1, 0.5, 0.75])  # How much each answer, and that, says in a name.

Trait = tuple[int, int]  # A place on the page, and the answer given there or _KNEW.


@dataclass(frozen=True)
class Branch:
    name: str  # It completes "people who …".
    answer: Answer | None = None  # Where the branch really is that one answer, or nearly.


@dataclass(frozen=True, eq=False)
class Terms:
    """The words that fit one catalogue and one kind of feedback."""

    catalogue: Catalogue
    nouns: Nouns
    graded: bool  # Ratings, not a log.
    paged: bool = False
    endless: bool = False  # The interview can go on past a leaf.

    @classmethod
    def of(cls, model: Model, nouns: Nouns | None = None) -> "Terms":
        nouns = nouns or nouns_for(model.catalogue.kind)
        graded, paged = model.predictor.has_ratings, model.settings.page_size > 1
        return cls(model.catalogue, nouns, graded, paged, model.policy.endless)

    @property
    def yardstick(self) -> Yardstick:
        return RMSE if self.graded else NDCG

    @property
    def row(self) -> str:
        """What one row of the data is called."""
        return "rating" if self.graded else "pick"

    @property
    def unit(self) -> str:
        """What one node asks."""
        return "page" if self.paged else "question"

    def name(self, item: int) -> str:
        """Return a title as visitors see it, without its year or other names."""
        return shown_title(self.catalogue.name(item))

    def answer(self, answer: Answer | int) -> str:
        """Return "Like", "Haven't read" or "Not picked"."""
        if self.graded:
            return ("Like", "Dislike", f"Haven't {self.nouns.verb}")[answer]
        return ("Picked", "Disliked", "Not picked")[answer]

    def said(self, answers: Iterable[tuple[str, int]]) -> str:
        """Return "liked Alien, Scream; haven't seen Heat"."""
        verbs = ("liked", "disliked", f"haven't {self.nouns.verb}", "knew")
        verbs = verbs if self.graded else ("picked", "disliked", "didn't pick", "picked")
        titles: dict[int, list[str]] = {}
        for title, answer in answers:
            titles.setdefault(answer, []).append(title)
        order = sorted(titles, key=lambda each: (each == Answer.UNKNOWN, each))
        return "; ".join(f"{verbs[each]} {', '.join(titles[each])}" for each in order)

    def replied(self, answers: Mapping[int, Answer]) -> str:
        """Tell one person's answers. Of several, those that they knew say it all."""
        told = [(self.catalogue.label(item), answer) for item, answer in answers.items()]
        known = [each for each in told if each[1] != Answer.UNKNOWN or len(told) == 1]
        return self.said(known) or f"{self._knew} none of {len(told)}"

    def branches(self, question: QuestionSet) -> tuple[Branch, ...]:
        """Name the three branches, no two alike."""
        if id(question) not in self._named:
            self._named[id(question)] = question, self._name(question)
        return self._named[id(question)][1]

    def branch_into(self, tree: Tree, node: int) -> Branch:
        question = tree.questions[tree.parent[node]]
        assert question
        return self.branches(question)[tree.branch_into(node)]

    def step_into(self, tree: Tree, node: int) -> str:
        """Return "Liked Fargo (1996)"."""
        return EVERYONE if node == ROOT else capitalised(self.branch_into(tree, node).name)

    def parting(self, old: Tree, was: int, new: Tree, now: int) -> str:
        """Say how one person's way to a leaf differs between two trees."""
        before, after = old.lineage(was), new.lineage(now)
        for step, (first, second) in enumerate(zip(before[1:], after[1:], strict=False), start=1):
            if old.branch_into(first) != new.branch_into(second):
                names = self.branch_into(new, second).name, self.branch_into(old, first).name
                return "Step {}: {} (was: {})".format(step, *names)
        if len(before) == len(after):
            return "Same branches, other titles"
        return f"Leaves the tree after step {len(after) - 1} (was: {len(before) - 1})"

    def who(self, route: Route) -> str:
        """Return "People who liked Fargo (1996), then knew none"."""
        steps = [self.branches(question)[branch].name for question, branch in route]
        return f"People who {', then '.join(steps)}" if steps else EVERYONE

    @cached_property
    def _named(self) -> dict[int, tuple[QuestionSet, tuple[Branch, ...]]]:
        """By identity, since pages of the same titles are equal whatever their branches."""
        return {}

    @property
    def _knew(self) -> str:
        return "knew" if self.graded else "picked"

    def _name(self, question: QuestionSet) -> tuple[Branch, ...]:
        if isinstance(question, Page):
            return self._name_page(question)
        titles = list(map(self.catalogue.label, question.items))
        return tuple(
            Branch(self.said(zip(titles, own, strict=True)), own[0] if len(set(own)) == 1 else None)
            for own in map(question.typical, range(BRANCHES))
        )

    def _name_page(self, page: Page) -> tuple[Branch, ...]:
        full = list(map(self.name, page.items))
        short = list(map(_shortened, full))
        titles = [a if short.count(a) == 1 else b for a, b in zip(short, full, strict=True)]
        known = page.shares.sum(axis=2)
        shares = np.dstack((page.shares, 1 - known, known))
        blank = blank_branch(page)

        def name(branch: int, most: int) -> Branch:
            count = known[branch].sum()
            if branch == blank and count < _NONE_KNOWN:
                return Branch(f"{self._knew} none", Answer.UNKNOWN)
            few = count < _FEW_KNOWN * len(known[branch]) and count <= known.sum(axis=1).min()
            lead = known[branch] - np.delete(known, branch, axis=0).max(axis=0)
            if branch == blank and few and not ((lead > 0) & (known[branch] >= 0.5)).any():
                return Branch(f"{self._knew} few", Answer.UNKNOWN)
            if not count:
                return Branch("answered otherwise")
            traits = _traits(shares, branch, most)
            words = self.said((titles[place], answer) for place, answer in traits)
            rare = any(shares[branch, place, answer] < _COMMON for place, answer in traits)
            return Branch("often " * rare + words)

        for most in (2, 3, 4):
            named = [name(branch, most) for branch in range(BRANCHES)]
            if len({each.name for each in named}) == BRANCHES:
                return tuple(named)
        return tuple(Branch(f"{b.name} (group {k + 1})", b.answer) for k, b in enumerate(named))


def blank_branch(question: QuestionSet) -> int:
    """Return the branch of someone who knows none of the titles."""
    return int(question.branches(np.full((1, len(question.items)), Answer.UNKNOWN))[0])


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _traits(shares: Floats, branch: int, most: int) -> list[Trait]:
    """Choose answers that tell a branch from both siblings. `shares` is (branches, items, 4)."""
    own = shares[branch]
    leads = own - np.delete(shares, branch, axis=0)
    scores = leads.mean(axis=0) * _WORTH + (own >= _COMMON)
    scores[own == 0] = scores[:, Answer.UNKNOWN] = -np.inf  # A name opens with what was known.
    traits, apart = list[Trait](), np.zeros(len(leads))
    while len(traits) < most and np.isfinite(scores.max()):
        place, answer = map(int, np.unravel_index(scores.argmax(), scores.shape))
        traits.append((place, answer))
        apart += leads[:, place, answer]
        lead = leads[apart.argmin()]  # Over the sibling that is still most alike.
        scores = np.where((own >= _COMMON) & (lead >= _APART), lead * _WORTH, -np.inf)
        if apart.min() >= 2 * _APART:  # What they did not know is told only where it must be.
            scores[:, Answer.UNKNOWN] = -np.inf
        scores[[place for place, _ in traits]] = -np.inf
    return traits


def _shortened(title: str) -> str:
    title = _SUBTITLE.sub("", title)
    if len(title) > _SHORT:
        title = _SEQUEL.sub("", title)
    return title if len(title) <= _SHORT else title[:_SHORT].rsplit(" ", 1)[0].rstrip(",") + "…"
