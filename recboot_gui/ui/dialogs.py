"""Messages, questions and file pickers, all in plain text.

Call them through the module, as `dialogs.ask(...)`, so that a test can replace them.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QHeaderView, QMessageBox, QToolButton, QTreeView, QWidget

from recboot_gui.ui import icons, text, theme
from recboot_gui.ui.preferences import preferences

_LAST_FOLDER = "last_folder"
_PICKER_SIZE = QSize(860, 540)
_PICKER_ICONS = {"backButton": "back", "forwardButton": "forward", "toParentButton": "arrow-up"}


def show_error(parent: QWidget | None, title: str, message: str, details: str = "") -> None:
    """Show an error message. `details`, such as a traceback, are behind a Show Details button."""
    box = _box(parent, title, message, "warning", "bad")
    box.setDetailedText(details)
    box.setDefaultButton(box.addButton("OK", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()


def ask(
    parent: QWidget | None, title: str, question: str, choices: Sequence[str], none: str = "Cancel"
) -> str | None:
    """Ask a question with a button for each of `choices`, and return the one that was clicked.

    The first choice is the default. A last button, labelled `none`, and Escape both return None.
    """
    box = _box(parent, title, question, "unknown", "accent")
    role = QMessageBox.ButtonRole
    buttons = [box.addButton(text.no_shortcut(choice), role.AcceptRole) for choice in choices]
    box.addButton(none, role.RejectRole)
    box.setDefaultButton(buttons[0])
    theme.set_role(buttons[0], "primary")
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return next((c for c, button in zip(choices, buttons, strict=True) if button is clicked), None)


def pick_file(parent: QWidget | None, title: str, filters: str = "") -> Path | None:
    """Ask for an existing file. `filters` reads "Tables (*.csv *.tsv);;All files (*)"."""
    return _pick(_file_dialog(parent, title, filters, QFileDialog.FileMode.ExistingFile))


def pick_folder(parent: QWidget | None, title: str) -> Path | None:
    dialog = _file_dialog(parent, title, "", QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _pick(dialog)


def pick_save_path(parent: QWidget | None, title: str, name: str, filters: str) -> Path | None:
    """Ask where to save, suggesting `name`. A name without a suffix gets the chosen filter's."""
    dialog = _file_dialog(parent, title, filters, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name)

    def follow(chosen_filter: str) -> None:
        suffix = re.search(r"\*\.(\w+)", chosen_filter)
        dialog.setDefaultSuffix(suffix[1] if suffix else "")

    dialog.filterSelected.connect(follow)
    follow(filters)
    return _pick(dialog)


def _box(parent: QWidget | None, title: str, message: str, icon: str, colour: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(message)
    box.setIconPixmap(icons.icon(icon, colour).pixmap(QSize(36, 36), box.devicePixelRatioF()))
    return box


def _file_dialog(
    parent: QWidget | None, title: str, filters: str, mode: QFileDialog.FileMode
) -> QFileDialog:
    folder = str(preferences().value(_LAST_FOLDER, ""))
    return QFileDialog(parent, title, folder, filters, fileMode=mode)


def _pick(dialog: QFileDialog) -> Path | None:
    """Run a file dialog, and remember the chosen folder as the start of the next one."""
    # Qt's own picker, used where the desktop has none, is tiny and has black arrows in any theme.
    dialog.resize(_PICKER_SIZE)
    for button in dialog.findChildren(QToolButton):
        if icon := _PICKER_ICONS.get(button.objectName()):
            button.setIcon(icons.icon(icon))
    if files := dialog.findChild(QTreeView):
        files.header().setResizeContentsPrecision(0)  # Only the rows in view: a folder may be huge.
        files.header().setStretchLastSection(False)
        files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences().setValue(_LAST_FOLDER, str(path.parent))
    return path
