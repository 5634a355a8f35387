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
    """A dialog with the usual margins and buttons. Show it with `open()`.

    `accept` is the text of the main button, beside which Cancel appears. Without it, the only
    button is Close. The dialog deletes itself once closed.
    """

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
        """Put `parts` in a column above the buttons. Call it once."""
        bottom = row(beside_buttons, self._buttons)
        self.setLayout(column(*parts, bottom, margin=theme.MARGIN))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.accept_button.setDefault(True)
        self.ignore_wheel_in_fields()

    def ignore_wheel_in_fields(self) -> None:
        """Make the mouse wheel scroll the form, and not change the field under the pointer.

        `lay_out` calls this. Call it again after adding fields.
        """
        for field in (*self.findChildren(QComboBox), *self.findChildren(QAbstractSpinBox)):
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return super().eventFilter(watched, event)

    def fit(self, width: int, height: int) -> None:
        """Resize to the given size, grown with the text, but stay within the screen."""
        room = self.screen().availableGeometry()
        wanted = QSize(theme.scaled(width), theme.scaled(height))
        self.resize(wanted.boundedTo(room.size() - _TITLE_BAR))
        if self.isVisible() and (beyond := self.frameGeometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), self.y() - beyond)


def scrolling(content: QWidget) -> QScrollArea:
    """Return `content` in an area that scrolls when it is too small."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
