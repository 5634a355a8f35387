"""A number field that, unlike Qt's spin boxes, never clamps or rejects what was typed.

The caller validates `value()`, and so can tell the user what is wrong with it.
"""

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QAbstractSpinBox

_WIDTH = 130


class NumberField(QAbstractSpinBox):
    changed = Signal()

    def __init__(self, name: str, low: float, high: float, step: float = 1) -> None:
        """The arrows move by `step`, and stay between `low` and `high`."""
        super().__init__()
        self.setAccessibleName(name)
        self.set_steps(low, high, step)
        self.lineEdit().textChanged.connect(self.changed)

    def set_steps(self, low: float, high: float, step: float) -> None:
        self._low, self._high, self._step = low, high, step

    def set_placeholder(self, words: str) -> None:
        self.lineEdit().setPlaceholderText(words)

    def value(self) -> int | float | str | None:
        """Return the number, None when empty, or else the text as typed."""
        typed = self.text().strip()
        for kind in (int, float):
            try:
                return kind(typed.replace("−", "-"))
            except ValueError:
                continue
        return typed or None

    def set_value(self, value: float | str | None) -> None:
        words = f"{value:.10g}" if isinstance(value, float) else str(value)
        self.lineEdit().setText("" if value is None else words)

    def stepBy(self, steps: int) -> None:
        value = self.value()
        if isinstance(value, int | float):
            self.set_value(min(max(round(value + steps * self._step, 9), self._low), self._high))
        else:
            self.set_value(max(self._low, 0))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        return flag.StepUpEnabled | flag.StepDownEnabled

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, super().sizeHint().height())
