"""The table that the inspector's pages use, and its column for changes in score."""

from collections.abc import Callable

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.inspection.naming import Terms
from recboot_gui.ui import theme
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.tree import formatting


class InspectorTable(Table):
    """A table in smaller type. `on_select` gets the row that the user selects.

    With `wrap`, a row has two lines. The inspector is narrow, and eliding would cut off the ends
    that tell sequels apart.
    """

    def __init__(
        self, name: str, on_select: Callable[[int], object] | None = None, *, wrap: bool = True
    ) -> None:
        super().__init__(name)
        self.setWordWrap(wrap)
        for part in (self, self.horizontalHeader()):
            part.setFont(theme.font(0.9))
        metrics = self.fontMetrics()
        height = 2 * metrics.lineSpacing() + 7 if wrap else metrics.height() + 9
        self.verticalHeader().setDefaultSectionSize(height)
        if on_select:
            self.row_selected.connect(on_select)


def change_column(
    changes: Floats, terms: Terms, tip: str, trusted: Bools | bool = True, name: str = "Change"
) -> Column:
    """Return a column of changes, coloured by direction, or grey where `trusted` is false."""
    metric, reliable = terms.metric, np.broadcast_to(trusted, changes.shape)

    def colour(row: int) -> str:
        return (
            formatting.change_colour(changes[row], metric)
            if reliable[row]
            else theme.colours().muted
        )

    tip = f"{metric.label()}, after minus before. {tip}"
    return Column(name, changes, lambda value: formatting.change(value, metric), tip, colour=colour)
