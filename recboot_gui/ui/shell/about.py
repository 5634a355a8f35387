"""The Help menu's pages: help, shortcuts and About. None of them needs a network."""

import platform
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QListWidget,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from recboot_gui.core.version import __version__
from recboot_gui.data.sample import SAMPLE_NOTICE
from recboot_gui.system.notices import notices
from recboot_gui.system.paths import RESOURCES
from recboot_gui.ui import text, theme
from recboot_gui.ui.dialog_frame import DialogFrame, scrolling
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.widgets import STRETCH, button, column, heading, panel, row, search_box

_METHOD = (
    "The Golbandi decision tree follows Nadav Golbandi, Yehuda Koren and Ronny Lempel, “Adaptive "
    "Bootstrapping of Recommender Systems Using Decision Trees”, WSDM 2011."
)
_LICENCE = (
    "RecBoot is under the MIT licence. It is built with Qt and Qt for Python, under the LGPL, and "
    "with NumPy, SciPy, numba, pandas, Arrow and others, each under a licence of its own."
)


def show_help(window: QWidget) -> None:
    """Show the help page. It is not modal, so it can be read while using the window."""
    dialog = window.findChild(DialogFrame, "help")
    if dialog is None:
        dialog = DialogFrame(window, "RecBoot help")
        dialog.setObjectName("help")
        page = QTextBrowser()
        page.setAccessibleName("Help")
        page.document().setDocumentMargin(theme.MARGIN)
        page.document().setIndentWidth(22)
        page.setMarkdown((RESOURCES / "help.md").read_text(encoding="utf-8"))
        dialog.lay_out(page)
        dialog.fit(760, 660)
    dialog.show()
    dialog.activateWindow()


def show_shortcuts(window: QMainWindow) -> None:
    """Show a searchable table of the keyboard shortcuts of all menu actions."""
    menus = window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    rows = [entry for menu in menus for entry in _shortcuts(menu, menu.title().replace("&", ""))]
    table = Table("Keyboard shortcuts")
    places, names, keys = zip(*rows, strict=True)
    table.set_columns(
        [Column("Menu", places), Column("Action", names, stretch=True), Column("Keys", keys)]
    )
    search = search_box("Find an action")
    search.textChanged.connect(table.search)
    dialog = DialogFrame(window, "Keyboard shortcuts")
    more = text.label("The keys inside the tree and the interview are in Help (F1).", "muted")
    dialog.lay_out(search, table, beside_buttons=more)
    dialog.fit(680, 620)
    dialog.open()


def show_about(window: QWidget, log: Path, jobs: Jobs) -> None:
    """Show the version, credits and the path of the error log, with a button for the licences."""
    picture = QLabel()
    picture.setPixmap(QApplication.windowIcon().pixmap(64))
    versions = f"Version {__version__} · Python {platform.python_version()} · Qt {qVersion()}"
    name = column(heading("RecBoot", 1.8), text.label(versions, "muted"), spacing=0)
    body = panel(
        column(
            _paragraph(f"A short adaptive interview for a recommender's new users. {_METHOD}"),
            heading("Licence"),
            _paragraph(_LICENCE),
            heading("The sample"),
            _paragraph(SAMPLE_NOTICE.read_text(encoding="utf-8").strip()),
            heading("Error log"),
            _paragraph(str(log)),
            STRETCH,
        )
    )
    dialog = DialogFrame(window, "About RecBoot")
    licences, show = button("Licences…"), partial(_show_licences, dialog)
    licences.clicked.connect(
        lambda: jobs.start("Reading licences", lambda _: notices(), show, key=show_about)
    )
    dialog.finished.connect(lambda: jobs.cancel(show_about))
    top = row(picture, name, STRETCH, licences, spacing=theme.MARGIN)
    dialog.lay_out(top, scrolling(body))
    dialog.fit(760, 660)
    dialog.open()


def _show_licences(parent: QWidget, texts: dict[str, str]) -> None:
    """Show a list of components, and beside it the licence text of the selected one."""
    parts, page = QListWidget(), QPlainTextEdit(readOnly=True)
    parts.setAccessibleName("Parts")
    parts.setFixedWidth(theme.scaled(240))
    parts.ensurePolished()  # Otherwise its rows are laid out without the theme's padding.
    parts.addItems(list(texts))
    parts.currentTextChanged.connect(lambda name: page.setPlainText(texts[name]))
    parts.setCurrentRow(list(texts).index("Qt"))
    page.setAccessibleName("Licence")
    page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    dialog = DialogFrame(parent, "Licences")
    dialog.lay_out(row(parts, page))
    dialog.fit(1000, 620)
    dialog.open()


def _paragraph(words: str) -> QLabel:
    label = text.label(words, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _shortcuts(menu: QMenu, place: str) -> Iterator[tuple[str, str, str]]:
    """Yield `place`, the name and the keys of each action with a shortcut, submenus included."""
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from _shortcuts(submenus[action], place)
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield place, action.iconText().rstrip("…"), keys
