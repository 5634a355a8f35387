"""Train…: a field for every setting that the chosen method reads, built from their specs."""

from dataclasses import asdict
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec, specs
from recboot_gui.data.split import Split
from recboot_gui.project.project import Project
from recboot_gui.trees.settings import Settings
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.number_field import NumberField
from recboot_gui.ui.widgets import STRETCH, Notice, button, column, row

_SPECS = specs(Settings) | specs(Split)
_WIDTH, _FOLDED, _TALLEST = 820, 480, 640
_LABEL_WIDTH = 170


class TrainDialog(DialogFrame):
    def __init__(self, parent: QWidget | None, project: Project) -> None:
        super().__init__(parent, "Train a model", "Train")
        self._project = project
        self.fields = {name: self._field(spec) for name, spec in _SPECS.items()}
        self._rows: dict[str, tuple[QLabel, QWidget, QLabel]] = {}
        self.advanced = self._grid(advanced=True)
        self.advanced_button = button("Advanced", role="flat", icon="chevron-right")
        self.advanced_button.setCheckable(True)
        self.advanced_button.toggled.connect(self._unfold)
        self._form = QWidget()
        main = self._grid(advanced=False)
        self._form.setLayout(
            column(main, row(self.advanced_button, STRETCH), self.advanced, STRETCH)
        )
        self.notice = Notice()
        self.defaults_button = button(
            "Restore defaults", lambda: self._fill(Settings(), Split()), role="flat"
        )
        self.lay_out(scrolling(self._form), self.notice, beside_buttons=self.defaults_button)
        self._fill(project.settings, project.data.split)
        for field in self.fields.values():
            signal = field.changed if isinstance(field, NumberField) else field.currentIndexChanged
            signal.connect(self._review)
        self._review()
        self._unfold(False)
        self.fields["preset"].setFocus()

    def choices(self) -> tuple[Settings, Split]:
        """Raise SettingError, naming the field, if one of them cannot be used."""
        values = {
            name: spec.checked(f"“{spec.label}”", self._value(name))
            for name, spec in _SPECS.items()
            if self._is_read(spec)
        }
        split = Split(**{name: values.pop(name) for name in specs(Split)})
        try:
            return Settings(**values), split
        except SettingError as error:  # It names the fields as code does.
            words = str(error)
            for name in sorted(_SPECS, key=len, reverse=True):
                words = words.replace(f"{name} (", f"“{_SPECS[name].label}” (")
            raise SettingError(words) from error

    def _field(self, spec: Spec) -> QComboBox | NumberField:
        if spec.choices:
            choice = QComboBox()
            choice.setAccessibleName(spec.label)
            choice.addItems(list(spec.choices))
            return choice
        step = 0.05 if spec.kind is float and spec.high <= 1 else 1
        number = NumberField(spec.label, spec.low, spec.high, step)
        number.set_placeholder("not set" if spec.optional else "")
        return number

    def _grid(self, advanced: bool) -> QWidget:
        box = QWidget()
        grid = QGridLayout(box)
        grid.setHorizontalSpacing(theme.MARGIN)
        grid.setVerticalSpacing(6)
        grid.setContentsMargins(0, 0, theme.SPACING, 0)
        grid.setColumnMinimumWidth(0, _LABEL_WIDTH)
        grid.setColumnStretch(2, 1)
        for name, spec in _SPECS.items():
            if spec.advanced == advanced:
                label, field = text.label(spec.label), self.fields[name]
                label.setBuddy(field)
                field.setAccessibleDescription(spec.help)
                self._rows[name] = label, field, text.label(spec.help, "muted", wrap=True)
                line = grid.rowCount()
                for place, widget in enumerate(self._rows[name]):
                    grid.addWidget(widget, line, place)
                grid.setAlignment(field, Qt.AlignmentFlag.AlignVCenter)
        return box

    def _value(self, name: str) -> Any:
        field = self.fields[name]
        if isinstance(field, QComboBox):
            return field.currentText()
        value = field.value()
        return "" if value is None and not _SPECS[name].optional else value

    def _is_read(self, spec: Spec) -> bool:
        return spec.applies_to(self._value("preset"))

    def _fill(self, settings: Settings, split: Split) -> None:
        for name, value in (asdict(settings) | asdict(split)).items():
            field = self.fields[name]
            if isinstance(field, QComboBox):
                field.setCurrentText(value)
            else:
                field.set_value(value)

    def _review(self) -> None:
        for name, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(self._is_read(_SPECS[name]))
        try:
            settings, split = self.choices()
        except SettingError as error:
            self.notice.show_message(str(error), "bad")
            self.accept_button.setEnabled(False)
            return
        self.accept_button.setEnabled(True)
        questions = text.count(settings.depth * settings.trees, "question")
        users = text.count(self._project.ratings.n_users, "user")
        share = text.percent(1 - split.holdout)
        plan = f"The interview will ask up to {questions}, learned from {share} of the {users}."
        if split.holdout == 0:
            self.notice.show_message(f"{plan} Nobody is left to test it on.", "warning")
        elif self._project.models and split != self._project.data.split:
            warning = "Earlier models hold out other users, so they cannot be compared with it."
            self.notice.show_message(f"{plan} {warning}", "warning")
        else:
            self.notice.show_message(plan)

    def _unfold(self, on: bool) -> None:
        self.advanced.setVisible(on)
        self.advanced_button.setIcon(icons.icon(f"chevron-{'down' if on else 'right'}", "accent"))
        self.fit(_WIDTH, _TALLEST if on else _FOLDED)
