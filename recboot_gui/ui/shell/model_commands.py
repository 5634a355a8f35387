"""The commands of the Train menu. Each shows a dialog and then calls the workspace."""

from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from recboot_gui.data.reading import ItemList, read_item_list
from recboot_gui.data.reading.report import unmatched_note
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import dialogs
from recboot_gui.ui.workspace import Workspace

MAX_NAME_LENGTH = 40


class ModelCommands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def train(self) -> None:
        from recboot_gui.ui.shell.train_dialog import TrainDialog  # Slow: it imports numba.

        workspace = self._workspace
        if workspace.project:
            dialog = TrainDialog(self._window, workspace.project, workspace.default_settings())
            dialog.accepted.connect(lambda: workspace.train(*dialog.choices()))
            dialog.open()

    def rename(self) -> None:
        if model := self._workspace.model:
            dialog = QInputDialog(self._window)
            dialog.setWindowTitle("Name the model")
            dialog.setLabelText(
                f"A name of up to {MAX_NAME_LENGTH} characters, or none for a number:"
            )
            dialog.setTextValue(model.name)
            dialog.findChild(QLineEdit).setMaxLength(MAX_NAME_LENGTH)  # type: ignore[union-attr]
            dialog.textValueSelected.connect(
                lambda name: self._workspace.rename_model(" ".join(name.split()))
            )
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def remove(self) -> None:
        project = self._workspace.project
        if project and project.current is not None:
            question = f"Remove {project.model_name(project.current)}? This cannot be undone."
            if dialogs.ask(self._window, "Remove model", question, ["Remove"]):
                self._workspace.remove_model(project.current)

    def import_list(self, action: Action, title: str) -> None:
        """Ask for a file of items, and put them on the never-ask or never-recommend list.

        The whole file becomes one undoable edit. Lines that match no item are reported.
        """
        workspace = self._workspace
        if (model := workspace.model) and (path := dialogs.pick_file(self._window, title)):

            def apply(found: ItemList) -> None:
                if found.items:
                    workspace.edit(Edit(action, items=found.items))
                if found.unknown or not found.items:
                    words = unmatched_note(found.unknown) if found.items else "The list is empty."
                    dialogs.show_error(self._window, title, words)

            workspace.jobs.start(title, lambda _: read_item_list(path, model.catalogue), apply)
