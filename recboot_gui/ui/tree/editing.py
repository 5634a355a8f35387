"""The actions that change the selected node, and the notice of what a change did."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QBoxLayout, QMenu, QPushButton, QWidget

from recboot_gui.core.limits import MAX_DEPTH
from recboot_gui.core.progress import Monitor
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.edit_outcome import edit_outcome
from recboot_gui.inspection.layout import is_group, is_opening
from recboot_gui.inspection.lists import for_everyone, replaceable
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import icons, text
from recboot_gui.ui.tree import formatting, wording
from recboot_gui.ui.tree.scene import EDIT_ICONS
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import Notice, button
from recboot_gui.ui.workspace import Change, Workspace

_PAINTING_SECONDS = 0.08


class EditActions(QObject):
    """A QAction for each kind of edit, shared by the menus and the inspector's buttons."""

    replace_requested = Signal()  # The user wants to choose another question for the node.
    changed = Signal()  # The actions' texts or enabled states may differ.

    def __init__(self, selection: Selection, parent: QWidget) -> None:
        super().__init__(parent)
        self.ban_menu = QMenu(parent)
        self._selection = selection
        self._tab = parent
        self.by_kind = {
            kind: parent.addAction(icons.icon(icon), "", partial(self._trigger, kind))
            for kind, icon in EDIT_ICONS.items()
        }
        selection.node_changed.connect(self.refresh)

    def _edit(self, kind: Action) -> Edit:
        selection = self._selection
        if kind in (Action.PRUNE, Action.GROW):
            return selection.edit_here(kind)
        if not (selection.model and is_opening(selection.tree, selection.node)):
            return selection.edit_here(kind, *selection.tree.items_at(selection.node))
        pins = (each for each in selection.model.edits if each.action is kind and not each.route)
        shared = for_everyone(selection.model, selection.index)
        return next(pins, selection.edit_here(kind, *shared))

    def _refusals(self) -> dict[Action, str]:
        """Say why the opening screen, or the titles for everyone, rule out some edits here."""
        model, index, node = self._selection.model, self._selection.index, self._selection.node
        if not model:
            return {}
        shared, tree = for_everyone(model, index), model.trees[index]
        if is_opening(tree, node):
            return {
                Action.PRUNE: "Everyone starts at this screen. Prune one of its groups instead.",
                Action.PIN: "" if shared else "First ask a title of everyone. Then pin it here.",
                Action.BAN: "This screen asks no titles. Ban one on a page, or in Candidates.",
            }
        if shared and is_group(tree, node):
            why = "This page holds titles for everyone. Lift that edit first, under Edits."
            return {Action.PRUNE: why, Action.ASK: "" if replaceable(model, index, node) else why}
        return {}

    def _pinned(self) -> bool:
        model = self._selection.model
        return model is not None and self._edit(Action.PIN) in model.edits

    def _trigger(self, kind: Action) -> None:
        workspace = self._selection.workspace
        if kind is Action.ASK:
            self.replace_requested.emit()
        elif kind is Action.PIN and self._pinned():
            workspace.revoke(self._edit(kind))
        elif kind is Action.BAN and len(self._edit(kind).items) > 1:
            self._offer_bans()
        else:
            workspace.edit(self._edit(kind))

    def _offer_bans(self) -> None:
        """Ask in a menu which title of the selected page to ban."""
        selection = self._selection
        self.ban_menu.clear()
        for item in selection.tree.items_at(selection.node):
            ban = partial(selection.workspace.edit, selection.edit_here(Action.BAN, item))
            self.ban_menu.addAction(text.no_shortcut(selection.terms.catalogue.label(item)), ban)
        self.ban_menu.popup(QCursor.pos())

    def refresh(self) -> None:
        """Set each action's text, its enabled state and, as its status tip, any reason why not.
        Call it when the workspace's state changes or the tab is shown or hidden.

        All are disabled while the tab is hidden, so that a menu cannot edit a node that the user
        does not see.
        """
        selection, noun = self._selection, text.no_shortcut(self._selection.noun)
        asks, room, unit = False, False, "question"
        if selection.model:
            unit = selection.terms.unit
            asks = not selection.tree.is_leaf(selection.node)
            room = selection.tree.depth[selection.node] < MAX_DEPTH
        pin = "Unpin" if self._pinned() else "Pin"
        ban = "Ban", f"Ban this {noun} everywhere"
        if unit == "page":
            ban = "Ban…", f"Ban one {noun} of this page everywhere…"
        ask, refusals = (
            ("Replace…" if asks else "Ask…", f"Ask another {noun} here…"),
            self._refusals(),
        )
        pinned = f"this {unit}"
        if selection.model and is_opening(selection.tree, selection.node):
            ask, pinned = (
                ("Ask…", f"Ask one {noun} on every first page…"),
                "the titles for everyone",
            )
        for kind, short, words, possible in (
            (Action.ASK, *ask, room),
            (Action.PRUNE, "Prune", "Prune below this node", asks),
            (Action.GROW, "Grow", "Grow this leaf further", room and not asks),
            (Action.PIN, pin, f"{pin} {pinned} for retraining", asks),
            (Action.BAN, *ban, asks),
        ):
            action = self.by_kind[kind]
            action.setText(words)
            action.setIconText(short)
            action.setStatusTip(refusals.get(kind, ""))
            possible = possible and not action.statusTip()
            action.setEnabled(
                bool(possible and self._tab.isVisible() and selection.workspace.can_edit)
            )
        self.changed.emit()


def unseen_test_button(workspace: Workspace) -> QPushButton:
    tip = (
        "Compare the last edit with the model before it, on held-out users whom this tab never "
        "shows. Choose first and test once: trying many edits on them flatters the winner."
    )
    return button("Test on unseen users", workspace.test_edit, role="primary", tip=tip)


class OutcomeNotice(Notice):
    """The banner that names and scores the last change, and offers to test or undo it."""

    def __init__(self, selection: Selection) -> None:
        super().__init__("Close", self.hide)
        self._selection = selection
        self.outcome: Difference | None = None
        self.test_button = unseen_test_button(selection.workspace)
        self.undo_button = button("Undo", selection.workspace.undo, role="flat")
        self.redo_button = button("Redo", selection.workspace.redo, role="flat")
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        for each in (self.test_button, self.undo_button, self.redo_button):
            layout.insertWidget(layout.indexOf(self.button), each)
        selection.workspace.state_changed.connect(self._update_buttons)
        selection.workspace.edited.connect(self._score)
        selection.workspace.edit_tested.connect(self._show_test)
        selection.workspace.model_changed.connect(self._clear)

    def _update_buttons(self) -> None:
        workspace = self._selection.workspace
        self.test_button.setEnabled(workspace.can_edit)
        self.undo_button.setVisible(workspace.can_undo)
        self.redo_button.setVisible(workspace.can_redo)

    def _clear(self) -> None:
        self._selection.workspace.jobs.cancel(id(self))
        self.outcome = None
        self.hide()

    def _show_test(self, change: Change, outcome: Difference) -> None:
        self.test_button.hide()
        self._show(change, outcome, "unseen user")

    def _show(self, change: Change, outcome: Difference | None, who: str = "held-out user") -> None:
        self.outcome, title = outcome, wording.change_title(change, self._selection.terms)
        if outcome:
            effect = formatting.outcome(outcome, "\n", who)
            self.show_message(f"{title}. {effect}", formatting.notice_kind(outcome))
        else:
            self.show_message(f"{title}.\nThe interview is the same as before.")

    def _score(self, change: Change) -> None:
        selection, edit, data = self._selection, change.edit, self._selection.workspace.model_data
        assert data
        title = wording.change_title(change, selection.terms)
        self.test_button.setVisible(change is selection.workspace.testable_change)
        self.show_message(f"{title}.\nScoring it on held-out users…")
        if edit:
            selection.jump_to_edit(edit)

        def score(monitor: Monitor) -> Difference | None:
            # Scoring holds the GIL, so wait until the new tree has been painted.
            monitor.cancelled.wait(_PAINTING_SECONDS)
            return edit_outcome(change.before, change.after, data, edit, monitor)

        show = partial(self._show, change)
        selection.workspace.jobs.start("Scoring the edit", score, show, key=id(self), quiet=True)
