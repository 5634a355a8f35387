"""The settings that regrow the tree as they are changed."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import specs
from recboot_gui.trees.settings import Settings
from recboot_gui.ui import text
from recboot_gui.ui.setting_field import SettingField, field_for
from recboot_gui.ui.widgets import row
from recboot_gui.ui.workspace import Workspace

LIVE_SETTINGS = ("depth", "page_size", "familiar")  # Each is shown if the method has it.

_TYPING_MILLISECONDS = 200
_FIELD_WIDTH = 72


class RegrowBar(QWidget):
    """Fields for the settings that can change without refitting the predictor.

    Shortly after the user stops typing, the workspace regrows the tree in the background.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.fields: dict[str, SettingField] = {}
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row = row(spacing=6)
        self.setLayout(self._row)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self._regrow)
        # The model's settings and whether it was regrowing, when the fields were last updated.
        self._shown: tuple[Settings, bool] | None = None
        workspace.state_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        """Show the model's values again after an undo, a cancel or a change of model."""
        workspace = self._workspace
        self.setEnabled(workspace.can_edit or workspace.regrowing)
        if not (model := workspace.model):
            return
        if not self._shown or type(model.settings) is not type(self._shown[0]):
            self._build(model.settings)
        shown, self._shown = self._shown, (model.settings, workspace.regrowing)
        if shown != self._shown and not (workspace.regrowing or self._typing.isActive()):
            for name, field in self.fields.items():
                if field.value() != (value := getattr(model.settings, name)):
                    with QSignalBlocker(field):
                        field.set_value(value)

    def _build(self, settings: Settings) -> None:
        self._typing.stop()
        while (part := self._row.takeAt(0)) and (widget := part.widget()):
            widget.hide()
            widget.deleteLater()
        own = specs(settings)
        self.fields = {
            n: field_for(own[n], getattr(settings, n)) for n in LIVE_SETTINGS if n in own
        }
        for field in self.fields.values():
            label = text.label(field.spec.label, "muted")
            label.setContentsMargins(4, 0, 0, 0)
            label.setToolTip(field.toolTip())
            field.setMaximumWidth(_FIELD_WIDTH)
            field.changed.connect(self._typing.start)
            self._row.addWidget(label)
            self._row.addWidget(field)

    def _regrow(self) -> None:
        try:
            self._workspace.regrow(**{name: field.checked() for name, field in self.fields.items()})
        except SettingError as error:
            self._workspace.status_message.emit(str(error))
