"""A container that shows either its content or a sentence about why there is none."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from recboot_gui.ui.widgets import EmptyState


class MessageStack(QStackedWidget):
    """Holds an `EmptyState` and the content that it stands in for. The empty state shows first."""

    def __init__(self, empty: EmptyState, content: QWidget) -> None:
        super().__init__()
        self._empty = empty
        self.addWidget(empty)
        self.addWidget(content)

    def show_message(self, sentence: str) -> None:
        """Show a sentence in place of the content. An empty sentence brings the content back."""
        self._empty.sentence.setText(sentence)
        self.setCurrentIndex(not sentence)
