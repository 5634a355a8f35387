"""The audience of a stage: where each visitor is in the tree, and what they have said in all."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.data.visits.records import Screen, Source, VisitStep
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import Choice
from recboot_gui.trees.tree import ROOT

MOST_VISITORS = 1000  # Past this, the longest idle lose their dots. They stay in every count.

Subject = int | Choice  # What a node asks about: a title, or a choice of the opening screen.

_FINISHED = (Screen.BLIND_TEST, Screen.LIST, Screen.DONE)


@dataclass(frozen=True)
class _Vote:
    """The outcome of one visitor's blind test."""

    step_number: int
    rival: str
    side: int  # 1 for their own list, -1 for the rival's, 0 for a tie.


@dataclass(frozen=True)
class Visitor:
    number: int  # From 1, in the order of arrival.
    source: Source
    step_number: int = -1
    node: int = ROOT
    finished: bool = False  # With the questions.
    liked: frozenset[Subject] = frozenset()
    disliked: frozenset[Subject] = frozenset()
    vote: _Vote | None = None


class Room:
    """Adds up steps, which may repeat or come out of order, on the first tree of one model."""

    def __init__(self, model: Model, simulated: bool = False) -> None:
        self.model, self.tree, self.simulated = model, model.visible_trees[0], simulated
        self.visitors: dict[str, Visitor] = {}  # By visit, the longest idle first.
        self.joined = self.finished = 0
        self.reached = np.zeros(len(self.tree), np.int64)  # Visitors at or below each node.
        self.likes = Counter[tuple[int, Subject]]()  # By node, of those who have gone past it.
        self._votes = Counter[tuple[str, int]]()  # By rival and side.

    def add(self, step: VisitStep) -> None:
        if (step.source is Source.SIMULATED) != self.simulated:
            raise ValueError("Simulated and real visitors are never counted together.")
        if visitor := self.visitors.pop(step.visit, None):
            self._count(visitor, -1)
        else:
            self.joined += 1
            visitor = Visitor(self.joined, step.source)
        if step.number > visitor.step_number:
            visitor = self._moved(visitor, step)
        test = step.blind_test
        if test and (visitor.vote is None or step.number < visitor.vote.step_number):
            visitor = replace(visitor, vote=_Vote(step.number, test.rival, int(np.sign(test.lead))))
        self.visitors[step.visit] = visitor
        self._count(visitor, 1)
        if len(self.visitors) > MOST_VISITORS:
            del self.visitors[next(iter(self.visitors))]

    def verdict(self, rival: str) -> Verdict:
        """Tests against different rivals answer different questions, so each has its own."""
        return Verdict(*(self._votes[rival, side] for side in (1, -1, 0)))

    def visit_after(self, visit: str | None) -> str | None:
        """Return the next visit to follow: the newest arrival, and from there the earlier ones."""
        order = sorted(self.visitors, key=lambda each: -self.visitors[each].number)
        place = order.index(visit) + 1 if visit in self.visitors else 0
        return order[place % len(order)] if order else None

    def _moved(self, visitor: Visitor, step: VisitStep) -> Visitor:
        def items(answer: str) -> list[int]:
            ids = (each.item for each in step.answers if each.answer == answer)
            return [item for item in map(self.model.catalogue.find, ids) if item is not None]

        return replace(
            visitor,
            step_number=step.number,
            node=self.tree.find(step.path) or ROOT,
            finished=step.screen in _FINISHED,
            liked=frozenset((*step.topics, *items("like"))),
            disliked=frozenset((*step.avoided, *items("dislike"))),
        )

    def _count(self, visitor: Visitor, sign: int) -> None:
        """Add a visitor to every count, or with a `sign` of -1 take them out again."""
        lineage = self.tree.lineage(visitor.node)
        self.reached[lineage] += sign
        self.finished += sign * visitor.finished
        for node in lineage[:-1]:
            opening = self.tree.opening if node == ROOT else None
            asked = opening.choices if opening else self.tree.items_at(node)
            for subject in visitor.liked.intersection(asked):
                self.likes[node, subject] += sign
        if vote := visitor.vote:
            self._votes[vote.rival, vote.side] += sign
