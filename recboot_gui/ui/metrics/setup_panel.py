"""The panel in which the strategies and options of a comparison are chosen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from recboot_gui.core.settings import specs
from recboot_gui.evaluation.naming import model_strategy_name
from recboot_gui.evaluation.notes import OBSTACLES
from recboot_gui.evaluation.options import QUICK, Options
from recboot_gui.evaluation.paper_experiments import claims_of
from recboot_gui.evaluation.plan import NO_TIMES, why_not_scored
from recboot_gui.evaluation.strategies import CURRENT, USUAL, known_strategies, strategy_called
from recboot_gui.evaluation.strategy import Kind, Strategy
from recboot_gui.project.project import Project
from recboot_gui.ui import text, theme
from recboot_gui.ui.setting_field import ChoiceField, SettingsForm
from recboot_gui.ui.widgets import Card

_NAME = Qt.ItemDataRole.UserRole
_IDENTITY = Qt.ItemDataRole.UserRole + 1  # Stays the same when models are renumbered.
_WIDTH_IN_LETTERS = 40
_STATES = (Qt.CheckState.Unchecked, Qt.CheckState.Checked)


class SetupPanel(Card):
    def __init__(self) -> None:
        super().__init__()
        self.strategies = QTreeWidget()
        self.strategies.setHeaderHidden(True)
        self.strategies.setIndentation(14)
        self.strategies.setAccessibleName("Strategies to compare")
        self.strategies.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._models = self._group("This project's models")
        self._variants = self._group("Ways of answering")
        self._methods, self._lists = self._group(""), self._group("")
        self._built_in = known_strategies()
        ticked = {own.name for name in USUAL if (own := strategy_called(name))}
        for name, each in self._built_in.items():
            _add_item(self._group_of(each), name, name, each.label, each.about, name in ticked)
        self._lists.setFlags(self._lists.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        self._methods.setExpanded(False)
        self._lists.setExpanded(False)
        self.strategies.itemChanged.connect(self._count_ticks)
        self._count_ticks()
        self.body.setContentsMargins(12, 12, 12, 12)
        self.body.addWidget(self.strategies, 1)
        shown = {name: spec for name, spec in specs(Options).items() if name != "variety"}
        self.form = SettingsForm.of(shown, QUICK)
        self.body.addWidget(self.form)
        self.setFixedWidth(_WIDTH_IN_LETTERS * self.fontMetrics().averageCharWidth() + 24)

    def names(self) -> list[str]:
        """Return the names of the ticked strategies."""
        return [item.data(0, _NAME) for item in self._items() if _is_ticked(item)]

    def options(self) -> Options:
        """Return the chosen options. Raises SettingError, naming the field, if one is invalid."""
        return Options(**self.form.values())

    def item(self, name: str) -> QTreeWidgetItem:
        return next(item for item in self._items() if item.data(0, _NAME) == name)

    def show_data(self, project: Project) -> None:
        """Offer the strategies that suit the project's data, and its saved comparison's options."""
        if project.comparison and not claims_of(project.comparison):
            for name, field in self.form.fields.items():
                field.set_value(getattr(project.comparison.options, name))
        scoring, spec = self.form.fields["scoring"], specs(Options)["scoring"]
        assert isinstance(scoring, ChoiceField)
        timed = project.ratings.times is not None
        if not timed:
            scoring.set_value(Options().scoring)
        scoring.setEnabled(timed)
        scoring.editor.setToolTip(text.tooltip(spec.help if timed else NO_TIMES))
        for name, each in self._built_in.items():
            self.item(name).setHidden(each.needs_ratings and not project.ratings.graded)
        self._count_ticks()

    def show_models(self, project: Project) -> None:
        """List the project's models, keeping their ticks. Any that cannot be scored is disabled."""
        before = {item.data(0, _IDENTITY): _is_ticked(item) for item in self._models.takeChildren()}
        if project.current is not None:
            about = project.model_name(project.current)
            label = f"Current (Model {project.current + 1})"
            _add_item(self._models, CURRENT, CURRENT, label, about, before.get(CURRENT, True))
        for index, model in enumerate(project.models):
            if index == project.current:
                continue
            about, identity = project.model_name(index), model.fingerprint
            obstacle = OBSTACLES.get(why_not_scored(project.data, model, repeats=1) or "")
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

    def _count_ticks(self) -> None:
        for group, title in ((self._methods, "Methods"), (self._lists, "Fixed lists")):
            offered = [
                each for each in self._items() if each.parent() is group and not each.isHidden()
            ]
            group.setText(0, f"{title} ({sum(map(_is_ticked, offered))} of {len(offered)})")

    def _group_of(self, strategy: Strategy) -> QTreeWidgetItem:
        groups = {Kind.ADAPTIVE: self._methods, Kind.FIXED: self._lists, Kind.BARE: self._lists}
        if strategy.is_way_of_answering:
            return self._variants
        return groups.get(strategy.kind, self.strategies.invisibleRootItem())

    def _items(self) -> list[QTreeWidgetItem]:
        everything = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        return [item for item in self.strategies.findItems("", everything) if item.data(0, _NAME)]

    def _group(self, title: str) -> QTreeWidgetItem:
        group = QTreeWidgetItem(self.strategies, [title])
        group.setFont(0, theme.font(bold=True))
        group.setExpanded(True)
        return group


def _add_item(
    parent: QTreeWidgetItem, name: str, identity: str, label: str, about: str, ticked: bool
) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [label])
    item.setData(0, _NAME, name)
    item.setData(0, _IDENTITY, identity)
    item.setToolTip(0, text.tooltip(about))
    item.setCheckState(0, _STATES[ticked])
    return item


def _is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(0) == Qt.CheckState.Checked and not item.isHidden()
