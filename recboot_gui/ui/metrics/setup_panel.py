"""What to compare, and how."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox, QGridLayout, QSpinBox, QTreeWidget, QTreeWidgetItem

from recboot_gui.core.settings import specs
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import NO_TIMES, why_not_scored
from recboot_gui.evaluation.strategies import (
    CURRENT,
    STRATEGIES,
    USUAL,
    Kind,
    model_strategy_name,
)
from recboot_gui.project.project import Project
from recboot_gui.ui import text, theme
from recboot_gui.ui.widgets import Card, button

_NAME = Qt.ItemDataRole.UserRole
_IDENTITY = Qt.ItemDataRole.UserRole + 1  # Outlasts the renumbering when a model is removed.
_WIDTH_IN_LETTERS = 36


class SetupPanel(Card):
    def __init__(self) -> None:
        super().__init__()
        self.compare_button = button("Compare", icon="play", role="primary")
        self.compare_button.setFont(theme.font(1.15, bold=True))
        self.strategies = QTreeWidget()
        self.strategies.setHeaderHidden(True)
        self.strategies.setIndentation(14)
        self.strategies.setAccessibleName("Strategies to compare")
        self.strategies.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._models = self._group("This project's models")
        groups = {Kind.ADAPTIVE: self._group("Trees"), Kind.FIXED: self._group("Fixed lists")}
        for each in STRATEGIES.values():
            parent = groups.get(each.kind, self.strategies.invisibleRootItem())
            _add_item(parent, each.name, each.name, each.label, each.about, each.name in USUAL)
        self._lists = groups[Kind.FIXED]
        self._lists.setFlags(self._lists.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        self._lists.setCheckState(0, Qt.CheckState.Checked)
        self._lists.setExpanded(False)
        self.strategies.itemChanged.connect(self._count_lists)
        self._count_lists()
        self.body.setContentsMargins(12, 12, 12, 12)
        self.body.addWidget(self.compare_button)
        self.body.addWidget(self.strategies, 1)
        self.body.addLayout(self._build_form())
        self.setFixedWidth(_WIDTH_IN_LETTERS * self.fontMetrics().averageCharWidth() + 24)

    def names(self) -> list[str]:
        return [item.data(0, _NAME) for item in self._items() if _is_ticked(item)]

    def options(self) -> Options:
        numbers = {name: box.value() for name, box in self.numbers.items()}
        return Options(scoring=self.scoring.currentData(), **numbers)

    def item(self, name: str) -> QTreeWidgetItem:
        return next(item for item in self._items() if item.data(0, _NAME) == name)

    def show_data(self, project: Project) -> None:
        """Take up the options of the project's saved comparison, where it has one."""
        options = project.comparison.options if project.comparison else self.options()
        for name, box in self.numbers.items():
            box.setValue(getattr(options, name))
        timed = project.ratings.times is not None
        choices = self.scoring.model()
        assert isinstance(choices, QStandardItemModel)
        choices.item(1).setEnabled(timed)
        choices.item(1).setText("Latest 25%" if timed else "Latest: no dates")
        self.scoring.setCurrentIndex(self.scoring.findData(options.scoring) if timed else 0)
        self.scoring.setToolTip(text.tooltip(specs(Options)["scoring"].help if timed else NO_TIMES))

    def show_models(self, project: Project) -> None:
        before = {item.data(0, _IDENTITY): _is_ticked(item) for item in self._models.takeChildren()}
        if project.current is not None:
            about = project.model_name(project.current)
            label = f"Current (Model {project.current + 1})"
            _add_item(self._models, CURRENT, CURRENT, label, about, before.get(CURRENT, True))
        for index, model in enumerate(project.models):
            if index == project.current:
                continue
            about, identity = project.model_name(index), model.fingerprint
            obstacle = why_not_scored(project, model, repeats=1)
            item = _add_item(
                self._models,
                model_strategy_name(index),
                identity,
                about,
                f"{about} cannot be scored: {obstacle}." if obstacle else about,
                before.get(identity, False) and not obstacle,
            )
            if obstacle:
                item.setDisabled(True)
                item.setData(0, Qt.ItemDataRole.CheckStateRole, None)
        self._models.setHidden(not project.models)

    def _count_lists(self) -> None:
        ticked = sum(item.parent() is self._lists for item in self._items() if _is_ticked(item))
        self._lists.setText(0, f"Fixed lists ({ticked} of {self._lists.childCount()})")

    def _items(self) -> list[QTreeWidgetItem]:
        everything = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        return [item for item in self.strategies.findItems("", everything) if item.data(0, _NAME)]

    def _group(self, title: str) -> QTreeWidgetItem:
        group = QTreeWidgetItem(self.strategies, [title])
        group.setFont(0, theme.font(bold=True))
        group.setExpanded(True)
        return group

    def _build_form(self) -> QGridLayout:
        form, known = QGridLayout(), specs(Options)
        form.setVerticalSpacing(6)
        form.setColumnStretch(1, 1)
        self.scoring = QComboBox()
        for choice in known["scoring"].choices:
            self.scoring.addItem(f"{choice.capitalize()} 25%", choice)
        self.numbers = {
            name: QSpinBox(minimum=int(spec.low), maximum=int(spec.high))
            for name, spec in known.items()
            if not spec.choices
        }
        for name, box in self.numbers.items():
            box.setValue(getattr(Options(), name))
        for place, (name, control) in enumerate({"scoring": self.scoring, **self.numbers}.items()):
            control.setAccessibleName(known[name].label)
            control.setToolTip(text.tooltip(known[name].help))
            form.addWidget(text.label(known[name].label), place, 0)
            form.addWidget(control, place, 1)
        return form


def _add_item(
    parent: QTreeWidgetItem, name: str, identity: str, label: str, about: str, ticked: bool
) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [label])
    item.setData(0, _NAME, name)
    item.setData(0, _IDENTITY, identity)
    item.setToolTip(0, text.tooltip(about))
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return item


def _is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(0) == Qt.CheckState.Checked
