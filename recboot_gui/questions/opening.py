"""The opening screen as the root of a tree: groups of visitors, by the topics that they mark."""

from dataclasses import dataclass, field

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.topics import decade_of
from recboot_gui.questions.evidence import Choice, EvidenceBatch
from recboot_gui.questions.question_set import Branch, QuestionSet
from recboot_gui.questions.topics import simulated_marks
from recboot_gui.questions.vocabulary import Vocabulary

SKIPPED = "S"  # In a path. The groups are numbered from 1.
MOST_GROUPS = 9

_DECADE = 0.6  # A decade says less of a group than a genre that as many chose.
_COMMON = 0.25  # A choice names a group if this share of its users made it,
_APART = 1.25  # and that is this many times the groups' mean share.


@dataclass(frozen=True)
class Opening(QuestionSet):
    """It asks no titles. Its last branch is for those who mark nothing.

    `votes` and `shares` have an entry for each choice, where other question sets have one for each
    title. Only the groups get votes.
    """

    choices: tuple[Choice, ...]
    votes: Floats = field(compare=False)  # (choices, answers, groups)
    shares: Floats = field(compare=False)  # (branches, choices, 2): who chose it, who refused it
    skip_share: float = field(compare=False)  # Of simulated users, so that this branch has some.
    items = ()

    @property
    def letters(self) -> str:
        return "".join(str(group + 1) for group in range(self.votes.shape[2])) + SKIPPED

    def branches(self, answers: Ints) -> Ints:
        skipped = (answers == Answer.UNKNOWN).all(axis=1)
        return np.where(skipped, self.votes.shape[2], super().branches(answers))

    def divide(self, ratings: Ratings, users: Ints) -> Ints:
        return self.branches(self.simulated(ratings).marks[users])

    def simulated(self, ratings: Ratings) -> EvidenceBatch:
        """Return every user as they leave this screen."""
        marks = simulated_marks(ratings, self.choices)
        marks[np.random.default_rng(0).random(len(marks)) < self.skip_share] = Answer.UNKNOWN
        return EvidenceBatch.of_marks(self.choices, marks)

    @property
    def blank_branch(self) -> int:
        return len(self.letters) - 1

    def typical(self, branch: int) -> tuple[Answer, ...]:
        return ()

    def typical_choices(self, branch: int, most: int = 2) -> list[Choice]:
        """Return the choices that set a group apart, the most telling first."""
        chosen = self.shares[:-1, :, 0]
        if branch == len(chosen):
            return []
        own, usual = chosen[branch], chosen.mean(axis=0)
        decades = np.array(
            [isinstance(each, str) and bool(decade_of(each)) for each in self.choices]
        )
        order = np.argsort(-(own - 0.5 * usual) * np.where(decades, _DECADE, 1), kind="stable")
        common = order[own[order] >= min(_COMMON, own.max())]
        apart = common[own[common] >= _APART * usual[common]]
        return [self.choices[each] for each in (apart if len(apart) else common)[:most]]

    def named_branches(self, words: Vocabulary) -> tuple[Branch, ...]:
        def name(branch: int, most: int) -> str:
            own = self.typical_choices(branch, most)
            return ", ".join(each if isinstance(each, str) else " ".join(each) for each in own)

        groups = range(len(self.letters) - 1)
        short = [name(branch, 2) for branch in groups]
        names = [name(k, 2 if short.count(short[k]) == 1 else 4) for k in groups]
        names = [f"{n} (group {k + 1})" if names.count(n) > 1 else n for k, n in enumerate(names)]
        if not self.shares.any():  # Nothing was learned about those who choose.
            names = ["any topics"]
        skipped = Branch("skipped", Answer.UNKNOWN)
        return (*(Branch(each, verb="chose ") for each in names), skipped)


def as_opening(question: QuestionSet | None) -> Opening | None:
    return question if isinstance(question, Opening) else None
