"""The panel beside the drawing: the selected node, or pages about the whole tree."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QTabBar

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
_PAGE_WIDTHS = {CANDIDATES: 1000, PREDICTIONS: 560}
_SECTION_WIDTHS = {PROBLEMS: 600, REPLAY: 730, COMPARE: 600}


class Inspector(Card):
    """`section` is for the owner to place, so that it stays put as the width changes."""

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
        self.section.setMinimumWidth(NARROW)
        self.section.buttons[PROBLEMS].setToolTip("The number counts those beyond chance")
        self.body.addWidget(self._sections)
        self.body.setContentsMargins(12, 12, 12, 8)

        self.tabs.currentChanged.connect(self._node_pages.setCurrentIndex)
        self.section.changed.connect(self._turned)
        self.tabs.currentChanged.connect(self._turned)

    def assemble(self) -> Iterator[None]:
        """Add the pages, one at each step."""
        selection = self._selection
        self.summary = SummaryPage(selection)
        yield
        self.candidates = CandidatesPage(selection)
        yield
        self.predictions = PredictionsPage(selection)
        for node_page in (self.summary, self.candidates, self.predictions):
            self._node_pages.addWidget(node_page)
        self._node_layout.addWidget(self._button_bar)  # Only now, to follow them in tab order.
        yield
        self.replay = ReplayPage(selection)
        yield
        self.compare = ComparePage(selection)
        yield
        self.problems, self.edits = ProblemsPage(selection), EditsPage(selection)
        for page in (self.problems, self.replay, self.compare, self.edits):
            self._sections.addWidget(page)
        self.problems.found.connect(self._count_problems)
        self._actions.choice_wanted.connect(self._offer_candidates)
        self._actions.changed.connect(self._refresh)

    @property
    def wanted_width(self) -> int:
        if self.section.index() == NODE:
            return _PAGE_WIDTHS.get(self.tabs.currentIndex(), NARROW)
        return _SECTION_WIDTHS.get(self.section.index(), NARROW)

    @property
    def edit_buttons(self) -> list[QPushButton]:
        """Those that start an edit, and are disabled while it runs."""
        direct = [each for kind, each in self.buttons.items() if kind is not Action.ASK]
        page = self.candidates
        return [
            *direct,
            page.ask_button,
            page.ban_button,
            self.predictions.hide_button,
            self.edits.lift_button,
        ]

    def _turned(self) -> None:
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
        self.title.setText(wording.node_title(selection.tree, selection.terms, selection.node))
        self._count(EDITS, len(model.edits))
        unwanted = Action.PRUNE if selection.tree.is_leaf(selection.node) else Action.GROW
        for kind, action in self._actions.by_kind.items():
            self.buttons[kind].setText(action.iconText())
            self.buttons[kind].setToolTip(text.tooltip(action.text().replace("&&", "&")))
            self.buttons[kind].setEnabled(action.isEnabled())
            self.buttons[kind].setVisible(kind is not unwanted)
