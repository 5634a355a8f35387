"""The presenter's choices: who can join, the blind test, and keeping visits."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from recboot_gui.data.visits.store import SUFFIX
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.stage.session import Choices, Session
from recboot_gui.ui.widgets import button, row
from recboot_gui.web.addresses import THIS_COMPUTER, networks

_FILTER = f"Visits (*{SUFFIX})"
_NOTE = (
    "Anyone on the chosen network can take the interview. A change restarts the server, so choose "
    "before the room joins."
)


class ChoicesDialog(DialogFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Stage choices", "OK")
        self._session, choices = session, session.choices
        self.network, self.rival = QComboBox(), QComboBox()
        self.network.addItem("This computer only", THIS_COMPUTER)
        for address, adapter in networks().items():
            if address != THIS_COMPUTER:
                self.network.addItem(f"{address} ({adapter})", address)
        self.network.setCurrentIndex(max(self.network.findData(choices.host), 0))
        self.rival.addItem("None", "")
        for name in session.staged.rivals:
            self.rival.addItem(f"Against {name}", name)
        self.rival.setCurrentIndex(self.rival.findData(choices.rival or ""))
        self.keeping, self._file_name = (
            QCheckBox("Keep, anonymously"),
            text.ElidedLabel("", "muted"),
        )
        self._file: Path | None = None
        self._use_file(choices.visits)
        self.keeping.clicked.connect(self._ask_for_file)
        new, existing = button("New…", self._pick_new), button("Add to…", self._pick_existing)
        form = QFormLayout()
        form.addRow("&Network", self.network)
        form.addRow("&Blind test", self.rival)
        form.addRow(
            "Visits", row(self.keeping, self._file_name, new, existing, grow=self._file_name)
        )
        self.lay_out(form, text.label(_NOTE, "muted", wrap=True))
        self.fit(620, 240)

    def accept(self) -> None:
        visits = self._file if self.keeping.isChecked() else None
        self._session.choose(
            Choices(self.network.currentData(), self.rival.currentData() or None, visits)
        )
        super().accept()

    def _ask_for_file(self) -> None:
        if not self._file:
            self._pick_new()

    def _pick_new(self) -> None:
        self._use_file(dialogs.pick_save_path(self, "New file", f"talk{SUFFIX}", _FILTER))

    def _pick_existing(self) -> None:
        self._use_file(dialogs.pick_file(self, "Add to", _FILTER))

    def _use_file(self, path: Path | None) -> None:
        """None, as from a cancelled picker, leaves the file as it was."""
        self._file = path or self._file
        self._file_name.setText(self._file.name if self._file else "")
        self.keeping.setChecked(self._file is not None)
