"""The Train dialog. Its fields are generated from the specs of the chosen method's settings."""

from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec, specs
from recboot_gui.data.split import Split
from recboot_gui.project.project import Project
from recboot_gui.training.registry import METHODS, methods_for
from recboot_gui.trees.settings import Settings
from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.setting_field import ChoiceField, SettingField, field_for
from recboot_gui.ui.widgets import STRETCH, Notice, button, column, panel, row

_WIDTH, _HEIGHT, _EXPANDED_HEIGHT = 920, 480, 640
_LABEL_WIDTH, _FIELD_WIDTH = 170, 200
_NO_ATTRIBUTES = "This data has no table of users, with their age or the like, to ask from."


class TrainDialog(DialogFrame):
    def __init__(self, parent: QWidget | None, project: Project, settings: Settings) -> None:
        super().__init__(parent, "Train a model", "Train")
        self._project, self._settings_class = project, type(settings)
        self._method = ChoiceField(Spec("Method", "", str))
        self._method.set_value(settings.preset)
        self._method.set_choices(
            {each.settings.preset: each.label for each in methods_for(project.ratings)}
        )
        self._about = text.label("", "muted", wrap=True)
        self.fields: dict[str, SettingField] = {}
        self._main, self.advanced = panel(column()), panel(column())
        self.advanced_button = button("Advanced", role="flat", icon="chevron-right")
        self.advanced_button.setCheckable(True)
        self.advanced_button.toggled.connect(self._show_advanced)
        folding = row(self.advanced_button, STRETCH)
        method = _grid([(self._method, self._about)])
        form = panel(column(method, self._main, folding, self.advanced, STRETCH, spacing=6))
        self.notice = Notice()
        self.defaults_button = button("Restore defaults", lambda: self._build({}), role="flat")
        self.lay_out(scrolling(form), self.notice, beside_buttons=self.defaults_button)

        self._build(asdict(settings) | asdict(project.data.split))
        self._method.changed.connect(self._switch_method)
        self._show_advanced(False)
        self._method.setFocus()

    def choices(self) -> tuple[Settings, Split]:
        """Return the settings and split as entered, or raise a SettingError naming a bad field."""
        values = {name: self.fields[name].checked() for name in self._defaults()}
        split = Split(**{name: values.pop(name) for name in specs(Split)})
        try:
            return self._settings_class(**values), split
        except SettingError as error:  # Replace field names in the message with their labels.
            words = str(error)
            for name in sorted(values, key=len, reverse=True):
                words = words.replace(f"{name} (", f"“{self.fields[name].spec.label}” (")
            raise SettingError(words) from error

    def _defaults(self) -> dict[str, Any]:
        return asdict(self._settings_class()) | asdict(Split())

    def _switch_method(self) -> None:
        """Show another method's fields. Values that the user changed are kept; the rest reset."""
        values = {name: self.fields[name].value() for name in self._defaults()}
        changed = {n: v for n, v in values.items() if v != self._defaults()[n]}
        self._settings_class = METHODS[self._method.value()].settings
        self._build(changed)

    def _build(self, values: dict[str, Any]) -> None:
        """Replace all fields. A field that is not in `values` shows its default."""
        described, values = specs(self._settings_class) | specs(Split), self._defaults() | values
        fields = {name: self._field(name, spec, values[name]) for name, spec in described.items()}
        self.fields = {"preset": self._method, **fields}
        self._about.setText(METHODS[self._settings_class.preset].about)
        for box in (self._main, self.advanced):
            for old in box.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
                old.hide()
                old.deleteLater()
            own = [f for f in fields.values() if f.spec.advanced == (box is self.advanced)]
            rows = [(each, text.label(each.spec.help, "muted", wrap=True)) for each in own]
            box.layout().addWidget(_grid(rows))  # type: ignore[union-attr]
        main, rest = ([f.editor for f in fields.values() if f.spec.advanced == k] for k in (0, 1))
        for pair in pairwise([self._method.editor, *main, self.advanced_button, *rest]):
            self.setTabOrder(*pair)
        for field in fields.values():
            field.changed.connect(self._validate)
        self.ignore_wheel_in_fields()
        self._validate()

    def _field(self, name: str, spec: Spec, value: Any) -> SettingField:
        if name != "attributes":
            return field_for(spec, value)
        names = [each.name for each in self._project.ratings.attributes]
        about = "What the opening screen may ask about the person. Each can be skipped."
        return _CheckListField(replace(spec, help=about if names else _NO_ATTRIBUTES), names, value)

    def _validate(self) -> None:
        """Enable Train if the fields are valid, and show the error or a summary of the training."""
        try:
            settings, split = self.choices()
        except SettingError as error:
            self.notice.show_message(str(error), "bad")
            self.accept_button.setEnabled(False)
            return
        self.accept_button.setEnabled(True)
        questions = text.count(settings.questions, "question")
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

    def _show_advanced(self, on: bool) -> None:
        self.advanced.setVisible(on)
        self.advanced_button.setIcon(icons.icon(f"chevron-{'down' if on else 'right'}", "accent"))
        self.fit(_WIDTH, _EXPANDED_HEIGHT if on else _HEIGHT)


class _CheckListField(SettingField):
    """A check box for each name. The value is the checked names, joined by commas."""

    def __init__(self, spec: Spec, names: list[str], value: str) -> None:
        self.boxes = {name: QCheckBox(text.no_shortcut(name)) for name in names}
        holder = panel(column(*self.boxes.values() or [text.label("none", "muted")], spacing=4))
        super().__init__(spec, holder)
        for name, box in self.boxes.items():
            box.setChecked(name in map(str.strip, value.split(",")))
            box.toggled.connect(self.changed)

    def value(self) -> str:
        return ",".join(name for name, box in self.boxes.items() if box.isChecked())


def _grid(rows: list[tuple[SettingField, QLabel]]) -> QWidget:
    """Lay out a row for each field: its label, its editor and its help text."""
    box = QWidget()
    grid = QGridLayout(box)
    grid.setHorizontalSpacing(theme.MARGIN)
    grid.setVerticalSpacing(6)
    grid.setContentsMargins(0, 0, theme.SPACING, 0)
    grid.setColumnMinimumWidth(0, theme.scaled(_LABEL_WIDTH))
    grid.setColumnStretch(2, 1)
    for line, (field, about) in enumerate(rows):
        label = text.label(field.spec.label)
        label.setBuddy(field)
        field.setFixedWidth(theme.scaled(_FIELD_WIDTH))
        for place, widget in enumerate((label, field, about)):
            grid.addWidget(widget, line, place)
    return box
