"""The way that a visitor's answers lead through a tree."""

from collections.abc import Mapping
from dataclasses import dataclass

from recboot_gui.data.ratings import Answer
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True)
class Fork:
    """One question on the way, and how the training users who got that far divide over it."""

    item: int
    answer: Answer
    users: tuple[int, ...]  # Indexed by Answer.


def forks(tree: Tree, answers: Mapping[int, Answer]) -> list[Fork]:
    nodes = tree.lineage(tree.walk(answers))[:-1]
    items = tree.items[nodes, 0].tolist()
    return [
        Fork(item, answers[item], tuple(int(tree.users[child]) for child in tree.children(node)))
        for node, item in zip(nodes, items, strict=True)
    ]
