"""Changes made by hand, kept as a list that any growth of the trees can follow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.split import Split
from recboot_gui.questions.opening import Opening, as_opening
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Route, items_on, path_of


class Action(StrEnum):
    ASK = "ask"  # Ask `items` at the node, and regrow below it.
    PRUNE = "prune"
    GROW = "grow"  # Split the node, whichever rule stopped it.
    PIN = "pin"  # Keep `items` at the node when retraining.
    BAN = "ban"  # Never ask `items`, in any tree.
    HIDE = "hide"  # Never recommend `items`.

    @property
    def has_node(self) -> bool:
        return self not in (Action.BAN, Action.HIDE)


@dataclass(frozen=True)
class UnseenResult:
    """The score of the unseen users who reach an edit, before and after it.

    It holds only for the model with this fingerprint: any further change may undo the gain.
    """

    fingerprint: str
    users: int
    before: float
    after: float
    low: float  # The ends of the change's 95% interval.
    high: float
    rough: bool


@dataclass(frozen=True)
class Edit:
    """A node is named by its route: without the questions above it, an edit would mean nothing,
    so following an edit holds those questions in place too. Where the root is the opening screen,
    items that are asked or pinned there go on every first page.
    """

    action: Action
    tree: int = 0
    route: Route = ()
    items: tuple[int, ...] = ()
    # The split whose training and validation users were in view when it was made, if any.
    seen: Split | None = field(default=None, compare=False)
    result: UnseenResult | None = field(default=None, compare=False)

    def result_for(self, fingerprint: str) -> UnseenResult | None:
        """Return the edit's result, if it describes the model with this fingerprint."""
        return self.result if self.result and self.result.fingerprint == fingerprint else None

    @property
    def path(self) -> str:
        return path_of(self.route)

    def supersedes(self, earlier: "Edit") -> bool:
        if not earlier.action.has_node or self.action is Action.HIDE:
            return False
        if self.action is Action.BAN:
            return not set(self.items).isdisjoint((*earlier.items, *items_on(earlier.route)))
        if self.action is Action.PIN or earlier.tree != self.tree:
            return earlier == self
        return earlier.path.startswith(self.path)


def with_edit(edits: Sequence[Edit], edit: Edit) -> tuple[Edit, ...]:
    return (*(earlier for earlier in edits if not edit.supersedes(earlier)), edit)


def lasting(edits: Sequence[Edit], settings: Settings) -> tuple[Edit, ...]:
    """Return the edits that outlive retraining: the lists, and the pins that still fit."""
    return tuple(
        edit
        for edit in edits
        if not edit.action.has_node or (edit.action is Action.PIN and fits(edit, settings))
    )


def renumbered(edit: Edit, places: Ints, n_rated: int) -> Edit | None:
    """Return the edit with each item at its place in another catalogue, where -1 is none.

    A list keeps the items that have one. An edit of a node needs all its items, and those on the
    way to it, among the first `n_rated`.
    """

    def moved(items: Sequence[int]) -> tuple[int, ...]:
        return tuple(places[list(items)].tolist())

    if not edit.action.has_node:
        items = tuple(item for item in moved(edit.items) if item >= 0)
        return replace(edit, items=items, result=None) if items else None
    if not all(0 <= item < n_rated for item in moved((*edit.items, *items_on(edit.route)))):
        return None
    route = tuple(
        (question.with_items(moved(question.items)), branch) for question, branch in edit.route
    )
    return replace(edit, route=route, items=moved(edit.items), result=None)


def fits(edit: Edit, settings: Settings) -> bool:
    """Whether trees with these settings can have the edit's node, and ask its items there."""
    size = settings.page_size
    return not edit.action.has_node or (
        edit.tree < settings.trees
        and len(edit.items) <= size
        and all(
            len(q.items) + q.slots == size if q.items else settings.has_opening
            for q, _ in edit.route
        )
    )


def under(edits: Sequence[Edit], opening: Opening | None) -> tuple[Edit, ...]:
    """Move the edits that were made for people who mark nothing to this opening's branch for them.

    Those are the edits below the root of a tree without an opening screen, and the ones in the
    skippers' branch of any other opening.
    """
    start: Route = ((opening, opening.blank_branch),) if opening else ()

    def moved(edit: Edit) -> Edit:
        if not edit.route or held_opening([edit]):
            return edit
        return replace(edit, route=start + edit.route[bool(as_opening(edit.route[0][0])) :])

    return tuple(map(moved, edits))


def held_opening(edits: Sequence[Edit]) -> Opening | None:
    """Return the opening screen in one of whose groups an edit was made, if there is one."""
    steps = (step for edit in edits for step in edit.route[:1])
    openings = (as_opening(each) for each, branch in steps if branch != each.blank_branch)
    return next(filter(None, openings), None)


def followable(edits: Sequence[Edit], askable: Bools, page_size: int) -> tuple[Edit, ...]:
    """Leave out the edits that would ask an item that is not askable, or too many."""
    kept = list[Edit]()
    for edit in edits:
        if not edit.action.has_node or (
            askable[[*edit.items, *items_on(edit.route)]].all()
            and not overfills([*kept, edit], page_size)
        ):
            kept.append(edit)
    return tuple(kept)


def overfills(edits: Sequence[Edit], page_size: int) -> bool:
    """Whether the edits together put more items on some page than it has places."""
    own = [edit for edit in edits if edit.action.has_node]
    asked = defaultdict[tuple[int, str], set[int]](set)
    for edit in own:
        asked[edit.tree, edit.path].update(edit.items)
    for edit in own:
        if edit.route and as_opening(edit.route[-1][0]):
            asked[edit.tree, edit.path] |= asked[edit.tree, ""]
    return any(len(items) > page_size for items in asked.values())


def spared(edits: Sequence[Edit], action: Action, originals: Ints) -> Bools:
    """Mark the ids whose title no edit of this kind names, under that id or any other."""
    named = [item for edit in edits if edit.action is action for item in edit.items]
    return ~np.isin(originals, originals[named])


def off_limits(edits: Sequence[Edit], originals: Ints) -> Bools:
    """Mark the ids that no search may choose: banned titles, and twins of items set by hand."""
    twins = [i for e in edits if e.action.has_node for i in e.items if originals[i] != i]
    return ~spared(edits, Action.BAN, originals) | np.isin(originals, originals[twins])


class EditPlan:
    """What the edits demand of one tree, by path."""

    def __init__(self, edits: Sequence[Edit], tree: int, opening: Opening | None = None) -> None:
        own = [edit for edit in edits if edit.tree == tree and edit.action.has_node]
        self.pruned = {edit.path for edit in own if edit.action is Action.PRUNE}
        self.grown = {edit.path for edit in own if edit.action is Action.GROW}
        # Above an edit, the branches must keep their meaning as well as their items.
        self.held = {
            edit.path[:step]: question
            for edit in own
            for step, (question, _) in enumerate(edit.route)
        }
        self.forced: dict[str, tuple[int, ...]] = {}
        for edit in own:  # Several edits may each name a part of one page.
            if items := (*self.forced.get(edit.path, ()), *edit.items):
                self.forced[edit.path] = tuple(dict.fromkeys(items))
        if opening and (for_everyone := self.forced.pop("", ())):
            for path in opening.letters:
                self.forced[path] = tuple(
                    dict.fromkeys((*for_everyone, *self.forced.get(path, ())))
                )
        self.forced |= {path: each.items for path, each in self.held.items() if each.items}
