"""What the larger dialogs share: margins, a row of buttons, and a size that fits the screen."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QPushButton,
    QScrollArea,
    QWidget,
)

from recboot_gui.ui import theme
from recboot_gui.ui.widgets import Part, button, column, row

_TITLE_BAR = QSize(0, 48)


class DialogFrame(QDialog):
    """Show it with `open()`; it deletes itself once closed. Without `accept`, it has only Close."""

    def __init__(self, parent: QWidget | None, title: str, accept: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        self.accept_button = button(accept or "Close", role="primary")
        self._buttons = QDialogButtonBox()
        self._buttons.addButton(self.accept_button, QDialogButtonBox.ButtonRole.AcceptRole)
        if accept:
            self._buttons.addButton(button("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *parts: Part, beside_buttons: QWidget | None = None) -> None:
        bottom = row(beside_buttons, self._buttons)
        self.setLayout(column(*parts, bottom, margin=theme.MARGIN))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.accept_button.setDefault(True)
        self.guard_fields()

    def guard_fields(self) -> None:
        for field in (*self.findChildren(QComboBox), *self.findChildren(QAbstractSpinBox)):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls a form; it must not change the fields that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return super().eventFilter(watched, event)

    def fit(self, width: int, height: int) -> None:
        """Take this size, or as much of it as the screen has, and stay on the screen."""
        room = self.screen().availableGeometry()
        self.resize(QSize(width, height).boundedTo(room.size() - _TITLE_BAR))
        if self.isVisible() and (beyond := self.frameGeometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), self.y() - beyond)


def scrolling(content: QWidget) -> QScrollArea:
    """Return `content` in an area that scrolls up and down when it is too short."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
