"""The Kiosk settings dialog."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import specs
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.kiosk.answer_log import check_log
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.questions.nouns import VERBS, nouns_for
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.setting_field import SettingsForm
from recboot_gui.ui.widgets import Card, Notice, button, column, row
from recboot_gui.ui.workspace import Workspace

_FIRST = ("title", "language", "ask_topics", "noun", "plural", "verb")


class KioskSettingsDialog(DialogFrame):
    """Edits the project's `KioskSettings`, and this computer's poster folder and answer log."""

    def __init__(self, workspace: Workspace, catalogue: Catalogue, parent: QWidget) -> None:
        super().__init__(parent, "Kiosk settings", "OK")
        self._workspace, self._catalogue = workspace, catalogue
        described = specs(KioskSettings)
        ordered = {name: described[name] for name in (*_FIRST, *described)}
        self.form = SettingsForm.of(ordered, workspace.kiosk)
        self.form.fields["noun"].changed.connect(self._follow_noun)
        self._show_usual_words()
        self.posters = QLineEdit(str(local_settings.poster_folder(catalogue) or ""))
        self.posters.setPlaceholderText("Images named by item id, such as 260.jpg")
        self.log = QLineEdit(str(local_settings.answer_log() or ""))
        self.logging = QCheckBox("Save visitors' answers, anonymously")
        self.problem = Notice()
        exit_shortcut = (
            f"To leave the kiosk, press {keys.shown(keys.exit_shortcut())}, "
            "or hold the welcome screen's top left corner."
        )
        self.lay_out(
            Card("Saved with the project", column(self.form)),
            Card("Kept on this computer", self._computer_form()),
            text.label(exit_shortcut, "muted"),
            self.problem,
        )
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

    def accept(self) -> None:
        """Save everything and close, or stay open and say which value cannot be used."""
        posters, log = _typed_path(self.posters), _typed_path(self.log)
        try:
            settings = KioskSettings(**self.form.values())
            _check_paths(posters, log, self.logging.isChecked())
        except DataError as error:
            self.problem.show_message(str(error), "bad")
            return
        self._workspace.set_kiosk(settings)
        local_settings.remember_files(
            self._catalogue, posters, log if self.logging.isChecked() else None
        )
        super().accept()

    def _follow_noun(self) -> None:
        """Clear a standard verb when the noun changes, so that it follows the new noun."""
        if self.form.fields["verb"].value() in VERBS.values():
            self.form.fields["verb"].set_value("")
        self._show_usual_words()

    def _show_usual_words(self) -> None:
        """Show as placeholders the words that the empty fields stand for."""
        fields = self.form.fields
        usual = nouns_for(fields["noun"].value() or self._catalogue.kind)
        for name, word in (("noun", usual.one), ("plural", usual.many), ("verb", usual.verb)):
            fields[name].show_guess(word)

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
    """Return a button that puts the path chosen in a file picker into `field`."""
    return button("Choose…", lambda: field.setText(str(pick() or field.text())))


def _typed_path(field: QLineEdit) -> Path | None:
    """Return the absolute path in a field, or None if it is empty.

    This uses os.path because pathlib raises on an unknown ~user or an overlong name.
    """
    typed = field.text().strip()
    return Path(os.path.expanduser(typed)).absolute() if typed else None  # noqa: PTH111


def _check_paths(posters: Path | None, log: Path | None, logging: bool) -> None:
    if posters and not os.path.isdir(posters):  # noqa: PTH112
        raise SettingError(f"{posters} is not a folder.")
    if logging:
        if log is None:
            raise SettingError("Choose a file for the answers, or turn saving off.")
        check_log(log)
