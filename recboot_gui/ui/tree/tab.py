"""The Tree tab: the drawing and the inspector side by side, and what they add to the menus."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from recboot_gui.core.progress import Monitor
from recboot_gui.questions.evidence import Evidence
from recboot_gui.storage.tree_export import export_tree
from recboot_gui.ui import dialogs, icons, images, theme
from recboot_gui.ui.tree.browser import Browser
from recboot_gui.ui.tree.controls import stretched
from recboot_gui.ui.tree.editing import EditActions, OutcomeNotice
from recboot_gui.ui.tree.inspector import NARROW, Inspector
from recboot_gui.ui.tree.picture import save_scene
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import EmptyState, column, row, tool_button
from recboot_gui.ui.workspace import Workspace

_MOST_FOR_INSPECTOR = 0.65  # Of the width, unless the splitter is dragged.


class _Splitter(QSplitter):
    """A splitter that saves the sizes that it had before a wide inspector page was opened.

    The next start opens on the narrow summary page, which a wide page's sizes would not suit.
    """

    narrow: QByteArray | None = None  # Set while a wide page is open.

    def saveState(self) -> QByteArray:
        return self.narrow or super().saveState()


class TreeTab(QStackedWidget):
    """Shows the drawing and the inspector, or an empty state while there is no tree.

    It cannot be shown until `assemble` has run to its end.
    """

    train_requested = Signal()
    open_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._visitor: Evidence | None = None
        self._traced: Evidence | None = None
        self._text_size = theme.text_size()

    def assemble(self) -> Iterator[None]:
        """Build the tab, yielding between parts so that the window stays responsive.

        Containers are built before their contents, because Qt restyles everything in a widget
        whenever that widget gets a parent.
        """
        workspace = self._workspace
        self.selection = Selection(workspace, self)
        self.empty = EmptyState("tree", "", "Open", self._get_started)
        self._content, self._splitter = QWidget(), _Splitter(childrenCollapsible=False)
        self.addWidget(self.empty)
        self.addWidget(self._content)
        self.browser = Browser(self.selection)
        yield
        self.edit_actions = EditActions(self.selection, self)
        self.inspector = Inspector(self.selection, self.edit_actions)
        self._width = self.inspector.wanted_width
        self.inspector_action = QAction("Inspector", self, checkable=True, checked=True)
        self.inspector_action.setShortcut(QKeySequence("Ctrl+B"))
        self.addAction(self.inspector_action)
        self.inspector_button = tool_button("chevron-right", "", self.inspector_action.trigger)
        bar = row(self.browser.controls, self.inspector.section, self.inspector_button)
        bar.setStretch(0, 1)
        content = stretched(column(bar, self._splitter, margin=theme.SPACING), {1: 1})
        self._content.setLayout(content)
        self._splitter.addWidget(self.browser)
        self._splitter.addWidget(self.inspector)
        self._splitter.setStretchFactor(0, 1)
        self._splitter.setSizes([theme.scaled(self._width)] * 2)
        yield
        yield from self.inspector.assemble()
        self.notice = OutcomeNotice(self.selection)
        content.addWidget(self.notice)

        browser, add, icon = self.browser, self.addAction, icons.icon
        find_keys = QKeySequence(QKeySequence.StandardKey.Find)
        self.menu_actions: dict[str, list[QAction]] = {
            "Export": [
                add(icon("export"), "Tree view as a picture…", self._export_picture),
                add(icon("tree"), "Tree as GraphML or JSON…", self._export_graph),
            ],
            "Edit": list(self.edit_actions.by_kind.values()),
            "View": [
                add(
                    icon("search"),
                    "Find in the tree",
                    find_keys,
                    lambda: browser.find_box.setFocus(),
                ),
                add(
                    icon("fit"),
                    "Fit the tree to the window",
                    QKeySequence("Ctrl+0"),
                    browser.canvas.fit,
                ),
                add(icon("focus"), "Only this subtree, or the whole tree", browser.toggle_focus),
                add(icon("overview"), "Overview, or the drawing", browser.overview_button.toggle),
                self.inspector_action,
            ],
        }

        browser.navigator.changed.connect(self._refresh)
        browser.canvas.menu_requested.connect(self._show_menu)
        for each in self.inspector.edit_buttons:  # A disabled button would lose the focus.
            each.clicked.connect(lambda: browser.canvas.setFocus())
        self.inspector_action.toggled.connect(self._refresh)
        self.edit_actions.replace_requested.connect(lambda: self.inspector_action.setChecked(True))
        self.inspector.page_changed.connect(self._fit_inspector_to_page)
        self.inspector.problems.found.connect(browser.navigator.mark_problems)
        self.inspector.replay.traced.connect(self._follow_trace)
        self.inspector.compare.compared.connect(browser.navigator.mark_diff)
        theme.changed.connect(self._follow_text_size)
        workspace.state_changed.connect(self._refresh)
        workspace.visitor_moved.connect(self._follow_visitor)
        workspace.data_changed.connect(self._follow_visitor)
        # The tab comes forward for this, and the canvas has its size once the event loop has run.
        workspace.path_requested.connect(lambda: QTimer.singleShot(0, self, self._show_visitor))
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.browser.navigator.visitors.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # After a resize while hidden, the splitter learns its width only after this event.
        QTimer.singleShot(0, self, self._leave_room_to_draw)

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        workspace, growing = self._workspace, self.browser.navigator.partial_tree is not None
        ready = workspace.model is not None and not growing
        self.setCurrentWidget(self._content if ready or growing else self.empty)
        inspecting = self.inspector_action.isChecked()
        for part in (self.inspector, self.inspector.section):
            part.setEnabled(ready)
            part.setVisible(workspace.model is not None and inspecting)
        for control in (self.browser.controls, self.inspector_button):
            control.setVisible(workspace.model is not None)
        self._label_inspector_button(inspecting)
        self.edit_actions.refresh()
        for action in self.menu_actions["Export"]:
            action.setEnabled(ready)
        for action in self.menu_actions["View"]:
            action.setEnabled(ready and self.isVisible())
        sentence, offer = "Open some ratings, and their tree of questions appears here.", "Open…"
        if workspace.busy:
            sentence, offer = "Training. The tree appears here as it grows.", ""
        elif workspace.project:
            sentence, offer = "These ratings have no tree yet.", "Train…"
        self.empty.sentence.setText(sentence)
        self.empty.button.setText(offer)
        self.empty.button.setVisible(bool(offer))

    def _label_inspector_button(self, inspecting: bool) -> None:
        button, name = self.inspector_button, f"{'Hide' if inspecting else 'Show'} the inspector"
        keys = self.inspector_action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button.setIcon(icons.icon("chevron-right" if inspecting else "chevron-left"))
        button.setAccessibleName(name)
        button.setToolTip(f"{name} ({keys})")

    def _get_started(self) -> None:
        (self.train_requested if self._workspace.project else self.open_requested).emit()

    def _fit_inspector_to_page(self) -> None:
        if self._width != self.inspector.wanted_width:
            self._width = self.inspector.wanted_width
            wide, canvas = self._width != NARROW, self.browser.canvas
            self._splitter.narrow = self._splitter.saveState() if wide else None
            # The drawing only pans, both when it lends its room and when it gets it back.
            canvas.keeps_scale |= wide
            self._set_inspector_width()
            canvas.keeps_scale = wide

    def _follow_text_size(self) -> None:
        if self._text_size != theme.text_size():
            self._text_size = theme.text_size()
            self._set_inspector_width()

    def _leave_room_to_draw(self) -> None:
        """Narrow the inspector if a smaller window has left the drawing too little room."""
        if self.inspector.width() > max(self._capped_width(), self.width() // 2):
            self._set_inspector_width()

    def _capped_width(self) -> int:
        return min(
            theme.scaled(self._width), round(sum(self._splitter.sizes()) * _MOST_FOR_INSPECTOR)
        )

    def _set_inspector_width(self) -> None:
        width = self._capped_width()
        self._splitter.setSizes([sum(self._splitter.sizes()) - width, width])

    def _show_menu(self, where: QPoint) -> None:
        menu = QMenu(self)
        menu.addActions(self.menu_actions["Edit"])
        menu.addSeparator()
        menu.addActions(self.menu_actions["View"][1:])
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(where)

    def _follow_visitor(self, evidence: Evidence | None = None) -> None:
        self._visitor = evidence
        self._show_visitor()

    def _show_visitor(self) -> None:
        """Highlight the visitor's path, or else the replayed one. Only a drawing that is being
        watched follows it: a hidden one is found as it was left.
        """
        evidence = self._traced if self._visitor is None else self._visitor
        self.browser.navigator.highlight_path(evidence, follow=self.isVisible())

    def _follow_trace(self, evidence: Evidence | None) -> None:
        if evidence != self._traced:
            self._traced = evidence
            self.browser.navigator.highlight_path(evidence or self._visitor)

    def _export_picture(self) -> None:
        path = dialogs.pick_save_path(self, "Export the tree view", "tree.png", images.FILTERS)
        if path and (scene := self.browser.canvas.scene):
            self._export(path, lambda monitor: save_scene(scene, path, monitor))

    def _export_graph(self) -> None:
        filters = "GraphML (*.graphml);;JSON (*.json)"
        path = dialogs.pick_save_path(self, "Export the tree", "tree.graphml", filters)
        model, index = self.selection.model, self.selection.index
        if path and model:
            self._export(path, lambda _: export_tree(model, index, path))

    def _export(self, path: Path, write: Callable[[Monitor], None]) -> None:
        status = self._workspace.status_message
        self._workspace.jobs.start(
            "Exporting the tree", write, lambda _: status.emit(f"Wrote {path.name}.")
        )
