"""File > Export > Web page: say what the file reveals, and ask which site may embed it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.training.registry import settings_for
from recboot_gui.ui import dialogs, text
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.widgets import STRETCH, Card, Notice
from recboot_gui.ui.workspace import Workspace
from recboot_gui.web import page
from recboot_gui.web.origin import as_origin

TITLE = "Export a web page"

_ABOUT = (
    "One HTML file that runs this interview in any browser, from disk or a static host, with no "
    "network. It takes its title, words and language from the kiosk's settings."
)
_EMBEDDING = (
    "A site that shows the page in an iframe can receive the answers and the list. Name that "
    "site here; left empty, the page sends them nowhere."
)


class WebPageDialog(DialogFrame):
    def __init__(self, parent: QWidget, disclosure: str) -> None:
        super().__init__(parent, TITLE, "Export…")
        self.origin: str | None = None
        self.disclosure = text.label(disclosure, wrap=True)
        self.site = QLineEdit(placeholderText="https://shop.example")
        self.site.setAccessibleName("The embedding site")
        self.notice = Notice()
        self.lay_out(
            text.label(_ABOUT, "muted", wrap=True),
            Card("What the file reveals", self.disclosure),
            Card("Embedding (optional)", text.label(_EMBEDDING, wrap=True), self.site),
            self.notice,
            STRETCH,
        )
        self.fit(620, 480)

    def accept(self) -> None:
        try:
            self.origin = as_origin(self.site.text()) if self.site.text().strip() else None
        except SettingError as error:
            self.notice.show_message(str(error), "bad")
        else:
            super().accept()


def export_web_page(
    window: QWidget, workspace: Workspace, write: Callable[[Path, Callable[[Monitor], None]], None]
) -> None:
    """Ask for an origin and a path, and export the current model as a web page.

    `write(path, work)` must run `work` in the background and report when the file is written.
    """
    model, kiosk = workspace.model, workspace.kiosk
    if not model:
        return
    if cause := page.unsupported_reason(model):
        _offer_training(window, workspace, cause, not page.runs_in_browser(model))
        return

    def pick(origin: str | None) -> None:
        if path := dialogs.pick_save_path(window, TITLE, "interview.html", "Web pages (*.html)"):
            write(path, lambda _: page.export_page(model, kiosk, path, origin))

    def ask(disclosure: str) -> None:
        dialog = WebPageDialog(window, disclosure)
        dialog.accepted.connect(lambda: pick(dialog.origin))
        dialog.open()

    workspace.jobs.start(TITLE, lambda _: page.disclosure(model), ask)


def _offer_training(window: QWidget, workspace: Workspace, cause: str, would_help: bool) -> None:
    """Say why the model cannot be exported, and offer to train one that can if that would help."""
    project = workspace.project
    if not (project and would_help):
        advice = " Open the ratings, and train one." * would_help
        dialogs.show_error(window, TITLE, cause + advice)
    elif dialogs.ask(window, TITLE, f"{cause} Train one now, and then export again?", ["Train"]):
        old = workspace.default_settings()
        settings = settings_for(page.page_preset(), year_from=old.year_from, year_to=old.year_to)
        workspace.train(settings, project.data.split)
