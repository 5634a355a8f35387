"""The import dialog's editor for the weight of each kind of event in a log."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.reading.options import LARGEST_RATING
from recboot_gui.data.reading.report import Event, shortened
from recboot_gui.ui import text
from recboot_gui.ui.number_field import NumberField
from recboot_gui.ui.setting_field import SettingField

_LONGEST_NAME = 18


class EventWeights(SettingField):
    """A number field per event found in the preview.

    A text field, such as "share=2", takes the weights of events that occur only later in the file.
    """

    def __init__(self, spec: Spec) -> None:
        box = QWidget()
        self.numbers: dict[str, NumberField] = {}
        self.others = QLineEdit(placeholderText="Others, such as share=2")
        self.others.setAccessibleName("Other events")
        self._form = QFormLayout(box, verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(self.others)
        super().__init__(spec, box)
        self.others.textChanged.connect(self.changed)

    def value(self) -> Any:
        typed = {name: field.value() for name, field in self.numbers.items()}
        weights = {name: weight for name, weight in typed.items() if weight is not None}
        try:
            return weights | (self.spec.checked("", self.others.text().strip() or {})) or None
        except SettingError:
            return self.others.text()  # ReadOptions refuses it, and says what is wrong.

    def set_value(self, value: Mapping[str, float] | None) -> None:
        for name, weight in (value or {}).items():
            self._field(name).set_value(weight)

    def show_events(self, events: Sequence[Event]) -> None:
        """Show a field for each of these events, with its default weight as the placeholder.

        Fields are hidden and never rebuilt, since the user may be typing in one.
        """
        for event in events:
            self._field(event.name).set_placeholder(f"{event.weight:g}")
        names = {event.name for event in events}
        for name, field in self.numbers.items():
            self._form.setRowVisible(field, name in names or field.value() is not None)

    def _field(self, name: str) -> NumberField:
        if name not in self.numbers:
            field = self.numbers[name] = NumberField(f"Weight of {name}", 0, LARGEST_RATING)
            field.setMinimumWidth(60)
            self._form.insertRow(
                len(self.numbers) - 1, text.label(shortened(name, _LONGEST_NAME)), field
            )
            field.changed.connect(self.changed)
            QWidget.setTabOrder(self.others.previousInFocusChain() or self, field)
        return self.numbers[name]
