"""From the answers so far to the next questions."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch, padded
from recboot_gui.trees.tree import Tree


class FollowUp(Protocol):
    def pages(self, said: EvidenceBatch, size: int) -> Ints:
        """Return (people, at most `size`): each person's next page, padded with NO_ITEM."""

    def slots(self, said: EvidenceBatch, beside: Ints, count: int) -> Ints:
        """Return (people, `count`): titles of each person's own, to ask beside these others."""


class Policy(ABC):
    """Chooses the questions, for many people at a time."""

    @abstractmethod
    def pages(self, said: EvidenceBatch, most: int) -> Ints:
        """Return (people, at most `most`): each person's next page, padded with NO_ITEM.

        A page holds nothing that its person has answered. An empty one ends their interview.
        """

    @abstractmethod
    def planned(self, said: EvidenceBatch, shown: Ints) -> Ints:
        """Return how many questions each person will get at most, `shown` of them so far."""

    @property
    def endless(self) -> bool:
        """Whether it can ask on past what it planned."""
        return False

    @property
    def longest_page(self) -> int:
        """A `most` above this changes no page."""
        return sys.maxsize

    def in_tree(self, said: EvidenceBatch) -> Bools:
        """Mark the people whose next page comes from a tree."""
        return np.zeros(len(said), bool)


@dataclass(frozen=True, eq=False)
class FixedList(Policy):
    """The same questions, in the same order, for everyone."""

    items: Sequence[int]
    page_size: int = 1

    def pages(self, said: EvidenceBatch, most: int) -> Ints:
        return self._open(said)[:, : min(most, self.page_size)]

    def planned(self, said: EvidenceBatch, shown: Ints) -> Ints:
        return np.asarray(shown + (self._open(said) != NO_ITEM).sum(axis=1))

    def _open(self, said: EvidenceBatch) -> Ints:
        return _unanswered(np.tile(np.array(self.items, np.int32), (len(said), 1)), said)


@dataclass(frozen=True, eq=False)
class TreePolicy(Policy):
    """Asks each tree's current questions, and then the follow-up's, if there is one."""

    trees: tuple[Tree, ...]
    depth: int  # How many pages are planned.
    page_size: int = 1  # Titles at a node.
    follow_up: FollowUp | None = None  # It also fills the slots of the trees' pages.
    past_leaves: bool = True  # Whether it is asked past a leaf.

    @property
    def endless(self) -> bool:
        return self.follow_up is not None and self.past_leaves

    @property
    def longest_page(self) -> int:
        return len(self.trees) * self.page_size

    def pages(self, said: EvidenceBatch, most: int) -> Ints:
        waiting = np.hstack([self._asked_at(tree, said) for tree in self.trees])
        pages = np.full((len(said), min(most, self.longest_page)), NO_ITEM, np.int32)
        pages[:, : waiting.shape[1]] = _unanswered(waiting, said)[:, : pages.shape[1]]
        if self.follow_up and self.past_leaves and (people := pages[:, 0] == NO_ITEM).any():
            own = self.follow_up.pages(said[people], pages.shape[1])
            pages[people, : own.shape[1]] = own
        return pages

    def planned(self, said: EvidenceBatch, shown: Ints) -> Ints:
        """Count the full depth for each tree, and more where a leaf was grown past it."""
        levels, asks = self._positions(said)
        if self.endless:
            pages = np.maximum(levels + asks, self.depth).sum(axis=0)
        else:
            pages = (asks * np.maximum(self.depth - levels, 1)).sum(axis=0)
        planned: Ints = self.page_size * pages + (0 if self.endless else shown)
        return planned

    def in_tree(self, said: EvidenceBatch) -> Bools:
        return np.asarray(self._positions(said)[1].any(axis=0))

    def _positions(self, said: EvidenceBatch) -> tuple[Ints, Bools]:
        """Return (trees, people) twice: how deep each person is, and whether their node asks."""
        reached = [(tree, tree.walk_all(said)) for tree in self.trees]
        levels = np.array([tree.pages_above[nodes] for tree, nodes in reached])
        return levels, np.array([tree.first_child[nodes] >= 0 for tree, nodes in reached])

    def _asked_at(self, tree: Tree, said: EvidenceBatch) -> Ints:
        """Return the page of each person's node: its own titles, then those in its slots."""
        nodes = tree.walk_all(said)
        slots = tree.slots[nodes]
        if not (self.follow_up and slots.any()):
            return tree.items[nodes]
        distinct, places = np.unique(nodes, return_inverse=True)
        beside = padded([tree.items_around(node).tolist() for node in distinct])
        own = self.follow_up.slots(said, beside[places], slots.max())
        own[np.arange(own.shape[1]) >= slots[:, None]] = NO_ITEM
        return np.hstack((tree.items[nodes], own))


def _unanswered(items: Ints, said: EvidenceBatch) -> Ints:
    """Drop what each person has answered, and repeats, from their row of items. Close the gaps."""
    dropped = (items[:, :, None] == said.items[:, None, :]).any(axis=2) | (items == NO_ITEM)
    dropped |= np.tril(items[:, :, None] == items[:, None, :], -1).any(axis=2)
    order = np.argsort(dropped, axis=1, kind="stable")
    return np.take_along_axis(np.where(dropped, NO_ITEM, items), order, axis=1)
