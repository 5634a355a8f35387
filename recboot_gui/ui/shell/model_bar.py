"""The model selector and the Train button, shown beside the tab bar."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from recboot_gui.project.project import summary_of
from recboot_gui.ui import text, theme
from recboot_gui.ui.widgets import button, row
from recboot_gui.ui.workspace import Workspace

_MIN_WIDTH, _MAX_WIDTH = 340, 520


class ModelBar(QWidget):
    def __init__(self, workspace: Workspace, train: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self.models = text.ElidedComboBox(placeholderText="No model yet")
        self.models.setAccessibleName("Current model")
        self.models.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.models.activated.connect(workspace.select_model)
        self.train_button = button("Train…", train.trigger, icon="play", tip=train.statusTip())
        layout = row(self.models, self.train_button)
        layout.setContentsMargins(0, 3, theme.MARGIN, 3)
        self.setLayout(layout)
        workspace.model_changed.connect(self._list_models)
        theme.changed.connect(self._list_models)
        workspace.state_changed.connect(self._enable)
        self._list_models()

    def _list_models(self) -> None:
        project, model = self._workspace.project, self._workspace.model
        self.models.clear()
        if project:
            self.models.addItems([project.model_name(k) for k in range(len(project.models))])
            self.models.setCurrentIndex(-1 if project.current is None else project.current)
        elif model:
            self.models.addItem(f"{self._workspace.name} ({summary_of(model)})")
            self.models.setCurrentIndex(0)
        # The width is fixed, because any change of the size hint would repaint the whole tab.
        self.models.setFixedWidth(min(max(self.models.sizeHint().width(), _MIN_WIDTH), _MAX_WIDTH))
        tip = f"The model that every tab shows\n{self.models.currentText()}"
        self.models.setToolTip(text.tooltip(tip.rstrip()))
        self._enable()

    def _enable(self) -> None:
        self.models.setEnabled(bool(self.models.count()) and not self._workspace.busy)
        self.train_button.setEnabled(self._workspace.project is not None)
