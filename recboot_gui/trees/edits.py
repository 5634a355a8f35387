"""Changes made by hand, kept as a list that any growth of the trees can follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.trees.tree import NO_QUESTION, Route, path_of


class Action(StrEnum):
    ASK = "ask"  # Ask `item` at the node, and regrow below it.
    PRUNE = "prune"
    GROW = "grow"  # Split the node, whichever rule stopped it.
    PIN = "pin"  # Keep `item` at the node when retraining.
    BAN = "ban"  # Never ask `item`, in any tree.


@dataclass(frozen=True)
class Edit:
    """A node is named by its route: without the questions above it, an edit would mean nothing,
    so following an edit holds those questions in place too. A ban has no node.
    """

    action: Action
    tree: int = 0
    route: Route = ()
    item: int = NO_QUESTION

    @property
    def path(self) -> str:
        return path_of(self.route)

    def supersedes(self, earlier: "Edit") -> bool:
        if self.action is Action.BAN:
            return self.item in (earlier.item, *(item for item, _ in earlier.route))
        if earlier.action is Action.BAN or earlier.tree != self.tree:
            return False
        if self.action is Action.PIN:
            return earlier == self
        return earlier.path.startswith(self.path)


def with_edit(edits: Sequence[Edit], edit: Edit) -> tuple[Edit, ...]:
    return (*(earlier for earlier in edits if not edit.supersedes(earlier)), edit)


def lasting(edits: Sequence[Edit], trees: int) -> tuple[Edit, ...]:
    """Return the edits that outlive retraining: bans, and pins in trees that still exist."""
    return tuple(
        edit
        for edit in edits
        if edit.action is Action.BAN or (edit.action is Action.PIN and edit.tree < trees)
    )


def unbanned(edits: Sequence[Edit], n_items: int) -> Bools:
    allowed = np.ones(n_items, dtype=bool)
    allowed[[edit.item for edit in edits if edit.action is Action.BAN]] = False
    return allowed


class Plan:
    """What the edits demand of one tree, by path."""

    def __init__(self, edits: Sequence[Edit], tree: int) -> None:
        own = [edit for edit in edits if edit.tree == tree and edit.action is not Action.BAN]
        self.pruned = {edit.path for edit in own if edit.action is Action.PRUNE}
        self.grown = {edit.path for edit in own if edit.action is Action.GROW}
        self.forced = {
            edit.path[:step]: item for edit in own for step, (item, _) in enumerate(edit.route)
        } | {edit.path: edit.item for edit in own if edit.item != NO_QUESTION}
