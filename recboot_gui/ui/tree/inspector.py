"""The panel beside the drawing: the selected node, or pages about the whole tree."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QTabBar

from recboot_gui.inspection.layout import is_group
from recboot_gui.trees.edits import Action
from recboot_gui.ui import text
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.candidates_page import CandidatesPage
from recboot_gui.ui.tree.compare_page import ComparePage
from recboot_gui.ui.tree.controls import panel, stack
from recboot_gui.ui.tree.editing import EditActions
from recboot_gui.ui.tree.edits_page import EditsPage
from recboot_gui.ui.tree.predictions_page import PredictionsPage
from recboot_gui.ui.tree.problems_page import ProblemsPage
from recboot_gui.ui.tree.replay_page import ReplayPage
from recboot_gui.ui.tree.scene import EDIT_ICONS
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.tree.summary_page import SummaryPage
from recboot_gui.ui.widgets import Card, Segmented, button, column, heading, row

NODE, PROBLEMS, REPLAY, COMPARE, EDITS = range(5)
SUMMARY, CANDIDATES, PREDICTIONS = range(3)

_SECTIONS = ("Node", "Problems", "Replay", "Compare", "Edits")
NARROW = 440
_PAGE_WIDTHS = {CANDIDATES: 660}
_SECTION_WIDTHS = {PROBLEMS: 600, COMPARE: 600}


class Inspector(Card):
    """Holds the pages, and the buttons that edit the selected node.

    `section`, which switches between the pages, is not in this widget's layout. The tab places it
    in its top bar, so that it stays in place when the inspector's width changes.
    """

    page_changed = Signal()

    def __init__(self, selection: Selection, actions: EditActions) -> None:
        super().__init__()
        self._selection, self._actions = selection, actions
        self.setMinimumWidth(NARROW - 30)
        self.title = heading("", 1.25)
        self.title.setWordWrap(True)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        for name in ("Summary", "Candidates", "Predictions"):
            self.tabs.addTab(name)
        self.buttons = {
            kind: button("", action.trigger, icon=EDIT_ICONS[kind], role="flat")
            for kind, action in actions.by_kind.items()
        }
        self._button_bar = panel(row(*self.buttons.values(), spacing=0))
        self._node_pages = stack()
        self._node_layout = column(column(self.title, self.tabs, spacing=0), self._node_pages)
        self.section = Segmented("Inspect", _SECTIONS)
        self._sections = stack(panel(self._node_layout), selector=self.section)
        for each in (self._node_pages, self._sections):
            # Otherwise the widest page would set the minimum width of them all.
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.section.buttons[PROBLEMS].setToolTip("The number counts those beyond chance")
        self.body.addWidget(self._sections)
        self.body.setContentsMargins(12, 12, 12, 8)

        self.tabs.currentChanged.connect(self._node_pages.setCurrentIndex)
        self.section.changed.connect(self._on_page_changed)
        self.tabs.currentChanged.connect(self._on_page_changed)

    def assemble(self) -> Iterator[None]:
        """Build the pages, yielding between them so that the window stays responsive."""
        selection = self._selection
        self.summary = SummaryPage(selection)
        self._node_pages.addWidget(self.summary)
        yield
        self.candidates = CandidatesPage(selection)
        self._node_pages.addWidget(self.candidates)
        yield
        self.predictions = PredictionsPage(selection)
        self._node_pages.addWidget(self.predictions)
        self._node_layout.addWidget(self._button_bar)  # After the pages, for the tab order.
        yield
        self.replay = ReplayPage(selection)
        yield
        self.compare = ComparePage(selection)
        yield
        self.problems, self.edits = ProblemsPage(selection), EditsPage(selection)
        for page in (self.problems, self.replay, self.compare, self.edits):
            self._sections.addWidget(page)
        self.problems.found.connect(self._count_problems)
        self._actions.replace_requested.connect(self._offer_candidates)
        self._actions.changed.connect(self._refresh)

    @property
    def wanted_width(self) -> int:
        """The width in pixels that suits the current page, at the usual size of text."""
        if self.section.index() == NODE:
            return _PAGE_WIDTHS.get(self.tabs.currentIndex(), NARROW)
        return _SECTION_WIDTHS.get(self.section.index(), NARROW)

    @property
    def edit_buttons(self) -> list[QPushButton]:
        """The buttons that start an edit, and so are disabled while it runs."""
        direct = [each for kind, each in self.buttons.items() if kind is not Action.ASK]
        page = self.candidates
        return [
            *direct,
            page.ask_button,
            page.ban_button,
            self.predictions.hide_button,
            self.edits.lift_button,
        ]

    def _on_page_changed(self) -> None:
        self._button_bar.setVisible(self.tabs.currentIndex() == SUMMARY)
        self.page_changed.emit()

    def _offer_candidates(self) -> None:
        self.section.set_index(NODE)
        self.tabs.setCurrentIndex(CANDIDATES)
        self.candidates.search.setFocus()

    def _count_problems(self, nodes: list[int]) -> None:
        self._count(PROBLEMS, len(nodes))

    def _count(self, section: int, count: int) -> None:
        self.section.buttons[section].setText(_SECTIONS[section] + f" ({count})" * bool(count))

    def _refresh(self) -> None:
        selection = self._selection
        if not (model := selection.model):
            return
        tree, terms, node = selection.tree, selection.terms, selection.node
        group = f"{terms.step_into(tree, node)} · " if is_group(tree, node) else ""
        self.title.setText(group + wording.node_title(tree, terms, node))
        self._count(EDITS, len(model.edits))
        unwanted = Action.PRUNE if selection.tree.is_leaf(selection.node) else Action.GROW
        for kind, action in self._actions.by_kind.items():
            self.buttons[kind].setText(action.iconText())
            tip = action.statusTip() or action.text().replace("&&", "&")
            self.buttons[kind].setToolTip(text.tooltip(tip))
            self.buttons[kind].setEnabled(action.isEnabled())
            self.buttons[kind].setVisible(kind is not unwanted)
