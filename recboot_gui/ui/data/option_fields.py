"""An editor for each kind of import option. Left alone, each stands for the reader's guess."""

from dataclasses import Field
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSizePolicy, QWidget

from recboot_gui.data.reading import NONE, Preview
from recboot_gui.data.reading.options import LARGEST_RATING
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.number_field import NumberField
from recboot_gui.ui.widgets import row, tool_button

_OPTIONAL_COLUMNS = ("time", "title")


class OptionField(QWidget):
    changed = Signal()

    def __init__(self, option: Field[Any], *editors: QWidget) -> None:
        super().__init__()
        self.option = option
        self.editor = editors[0]
        self.editor.setAccessibleName(option.metadata["label"])
        self.setToolTip(text.tooltip(option.metadata["help"]))
        self.setFocusProxy(self.editor)
        self.setLayout(row(*editors, spacing=4))

    def value(self) -> Any:
        """Return what the user chose, unchecked, or None to leave it to the reader."""
        raise NotImplementedError

    def show_guess(self, seen: Preview) -> None:
        raise NotImplementedError


def field_for(option: Field[Any], value: Any) -> OptionField:
    kind = option.metadata["kind"]
    if kind in ("number", "count", "range"):
        return _Numbers(option, value)
    if kind in ("path", "value"):
        return _Line(option, value)
    return _Choice(option, value)


def _automatic(guess: object) -> str:
    return f"{guess} (guessed)" if guess else "Automatic"


class _Choice(OptionField):
    """A list. Separators and encodings can also be typed."""

    def __init__(self, option: Field[Any], value: Any) -> None:
        self._typed = bool(option.metadata["choices"])
        self._box = QComboBox(editable=self._typed, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().__init__(option, self._box)
        if line := self._box.lineEdit():
            # It would turn a typed "t" into "tab".
            line.setCompleter(None)  # type: ignore[arg-type]
            self._box.addItems(["", *option.metadata["choices"]])
            self._box.setEditText("" if value is None else self._name(value, {}))
            self._box.editTextChanged.connect(self.changed)
        else:
            self._list({}, None, value)
            self._box.currentIndexChanged.connect(self.changed)

    def value(self) -> Any:
        return self._box.currentText() or None if self._typed else self._box.currentData()

    def show_guess(self, seen: Preview) -> None:
        guess = getattr(seen.options, self.option.name)
        if line := self._box.lineEdit():
            line.setPlaceholderText(_automatic(guess and self._name(guess, {})))
        else:
            self._list(self._choices(seen), guess, self.value())

    def _choices(self, seen: Preview) -> dict[Any, str]:
        if self.option.metadata["kind"] == "flag":
            return {True: "Yes", False: "No"}
        if self.option.metadata["kind"] == "column":
            none = {NONE: "None"} if self.option.name in _OPTIONAL_COLUMNS else {}
            return {**dict(enumerate(seen.columns, start=1)), **none}
        if self.option.name == "file":  # A folder that they all share would crowd out their names.
            folders = {name[: name.rfind("/") + 1] for name in seen.files}
            shared = folders.pop() if len(folders) == 1 else ""
            return {name: name.removeprefix(shared) for name in seen.files}
        return {name: name for name in seen.sheets}

    def _name(self, value: Any, choices: dict[Any, str]) -> str:
        names = choices or {each: name for name, each in self.option.metadata["choices"].items()}
        return names.get(value, str(value))

    def _list(self, choices: dict[Any, str], guess: Any, chosen: Any) -> None:
        guessed = None if guess is None or chosen is not None else self._name(guess, choices)
        entries = {None: _automatic(guessed), **choices}
        entries.setdefault(chosen, str(chosen))
        with QSignalBlocker(self._box):
            self._box.clear()
            for value, name in entries.items():
                self._box.addItem(name, value)
            self._box.setCurrentIndex(list(entries).index(chosen))


class _Line(OptionField):
    def __init__(self, option: Field[Any], value: Any) -> None:
        self._line = QLineEdit("" if value is None else str(value))
        is_path = option.metadata["kind"] == "path"
        browse = [tool_button("open", "Choose the titles file", self._browse)] if is_path else []
        super().__init__(option, self._line, *browse)
        self._line.textChanged.connect(self.changed)

    def value(self) -> str | None:
        return self._line.text().strip() or None

    def show_guess(self, seen: Preview) -> None:
        found = seen.titles_file if self.option.metadata["kind"] == "path" else ""
        self._line.setPlaceholderText(_automatic(found) if found else "None")

    def _browse(self) -> None:
        if path := dialogs.pick_file(self, "Choose the titles file"):
            self._line.setText(str(path))


class _Numbers(OptionField):
    """One number, or the two ends of a range."""

    def __init__(self, option: Field[Any], value: Any) -> None:
        self._kind = option.metadata["kind"]
        values = (value or (None, None)) if self._kind == "range" else (value,)
        low = 1 if self._kind == "count" else -LARGEST_RATING
        # The first is renamed after the option.
        self._fields = [NumberField("Top of the scale", low, LARGEST_RATING) for _ in values]
        self._guesses: tuple[float | None, ...] = (None,) * len(values)
        super().__init__(option, *self._fields)
        for field, each in zip(self._fields, values, strict=True):
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            field.set_value(each)
            field.changed.connect(self.changed)

    def value(self) -> Any:
        typed = [field.value() for field in self._fields]
        if all(each is None for each in typed):
            return None
        pairs = zip(typed, self._guesses, strict=True)
        filled = tuple(guess if each is None else each for each, guess in pairs)
        return filled if self._kind == "range" else filled[0]

    def show_guess(self, seen: Preview) -> None:
        if self._kind != "count" and (scale := seen.scale):
            self._guesses = (scale.low, scale.high) if self._kind == "range" else (scale.like_from,)
        for field, guess in zip(self._fields, self._guesses, strict=True):
            field.set_placeholder("" if guess is None else f"{guess:g}")
