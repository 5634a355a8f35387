"""The Kiosk settings dialog."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import specs
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.visits.store import SUFFIX, VisitStore
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.questions.nouns import VERBS, nouns_for
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.interview import keys, local_settings
from recboot_gui.ui.setting_field import SettingsForm
from recboot_gui.ui.widgets import Card, Notice, button, column, panel, row
from recboot_gui.ui.workspace import Workspace

_FIRST = ("title", "language", "ask_topics", "noun", "plural", "verb")
_VISITS_FILTER = f"Visits (*{SUFFIX})"


class KioskSettingsDialog(DialogFrame):
    """Edits the project's `KioskSettings`, and this computer's poster folder and visits."""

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
        self.visits = QLineEdit(str(local_settings.visits_file() or ""))
        self.keeping = QCheckBox("Keep visits, anonymously")
        self.blind_test = QCheckBox("Give a blind test against the list for everyone")
        self.problem = Notice()
        exit_shortcut = (
            f"To leave the kiosk, press {keys.shown(keys.exit_shortcut())}, "
            "or hold the welcome screen's top left corner."
        )
        cards = column(
            Card("Saved with the project", column(self.form)),
            Card("Kept on this computer", self._computer_form()),
            text.label(exit_shortcut, "muted", wrap=True),
        )
        self.lay_out(scrolling(panel(cards)), self.problem)
        self.fit(640, 700)

    def accept(self) -> None:
        """Save everything and close, or stay open and say which value cannot be used."""
        posters, keeping = _typed_path(self.posters), self.keeping.isChecked()
        visits = _typed_path(self.visits) if keeping else None
        try:
            settings = KioskSettings(**self.form.values())
            _check_paths(posters, visits, keeping)
        except DataError as error:
            self._refuse(error)
            return
        save = partial(self._save, settings, posters, visits, self.blind_test.isChecked())
        if visits:
            self._workspace.jobs.start(
                "Opening the visits",
                lambda monitor: VisitStore(visits).close(),
                lambda _: save(),
                on_error=self._refuse,
                key=self,
                quiet=True,
            )
        else:
            save()

    def reject(self) -> None:
        self._workspace.jobs.cancel(self)
        super().reject()

    def _refuse(self, error: Exception) -> None:
        self.problem.show_message(str(error), "bad")

    def _save(
        self, settings: KioskSettings, posters: Path | None, visits: Path | None, blind_test: bool
    ) -> None:
        self._workspace.set_kiosk(settings)
        local_settings.remember_posters(self._catalogue, posters)
        local_settings.keep_visits_in(visits)
        local_settings.remember_blind_test(blind_test)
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
        pick_posters = _picker(
            "Choose…", self.posters, lambda: dialogs.pick_folder(self, "Poster folder")
        )
        # A picker for saving would offer to replace a file that is only ever added to.
        pick_new = _picker(
            "New…",
            self.visits,
            lambda: dialogs.pick_save_path(self, "New file", f"kiosk{SUFFIX}", _VISITS_FILTER),
        )
        pick_existing = _picker(
            "Add to…", self.visits, lambda: dialogs.pick_file(self, "Add to", _VISITS_FILTER)
        )
        self.keeping.setChecked(bool(self.visits.text()))
        self.blind_test.setChecked(local_settings.blind_test())
        for each in (self.visits, pick_new, pick_existing, self.blind_test):
            each.setEnabled(self.keeping.isChecked())
            self.keeping.toggled.connect(each.setEnabled)
        form = QFormLayout()
        form.addRow("Poster folder", row(self.posters, pick_posters))
        form.addRow("", self.keeping)
        form.addRow("Visits file", row(self.visits, pick_new, pick_existing))
        form.addRow("", self.blind_test)
        return form


def _picker(words: str, field: QLineEdit, pick: Callable[[], Path | None]) -> QWidget:
    """Return a button that puts the path chosen in a file picker into `field`."""
    return button(words, lambda: field.setText(str(pick() or field.text())))


def _typed_path(field: QLineEdit) -> Path | None:
    """Return the absolute path in a field, or None if it is empty.

    This uses os.path because pathlib raises on an unknown ~user or an overlong name.
    """
    typed = field.text().strip()
    return Path(os.path.expanduser(typed)).absolute() if typed else None  # noqa: PTH111


def _check_paths(posters: Path | None, visits: Path | None, keeping: bool) -> None:
    if posters and not os.path.isdir(posters):  # noqa: PTH112
        raise SettingError(f"{posters} is not a folder.")
    if keeping and visits is None:
        raise SettingError("Choose a file for the visits, or turn keeping off.")
