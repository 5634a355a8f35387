"""A tree's question sets as the flat arrays of a file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.stored import Array, Each, Maybe, Number, Record, Text, require
from recboot_gui.questions.evidence import NO_ITEM, padded
from recboot_gui.questions.opening import MOST_GROUPS, Opening, as_opening
from recboot_gui.questions.page import Page
from recboot_gui.questions.question_set import QuestionSet, Title

Questions = Sequence[QuestionSet | None]  # One for each node; None at a leaf.


@dataclass(frozen=True)
class _Pages:
    """The nodes that ask a page. Short pages are padded."""

    nodes: Ints
    items: Ints
    votes: Floats
    shares: Floats
    slots: Ints | None  # Format 2 has none.


@dataclass(frozen=True)
class _Choice:
    """A topic, or with a `value` an attribute."""

    name: str
    value: str | None


@dataclass(frozen=True)
class _Opening:
    choices: tuple[_Choice, ...]
    votes: Floats
    shares: Floats
    skip_share: float


@dataclass(frozen=True)
class FlatQuestions:
    question: Ints  # (nodes): a title, a page's first title, or NO_ITEM at a leaf
    pages: _Pages | None
    opening: _Opening | None  # It can only be the root.

    @classmethod
    def of(cls, questions: Questions) -> "FlatQuestions":
        items = padded([(each.items if each else ()) or (NO_ITEM,) for each in questions])
        own = {node: each for node, each in enumerate(questions) if isinstance(each, Page)}
        width, nodes = items.shape[1], np.array(list(own), np.int64)
        votes, shares = np.zeros((len(own), width, 3, 3)), np.zeros((len(own), 3, width, 2))
        for k, page in enumerate(own.values()):
            votes[k, : len(page.items)], shares[k, :, : len(page.items)] = page.votes, page.shares
        slots = np.array([page.slots for page in own.values()], np.int64)
        pages, opening = _Pages(nodes, items[nodes], votes, shares, slots) if own else None, None
        if root := as_opening(questions[0]):
            choices = (
                _Choice(c, None) if isinstance(c, str) else _Choice(*c) for c in root.choices
            )
            opening = _Opening(tuple(choices), root.votes, root.shares, root.skip_share)
        return cls(items[:, 0], pages, opening)

    def unpacked(self, name: str, page_size: int) -> Questions:
        questions: list[QuestionSet | None] = [
            None if item == NO_ITEM else Title((item,)) for item in self.question.tolist()
        ]
        if pages := self.pages:
            require(1 < page_size >= pages.items.shape[1], f"{name} has pages of the wrong size")
            for k, node in enumerate(pages.nodes.tolist()):
                size = np.count_nonzero(pages.items[k] != NO_ITEM)
                items = tuple(pages.items[k, :size].tolist())
                slots = 0 if pages.slots is None else int(pages.slots[k])
                sound = NO_ITEM not in items and 0 < len(set(items)) == size <= page_size - slots
                require(sound, f"{name} has a broken page")
                questions[node] = Page(
                    items, pages.votes[k, :size], pages.shares[k, :, :size], slots
                )
        if root := self.opening:
            choices = tuple(c.name if c.value is None else (c.name, c.value) for c in root.choices)
            sound = len(set(choices)) == len(choices) == len(root.votes) > 0 < len(questions)
            require(
                sound and 0 < root.votes.shape[2] <= MOST_GROUPS, f"{name} has a broken opening"
            )
            questions[0] = Opening(choices, root.votes, root.shares, root.skip_share)
        return questions


QUESTIONS = Record(
    FlatQuestions,
    question=Array("int32", "nodes", low=NO_ITEM, indexes="items"),
    pages=Maybe(
        Record(
            _Pages,
            nodes=Array("int64", "pages", low=0, indexes="nodes"),
            items=Array("int32", "pages width", low=NO_ITEM, indexes="items"),
            votes=Array("float64", "pages width 3 3"),
            shares=Array("float64", "pages 3 width 2", low=0, high=1.01),
            slots=Maybe(Array("int64", "pages", low=0)),
        )
    ),
    opening=Maybe(
        Record(
            _Opening,
            choices=Each(Record(_Choice, name=Text(), value=Maybe(Text()))),
            votes=Array("float64", "choices 3 groups"),
            shares=Array("float64", "groups+1 choices 2", low=0, high=1.01),
            skip_share=Number(low=0, high=1),
        )
    ),
)
