"""From the answers so far to the next questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from recboot_gui.questions.evidence import Evidence
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree


class FollowUp(Protocol):
    def page(self, evidence: Evidence, room: int) -> Sequence[int]:
        """Return the next page: at most `room` items, none of them answered yet."""


class Policy(FollowUp, Protocol):
    @property
    def endless(self) -> bool:
        """Whether it can ask on past what it planned."""

    def planned(self, evidence: Evidence, shown: int) -> int:
        """Return how many questions there will be in all, or at most, `shown` of them so far."""


@dataclass(frozen=True, eq=False)
class FixedList:
    """The same questions, in the same order, for everyone."""

    items: Sequence[int]
    page_size: int = 1
    endless = False

    def page(self, evidence: Evidence, room: int) -> Sequence[int]:
        return self._open(evidence)[: min(room, self.page_size)]

    def planned(self, evidence: Evidence, shown: int) -> int:
        return shown + len(self._open(evidence))

    def _open(self, evidence: Evidence) -> list[int]:
        return [item for item in self.items if item not in evidence.answers]


@dataclass(frozen=True, eq=False)
class TreePolicy:
    """Each tree's current questions, and then the follow-up's, if there is one."""

    trees: tuple[Tree, ...]
    settings: Settings
    follow_up: FollowUp | None

    @property
    def endless(self) -> bool:
        return self.follow_up is not None

    def reached(self, evidence: Evidence) -> list[tuple[Tree, int]]:
        """Return the person's node in each tree; none, once they have left the trees."""
        if evidence.steered and self.follow_up:
            return []
        return [(tree, tree.walk(evidence.answers)) for tree in self.trees]

    def page(self, evidence: Evidence, room: int) -> Sequence[int]:
        waiting = (item for tree, node in self.reached(evidence) for item in tree.items_at(node))
        page = [item for item in dict.fromkeys(waiting) if item not in evidence.answers]
        if page or not (self.follow_up and room):
            return page[:room]
        return self.follow_up.page(evidence, min(room, len(self.trees) * self.settings.page_size))

    def planned(self, evidence: Evidence, shown: int) -> int:
        """Count the full depth for each tree, and more where a leaf was grown past it."""
        depth, size = self.settings.depth, self.settings.page_size
        places = [(int(t.depth[node]), not t.is_leaf(node)) for t, node in self.reached(evidence)]
        if not self.follow_up:
            return shown + size * sum(max(depth - level, 1) for level, asks in places if asks)
        beyond = sum(max(level + asks - depth, 0) for level, asks in places)
        return size * (depth * len(self.trees) + beyond)
