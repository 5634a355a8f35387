"""The kiosk's wording and pace, and this computer's poster folder and answer log."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.kiosk.answer_log import check_log
from recboot_gui.kiosk.nouns import VERBS
from recboot_gui.kiosk.settings import LONGEST_TEXT, NUMBERS, KioskSettings
from recboot_gui.ui import dialogs, text, theme
from recboot_gui.ui.interview import presenter
from recboot_gui.ui.interview.kiosk_window import WAY_OUT
from recboot_gui.ui.widgets import Card, Notice, button, column, row
from recboot_gui.ui.workspace import Workspace

_TEXTS = {
    "title": ("Title", "Shown on the welcome screen"),
    "noun": ("One item is a", "film, book, game…"),
    "plural": ("Several are", "The same with an s"),
    "verb": ("“Haven't … it”", "seen, read, played…"),
}


class KioskSettingsDialog(QDialog):
    def __init__(self, workspace: Workspace, catalogue: Catalogue, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Kiosk settings")
        self._workspace, self._catalogue = workspace, catalogue
        self.texts: dict[str, QLineEdit] = {}
        self.numbers: dict[str, QSpinBox] = {}
        self.posters = QLineEdit(str(presenter.poster_folder(catalogue) or ""))
        self.posters.setPlaceholderText("Images named by item id, such as 260.jpg")
        self.log = QLineEdit(str(presenter.answer_log() or ""))
        self.logging = QCheckBox("Save visitors' answers, anonymously")
        self.problem = Notice()
        choices = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(choices.Ok | choices.Cancel)
        theme.set_role(self.buttons.button(choices.Ok), "primary")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        way_out = (
            f"To leave the kiosk, press {WAY_OUT}, or hold the welcome screen's top left corner."
        )
        layout = column(
            Card("Saved with the project", self._project_form(workspace.kiosk)),
            Card("Kept on this computer", self._computer_form()),
            text.label(way_out, "muted"),
            self.problem,
            self.buttons,
            margin=theme.MARGIN,
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def accept(self) -> None:
        values: dict[str, Any] = {name: field.text() for name, field in self.texts.items()}
        values |= {name: field.value() for name, field in self.numbers.items()}
        posters, log = _typed_path(self.posters), _typed_path(self.log)
        try:
            settings = KioskSettings(**values)
            _check_paths(posters, log, self.logging.isChecked())
        except DataError as error:
            self.problem.show_message(str(error), "bad")
            return
        self._workspace.set_kiosk(settings)
        presenter.remember_files(
            self._catalogue, posters, log if self.logging.isChecked() else None
        )
        super().accept()

    def _project_form(self, settings: KioskSettings) -> QFormLayout:
        form = QFormLayout()
        for name, (label, hint) in _TEXTS.items():
            line = self.texts[name] = QLineEdit(getattr(settings, name))
            line.setPlaceholderText(hint)
            line.setMaxLength(LONGEST_TEXT[name])
            form.addRow(label, line)
        self.texts["noun"].textEdited.connect(self._suggest_verb)
        for name, spec in NUMBERS.items():
            number = self.numbers[name] = QSpinBox()
            number.setRange(int(spec.low), int(spec.high))
            number.setValue(getattr(settings, name))
            number.setToolTip(text.tooltip(spec.help))
            form.addRow(spec.label, number)
        self.numbers["idle_seconds"].setSuffix(" idle seconds")
        self.numbers["idle_seconds"].setSpecialValueText("Never")
        self.numbers["most_questions"].setSuffix(" questions")
        return form

    def _suggest_verb(self, noun: str) -> None:
        verb, usual = self.texts["verb"], VERBS.get(noun.strip().casefold())
        if usual and verb.text() in VERBS.values():
            verb.setText(usual)

    def _computer_form(self) -> QFormLayout:
        pick_posters = _picker(self.posters, lambda: dialogs.pick_folder(self, "Poster folder"))
        pick_log = _picker(
            self.log,
            lambda: dialogs.pick_save_path(self, "Answer log", "answers.csv", "CSV (*.csv)"),
        )
        self.logging.setChecked(bool(self.log.text()))
        for each in (self.log, pick_log):
            each.setEnabled(self.logging.isChecked())
            self.logging.toggled.connect(each.setEnabled)
        form = QFormLayout()
        form.addRow("Poster folder", row(self.posters, pick_posters))
        form.addRow("", self.logging)
        form.addRow("Answer log", row(self.log, pick_log))
        return form


def _picker(field: QLineEdit, pick: Callable[[], Path | None]) -> QWidget:
    result = button("Choose…", lambda: field.setText(str(pick() or field.text())))
    result.setAutoDefault(False)
    return result


def _typed_path(field: QLineEdit) -> Path | None:
    """Unlike pathlib, os.path raises nothing on an unknown ~user or an overlong name."""
    typed = field.text().strip()
    return Path(os.path.expanduser(typed)).absolute() if typed else None  # noqa: PTH111


def _check_paths(posters: Path | None, log: Path | None, logging: bool) -> None:
    if posters and not os.path.isdir(posters):  # noqa: PTH112
        raise SettingError(f"{posters} is not a folder.")
    if logging:
        if log is None:
            raise SettingError("Choose a file for the answers, or turn saving off.")
        check_log(log)
