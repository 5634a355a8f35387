"""What the Train menu does to the project's models."""

from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from recboot_gui.data.reading import ItemList, read_item_list
from recboot_gui.data.reading.report import unmatched_note
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.ui import dialogs
from recboot_gui.ui.workspace import Workspace

LONGEST_NAME = 40


class ModelCommands:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self._window, self._workspace = window, workspace

    def train(self) -> None:
        from recboot_gui.ui.shell.train_dialog import TrainDialog  # It brings numba.

        workspace = self._workspace
        if workspace.project:
            dialog = TrainDialog(self._window, workspace.project, workspace.usual_settings())
            dialog.accepted.connect(lambda: workspace.train(*dialog.choices()))
            dialog.open()

    def rename(self) -> None:
        if model := self._workspace.model:
            dialog = QInputDialog(self._window)
            dialog.setWindowTitle("Name the model")
            dialog.setLabelText(f"A name of up to {LONGEST_NAME} characters, or none for a number:")
            dialog.setTextValue(model.name)
            dialog.findChild(QLineEdit).setMaxLength(LONGEST_NAME)  # type: ignore[union-attr]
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
        """Ban or hide the items that a file names, as one edit."""
        workspace = self._workspace
        if (model := workspace.model) and (path := dialogs.pick_file(self._window, title)):

            def apply(found: ItemList) -> None:
                if found.items:
                    workspace.edit(Edit(action, items=found.items))
                if found.unknown or not found.items:
                    words = unmatched_note(found.unknown) if found.items else "The list is empty."
                    dialogs.show_error(self._window, title, words)

            workspace.jobs.start(title, lambda _: read_item_list(path, model.catalogue), apply)
