"""Editor widgets generated from a setting's `Spec`, and a form that holds several of them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSizePolicy, QWidget

from recboot_gui.core.settings import Column, Folder, Range, Spec
from recboot_gui.ui import dialogs, text, theme
from recboot_gui.ui.number_field import NumberField
from recboot_gui.ui.widgets import row, tool_button


class SettingField(QWidget):
    """Base class of the editors. `editor` is the widget that takes the focus."""

    changed = Signal()

    def __init__(self, spec: Spec, *editors: QWidget) -> None:
        super().__init__()
        self.spec, self.editor = spec, editors[0]
        self.editor.setAccessibleName(spec.label)
        self.editor.setAccessibleDescription(spec.help)
        self.setToolTip(text.tooltip(spec.help))
        self.setFocusProxy(self.editor)
        self.setLayout(row(*editors, spacing=4))

    def value(self) -> Any:
        """Return what the user entered, unchecked. An optional field left empty is None."""
        raise NotImplementedError

    def checked(self) -> Any:
        """Return the value, or raise a SettingError that names the field by its label."""
        value = self.value()
        missing = value is None and not self.spec.optional
        return self.spec.checked(f"“{self.spec.label}”", "" if missing else value)

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_guess(self, guess: Any) -> None:
        """Show, as a placeholder, the value that will be used if this field is left empty."""

    def _placeholder(self, guess: object) -> str:
        usual = self.spec.hint or ("not set" if self.spec.optional else "")
        return f"{guess} (guessed)" if guess else usual


def field_for(spec: Spec, value: Any) -> SettingField:
    """Return the editor that suits a spec, showing `value`."""
    field: SettingField
    if spec.kind is bool and not spec.optional:
        field = _CheckBoxField(spec)
    elif spec.choices or spec.kind in (bool, Column):
        field = ChoiceField(spec)
    elif spec.kind in (int, float, Range):
        field = _NumericField(spec)
    else:
        field = _AliasField(spec) if spec.aliases else _TextField(spec)
    field.set_value(value)
    field.show_guess(None)
    return field


class SettingsForm(QWidget):
    """Labelled fields, one below the other, in the order given."""

    changed = Signal()

    def __init__(self, fields: Mapping[str, SettingField]) -> None:
        super().__init__()
        self.fields = dict(fields)
        self.rows = QFormLayout(self, horizontalSpacing=theme.SPACING, verticalSpacing=5)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setContentsMargins(0, 0, 0, 0)
        for field in self.fields.values():
            self.rows.addRow(text.no_shortcut(field.spec.label), field)
            field.changed.connect(self.changed)

    @classmethod
    def of(cls, specs: Mapping[str, Spec], settings: object) -> "SettingsForm":
        """Return a form with a field for each spec, filled from the attributes of `settings`."""
        return cls({name: field_for(spec, getattr(settings, name)) for name, spec in specs.items()})

    def values(self) -> dict[str, Any]:
        """Return the validated values by name, or raise a SettingError naming a bad field."""
        return {name: field.checked() for name, field in self.fields.items()}


class ChoiceField(SettingField):
    """A drop-down list of the spec's choices. `set_choices` replaces them."""

    def __init__(self, spec: Spec) -> None:
        self._box = _combo_box(editable=False)
        super().__init__(spec, self._box)
        self._labels: dict[Any, str] = {True: "Yes", False: "No"} if spec.kind is bool else {}
        self._labels |= spec.labels
        self._guess: Any = None
        self._box.currentIndexChanged.connect(self.changed)
        self._box.currentIndexChanged.connect(self._update_tooltip)

    def value(self) -> Any:
        return self._box.currentData()

    def set_value(self, value: Any) -> None:
        before = self.value()
        self._fill(value)
        if value != before:
            self.changed.emit()

    def set_choices(self, labels: Mapping[Any, str]) -> None:
        self._labels = dict(labels)
        self._fill(self.value())

    def show_guess(self, guess: Any) -> None:
        self._guess = guess
        self._fill(self.value())

    def _fill(self, chosen: Any) -> None:
        """Rebuild the list and select `chosen`, adding it if missing. No signal is emitted."""
        guess = self._guess if chosen is None else None
        guessed = None if guess is None else self._labels.get(guess, str(guess))
        entries = {None: self._placeholder(guessed)} if self.spec.optional else {}
        entries |= self._labels
        entries.setdefault(chosen, str(chosen))
        with QSignalBlocker(self._box):
            self._box.clear()
            for value, label in entries.items():
                self._box.addItem(label, value)
            self._box.setCurrentIndex(list(entries).index(chosen))
        self._update_tooltip()

    def _update_tooltip(self) -> None:
        self._box.setToolTip(text.tooltip(f"{self._box.currentText()}\n{self.spec.help}"))


class _CheckBoxField(SettingField):
    def __init__(self, spec: Spec) -> None:
        self._box = QCheckBox()
        super().__init__(spec, self._box)
        self._box.toggled.connect(self.changed)

    def value(self) -> bool:
        return self._box.isChecked()

    def set_value(self, value: bool) -> None:
        self._box.setChecked(value)


class _TextField(SettingField):
    """A line of text. A path also gets a button that opens a file or folder picker."""

    def __init__(self, spec: Spec) -> None:
        self._line = QLineEdit()
        if spec.longest:
            self._line.setMaxLength(spec.longest)
        self._picker_title = f"Choose the {spec.label.lower()}"
        is_path = spec.kind in (Path, Folder)
        browse = [tool_button("open", self._picker_title, self._browse)] if is_path else []
        super().__init__(spec, self._line, *browse)
        self._line.textChanged.connect(self.changed)

    def value(self) -> str | None:
        return self._line.text().strip() or (None if self.spec.optional else "")

    def set_value(self, value: object) -> None:
        self._line.setText("" if value is None else str(value))

    def show_guess(self, guess: Any) -> None:
        self._line.setPlaceholderText(self._placeholder(guess))

    def _browse(self) -> None:
        pick = dialogs.pick_folder if self.spec.kind is Folder else dialogs.pick_file
        if path := pick(self, self._picker_title):
            self.set_value(path)


class _AliasField(SettingField):
    """An editable combo box for a text whose common values have names, such as "tab"."""

    def __init__(self, spec: Spec) -> None:
        self._box = _combo_box(editable=True)
        self._line = cast(QLineEdit, self._box.lineEdit())
        # The completer would turn a typed "t" into "tab".
        self._line.setCompleter(None)  # type: ignore[arg-type]
        self._box.addItems(["", *spec.aliases])
        self._names = {value: name for name, value in spec.aliases.items()}
        super().__init__(spec, self._box)
        self._box.editTextChanged.connect(self.changed)

    def value(self) -> str | None:
        return self._box.currentText() or None

    def set_value(self, value: str | None) -> None:
        self._box.setEditText(self._names.get(value or "", value or ""))

    def show_guess(self, guess: Any) -> None:
        self._line.setPlaceholderText(self._placeholder(self._names.get(guess, guess)))


class _NumericField(SettingField):
    """One number, or both ends of a range. An end left empty takes its guessed value."""

    def __init__(self, spec: Spec) -> None:
        step = 0.05 if spec.kind is float and spec.high <= 1 else 1
        names = [spec.label, f"{spec.label}, upper end"][: 1 + (spec.kind is Range)]
        self._fields = [NumberField(name, spec.low, spec.high, step) for name in names]
        self._guesses = self._per_field(None)
        super().__init__(spec, *self._fields)
        for field in self._fields:
            field.setMinimumWidth(60)
            field.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            field.changed.connect(self.changed)

    def value(self) -> Any:
        typed = [field.value() for field in self._fields]
        if self.spec.kind is not Range or typed == [None, None]:
            return typed[0]
        pairs = zip(typed, self._guesses, strict=True)
        return tuple(guess if each is None else each for each, guess in pairs)

    def set_value(self, value: Any) -> None:
        for field, each in zip(self._fields, self._per_field(value), strict=True):
            field.set_value(each)

    def show_guess(self, guess: Any) -> None:
        self._guesses = self._per_field(guess)
        for field, each in zip(self._fields, self._guesses, strict=True):
            field.set_placeholder(self._placeholder(None) if each is None else f"{each:g}")

    def _per_field(self, value: Any) -> tuple[Any, ...]:
        return value if isinstance(value, tuple) else (value,) * len(self._fields)


def _combo_box(editable: bool) -> QComboBox:
    box = text.ElidedComboBox(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    # Entries from a file may be of any length, and must not widen the form.
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(8)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box
